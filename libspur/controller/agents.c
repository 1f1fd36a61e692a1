#include "controller/agents.h"

#include "base/log.h"
#include "base/text.h"
#include "controller/hooks.h"
#include "controller/life.h"
#include "controller/preemption.h"
#include "controller/runs.h"
#include "controller/steps.h"

static bool is_going(const struct job *job)
{
	return job->phase == PHASE_RUNNING || job->phase == PHASE_SUSPENDED;
}

static void send_order(struct cluster *cluster, const struct host *host, struct order order)
{
	if (host->session)
		effects_order(&cluster->effects, host->session, &order);
}

/* The job, if that is its current run and the node still has a share of it. */
static struct job *find_run(const struct cluster *cluster, const struct host *host,
			    struct run_id id, uint32_t *share)
{
	struct job *job = job_find(cluster, id.job_id);
	ssize_t found = job && job_holds_nodes(job) && job->restart_count == id.restart_count ?
				run_find_share(job->run, host->node.name) :
				-1;

	*share = found;
	return found >= 0 && !job->run->shares.items[found].released ? job : NULL;
}

/* Failures */

static void fail_by_node(struct cluster *cluster, struct job *job, const char *detail)
{
	struct ending ending = { JOB_NODE_FAIL, FAIL_DOWN_NODE, NO_VAL, detail };

	VEC_FOREACH (share, &job->run->shares)
		if (!host_find(cluster, share->node))
			ending.reason = WAIT_NODE_NOT_AVAIL;
	if (job_is_requeueable(job))
		job_requeue(cluster, job, SPUR_REQUEUE_FAILURE, &ending);
	else
		job_end(cluster, job, &ending);
}

static bool needs_share(const struct job *job, uint32_t share)
{
	return is_going(job) &&
	       (share == 0 || job->details->kill_on_node_fail || job->run->lacks_purpose);
}

void job_lose_share(struct cluster *cluster, struct job *job, uint32_t share, const char *detail)
{
	run_release_share(cluster, job, share);
	if (needs_share(job, share))
		fail_by_node(cluster, job, detail);
	else
		job_settle(cluster, job);
}

void host_lose_jobs(struct cluster *cluster, struct host *host, const char *detail)
{
	HEAP_FOREACH (struct hold, hold, &host->holds) {
		struct job *job = hold->job;
		uint32_t share = run_find_share(job->run, host->node.name);

		/* An agent that can still stop the job does so before the job may run elsewhere. */
		if (host->session && needs_share(job, share)) {
			fail_by_node(cluster, job, detail);
			continue;
		}
		send_order(cluster, host,
			   (struct order){ run_id_of(job), ORDER_STOP, .cause = JOB_NODE_FAIL });
		job_lose_share(cluster, job, share, detail);
	}
}

/* Reports */

static struct ending ending_of(const struct run_end *end)
{
	if (end->fault == FAULT_OF_JOB)
		return (struct ending){ JOB_FAILED, FAIL_LAUNCH, NO_VAL, end->detail };
	/* It may have done anything, so it is not run again. */
	if (end->fault != FAULT_NONE)
		return (struct ending){ JOB_NODE_FAIL, FAIL_DOWN_NODE, NO_VAL, end->detail };
	return ending_of_status(end->status, end->detail);
}

static void drain_if_at_fault(struct cluster *cluster, struct host *host, const struct run_end *end)
{
	if (end->fault == FAULT_OF_NODE || end->fault == FAULT_OF_PROLOG)
		host_drain(cluster, host, text_or(end->detail, "A job could not start"), NO_VAL);
	else if (end->epilog_failed)
		host_drain(cluster, host, "Epilog error", NO_VAL);
}

static void hear_end(struct cluster *cluster, struct host *host, const void *body)
{
	const struct run_end *end = body;
	uint32_t share;
	struct job *job = find_run(cluster, host, end->run, &share);

	send_order(cluster, host, (struct order){ end->run, ORDER_FORGET });
	if (!job)
		return;

	bool has_script = share == 0 && job_details_are_batch(job->details);
	struct ending ending = ending_of(end);

	drain_if_at_fault(cluster, host, end);
	usage_gather(&job->run->usage, end->usage);
	if (has_script) {
		job->run->status = end->status;
		usage_gather(&job->run->script_usage, end->usage);
	}
	if (end->fault == FAULT_OF_PROLOG && is_going(job))
		job_fail_prolog(cluster, job, !cluster->config->hooks.no_hold_on_failure,
				end->detail);
	if (end->fault == FAULT_OF_NODE || !is_going(job) ||
	    (!has_script && end->fault != FAULT_OF_JOB)) {
		job_lose_share(cluster, job, share, end->detail);
		return;
	}
	run_release_share(cluster, job, share);
	/* One that heeds its warning has been preempted all the same, unless it has done its work.
	 */
	if (job_extras(job)->grace_end_time && ending.outcome != JOB_COMPLETE)
		preemption_end_grace(cluster, job);
	else
		job_end(cluster, job, &ending);
}

/* The job is over, and its other nodes can begin to clear it away, but this one keeps its share. */
static void hear_script_end(struct cluster *cluster, struct host *host, const void *body)
{
	const struct run_end *end = body;
	struct ending ending = ending_of(end);
	uint32_t share;
	struct job *job = find_run(cluster, host, end->run, &share);

	if (!job || !is_going(job) || share != 0 || !job_details_are_batch(job->details) ||
	    (end->fault != FAULT_NONE && end->fault != FAULT_OF_JOB))
		return;
	job->run->status = end->status;
	job_end(cluster, job, &ending);
}

static void hear_step_end(struct cluster *cluster, struct host *host, const void *body)
{
	const struct run_end *end = body;
	struct order forget = { end->run, ORDER_FORGET, .step_id = end->step_id };
	uint32_t share;
	struct job *job = find_run(cluster, host, end->run, &share);

	effects_notify(&cluster->effects, host->session, &msg_step_order,
		       MUST(record_copy(&order_record, &forget)));
	if (job)
		steps_hear_end(cluster, job, share, end);
}

static void hear_load(struct cluster *cluster, struct host *host, const void *body)
{
	const struct node *load = body;

	host->node.cpu_load = load->cpu_load;
	host->node.free_mem = load->free_mem;
}

const struct report_route *report_route_find(uint16_t message_id)
{
	static const struct report_route routes[] = {
		{ &msg_run_ended, hear_end },
		{ &msg_script_ended, hear_script_end },
		{ &msg_step_ended, hear_step_end },
		{ &msg_node_load, hear_load },
	};

	ARRAY_FOREACH (route, routes)
		if (route->message->id == message_id)
			return route;
	return NULL;
}

/* Hello */

static void repeat_orders(struct cluster *cluster, const struct host *host, const struct job *job)
{
	steps_repeat_orders(cluster, job, run_find_share(job->run, host->node.name));
	if (!is_going(job))
		send_order(cluster, host, run_stop_order(job));
	else if (job->run->suspend_time)
		send_order(cluster, host,
			   (struct order){ run_id_of(job), job->phase == PHASE_RUNNING ?
								   ORDER_RESUME :
								   ORDER_SUSPEND });
}

static void make_up_for_missing(struct cluster *cluster, struct host *host, struct job *job)
{
	uint32_t share = run_find_share(job->run, host->node.name);
	uint64_t sent_epoch = job->run->shares.items[share].epoch;

	if (is_going(job) && job->run->awaits_prolog)
		return;
	if (is_going(job) && (sent_epoch == host->epoch || sent_epoch == 0)) {
		run_launch(cluster, job, share);
		job_changed(cluster, job);
		repeat_orders(cluster, host, job);
		return;
	}

	AUTO_FREE char *detail = MUST(text_format("%s came back without the job", host->node.name));

	job_lose_share(cluster, job, share, detail);
}

static void reconcile(struct cluster *cluster, struct host *host, const struct hello *hello)
{
	struct map present = MAP_BY(struct job, id);

	VEC_FOREACH (id, &hello->runs) {
		uint32_t share;
		struct job *job = find_run(cluster, host, *id, &share);

		if (!job) {
			send_order(cluster, host,
				   (struct order){ *id, ORDER_STOP, .cause = JOB_NODE_FAIL });
		} else if (!map_get(&present, &job->id)) {
			must_succeed(map_add(&present, job));
			repeat_orders(cluster, host, job);
		}
	}
	HEAP_FOREACH (struct hold, hold, &host->holds)
		if (!map_get(&present, &hold->job->id))
			make_up_for_missing(cluster, host, hold->job);
	map_clear(&present);
}

static void take_description(struct host *host, const struct node *reported)
{
	must_replace(&host->node.arch, reported->arch);
	must_replace(&host->node.os, reported->os);
	must_replace(&host->node.version, reported->version);
	host->node.boot_time = reported->boot_time;
	host->node.slurmd_start_time = reported->slurmd_start_time;
}

static void review_service(struct cluster *cluster, struct host *host, const char *problem)
{
	const struct config *config = cluster->config;
	struct host_state *state = &host->state;
	bool may_return = config->return_to_service > (state->automatic ? 0 : 1);

	if (problem) {
		host_drain(cluster, host, problem, NO_VAL);
	} else if (config->source.home && state->automatic) {
		/* A personal cluster has no administrator to resume its node. */
		host_resume(cluster, host);
	} else if (state->down && may_return) {
		state->down = false;
		if (!state->flags)
			host_resume(cluster, host);
		host_save(cluster, host);
	}
}

void agent_arrive(struct cluster *cluster, struct host *host, uint64_t session,
		  const struct hello *hello)
{
	log_verbose("node %s has connected", host->node.name);
	host->session = session;
	host->epoch = hello->epoch;
	host->key = hello->key;
	host->port = hello->port;
	take_description(host, hello->node);
	hear_load(cluster, host, hello->node);
	if (!EXCHANGE(host->state.seen, true))
		host_save(cluster, host);
	review_service(cluster, host, hello->problem);
	host_refresh(cluster, host);
	reconcile(cluster, host, hello);
}

void agent_depart(struct cluster *cluster, struct host *host, uint32_t silence_s)
{
	log_verbose("node %s has disconnected", host->node.name);
	host->session = 0;
	host->silent_since = cluster->now - silence_s;
	host_refresh(cluster, host);
}
