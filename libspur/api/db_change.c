/* The calls of slurmdb.h that add, change and remove. */
#include "api/db.h"
#include "api/result.h"
#include "base/text.h"

/* Adding */

static void add_assoc(struct exchange *exchange, const slurmdb_assoc_rec_t *rec,
		      const char *account, const char *user)
{
	account = text_or(rec->acct, account);
	user = text_or(rec->user, user);

	struct edit *edit = exchange_edit(exchange, EDIT_ADD, user ? ENTITY_USER : ENTITY_ACCOUNT);
	const slurmdb_user_rec_t home = { .default_acct = (char *)account };

	if (!edit)
		return;
	if (!account)
		exchange_fail(exchange, ESLURM_INVALID_ACCOUNT, "an association needs an account");
	import_name(exchange, &edit->where->clusters, rec->cluster, true);
	import_name(exchange, &edit->where->accounts, account, true);
	import_name(exchange, &edit->where->users, user, false);
	import_name(exchange, &edit->where->partitions, rec->partition, false);
	import_assoc(exchange, edit, rec);
	if (user && rec->is_def == 1)
		import_user(exchange, edit, &home);
}

int slurmdb_associations_add(void *db_conn, list_t *assoc_list)
{
	SCOPED(exchange) exchange = { db_conn };

	LIST_EACH (slurmdb_assoc_rec_t, rec, assoc_list)
		add_assoc(&exchange, rec, NULL, NULL);
	return exchange_send(&exchange);
}

int slurmdb_accounts_add(void *db_conn, list_t *acct_list)
{
	SCOPED(exchange) exchange = { db_conn };

	LIST_EACH (slurmdb_account_rec_t, rec, acct_list) {
		struct edit *edit = exchange_edit(&exchange, EDIT_ADD, ENTITY_ACCOUNT);

		if (!edit)
			break;
		import_name(&exchange, &edit->where->accounts, text_or(rec->name, ""), true);
		import_account(&exchange, edit, rec);
		LIST_EACH (slurmdb_assoc_rec_t, assoc, rec->assoc_list)
			add_assoc(&exchange, assoc, rec->name, NULL);
	}
	return exchange_send(&exchange);
}

int slurmdb_users_add(void *db_conn, list_t *user_list)
{
	SCOPED(exchange) exchange = { db_conn };

	LIST_EACH (slurmdb_user_rec_t, rec, user_list) {
		LIST_EACH (slurmdb_assoc_rec_t, assoc, rec->assoc_list)
			add_assoc(&exchange, assoc, rec->default_acct, rec->name);

		struct edit *edit = exchange_edit(&exchange, EDIT_ADD, ENTITY_USER);

		if (!edit)
			break;
		import_name(&exchange, &edit->where->users, text_or(rec->name, ""), false);
		import_user(&exchange, edit, rec);
	}
	return exchange_send(&exchange);
}

static struct edit *add_each(struct exchange *exchange, enum edit_entity entity,
			     const slurmdb_add_assoc_cond_t *cond)
{
	struct edit *edit = cond ? exchange_edit(exchange, EDIT_ADD, entity) : NULL;

	if (!edit) {
		exchange_fail(exchange, EINVAL, "there is nothing to add");
		return NULL;
	}
	if (slurm_list_count(cond->wckey_list) > 0)
		exchange_fail(exchange, ESLURM_NOT_SUPPORTED, "Spur lacks wckeys");
	import_names(exchange, &edit->where->clusters, cond->cluster_list, true);
	import_names(exchange, &edit->where->accounts, cond->acct_list, true);
	import_names(exchange, &edit->where->users, cond->user_list, false);
	import_names(exchange, &edit->where->partitions, cond->partition_list, false);
	import_assoc(exchange, edit, &cond->assoc);
	return edit;
}

char *slurmdb_accounts_add_cond(void *db_conn, slurmdb_add_assoc_cond_t *add_assoc,
				slurmdb_account_rec_t *acct)
{
	SCOPED(exchange) exchange = { db_conn };
	struct edit *edit = add_each(&exchange, ENTITY_ACCOUNT, add_assoc);

	if (edit)
		import_account(&exchange, edit, acct);
	return exchange_send_for_summary(&exchange, "Adding Account(s)");
}

char *slurmdb_users_add_cond(void *db_conn, slurmdb_add_assoc_cond_t *add_assoc,
			     slurmdb_user_rec_t *user)
{
	SCOPED(exchange) exchange = { db_conn };
	struct edit *edit = add_each(&exchange, ENTITY_USER, add_assoc);
	slurmdb_user_rec_t wish = user ? *user : (slurmdb_user_rec_t){ 0 };

	if (edit) {
		wish.default_acct = add_assoc->default_acct ? add_assoc->default_acct :
							      wish.default_acct;
		import_user(&exchange, edit, &wish);
	}
	return exchange_send_for_summary(&exchange, "Adding User(s)");
}

int slurmdb_qos_add(void *db_conn, list_t *qos_list)
{
	SCOPED(exchange) exchange = { db_conn };

	LIST_EACH (slurmdb_qos_rec_t, rec, qos_list) {
		struct edit *edit = exchange_edit(&exchange, EDIT_ADD, ENTITY_QOS);

		if (!edit)
			break;
		import_name(&exchange, &edit->where->qoses, text_or(rec->name, ""), true);
		import_qos(&exchange, edit, rec);
	}
	return exchange_send(&exchange);
}

int slurmdb_tres_add(void *db_conn, list_t *tres_list)
{
	SCOPED(exchange) exchange = { db_conn };
	struct edit *edit = exchange_edit(&exchange, EDIT_ADD, ENTITY_TRES);

	LIST_EACH (slurmdb_tres_rec_t, rec, edit ? tres_list : NULL) {
		AUTO_FREE char *name = text_format("%s%s%s", text_or(rec->type, ""),
						   rec->name ? "/" : "", text_or(rec->name, ""));

		import_name(&exchange, &edit->where->ids, exchange_got(&exchange, name), false);
	}
	return exchange_send(&exchange);
}

/* Changing and removing */

/* NULL, with the exchange failed, if there is no condition: that never means everything. */
static struct edit *choose(struct exchange *exchange, enum edit_verb verb, enum edit_entity entity,
			   const void *cond)
{
	if (cond)
		return exchange_edit(exchange, verb, entity);
	exchange_fail(exchange, EINVAL, "a change needs a condition");
	return NULL;
}

/* Defines the pair of calls for one kind of record. */
#define DEFINE_CHANGES(plural, kind, entity, cond_name, rec_name)                                  \
	static list_t *change_##plural(void *db_conn, enum edit_verb verb,                         \
				       const slurmdb_##kind##_cond_t *cond,                        \
				       const slurmdb_##kind##_rec_t *rec)                          \
	{                                                                                          \
		SCOPED(exchange) exchange = { db_conn };                                           \
		struct edit *edit = choose(&exchange, verb, entity, cond);                         \
		if (edit) {                                                                        \
			import_##kind##_cond(&exchange, edit->where, cond);                        \
			import_##kind(&exchange, edit, rec);                                       \
		}                                                                                  \
		return exchange_send_for_list(&exchange);                                          \
	}                                                                                          \
	list_t *slurmdb_##plural##_modify(void *db_conn, slurmdb_##kind##_cond_t *cond_name,       \
					  slurmdb_##kind##_rec_t *rec_name)                        \
	{                                                                                          \
		return change_##plural(db_conn, EDIT_MODIFY, cond_name, rec_name);                 \
	}                                                                                          \
	list_t *slurmdb_##plural##_remove(void *db_conn, slurmdb_##kind##_cond_t *cond_name)       \
	{                                                                                          \
		return change_##plural(db_conn, EDIT_REMOVE, cond_name, NULL);                     \
	}

DEFINE_CHANGES(accounts, account, ENTITY_ACCOUNT, acct_cond, acct)
DEFINE_CHANGES(users, user, ENTITY_USER, user_cond, user)
DEFINE_CHANGES(associations, assoc, ENTITY_ASSOC, assoc_cond, assoc)
DEFINE_CHANGES(qos, qos, ENTITY_QOS, qos_cond, qos)

/* Coordinators */

static void choose_coordinators(struct exchange *exchange, enum edit_verb verb, list_t *accounts,
				const slurmdb_user_cond_t *cond)
{
	struct edit *edit = choose(exchange, verb, ENTITY_COORDINATOR, cond);

	if (!edit)
		return;
	import_names(exchange, &edit->where->accounts, accounts, true);
	if (cond->assoc_cond)
		import_names(exchange, &edit->where->users, cond->assoc_cond->user_list, false);
}

int slurmdb_coord_add(void *db_conn, list_t *acct_list, slurmdb_user_cond_t *user_cond)
{
	SCOPED(exchange) exchange = { db_conn };

	choose_coordinators(&exchange, EDIT_ADD, acct_list, user_cond);
	return exchange_send(&exchange);
}

list_t *slurmdb_coord_remove(void *db_conn, list_t *acct_list, slurmdb_user_cond_t *user_cond)
{
	SCOPED(exchange) exchange = { db_conn };

	choose_coordinators(&exchange, EDIT_REMOVE, acct_list, user_cond);
	return exchange_send_for_list(&exchange);
}

/* The one cluster, whose settings are those of the account root. */

static struct edit *change_root(struct exchange *exchange, const slurmdb_cluster_rec_t *rec)
{
	struct edit *edit = choose(exchange, EDIT_MODIFY, ENTITY_ASSOC, rec);

	if (edit) {
		import_name(exchange, &edit->where->accounts, ROOT_ACCOUNT, false);
		import_assoc(exchange, edit, rec->root_assoc);
	}
	return edit;
}

int slurmdb_clusters_add(void *db_conn, list_t *cluster_list)
{
	SCOPED(exchange) exchange = { db_conn };

	LIST_EACH (slurmdb_cluster_rec_t, rec, cluster_list) {
		struct edit *edit = change_root(&exchange, rec);

		if (edit)
			import_name(&exchange, &edit->where->clusters, text_or(rec->name, ""),
				    true);
	}
	return exchange_send(&exchange);
}

list_t *slurmdb_clusters_modify(void *db_conn, slurmdb_cluster_cond_t *cluster_cond,
				slurmdb_cluster_rec_t *cluster)
{
	SCOPED(exchange) exchange = { db_conn };
	struct edit *edit = change_root(&exchange, cluster);

	if (edit && cluster_cond)
		import_names(&exchange, &edit->where->clusters, cluster_cond->cluster_list, true);
	return exchange_send_for_list(&exchange);
}

list_t *slurmdb_clusters_remove(void *db_conn, slurmdb_cluster_cond_t *cluster_cond)
{
	FAIL_SAYING(ESLURM_NOT_SUPPORTED, "a cluster's accounting lasts as long as the cluster");
	return NULL;
}
