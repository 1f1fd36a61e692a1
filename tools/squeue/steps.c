/* squeue --steps: the filters choose jobs, and then those jobs' steps are listed. */
#include "base/hostlist.h"
#include "base/text.h"
#include "common/cli.h"
#include "squeue/squeue.h"

struct step_lister {
	const struct squeue *squeue;
	struct numbers job_ids; /* in order */
	struct hostlist *nodes; /* sorted; NULL for any */
	struct listing listing;
	job_step_info_response_msg_t *steps;
};

static void step_lister_clear(struct step_lister *lister)
{
	numbers_clear(&lister->job_ids);
	hostlist_free(lister->nodes);
	listing_clear(&lister->listing);
	slurm_free_job_step_info_response_msg(lister->steps);
}

int steps_check(const char *list)
{
	SCOPED(strings) ids = { 0 };

	must_succeed(strings_split(&ids, list, ","));
	VEC_FOREACH (id, &ids) {
		size_t job_length = strspn(*id, "0123456789_");
		const char *step = text_after(*id + job_length, ".");

		if (!job_length || text_is_empty(step))
			return cli_error("Invalid job step id: %s", *id);
	}
	return 0;
}

static bool list_has_step(const char *list, uint32_t job_id, uint32_t task, uint32_t number)
{
	SCOPED(buffer) id = { 0 };

	step_put_id(&id, job_id, task, number);
	return text_list_has(list, buffer_text(&id));
}

/* A task's step answers to the task's own id, to "ARRAY_TASK", and to the whole array's id. */
static bool id_matches(const char *list, const job_step_info_t *step)
{
	uint32_t number = step->step_id.step_id;

	return !list || list_has_step(list, step->step_id.job_id, NO_VAL, number) ||
	       (step->array_job_id &&
		(list_has_step(list, step->array_job_id, step->array_task_id, number) ||
		 list_has_step(list, step->array_job_id, NO_VAL, number)));
}

static bool nodes_match(const struct hostlist *wanted, const job_step_info_t *step)
{
	struct error err;
	AUTO(hostlist) hosts = wanted ? hostlist_parse(step->nodes, &err) : NULL;

	for (size_t i = 0; hosts && i < hostlist_count(hosts); i++)
		if (hostlist_sorted_has(wanted, hostlist_at(hosts, i)))
			return true;
	return !wanted;
}

static int id_compare(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static bool step_is_wanted(const struct step_lister *lister, const job_step_info_t *step)
{
	return bsearch(&step->step_id.job_id, lister->job_ids.items, lister->job_ids.count,
		       sizeof(uint32_t), id_compare) &&
	       id_matches(lister->squeue->steps, step) && nodes_match(lister->nodes, step);
}

static int note_job(const spur_job_info_t *job, void *job_ids)
{
	must_succeed(numbers_add(job_ids, job->slurm.job_id));
	return 0;
}

static int add_steps(struct step_lister *lister)
{
	const spur_job_filter_t *filter = &lister->squeue->selection.filter;
	slurm_step_id_t wanted = SLURM_STEP_ID_INITIALIZER;
	struct error err;

	if (filter->nodes) {
		lister->nodes = MUST(hostlist_parse(filter->nodes, &err));
		hostlist_sort(lister->nodes);
	}
	if (lister->job_ids.count == 1)
		wanted.job_id = lister->job_ids.items[0];
	/* The job may have ended meanwhile. */
	if (slurm_get_job_steps(&wanted, &lister->steps, filter->show_flags) != 0)
		return errno == ESLURM_INVALID_JOB_ID ? 0 :
							report_failure("slurm_get_job_steps error");
	for (uint32_t i = 0; i < lister->steps->job_step_count; i++)
		if (step_is_wanted(lister, &lister->steps->job_steps[i]))
			listing_add(&lister->listing, &lister->steps->job_steps[i]);
	return 0;
}

int steps_print(void *settings)
{
	const struct squeue *squeue = settings;
	const struct report *report = &squeue->report;
	SCOPED(step_lister) lister = { squeue, .listing = { .layout = &report->layout,
							    .order = &report->order } };

	if (!squeue->selection.is_void &&
	    spur_walk_jobs(&squeue->selection.filter, note_job, &lister.job_ids) < 0 &&
	    errno != ESLURM_INVALID_JOB_ID)
		return report_failure("slurm_load_jobs error");
	if (lister.job_ids.count && add_steps(&lister) < 0)
		return -1;
	listing_print(&lister.listing, !report->no_header);
	return 0;
}
