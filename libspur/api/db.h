/* What the calls of slurmdb.h that deal with the registry share. */
#pragma once
#include "rpc/account_messages.h"
#include "rpc/history_messages.h"

/* db_connection.c */

/* Fills an unset registry, as the connection's edits leave it. The connection may be NULL. */
int db_fetch_registry(void *db_conn, struct registry *registry, struct error *err);

/* The changes to history that a connection has yet to commit. */
struct amendments *db_amendments(void *db_conn);

/*
 * One public call's conversions. The first failure sticks and makes the rest harmless, so a call
 * converts everything and checks once.
 */
struct exchange {
	void *db_conn;
	struct registry registry; /* see exchange_registry */
	bool has_registry, failed;
	struct error err;
	struct transaction fresh; /* this call's edits */
	struct edit_report report;
};

void exchange_clear(struct exchange *exchange);

/* It is fetched once, and empty if that fails. */
const struct registry *exchange_registry(struct exchange *exchange);
/* Borrowed from the connection. NULL if no TRES has the id. */
const char *exchange_tres_name(struct exchange *exchange, uint32_t id);

void exchange_fail(struct exchange *exchange, int code, const char *format, ...) PRINTF_LIKE(3);
/* For when a public call has just failed. */
void exchange_fail_as_last(struct exchange *exchange);
/* Notes a want of memory if the pointer is NULL or the status negative. Returns the pointer. */
void *exchange_got(struct exchange *exchange, void *pointer);
void exchange_check(struct exchange *exchange, int status);
/* NULL gives NULL. */
char *exchange_strdup(struct exchange *exchange, const char *text);
/* Frees the item with `free_item` if the list is NULL or cannot take it. The item may be NULL. */
void exchange_append(struct exchange *exchange, list_t *list, void *item, ListDelF free_item);

/* Adds an edit with empty criteria, borrowed until the next. NULL on failure. */
struct edit *exchange_edit(struct exchange *exchange, enum edit_verb verb, enum edit_entity entity);

/* Each ends a call: 0 or -1; the list; or what the edits touched, as a list or as a summary. */
int exchange_send(struct exchange *exchange);
list_t *exchange_return(struct exchange *exchange, list_t *list);
list_t *exchange_send_for_list(struct exchange *exchange);
char *exchange_send_for_summary(struct exchange *exchange, const char *what);

/* `item` is each of a list, which may be NULL. */
#define LIST_EACH(type, item, list)                                                                \
	for (AUTO(listIterator) item##_cursor = (list) ? slurm_list_iterator_create(list) : NULL,  \
				*item##_once = item##_cursor;                                      \
	     TAKE(item##_once);)                                                                   \
		for (type * item; (item = slurm_list_next(item##_cursor));)

static inline void list_cursor_free(list_itr_t *cursor)
{
	if (cursor)
		slurm_list_iterator_destroy(cursor);
}
DEFINE_CLEANUP(listIterator, list_cursor_free);

/* db_query.c */

/* Whether a list of strings, which may be NULL, is empty or has this one. */
bool list_admits(list_t *list, const char *name);
bool list_admits_number(list_t *list, uint32_t number);

/* db_import.c: from Slurm's structs, which may be NULL, into an edit or criteria. */

/* Names of accounts and QOS are put in lower case. */
void import_names(struct exchange *exchange, struct strings *to, list_t *from, bool lower);
void import_name(struct exchange *exchange, struct strings *to, const char *name, bool lower);
void import_assoc_cond(struct exchange *exchange, struct criteria *where,
		       const slurmdb_assoc_cond_t *cond);
void import_account_cond(struct exchange *exchange, struct criteria *where,
			 const slurmdb_account_cond_t *cond);
void import_user_cond(struct exchange *exchange, struct criteria *where,
		      const slurmdb_user_cond_t *cond);
void import_qos_cond(struct exchange *exchange, struct criteria *where,
		     const slurmdb_qos_cond_t *cond);
void import_account(struct exchange *exchange, struct edit *edit, const slurmdb_account_rec_t *rec);
void import_user(struct exchange *exchange, struct edit *edit, const slurmdb_user_rec_t *rec);
void import_assoc(struct exchange *exchange, struct edit *edit, const slurmdb_assoc_rec_t *rec);
void import_qos(struct exchange *exchange, struct edit *edit, const slurmdb_qos_rec_t *rec);

/* db_export.c: the caller owns each result, which is NULL or incomplete after a failure. */

/* `flags` are ASSOC_COND_FLAG_*. */
slurmdb_assoc_rec_t *export_assoc(struct exchange *exchange, const struct assoc *assoc,
				  uint32_t flags);
/* In the order of the tree. Unless NULL, `account` or `user` narrows the criteria. */
list_t *export_assocs(struct exchange *exchange, const struct criteria *where, const char *account,
		      const char *user);
slurmdb_account_rec_t *export_account(struct exchange *exchange, const struct account *account,
				      bool with_coordinators);
slurmdb_user_rec_t *export_user(struct exchange *exchange, const struct person *person,
				bool with_coordinators);
slurmdb_qos_rec_t *export_qos(struct exchange *exchange, const struct qos *qos);
slurmdb_tres_rec_t *export_tres(struct exchange *exchange, const struct tres_id *tres);
int assoc_rec_compare(void *a, void *b);

/* db_records.c */

/* In Slurm's structs, a limit on TRES is this pair of members. */
struct __attribute__((may_alias)) tres_limit {
	char *text;
	uint64_t *counts;
};

/* The uint32_t or the tres_limit for a kind of limit, in a QOS or an association; or NULL. */
void *cap_place_in(const void *rec, enum cap_kind kind, bool of_qos);
