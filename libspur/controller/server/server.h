/*
 * The controller's process: one loop that feeds requests to the cluster and carries out its
 * effects.
 *
 *	server.c	starts, reloads and stops it
 *	clients.c	reads requests, and hands each to its handler
 *	controls.c	handles those that need more than the cluster
 *	added_nodes.c	creates and deletes nodes
 *	tokens.c	signs tokens
 *	streams.c	sends long listings, a page at a time, from other threads
 *	watchers.c	sends events
 *	exporter.c	serves metrics
 *	rest_runner.c	keeps spurrestd running
 *	roll_call.c	gives the orders that are for every agent, away or not
 *	succession.c	takes up and lays down the lead, among several controllers
 *	rounds.c	commits each round of changes, and only then lets its effects out
 */
#pragma once
#include <slurm/spur.h>

#include "base/log.h"
#include "controller/metrics/timings.h"
#include "controller/replica/replica.h"
#include "controller/requests/request.h"
#include "controller/server/committer.h"
#include "controller/server/mailer.h"
#include "controller/server/purger.h"
#include "controller/server/regime.h"
#include "rpc/crew.h"
#include "rpc/gate.h"
#include "rpc/heartbeat.h"

struct client {
	uint64_t session;
	struct server *server;
	struct link *link;
	bool is_busy;		 /* with a request that has not been answered */
	uint32_t awaited_job_id; /* see waits.h */
	uint64_t asked_us;	 /* when its request was handled, unless that waits for a job */
	struct errand *errand;	 /* its request, while that awaits its turn */
	struct stream *stream;
	struct watcher *watcher;
	char *node;	  /* if it is an agent */
	bool awaits_stop; /* it has asked for every daemon to stop */
	struct heartbeat *heartbeat;
	struct buffer outbox; /* the notices of the round that is going out */
};

enum { SERVER_SIGNAL_COUNT = 4 };

struct server {
	const spur_daemon_options_t *options;
	struct config_source source;
	char *log_path; /* the option's, made absolute */
	struct regime *regime;
	struct store *store;
	struct cluster *cluster;

	uv_loop_t loop;
	uv_signal_t signals[SERVER_SIGNAL_COUNT];
	struct crew *readers, *clerks; /* for the store, and for looking up users */
	struct listener *listener;
	struct gate *gate; /* NULL in a personal cluster */
	struct map clients, rations;
	VEC(uint64_t) turns; /* the sessions that await one, oldest first */
	uint64_t last_session;
	uint32_t busy_clients;
	time_t last_use_time;
	struct mailer *mailer;
	struct purger purger;
	struct watchers *watchers;
	struct exporter *exporter;
	struct rest_runner *rest_runner;
	struct timings timings;
	struct log_quota refusals;
	VEC(uint64_t) repeated_tokens; /* of the latest submissions that came as repeats */
	struct hook_run *hook_runs;    /* hook_runner.c */

	/* rounds.c */
	struct committer *committer;
	struct effects in_flight;
	uv_prepare_t before_sleep;
	uv_timer_t alarm;
	uint64_t commit_start_us, last_commit_us;
	uint64_t calm_until_ms; /* after a failed commit, nothing is started until then */
	uint64_t next_backfill_ms, backfill_cycle_us;

	/* roll_call.c */
	uint64_t reconfiguration;  /* as in a mandate */
	time_t dismissal_end_time; /* 0 unless the agents are being told to stop */

	/* succession.c */
	struct replica *replica;       /* NULL for a controller that is alone */
	struct regime *replica_regime; /* which that borrows */
	struct bell *replica_news;
	uint64_t reign, term; /* 0 while it follows */

	/* What has been asked for, and happens between rounds. */
	struct regime *next_regime;
	uint32_t heir; /* the index of a controller that is to lead, plus 1 */
	bool wants_stop;
};

/* Whether it has the jobs. A follower has an empty cluster, and turns clients away. */
static inline bool server_is_serving(const struct server *server)
{
	return !server->replica || server->reign;
}

/* server.c */

/* The caller owns the result. It ends the process on failure. */
struct cluster *server_reread(struct server *server, const struct regime *regime, bool afresh);
/* Builds the cluster anew from the store. Agents and waiting clients must connect again. */
void server_reload(struct server *server, struct regime *regime);
/* Reads the configuration, and has it take effect after this round. */
int server_reconfigure(struct server *server, struct error *err);
int server_open_log(const struct server *server, int level, struct error *err);
void server_stop(struct server *server);

/* clients.c */

void clients_admit(void *server, struct connection *connection);
/* NULL if it has gone. */
struct client *client_find(const struct server *server, uint64_t session);
void client_set_busy(struct client *client, bool busy);
/* A connection that is kept must not make a token last longer. */
int client_check_expiry(const struct client *client, struct error *err);
/* Handles the oldest request that awaits its turn. No commit may be under way. */
void clients_give_turn(struct server *server);

/* controls.c */

/* Like a route. Its handler may answer by itself, and then returns CONTROL_ANSWERED. */
struct control_route {
	const struct message *message;
	int (*handle)(struct client *client, struct request *request, struct error *err);
	enum role role;
	int (*look_up)(void *body, uid_t caller, struct error *err);
	bool is_for_followers_too;
	/* It rewrites rows that it reads from the store, so each waits until the last is there. */
	bool takes_turns;
};

enum { CONTROL_ANSWERED = 1 };

const struct control_route *control_find(uint16_t message_id);

/* roll_call.c */

/* What an agent is told when it is welcomed. */
struct mandate roll_call_mandate(const struct server *server);
/* Has every agent read the configuration again, now or when it next connects. */
void roll_call_reconfigure(struct server *server);
int roll_call_shut_down(struct client *client, struct request *request, struct error *err);
/* Takes a shutdown further, if one is under way, and at its end has the controller stop. */
void roll_call_advance(struct server *server);
/* When that must be called at the latest, or FOREVER. */
time_t roll_call_next_time(const struct server *server);

/* added_nodes.c */

int added_nodes_create(struct client *client, struct request *request, struct error *err);
int added_nodes_delete(struct client *client, struct request *request, struct error *err);
/* Adds those of the store to the first regime. */
int added_nodes_restore(struct server *server, struct error *err);
/* Adds them to a regime that has just been loaded. The caller releases the result. */
struct regime *added_nodes_carry(const struct server *server, struct regime *successor,
				 struct error *err);

/* tokens.c */

int token_look_up(void *body, uid_t caller, struct error *err);
int token_issue(struct client *client, struct request *request, struct error *err);

/* streams.c */

int stream_jobs(struct client *client, struct request *request, struct error *err);
int stream_history(struct client *client, struct request *request, struct error *err);
/* For when the client has room again, and for when it has gone. Both accept NULL. */
void stream_resume(struct stream *stream);
void stream_abandon(struct stream *stream);

/* succession.c */

/* With three or more controllers it opens the replica. Otherwise it checks that this one may serve.
 */
int succession_start(struct server *server, struct error *err);
void succession_stop(struct server *server);
/* Between rounds: begins or ceases to serve, as the replica has come to lead or ceased to. */
void succession_follow(struct server *server);
void succession_step_down(struct server *server);
void succession_abdicate(struct server *server);

int succession_admit_peer(struct client *client, struct request *request, struct error *err);
int succession_name_heir(struct client *client, struct request *request, struct error *err);
int succession_answer_ping(struct client *client, struct request *request, struct error *err);

/* rounds.c */

void rounds_start(struct server *server);
void rounds_stop(struct server *server);
