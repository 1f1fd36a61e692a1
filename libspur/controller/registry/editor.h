/* Edits are made on a copy of the registry, so a refusal at any point leaves nothing to undo. */
#pragma once
#include "controller/ledgers.h"
#include "controller/requests/request.h"
#include "rpc/account_messages.h"

/* A RawUsage to set once the copy has been adopted. */
struct usage_setting {
	struct ledger_key key;
	double usage;
};

struct editor {
	const struct cluster *cluster;
	enum role role;
	const char *caller; /* NULL if accounting does not know them */
	struct registry registry;
	struct edit_report report; /* of the edit in hand */
	VEC(struct usage_setting) usages;
};

struct editor editor_open(const struct cluster *cluster, const struct request *request);
void editor_clear(struct editor *editor);

/* `edit->where` is never NULL. An edit that finds nothing to do succeeds, and reports nothing. */
typedef int edit_function(struct editor *editor, const struct edit *edit, struct error *err);

edit_function editor_apply;

/* Checks what must hold of the whole registry, after the last edit. */
int editor_check(const struct editor *editor, struct error *err);

/* For the functions below. */

/* Each fails with ESLURM_ACCESS_DENIED. An operator passes both. */
int editor_require_operator(const struct editor *editor, const char *what, struct error *err);
int editor_require_coordinator(const struct editor *editor, const char *account, struct error *err);

int editor_check_name(const char *name, struct error *err);
void editor_note(struct editor *editor, const char *name);
void editor_note_assoc(struct editor *editor, const struct assoc *assoc);
int editor_set_usage(struct editor *editor, const struct edit *edit, struct ledger_key key,
		     struct error *err);
int editor_set_caps(const struct editor *editor, struct caps *caps, const struct caps *changes,
		    bool of_assoc, struct error *err);

/* edit->qos_list, by id. */
struct qos_change {
	bool replaces;
	struct numbers ids, added, removed;
};
int qos_change_read(struct qos_change *change, const struct editor *editor, const struct edit *edit,
		    struct error *err);
void qos_change_clear(struct qos_change *change);
void numbers_join(struct numbers *numbers, const struct numbers *more);
void numbers_drop(struct numbers *numbers, const struct numbers *unwanted);

/* Puts a row in its place in a sorted list, and returns it there. */
void *rows_insert(struct vec *rows, const void *row, size_t size,
		  int (*compare)(const void *, const void *));
#define ROWS_INSERT(rows, row, compare)                                                            \
	((__typeof__((rows)->items))rows_insert((struct vec *)(rows), row, sizeof(*(row)), compare))

/* assocs.c */
edit_function assocs_modify, assocs_remove;
/* Does nothing if it is there already. */
int assoc_add(struct editor *editor, const struct edit *edit, const char *account, const char *user,
	      const char *partition, struct error *err);
/* Removes what matches and all beneath it, then the accounts and users that it leaves empty. */
int assocs_remove_matching(struct editor *editor, const struct criteria *where, struct error *err);

/* people.c */
edit_function accounts_add, accounts_modify, accounts_remove;
edit_function people_add, people_modify, people_remove, coordinators_add, coordinators_remove;
void account_drop(struct editor *editor, const char *name);
void person_drop(struct editor *editor, const char *name);

/* qoses.c */
edit_function qoses_add, qoses_modify, qoses_remove;
