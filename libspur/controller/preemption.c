#include "controller/preemption.h"

#include <signal.h>

#include "base/log.h"
#include "base/text.h"
#include "controller/arrays.h"
#include "controller/life.h"
#include "controller/parts.h"
#include "controller/runs.h"
#include "controller/scheduler.h"
#include "controller/victims.h"
#include "model/registry.h"

/* A search that looks at more running jobs than this is made once a second for a line, at most. */
enum { CHEAP_SEARCH = 256 };

void preemption_init(struct cluster *cluster)
{
	cluster->preemption = MUST_NEW(struct preemption);
}

static void claim_clear(struct claim *claim)
{
	free(claim->hosts);
	free(claim->partition);
}

void preemption_destroy(struct cluster *cluster)
{
	VEC_FOREACH (claim, &cluster->preemption->claims)
		claim_clear(claim);
	vec_release(&cluster->preemption->claims);
	numbers_clear(&cluster->preemption->paused);
	free(cluster->preemption);
}

bool preemption_is_on(const struct cluster *cluster)
{
	return cluster->plugins.preempt || cluster->config->preemption.lends;
}

void preemption_restore(struct cluster *cluster, const struct job *job)
{
	if (job_is_paused(job))
		VEC_MUST_ADD(&cluster->preemption->paused, job->id);
}

static void close_claimed(const struct cluster *cluster, struct bitmap *hosts)
{
	VEC_FOREACH (claim, &cluster->preemption->claims)
		bitmap_subtract(hosts, claim->hosts);
}

void preemption_close_hosts(const struct cluster *cluster, struct bitmap *hosts)
{
	close_claimed(cluster, hosts);
	VEC_FOREACH (id, &cluster->preemption->paused) {
		const struct job *job = job_find(cluster, *id);

		if (job && job_is_paused(job))
			VEC_FOREACH (hold, entry_of(job)->holds)
				if (*hold && (*hold)->host->index != NO_VAL)
					bitmap_set(hosts, (*hold)->host->index, false);
	}
}

/* Taking victims */

void preemption_end_grace(struct cluster *cluster, struct job *job)
{
	struct job_extras *extras = job->extras;
	AUTO_FREE char *detail = MUST(text_format("preempted by job %u (QOS %s)",
						  extras->preempted_by, extras->preempt_qos));
	struct ending ending = { JOB_PREEMPTED, WAIT_NO_REASON, NO_VAL, detail };

	if (extras->preempt_mode == PREEMPT_MODE_REQUEUE)
		job_requeue(cluster, job, SPUR_REQUEUE_PREEMPT, &ending);
	else
		job_end(cluster, job, &ending);
}

static void warn(struct cluster *cluster, struct job *job, uint32_t grace_s)
{
	const struct job_details *details = job->details;
	struct order order = { .kind = ORDER_SIGNAL, .signal = SIGTERM, .flags = KILL_STEPS_ONLY };

	if (cluster->config->preemption.send_user_signal && GIVEN(details->warn_signal))
		order = run_warning_order(job);
	run_order(cluster, job, order);
	job->extras->grace_end_time = cluster->now + grace_s;
	job_changed(cluster, job);
}

static void evict(struct cluster *cluster, const struct victim *victim, const struct job *preemptor)
{
	static const uint16_t modes[] = {
		[SPUR_PREEMPT_SUSPEND] = PREEMPT_MODE_SUSPEND,
		[SPUR_PREEMPT_REQUEUE] = PREEMPT_MODE_REQUEUE,
		[SPUR_PREEMPT_CANCEL] = PREEMPT_MODE_CANCEL,
	};
	struct job *job = victim->job;
	struct job_extras *extras = job_edit_extras(job);

	log_info("job %u is preempted by job %u", job->id, preemptor->id);
	extras->preempted_by = preemptor->id;
	must_replace(&extras->preempt_qos, text_or(preemptor->needs->qos, NORMAL_QOS));
	extras->preempt_mode = modes[victim->terms.mode];
	extras->preempt_time = cluster->now;
	extras->evictions += victim->is_reclaimed && extras->evictions < UINT8_MAX;
	job->run->is_forgiven = victim->is_reclaimed;
	if (victim->terms.mode == SPUR_PREEMPT_SUSPEND) {
		job_suspend(cluster, job, NO_VAL);
		VEC_MUST_ADD(&cluster->preemption->paused, job->id);
	} else if (victim->terms.grace_s > 0 && job->phase == PHASE_RUNNING) {
		warn(cluster, job, victim->terms.grace_s);
	} else {
		preemption_end_grace(cluster, job);
	}
}

static bool start_on(struct cluster *cluster, struct job *job, const struct claim *claim)
{
	AUTO(bitmap) usable = scheduler_usable_hosts(cluster);
	SCOPED(placement) placement = { 0 };
	struct attempt attempt = { usable, claim->partition, .may_borrow = claim->as_borrower };

	bitmap_keep(usable, claim->hosts);
	return scheduler_place(&placement, cluster, job, &attempt) &&
	       job_start(cluster, job, &placement);
}

static bool has_claim(const struct cluster *cluster, const struct job *job)
{
	VEC_FOREACH (claim, &cluster->preemption->claims)
		if (claim->job_id == job->id)
			return true;
	return false;
}

static bool search(struct eviction *eviction, struct cluster *cluster, const struct job *job,
		   bool as_borrower)
{
	AUTO(bitmap) hosts = scheduler_usable_hosts(cluster);
	struct line *line = line_of(job);

	if (line->searched_time == cluster->now) {
		scheduler_wake_at(cluster, cluster->now + 1);
		return false;
	}
	close_claimed(cluster, hosts);
	if (as_borrower)
		bitmap_keep(hosts, cluster->scheduler->unclaimed_hosts);
	if (eviction_find(eviction, cluster, job, hosts, as_borrower))
		return true;
	if (eviction->work > CHEAP_SEARCH)
		line->searched_time = cluster->now;
	scheduler_wake_at(cluster, eviction->retry_time);
	return false;
}

enum preempt_result preempt_for(struct cluster *cluster, struct job *job, bool as_borrower)
{
	SCOPED(eviction) eviction = { 0 };
	bool displaces = false;

	if (has_claim(cluster, job))
		return PREEMPT_UNDER_WAY;
	if (!preemption_is_on(cluster) || !search(&eviction, cluster, job, as_borrower))
		return PREEMPT_NOTHING;

	SCOPED(claim) claim = { job->id, placement_hosts(&eviction.placement, cluster),
				must_strdup(eviction.placement.venue->part->partition.name),
				as_borrower };
	AUTO(bitmap) unpaused = bitmap_copy(claim.hosts);

	VEC_FOREACH (victim, &eviction.victims) {
		displaces |= victim->terms.mode || job_extras(victim->job)->preempted_by == job->id;
		if (victim->terms.mode)
			evict(cluster, victim, job);
	}
	/* With nobody to displace it keeps its turn, unless the room is a paused job's to lend. */
	preemption_close_hosts(cluster, unpaused);
	if (!displaces && (eviction.victims.count > 0 || bitmap_count(unpaused) > 0))
		return eviction.victims.count > 0 ? PREEMPT_UNDER_WAY : PREEMPT_NOTHING;
	if (start_on(cluster, job, &claim))
		return PREEMPT_STARTED;
	VEC_MUST_ADD(&cluster->preemption->claims, TAKE(claim));
	return PREEMPT_UNDER_WAY;
}

/* Following up */

static bool is_clearing(const struct cluster *cluster, const struct claim *claim)
{
	BITMAP_FOREACH (i, claim->hosts)
		HEAP_FOREACH (struct hold, hold, &cluster->hosts[i].holds)
			if (job_is_leaving(hold->job))
				return true;
	HEAP_FOREACH (struct hold, hold, &cluster->license_pool->holds)
		if (job_is_leaving(hold->job) &&
		    job_extras(hold->job)->preempted_by == claim->job_id)
			return true;
	return false;
}

/* Returns whether the claim is still needed. */
static bool press(struct cluster *cluster, const struct claim *claim)
{
	struct job *job = job_find(cluster, claim->job_id);

	return job && entry_of(job)->line_place && !array_is_throttled(cluster, job) &&
	       !start_on(cluster, job, claim) && is_clearing(cluster, claim);
}

static bool has_cpus_again(const struct job *job, const struct share *share,
			   const struct host *host)
{
	SCOPED(indexes) ids = { 0 };
	struct error ignored;

	if (host->used[AMOUNT_WHOLE_NODES] || (share->exclusive && host->used[AMOUNT_JOBS]))
		return false;
	if (job->run->shares_cpus)
		return host->used[AMOUNT_CPUS] + share->cpus <= host_cpus(host);
	indexes_parse(&ids, text_or(share->cpu_ids, ""), &ignored);
	INDEXES_FOREACH (id, &ids)
		if (id < host->node.cpus && host->cpu_use[id])
			return false;
	return true;
}

static bool may_resume(const struct job *job, const struct bitmap *unclaimed)
{
	for (uint32_t i = 0; i < job->run->shares.count; i++) {
		const struct hold *hold = entry_of(job)->holds->items[i];

		if (hold && (!bitmap_has(unclaimed, hold->host->index) ||
			     !has_cpus_again(job, &job->run->shares.items[i], hold->host)))
			return false;
	}
	return true;
}

static void resume_paused(struct cluster *cluster)
{
	struct numbers *paused = &cluster->preemption->paused;
	AUTO(bitmap) unclaimed = bitmap_copy(cluster->hosts_connected);
	uint32_t kept = 0;

	close_claimed(cluster, unclaimed);
	VEC_FOREACH (id, paused) {
		struct job *job = job_find(cluster, *id);

		if (job && job_is_paused(job) && may_resume(job, unclaimed))
			job_resume(cluster, job);
		if (job && job_is_paused(job))
			paused->items[kept++] = *id;
	}
	paused->count = kept;
}

void preemption_follow_up(struct cluster *cluster)
{
	struct preemption *preemption = cluster->preemption;
	uint32_t kept = 0;

	VEC_FOREACH (claim, &preemption->claims) {
		if (press(cluster, claim))
			preemption->claims.items[kept++] = *claim;
		else
			claim_clear(claim);
	}
	preemption->claims.count = kept;
	if (preemption->paused.count > 0)
		resume_paused(cluster);
}
