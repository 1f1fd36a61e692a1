/* The agent's end of its supervisors. One that has finished a step takes the next. */
#pragma once
#include "agent/supervisor.h"
#include "rpc/link.h"

struct pool;
struct worker; /* a supervisor, as the agent holds it */

struct worker_events {
	void (*progressed)(void *user);
	/* After either of these, the user must forget its worker. */
	void (*ended)(void *user, const struct run_end *end);
	/* The connection closed, most likely because the supervisor died. */
	void (*gone)(void *user);
};

/* The site is borrowed. */
struct pool *pool_new(uv_loop_t *loop, const struct site *site, const struct worker_events *events);

/* Lets go of every supervisor, with no events. The loop must run once more to free it. */
void pool_close(struct pool *pool);

/* Those that exist take no further step, since their copy of the site is out of date. */
void pool_renew(struct pool *pool);

/* An idle supervisor, or else a new one. */
struct worker *pool_hire(struct pool *pool, void *user, struct error *err);

/* Connects to a supervisor that an entry in the spool names. ESRCH if it has gone. */
struct worker *pool_adopt(struct pool *pool, uint64_t id, void *user, struct error *err);

/* Gives back one that has been sent nothing. */
void worker_release(struct worker *worker);

/* Its present step is to be its last. */
void worker_retire(struct worker *worker);

uint64_t worker_id(const struct worker *worker);
void worker_send(struct worker *worker, const struct message *message, const void *body);

/* Removes what dead supervisors left in the spool. */
void pool_sweep(struct pool *pool);
