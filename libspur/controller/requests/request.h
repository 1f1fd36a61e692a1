/* A client's request, and the table that says who may make each and what handles it. */
#pragma once
#include "controller/cluster.h"
#include "rpc/socket.h"

enum role { ROLE_USER, ROLE_OPERATOR, ROLE_ADMINISTRATOR };

struct request {
	const struct identity *caller;
	enum role role;
	uint64_t session;
	void *body;  /* the message's, decoded; the handler may change it or take from it */
	void *reply; /* unset, for the handler to fill */
	/* Set by a handler that leaves the answer to waits.h or step_waits.h. */
	uint32_t awaited_job_id;
};

/* Checks everything, then changes something. The answer is held until the change is durable. */
typedef int request_handler(struct cluster *cluster, struct request *request, struct error *err);

struct route {
	const struct message *message;
	request_handler *handle;
	enum role role; /* the least that may ask */
	bool only_reads;
	/* Optional. It runs first, off the loop, to look up names in the body. */
	int (*look_up)(void *body, struct error *err);
};

/* NULL if the cluster has no handler for the message. */
const struct route *route_find(uint16_t message_id);

enum role role_of(const struct cluster *cluster, uid_t user_id);
int role_check(enum role role, enum role least, struct error *err);

/* Whether a PRIVATE_DATA_* setting keeps something from the caller. */
static inline bool request_is_barred(const struct cluster *cluster, const struct request *request,
				     uint16_t data)
{
	return request->role == ROLE_USER && (cluster->config->private_data & data);
}

static inline bool request_may_touch(const struct request *request, uint32_t owner)
{
	return request->role > ROLE_USER || request->caller->uid == owner;
}

/* Fails with SLURM_NO_CHANGE_IN_DATA if the caller's copy from that time is still good. */
int request_check_changed(const struct cluster *cluster, time_t since, struct error *err);

/* The same for a query, whose inventory it dates. */
int inventory_open(const struct cluster *cluster, struct request *request, struct error *err);

/* Refuses a name for a partition or a reservation that a list or the store could not hold. */
int request_check_name(const char *name, int code, struct error *err);
