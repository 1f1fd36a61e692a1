#include "spurrestd/routes.h"

#include "base/text.h"
#include "common/json_document.h"
#include "common/json_records.h"
#include "sacct/sacct.h"

/* A schema is read off what the code that answers makes of an empty record, so none can drift. */

static json_t *sample_ping(void)
{
	return json_from_ping(&(spur_controller_info_t){ .host = "", .count = 3 });
}

static json_t *sample_statistics(void)
{
	return json_from_statistics(&(stats_info_response_msg_t){ 0 });
}

static json_t *sample_job(void)
{
	return json_from_job(&(spur_job_info_t){ 0 }, &(struct json_cluster){ 0 });
}

static json_t *sample_job_id(void)
{
	return json_from_integer(0);
}

static json_t *sample_node(void)
{
	return json_from_node(&(node_info_t){ 0 });
}

static json_t *sample_partition(void)
{
	return json_from_partition(&(partition_info_t){ 0 });
}

static json_t *sample_reservation(void)
{
	return json_from_reservation(&(reserve_info_t){ 0 });
}

static json_t *sample_license(void)
{
	return json_from_license(&(slurm_license_info_t){ 0 });
}

static json_t *sample_run(void)
{
	static const spur_tres_t tres[] = { { "cpu", 1, 1 }, { NULL } };
	static const spur_stint_t stint = { .tres = tres }, *const steps[] = { &stint };

	return json_from_run(&(spur_run_t){ &stint, steps, 1, .requested = tres });
}

static const struct rest_reply
	pings = { "ping_array_resp", "pings", sample_ping, true },
	diag = { "diag_resp", "statistics", sample_statistics },
	jobs = { "job_info_resp", "jobs", sample_job, true, { "last_backfill", "last_update" } },
	submitted = { "job_submit_response", "job_id", sample_job_id },
	updated = { "job_post_response", "results", sample_update_result, true },
	signalled = { "kill_jobs_resp", "status", sample_signal_result, true },
	nodes = { "nodes_resp", "nodes", sample_node, true, { "last_update" } },
	partitions = { "partition_resp", "partitions", sample_partition, true, { "last_update" } },
	reservations = { "reservation_resp",
			 "reservations",
			 sample_reservation,
			 true,
			 { "last_update" } },
	licenses = { "licenses_resp", "licenses", sample_license, true, { "last_update" } },
	runs = { "slurmdbd_jobs_resp", "jobs", sample_run, true };

#define SLURM "/slurm/" JSON_SCHEMA
#define SLURMDB "/slurmdb/" JSON_SCHEMA

const struct rest_route rest_routes[] = {
	{ "GET", SLURM "/ping/", "Ping the controller", "get_ping", get_ping, &pings },
	{ "GET", SLURM "/diag/", "Read its counters", "get_diag", get_diag, &diag },
	{ "GET", SLURM "/jobs/", "List jobs", "get_jobs", get_jobs, &jobs, &listing_query },
	{ "DELETE", SLURM "/jobs/", "Cancel or signal the jobs that match", "delete_jobs",
	  signal_jobs, &signalled, .body = &signals_inputs },
	{ "POST", SLURM "/job/submit", "Submit a job", "post_job_submit", submit_job, &submitted,
	  .body = &submission_inputs },
	{ "GET", SLURM "/job/{job_id}", "Show a job", "get_job", get_jobs, &jobs, &listing_query,
	  .absence = ESLURM_INVALID_JOB_ID },
	{ "POST", SLURM "/job/{job_id}", "Update a job", "post_job", update_job, &updated,
	  .body = &job_inputs, .absence = ESLURM_INVALID_JOB_ID },
	{ "DELETE", SLURM "/job/{job_id}", "Cancel or signal a job", "delete_job", signal_job,
	  &signalled, &signal_query, .absence = ESLURM_INVALID_JOB_ID },
	{ "GET", SLURM "/nodes/", "List nodes", "get_nodes", get_nodes, &nodes, &listing_query },
	{ "GET", SLURM "/node/{node_name}", "Show a node", "get_node", get_nodes, &nodes,
	  &listing_query, .absence = ESLURM_INVALID_NODE_NAME },
	{ "GET", SLURM "/partitions/", "List partitions", "get_partitions", get_partitions,
	  &partitions, &listing_query },
	{ "GET", SLURM "/partition/{partition_name}", "Show a partition", "get_partition",
	  get_partitions, &partitions, &listing_query, .absence = ESLURM_INVALID_PARTITION_NAME },
	{ "GET", SLURM "/reservations/", "List reservations", "get_reservations", get_reservations,
	  &reservations, &listing_query },
	{ "GET", SLURM "/reservation/{reservation_name}", "Show a reservation", "get_reservation",
	  get_reservations, &reservations, &listing_query, .absence = ESLURM_RESERVATION_INVALID },
	{ "GET", SLURM "/licenses/", "List licenses", "get_licenses", get_licenses, &licenses },
	{ "GET", SLURMDB "/jobs/", "Search history", "get_jobs", get_runs, &runs, &history_query },
	{ "GET", SLURMDB "/job/{job_id}", "Show a job's history", "get_job", get_runs, &runs },
	{ "GET", "/openapi/v3", .handle = get_openapi },
	{ "GET", "/openapi.json", .handle = get_openapi },
	{ "GET", "/openapi", .handle = get_openapi },
};
const size_t rest_route_count = ARRAY_SIZE(rest_routes);

static size_t length_without_slash(const char *path)
{
	size_t length = strlen(path);

	return length - (length > 0 && path[length - 1] == '/');
}

/* A last slash makes no difference. */
static bool path_matches(const char *pattern, const char *path, struct span *operand)
{
	size_t fixed = strcspn(pattern, "{"), length = length_without_slash(path);

	*operand = (struct span){ 0 };
	if (!pattern[fixed])
		return length == length_without_slash(pattern) &&
		       strncmp(pattern, path, length) == 0;
	if (length <= fixed || strncmp(pattern, path, fixed) != 0)
		return false;
	*operand = (struct span){ path + fixed, length - fixed };
	return !memchr(operand->data, '/', operand->size);
}

int route_find(struct rest_request *request, const char *method, const char *path,
	       struct error *err)
{
	struct span operand;

	error_set(err, ESLURM_REST_UNKNOWN_URL, "there is no such path: /openapi/v3 lists them");
	ARRAY_FOREACH (route, rest_routes) {
		if (!path_matches(route->path, path, &operand))
			continue;
		if (!text_equal(route->method, method)) {
			error_set(err, ESLURM_REST_UNKNOWN_URL_METHOD,
				  "this path does not take %.20s", method);
			continue;
		}
		request->route = route;
		if (operand.data)
			request->operand = json_reader_keep(&request->reader,
							    strndup(operand.data, operand.size));
		return 0;
	}
	return -1;
}

json_t *reply_blank(const struct rest_reply *reply)
{
	json_t *members = MUST(json_object());

	if (!reply)
		return members;
	if (reply->is_list)
		json_put(members, reply->key, json_array());
	ARRAY_FOREACH (key, reply->times)
		if (*key)
			json_put(members, *key, json_from_optional(0));
	return members;
}
