#include "api/db_job_records.h"

#include <inttypes.h>
#include <slurm/spur_compat.h>

#include "base/cleanup.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "base/users.h"
#include "model/file_pattern.h"

enum { TRES_CPU_ID = 1, TRES_MEM_ID = 2, TRES_DISK_ID = 6, MILLION = 1000000 };

/* The strings that each record owns. */
/* clang-format off */
#define JOB_TEXTS(job) \
	{ &(job)->account, &(job)->admin_comment, &(job)->array_task_str, &(job)->blockid, \
	  &(job)->cluster, &(job)->constraints, &(job)->container, &(job)->derived_es, &(job)->env, \
	  &(job)->extra, &(job)->failed_node, &(job)->jobname, &(job)->lineage, &(job)->licenses, \
	  &(job)->mcs_label, &(job)->nodes, &(job)->partition, &(job)->qos_req, &(job)->resv_name, \
	  &(job)->resv_req, &(job)->script, &(job)->std_err, &(job)->std_in, &(job)->std_out, \
	  &(job)->submit_line, &(job)->system_comment, &(job)->tres_alloc_str, \
	  &(job)->tres_req_str, &(job)->used_gres, &(job)->user, &(job)->wckey, &(job)->work_dir }
#define STEP_TEXTS(step) \
	{ &(step)->container, &(step)->cwd, &(step)->nodes, &(step)->pid_str, &(step)->stepname, \
	  &(step)->std_err, &(step)->std_in, &(step)->std_out, &(step)->submit_line, \
	  &(step)->tres_alloc_str }
#define USAGE_TEXTS(stats, way) \
	&(stats)->tres_usage_##way##_ave, &(stats)->tres_usage_##way##_tot, \
	&(stats)->tres_usage_##way##_max, &(stats)->tres_usage_##way##_min, \
	&(stats)->tres_usage_##way##_max_nodeid, &(stats)->tres_usage_##way##_max_taskid, \
	&(stats)->tres_usage_##way##_min_nodeid, &(stats)->tres_usage_##way##_min_taskid
/* clang-format on */

void slurmdb_free_slurmdb_stats_members(slurmdb_stats_t *stats)
{
	if (!stats)
		return;

	char **texts[] = { USAGE_TEXTS(stats, in), USAGE_TEXTS(stats, out) };

	ARRAY_FOREACH (text, texts)
		free(TAKE(**text));
}

void slurmdb_destroy_slurmdb_stats(slurmdb_stats_t *stats)
{
	slurmdb_free_slurmdb_stats_members(stats);
	free(stats);
}

void slurmdb_destroy_step_rec(void *object)
{
	slurmdb_step_rec_t *step = object;

	if (!step)
		return;

	char **texts[] = STEP_TEXTS(step);

	ARRAY_FOREACH (text, texts)
		free(**text);
	slurmdb_free_slurmdb_stats_members(&step->stats);
	free(step);
}

void slurmdb_destroy_job_rec(void *object)
{
	slurmdb_job_rec_t *job = object;

	if (!job)
		return;

	char **texts[] = JOB_TEXTS(job);

	ARRAY_FOREACH (text, texts)
		free(**text);
	if (job->steps)
		slurm_list_destroy(job->steps);
	free(job);
}

slurmdb_job_rec_t *slurmdb_create_job_rec(void)
{
	slurmdb_job_rec_t *job = malloc(sizeof(*job));

	if (!job)
		return NULL;
	*job = (slurmdb_job_rec_t){ .array_task_id = NO_VAL,
				    .derived_ec = NO_VAL,
				    .requid = INFINITE,
				    .resvid = NO_VAL,
				    .steps = slurm_list_create(slurmdb_destroy_step_rec) };
	if (!job->steps)
		free(TAKE(job));
	return job;
}

/* Making records. Each function notes a want of memory in *failed, and goes on. */

static char *own(bool *failed, char *text)
{
	*failed |= !text;
	return text;
}

static char *copy(bool *failed, const char *text)
{
	return text ? own(failed, strdup(text)) : NULL;
}

/* "1=2,2=1000", by rising id. */
static char *tres_text(bool *failed, const spur_tres_t *list)
{
	struct buffer text = { 0 };

	for (uint32_t last = 0;;) {
		const spur_tres_t *next = NULL;

		for (const spur_tres_t *tres = list; tres->name; tres++)
			if (tres->id > last && (!next || tres->id < next->id))
				next = tres;
		if (!next)
			return last ? own(failed, buffer_take_text(&text)) : NULL;
		buffer_printf(&text, "%s%u=%" PRIu64, last ? "," : "", next->id, next->count);
		last = next->id;
	}
}

static char *intake_text(bool *failed, const spur_usage_t *usage, uint32_t tasks)
{
	return own(failed, text_format("%d=%" PRIu64 ",%d=%" PRIu64 ",%d=%" PRIu64, TRES_CPU_ID,
				       (usage->user_us + usage->system_us) / 1000 / tasks,
				       TRES_MEM_ID, usage->peak_sum_kb * 1024 / tasks, TRES_DISK_ID,
				       usage->read_bytes / tasks));
}

static char *one_tres(bool *failed, int id, uint64_t count)
{
	return own(failed, text_format("%d=%" PRIu64, id, count));
}

int db_stats_fill(slurmdb_stats_t *stats, const spur_usage_t *usage, uint32_t tasks,
		  uint32_t peak_node)
{
	bool failed = false;

	stats->tres_usage_in_tot = intake_text(&failed, usage, 1);
	stats->tres_usage_in_ave = intake_text(&failed, usage, tasks);
	stats->tres_usage_in_max = one_tres(&failed, TRES_MEM_ID, usage->peak_kb * 1024);
	stats->tres_usage_in_max_nodeid = one_tres(&failed, TRES_MEM_ID, peak_node);
	stats->tres_usage_in_max_taskid = one_tres(&failed, TRES_MEM_ID, usage->peak_task);
	stats->tres_usage_out_tot = one_tres(&failed, TRES_DISK_ID, usage->written_bytes);
	stats->tres_usage_out_ave = one_tres(&failed, TRES_DISK_ID, usage->written_bytes / tasks);
	return failed ? -1 : 0;
}

static void fill_stats(bool *failed, slurmdb_stats_t *stats, const spur_stint_t *stint)
{
	struct error err;
	AUTO(hostlist) nodes = hostlist_parse(stint->nodes, &err);
	ssize_t node = nodes && stint->peak_node ? hostlist_find(nodes, stint->peak_node) : 0;

	*failed |= db_stats_fill(stats, stint->usage, MAX(stint->tasks, 1), MAX(node, 0)) < 0;
}

/* The members that jobs and steps have in common, though not of one type. */
#define FILL_COMMON(failed, record, stint)                                                         \
	do {                                                                                       \
		const spur_usage_t *used = (stint)->usage ?: &(spur_usage_t){ 0 };                 \
		(record)->start = (stint)->start_time;                                             \
		(record)->end = (stint)->end_time;                                                 \
		(record)->elapsed = (stint)->elapsed_s;                                            \
		(record)->suspended = (stint)->suspended_s;                                        \
		(record)->timelimit = (stint)->time_limit;                                         \
		(record)->state = (stint)->state;                                                  \
		(record)->nodes = copy(failed, text_or((stint)->nodes, "None assigned"));          \
		(record)->submit_line = copy(failed, (stint)->submit_line);                        \
		(record)->tres_alloc_str = tres_text(failed, (stint)->tres);                       \
		(record)->user_cpu_sec = used->user_us / MILLION;                                  \
		(record)->user_cpu_usec = used->user_us % MILLION;                                 \
		(record)->sys_cpu_sec = used->system_us / MILLION;                                 \
		(record)->sys_cpu_usec = used->system_us % MILLION;                                \
		(record)->tot_cpu_sec = (used->user_us + used->system_us) / MILLION;               \
		(record)->tot_cpu_usec = (used->user_us + used->system_us) % MILLION;              \
	} while (0)

static void add_step(bool *failed, slurmdb_job_rec_t *job, const spur_stint_t *stint)
{
	slurmdb_step_rec_t *step = malloc(sizeof(*step));

	*failed |= !step;
	if (!step)
		return;
	*step = (slurmdb_step_rec_t){
		.cwd = copy(failed, stint->work_dir),
		.exitcode = (int32_t)stint->status,
		.job_ptr = job,
		.nnodes = stint->node_count,
		.ntasks = stint->tasks,
		.req_cpufreq_min = NO_VAL,
		.req_cpufreq_max = NO_VAL,
		.req_cpufreq_gov = NO_VAL,
		.requid = INFINITE,
		.step_id = { 0, job->jobid, NO_VAL, stint->step_id },
		.stepname = copy(failed, text_or(stint->name, "")),
		.task_dist = stint->task_dist,
	};
	FILL_COMMON(failed, step, stint);
	if (stint->usage)
		fill_stats(failed, &step->stats, stint);
	slurm_list_append(job->steps, step);
	job->first_step_ptr = job->first_step_ptr ?: step;
}

enum job_state_reason db_reason_of(const spur_run_t *run)
{
	static const enum job_state_reason reasons[] = {
		[SPUR_END_NON_ZERO_EXIT] = FAIL_EXIT_CODE,
		[SPUR_END_RAISED_SIGNAL] = FAIL_SIGNAL,
		[SPUR_END_COMPLETING_TIMEOUT] = FAIL_SYSTEM,
		[SPUR_END_TIME_LIMIT] = FAIL_TIMEOUT,
		[SPUR_END_DEADLINE] = FAIL_DEADLINE,
		[SPUR_END_OUT_OF_MEMORY] = FAIL_OOM,
		[SPUR_END_NODE_DOWN] = FAIL_DOWN_NODE,
		[SPUR_END_NODE_REMOVED] = FAIL_DOWN_NODE,
		[SPUR_END_LAUNCH_FAILURE] = FAIL_LAUNCH,
	};

	return run->end_reason < ARRAY_SIZE(reasons) ? reasons[run->end_reason] : WAIT_NO_REASON;
}

static void fill_texts(bool *failed, slurmdb_job_rec_t *job, const spur_run_t *run)
{
	const struct {
		char **to;
		const char *from;
	} texts[] = {
		{ &job->account, run->account },
		{ &job->admin_comment, run->admin_comment },
		{ &job->cluster, run->cluster },
		{ &job->array_task_str, run->array_tasks },
		{ &job->derived_es, run->comment },
		{ &job->constraints, run->constraints },
		{ &job->env, run->environment },
		{ &job->script, run->script },
		{ &job->extra, run->extra },
		{ &job->jobname, text_or(run->whole->name, "") },
		{ &job->licenses, run->licenses },
		{ &job->partition, run->partition },
		{ &job->resv_name, run->reservation },
		{ &job->std_err, run->std_err },
		{ &job->std_in, run->std_in },
		{ &job->std_out, run->std_out },
		{ &job->wckey, run->wckey },
		{ &job->work_dir, run->whole->work_dir },
	};

	ARRAY_FOREACH (text, texts)
		*text->to = copy(failed, text->from);
	job->user = own(failed, user_name_of(run->user_id));
	job->tres_req_str = tres_text(failed, run->requested);
}

slurmdb_job_rec_t *db_job_of(const spur_run_t *run)
{
	slurmdb_job_rec_t *job = slurmdb_create_job_rec();
	bool failed = false;

	if (!job)
		return NULL;
	*job = (slurmdb_job_rec_t){
		.alloc_nodes = run->whole->node_count,
		.array_job_id = run->array_id,
		.array_max_tasks = run->array_throttle,
		.array_task_id = run->array_index,
		.associd = run->assoc_id,
		.db_index = run->serial,
		.derived_ec = run->derived_status,
		.eligible = run->eligible_time,
		.exitcode = run->whole->status,
		.gid = run->group_id,
		.het_job_offset = NO_VAL,
		.jobid = run->job_id,
		.priority = run->priority,
		.qosid = run->qos_id,
		.req_cpus = run->requested_cpus,
		.req_mem = run->requested_memory,
		.requid = run->cancelled_by == NO_VAL ? INFINITE : run->cancelled_by,
		.restart_cnt = run->restart_count,
		.show_full = !run->only_for_steps,
		.state_reason_prev = db_reason_of(run),
		.steps = job->steps,
		.submit = run->submit_time,
		.uid = run->user_id,
	};
	FILL_COMMON(&failed, job, run->whole);
	fill_texts(&failed, job, run);
	for (uint32_t i = 0; i < run->step_count; i++)
		add_step(&failed, job, run->steps[i]);
	if (failed)
		slurmdb_destroy_job_rec(TAKE(job));
	return job;
}

/* File names */

static char *expand(const char *path, const slurmdb_job_rec_t *job, uint32_t step_id,
		    const char *nodes)
{
	struct error err;
	AUTO(hostlist) hosts = hostlist_parse(job->start ? nodes : NULL, &err);
	struct pattern_values values = {
		.job_id = job->jobid,
		.array_id = job->array_job_id,
		.array_index = job->array_task_id,
		.step_id = step_id,
		.restart_count = job->restart_cnt,
		.job_name = job->jobname,
		.user_name = job->user,
		.node_name = hosts ? hostlist_at(hosts, 0) : NULL,
	};

	return file_pattern_expand(path, text_or(job->work_dir, "."), &values);
}

char *slurmdb_expand_job_stdio_fields(char *path, slurmdb_job_rec_t *job)
{
	return path && job ? expand(path, job, SLURM_BATCH_SCRIPT, job->nodes) : NULL;
}

char *slurmdb_expand_step_stdio_fields(char *path, slurmdb_step_rec_t *step)
{
	if (!path || !step || !step->job_ptr)
		return NULL;
	return expand(path, step->job_ptr, step->step_id.step_id, step->nodes);
}
