#include "model/explanation.h"

#include <string.h>
#include <sys/wait.h>

#include "base/text.h"

#define RECORD struct explanation
static const struct field explanation_fields[] = {
	FIELD(1, job),	     FIELD(2, state),	    FIELD(3, reason),	  FIELD(4, text),
	FIELD(5, advice),    FIELD(6, is_hopeless), FIELD(7, start_time), FIELD(8, jobs),
	FIELD(9, job_count), FIELD(10, limit),	    FIELD(11, cap),	  OPTIONAL(12, use),
	FIELD(13, need),
};
#undef RECORD
DEFINE_RECORD(explanation);

static const struct {
	const char *text, *advice;
} endings[] = {
	[SPUR_END_NOT_YET] = { "has ended" },
	[SPUR_END_NORMAL] = { "completed" },
	[SPUR_END_NON_ZERO_EXIT] = { "failed", "Its output may say why." },
	[SPUR_END_RAISED_SIGNAL] = { "was killed", "Its output may say why." },
	[SPUR_END_COMPLETING_TIMEOUT] = { "failed, because its nodes did not report its end in time" },
	[SPUR_END_TIME_LIMIT] = { "was stopped at its time limit", "Ask for longer with --time." },
	[SPUR_END_DEADLINE] = { "could no longer finish by its deadline",
				"Give it a later --deadline, or a shorter --time." },
	[SPUR_END_OUT_OF_MEMORY] = { "ran out of memory", "Ask for more with --mem." },
	[SPUR_END_PREEMPTED] = { "had to give way to another job" },
	[SPUR_END_USER_CANCEL] = { "was cancelled by its owner" },
	[SPUR_END_ADMIN_CANCEL] = { "was cancelled by an administrator" },
	[SPUR_END_SYSTEM_CANCEL] = { "was cancelled by the controller" },
	[SPUR_END_REQUEUED] = { "was requeued" },
	[SPUR_END_NODE_DOWN] = { "lost a node", "With --requeue it would have run again." },
	[SPUR_END_NODE_REMOVED] = { "lost a node that was removed from the cluster" },
	[SPUR_END_LAUNCH_FAILURE] = { "could not be launched" },
};

void explanation_add_end(struct explanation *explanation, spur_end_reason_t reason, uint32_t status,
			 const char *detail)
{
	struct buffer *text = &explanation->text;

	if (reason >= ARRAY_SIZE(endings))
		reason = SPUR_END_NOT_YET;
	buffer_printf(text, "Job %s %s", explanation->job, endings[reason].text);
	if (reason == SPUR_END_NON_ZERO_EXIT)
		buffer_printf(text, " with exit code %d", WEXITSTATUS(status));
	else if (reason == SPUR_END_RAISED_SIGNAL)
		buffer_printf(text, " by signal %d (%s)", WTERMSIG(status),
			      text_or(sigdescr_np(WTERMSIG(status)), "unknown"));
	if (!text_is_empty(detail))
		buffer_printf(text, ": %s", detail);
	buffer_putc(text, '.');
	buffer_puts(&explanation->advice, text_or(endings[reason].advice, ""));
}
