/* Turns each job into its lines as it arrives, and prints them in order. */
#include "base/cleanup.h"
#include "base/indexes.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/json_print.h"
#include "squeue/squeue.h"

struct job_lister {
	const struct squeue *squeue;
	struct listing listing;
	partition_info_msg_t *partitions; /* for --priority */
};

static void job_lister_clear(struct job_lister *lister)
{
	listing_clear(&lister->listing);
	slurm_free_partition_info_msg(lister->partitions);
}

static uint16_t tier_of(const partition_info_msg_t *partitions, const char *name)
{
	for (uint32_t i = 0; i < partitions->record_count; i++)
		if (text_equal(partitions->partition_array[i].name, name))
			return partitions->partition_array[i].priority_tier;
	return 0;
}

static void add_by_partition(struct job_lister *lister, struct job_row row)
{
	const char *wanted = lister->squeue->selection.filter.partitions;
	SCOPED(strings) names = { 0 };

	must_succeed(strings_split(&names, row.job.partition, ","));
	VEC_FOREACH (name, &names) {
		row.job.partition = *name;
		row.tier = tier_of(lister->partitions, *name);
		if (!wanted || text_list_has(wanted, *name))
			listing_add(&lister->listing, &row);
	}
}

static void add_row(struct job_lister *lister, const struct job_row *row)
{
	if (lister->partitions)
		add_by_partition(lister, *row);
	else
		listing_add(&lister->listing, row);
}

static void add_by_task(struct job_lister *lister, struct job_row *row)
{
	const char *list = TAKE(row->job.array_task_str);
	AUTO_FREE char *without_limit = MUST(strndup(list, strcspn(list, "%")));
	SCOPED(indexes) tasks = { 0 };
	struct error err;

	/* The library wrote the list, so only memory can fail. */
	must_succeed(indexes_parse(&tasks, without_limit, &err));
	INDEXES_FOREACH (task, &tasks) {
		row->job.array_task_id = task;
		add_row(lister, row);
	}
}

static int add_job(const spur_job_info_t *info, void *context)
{
	struct job_lister *lister = context;
	struct job_row row = { info->slurm, info->borrowed, .wording = &lister->squeue->wording };
	const char *tasks = row.job.array_task_str;
	/* "12_7" asks for one task, and is shown as one although it waits among the others. */
	bool is_picked = tasks && lister->squeue->selection.filter.job_count &&
			 !tasks[strspn(tasks, "0123456789")];

	if (tasks && (lister->squeue->splits_arrays || is_picked))
		add_by_task(lister, &row);
	else
		add_row(lister, &row);
	return 0;
}

/* As in Slurm, an unknown id is an error only when it is the only one. */
static bool failure_is_forgiven(const spur_job_filter_t *filter)
{
	return errno == ESLURM_INVALID_JOB_ID && filter->job_count > 1;
}

static int print_json(const struct selection *selection)
{
	if (!selection->is_void) {
		if (json_print_jobs(&selection->filter) == 0)
			return 0;
		if (!failure_is_forgiven(&selection->filter))
			return report_failure("slurm_load_jobs error");
	}
	json_print_no_jobs();
	return 0;
}

static int walk_jobs(const struct selection *selection, spur_job_visitor_t *visit, void *context)
{
	if (selection->is_void || spur_walk_jobs(&selection->filter, visit, context) == 0)
		return 0;
	return failure_is_forgiven(&selection->filter) ? 0 :
							 report_failure("slurm_load_jobs error");
}

int jobs_print(void *settings)
{
	struct squeue *squeue = settings;
	const struct report *report = &squeue->report;
	SCOPED(job_lister) lister = { squeue, .listing = { .layout = &report->layout,
							   .order = &report->order } };

	if (report->as_json)
		return print_json(&squeue->selection);
	if (squeue->splits_partitions &&
	    slurm_load_partitions(0, &lister.partitions, SHOW_ALL) != 0)
		return report_failure("slurm_load_partitions error");
	squeue->wording.now = time(NULL);
	if (walk_jobs(&squeue->selection, add_job, &lister) < 0)
		return -1;
	listing_print(&lister.listing, !report->no_header);
	return 0;
}
