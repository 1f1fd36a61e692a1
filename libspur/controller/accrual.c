#include "controller/accrual.h"

#include "controller/jobs.h"
#include "controller/limits.h"
#include "controller/queue.h"

struct heap accrual_heap(void)
{
	return HEAP_OF(struct job_entry, accrual_place, job_arrived_before);
}

/* With NULL, it waits nowhere. */
static void wait_in(struct heap *heap, struct job *job)
{
	struct heap *was = EXCHANGE(entry_of(job)->accrual_heap, heap);

	if (was)
		heap_remove(was, job);
	if (heap)
		heap_put(heap, job);
}

static void count(struct cluster *cluster, struct job *job, bool accrues)
{
	struct line *line = line_of(job);
	int more = accrues - entry_of(job)->is_accruing;

	entry_of(job)->is_accruing = accrues;

	if (more == 0)
		return;
	line->accruing += more;
	VEC_FOREACH (ledger, &line->ledgers) {
		(*ledger)->accruing += more;
		if (more < 0 && (*ledger)->unaged.count > 0)
			heap_put(&cluster->ledgers->with_turns, *ledger);
	}
}

/* Counts the job, or has it wait. Returns the ledger that it waits on, or NULL. */
static struct ledger *judge(struct cluster *cluster, struct job *job)
{
	struct ledger *full = limits_check_accrual(cluster, line_of(job)).ledger;

	wait_in(full ? &full->unaged : NULL, job);
	count(cluster, job, !full);
	return full;
}

void accrual_leave(struct cluster *cluster, struct job *job)
{
	wait_in(NULL, job);
	count(cluster, job, false);
}

void accrual_refile(struct cluster *cluster, struct job *job)
{
	const struct job_entry *entry = entry_of(job);

	if (job->phase != PHASE_PENDING || job_own_reason(job, cluster->now)) {
		accrual_leave(cluster, job);
		job->awaits_accrual = false;
	} else if (entry->is_accruing || entry->accrual_heap) {
		return;
	} else if (job->awaits_accrual) {
		/* It has been loaded or changed, and those that had their turn must be counted
		 * first. */
		wait_in(&cluster->ledgers->unjudged, job);
	} else if (judge(cluster, job)) {
		job->awaits_accrual = true;
		heap_put(&cluster->unsaved_jobs, job);
	}
}

void accrual_recall(struct cluster *cluster, struct ledger *ledger)
{
	heap_remove(&cluster->ledgers->with_turns, ledger);
	while (ledger->unaged.count > 0)
		wait_in(&cluster->ledgers->unjudged,
			ledger->unaged.items[ledger->unaged.count - 1]);
}

bool accrual_is_due(const struct cluster *cluster)
{
	return cluster->ledgers->unjudged.count + cluster->ledgers->with_turns.count > 0;
}

static struct ledger *offer_turn(struct cluster *cluster, struct job *job)
{
	struct ledger *full = judge(cluster, job);

	if (!full) {
		job->awaits_accrual = false;
		job_edit_extras(job)->accrue_time = cluster->now;
		job_changed(cluster, job);
	}
	return full;
}

void accrual_run(struct cluster *cluster)
{
	struct ledgers *ledgers = cluster->ledgers;
	struct job *job;

	for (struct ledger *ledger; (ledger = heap_first(&ledgers->with_turns));) {
		heap_remove(&ledgers->with_turns, ledger);
		while ((job = heap_first(&ledger->unaged)) && offer_turn(cluster, job) != ledger)
			continue;
	}
	while ((job = heap_first(&ledgers->unjudged)))
		offer_turn(cluster, job);
}
