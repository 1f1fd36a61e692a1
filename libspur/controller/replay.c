/* spur_simulate: a workload, replayed against a configuration. */
#include <slurm/spur.h>

#include "base/last_error.h"
#include "base/text.h"
#include "controller/accounts.h"
#include "controller/restore.h"
#include "controller/server/regime.h"
#include "controller/simulator.h"
#include "rpc/job_messages.h"

/* The controller paces backfill by what it costs, which a simulated clock cannot show. */
enum { BACKFILL_PERIOD_S = 30 };

/* A job's token is its place in the workload. */
static const spur_workload_job_t *source_of(const spur_workload_t *workload, const struct job *job)
{
	return &workload->jobs[job->token];
}

static struct pretence on_launched(void *workload, const struct job *job)
{
	return (struct pretence){ source_of(workload, job)->run_s };
}

static void on_exited(void *owner, const struct job *job, time_t now)
{
	const spur_workload_t *workload = owner;
	spur_workload_run_t run = {
		.job = source_of(workload, job),
		.start_time = job->run->start_time,
		.end_time = now,
		.used_s = job->phase == PHASE_SUSPENDED ? job->run->earlier_s :
							  run_used_s(job->run, now),
		.cpus = run_cpus(job->run),
		.restart_count = job->restart_count,
		.state = job->outcome ? job->outcome : JOB_COMPLETE,
	};

	workload->ran(&run, workload->context);
}

/* Accounts */

static int read_registry(struct registry *registry, const struct regime *regime, const char *folder,
			 struct error *err)
{
	AUTO_FREE char *path = MUST(text_format("%s/spur.mdb", folder));

	if (access(path, F_OK) < 0)
		return error_errno(err, "cannot read %s", path);

	AUTO(store) store = store_open(folder, err);
	AUTO(cluster) cluster = cluster_new(regime->config, regime->plugins, time(NULL));

	if (!store || cluster_restore(cluster, store, false, err) < 0)
		return -1;
	must_succeed(record_merge(&registry_record, registry, registry_of(cluster)));
	return 0;
}

static int enrol_all(struct simulator *simulator, const struct regime *regime,
		     const spur_workload_t *workload, struct error *err)
{
	SCOPED(registry) registry = registry_unset();

	if (!workload->state_folder)
		must_succeed(
			record_merge(&registry_record, &registry, registry_of(simulator->cluster)));
	else if (read_registry(&registry, regime, workload->state_folder, err) < 0)
		return -1;
	for (const spur_workload_job_t *job = workload->jobs;
	     job < workload->jobs + workload->job_count; job++)
		registry_enrol(&registry, job->user, job->account, job->qos);
	accounts_replace(simulator->cluster, &registry);
	return 0;
}

/* Jobs */

static struct job_needs *needs_of(const spur_workload_job_t *job)
{
	struct job_needs *needs = MUST(record_new(&job_needs_record));

	needs->account = must_strdup(job->account);
	needs->qos = must_strdup(job->qos);
	needs->partition = must_strdup(job->partition);
	needs->time_limit =
		GIVEN_OR(job->time_limit, job->time_limit == INFINITE ? INFINITE : NO_VAL);
	needs->min_nodes = needs->max_nodes = GIVEN_OR(job->nodes, NO_VAL);
	needs->num_tasks = MAX(GIVEN_OR(job->cpus, 1), job->nodes);
	needs->pn_min_memory = GIVEN_OR(job->memory_mb, NO_VAL64);
	needs->tres_per_job = job->gpus ? MUST(text_format("gres/gpu:%u", job->gpus)) : NULL;
	return needs;
}

static void submit(struct simulator *simulator, const spur_workload_t *workload, size_t index)
{
	const spur_workload_job_t *job = &workload->jobs[index];
	SCOPED(submission) submission = { index, .needs = needs_of(job),
					  .details = MUST(record_new(&job_details_record)),
					  .batch = true };
	SCOPED(receipt) receipt = receipt_unset();
	uid_t user_id = person_find(registry_of(simulator->cluster), job->user)->user_id;
	struct error err;

	buffer_puts(&submission.script, "#!/bin/sh\n");
	if (simulator_ask(simulator, user_id, &msg_submit, &submission, &receipt, &err) < 0 &&
	    workload->refused)
		workload->refused(job, err.text, workload->context);
}

static int check_workload(const spur_workload_t *workload, struct error *err)
{
	if (!workload || !workload->jobs || workload->job_count == 0 || !workload->ran)
		return error_set(err, EINVAL,
				 "a workload needs jobs, and a function to hear of runs");
	for (size_t i = 0; i < workload->job_count; i++)
		if (text_is_empty(workload->jobs[i].user) ||
		    (i > 0 && workload->jobs[i].submit_time < workload->jobs[i - 1].submit_time))
			return error_set(err, EINVAL, "job %zu has no user, or is out of order", i);
	return 0;
}

static int replay(const spur_workload_t *workload, uint64_t *cpus, struct error *err)
{
	static const struct simulator_events events = { on_launched, .exited = on_exited };
	SCOPED(config_source) source = { 0 };

	if (check_workload(workload, err) < 0 ||
	    config_locate(&source, workload->config_path, err) < 0)
		return -1;

	AUTO(regime) regime = regime_load(&source, err);
	AUTO(simulator) simulator = regime ? simulator_new(regime->config, regime->plugins, NULL,
							   workload->jobs[0].submit_time, &events,
							   (void *)workload) :
					     NULL;

	if (!simulator || enrol_all(simulator, regime, workload, err) < 0)
		return -1;
	simulator->backfill_period_s = BACKFILL_PERIOD_S;
	for (size_t i = 0; i < workload->job_count; i++) {
		if (workload->jobs[i].submit_time > simulator->cluster->now)
			simulator_run_until(simulator, workload->jobs[i].submit_time);
		submit(simulator, workload, i);
	}
	simulator_run_until(simulator, FOREVER);
	*cpus = 0;
	HOSTS_FOREACH (host, simulator->cluster)
		*cpus += host_cpus(host);
	return 0;
}

int spur_simulate(const spur_workload_t *workload, uint64_t *cpus)
{
	uint64_t ignored;
	struct error err;

	return replay(workload, cpus ? cpus : &ignored, &err) < 0 ? error_publish(&err) : 0;
}
