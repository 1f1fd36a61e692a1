/* A pass from the controller, and the connections to the nodes that it opens. */
#pragma once
#include <slurm/slurm.h>

#include "api/client.h"
#include "rpc/step_messages.h"
#include "rpc/task_messages.h"

struct trip {
	struct pass pass;
	struct permit permit; /* as the pass has it */
	struct client client; /* for its configuration */
};

#define TRIP_NONE ((struct trip){ .client.channel.fd = -1 })

/* Completes a trip that has been given its pass. */
int trip_begin(struct trip *trip, struct error *err);

/* Asks for a pass too. A step of NO_VAL means the job as a whole. */
int trip_ask(struct trip *trip, const slurm_step_id_t *step_id, enum permit_purpose purpose,
	     struct error *err);

void trip_clear(struct trip *trip);

/* Drops the routes to nodes that a host list lacks, unless that is NULL. */
int trip_narrow(struct trip *trip, const char *nodes, struct error *err);

/* Puts the trip's credential for one node into a visit, which borrows it. */
struct visit trip_visit(const struct trip *trip, const struct node_route *route);

/*
 * Connects a closed channel for each of some routes, many at a time. The caller clears them either
 * way. On failure, *culprit is the route that the error is about.
 */
int trip_connect(const struct trip *trip, const struct node_route *routes, size_t count,
		 struct channel *channels, const struct node_route **culprit, struct error *err);

/* Sends the visit, first connecting a channel that is closed. Each later use should renew its
 * deadline. */
int trip_call(const struct trip *trip, const struct node_route *route, const struct visit *visit,
	      struct channel *channel, struct error *err);
void trip_renew_deadline(const struct trip *trip, struct channel *channel);

/* Reads a node's next frame, which must be that message. */
int trip_expect(struct channel *channel, const struct message *message, void *body,
		struct error *err);

/* The caller releases the result with slurm_job_step_layout_free. NULL if out of memory. */
slurm_step_layout_t *trip_layout(const struct trip *trip);
