#include "sinfo/state_filter.h"

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "sinfo/groups.h"

#define BASE(state) (1u << NODE_STATE_##state)

/* A node matches if it has one of the base states or one of the flags, and is as busy as asked. */
static const struct state_word {
	const char *name, *short_name;
	uint32_t bases, flags;
	enum { EITHER, BUSY, NOT_BUSY } work;
} words[] = {
	{ "all", .bases = ~0u },
	{ "allocated", "alloc", .bases = BASE(ALLOCATED) | BASE(MIXED) },
	{ "blocked", "block", .flags = NODE_STATE_BLOCKED },
	{ "cloud", .flags = NODE_STATE_CLOUD },
	{ "completing", "comp", .flags = NODE_STATE_COMPLETING },
	{ "down", .bases = BASE(DOWN) },
	{ "drain", .flags = NODE_STATE_DRAIN },
	{ "drained", .flags = NODE_STATE_DRAIN, .work = NOT_BUSY },
	{ "draining", "drng", .flags = NODE_STATE_DRAIN, .work = BUSY },
	{ "error", "err", .bases = BASE(ERROR) },
	{ "fail", .flags = NODE_STATE_FAIL },
	{ "failing", "failg", .flags = NODE_STATE_FAIL, .work = BUSY },
	{ "future", "futr", .bases = BASE(FUTURE) },
	{ "idle", .bases = BASE(IDLE) },
	{ "invalid_reg", "inval", .flags = NODE_STATE_INVALID_REG },
	{ "maint", .flags = NODE_STATE_MAINT },
	{ "mixed", "mix", .bases = BASE(MIXED) },
	{ "no_respond", "not_responding", .flags = NODE_STATE_NO_RESPOND },
	{ "perfctrs", "npc", .flags = 0 }, /* a state of Cray's, which no node has */
	{ "planned", "plnd", .flags = NODE_STATE_PLANNED },
	{ "power_down", "pow_dn", .flags = NODE_STATE_POWER_DOWN },
	{ "powered_down", "susp", .flags = NODE_STATE_POWERED_DOWN },
	{ "powering_down", .flags = NODE_STATE_POWERING_DOWN },
	{ "powering_up", "pow_up", .flags = NODE_STATE_POWERING_UP },
	{ "reboot_issued", "reboot^", .flags = NODE_STATE_REBOOT_ISSUED },
	{ "reboot_requested", "reboot", .flags = NODE_STATE_REBOOT_REQUESTED },
	{ "reserved", "resv", .flags = NODE_STATE_RES | NODE_STATE_MAINT },
	{ "unknown", "unk", .bases = BASE(UNKNOWN) },
};

static const struct state_word *word_named(const char *name)
{
	ARRAY_FOREACH (word, words)
		if (strcasecmp(name, word->name) == 0 ||
		    strcasecmp(name, word->short_name ?: word->name) == 0)
			return word;
	return NULL;
}

static int refuse_word(const char *name)
{
	SCOPED(buffer) names = { 0 };

	ARRAY_FOREACH (word, words)
		buffer_printf(&names, "%s%s", word == words ? "" : ",", word->name);
	cli_error("Bad state string: \"%s\"", name);
	return cli_error("valid states: %s", buffer_text(&names));
}

int state_filter_parse(struct state_filter *filter, const char *text)
{
	SCOPED(strings) items = { 0 };

	filter->needs_all = text && strpbrk(text, "&+");
	if (filter->needs_all && strchr(text, ','))
		return cli_error("--states=%s mixes \",\" (any) with \"&\" (all)", text);
	must_succeed(strings_split(&items, text, ",&+"));
	VEC_FOREACH (item, &items) {
		bool is_negated = **item == '~';
		struct state_term term = { word_named(*item + is_negated), is_negated };

		if (!term.word)
			return refuse_word(*item);
		VEC_MUST_ADD(filter, term);
	}
	return 0;
}

static bool word_matches(const struct state_word *word, uint32_t state)
{
	return ((word->bases >> (state & NODE_STATE_BASE) & 1) || (state & word->flags)) &&
	       (word->work == EITHER || (word->work == BUSY) == node_is_busy(state));
}

bool state_filter_passes(const struct state_filter *filter, uint32_t state)
{
	uint32_t matches = 0;

	VEC_FOREACH (term, filter)
		matches += word_matches(term->word, state) != term->is_negated;
	return matches == filter->count || (matches && !filter->needs_all);
}

void state_filter_clear(struct state_filter *filter)
{
	vec_release(filter);
}
