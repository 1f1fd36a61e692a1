/*
 * Drives a cluster as the server does, but on a clock of its own and with agents that only pretend.
 * The scheduler, the plugins and the handlers are the real ones.
 */
#pragma once
#include "controller/requests/request.h"
#include "model/registry.h"
#include "store/store.h"

/* How a script goes if it is left alone. */
struct pretence {
	time_t seconds;
	uint32_t status;
};

struct simulator_events {
	struct pretence (*launched)(void *owner, const struct job *job);
	/* Optional. It sees each round before its effects are carried out. */
	void (*round)(void *owner, const struct effects *effects);
	/* Optional. It sees a job whose script has just exited, before the cluster does. */
	void (*exited)(void *owner, const struct job *job, time_t now);
};

struct simulator {
	struct cluster *cluster;
	struct store *store; /* NULL if nothing is saved */
	const struct simulator_events *events;
	void *owner;
	struct map scripts;
	struct heap exits;
	time_t last_exit_time;
	time_t backfill_period_s, next_backfill_time; /* with no period, it follows every change */
};

/* It borrows all that it is given. Every node is up at first. */
struct simulator *simulator_new(const struct config *config, struct plugins plugins,
				struct store *store, time_t now,
				const struct simulator_events *events, void *owner);
void simulator_free(struct simulator *simulator);
DEFINE_CLEANUP(simulator, simulator_free);

/* Hands a request to its handler, which may take from `body`. Nothing is scheduled yet. */
int simulator_ask(struct simulator *simulator, uid_t caller, const struct message *message,
		  void *body, void *reply, struct error *err);

/* Does all that is due until then, which may be now. FOREVER means until nothing is left to do. */
void simulator_run_until(struct simulator *simulator, time_t time);

/* Has a node's agent say hello, with every run that it was given. */
void simulator_connect(struct simulator *simulator, struct host *host);

/* Throws the cluster away and loads it from the store, as after a crash. */
int simulator_restart(struct simulator *simulator, struct error *err);

/*
 * Adds what a registry lacks for that user to submit with that account and QOS, of which either
 * may be NULL. A new account is beneath root, with one share. Returns the association, borrowed.
 */
struct assoc *registry_enrol(struct registry *registry, const char *user, const char *account,
			     const char *qos);
