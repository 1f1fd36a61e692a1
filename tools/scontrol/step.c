/* scontrol show step, and update StepId */
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/job_ids.h"
#include "common/step_lookup.h"
#include "scontrol/job_values.h"
#include "scontrol/keyword.h"

static void put_id(struct buffer *out, const void *record)
{
	const job_step_info_t *step = record;

	if (step->array_job_id)
		buffer_printf(out, "%u_%u.", step->array_job_id, step->array_task_id);
	else
		buffer_printf(out, "%u.", step->step_id.job_id);
	step_number_put(out, step->step_id.step_id);
}

static void put_node_count(struct buffer *out, const void *nodes)
{
	hostlist_t *hosts = slurm_hostlist_create(*(char *const *)nodes);

	buffer_printf(out, "%d", hosts ? slurm_hostlist_count(hosts) : 0);
	slurm_hostlist_destroy(hosts);
}

static void put_distribution(struct buffer *out, const void *value)
{
	static const char *const names[] = {
		[SLURM_DIST_CYCLIC] = "Cyclic",
		[SLURM_DIST_BLOCK] = "Block",
		[SLURM_DIST_ARBITRARY] = "Arbitrary",
		[SLURM_DIST_PLANE] = "Plane",
	};
	uint32_t over_nodes = *(const uint32_t *)value & SLURM_DIST_NODEMASK & ~SLURM_DIST_UNKNOWN;

	if (over_nodes < ARRAY_SIZE(names))
		buffer_puts(out, text_or(names[over_nodes], ""));
}

static void put_origin(struct buffer *out, const void *record)
{
	const job_step_info_t *step = record;

	buffer_printf(out, "%s:%u", text_or(step->srun_host, "(null)"), step->srun_pid);
}

#define SHEET_RECORD job_step_info_t
static const struct sheet_key step_keys[] = {
	SHEET_DERIVED("StepId", put_id),
	SHEET_KEY("UserId", user_id),
	SHEET_KEY("StartTime", start_time, .unset = "Unknown"),
	SHEET_AS("TimeLimit", time_limit, sheet_put_minutes, .unset = "UNLIMITED"),
	SHEET_LINE,
	SHEET_AS("State", state, job_value_state),
	SHEET_KEY("Partition", partition, .unset = "(null)"),
	SHEET_KEY("NodeList", nodes, .unset = "(null)"),
	SHEET_LINE,
	SHEET_AS("Nodes", nodes, put_node_count),
	SHEET_KEY("CPUs", num_cpus),
	SHEET_KEY("Tasks", num_tasks),
	SHEET_KEY("Name", name, .unset = "(null)"),
	SHEET_KEY("Network", network, .unset = "(null)"),
	SHEET_LINE,
	SHEET_KEY("TRES", tres_fmt_alloc_str, .unset = "(null)"),
	SHEET_LINE,
	SHEET_KEY("ResvPorts", resv_ports, .unset = "(null)"),
	SHEET_LINE,
	SHEET_FIXED("CPUFreqReq", "Default"),
	SHEET_AS("Dist", task_dist, put_distribution),
	SHEET_LINE,
	SHEET_DERIVED("SrunHost:Pid", put_origin),
	SHEET_LINE,
	SHEET_KEY("SubmitLine", submit_line),
};
#undef SHEET_RECORD

struct step_query {
	const struct session *session;
	struct sheet *sheet;
	uint32_t number; /* NO_VAL for every step */
};

/* On failure, returns -1 with errno set. */
static int print_steps(const struct step_query *query, uint32_t job_id)
{
	slurm_step_id_t wanted = SLURM_STEP_ID_INITIALIZER;
	uint16_t flags = job_id == NO_VAL ? scontrol_show_flags(query->session) : SHOW_ALL;
	job_step_info_response_msg_t *msg;

	wanted.job_id = job_id;
	if (slurm_get_job_steps(&wanted, &msg, flags) < 0)
		return -1;
	for (uint32_t i = 0; i < msg->job_step_count; i++) {
		const slurm_step_id_t *id = &msg->job_steps[i].step_id;

		if ((job_id != NO_VAL && id->job_id != job_id) ||
		    (query->number != NO_VAL && id->step_id != query->number))
			continue;
		SHEET_ADD(query->sheet, step_keys, &msg->job_steps[i]);
		sheet_print(query->sheet);
	}
	slurm_free_job_step_info_response_msg(msg);
	return 0;
}

static int add_started(const spur_job_info_t *job, void *job_ids)
{
	if ((job->slurm.job_state & JOB_STATE_BASE) != JOB_PENDING)
		must_succeed(numbers_add(job_ids, job->slurm.job_id));
	return 0;
}

static int print_steps_of(const struct step_query *query, const char *job)
{
	spur_job_filter_t filter = { .jobs = &job, .job_count = 1, .show_flags = SHOW_ALL };
	SCOPED(numbers) job_ids = { 0 };

	if (spur_walk_jobs(&filter, add_started, &job_ids) < 0)
		return -1;
	VEC_FOREACH (job_id, &job_ids)
		if (print_steps(query, *job_id) < 0 && errno != ESLURM_INVALID_JOB_ID)
			return -1;
	return 0;
}

int scontrol_show_steps(const struct session *session, const char *name)
{
	SCOPED(sheet) sheet = sheet_for(session);
	struct step_query query = { session, &sheet, NO_VAL };
	AUTO_FREE char *job = name ? step_name_split(name, &query.number) : NULL;

	if (name && !job)
		return cli_complain("%s: %s", slurm_strerror(ESLURM_INVALID_JOB_ID), name);
	if ((job ? print_steps_of(&query, job) : print_steps(&query, NO_VAL)) < 0)
		return scontrol_fail_to_load(session, "slurm_get_job_steps");
	if (sheet.has_records)
		return 0;
	return name ? scontrol_not_found(session, "Job step", name) :
		      scontrol_inform(session, "No job steps in the system");
}

int scontrol_update_step(struct session *session, struct words keys)
{
	const char *name = NULL, *limit = NULL;
	SCOPED(step_lookup) step = { 0 };
	uint32_t minutes;

	for (char **key = keys.items; key < keys.items + keys.count; key++) {
		const char *equals = (*key)[keyword_length(*key)] == '=' ? strchr(*key, '=') : NULL;

		if (equals && keyword_fits((struct keyword){ "StepId", 4 }, *key))
			name = equals + 1;
		else if (equals && keyword_fits((struct keyword){ "TimeLimit", 2 }, *key))
			limit = equals + 1;
		else
			return cli_error("a step has only StepId= and TimeLimit=, and not \"%s\"",
					 *key);
	}
	if (!name || !limit || !duration_parse_minutes(limit, &minutes))
		return cli_error("give StepId=JOB[.STEP] and TimeLimit=TIME");

	int code = step_look_up(&step, name);

	if (code == 0 && slurm_update_step(&(step_update_request_msg_t){ step.id, minutes }) < 0)
		code = spur_last_error().code;
	return code ? cli_complain("slurm_update error: %s", slurm_strerror(code)) : 0;
}
