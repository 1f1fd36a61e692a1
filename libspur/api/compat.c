/* Slurm's names for malloc, and for what base/ does with states and times. */
#include <limits.h>
#include <slurm/spur_compat.h>
#include <strings.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "config/flag_words.h"

void *slurm_xcalloc(size_t count, size_t size, bool clear, bool may_fail, const char *file,
		    int line, const char *function)
{
	return calloc(count, size);
}

void slurm_xfree(void **pointer)
{
	if (pointer)
		free(TAKE(*pointer));
}

void slurm_xfree_ptr(void *pointer)
{
	free(pointer);
}

void slurm_seterrno(int errnum)
{
	errno = errnum;
}

char *slurm_job_state_string(uint32_t state)
{
	return (char *)job_state_name(state);
}

const char *slurm_job_state_reason_string(enum job_state_reason reason)
{
	return job_reason_name(reason);
}

char *slurm_job_share_string(uint16_t shared)
{
	static char *const names[] = {
		[JOB_SHARED_NONE] = "NO", [JOB_SHARED_OK] = "YES",    [JOB_SHARED_USER] = "USER",
		[JOB_SHARED_MCS] = "MCS", [JOB_SHARED_TOPO] = "TOPO",
	};

	return shared < ARRAY_SIZE(names) ? names[shared] : "OK";
}

const char *slurm_preempt_mode_string(uint16_t mode)
{
	static _Thread_local char name[64];
	SCOPED(buffer) text = { 0 };

	preempt_mode_put(&text, mode);
	text_copy_out(name, sizeof(name), buffer_text(&text));
	return name;
}

uint16_t slurm_preempt_mode_num(const char *text)
{
	uint16_t mode;

	/* A QOS says this of leaving it to slurm.conf. */
	if (text && strcasecmp(text, "cluster") == 0)
		return PREEMPT_MODE_OFF;
	return text && preempt_mode_parse(text, &mode) ? mode : NO_VAL16;
}

void slurm_accounting_enforce_string(uint16_t enforce, char *buf, int size)
{
	SCOPED(buffer) text = { 0 };

	words_put(&text, public_enforce_words, enforce);
	text_copy_out(buf, size, text_or(text.data, "none"));
}

char *slurm_node_state_string(uint32_t state)
{
	return (char *)node_state_name(state);
}

char *slurm_node_state_string_complete(uint32_t state)
{
	SCOPED(buffer) text = { 0 };

	node_state_put_complete(&text, state);
	return buffer_take_text(&text);
}

void slurm_make_time_str(time_t *when, char *buf, int size)
{
	SCOPED(buffer) text = { 0 };

	date_put(&text, when && *when != INFINITE ? *when : 0);
	text_copy_out(buf, size, buffer_text(&text));
}

static void write_duration(int64_t seconds, char *buf, int size)
{
	SCOPED(buffer) text = { 0 };

	duration_put(&text, seconds);
	text_copy_out(buf, size, buffer_text(&text));
}

void slurm_secs2time_str(time_t seconds, char *buf, int size)
{
	write_duration(seconds == INFINITE ? DURATION_UNLIMITED : seconds, buf, size);
}

void slurm_mins2time_str(uint32_t minutes, char *buf, int size)
{
	write_duration(duration_from_minutes(minutes), buf, size);
}

int slurm_time_str2secs(const char *text)
{
	int64_t seconds;

	if (!text || !duration_parse(text, &seconds))
		return (int)NO_VAL;
	if (seconds == DURATION_UNLIMITED)
		return (int)INFINITE;
	return seconds <= INT_MAX ? (int)seconds : (int)NO_VAL;
}

int slurm_time_str2mins(const char *text)
{
	uint32_t minutes;

	return (int)(text && duration_parse_minutes(text, &minutes) ? minutes : NO_VAL);
}

time_t slurm_parse_time(const char *text, int past)
{
	struct error err;
	time_t when;

	return text && date_parse(text, time(NULL), past, &when, &err) == 0 ? when : 0;
}
