/* slurmdb_jobs_get: Slurm's conditions as a filter of spur_walk_history. */
#include <slurm/slurmdb.h>
#include <slurm/spur_compat.h>

#include "api/db_job_records.h"
#include "api/result.h"
#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "base/vec.h"

struct translation {
	const slurmdb_job_cond_t *cond;
	spur_history_filter_t filter;
	struct strings jobs, clusters;
	struct numbers user_ids, group_ids, assoc_ids, states, qos_ids, reasons;
	struct buffer names, partitions, accounts, reservations, wckeys, constraints;
	list_t *found;
	struct error err; /* the first failure */
};

static void translation_clear(struct translation *translation)
{
	struct numbers *lists[] = { &translation->user_ids,  &translation->group_ids,
				    &translation->assoc_ids, &translation->states,
				    &translation->qos_ids,   &translation->reasons };
	struct buffer *texts[] = { &translation->names,	   &translation->partitions,
				   &translation->accounts, &translation->reservations,
				   &translation->wckeys,   &translation->constraints };

	strings_clear(&translation->jobs);
	strings_clear(&translation->clusters);
	ARRAY_FOREACH (list, lists)
		numbers_clear(*list);
	ARRAY_FOREACH (text, texts)
		buffer_clear(*text);
	if (translation->found)
		slurm_list_destroy(translation->found);
}

/* Each adds an item of a list to `to`, and returns 0 or an errno. */
typedef int item_adder(void *to, const void *item);

static int add_name(void *to, const void *item)
{
	struct buffer *names = to;

	buffer_printf(names, "%s,", (const char *)item);
	return names->failed ? ENOMEM : 0;
}

static int add_string(void *to, const void *item)
{
	return strings_add(to, item) < 0 ? ENOMEM : 0;
}

static int add_number(void *to, const void *item)
{
	uint64_t number;

	if (!text_to_number(item, UINT32_MAX, &number))
		return EINVAL;
	return numbers_add(to, number) < 0 ? ENOMEM : 0;
}

static int add_job(void *to, const void *item)
{
	const slurm_selected_step_t *selected = item;
	uint32_t step_id = selected->step_id.step_id;
	SCOPED(buffer) name = { 0 };

	buffer_printf(&name, "%u", selected->step_id.job_id);
	if (selected->array_task_id < NO_VAL)
		buffer_printf(&name, "_%u", selected->array_task_id);
	if (step_id != NO_VAL)
		buffer_printf(&name, ".%u", step_id);
	return name.failed ? ENOMEM : add_string(to, name.data);
}

static int add_each(void *to, list_t *list, item_adder *add)
{
	list_itr_t *cursor = list ? slurm_list_iterator_create(list) : NULL;
	int code = list && !cursor ? ENOMEM : 0;

	for (void *item; cursor && !code && (item = slurm_list_next(cursor));)
		code = add(to, item);
	if (cursor)
		slurm_list_iterator_destroy(cursor);
	return code;
}

static int read_lists(struct translation *to, const slurmdb_job_cond_t *cond)
{
#define LIST_ROW(member, place, add)                                                               \
	{                                                                                          \
#member, cond->member, &to->place, add                                             \
	}
	const struct {
		const char *name;
		list_t *list;
		void *to;
		item_adder *add;
	} rows[] = {
		LIST_ROW(step_list, jobs, add_job),
		LIST_ROW(cluster_list, clusters, add_string),
		LIST_ROW(userid_list, user_ids, add_number),
		LIST_ROW(groupid_list, group_ids, add_number),
		LIST_ROW(associd_list, assoc_ids, add_number),
		LIST_ROW(state_list, states, add_number),
		LIST_ROW(qos_list, qos_ids, add_number),
		LIST_ROW(reason_list, reasons, add_number),
		LIST_ROW(jobname_list, names, add_name),
		LIST_ROW(partition_list, partitions, add_name),
		LIST_ROW(acct_list, accounts, add_name),
		LIST_ROW(resv_list, reservations, add_name),
		LIST_ROW(wckey_list, wckeys, add_name),
		LIST_ROW(constraint_list, constraints, add_name),
	};
#undef LIST_ROW

	ARRAY_FOREACH (row, rows) {
		int code = add_each(row->to, row->list, row->add);

		if (code)
			return error_set(&to->err, code, "cannot read %s: %s", row->name,
					 code == EINVAL ? "it takes numbers" : "out of memory");
	}
	return 0;
}

static uint32_t flags_of(const slurmdb_job_cond_t *cond, bool names_jobs)
{
	return SPUR_HISTORY_PAST_STATES | (names_jobs ? 0 : SPUR_HISTORY_ELIGIBLE) |
	       (cond->flags & JOBCOND_FLAG_DUP ? SPUR_HISTORY_EVERY_RUN : 0) |
	       (cond->flags & JOBCOND_FLAG_NO_STEP ? SPUR_HISTORY_NO_STEPS : 0) |
	       (cond->flags & JOBCOND_FLAG_SCRIPT ? SPUR_HISTORY_SCRIPT : 0) |
	       (cond->flags & JOBCOND_FLAG_ENV ? SPUR_HISTORY_ENVIRONMENT : 0) |
	       (cond->flags & JOBCOND_FLAG_NO_TRUNC ? 0 : SPUR_HISTORY_TRUNCATE);
}

static int translate(struct translation *to, const slurmdb_job_cond_t *cond)
{
	if ((cond->db_flags & ~SLURMDB_JOB_FLAG_NOTSET) ||
	    (cond->resvid_list && slurm_list_count(cond->resvid_list)))
		return error_set(&to->err, ESLURM_NOT_SUPPORTED,
				 "history keeps no scheduler flags or reservation ids");
	if (read_lists(to, cond) < 0)
		return -1;
	to->filter = (spur_history_filter_t){
		.jobs = (const char *const *)to->jobs.items,
		.job_count = to->jobs.count,
		.user_ids = to->user_ids.items,
		.user_count = to->user_ids.count,
		.group_ids = to->group_ids.items,
		.group_count = to->group_ids.count,
		.assoc_ids = to->assoc_ids.items,
		.assoc_count = to->assoc_ids.count,
		.states = to->states.items,
		.state_count = to->states.count,
		.names = to->names.data,
		.partitions = to->partitions.data,
		.accounts = to->accounts.data,
		.reservations = to->reservations.data,
		.wckeys = to->wckeys.data,
		.constraints = to->constraints.data,
		.nodes = cond->used_nodes,
		.min_cpus = cond->cpus_min,
		.max_cpus = cond->cpus_max ?: cond->cpus_min,
		.min_nodes = cond->nodes_min,
		.max_nodes = cond->nodes_max ?: cond->nodes_min,
		.min_time_limit = cond->timelimit_min,
		.max_time_limit = cond->timelimit_max ?: cond->timelimit_min,
		.start_time = cond->usage_start,
		.end_time = cond->usage_end,
		.flags = flags_of(cond, to->jobs.count),
	};
	return 0;
}

/* These conditions are in terms that only the records have. */
static bool is_wanted(const struct translation *translation, const spur_run_t *run)
{
	const struct strings *clusters = &translation->clusters;

	return (!translation->qos_ids.count ||
		numbers_contain(&translation->qos_ids, run->qos_id)) &&
	       (!translation->reasons.count ||
		numbers_contain(&translation->reasons, db_reason_of(run))) &&
	       (!clusters->count || strings_contain(clusters, run->cluster) ||
		strings_contain(clusters, "all"));
}

static int collect(const spur_run_t *run, void *context)
{
	struct translation *translation = context;

	if (!is_wanted(translation, run))
		return 0;

	slurmdb_job_rec_t *job = db_job_of(run);

	if (!job)
		return error_code(&translation->err, ENOMEM);
	slurm_list_append(translation->found, job);
	return 0;
}

static time_t midnight_before(time_t now)
{
	struct tm day;

	localtime_r(&now, &day);
	day.tm_hour = day.tm_min = day.tm_sec = 0;
	day.tm_isdst = -1;
	return mktime(&day);
}

void slurmdb_job_cond_def_start_end(slurmdb_job_cond_t *cond)
{
	if (!cond || cond->flags & (JOBCOND_FLAG_RUNAWAY | JOBCOND_FLAG_NO_DEFAULT_USAGE))
		return;

	bool names_jobs = cond->step_list && slurm_list_count(cond->step_list);
	bool names_states = cond->state_list && slurm_list_count(cond->state_list);
	time_t now = time(NULL);

	if (!cond->usage_start && !names_jobs)
		cond->usage_start = names_states ? now : midnight_before(now);
	if (!cond->usage_end)
		cond->usage_end = names_states && cond->usage_start ? cond->usage_start : now + 1;
}

static time_t hour_before(time_t when)
{
	struct tm date;

	return localtime_r(&when, &date) ? when - date.tm_min * MINUTE_S - date.tm_sec : when;
}

int slurmdb_report_set_start_end_time(time_t *start, time_t *end)
{
	if (!start || !end)
		return FAIL_NULL();

	time_t today = midnight_before(time(NULL));

	*start = *start ? hour_before(*start) : midnight_before(today - 1);
	*end = MAX(*end ? hour_before(*end + HOUR_S - 1) : today, *start + HOUR_S);
	return 0;
}

list_t *slurmdb_jobs_get(void *db_conn, slurmdb_job_cond_t *job_cond)
{
	slurmdb_job_cond_t cond = job_cond ? *job_cond : (slurmdb_job_cond_t){ 0 };
	SCOPED(translation) translation = { .found = slurm_list_create(slurmdb_destroy_job_rec) };

	if (job_cond)
		slurmdb_job_cond_def_start_end(&cond);
	if (!translation.found)
		error_code(&translation.err, ENOMEM);
	/* A job and its history are one commit, so none can run away. */
	else if (cond.flags & JOBCOND_FLAG_RUNAWAY ||
		 (translate(&translation, &cond) == 0 &&
		  spur_walk_history(&translation.filter, collect, &translation) == 0))
		return TAKE(translation.found);
	if (translation.err.code)
		error_publish(&translation.err);
	return NULL;
}

void slurmdb_destroy_job_cond_members(slurmdb_job_cond_t *cond)
{
	if (!cond)
		return;

	list_t **lists[] = { &cond->acct_list,	     &cond->associd_list,   &cond->cluster_list,
			     &cond->constraint_list, &cond->format_list,    &cond->groupid_list,
			     &cond->jobname_list,    &cond->partition_list, &cond->qos_list,
			     &cond->reason_list,     &cond->resv_list,	    &cond->resvid_list,
			     &cond->state_list,	     &cond->step_list,	    &cond->userid_list,
			     &cond->wckey_list };

	ARRAY_FOREACH (list, lists)
		if (**list)
			slurm_list_destroy(TAKE(**list));
	free(TAKE(cond->used_nodes));
}

void slurmdb_destroy_job_cond(void *object)
{
	slurmdb_destroy_job_cond_members(object);
	free(object);
}
