#include "controller/mailing.h"

#include <ctype.h>
#include <sys/wait.h>

#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "controller/arrays.h"

static const struct occasion {
	uint16_t event;
	const char *words;
	bool whole_array; /* without ARRAY_TASKS, an array gets one such mail */
} occasions[] = {
	{ MAIL_JOB_BEGIN, "Began", true },
	{ MAIL_JOB_END, "Ended", true },
	{ MAIL_JOB_FAIL, "Failed", true },
	{ MAIL_JOB_REQUEUE, "Requeued" },
	{ MAIL_JOB_TIME100, "Reached time limit" },
	{ MAIL_JOB_TIME90, "Reached 90% of time limit" },
	{ MAIL_JOB_TIME80, "Reached 80% of time limit" },
	{ MAIL_JOB_TIME50, "Reached 50% of time limit" },
	{ MAIL_INVALID_DEPEND, "Invalid dependency" },
};

int mailing_check_recipient(const char *recipient, struct error *err)
{
	for (const char *next = recipient; next && *next; next++) {
		bool is_first = next == recipient || next[-1] == ',';

		if (isascii(*next) && !isalnum(*next) &&
		    !strchr(is_first ? "_" : "_.@+-=%,$'", *next))
			return error_set(err, EINVAL, "\"%.100s\" is not a user or a mail address",
					 recipient);
	}
	return 0;
}

static bool is_turn_of_array(const struct cluster *cluster, const struct job *job, uint16_t event)
{
	const struct array *array = array_find(cluster, job->task.array_id);

	if (event == MAIL_JOB_BEGIN)
		return job->task.index == job->details->array_min && job->restart_count == 0;
	return array->waiting + array->active == 0;
}

static void put_heading(struct buffer *out, const struct job *job, bool as_summary)
{
	if (as_summary) {
		buffer_printf(out, "Slurm Array Summary Job_id=%u_* (%u)", job->task.array_id,
			      job->task.array_id);
	} else if (job->task.array_id) {
		buffer_puts(out, "Slurm Array Task Job_id=");
		job_put_name(out, job);
		buffer_printf(out, " (%u)", job->id);
	} else {
		buffer_printf(out, "Slurm Job_id=%u", job->id);
	}
	buffer_puts(out, " Name=");
	text_put_escaped(out, text_or(job->name, ""));
}

static void put_times(struct buffer *out, const struct cluster *cluster, const struct job *job,
		      uint16_t event)
{
	if (event == MAIL_JOB_BEGIN) {
		buffer_puts(out, ", Queued time ");
		duration_put(out, job->run->start_time - job->submit_time);
	} else if (event != MAIL_INVALID_DEPEND) {
		buffer_puts(out, ", Run time ");
		duration_put(out, job->run ? run_used_s(job->run, job->end_time ? job->end_time :
										  cluster->now) :
					     0);
	}
}

static void add_variable(struct mail *mail, const char *name, const char *value)
{
	if (value)
		VEC_MUST_ADD(&mail->environment, MUST(text_format("SLURM_%s=%s", name, value)));
}

static void add_number(struct mail *mail, const char *name, uint32_t value)
{
	VEC_MUST_ADD(&mail->environment, MUST(text_format("SLURM_%s=%u", name, value)));
}

static void describe_job(struct mail *mail, const struct cluster *cluster, const struct job *job)
{
	add_variable(mail, "CLUSTER_NAME", cluster->config->cluster_name);
	add_number(mail, "JOB_ID", job->id);
	add_number(mail, "JOB_UID", job->needs->user_id);
	add_number(mail, "JOB_GID", job->needs->group_id);
	add_variable(mail, "JOB_NAME", job->name);
	add_variable(mail, "JOB_ACCOUNT", job->needs->account);
	add_variable(mail, "JOB_STATE", job_state_name(job_state(job)));
	add_variable(mail, "JOB_WORK_DIR", job->details->work_dir);
	add_variable(mail, "JOB_PARTITION", job->run ? job->run->partition : job->needs->partition);
	add_variable(mail, "JOB_NODELIST", job->run ? job->run->nodes : NULL);
	if (job->task.array_id)
		add_number(mail, "ARRAY_JOB_ID", job->task.array_id);
	if (job->task.index != NO_VAL)
		add_number(mail, "ARRAY_TASK_ID", job->task.index);
}

static const struct occasion *occasion_of(uint16_t event)
{
	const struct occasion *occasion = occasions;

	while (occasion->event != event)
		occasion++;
	return occasion;
}

void mailing_announce(struct cluster *cluster, const struct job *job, uint16_t event)
{
	uint16_t wanted = GIVEN_OR(job->details->mail_type, 0);
	bool is_end = event == MAIL_JOB_END;
	bool as_summary = job->task.array_id && occasion_of(event)->whole_array &&
			  !(wanted & MAIL_ARRAY_TASKS);

	if (!wanted || text_is_empty(job->details->mail_user) ||
	    (as_summary && !is_turn_of_array(cluster, job, event)))
		return;

	struct job_verdict verdict = { job->outcome, job->run ? job->run->status : 0 };
	struct buffer subject = { 0 };

	if (is_end && as_summary)
		verdict = array_verdict(cluster, job_find(cluster, job->task.array_id));
	if (is_end && verdict.state != JOB_COMPLETE && (wanted & MAIL_JOB_FAIL))
		event = MAIL_JOB_FAIL;
	if (!(wanted & event))
		return;

	struct mail *mail = MUST(VEC_PUSH(&cluster->effects.mails));

	put_heading(&subject, job, as_summary);
	buffer_printf(&subject, " %s", occasion_of(event)->words);
	if (!as_summary)
		put_times(&subject, cluster, job, event);
	if (is_end)
		buffer_printf(&subject, ", %s, ExitCode %d", job_state_name(verdict.state),
			      WEXITSTATUS(verdict.status));
	mail->recipient = must_strdup(job->details->mail_user);
	mail->subject = MUST(buffer_take_text(&subject));
	add_variable(mail, "JOB_MAIL_TYPE", occasion_of(event)->words);
	describe_job(mail, cluster, job);
}
