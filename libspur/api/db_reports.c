/* Usage by account and by user, added up from history when it is asked for. */
#include <slurm/spur_compat.h>

#include "api/db_tallies.h"
#include "base/text.h"

struct report {
	struct exchange exchange;
	slurmdb_assoc_cond_t cond; /* borrowed */
	struct tallies tallies;
	slurmdb_report_cluster_rec_t *cluster;
	VEC(slurmdb_report_assoc_rec_t *)
	open; /* the rows of the last tally's accounts, from root */
};

static void report_clear(struct report *report)
{
	tallies_clear(&report->tallies);
	slurmdb_destroy_report_cluster_rec(report->cluster);
	vec_release(&report->open);
	exchange_clear(&report->exchange);
}

/* What the nodes have now, for the whole period: the base of a percentage. */
static void add_capacity(struct report *report)
{
	spur_cluster_status_t status = { 0 };

	if (spur_cluster_status(&status) < 0)
		exchange_fail_as_last(&report->exchange);

	const struct {
		const char *name;
		uint64_t count;
	} amounts[] = { { "cpu", status.cpus },
			{ "mem", status.memory_mb },
			{ "node", status.nodes } };

	ARRAY_FOREACH (amount, amounts) {
		slurmdb_tres_rec_t *tres =
			charges_find(&report->exchange, report->cluster->tres_list,
				     tres_id_of(&report->exchange.registry, amount->name));

		if (tres) {
			tres->count = amount->count;
			tres->alloc_secs = tres->count *
					   (report->cond.usage_end - report->cond.usage_start);
		}
	}
}

static void report_begin(struct report *report, const slurmdb_assoc_cond_t *cond)
{
	struct exchange *exchange = &report->exchange;

	if (cond)
		report->cond = *cond;
	slurmdb_report_set_start_end_time(&report->cond.usage_start, &report->cond.usage_end);
	if (slurm_list_count(report->cond.id_list) +
	    slurm_list_count(report->cond.parent_acct_list) +
	    slurm_list_count(report->cond.partition_list) + slurm_list_count(report->cond.qos_list))
		exchange_fail(exchange, ESLURM_NOT_SUPPORTED,
			      "a report selects only by cluster, account, user and time");
	tallies_gather(exchange, &report->tallies,
		       (spur_history_filter_t){ .start_time = report->cond.usage_start,
						.end_time = report->cond.usage_end });
	if (!(report->cluster = exchange_got(exchange, malloc(sizeof(*report->cluster)))))
		return;
	*report->cluster = (slurmdb_report_cluster_rec_t){
		.assoc_list =
			exchange_got(exchange, slurm_list_create(slurmdb_destroy_report_assoc_rec)),
		.name = exchange_strdup(exchange, exchange->registry.cluster),
		.tres_list = charges_new(exchange),
		.user_list =
			exchange_got(exchange, slurm_list_create(slurmdb_destroy_report_user_rec)),
	};
	if (!exchange->failed)
		add_capacity(report);
}

static list_t *report_end(struct report *report)
{
	list_t *clusters = slurm_list_create(slurmdb_destroy_report_cluster_rec);

	if (!report->exchange.failed &&
	    list_admits(report->cond.cluster_list, report->cluster->name))
		exchange_append(&report->exchange, clusters, TAKE(report->cluster),
				slurmdb_destroy_report_cluster_rec);
	return exchange_return(&report->exchange, clusters);
}

static bool is_wanted(const struct report *report, const struct tally *tally)
{
	return !report->exchange.failed && list_admits(report->cond.user_list, tally->user) &&
	       (slurm_list_is_empty(report->cond.acct_list) ||
		account_path_find(tally->path, report->cond.acct_list));
}

/* By account */

static slurmdb_report_assoc_rec_t *add_assoc_row(struct report *report, const char *account,
						 const char *parent, const char *user)
{
	struct exchange *exchange = &report->exchange;
	const struct assoc *assoc = assoc_find(&exchange->registry, account, user, NULL);
	slurmdb_report_assoc_rec_t *row = malloc(sizeof(*row));

	if (row)
		*row = (slurmdb_report_assoc_rec_t){
			.acct = exchange_strdup(exchange, account),
			.cluster = exchange_strdup(exchange, report->cluster->name),
			.id = assoc ? assoc->id : 0,
			.parent_acct = exchange_strdup(exchange, parent),
			.tres_list = charges_new(exchange),
			.user = exchange_strdup(exchange, user),
		};
	exchange_append(exchange, report->cluster->assoc_list, row,
			slurmdb_destroy_report_assoc_rec);
	return exchange->failed ? NULL : row;
}

/* Tallies come in the order of the tree, so an account's row stays open for all beneath it. */
static void charge_account(struct report *report, const struct tally *tally, uint32_t depth,
			   const char *account, const char *parent)
{
	if (depth >= report->open.count || !text_equal(report->open.items[depth]->acct, account)) {
		slurmdb_report_assoc_rec_t *row = add_assoc_row(report, account, parent, NULL);

		report->open.count = MIN(depth, report->open.count);
		if (!row || !exchange_got(&report->exchange, VEC_PUSH(&report->open)))
			return;
		report->open.items[depth] = row;
	}
	charges_add(&report->exchange, report->open.items[depth]->tres_list, tally->tres);
}

static void charge_tree(struct report *report, const struct tally *tally)
{
	size_t top = account_path_find(tally->path, report->cond.acct_list), passed = 0;
	SCOPED(strings) accounts = { 0 };
	const char *parent = NULL;
	uint32_t depth = 0;

	exchange_check(&report->exchange, strings_split(&accounts, tally->path, "/"));
	VEC_FOREACH (account, &accounts) {
		passed += strlen(*account) + 1;
		if (passed >= top && !report->exchange.failed)
			charge_account(report, tally, depth++, *account, parent);
		parent = *account;
	}

	slurmdb_report_assoc_rec_t *row = add_assoc_row(report, tally->account, NULL, tally->user);

	if (row)
		charges_add(&report->exchange, row->tres_list, tally->tres);
}

list_t *slurmdb_report_cluster_account_by_user(void *db_conn, slurmdb_assoc_cond_t *assoc_cond)
{
	SCOPED(report) report = { { db_conn } };

	report_begin(&report, assoc_cond);
	VEC_FOREACH (tally, &report.tallies)
		if (is_wanted(&report, *tally))
			charge_tree(&report, *tally);
	return report_end(&report);
}

/* By user */

static slurmdb_report_user_rec_t *add_user_row(struct report *report, const struct tally *tally)
{
	struct exchange *exchange = &report->exchange;
	slurmdb_report_user_rec_t *row = malloc(sizeof(*row));

	if (row)
		*row = (slurmdb_report_user_rec_t){
			.acct = exchange_strdup(exchange, tally->account),
			.acct_list = exchange_got(exchange, slurm_list_create(free)),
			.name = exchange_strdup(exchange, tally->user),
			.tres_list = charges_new(exchange),
			.uid = tally->user_id,
		};
	exchange_append(exchange, report->cluster->user_list, row, slurmdb_destroy_report_user_rec);
	return exchange->failed ? NULL : row;
}

static int compare_users(const void *a, const void *b)
{
	const struct tally *first = *(struct tally *const *)a, *second = *(struct tally *const *)b;

	return strcmp(first->user, second->user) ?: strcmp(first->path, second->path);
}

static void add_user_rows(struct report *report, bool joins_accounts)
{
	struct exchange *exchange = &report->exchange;
	slurmdb_report_user_rec_t *row = NULL;

	VEC_SORT(&report->tallies, compare_users);
	VEC_FOREACH (each, &report->tallies) {
		const struct tally *tally = *each;

		if (!is_wanted(report, tally))
			continue;
		if (!row || !joins_accounts || row->uid != tally->user_id)
			row = add_user_row(report, tally);
		if (!row)
			return;
		exchange_append(exchange, row->acct_list, strdup(tally->account), free);
		charges_add(exchange, row->tres_list, tally->tres);
	}
}

list_t *slurmdb_report_cluster_user_by_account(void *db_conn, slurmdb_assoc_cond_t *assoc_cond)
{
	SCOPED(report) report = { { db_conn } };

	report_begin(&report, assoc_cond);
	add_user_rows(&report, false);
	return report_end(&report);
}

static uint64_t cpu_seconds_of(const slurmdb_report_user_rec_t *row)
{
	LIST_EACH (slurmdb_tres_rec_t, tres, row->tres_list)
		if (text_equal(tres->type, "cpu"))
			return tres->alloc_secs;
	return 0;
}

static int compare_heaviest_first(void *a, void *b)
{
	uint64_t first = cpu_seconds_of(*(void **)a), second = cpu_seconds_of(*(void **)b);

	return COMPARE(second, first);
}

list_t *slurmdb_report_user_top_usage(void *db_conn, slurmdb_user_cond_t *user_cond,
				      bool group_accounts)
{
	SCOPED(report) report = { { db_conn } };

	report_begin(&report, user_cond ? user_cond->assoc_cond : NULL);
	add_user_rows(&report, group_accounts);
	if (!report.exchange.failed)
		slurm_list_sort(report.cluster->user_list, compare_heaviest_first);
	return report_end(&report);
}
