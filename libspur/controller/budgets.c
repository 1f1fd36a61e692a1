#include "controller/budgets.h"

#include "controller/life.h"
#include "controller/limits.h"

bool budget_ends_before(const void *a, const void *b)
{
	return ((const struct ledger *)a)->budget_time < ((const struct ledger *)b)->budget_time;
}

static const struct caps *caps_of(const struct ledger *ledger)
{
	return ledger->key.kind == LEDGER_QOS ? &ledger->qos->caps : &ledger->assoc->caps;
}

static bool ends_jobs(const struct cluster *cluster, const struct ledger *ledger,
		      const struct cap *cap)
{
	if (cap->kind == CAP_GRP_WALL)
		return !ledger->qos || !cluster->config->accounting.wall_window_days;
	return cap->kind == CAP_GRP_TRES_MINS;
}

void budgets_watch(struct cluster *cluster, struct ledger *ledger)
{
	if (!limits_are_enforced(cluster) || (cluster->config->accounting.enforce & ENFORCE_SAFE) ||
	    ledger->key.kind > LEDGER_QOS || (!ledger->assoc && !ledger->qos))
		return;
	VEC_FOREACH (cap, caps_of(ledger)) {
		if (ends_jobs(cluster, ledger, cap)) {
			ledger->budget_time = cluster->now;
			heap_put(&cluster->ledgers->budgets, ledger);
		}
	}
}

static bool is_spent_at(const struct cluster *cluster, const void *context, time_t when)
{
	const struct limit *limit = context;

	return limit_use(cluster, limit->ledger, limit->kind, limit->tres, when) >= limit->cap;
}

/* Whether this is the limit that governs the job, and no QOS before it hides it. */
static bool binds(const struct cluster *cluster, const struct limit *limit, const struct job *job)
{
	struct charge charge = job_charge(cluster, job);
	const struct qos *ranked[2];

	charge_rank_qos(&charge, ranked);
	ARRAY_FOREACH (qos, ranked)
		if (*qos && caps_get(&(*qos)->caps, limit->kind, limit->tres) != NO_CAP)
			return *qos == limit->qos;
	return true;
}

static void end_jobs(struct cluster *cluster, const struct limit *limit)
{
	SCOPED(buffer) detail = { 0 };
	SCOPED_VEC(struct job *) jobs = { 0 };

	limit_put(&detail, limit);
	buffer_puts(&detail, " was spent");
	HEAP_FOREACH (struct stake, stake, &cluster->ledgers->stakes)
		if (!stake->is_suspended && limit_counts_job(limit, stake->job) &&
		    binds(cluster, limit, stake->job))
			VEC_MUST_ADD(&jobs, stake->job);
	VEC_FOREACH (job, &jobs)
		job_end(cluster, *job,
			&(struct ending){ JOB_TIMEOUT, FAIL_TIMEOUT, NO_VAL,
					  buffer_text(&detail) });
}

/* Returns when the next of its budgets will be spent. */
static time_t enforce(struct cluster *cluster, struct ledger *ledger)
{
	time_t next = FOREVER;

	VEC_FOREACH (cap, caps_of(ledger)) {
		struct limit limit = { 0,	    cap->kind, cap->tres, ledger->assoc,
				       ledger->qos, ledger,    cap->value };

		if (!ends_jobs(cluster, ledger, cap))
			continue;
		if (is_spent_at(cluster, &limit, cluster->now))
			end_jobs(cluster, &limit);
		else
			next = MIN(next, time_when(cluster, is_spent_at, &limit));
	}
	return next;
}

void budgets_run_timers(struct cluster *cluster)
{
	struct heap *budgets = &cluster->ledgers->budgets;

	while (budgets_next_time(cluster) <= cluster->now) {
		struct ledger *ledger = heap_first(budgets);

		ledger->budget_time = enforce(cluster, ledger);
		heap_put(budgets, ledger);
	}
}

time_t budgets_next_time(const struct cluster *cluster)
{
	const struct ledger *ledger = heap_first(&cluster->ledgers->budgets);

	return ledger ? ledger->budget_time : FOREVER;
}
