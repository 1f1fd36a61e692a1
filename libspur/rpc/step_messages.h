/*
 * What clients ask the controller about steps, and the pass with which they then go to its nodes.
 *
 * Each agent makes up a key when it starts, and tells it to the controller alone. A pass is one
 * permit with a seal for each node, made with that node's key. So no node can make a pass for
 * another, and an agent need remember the passes that it has seen only for as long as it lives.
 */
#pragma once
#include "config/config.h"
#include "model/job.h"
#include "model/step.h"
#include "rpc/message.h"

enum { PERMIT_LIFE_S = 120 };

enum permit_purpose {
	PERMIT_LAUNCH,	  /* to start the step's tasks, once on each node */
	PERMIT_ATTACH,	  /* to join their streams */
	PERMIT_INSPECT,	  /* to read their usage and their process ids */
	PERMIT_BROADCAST, /* to write a file as the job's user */
	PERMIT_PURPOSE_COUNT,
};

struct permit {
	uint8_t purpose;
	uint32_t holder; /* the only user who may present it */
	time_t expiry_time;
	struct job *job; /* with its run */
	struct job_needs *needs;
	struct job_details *details;
	struct step *step; /* NULL for the batch script, and for the job as a whole */
};
DECLARE_RECORD(permit);

/* Decodes into an unset record, and checks that its parts fit together. */
int permit_read(struct permit *permit, struct span bytes, struct error *err);

/* The place of a node among the parts of the permit's step, or -1. */
ssize_t permit_find_part(const struct permit *permit, const char *node);

/* `hash` is of the encoded permit. */
struct digest permit_seal(const struct digest *key, const struct whole_digest *hash);

/* The way to one node's agent. */
struct node_route {
	char *node, *address;
	uint16_t port;
	struct digest seal;
};
DECLARE_RECORD(node_route);

/* The name of a node's local socket. The caller frees it. NULL if out of memory. */
char *route_local_socket(const struct config *config, const char *node);

struct pass {
	struct buffer permit;
	VEC(struct node_route) routes; /* for a step, one for each part */
};
DECLARE_RECORD(pass);

/* Creating */

struct step_request {
	struct step *step; /* with what a client sets */
	bool wait;	   /* for other steps to end, in place of ESLURM_NODES_BUSY */
};
DECLARE_RECORD(step_request);

extern const struct message msg_create_step; /* step_request, pass */

/* Asking and acting */

struct step_question {
	uint32_t job_id, step_id; /* NO_VAL is any, where that makes sense */
	uint8_t purpose;	  /* for msg_get_pass */
	uint16_t show_flags;	  /* for msg_list_steps */
	uint32_t signal;	  /* for msg_signal_step: SIGKILL cancels */
	uint32_t time_limit;	  /* for msg_limit_step */
};
DECLARE_RECORD(step_question);

extern const struct message msg_get_pass;   /* step_question, pass */
extern const struct message msg_await_step; /* step_question: answered once it has ended */
extern const struct message msg_signal_step, msg_limit_step; /* step_question */

/* A batch script is listed as a step too. */
struct listed_step {
	struct step *step; /* without its parts */
	uint32_t user_id, array_job_id, array_task_id;
	uint32_t state, nodes, cpus, tasks;
	time_t run_time;
	char *job_name, *partition, *tres;
	struct numbers node_ranges; /* pairs of first and last index */
};
DECLARE_RECORD(listed_step);

struct step_page {
	time_t last_update;
	char *cluster_name;
	VEC(struct listed_step) steps;
};
DECLARE_RECORD(step_page);

extern const struct message msg_list_steps; /* step_question, step_page */
