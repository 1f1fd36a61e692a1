/* A watch: one request, and after its reply, notices for as long as the connection lasts. */
#pragma once
#include <slurm/spur.h>

#include "rpc/message.h"

/* As spur_watch_options_t. */
struct watch_request {
	uint32_t kinds;
	struct numbers job_ids;
	uint64_t from;
};
DECLARE_RECORD(watch_request);

/* As spur_event_t. One of no kind says only that the watcher has had all up to its number. */
struct event {
	uint64_t sequence;
	uint32_t kind;
	time_t time;
	char *subject;
	uint32_t state;
	char *reason;
	uint32_t job_id, array_job_id, user_id;
	uint32_t status;
	char *job_name, *nodes;
};
DECLARE_RECORD(event);

struct watch_start {
	uint64_t from;
	VEC(struct event) ends; /* of the jobs that were named and have ended already */
};
DECLARE_RECORD(watch_start);

extern const struct message msg_watch; /* watch_request, watch_start */
extern const struct message msg_event; /* a notice: event */
