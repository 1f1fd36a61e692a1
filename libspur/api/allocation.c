/* Jobs that have no script: asking for their nodes, and giving them back. */
#include <signal.h>
#include <slurm/spur_compat.h>

#include "api/job_action.h"
#include "api/job_wait.h"
#include "api/job_walk.h"
#include "api/members.h"
#include "api/result.h"
#include "api/submit.h"

typedef resource_allocation_response_msg_t allocation_t;

#define PUBLIC allocation_t
#define MODEL slurm_job_info_t
static const struct member allocation_rows[] = {
	COPIED(account),
	COPIED(batch_host),
	COPIED(cpu_freq_gov),
	COPIED(cpu_freq_max),
	COPIED(cpu_freq_min),
	COPIED_AS(gid, group_id),
	COPIED_AS(node_list, nodes),
	COPIED(ntasks_per_core),
	COPIED(ntasks_per_socket),
	COPIED(ntasks_per_tres),
	COPIED(partition),
	COPIED(pn_min_memory),
	COPIED(qos),
	COPIED(resv_name),
	COPIED(step_id),
	COPIED(tres_per_node),
	COPIED(tres_per_task),
	COPIED_AS(uid, user_id),
	HELD(group_name),
	HELD(job_submit_user_msg),
	HELD(user_name),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(allocation, allocation_t);

void slurm_free_resource_allocation_response_msg(allocation_t *msg)
{
	if (!msg)
		return;
	members_free(&allocation_members, msg);
	free(msg->cpus_per_node);
	free(msg->cpu_count_reps);
	free(msg);
}

static int count_cpus(allocation_t *allocation, const struct run *run)
{
	uint16_t *cpus = allocation->cpus_per_node = calloc(run->shares.count, sizeof(*cpus));
	uint32_t *repeats = allocation->cpu_count_reps =
		calloc(run->shares.count, sizeof(*repeats));
	uint32_t groups = 0;

	if (!cpus || !repeats)
		return -1;
	VEC_FOREACH (share, &run->shares) {
		if (groups == 0 || cpus[groups - 1] != share->cpus)
			cpus[groups++] = share->cpus;
		repeats[groups - 1]++;
	}
	allocation->num_cpu_groups = groups;
	allocation->node_cnt = run->shares.count;
	return 0;
}

static int keep_allocation(const spur_job_info_t *info, const struct job *job, void *context,
			   struct error *err)
{
	allocation_t **kept = context;
	bool pending = (info->slurm.job_state & JOB_STATE_BASE) == JOB_PENDING;

	if (job->phase == PHASE_ENDING || job->phase == PHASE_ENDED)
		return error_code(err, ESLURM_ALREADY_DONE);
	slurm_free_resource_allocation_response_msg(*kept);
	if (!(*kept = malloc(sizeof(**kept))))
		return error_code(err, ENOMEM);
	members_init(&allocation_members, *kept, &info->slurm);
	if (pending)
		(*kept)->node_list = (*kept)->batch_host = NULL;
	if (members_own(&allocation_members, *kept) < 0 ||
	    (!pending && count_cpus(*kept, job->run) < 0))
		return error_code(err, ENOMEM);
	return 0;
}

/* The caller frees the result, whose node_list is NULL if the job is pending. */
static allocation_t *look_up(uint32_t job_id, struct error *err)
{
	struct job_selector selector = { .id = job_id, .record_only = true };
	struct job_filter filter = job_filter_for(&selector);
	allocation_t *allocation = NULL;
	struct job_walk walk = { .visit = keep_allocation, .context = &allocation };

	if (job_walk_run(&walk, &filter, err) < 0)
		slurm_free_resource_allocation_response_msg(TAKE(allocation));
	else if (!allocation)
		error_code(err, ESLURM_INVALID_JOB_ID);
	return allocation;
}

int slurm_allocation_lookup(uint32_t job_id, allocation_t **resp)
{
	struct error err;

	if (!resp)
		return FAIL_NULL();
	if (!(*resp = look_up(job_id, &err)))
		return error_publish(&err);
	if ((*resp)->node_list)
		return 0;
	slurm_free_resource_allocation_response_msg(TAKE(*resp));
	return FAIL(ESLURM_JOB_PENDING);
}

static int note_readiness(const spur_job_info_t *info, const struct job *job, void *context,
			  struct error *err)
{
	int *bits = context;

	if (job->phase == PHASE_PENDING || job->phase == PHASE_REQUEUEING)
		return error_code(err, EAGAIN);
	if (job->phase == PHASE_RUNNING || job->phase == PHASE_SUSPENDED)
		*bits = READY_JOB_STATE | READY_NODE_STATE |
			(job->run->awaits_prolog ? 0 : READY_PROLOG_STATE);
	return 0;
}

int slurm_job_node_ready(uint32_t job_id)
{
	struct job_selector selector = { .id = job_id, .record_only = true };
	struct job_filter filter = job_filter_for(&selector);
	int bits = 0;
	struct job_walk walk = { .visit = note_readiness, .context = &bits };
	struct error err;

	if (job_walk_run(&walk, &filter, &err) == 0)
		return bits;
	error_publish(&err);
	return err.code == ESLURM_INVALID_JOB_ID ? READY_JOB_FATAL : READY_JOB_ERROR;
}

/* Nobody would ever use the job, or give it back. */
static void abandon(uint32_t job_id, const struct error *why)
{
	struct job_action cancel = { .verb = VERB_SIGNAL, .signal = SIGKILL };
	struct error ignored;

	if (why->code != ESLURM_ALREADY_DONE && why->code != ESLURM_INVALID_JOB_ID)
		action_on_record(cancel, job_id, &ignored);
}

static allocation_t *await_nodes(uint32_t job_id, time_t timeout_s, struct error *err)
{
	for (;;) {
		allocation_t *allocation =
			job_await_start(job_id, timeout_s, err) < 0 ? NULL : look_up(job_id, err);

		if (!allocation || allocation->node_list)
			return allocation;
		slurm_free_resource_allocation_response_msg(allocation);
	}
}

struct waiting {
	time_t timeout_s;
	void (*pending_callback)(slurm_step_id_t *);
};

/* `waiting` is NULL to return a job that is still pending. */
static allocation_t *allocate(const job_desc_msg_t *desc, const struct waiting *waiting)
{
	SCOPED(receipt) receipt = receipt_unset();
	struct error err;

	if (submit_job(desc, SUBMIT_ALLOCATION, &receipt, &err) < 0) {
		error_publish(&err);
		return NULL;
	}

	allocation_t *allocation = look_up(receipt.job_id, &err);

	if (allocation && !allocation->node_list && waiting) {
		if (waiting->pending_callback)
			waiting->pending_callback(&allocation->step_id);
		slurm_free_resource_allocation_response_msg(allocation);
		allocation = await_nodes(receipt.job_id, waiting->timeout_s, &err);
	}
	if (!allocation) {
		abandon(receipt.job_id, &err);
		error_publish(&err);
		return NULL;
	}
	allocation->job_submit_user_msg = TAKE(receipt.warning);
	return allocation;
}

int slurm_allocate_resources(job_desc_msg_t *desc, allocation_t **resp)
{
	if (!desc || !resp)
		return FAIL_NULL();
	*resp = allocate(desc, NULL);
	return *resp ? 0 : -1;
}

allocation_t *slurm_allocate_resources_blocking(const job_desc_msg_t *desc, time_t timeout,
						void (*pending_callback)(slurm_step_id_t *))
{
	if (desc)
		return allocate(desc, &(struct waiting){ timeout, pending_callback });
	FAIL_NULL();
	return NULL;
}

int slurm_complete_job(slurm_step_id_t *step_id, uint32_t job_return_code)
{
	struct job_action action = { .verb = VERB_COMPLETE, .status = job_return_code };
	struct error err;

	if (!step_id)
		return FAIL_NULL();
	return result_of(action_on_record(action, step_id->job_id, &err), &err);
}
