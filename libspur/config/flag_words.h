/* Sets of flags as lists of words, by the `bits` of a table of words. */
#pragma once
#include "config/keys.h"

/* Appends the first words that cover the bits, joined by commas. */
void words_put(struct buffer *out, const struct key *words, uint64_t bits);

/* Adds the bits of each word of a list, which may be NULL. False if it had to pass one over. */
bool words_parse(const struct key *words, const char *text, uint64_t *bits);

extern const struct key debug_flag_words[], store_flag_words[];

/* These keys have other bits within Spur, or none. The bits here are those of slurm_conf_t. */
extern const struct key public_enforce_words[], public_binding_words[], reconfig_words[];
