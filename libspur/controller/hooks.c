#include "controller/hooks.h"

#include "controller/life.h"
#include "controller/runs.h"
#include "controller/step_waits.h"

static void call(struct cluster *cluster, const struct job *job, bool before)
{
	VEC_MUST_ADD(&cluster->effects.hook_calls,
		     (struct hook_call){ run_describe(cluster, job, 0), before });
}

bool hooks_call_prolog(struct cluster *cluster, const struct job *job)
{
	if (cluster->config->hooks.controller_prolog.count == 0)
		return false;
	call(cluster, job, true);
	return true;
}

void hooks_call_epilog(struct cluster *cluster, const struct job *job)
{
	if (cluster->config->hooks.controller_epilog.count > 0)
		call(cluster, job, false);
}

void job_fail_prolog(struct cluster *cluster, struct job *job, bool hold, const char *detail)
{
	if (!job_is_requeueable(job)) {
		job_end(cluster, job,
			&(struct ending){ JOB_CANCELLED, FAIL_LAUNCH, NO_VAL, detail });
		return;
	}
	if (hold && job->hold == HOLD_NONE)
		job->hold = HOLD_BY_USER;
	job_requeue(cluster, job, SPUR_REQUEUE_FAILURE,
		    &(struct ending){ JOB_PENDING, FAIL_LAUNCH, NO_VAL, detail });
}

/* A node whose agent is away gets its launch after its hello. */
void hooks_hear_prolog(struct cluster *cluster, struct run_id run, bool succeeded)
{
	struct job *job = job_find(cluster, run.job_id);

	if (!job || job->restart_count != run.restart_count ||
	    (job->phase != PHASE_RUNNING && job->phase != PHASE_SUSPENDED) ||
	    !TAKE(job->run->awaits_prolog))
		return;
	if (!succeeded) {
		job_fail_prolog(cluster, job, false, "PrologSlurmctld failed");
		return;
	}
	for (uint32_t i = 0; i < job->run->shares.count; i++)
		if (run_host(job, i) && run_host(job, i)->session)
			run_launch(cluster, job, i);
	if (job->phase == PHASE_SUSPENDED)
		run_order(cluster, job, (struct order){ .kind = ORDER_SUSPEND });
	job_changed(cluster, job);
	step_waits_stir(cluster, job->id);
}

/* Health checks */

static bool is_to_be_checked(const struct host *host, uint16_t states)
{
	bool full = host->used[AMOUNT_CPUS] + host->used[AMOUNT_SHARED_CPUS] >= host_cpus(host);
	uint16_t state = full ? HEALTH_CHECK_NODE_ALLOC : HEALTH_CHECK_NODE_MIXED;

	if (host->holds.count == 0)
		state = HEALTH_CHECK_NODE_IDLE |
			(host->state.flags ? 0 : HEALTH_CHECK_NODE_NONDRAINED_IDLE);
	return host->session && (!(states & HEALTH_CHECK_NODE_ANY) || (states & state));
}

/* With CYCLE, a few nodes are checked each second, and not all at once. */
static uint32_t health_period_s(const struct hook_settings *hooks)
{
	if (!hooks->health_check || !hooks->health_interval_s ||
	    hooks->health_states & HEALTH_CHECK_START_ONLY)
		return 0;
	return hooks->health_states & HEALTH_CHECK_CYCLE ? 1 : hooks->health_interval_s;
}

time_t hooks_next_time(const struct cluster *cluster)
{
	uint32_t period_s = health_period_s(&cluster->config->hooks);

	return period_s ? cluster->start_time + (time_t)(cluster->health_rounds + 1) * period_s :
			  FOREVER;
}

void hooks_run_timers(struct cluster *cluster)
{
	const struct hook_settings *hooks = &cluster->config->hooks;
	uint32_t period_s = health_period_s(hooks);

	if (period_s == 0 || hooks_next_time(cluster) > cluster->now)
		return;

	uint32_t stride = hooks->health_interval_s / period_s;

	cluster->health_rounds = (cluster->now - cluster->start_time) / period_s;
	for (uint64_t i = cluster->health_rounds % stride; i < cluster->host_count; i += stride)
		if (is_to_be_checked(&cluster->hosts[i], hooks->health_states))
			effects_notify(&cluster->effects, cluster->hosts[i].session,
				       &msg_check_health, NULL);
}
