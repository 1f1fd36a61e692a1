/* Reading the audit log. */
#include <slurm/spur.h>

#include "api/call.h"
#include "api/db.h"
#include "base/text.h"
#include "base/users.h"

enum { USUAL_LIMIT = 1000 };

static const char *const actions[] = { "", "create", "update", "delete", NULL };
static const char *const outcomes[] = { "success", "denied", "error", NULL };

/* Each word is one of `names`, unless that is NULL, or else a number. */
static void import_numbers(struct exchange *exchange, struct numbers *to, list_t *words,
			   const char *const *names, const char *what)
{
	LIST_EACH (char, word, words) {
		uint64_t number = 0;

		while (names && names[number] && strcasecmp(names[number], word) != 0)
			number++;
		if ((names && names[number]) || text_to_number(word, UINT32_MAX, &number))
			exchange_check(exchange, numbers_add(to, number));
		else
			exchange_fail(exchange, EINVAL, "\"%.60s\" is not %s", word, what);
	}
}

static void import_cond(struct exchange *exchange, struct audit_query *query,
			const slurmdb_txn_cond_t *cond)
{
	query->start_time = cond->time_start;
	query->end_time = cond->time_end;
	import_numbers(exchange, &query->ids, cond->id_list, NULL, "an id");
	import_numbers(exchange, &query->actions, cond->action_list, actions,
		       "create, update or delete");
	import_names(exchange, &query->names, cond->name_list, false);
	import_names(exchange, &query->names, cond->acct_list, true);
	import_names(exchange, &query->names, cond->user_list, false);
	LIST_EACH (char, actor, cond->actor_list) {
		struct error err;
		uid_t uid;

		if (user_parse(actor, &uid, &err) < 0)
			exchange_fail(exchange, err.code, "%s", err.text);
		else
			exchange_check(exchange, numbers_add(&query->actor_ids, uid));
	}
}

static spur_audit_rec_t *export_entry(struct exchange *exchange, struct audit_entry *entry)
{
	spur_audit_rec_t *rec = exchange_got(exchange, calloc(1, sizeof(*rec)));

	if (!rec)
		return NULL;
	rec->txn = (slurmdb_txn_rec_t){
		.id = entry->id,
		.timestamp = entry->time,
		.action = entry->action,
		.actor_name = exchange_got(exchange, user_name_of(entry->actor_id)),
		.where_query =
			exchange_got(exchange, text_format("%s:%s", text_or(entry->entity, ""),
							   text_or(entry->names, ""))),
		.set_info = TAKE(entry->info),
	};
	rec->actor_id = entry->actor_id;
	rec->outcome = entry->outcome;
	return rec;
}

list_t *spur_audit_get(const spur_audit_cond_t *cond)
{
	SCOPED(exchange) exchange = { 0 };
	SCOPED(audit_query) query = { .limit = cond && cond->limit ? cond->limit : USUAL_LIMIT };
	SCOPED(audit_listing) listing = audit_listing_unset();
	list_t *list = slurm_list_create(slurmdb_destroy_txn_rec);

	if (cond) {
		import_cond(&exchange, &query, &cond->txn);
		import_names(&exchange, &query.entities, cond->entity_list, true);
		import_numbers(&exchange, &query.outcomes, cond->outcome_list, outcomes,
			       "success, denied or error");
	}
	exchange.failed = exchange.failed ||
			  call_simply(&msg_list_audit, &query, &listing, &exchange.err) < 0;
	for (size_t i = listing.entries.count; i-- > 0;)
		exchange_append(&exchange, list, export_entry(&exchange, &listing.entries.items[i]),
				slurmdb_destroy_txn_rec);
	return exchange_return(&exchange, list);
}

list_t *slurmdb_txn_get(void *db_conn, slurmdb_txn_cond_t *txn_cond)
{
	spur_audit_cond_t cond = { .limit = SPUR_MAX_AUDIT_LIMIT };

	if (txn_cond)
		cond.txn = *txn_cond;
	return spur_audit_get(&cond);
}
