#include "base/names.h"

#include <signal.h>
#include <slurm/slurm.h>
#include <string.h>

#include "base/text.h"

struct name {
	uint32_t value;
	const char *name, *code;
};

/* The flags come first, in the order in which they outrank each other. */
static const struct name job_states[] = {
	{ JOB_COMPLETING, "COMPLETING", "CG" },
	{ JOB_STAGE_OUT, "STAGE_OUT", "SO" },
	{ JOB_CONFIGURING, "CONFIGURING", "CF" },
	{ JOB_EXPEDITING, "EXPEDITING", "EX" },
	{ JOB_RESIZING, "RESIZING", "RS" },
	{ JOB_REQUEUE, "REQUEUED", "RQ" },
	{ JOB_REQUEUE_FED, "REQUEUE_FED", "RF" },
	{ JOB_REQUEUE_HOLD, "REQUEUE_HOLD", "RH" },
	{ JOB_SPECIAL_EXIT, "SPECIAL_EXIT", "SE" },
	{ JOB_STOPPED, "STOPPED", "ST" },
	{ JOB_REVOKED, "REVOKED", "RV" },
	{ JOB_RESV_DEL_HOLD, "RESV_DEL_HOLD", "RD" },
	{ JOB_SIGNALING, "SIGNALING", "SI" },
	{ JOB_PENDING, "PENDING", "PD" },
	{ JOB_RUNNING, "RUNNING", "R" },
	{ JOB_SUSPENDED, "SUSPENDED", "S" },
	{ JOB_COMPLETE, "COMPLETED", "CD" },
	{ JOB_CANCELLED, "CANCELLED", "CA" },
	{ JOB_FAILED, "FAILED", "F" },
	{ JOB_TIMEOUT, "TIMEOUT", "TO" },
	{ JOB_NODE_FAIL, "NODE_FAIL", "NF" },
	{ JOB_PREEMPTED, "PREEMPTED", "PR" },
	{ JOB_BOOT_FAIL, "BOOT_FAIL", "BF" },
	{ JOB_DEADLINE, "DEADLINE", "DL" },
	{ JOB_OOM, "OUT_OF_MEMORY", "OOM" },
};

bool job_state_matches(uint32_t state, uint32_t wanted)
{
	return wanted & JOB_STATE_FLAGS ? state & wanted : (state & JOB_STATE_BASE) == wanted;
}

static const struct name *job_state_row(uint32_t state)
{
	static const struct name unknown = { 0, "?", "?" };

	ARRAY_FOREACH (row, job_states)
		if (job_state_matches(state, row->value))
			return row;
	return &unknown;
}

const char *job_state_name(uint32_t state)
{
	return job_state_row(state)->name;
}

const char *job_state_code(uint32_t state)
{
	return job_state_row(state)->code;
}

bool job_state_parse(const char *text, uint32_t *state)
{
	ARRAY_FOREACH (row, job_states) {
		if (strcasecmp(text, row->name) == 0 || strcasecmp(text, row->code) == 0) {
			*state = row->value;
			return true;
		}
	}
	return false;
}

/* The first of these flags that a node has chooses its mark, the same place in MARKED. */
static const uint32_t marked_flags[] = {
	NODE_STATE_MAINT,	NODE_STATE_REBOOT_ISSUED, NODE_STATE_REBOOT_REQUESTED,
	NODE_STATE_POWERING_UP, NODE_STATE_POWERING_DOWN, NODE_STATE_POWERED_DOWN,
	NODE_STATE_POWER_DOWN,	NODE_STATE_NO_RESPOND,	  NODE_STATE_COMPLETING,
	NODE_STATE_PLANNED,
};
#define MARKED(word)                                                                               \
	{                                                                                          \
		word "$", word "^", word "@", word "#", word "%", word "~", word "!", word "*",    \
			word "+", word "-", word                                                   \
	}

#define COMMON_MARKS                                                                               \
	(NODE_STATE_MAINT | NODE_STATE_REBOOT_ISSUED | NODE_STATE_REBOOT_REQUESTED |               \
	 NODE_STATE_POWERING_UP | NODE_STATE_POWERING_DOWN | NODE_STATE_POWERED_DOWN |             \
	 NODE_STATE_POWER_DOWN | NODE_STATE_NO_RESPOND)

/* Sets of base states. */
#define BASE(state) (1u << NODE_STATE_##state)
#define BUSY (BASE(ALLOCATED) | BASE(MIXED))
#define ANY (~0u)

/* The first row that has a node's base state, and all of whose flags it has, gives its word. */
static const struct node_word {
	uint32_t bases, flags, unless_flags, marks;
	const char *names[ARRAY_SIZE(marked_flags) + 1], *codes[ARRAY_SIZE(marked_flags) + 1];
} node_words[] = {
#define WORD(name, code, ...)                                                                      \
	{                                                                                          \
		.names = MARKED(name), .codes = MARKED(code), .bases = __VA_ARGS__                 \
	}
	WORD("INVAL", "inval", ANY, NODE_STATE_INVALID_REG),
	WORD("MAINT", "maint", ~(BUSY | BASE(DOWN)), NODE_STATE_MAINT, NODE_STATE_DRAIN,
	     NODE_STATE_NO_RESPOND),
	WORD("REBOOT", "boot", ~BUSY, NODE_STATE_REBOOT_ISSUED, .marks = NODE_STATE_REBOOT_ISSUED),
	WORD("REBOOT", "boot", ~BUSY, NODE_STATE_REBOOT_REQUESTED, .marks = NODE_STATE_NO_RESPOND),
	WORD("DRAINING", "drng", BUSY, NODE_STATE_DRAIN, .marks = COMMON_MARKS),
	WORD("DRAINING", "drng", ANY, NODE_STATE_DRAIN | NODE_STATE_COMPLETING,
	     .marks = COMMON_MARKS),
	WORD("DRAINED", "drain", ANY, NODE_STATE_DRAIN, .marks = COMMON_MARKS),
	WORD("FAILING", "failg", BUSY, NODE_STATE_FAIL, .marks = NODE_STATE_NO_RESPOND),
	WORD("FAILING", "failg", ANY, NODE_STATE_FAIL | NODE_STATE_COMPLETING,
	     .marks = NODE_STATE_NO_RESPOND),
	WORD("FAIL", "fail", ANY, NODE_STATE_FAIL, .marks = NODE_STATE_NO_RESPOND),
	WORD("DOWN", "down", BASE(DOWN), .marks = COMMON_MARKS),
	WORD("ALLOCATED", "alloc", BASE(ALLOCATED), .marks = COMMON_MARKS | NODE_STATE_COMPLETING),
	WORD("COMPLETING", "comp", ANY, NODE_STATE_COMPLETING, .marks = COMMON_MARKS),
	WORD("RESERVED", "resv", BASE(IDLE), NODE_STATE_RES, COMMON_MARKS),
	WORD("PLANNED", "plnd", BASE(IDLE), NODE_STATE_PLANNED, COMMON_MARKS),
	WORD("IDLE", "idle", BASE(IDLE), .marks = COMMON_MARKS),
	WORD("MIXED", "mix", BASE(MIXED), .marks = COMMON_MARKS | NODE_STATE_PLANNED),
	WORD("FUTURE", "futr", BASE(FUTURE), .marks = COMMON_MARKS),
	WORD("ERROR", "err", BASE(ERROR), .marks = COMMON_MARKS),
	WORD("UNKNOWN", "unk", ANY, .marks = NODE_STATE_NO_RESPOND),
#undef WORD
};

static const struct node_word *node_word_of(uint32_t state)
{
	const struct node_word *word = node_words;

	while (!(word->bases >> (state & NODE_STATE_BASE) & 1) ||
	       (state & (word->flags | word->unless_flags)) != word->flags)
		word++;
	return word;
}

static size_t node_mark_of(uint32_t flags)
{
	size_t mark = 0;

	while (mark < ARRAY_SIZE(marked_flags) && !(flags & marked_flags[mark]))
		mark++;
	return mark;
}

const char *node_state_name(uint32_t state)
{
	const struct node_word *word = node_word_of(state);

	return word->names[node_mark_of(state & word->marks)];
}

const char *node_state_code(uint32_t state)
{
	const struct node_word *word = node_word_of(state);

	return word->codes[node_mark_of(state & word->marks)];
}

static const struct {
	uint32_t flag;
	const char *name;
} node_flags[] = {
	{ NODE_STATE_BLOCKED, "BLOCKED" },
	{ NODE_STATE_CLOUD, "CLOUD" },
	{ NODE_STATE_COMPLETING, "COMPLETING" },
	{ NODE_STATE_DRAIN, "DRAIN" },
	{ NODE_STATE_DYNAMIC_FUTURE, "DYNAMIC_FUTURE" },
	{ NODE_STATE_DYNAMIC_NORM, "DYNAMIC_NORM" },
	{ NODE_STATE_EXTERNAL, "EXTERNAL" },
	{ NODE_STATE_INVALID_REG, "INVALID_REG" },
	{ NODE_STATE_FAIL, "FAIL" },
	{ NODE_STATE_MAINT, "MAINTENANCE" },
	{ NODE_STATE_POWER_DOWN, "POWER_DOWN" },
	{ NODE_STATE_POWER_UP, "POWER_UP" },
	{ NODE_STATE_POWERED_DOWN, "POWERED_DOWN" },
	{ NODE_STATE_REBOOT_REQUESTED, "REBOOT_REQUESTED" },
	{ NODE_STATE_REBOOT_ISSUED, "REBOOT_ISSUED" },
	{ NODE_STATE_RES, "RESERVED" },
	{ NODE_RESUME, "RESUME" },
	{ NODE_STATE_NO_RESPOND, "NOT_RESPONDING" },
	{ NODE_STATE_PLANNED, "PLANNED" },
	{ NODE_STATE_POWERING_UP, "POWERING_UP" },
	{ NODE_STATE_POWERING_DOWN, "POWERING_DOWN" },
};

void node_state_put_complete(struct buffer *out, uint32_t state)
{
	buffer_puts(out, node_state_name(state & NODE_STATE_BASE));
	ARRAY_FOREACH (row, node_flags)
		if (state & row->flag)
			buffer_printf(out, "+%s", row->name);
}

static const char *const partition_states[] = {
	[PARTITION_INACTIVE] = "INACTIVE",
	[PARTITION_DOWN] = "DOWN",
	[PARTITION_DRAIN] = "DRAIN",
	[PARTITION_UP] = "UP",
};

const char *partition_state_name(uint16_t state_up)
{
	return state_up < ARRAY_SIZE(partition_states) ? partition_states[state_up] : "UNKNOWN";
}

bool partition_state_parse(const char *text, uint16_t *state_up)
{
	ARRAY_FOREACH (name, partition_states) {
		if (strcasecmp(text, *name) == 0) {
			*state_up = name - partition_states;
			return true;
		}
	}
	return false;
}

enum { SHARE_EXCLUSIVE, SHARE_NO, SHARE_DEFAULT_JOBS = 4 };

void oversubscribe_put(struct buffer *out, uint16_t max_share)
{
	int jobs = max_share & ~SHARED_FORCE;

	if (jobs == SHARE_EXCLUSIVE || max_share == SHARE_NO)
		buffer_puts(out, jobs == SHARE_EXCLUSIVE ? "EXCLUSIVE" : "NO");
	else
		buffer_printf(out, "%s:%d", max_share & SHARED_FORCE ? "FORCE" : "YES", jobs);
}

bool oversubscribe_parse(const char *text, uint16_t *max_share)
{
	const char *forced = text_after_nocase(text, "FORCE");
	const char *rest = forced ? forced : text_after_nocase(text, "YES");
	uint64_t jobs = SHARE_DEFAULT_JOBS;

	if (strcasecmp(text, "EXCLUSIVE") == 0)
		jobs = SHARE_EXCLUSIVE;
	else if (strcasecmp(text, "NO") == 0)
		jobs = SHARE_NO;
	else if (!rest || (*rest && (*rest != ':' ||
				     !text_to_number(rest + 1, SHARED_FORCE - 1, &jobs) || !jobs)))
		return false;
	*max_share = jobs | (forced ? SHARED_FORCE : 0);
	return true;
}

static const struct {
	uint16_t bit;
	const char *name, *word; /* a mode with a word excludes the others that have one */
} preempt_modes[] = {
	{ PREEMPT_MODE_GANG, "GANG" },
	{ PREEMPT_MODE_WITHIN, "WITHIN" },
	{ PREEMPT_MODE_PRIORITY, "PRIORITY" },
	{ PREEMPT_MODE_CANCEL, "CANCEL", "Cancel" },
	{ PREEMPT_MODE_REQUEUE, "REQUEUE", "Requeue" },
	{ PREEMPT_MODE_SUSPEND, "SUSPEND", "Suspend" },
	{ PREEMPT_MODE_OFF, "OFF", "" },
};

void preempt_mode_put(struct buffer *out, uint16_t mode)
{
	size_t start = out->size;

	ARRAY_FOREACH (row, preempt_modes)
		if (mode & row->bit)
			buffer_printf(out, "%s%s", out->size > start ? "," : "", row->name);
	if (out->size == start)
		buffer_puts(out, "OFF");
}

const char *preempt_mode_word(uint16_t mode)
{
	ARRAY_FOREACH (row, preempt_modes)
		if (row->word && (mode & row->bit))
			return row->word;
	return "";
}

bool preempt_mode_parse(const char *text, uint16_t *mode)
{
	unsigned ways = 0;

	*mode = 0;
	for (const char *rest = NULL;; text = rest + 1, rest = NULL) {
		ARRAY_FOREACH (row, preempt_modes) {
			if (!rest && (rest = text_after_nocase(text, row->name))) {
				*mode |= row->bit;
				ways += row->word != NULL;
			}
		}
		if (!rest || *rest != ',')
			return rest && !*rest && ways <= 1;
	}
}

bool signal_parse(const char *text, int *signal)
{
	const char *name = text_or(text_after_nocase(text, "SIG"), text);
	uint64_t number;

	if (text_to_number(text, SIGRTMAX, &number)) {
		*signal = (int)number;
		return true;
	}
	for (int candidate = 1; candidate < SIGRTMIN; candidate++) {
		const char *known = sigabbrev_np(candidate);

		if (known && strcasecmp(name, known) == 0) {
			*signal = candidate;
			return true;
		}
	}
	return false;
}

bool is_plugin_name(const char *name)
{
	return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")];
}

const char *mpi_name_of(const char *type)
{
	const char *name = text_or(text_after(type, "mpi/") ?: type, "none");

	if (!is_plugin_name(name))
		return NULL;
	return text_after(name, "pmix_v") ? "pmix" : name;
}
