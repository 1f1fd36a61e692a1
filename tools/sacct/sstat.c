/* sstat, and `spur stat`: what running steps have used so far, as their nodes report it. */
#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/job_ids.h"
#include "sacct/stint_row.h"
#include "sacct/wanted.h"

#define OWN_FORMAT "JobID,NTasks,NCPUS,MemAlloc,GPUAlloc,Elapsed,Nodelist"
#define USUAL_FORMAT                                                                               \
	"JobID,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,"      \
	"AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,"  \
	"NTasks,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ConsumedEnergy,MaxDiskRead,"  \
	"MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,MaxDiskWriteNode,"               \
	"MaxDiskWriteTask,AveDiskWrite,TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,"          \
	"TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,"  \
	"TRESUsageOutAve,TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,"                 \
	"TRESUsageOutMin,TRESUsageOutMinNode,TRESUsageOutMinTask,TRESUsageOutTot"

struct sstat {
	struct sheet_of_stints sheet;
	struct buffer jobs, format;
	bool all_steps, lists_pids, is_verbose;
};

/* clang-format off */
#define AT(member) .offset = offsetof(struct sstat, member)

static const struct option_row option_rows[] = {
	{ "jobs", 'j', "IDS", "these jobs or steps: 12, 12_3, 12.0 or 12.batch", wanted_add, AT(jobs) },
	{ "allsteps", 'a', NULL, "every step of each job", option_set_flag, AT(all_steps) },
	{ "format", 'o', "FIELDS", "choose columns: NAME[%[-]WIDTH],...", wanted_add, AT(format) },
	{ "helpformat", 'e', NULL, "list the fields", .apply = stint_columns_list },
	{ "pidformat", 'i', NULL, "list each node's processes", option_set_flag, AT(lists_pids) },
	RULED_OPTIONS,
	{ "noconvert", 0, NULL, "keep sizes in their smallest unit", option_set_flag,
	  AT(sheet.keeps_units) },
	{ "fields", 'o', "FIELDS", NULL, wanted_add, AT(format) },
	{ "verbose", 'v', NULL, NULL, option_set_flag, AT(is_verbose) },
};
/* clang-format on */

static const struct option_table options = {
	option_rows,
	ARRAY_SIZE(option_rows),
	.operands = "[IDS]",
	.summary = "Show what running jobs and steps have used so far.",
};

/* What the nodes have said of one step or of several. */
struct sample {
	spur_usage_t usage;
	uint32_t tasks;
	char *peak_node;
	struct numbers pids;
};

static void sample_clear(struct sample *sample)
{
	free(TAKE(sample->peak_node));
	numbers_clear(&sample->pids);
	*sample = (struct sample){ 0 };
}

static void sample_add(struct sample *sample, const job_step_stat_t *stat)
{
	const spur_usage_t *more = spur_usage_of(stat->jobacct);
	spur_usage_t *usage = &sample->usage;

	if (!sample->peak_node || more->peak_kb > usage->peak_kb) {
		must_replace(&sample->peak_node, stat->step_pids->node_name);
		usage->peak_kb = more->peak_kb;
		usage->peak_task = more->peak_task;
	}
	usage->user_us += more->user_us;
	usage->system_us += more->system_us;
	usage->read_bytes += more->read_bytes;
	usage->written_bytes += more->written_bytes;
	usage->peak_sum_kb += more->peak_sum_kb;
	sample->tasks += stat->num_tasks;
	for (uint32_t i = 0; i < stat->step_pids->pid_cnt; i++)
		VEC_MUST_ADD(&sample->pids, stat->step_pids->pid[i]);
}

static void print_row(const struct sstat *sstat, struct stint_row row, const char *tres_text,
		      const struct sample *sample)
{
	SCOPED(buffer) out = { 0 };
	SCOPED(tres_items) tres = { 0 };

	tres_items_parse(&tres, tres_text);
	row.sheet = &sstat->sheet;
	row.pids = &sample->pids;
	row.stint.tres = tres.list.items;
	row.stint.node_count = tres_count(row.stint.tres, "node");
	row.stint.usage = sample->peak_node ? &sample->usage : NULL;
	row.stint.peak_node = sample->peak_node;
	row.run.whole = &row.stint;
	row.run.requested = row.stint.tres;
	ruled_put_row(&out, &sstat->sheet.ruled, &row);
	cli_print(&out);
}

static struct stint_row row_of_job(const slurm_job_info_t *job)
{
	time_t running_s = job->job_state == JOB_SUSPENDED ?
				   0 :
				   time(NULL) - (job->suspend_time ?: job->start_time);

	return (struct stint_row){
		.run = { .job_id = job->job_id,
			 .array_id = job->array_job_id,
			 .array_index = job->array_task_id,
			 .user_id = job->user_id,
			 .group_id = job->group_id,
			 .cluster = job->cluster,
			 .account = job->account,
			 .qos = job->qos,
			 .partition = job->partition,
			 .submit_time = job->submit_time,
			 .eligible_time = job->eligible_time,
			 .ended_by = NO_VAL,
			 .cancelled_by = NO_VAL },
		.stint = { .step_id = NO_VAL,
			   .state = job->job_state & JOB_STATE_BASE,
			   .name = job->name,
			   .nodes = job->nodes,
			   .start_time = job->start_time,
			   .elapsed_s = job->pre_sus_time + MAX(running_s, 0),
			   .time_limit = job->time_limit,
			   .cpus = job->num_cpus,
			   .tasks = job->num_tasks },
	};
}

static struct stint_row row_of_step(const slurm_job_info_t *job, const job_step_info_t *step)
{
	struct stint_row row = row_of_job(job);

	row.stint = (spur_stint_t){ .step_id = step->step_id.step_id,
				    .state = step->state,
				    .name = step->name,
				    .nodes = step->nodes,
				    .start_time = step->start_time,
				    .elapsed_s = step->run_time,
				    .time_limit = step->time_limit,
				    .cpus = step->num_cpus,
				    .tasks = step->num_tasks,
				    .task_dist = step->task_dist };
	return row;
}

/* Adds the step's nodes to the sample or, with --pidformat, prints each by itself. */
static int ask_nodes(const struct sstat *sstat, const slurm_job_info_t *job, job_step_info_t *step,
		     struct sample *sample)
{
	job_step_stat_response_msg_t *answer;

	if (slurm_job_step_stat(&step->step_id, NULL, NO_VAL16, &answer) < 0)
		return errno == ESLURM_ALREADY_DONE ?
			       0 :
			       cli_error("job %u: %s", job->job_id, spur_last_error().text);
	for (job_step_stat_t *stat; (stat = slurm_list_pop(answer->stats_list));) {
		struct stint_row row = row_of_step(job, step);

		sample_add(sample, stat);
		row.stint.nodes = stat->step_pids->node_name;
		row.stint.tasks = stat->num_tasks;
		if (sstat->lists_pids) {
			print_row(sstat, row, step->tres_fmt_alloc_str, sample);
			sample_clear(sample);
		}
		slurm_job_step_stat_free(stat);
	}
	slurm_job_step_stat_response_msg_free(answer);
	return 0;
}

/* The script first. */
static int compare_steps(const void *a, const void *b)
{
	return COMPARE((int32_t)((const job_step_info_t *)a)->step_id.step_id,
		       (int32_t)((const job_step_info_t *)b)->step_id.step_id);
}

static int stat_steps(const struct sstat *sstat, const slurm_job_info_t *job, uint32_t step_id,
		      job_step_info_response_msg_t *steps)
{
	bool wants_one = step_id == NO_VAL && !sstat->all_steps;
	bool sums = wants_one && sstat->sheet.sums_steps && !sstat->lists_pids;
	SCOPED(sample) sample = { 0 };
	uint32_t shown = 0;

	qsort(steps->job_steps, steps->job_step_count, sizeof(*steps->job_steps), compare_steps);
	for (uint32_t i = 0; i < steps->job_step_count && !(wants_one && !sums && shown); i++) {
		job_step_info_t *step = &steps->job_steps[i];

		if (step->step_id.job_id != job->job_id ||
		    (wants_one && !sums && step->step_id.step_id == SLURM_BATCH_SCRIPT))
			continue;
		if (ask_nodes(sstat, job, step, &sample) < 0)
			return -1;
		shown++;
		if (sums || sstat->lists_pids)
			continue;
		print_row(sstat, row_of_step(job, step), step->tres_fmt_alloc_str, &sample);
		sample_clear(&sample);
	}
	if (sums)
		print_row(sstat, row_of_job(job), job->tres_alloc_str, &sample);
	else if (!shown)
		cli_error("No steps running for job %u", job->job_id);
	return 0;
}

struct errand {
	const struct sstat *sstat;
	uint32_t step_id, jobs_seen;
	int status;
};

static int stat_job(const spur_job_info_t *info, void *context)
{
	struct errand *errand = context;
	slurm_step_id_t id = { 0, info->slurm.job_id, NO_VAL, errand->step_id };
	job_step_info_response_msg_t *steps;

	errand->jobs_seen++;
	if (slurm_get_job_steps(&id, &steps, SHOW_ALL) < 0) {
		errand->status = cli_error("job %u: %s", id.job_id, spur_last_error().text);
		return 0;
	}
	errand->status |= stat_steps(errand->sstat, &info->slurm, errand->step_id, steps);
	slurm_free_job_step_info_response_msg(steps);
	return 0;
}

/* As in Slurm, a job that is not running earns a complaint, but is no failure. */
static int stat_named(const struct sstat *sstat, char *name)
{
	static const uint32_t states[] = { JOB_RUNNING, JOB_SUSPENDED };
	struct errand errand = { sstat, NO_VAL };
	const char *job = strsep(&name, ".");
	spur_job_filter_t filter = { &job, 1, .states = states, .state_count = ARRAY_SIZE(states) };
	uint64_t number = SLURM_BATCH_SCRIPT;

	if (!job_id_is_valid(job) ||
	    (name && !text_equal(name, "batch") && !text_to_number(name, NO_VAL - 1, &number)))
		return cli_error("Bad job/step specified: %s%s%s", job, name ? "." : "",
				 name ?: "");
	errand.step_id = name ? number : NO_VAL;
	if (spur_walk_jobs(&filter, stat_job, &errand) < 0) {
		if (errno != ESLURM_INVALID_JOB_ID)
			return cli_error("%s", spur_last_error().text);
		cli_error("couldn't get steps for job %s", job);
	} else if (errand.jobs_seen == 0) {
		cli_error("No steps running for job %s", job);
	}
	return errand.status;
}

static int stat_all(const struct sstat *sstat)
{
	SCOPED(strings) names = { 0 };
	SCOPED(buffer) titles = { 0 };
	int status = 0;

	ruled_put_titles(&titles, &sstat->sheet.ruled);
	cli_print(&titles);
	bracketed_list_split(&names, sstat->jobs.data);
	VEC_FOREACH (name, &names)
		status |= **name ? stat_named(sstat, *name) : 0;
	return status;
}

static void sstat_clear(struct sstat *sstat)
{
	ruled_clear(&sstat->sheet.ruled);
	buffer_clear(&sstat->jobs);
	buffer_clear(&sstat->format);
}

static int run(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(sstat) sstat = { .sheet = { .columns = &live_columns,
					   .sums_steps = dialect->history_own_columns } };
	int next = options_parse(&options, argc, argv, &sstat);

	if (next < 0)
		return 1;
	for (; next < argc; next++)
		wanted_add(&sstat, &option_rows[0], argv[next]);
	if (sstat.jobs.size == 0) {
		cli_error("You didn't give me any jobs to stat.");
		return 1;
	}

	const char *usual = sstat.lists_pids		 ? "JobID,Nodelist,Pids" :
			    dialect->history_own_columns ? OWN_FORMAT :
							   USUAL_FORMAT;

	return stint_columns_parse(&sstat.sheet, text_or(sstat.format.data, usual)) < 0 ||
	       stat_all(&sstat) < 0;
}
DEFINE_COMMAND(stat, .slurm_name = "sstat", .summary = "show what running jobs use", .run = run);
