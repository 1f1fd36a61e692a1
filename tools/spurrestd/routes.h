/* The paths that are served. One table drives both answering and the OpenAPI document. */
#pragma once
#include <slurm/spur.h>

#include "spurrestd/json_input.h"

struct rest_request {
	const struct rest_route *route;
	char *operand; /* what stands for the {name} in its path */
	uint32_t user_id;
	json_t *query, *body;
	struct json_reader reader;
};

/* Prints the document and returns 0, or prints nothing and fails. */
typedef int rest_handler(struct rest_request *request, struct error *err);

/* The members of a document, besides "meta", "errors" and "warnings". */
struct rest_reply {
	const char *name; /* of its schema */
	const char *key;
	json_t *(*sample)(void); /* of the value at that key, or of an item if that is a list */
	bool is_list;
	const char *times[2]; /* the keys of optional numbers */
};

struct rest_route {
	const char *method, *path, *summary;
	const char *operation; /* as in slurm_v0044_OPERATION */
	rest_handler *handle;
	const struct rest_reply *reply;
	const struct json_inputs *query, *body;
	int absence; /* the code that means that the operand does not exist */
};

extern const struct rest_route rest_routes[];
extern const size_t rest_route_count;

/* Sets the request's route and operand. */
int route_find(struct rest_request *request, const char *method, const char *path,
	       struct error *err);

/* The members of a reply that tells of nothing. */
json_t *reply_blank(const struct rest_reply *reply);

/* answer.c: copies the library's latest failure. Returns -1. */
int fail_as_library(struct error *err);

/* cluster.c */
rest_handler get_ping, get_diag, get_nodes, get_partitions, get_reservations, get_licenses;
extern const struct json_inputs listing_query;
int read_show_flags(struct rest_request *request, uint16_t *show_flags, struct error *err);

/* jobs.c, job_inputs.c */
rest_handler get_jobs, submit_job, update_job, signal_job, signal_jobs;
extern const struct json_inputs submission_inputs, job_inputs, signal_query, signals_inputs;
extern const struct json_flag signal_flags[];
json_t *sample_update_result(void), *sample_signal_result(void);

/* history.c */
rest_handler get_runs;
extern const struct json_inputs history_query;

/* openapi.c */
rest_handler get_openapi;
