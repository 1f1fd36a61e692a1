/* Listing, submitting, updating and signalling jobs. */
#include <signal.h>
#include <slurm/spur_compat.h>

#include "base/names.h"
#include "base/text.h"
#include "base/users.h"
#include "common/json_document.h"
#include "common/json_print.h"
#include "spurrestd/routes.h"

static void end_with_warning(struct json_document *document, json_t *rest, const char *warning)
{
	if (warning)
		json_put(rest, "warnings",
			 MUST(json_pack("[{soss}]", "description", json_from_text(warning),
					"source", "")));
	json_document_end(document, rest);
}

int get_jobs(struct rest_request *request, struct error *err)
{
	spur_job_filter_t filter = { (const char *const *)&request->operand,
				     request->operand != NULL };
	size_t count = 0;

	if (read_show_flags(request, &filter.show_flags, err) < 0)
		return -1;
	/* Once a job has been printed, the document itself holds the error. */
	return json_print_counted_jobs(&filter, &count) < 0 && count == 0 ? fail_as_library(err) :
									    0;
}

/* Submitting */

struct submission {
	char *script;
	job_desc_msg_t desc;
};

#define RECORD struct submission
static const struct json_input submission_rows[] = {
	INPUT("script", text, script), INPUT("job", object, desc, .inputs = &job_inputs),
	INPUT_REFUSED("jobs"), /* a heterogeneous job */
};
#undef RECORD

const struct json_inputs submission_inputs = INPUTS("job_submit_req", submission_rows);

/* The library would take what is missing from this process, which is not the caller. */
static int complete(job_desc_msg_t *desc, uint32_t caller, struct error *err)
{
	SCOPED(user) owner = { 0 };

	if (text_is_empty(desc->script))
		return error_set(err, ESLURM_JOB_SCRIPT_MISSING, "job: script is missing");
	if (!desc->work_dir || desc->work_dir[0] != '/')
		return error_set(err, ESLURM_MISSING_WORK_DIR,
				 "job: current_working_directory must be an absolute path");
	for (uint32_t i = 0; i < desc->env_size; i++)
		if (!strchr(desc->environment[i], '='))
			return error_set(err, ESLURM_REST_FAIL_PARSING,
					 "job: environment: \"%.100s\" is not NAME=VALUE",
					 desc->environment[i]);
	if (desc->user_id == NO_VAL)
		desc->user_id = caller;
	if (desc->group_id == NO_VAL && desc->user_id != caller) {
		if (user_by_id(&owner, desc->user_id, err) < 0)
			return -1;
		desc->group_id = owner.gid;
	}
	desc->bitflags |= (desc->num_tasks != NO_VAL ? JOB_NTASKS_SET : 0) |
			  (desc->cpus_per_task != NO_VAL16 ? JOB_CPUS_SET : 0) |
			  (desc->pn_min_memory != NO_VAL64 ? JOB_MEM_SET : 0);
	return 0;
}

int submit_job(struct rest_request *request, struct error *err)
{
	struct submission submission = { 0 };
	job_desc_msg_t *desc = &submission.desc;
	submit_response_msg_t *response;

	slurm_init_job_desc_msg(desc);
	if (json_read(&request->reader, request->body, &submission_inputs, &submission, err) < 0)
		return -1;
	if (!text_is_empty(submission.script))
		desc->script = submission.script;
	if (complete(desc, request->user_id, err) < 0)
		return -1;
	if (slurm_submit_batch_job(desc, &response) != 0)
		return fail_as_library(err);
	end_with_warning(&(struct json_document){ 0 },
			 MUST(json_pack("{sIssso}", "job_id", (json_int_t)response->step_id.job_id,
					"step_id", "batch", "job_submit_user_msg",
					json_from_text(response->job_submit_user_msg))),
			 strstr(desc->script, "\n#SBATCH") ?
				 "only sbatch reads #SBATCH lines: set the job's fields instead" :
				 NULL);
	slurm_free_submit_response_response_msg(response);
	return 0;
}

/* Updating */

static json_t *update_result(const char *jobs, uint32_t code, const char *why)
{
	uint64_t job_id = 0;

	text_scan_number(&(const char *){ jobs }, UINT32_MAX, &job_id);
	return MUST(json_pack("{sIsososIso}", "job_id", (json_int_t)job_id, "step_id",
			      json_from_text(jobs), "error",
			      json_from_text(slurm_strerror((int)code)), "error_code",
			      (json_int_t)code, "why", json_from_text(why)));
}

json_t *sample_update_result(void)
{
	return update_result("", 0, NULL);
}

/* It fails only if no task was changed. Otherwise "results" tells of each group of them. */
static int report_update(const job_array_resp_msg_t *results, struct error *err)
{
	struct json_document document = { .list = "results" };
	uint32_t count = results ? results->job_array_count : 0, failures = 0;

	for (uint32_t i = 0; i < count; i++)
		failures += results->error_code[i] != 0;
	if (failures > 0 && failures == count)
		return error_set(
			err, (int)results->error_code[0], "%s",
			text_or(results->err_msg[0], slurm_strerror((int)results->error_code[0])));
	for (uint32_t i = 0; i < count; i++)
		json_document_add(&document,
				  update_result(results->job_array_id[i], results->error_code[i],
						results->err_msg[i]));
	end_with_warning(&document, MUST(json_object()),
			 failures ? "some tasks were not changed: see results" : NULL);
	return 0;
}

int update_job(struct rest_request *request, struct error *err)
{
	job_array_resp_msg_t *results;
	job_desc_msg_t desc;

	slurm_init_job_desc_msg(&desc);
	if (json_read(&request->reader, request->body, &job_inputs, &desc, err) < 0)
		return -1;
	if (desc.user_id != NO_VAL || desc.group_id != NO_VAL)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "changing a job's user_id or group_id is not supported");
	desc.job_id_str = request->operand;
	if (slurm_update_job2(&desc, &results) != 0)
		return fail_as_library(err);

	int status = report_update(results, err);

	slurm_free_job_array_resp(results);
	return status;
}

/* Signalling */

static int read_state(const struct json_slot *slot, struct error *err)
{
	SCOPED(strings) names = { 0 };

	if (json_slot_strings(slot, &names, err) < 0)
		return -1;
	if (names.count > 1 || (names.count == 1 && !job_state_parse(names.items[0], slot->member)))
		return json_slot_expect(err, "one state, such as PENDING");
	return 0;
}
static const struct input_type state_input = { read_state, LIST_SCHEMA };

#define RECORD kill_jobs_msg_t
static const struct json_input signal_rows[] = {
	INPUT("signal", signal, signal),
	INPUT("flags", flags, flags, .flags = signal_flags),
	/* Those above are also the parameters for one job. */
	INPUT("account", text, account),
	INPUT("job_name", text, job_name),
	INPUT("job_state", state, state),
	INPUT_LIST("jobs", strings, jobs_array, jobs_cnt),
	INPUT("nodes", joined, nodelist),
	INPUT("partition", text, partition),
	INPUT("qos", text, qos),
	INPUT("reservation", text, reservation),
	INPUT("user_id", text, user_name),
	INPUT("user_name", text, user_name),
	INPUT("wckey", text, wckey),
};
#undef RECORD

const struct json_inputs signal_query = { "signal", signal_rows, 2 };
const struct json_inputs signals_inputs = INPUTS("kill_jobs_msg", signal_rows);

int signal_job(struct rest_request *request, struct error *err)
{
	kill_jobs_msg_t wish = KILL_JOB_MSG_INITIALIZER;

	if (json_read(&request->reader, request->query, &signal_query, &wish, err) < 0)
		return -1;

	bool failed = slurm_kill_job2(request->operand, wish.signal, wish.flags, NULL) != 0;

	if (failed && (errno != ESLURM_ALREADY_DONE || wish.signal != SIGKILL))
		return fail_as_library(err);
	end_with_warning(&(struct json_document){ .list = "status" }, MUST(json_object()),
			 failed ? "the job had already ended" : NULL);
	return 0;
}

static json_t *signal_result(const kill_jobs_resp_job_t *result)
{
	json_t *object = MUST(json_object());

	json_put(object, "error.string", json_from_text(slurm_strerror((int)result->error_code)));
	json_put(object, "error.code", json_from_integer(result->error_code));
	json_put(object, "error.message", json_from_text(result->error_msg));
	json_put(object, "step_id", json_sprintf("%u", result->real_job_id));
	json_put(object, "job_id", json_from_optional(result->real_job_id));
	json_put(object, "federation.sibling", json_from_text(NULL));
	return object;
}

json_t *sample_signal_result(void)
{
	return signal_result(&(kill_jobs_resp_job_t){ 0 });
}

static bool names_any(const kill_jobs_msg_t *wish)
{
	const char *filters[] = { wish->account,   wish->job_name, wish->nodelist,
				  wish->partition, wish->qos,	   wish->reservation,
				  wish->user_name, wish->wckey };

	ARRAY_FOREACH (filter, filters)
		if (!text_is_empty(*filter))
			return true;
	return wish->jobs_cnt > 0 || wish->state != JOB_END;
}

int signal_jobs(struct rest_request *request, struct error *err)
{
	kill_jobs_msg_t wish = KILL_JOB_MSG_INITIALIZER;
	struct json_document document = { .list = "status" };
	kill_jobs_resp_msg_t *results;

	if (json_read(&request->reader, request->body, &signals_inputs, &wish, err) < 0)
		return -1;
	if (!names_any(&wish))
		return error_set(err, ESLURM_REST_INVALID_QUERY,
				 "name some jobs, or a filter such as user_name");
	if (slurm_kill_jobs(&wish, &results) != 0)
		return fail_as_library(err);
	for (uint32_t i = 0; i < results->jobs_cnt; i++)
		json_document_add(&document, signal_result(&results->job_responses[i]));
	json_document_end(&document, MUST(json_object()));
	slurm_free_kill_jobs_response_msg(results);
	return 0;
}
