/* The members of slurm_conf_t, each read from and written as a line of `scontrol show config`. */
#pragma once
#include <slurm/slurm.h>

#include "config/keys.h"

struct conf_member {
	const char *key; /* NULL ends the table */
	const struct conf_form *form;
	uint16_t offset, size;
	uint16_t partner; /* the offset of a list's count, or of a user's id */
	const char *unit;
	uint64_t
		bits; /* a flag; MEM_PER_CPU or 0; or those that a word stands for the absence of */
	const struct key *words;
	const struct choice *choices;
};

struct conf_form {
	/* The text is NULL for "(null)". -1 if out of memory. */
	int (*read)(const struct conf_member *member, slurm_conf_t *conf, const char *text);
	/* Appends nothing if it is unset. */
	void (*put)(const struct conf_member *member, const slurm_conf_t *conf, struct buffer *out);
	/* Optional */
	void (*release)(const struct conf_member *member, slurm_conf_t *conf);
};

extern const struct conf_form text_form, number_form, duration_form, date_form, memory_form;
extern const struct conf_form flag_form, words_form, choice_form, preemption_form;
extern const struct conf_form paths_form, user_form, controllers_form;

extern const struct conf_member conf_members[];

#define CONF_MEMBERS_FOREACH(member)                                                               \
	for (const struct conf_member *member = conf_members; member->key; member++)
