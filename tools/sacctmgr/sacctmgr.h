/* What the parts of sacctmgr share. A function that fails has complained, and returns -1. */
#pragma once
#include <slurm/spur.h>

#include "base/buffer.h"
#include "base/cleanup.h"
#include "base/vec.h"
#include "common/columns_ruled.h"
#include "common/each.h"

struct manager {
	struct ruled ruled; /* without a layout, which each listing adds to a copy */
	void *db;
	bool immediate, quiet, readonly, with_assoc;
	list_t *tres, *qoses; /* see manager_tres and manager_qoses */
};

/* main.c */

/* Each is fetched once for a command, and is NULL after a complaint. */
list_t *manager_tres(struct manager *manager);
list_t *manager_qoses(struct manager *manager);
/* Says why the latest library call failed. */
int manager_fail(void);
/* Commits, or asks first. */
int manager_commit(struct manager *manager);

/* words.c */

/* "Key=value", "Key+=value", "Key-=value", or a bare word, which has no value. */
struct word {
	char *key;
	char sign; /* '+', '-' or 0 */
	char *value;
};

struct sentence {
	VEC_MEMBERS(struct word);
};

void sentence_add(struct sentence *sentence, const char *text);
/* Adds the pieces of a line between any of the separators, which quotes protect. */
int sentence_split(struct sentence *sentence, const char *line, const char *separators);
void sentence_clear(struct sentence *sentence);

/* Whether a key is one of some names, joined by spaces, or begins one with `least` letters. */
bool names_have(const char *names, const char *key);
bool names_begin(const char *names, const char *key, size_t least);
bool word_is(const struct word *word, const char *names, size_t least);

/* properties.c, values.c and lists.c */

int word_refuse(const struct word *word, const char *expected);

/* The records that one line is about. If two have a property, the earlier is meant. */
enum source { OF_ACCOUNT, OF_USER, OF_QOS, OF_CLUSTER, OF_TRES, OF_AUDIT, OF_ASSOC, SOURCE_COUNT };

struct row {
	void *of[SOURCE_COUNT];
	bool in_tree;
};

/* One property of one row. */
struct cell {
	struct manager *manager;
	const struct property *property;
	const struct row *row;
	void *member;
	bool is_dumped; /* it is put as `load` reads it */
};

struct form {
	void (*put)(struct buffer *out, const struct cell *cell);
	int (*read)(const struct cell *cell,
		    const struct word *word); /* NULL if it is only shown */
	bool takes_signs;
};

struct property {
	const char *names, *title;
	int width;
	const struct form *form;
	uint16_t at[SOURCE_COUNT]; /* one more than its offset in each record that has it */
	const char *tres;	   /* for one TRES of a limit, as in GrpCPUs */
};

struct properties {
	const struct property *rows;
	size_t count;
};

/* Of records, of conditions, and of the lists in a slurmdb_add_assoc_cond_t. */
extern const struct properties record_properties, condition_properties, addition_properties;

extern const struct form text_form, label_form, account_form, count_form, minutes_form,
	seconds_form, tres_form, one_tres_form, shares_form, factor_form, level_form, qos_id_form,
	qos_list_form, qos_flags_form, idle_fill_form, preempt_mode_form, usage_form,
	coordinators_form, names_form, id_form, short_form, duration_form, problem_form, date_form,
	action_form, outcome_form, verified_form, origin_form, lacking_form;

/* `sources` has a bit for each. Unless `takes_first`, a key that begins several names is none. */
const struct property *property_find(const struct properties *table, unsigned sources,
				     const char *key, bool takes_first);
/* Complains of a key, offers the closest name, and returns -1. */
int property_unknown(const struct properties *table, unsigned sources, const char *what,
		     const char *key);
/* The first of the row's records that has it, or SOURCE_COUNT. */
enum source property_source(const struct property *property, const struct row *row);
unsigned row_sources(const struct row *row);

void property_put(struct buffer *out, struct manager *manager, const struct property *property,
		  const struct row *row, bool is_dumped);
int property_read(struct manager *manager, const struct property *property, const struct row *row,
		  const struct word *word);

/* mandate.c */

enum entity_kind {
	KIND_ACCOUNT,
	KIND_ASSOC,
	KIND_CLUSTER,
	KIND_COORDINATOR,
	KIND_PROBLEM,
	KIND_QOS,
	KIND_TRES,
	KIND_TXN,
	KIND_USER,
	KIND_COUNT
};

/* A command's conditions and settings, in the library's structs. */
struct mandate {
	struct manager *manager;
	enum entity_kind kind;
	slurmdb_assoc_cond_t *assoc_cond; /* the next two share it */
	slurmdb_account_cond_t account_cond;
	slurmdb_user_cond_t user_cond;
	slurmdb_qos_cond_t *qos_cond;
	slurmdb_cluster_cond_t *cluster_cond;
	slurmdb_tres_cond_t *tres_cond;
	spur_audit_cond_t *audit_cond;
	uint32_t conditions; /* how many were given */

	slurmdb_add_assoc_cond_t *addition; /* its association holds the settings for any */
	slurmdb_account_rec_t *account;
	slurmdb_user_rec_t *user;
	slurmdb_qos_rec_t *qos;
	unsigned touched; /* a bit for each source that has been given a setting */
};

struct mandate mandate_new(struct manager *manager, enum entity_kind kind);
void mandate_clear(struct mandate *mandate);

/* Finds the entity that the first word names. */
int entity_parse(const struct sentence *sentence, const char *verb, enum entity_kind *kind);
const char *entity_name(enum entity_kind kind);
/* The records that a row of it may have. */
unsigned entity_sources(enum entity_kind kind);

int mandate_read_condition(struct mandate *mandate, const struct word *word);
int mandate_read_setting(struct mandate *mandate, const struct word *word);
/* A word of `add`: a name, a place or a setting. */
int mandate_read_addition(struct mandate *mandate, const struct word *word);

/* The commands. The sentence is what follows the verb. */
typedef int verb_function(struct manager *manager, const struct sentence *sentence);
verb_function sacctmgr_show, sacctmgr_add, sacctmgr_modify, sacctmgr_delete, sacctmgr_dump,
	sacctmgr_load;

/* change.c: each changes the connection without committing. They return whether anything did. */
int mandate_add(struct mandate *mandate);
int mandate_modify(struct mandate *mandate);
