#include "api/submit.h"

#include <slurm/spur.h>
#include <slurm/spur_compat.h>
#include <string.h>
#include <sys/random.h>
#include <sys/utsname.h>

#include "api/call.h"
#include "api/client.h"
#include "api/job_desc.h"
#include "api/result.h"
#include "base/text.h"
#include "base/times.h"
#include "base/users.h"

/* A submission that borrows from a description, and what had to be made for it. */
struct draft {
	struct submission submission;
	struct job_spec spec;
	char *work_dir, *mail_user;
	struct container container;
	struct utsname host;
};

static void draft_clear(struct draft *draft)
{
	buffer_clear(&draft->submission.environment);
	container_clear(&draft->container);
	free(draft->work_dir);
	free(draft->mail_user);
}

static int refuse_size(struct error *err, const char *what, int limit)
{
	return error_set(err, ESLURM_PATHNAME_TOO_LONG, "the job's %s over the limit of %d MiB",
			 what, limit >> 20);
}

static int add_script(struct draft *draft, char *script, struct error *err)
{
	size_t size = script ? strnlen(script, SPUR_MAX_SCRIPT_SIZE + 1) : 0;

	if (size > SPUR_MAX_SCRIPT_SIZE)
		return refuse_size(err, "script is", SPUR_MAX_SCRIPT_SIZE);
	draft->submission.script = (struct buffer){ .data = script, .size = size };
	return 0;
}

static int check_strings(char **strings, uint32_t count, const char *name, struct error *err)
{
	for (uint32_t i = 0; i < count; i++)
		if (!strings || !strings[i])
			return error_set(err, EINVAL,
					 "the job's %s ends after %u of its %u strings", name, i,
					 count);
	return 0;
}

static int add_environment(struct draft *draft, const job_desc_msg_t *desc, struct error *err)
{
	struct buffer *block = &draft->submission.environment;

	if (check_strings(desc->environment, desc->env_size, "environment", err) < 0)
		return -1;
	for (uint32_t i = 0; i < desc->env_size; i++) {
		size_t size = strnlen(desc->environment[i], SPUR_MAX_ENVIRONMENT_SIZE) + 1;

		if (block->size + size > SPUR_MAX_ENVIRONMENT_SIZE)
			return refuse_size(err, "environment is", SPUR_MAX_ENVIRONMENT_SIZE);
		buffer_append(block, desc->environment[i], size);
	}
	return block->failed ? error_code(err, ENOMEM) : 0;
}

/* Fills in what only the submitting process knows. */
static int add_origin(struct draft *draft, struct error *err)
{
	struct job_details *details = &draft->spec.details;

	if (text_is_empty(details->work_dir) || details->work_dir[0] != '/') {
		AUTO_FREE char *here = getcwd(NULL, 0);

		if (!here)
			return error_errno(err, "cannot find the current folder");
		draft->work_dir = text_is_empty(details->work_dir) ?
					  TAKE(here) :
					  text_format("%s/%s", here, details->work_dir);
		if (!(details->work_dir = draft->work_dir))
			return error_code(err, ENOMEM);
	}
	if (!details->alloc_node && uname(&draft->host) == 0) {
		details->alloc_node = draft->host.nodename;
		*strchrnul(details->alloc_node, '.') = '\0';
	}
	if (details->alloc_sid == NO_VAL)
		details->alloc_sid = getsid(0);
	return 0;
}

static int add_mail_user(struct draft *draft, struct error *err)
{
	struct job_details *details = &draft->spec.details;
	uint32_t owner = draft->spec.needs.user_id;

	if (!GIVEN(details->mail_type) || !text_is_empty(details->mail_user))
		return 0;
	details->mail_user = draft->mail_user = user_name_of(owner == NO_VAL ? geteuid() : owner);
	return details->mail_user ? 0 : error_code(err, ENOMEM);
}

static int add_container(struct draft *draft, const char *text, struct error *err)
{
	if (text_is_empty(text))
		return 0;
	draft->spec.details.container = &draft->container;
	if (container_parse(&draft->container, text, err) < 0)
		return -1;
	if (!container_has_root(&draft->container))
		return error_set(err, EINVAL, "a job's container needs an image or a name");
	return 0;
}

static int check_submittable(const job_desc_msg_t *desc, struct error *err)
{
	if (GIVEN(desc->step_id.job_id) || !text_is_empty(desc->job_id_str))
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "choosing a new job's job_id is not supported");
	if (desc->end_time)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "a new job's end_time is not supported; set its deadline");
	return check_strings(desc->argv, desc->argc, "argv", err);
}

static int draft_fill(struct draft *draft, const job_desc_msg_t *desc, enum submit_mode mode,
		      struct error *err)
{
	struct submission *submission = &draft->submission;
	struct job_spec *spec = &draft->spec;

	if (check_submittable(desc, err) < 0 || job_desc_convert(desc, spec, err) < 0)
		return -1;
	*submission = (struct submission){
		.name = desc->name,
		.needs = &spec->needs,
		.details = &spec->details,
		.batch = mode == SUBMIT_BATCH || (mode == SUBMIT_TEST && desc->script),
		.array = desc->array_inx,
		.dependency = desc->dependency,
		.begin_time = desc->begin_time,
		.deadline = desc->deadline,
		.hold = desc->priority == 0,
		.immediate = GIVEN(desc->immediate),
		.test_only = mode == SUBMIT_TEST,
	};
	spec->needs.priority = GIVEN_OR(desc->priority, NO_VAL);
	spec->details.argv = (struct strings){ .items = desc->argv, .count = desc->argc };

	if (submission->batch &&
	    (add_script(draft, desc->script, err) < 0 || add_environment(draft, desc, err) < 0))
		return -1;
	if (add_origin(draft, err) < 0 || add_mail_user(draft, err) < 0 ||
	    add_container(draft, desc->container, err) < 0)
		return -1;
	if (record_text_size(&submission_record, submission) > SPUR_MAX_DETAILS_SIZE)
		return refuse_size(err, "arguments, names, paths and lists are together",
				   SPUR_MAX_DETAILS_SIZE);
	if (getrandom(&submission->token, sizeof(submission->token), 0) < 0)
		return error_errno(err, "cannot get random bytes");
	return 0;
}

int submit_job(const job_desc_msg_t *desc, enum submit_mode mode, struct receipt *receipt,
	       struct error *err)
{
	SCOPED(draft) draft = { 0 };
	struct call call = { .message = &msg_submit,
			     .body = &draft.submission,
			     .reply = receipt,
			     .repeat = &draft.submission.repeat };

	return draft_fill(&draft, desc, mode, err) < 0 ? -1 : call_make(&call, err);
}

int slurm_submit_batch_job(job_desc_msg_t *desc, submit_response_msg_t **resp)
{
	SCOPED(receipt) receipt = receipt_unset();
	struct error err;

	if (!desc || !resp)
		return FAIL_NULL();
	*resp = NULL;

	/* Made first, so that a job that was queued is never reported as a failure. */
	AUTO_FREE submit_response_msg_t *response = calloc(1, sizeof(*response));

	if (!response)
		return FAIL(ENOMEM);
	if (submit_job(desc, SUBMIT_BATCH, &receipt, &err) < 0)
		return error_publish(&err);
	response->step_id = step_id_of_job(receipt.job_id);
	response->job_submit_user_msg = TAKE(receipt.warning);
	*resp = TAKE(response);
	return 0;
}

void slurm_free_submit_response_response_msg(submit_response_msg_t *msg)
{
	if (msg)
		free(msg->job_submit_user_msg);
	free(msg);
}

int slurm_job_will_run2(job_desc_msg_t *desc, will_run_response_msg_t **resp)
{
	SCOPED(receipt) receipt = receipt_unset();
	AUTO_FREE char *cluster_name = NULL;
	struct error err;

	if (!desc || !resp)
		return FAIL_NULL();
	*resp = NULL;
	if (submit_job(desc, SUBMIT_TEST, &receipt, &err) < 0 ||
	    !(cluster_name = client_cluster_name(&err)))
		return error_publish(&err);
	if (!(*resp = malloc(sizeof(**resp))))
		return FAIL(ENOMEM);
	**resp = (will_run_response_msg_t){
		.cluster_name = TAKE(cluster_name),
		.job_submit_user_msg = TAKE(receipt.warning),
		.node_list = TAKE(receipt.nodes),
		.part_name = TAKE(receipt.partition),
		.proc_cnt = receipt.cpus,
		.step_id = step_id_of_job(receipt.job_id),
		.start_time = receipt.start_time,
	};
	return 0;
}

int slurm_job_will_run(job_desc_msg_t *desc)
{
	will_run_response_msg_t *response;
	SCOPED(buffer) start = { 0 };

	if (slurm_job_will_run2(desc, &response) < 0)
		return -1;
	date_put(&start, response->start_time);
	fprintf(stderr,
		"%s: Job %u to start at %s using %u processors on nodes %s in partition %s\n",
		program_invocation_short_name, response->step_id.job_id, buffer_text(&start),
		response->proc_cnt, text_or(response->node_list, ""),
		text_or(response->part_name, ""));
	slurm_free_will_run_response_msg(response);
	return 0;
}

void slurm_free_will_run_response_msg(void *msg)
{
	will_run_response_msg_t *response = msg;

	if (!response)
		return;
	free(response->cluster_name);
	free(response->job_submit_user_msg);
	free(response->node_list);
	free(response->part_name);
	slurm_list_destroy(response->preemptee_job_id);
	free(response);
}

int slurm_sort_will_run_resp(void *a, void *b)
{
	return COMPARE((*(will_run_response_msg_t **)a)->start_time,
		       (*(will_run_response_msg_t **)b)->start_time);
}
