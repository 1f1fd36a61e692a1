/* Usage by account and by size of job. */
#include <slurm/spur_compat.h>

#include "api/db_tallies.h"
#include "base/text.h"

struct sizing {
	struct exchange exchange;
	struct numbers bounds; /* the least CPUs of each group, rising */
	list_t *accounts;      /* borrowed */
	bool is_flat, accounts_are_parents;
	slurmdb_report_cluster_grouping_t *cluster;
};

static void sizing_clear(struct sizing *sizing)
{
	numbers_clear(&sizing->bounds);
	slurmdb_destroy_report_cluster_grouping(sizing->cluster);
	exchange_clear(&sizing->exchange);
}

static void read_bounds(struct sizing *sizing, list_t *texts)
{
	static const uint32_t usual[] = { 50, 250, 500, 1000 };
	uint64_t bound;

	exchange_check(&sizing->exchange, numbers_add(&sizing->bounds, 0));
	LIST_EACH (char, text, texts) {
		if (text_to_number(text, NO_VAL, &bound))
			exchange_check(&sizing->exchange, numbers_add(&sizing->bounds, bound));
		else
			exchange_fail(&sizing->exchange, EINVAL, "%.40s is no number of CPUs",
				      text);
	}
	for (size_t i = 0; slurm_list_is_empty(texts) && i < ARRAY_SIZE(usual); i++)
		exchange_check(&sizing->exchange, numbers_add(&sizing->bounds, usual[i]));
	numbers_sort_unique(&sizing->bounds);
}

/* Cuts a job's path down to that of the account under which it is counted. False if it is not. */
static bool cut_path(const struct sizing *sizing, char *path)
{
	bool selects = !slurm_list_is_empty(sizing->accounts);
	size_t length = selects ? account_path_find(path, sizing->accounts) :
				  strlen(ROOT_ACCOUNT "/");

	if (length && path[length] && (!selects || sizing->accounts_are_parents))
		length += strcspn(path + length, "/") + 1;
	if (length && !sizing->is_flat)
		path[length] = '\0';
	return length > 0;
}

static void add_groups(struct sizing *sizing, list_t *groups)
{
	struct exchange *exchange = &sizing->exchange;

	for (uint32_t i = 0; i < sizing->bounds.count; i++) {
		slurmdb_report_job_grouping_t *group = malloc(sizeof(*group));

		if (group)
			*group = (slurmdb_report_job_grouping_t){
				.jobs = exchange_got(exchange,
						     slurm_list_create(slurmdb_destroy_job_rec)),
				.min_size = sizing->bounds.items[i],
				.max_size = i + 1 < sizing->bounds.count ?
						    sizing->bounds.items[i + 1] - 1 :
						    INFINITE,
				.tres_list = charges_new(exchange),
			};
		exchange_append(exchange, groups, group, slurmdb_destroy_report_job_grouping);
	}
}

static slurmdb_report_acct_grouping_t *row_of(struct sizing *sizing, const char *path)
{
	struct exchange *exchange = &sizing->exchange;

	LIST_EACH (slurmdb_report_acct_grouping_t, row, sizing->cluster->acct_list)
		if (text_equal(row->lineage, path))
			return row;

	const char *slash = memrchr(path, '/', strlen(path) - 1), *name = slash ? slash + 1 : path;
	slurmdb_report_acct_grouping_t *row = malloc(sizeof(*row));

	if (row) {
		*row = (slurmdb_report_acct_grouping_t){
			.acct = exchange_got(exchange, strndup(name, strlen(name) - 1)),
			.groups = slurm_list_create(slurmdb_destroy_report_job_grouping),
			.lineage = exchange_strdup(exchange, path),
			.tres_list = charges_new(exchange),
		};
		add_groups(sizing, row->groups);
	}
	exchange_append(exchange, sizing->cluster->acct_list, row,
			slurmdb_destroy_report_acct_grouping);
	return exchange->failed ? NULL : row;
}

static void charge(struct exchange *exchange, list_t *list, const slurmdb_job_rec_t *job)
{
	VEC_FOREACH (tres, &exchange->registry.tres) {
		uint64_t count =
			slurmdb_find_tres_count_in_string(job->tres_alloc_str, (int)tres->id);

		if (count != INFINITE64)
			charges_charge(exchange, list, tres->id, count * job->elapsed);
	}
}

/* Takes over the job. */
static void add_job(struct sizing *sizing, slurmdb_job_rec_t *job)
{
	struct exchange *exchange = &sizing->exchange;
	uint64_t cpus = slurmdb_find_tres_count_in_string(
		job->tres_alloc_str, (int)tres_id_of(&exchange->registry, "cpu"));
	AUTO_FREE char *path = account_path(exchange, job->account);
	slurmdb_report_acct_grouping_t *row =
		!exchange->failed && job->start && cut_path(sizing, path) ? row_of(sizing, path) :
									    NULL;

	LIST_EACH (slurmdb_report_job_grouping_t, group, row ? row->groups : NULL) {
		if (!job || cpus > group->max_size)
			continue;
		charge(exchange, group->tres_list, job);
		charge(exchange, row->tres_list, job);
		charge(exchange, sizing->cluster->tres_list, job);
		group->count++;
		row->count++;
		sizing->cluster->count++;
		exchange_append(exchange, group->jobs, TAKE(job), slurmdb_destroy_job_rec);
	}
	slurmdb_destroy_job_rec(job);
}

static void add_jobs(struct sizing *sizing, slurmdb_job_cond_t cond)
{
	cond.acct_list = NULL;
	cond.flags = JOBCOND_FLAG_DUP | JOBCOND_FLAG_NO_STEP;
	slurmdb_report_set_start_end_time(&cond.usage_start, &cond.usage_end);

	list_t *jobs = slurmdb_jobs_get(sizing->exchange.db_conn, &cond);

	if (!jobs)
		exchange_fail_as_last(&sizing->exchange);
	for (slurmdb_job_rec_t *job; jobs && (job = slurm_list_pop(jobs));)
		add_job(sizing, job);
	slurm_list_destroy(jobs);
}

list_t *slurmdb_report_job_sizes_grouped_by_account(void *db_conn, slurmdb_job_cond_t *job_cond,
						    list_t *grouping_list, bool flat_view,
						    bool acct_as_parent)
{
	slurmdb_job_cond_t cond = job_cond ? *job_cond : (slurmdb_job_cond_t){ 0 };
	SCOPED(sizing) sizing = { { db_conn }, { 0 }, cond.acct_list, flat_view, acct_as_parent };
	struct exchange *exchange = &sizing.exchange;
	list_t *clusters = slurm_list_create(slurmdb_destroy_report_cluster_grouping);

	read_bounds(&sizing, grouping_list);
	if ((sizing.cluster = exchange_got(exchange, malloc(sizeof(*sizing.cluster)))))
		*sizing.cluster = (slurmdb_report_cluster_grouping_t){
			.acct_list = exchange_got(
				exchange, slurm_list_create(slurmdb_destroy_report_acct_grouping)),
			.cluster = exchange_strdup(exchange, exchange_registry(exchange)->cluster),
			.tres_list = charges_new(exchange),
		};
	if (!exchange->failed)
		add_jobs(&sizing, cond);
	exchange_append(exchange, clusters, TAKE(sizing.cluster),
			slurmdb_destroy_report_cluster_grouping);
	return exchange_return(exchange, clusters);
}
