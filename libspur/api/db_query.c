/* The calls of slurmdb.h that fetch from the registry. */
#include <slurm/spur.h>

#include "api/db.h"
#include "base/text.h"

list_t *slurmdb_associations_get(void *db_conn, slurmdb_assoc_cond_t *assoc_cond)
{
	SCOPED(exchange) exchange = { db_conn };
	SCOPED(criteria) where = criteria_unset();

	import_assoc_cond(&exchange, &where, assoc_cond);
	return exchange_return(&exchange, export_assocs(&exchange, &where, NULL, NULL));
}

list_t *slurmdb_get_hierarchical_sorted_assoc_list(list_t *assoc_list)
{
	list_t *sorted = slurm_list_create(NULL);

	if (!sorted)
		return NULL;
	LIST_EACH (slurmdb_assoc_rec_t, assoc, assoc_list)
		slurm_list_append(sorted, assoc);
	slurm_list_sort(sorted, assoc_rec_compare);
	return sorted;
}

list_t *slurmdb_accounts_get(void *db_conn, slurmdb_account_cond_t *acct_cond)
{
	SCOPED(exchange) exchange = { db_conn };
	SCOPED(criteria) where = criteria_unset();
	list_t *list = slurm_list_create(slurmdb_destroy_account_rec);
	uint32_t flags = acct_cond ? acct_cond->flags : 0;

	import_account_cond(&exchange, &where, acct_cond);
	VEC_FOREACH (account, &exchange_registry(&exchange)->accounts) {
		if (!criteria_match_account(&where, &exchange.registry, account))
			continue;

		slurmdb_account_rec_t *rec =
			export_account(&exchange, account, flags & SLURMDB_ACCT_FLAG_WCOORD);

		if (rec && (flags & SLURMDB_ACCT_FLAG_WASSOC))
			rec->assoc_list = export_assocs(&exchange, &where, account->name, NULL);
		exchange_append(&exchange, list, rec, slurmdb_destroy_account_rec);
	}
	return exchange_return(&exchange, list);
}

list_t *slurmdb_users_get(void *db_conn, slurmdb_user_cond_t *user_cond)
{
	SCOPED(exchange) exchange = { db_conn };
	SCOPED(criteria) where = criteria_unset();
	list_t *list = slurm_list_create(slurmdb_destroy_user_rec);

	import_user_cond(&exchange, &where, user_cond);
	VEC_FOREACH (person, &exchange_registry(&exchange)->people) {
		if (!criteria_match_person(&where, &exchange.registry, person))
			continue;

		slurmdb_user_rec_t *rec =
			export_user(&exchange, person, user_cond && user_cond->with_coords);

		if (rec && user_cond && user_cond->with_assocs)
			rec->assoc_list = export_assocs(&exchange, &where, NULL, person->name);
		exchange_append(&exchange, list, rec, slurmdb_destroy_user_rec);
	}
	return exchange_return(&exchange, list);
}

list_t *slurmdb_qos_get(void *db_conn, slurmdb_qos_cond_t *qos_cond)
{
	SCOPED(exchange) exchange = { db_conn };
	SCOPED(criteria) where = criteria_unset();
	list_t *list = slurm_list_create(slurmdb_destroy_qos_rec);

	import_qos_cond(&exchange, &where, qos_cond);
	VEC_FOREACH (qos, &exchange_registry(&exchange)->qoses)
		if (criteria_match_qos(&where, qos))
			exchange_append(&exchange, list, export_qos(&exchange, qos),
					slurmdb_destroy_qos_rec);
	return exchange_return(&exchange, list);
}

/* TRES */

bool list_admits(list_t *list, const char *name)
{
	LIST_EACH (char, item, list)
		if (text_equal(item, name))
			return true;
	return slurm_list_count(list) == 0;
}

bool list_admits_number(list_t *list, uint32_t number)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", number);
	return list_admits(list, text);
}

list_t *slurmdb_tres_get(void *db_conn, slurmdb_tres_cond_t *tres_cond)
{
	SCOPED(exchange) exchange = { db_conn };
	list_t *list = slurm_list_create(slurmdb_destroy_tres_rec);

	VEC_FOREACH (tres, &exchange_registry(&exchange)->tres) {
		slurmdb_tres_rec_t *rec = export_tres(&exchange, tres);

		if (rec && tres_cond &&
		    !(list_admits_number(tres_cond->id_list, tres->id) &&
		      list_admits(tres_cond->type_list, rec->type) &&
		      list_admits(tres_cond->name_list, rec->name)))
			slurmdb_destroy_tres_rec(rec);
		else
			exchange_append(&exchange, list, rec, slurmdb_destroy_tres_rec);
	}
	return exchange_return(&exchange, list);
}

/* The cluster */

static slurmdb_cluster_rec_t *export_cluster(struct exchange *exchange)
{
	const struct registry *registry = &exchange->registry;
	const struct assoc *root = assoc_find(registry, ROOT_ACCOUNT, NULL, NULL);
	slurmdb_cluster_rec_t *rec = exchange_got(exchange, calloc(1, sizeof(*rec)));

	if (rec)
		*rec = (slurmdb_cluster_rec_t){
			.name = exchange_strdup(exchange, registry->cluster),
			.control_host = exchange_strdup(exchange, registry->control_host),
			.control_port = registry->control_port,
			.dimensions = 1,
			.root_assoc = root ? export_assoc(exchange, root, 0) : NULL,
		};
	return rec;
}

list_t *slurmdb_clusters_get(void *db_conn, slurmdb_cluster_cond_t *cluster_cond)
{
	SCOPED(exchange) exchange = { db_conn };
	list_t *list = slurm_list_create(slurmdb_destroy_cluster_rec);
	const char *name = exchange_registry(&exchange)->cluster;

	if (!cluster_cond || list_admits(cluster_cond->cluster_list, name))
		exchange_append(&exchange, list, export_cluster(&exchange),
				slurmdb_destroy_cluster_rec);
	return exchange_return(&exchange, list);
}

/* Problems */

static void add_problem(struct exchange *exchange, list_t *list, slurmdb_problem_type_t problem,
			const char *account, const char *user)
{
	slurmdb_assoc_rec_t *rec = exchange_got(exchange, calloc(1, sizeof(*rec)));

	if (rec)
		*rec = (slurmdb_assoc_rec_t){
			.id = problem,
			.cluster = exchange_strdup(exchange, exchange->registry.cluster),
			.acct = exchange_strdup(exchange, account),
			.user = exchange_strdup(exchange, user),
		};
	exchange_append(exchange, list, rec, slurmdb_destroy_assoc_rec);
}

static bool has_members(const struct registry *registry, const char *account)
{
	VEC_FOREACH (assoc, &registry->assocs)
		if (text_equal(assoc->user ? assoc->account : assoc->parent, account))
			return true;
	return false;
}

list_t *slurmdb_problems_get(void *db_conn, slurmdb_assoc_cond_t *assoc_cond)
{
	SCOPED(exchange) exchange = { db_conn };
	SCOPED(criteria) where = criteria_unset();
	const struct registry *registry = exchange_registry(&exchange);
	list_t *list = slurm_list_create(slurmdb_destroy_assoc_rec);

	import_assoc_cond(&exchange, &where, assoc_cond);
	VEC_FOREACH (account, &registry->accounts)
		if (criteria_match_account(&where, &exchange.registry, account) &&
		    !has_members(registry, account->name))
			add_problem(&exchange, list,
				    assoc_find(registry, account->name, NULL, NULL) ?
					    SLURMDB_PROBLEM_ACCT_NO_USERS :
					    SLURMDB_PROBLEM_ACCT_NO_ASSOC,
				    account->name, NULL);
	VEC_FOREACH (person, &registry->people) {
		if (!criteria_match_person(&where, &exchange.registry, person))
			continue;
		if (person->user_id == NO_VAL)
			add_problem(&exchange, list, SLURMDB_PROBLEM_USER_NO_UID, NULL,
				    person->name);
		else if (!assoc_find_any(registry, person->default_account, person->name))
			add_problem(&exchange, list, SLURMDB_PROBLEM_USER_NO_ASSOC, NULL,
				    person->name);
	}
	return exchange_return(&exchange, list);
}
