/* The sub-commands that do one thing to each job of a list. */
#include <signal.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/job_ids.h"
#include "scontrol/job_list.h"
#include "scontrol/keyword.h"

static void split_ids(struct strings *ids, struct words arguments)
{
	for (size_t i = 0; i < arguments.count; i++)
		bracketed_list_split(ids, arguments.items[i]);
}

/* Holding */

/* The argument is a list of ids, "JobId=" and such a list, or "Name=" and a name. */
static int add_holdable(struct strings *ids, const char *argument)
{
	static const struct keyword name_keys[] = { { "Name", 4 }, { "JobName", 4 } };
	const char *equals = strchr(argument, '=');

	if (!equals || !KEYWORD_FIND(name_keys, argument)) {
		bool keyed = equals && keyword_fits((struct keyword){ "JobId", 3 }, argument);

		bracketed_list_split(ids, keyed ? equals + 1 : argument);
		return 0;
	}

	const char *name = equals + 1;
	spur_job_filter_t waiting = { .names = name,
				      .states = (uint32_t[]){ JOB_PENDING },
				      .state_count = 1 };
	uint32_t count_before = ids->count;

	if (job_list_find(ids, waiting) < 0)
		return scontrol_fail("slurm_load_jobs error");
	if (ids->count == count_before)
		cli_hint("no pending job is named %s", name);
	return 0;
}

static int set_priority(struct words arguments, uint32_t priority, uint32_t whose_hold)
{
	SCOPED(strings) ids = { 0 };
	job_desc_msg_t changes;

	for (size_t i = 0; i < arguments.count; i++)
		if (add_holdable(&ids, arguments.items[i]) < 0)
			return -1;
	slurm_init_job_desc_msg(&changes);
	changes.priority = priority;
	changes.alloc_sid = whose_hold;
	return job_list_apply(&ids, &(struct job_call){ job_call_update, .context = &changes });
}

int scontrol_hold(struct session *session, struct words arguments)
{
	return set_priority(arguments, 0, 0);
}

int scontrol_uhold(struct session *session, struct words arguments)
{
	return set_priority(arguments, 0, ALLOC_SID_USER_HOLD);
}

int scontrol_release(struct session *session, struct words arguments)
{
	return set_priority(arguments, INFINITE, 0);
}

/* The order matters, so the whole list is one request. */
int scontrol_top(struct session *session, struct words arguments)
{
	SCOPED(strings) ids = { 0 };
	SCOPED(buffer) list = { 0 };

	split_ids(&ids, arguments);
	/* Without brackets, the library would read "12_3,14" as two tasks of one array. */
	VEC_FOREACH (id, &ids) {
		const char *tasks = strchr(*id, '_');

		buffer_puts(&list, list.size ? "," : "");
		if (tasks && !strpbrk(tasks, "[*"))
			buffer_printf(&list, "%.*s_[%s]", (int)(tasks - *id), *id, tasks + 1);
		else
			buffer_puts(&list, *id);
	}
	if (slurm_top_job((char *)buffer_text(&list)) < 0)
		return job_report_failure(buffer_text(&list));
	return 0;
}

/* Suspending */

static int call_suspend(char *id, void *context, job_array_resp_msg_t **resp)
{
	return slurm_suspend2(id, resp);
}

static int call_resume(char *id, void *context, job_array_resp_msg_t **resp)
{
	return slurm_resume2(id, resp);
}

static int change_suspension(struct words arguments, job_call_fn *make)
{
	SCOPED(strings) ids = { 0 };

	split_ids(&ids, arguments);
	return job_list_apply(&ids, &(struct job_call){ make, .explains_disabled = true });
}

int scontrol_suspend(struct session *session, struct words arguments)
{
	return change_suspension(arguments, call_suspend);
}

int scontrol_resume(struct session *session, struct words arguments)
{
	return change_suspension(arguments, call_resume);
}

/* Requeueing */

static int call_requeue(char *id, void *flags, job_array_resp_msg_t **resp)
{
	return slurm_requeue2(id, *(uint32_t *)flags, resp);
}

static int requeue_incomplete(const struct strings *ids, const struct job_call *call)
{
	int status = 0;

	VEC_FOREACH (id, ids) {
		SCOPED(strings) started = { 0 };
		spur_job_filter_t filter = { .jobs = (const char *const *)id,
					     .job_count = 1,
					     .states = (uint32_t[]){ JOB_RUNNING, JOB_SUSPENDED },
					     .state_count = 2 };

		if (job_list_find(&started, filter) < 0)
			status = job_report_failure(*id);
		else if (job_list_apply(&started, call) < 0)
			status = -1;
	}
	return status;
}

static bool is_special_exit(const char *word)
{
	return strcasecmp(word, "State=SpecialExit") == 0 || strcasecmp(word, "State=SE") == 0;
}

static int requeue(struct words arguments, uint32_t flags)
{
	struct job_call call = { call_requeue, .context = &flags };
	SCOPED(strings) ids = { 0 };
	bool incomplete = false;

	for (size_t i = 0; i < arguments.count; i++) {
		const char *word = arguments.items[i];

		if (keyword_fits((struct keyword){ "Incomplete", 3 }, word))
			incomplete = true;
		else if (flags && is_special_exit(word))
			flags = JOB_SPECIAL_EXIT;
		else if (strchr(word, '='))
			return cli_error("Invalid option: %s", word);
		else
			bracketed_list_split(&ids, word);
	}
	if (ids.count == 0)
		return cli_error("No job identification provided");
	/* A job that requeues itself is sent SIGTERM for it, and must still see this succeed. */
	if (getenv("SLURM_JOB_ID"))
		signal(SIGTERM, SIG_IGN);
	return incomplete ? requeue_incomplete(&ids, &call) : job_list_apply(&ids, &call);
}

int scontrol_requeue(struct session *session, struct words arguments)
{
	return requeue(arguments, 0);
}

int scontrol_requeuehold(struct session *session, struct words arguments)
{
	return requeue(arguments, JOB_REQUEUE_HOLD);
}
