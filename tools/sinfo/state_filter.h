/* The language of sinfo --states: "idle,mix" is either, "idle&drain" both, and "~down" not. */
#pragma once
#include "base/vec.h"

struct state_word;

struct state_term {
	const struct state_word *word;
	bool is_negated;
};

/* All zero passes every state. */
struct state_filter {
	VEC_MEMBERS(struct state_term);
	bool needs_all;
};

/* Fills an empty filter, or prints its complaint and returns -1. The text may be NULL. */
int state_filter_parse(struct state_filter *filter, const char *text);
bool state_filter_passes(const struct state_filter *filter, uint32_t state);
void state_filter_clear(struct state_filter *filter);
