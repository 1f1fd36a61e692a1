/* Making, reaching, signalling and listing steps. */
#include <limits.h>
#include <signal.h>

#include "base/text.h"
#include "controller/parts.h"
#include "controller/requests/handlers.h"
#include "controller/runs.h"
#include "controller/step_passes.h"
#include "controller/step_waits.h"
#include "controller/steps.h"

enum {
	LONGEST_TEXT = PATH_MAX,
	KNOWN_FLAGS = SSF_EXCLUSIVE | SSF_NO_KILL | SSF_OVERCOMMIT | SSF_WHOLE | SSF_OVERLAP_FORCE |
		      SSF_EXT_LAUNCHER | SSF_GRES_ALLOW_TASK_SHARING,
};

/* Tasks and files are the owner's, so the only others who may are those who could be anyone. */
static bool may_act_as(const struct cluster *cluster, const struct request *request, uid_t owner)
{
	uid_t caller = request->caller->uid;

	return caller == owner || caller == 0 || caller == cluster->config->slurm_user;
}

static struct job *find_job(const struct cluster *cluster, const struct request *request,
			    uint32_t job_id, bool as_owner, struct error *err)
{
	struct job *job = job_find(cluster, job_id);

	if (!job)
		error_code(err, ESLURM_INVALID_JOB_ID);
	else if (as_owner ? !may_act_as(cluster, request, job->needs->user_id) :
			    !request_may_touch(request, job->needs->user_id))
		error_code(err, ESLURM_ACCESS_DENIED);
	else
		return job;
	return NULL;
}

/* Creating */

static int tidy_request(struct step *step, struct error *err)
{
	if (!step || !step->needs)
		return error_set(err, EINVAL, "the request describes no step");
	if (step->needs->flags & ~KNOWN_FLAGS)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "the step's flags %#x are not supported",
				 step->needs->flags & ~KNOWN_FLAGS);

	const char *texts[] = { step->name,
				step->work_dir,
				step->launcher_host,
				step->needs->tres_per_job,
				step->needs->tres_per_node,
				step->needs->tres_per_task };

	ARRAY_FOREACH (text, texts)
		if (*text && strlen(*text) > LONGEST_TEXT)
			return error_set(
				err, ESLURM_PATHNAME_TOO_LONG,
				"a step's name, folder or list of resources has at most %d bytes",
				LONGEST_TEXT);
	if (step->submit_line && strlen(step->submit_line) > LONGEST_TEXT)
		step->submit_line[LONGEST_TEXT] = '\0';
	step->status = step->cause = 0;
	usage_free(TAKE(step->usage));
	return 0;
}

int handle_create_step(struct cluster *cluster, struct request *request, struct error *err)
{
	struct step_request *asked = request->body;
	uid_t caller = request->caller->uid;
	struct job *job;

	if (tidy_request(asked->step, err) < 0 ||
	    !(job = find_job(cluster, request, asked->step->job_id, true, err)))
		return -1;

	const struct step *step = step_create(cluster, job, asked->step, err);

	if (step) {
		pass_issue(cluster, &(struct pass_terms){ PERMIT_LAUNCH, caller, job, step },
			   request->reply);
		return 0;
	}
	if (!asked->wait || !step_may_wait(err))
		return -1;
	step_waits_add(
		cluster, job->id,
		(struct step_waiter){ request->session, caller, .wanted = TAKE(asked->step) });
	request->awaited_job_id = job->id;
	return 0;
}

int handle_await_step(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct step_question *asked = request->body;

	if (!find_job(cluster, request, asked->job_id, false, err))
		return -1;
	if (!step_find(cluster, asked->job_id, asked->step_id))
		return 0;
	step_waits_add(cluster, asked->job_id,
		       (struct step_waiter){ request->session, .step_id = asked->step_id });
	request->awaited_job_id = asked->job_id;
	return 0;
}

/* Reaching and acting */

static bool runs_script(const struct job *job)
{
	return job_holds_nodes(job) && job_details_are_batch(job->details) &&
	       !job->run->awaits_prolog && !job->run->shares.items[0].released;
}

int handle_get_pass(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct step_question *asked = request->body;
	const struct job *job =
		find_job(cluster, request, asked->job_id, asked->purpose != PERMIT_INSPECT, err);
	const struct step *step = step_find(cluster, asked->job_id, asked->step_id);

	if (!job)
		return -1;
	if (asked->purpose == PERMIT_LAUNCH || asked->purpose >= PERMIT_PURPOSE_COUNT)
		return error_set(err, EINVAL, "there is no pass for that");
	if (!job_holds_nodes(job))
		return error_code(err, job->phase == PHASE_PENDING ? ESLURM_JOB_PENDING :
								     ESLURM_ALREADY_DONE);
	if (asked->step_id == SLURM_BATCH_SCRIPT && asked->purpose != PERMIT_INSPECT)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "a batch script has files, and no streams");

	bool is_script = asked->step_id == SLURM_BATCH_SCRIPT && runs_script(job);

	if (!step && !is_script && (asked->step_id != NO_VAL || asked->purpose != PERMIT_BROADCAST))
		return error_code(err, ESLURM_ALREADY_DONE);
	pass_issue(cluster, &(struct pass_terms){ asked->purpose, request->caller->uid, job, step },
		   request->reply);
	return 0;
}

int handle_signal_step(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct step_question *asked = request->body;
	const struct job *job = find_job(cluster, request, asked->job_id, false, err);
	struct step *step = step_find(cluster, asked->job_id, asked->step_id);

	if (!job)
		return -1;
	if (asked->signal >= NSIG)
		return error_set(err, EINVAL, "there is no signal %u", asked->signal);
	if (job->phase == PHASE_ENDED)
		return error_code(err, ESLURM_ALREADY_DONE);
	if (step)
		step_signal(cluster, step, asked->signal);
	else if (asked->step_id == SLURM_BATCH_SCRIPT && runs_script(job))
		run_order(cluster, job,
			  (struct order){ .kind = ORDER_SIGNAL,
					  .signal = asked->signal,
					  .flags = KILL_JOB_BATCH });
	else
		return error_code(err, ESLURM_INVALID_JOB_ID);
	return 0;
}

/* The job's own limit bounds every step, so its owner may set any. */
int handle_limit_step(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct step_question *asked = request->body;
	struct step_list steps = steps_of(cluster, asked->job_id);

	if (!find_job(cluster, request, asked->job_id, false, err))
		return -1;
	if (asked->step_id != NO_VAL && !step_find(cluster, asked->job_id, asked->step_id))
		return error_code(err, ESLURM_INVALID_JOB_ID);
	VEC_FOREACH (step, &steps)
		if (asked->time_limit != NO_VAL &&
		    (asked->step_id == NO_VAL || asked->step_id == (*step)->id))
			step_set_limit(cluster, *step, asked->time_limit);
	return 0;
}

/* Listing */

static char *describe_resources(const struct job *job, const struct step *step)
{
	SCOPED(tres_list) devices = tres_list_unset();
	struct buffer text = { 0 };
	uint64_t memory_mb = 0;

	VEC_FOREACH (part, &step->parts) {
		const struct share *share = &job->run->shares.items[part->share];
		bool own = step_names_devices(step->needs);
		const struct grant *grants = own ? part->grants.items : share->grants.items;

		memory_mb += part->memory_mb ?: share->memory_mb;
		for (uint32_t i = 0; i < (own ? part->grants.count : share->grants.count); i++)
			must_succeed(tres_list_add(&devices, grants[i].name, grants[i].type,
						   grants[i].count));
	}
	buffer_printf(&text, "cpu=%u,mem=", step_cpus(step));
	text_put_megabytes(&text, memory_mb);
	buffer_printf(&text, ",node=%u", step->parts.count);
	tres_put_gres(&text, &devices);
	return MUST(buffer_take_text(&text));
}

static void list_step(const struct cluster *cluster, const struct job *job, const struct step *step,
		      struct step_page *page)
{
	bool is_ending = step->cause || job->phase == PHASE_ENDING ||
			 job->phase == PHASE_REQUEUEING;
	struct step bare = *step;
	struct error ignored;

	memset(&bare.parts, 0, sizeof(bare.parts));

	AUTO(bitmap) hosts = hosts_parse(cluster, step->nodes, &ignored);
	struct listed_step listed = {
		.step = MUST(record_copy(&step_record, &bare)),
		.user_id = job->needs->user_id,
		.array_job_id = job->task.array_id,
		.array_task_id = job->task.index,
		.state = (job->phase == PHASE_SUSPENDED ? JOB_SUSPENDED : JOB_RUNNING) |
			 (is_ending ? JOB_COMPLETING : 0),
		.nodes = step->parts.count,
		.cpus = step_cpus(step),
		.tasks = step_tasks(step),
		.run_time = step_used_s(cluster, step),
		.job_name = must_strdup(job->name),
		.partition = must_strdup(job->run->partition),
		.tres = describe_resources(job, step),
	};

	if (hosts)
		hosts_list_ranges(hosts, &listed.node_ranges);
	VEC_MUST_ADD(&page->steps, listed);
}

static void list_script(const struct cluster *cluster, const struct job *job,
			struct step_page *page)
{
	const struct share *share = &job->run->shares.items[0];
	struct step_needs needs = step_needs_unset();
	struct step_part part = { .ranks = { .items = &(uint32_t){ 0 }, .count = 1 },
				  .cpus = share->cpus };
	struct step script = {
		.job_id = job->id,
		.id = SLURM_BATCH_SCRIPT,
		.name = "batch",
		.work_dir = job->details->work_dir,
		.needs = &needs,
		.nodes = share->node,
		.parts = { .items = &part, .count = 1 },
		.start_time = job->run->start_time,
	};

	list_step(cluster, job, &script, page);
}

static bool is_visible(const struct cluster *cluster, const struct request *request,
		       const struct job *job)
{
	const struct step_question *asked = request->body;
	const struct part *part = job->run ? part_find(cluster, job->run->partition) : NULL;

	if (request_is_barred(cluster, request, PRIVATE_DATA_JOBS) &&
	    job->needs->user_id != request->caller->uid)
		return false;
	return asked->job_id != NO_VAL || asked->show_flags & SHOW_ALL ||
	       request->role > ROLE_USER || !part || !part_is_hidden(part, request->caller);
}

static void list_job(const struct cluster *cluster, const struct job *job, uint32_t step_id,
		     struct step_page *page)
{
	struct step_list steps = steps_of(cluster, job->id);

	VEC_FOREACH (step, &steps)
		if (step_id == NO_VAL || step_id == (*step)->id)
			list_step(cluster, job, *step, page);
	if (runs_script(job) && (step_id == NO_VAL || step_id == SLURM_BATCH_SCRIPT))
		list_script(cluster, job, page);
}

/* By way of the nodes, so that a long queue costs nothing. An array's id means all its tasks. */
int handle_list_steps(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct step_question *asked = request->body;
	const struct job *named = job_find(cluster, asked->job_id);
	struct step_page *page = request->reply;
	SCOPED(numbers) ids = { 0 };

	if (asked->job_id != NO_VAL && (!named || !is_visible(cluster, request, named)))
		return error_code(err, ESLURM_INVALID_JOB_ID);
	for (const struct host *host = cluster->hosts; host < cluster->hosts + cluster->host_count;
	     host++)
		HEAP_FOREACH (struct hold, hold, &host->holds)
			if (!named || hold->job == named || hold->job->task.array_id == named->id)
				VEC_MUST_ADD(&ids, hold->job->id);
	numbers_sort_unique(&ids);
	VEC_FOREACH (id, &ids)
		if (is_visible(cluster, request, job_find(cluster, *id)))
			list_job(cluster, job_find(cluster, *id), asked->step_id, page);
	page->last_update = cluster->now;
	page->cluster_name = must_strdup(cluster->config->cluster_name);
	return 0;
}
