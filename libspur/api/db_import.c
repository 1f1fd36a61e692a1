/* From the structs of slurmdb.h to edits and criteria. */
#include <ctype.h>

#include "api/db.h"
#include "base/text.h"

static char *lower_case(char *text)
{
	for (char *next = text; next && *next; next++)
		*next = tolower((unsigned char)*next);
	return text;
}

void import_name(struct exchange *exchange, struct strings *to, const char *name, bool lower)
{
	if (!name)
		return;
	if (strings_add(to, name) < 0)
		exchange_check(exchange, -1);
	else if (lower)
		lower_case(to->items[to->count - 1]);
}

void import_names(struct exchange *exchange, struct strings *to, list_t *from, bool lower)
{
	uint32_t count = to->count + slurm_list_count(from);

	LIST_EACH (char, name, from)
		import_name(exchange, to, name, lower);
	/* A list that came out short would choose more than was meant. */
	exchange_check(exchange, to->count == count ? 0 : -1);
}

static void refuse_if(struct exchange *exchange, bool is_given, const char *what)
{
	if (is_given)
		exchange_fail(exchange, ESLURM_NOT_SUPPORTED, "Spur lacks %s", what);
}

/* Conditions */

void import_assoc_cond(struct exchange *exchange, struct criteria *where,
		       const slurmdb_assoc_cond_t *cond)
{
	if (!cond)
		return;
	import_names(exchange, &where->accounts, cond->acct_list, true);
	import_names(exchange, &where->clusters, cond->cluster_list, true);
	import_names(exchange, &where->default_qoses, cond->def_qos_id_list, true);
	import_names(exchange, &where->ids, cond->id_list, false);
	import_names(exchange, &where->parents, cond->parent_acct_list, true);
	import_names(exchange, &where->partitions, cond->partition_list, false);
	import_names(exchange, &where->qoses, cond->qos_list, true);
	import_names(exchange, &where->users, cond->user_list, false);
	where->only_users = cond->user_list && where->users.count == 0;
	where->flags = cond->flags;
}

void import_account_cond(struct exchange *exchange, struct criteria *where,
			 const slurmdb_account_cond_t *cond)
{
	if (!cond)
		return;
	import_assoc_cond(exchange, where, cond->assoc_cond);
	import_names(exchange, &where->descriptions, cond->description_list, true);
	import_names(exchange, &where->organizations, cond->organization_list, true);
}

void import_user_cond(struct exchange *exchange, struct criteria *where,
		      const slurmdb_user_cond_t *cond)
{
	if (!cond)
		return;
	refuse_if(exchange, slurm_list_count(cond->def_wckey_list), "wckeys");
	import_assoc_cond(exchange, where, cond->assoc_cond);
	import_names(exchange, &where->default_accounts, cond->def_acct_list, true);
	where->admin_level = cond->admin_level;
}

void import_qos_cond(struct exchange *exchange, struct criteria *where,
		     const slurmdb_qos_cond_t *cond)
{
	if (!cond)
		return;
	import_names(exchange, &where->descriptions, cond->description_list, true);
	import_names(exchange, &where->ids, cond->id_list, false);
	import_names(exchange, &where->qoses, cond->name_list, true);
	where->preempt_mode = GIVEN_OR(cond->preempt_mode, 0);
}

/* Limits */

/* Reads "1=8" or "1=-1", and the commas after it. */
static bool scan_tres_count(const char **cursor, uint64_t *id, uint64_t *count)
{
	if (!text_scan_number(cursor, UINT32_MAX, id) || *(*cursor)++ != '=')
		return false;
	if (text_after(*cursor, "-1")) {
		*cursor += 2;
		*count = NO_CAP;
	} else if (!text_scan_number(cursor, UINT64_MAX, count)) {
		return false;
	}

	size_t commas = strspn(*cursor, ",");

	*cursor += commas;
	return commas > 0 || !**cursor;
}

static void import_tres_caps(struct exchange *exchange, struct caps *caps, enum cap_kind kind,
			     const char *text)
{
	uint64_t id, count;

	if (!*text)
		exchange_check(exchange, caps_append(caps, kind, NULL, NO_CAP));
	for (const char *next = text + strspn(text, ","); *next && !exchange->failed;) {
		const char *name = scan_tres_count(&next, &id, &count) ?
					   exchange_tres_name(exchange, id) :
					   NULL;

		if (name)
			exchange_check(exchange, caps_append(caps, kind, name, count));
		else
			exchange_fail(exchange, ESLURM_INVALID_TRES,
				      "\"%.80s\" is not a list of ID=COUNT for known TRES", text);
	}
}

static void import_caps(struct exchange *exchange, struct caps *caps, const void *rec, bool of_qos)
{
	for (enum cap_kind kind = 0; kind < CAP_KIND_COUNT; kind++) {
		const struct tres_limit *limit = cap_place_in(rec, kind, of_qos);
		const uint32_t *count = cap_place_in(rec, kind, of_qos);

		if (limit && cap_types[kind].is_per_tres && limit->text)
			import_tres_caps(exchange, caps, kind, limit->text);
		if (count && !cap_types[kind].is_per_tres && *count != NO_VAL)
			exchange_check(exchange, caps_append(caps, kind, NULL,
							     *count == INFINITE ? NO_CAP : *count));
	}
}

/* Records */

static char *lower_copy(struct exchange *exchange, const char *text)
{
	return lower_case(exchange_strdup(exchange, text));
}

void import_account(struct exchange *exchange, struct edit *edit, const slurmdb_account_rec_t *rec)
{
	if (!rec || !(edit->account = exchange_got(exchange, record_new(&account_record))))
		return;
	refuse_if(exchange, rec->flags & SLURMDB_ACCT_FLAG_USER_COORD, "the flag UsersAreCoords");
	edit->account->description = lower_copy(exchange, rec->description);
	edit->account->organization = lower_copy(exchange, rec->organization);
}

void import_user(struct exchange *exchange, struct edit *edit, const slurmdb_user_rec_t *rec)
{
	if (!rec || !(edit->person = exchange_got(exchange, record_new(&person_record))))
		return;
	refuse_if(exchange, !text_is_empty(rec->default_wckey) || slurm_list_count(rec->wckey_list),
		  "wckeys");
	refuse_if(exchange, edit->verb == EDIT_MODIFY && rec->name, "renaming a user");
	edit->person->admin_level = rec->admin_level;
	edit->person->default_account = lower_copy(exchange, text_or(rec->default_acct, NULL));
}

void import_assoc(struct exchange *exchange, struct edit *edit, const slurmdb_assoc_rec_t *rec)
{
	if (!rec || !(edit->assoc = exchange_got(exchange, record_new(&assoc_record))))
		return;
	refuse_if(exchange, rec->flags & ASSOC_FLAG_USER_COORD, "the flag UsersAreCoords");
	edit->assoc->parent = lower_copy(exchange, text_or(rec->parent_acct, NULL));
	edit->assoc->comment = exchange_strdup(exchange, rec->comment);
	edit->assoc->shares = rec->shares_raw;
	edit->assoc->priority = rec->priority;
	edit->assoc->default_qos_id = rec->def_qos_id ? rec->def_qos_id : NO_VAL;
	import_caps(exchange, &edit->assoc->caps, rec, false);
	import_names(exchange, &edit->qos_list, rec->qos_list, true);
	if (rec->usage)
		edit->raw_usage = (double)rec->usage->usage_raw;
}

static void import_factor(double *to, double from)
{
	if (from != NO_VAL)
		*to = from == INFINITE ? -1 : from;
}

void import_qos(struct exchange *exchange, struct edit *edit, const slurmdb_qos_rec_t *rec)
{
	struct qos *qos = edit->qos = rec ? exchange_got(exchange, record_new(&qos_record)) : NULL;

	if (!qos)
		return;
	refuse_if(exchange, edit->verb == EDIT_MODIFY && rec->name, "renaming a QOS");
	qos->description = lower_copy(exchange, rec->description);
	if (rec->flags == INFINITE || !(rec->flags & QOS_FLAG_NOTSET))
		qos->flags = rec->flags;
	qos->priority = rec->priority;
	qos->preempt_mode = rec->preempt_mode;
	qos->grace_time = rec->grace_time;
	qos->preempt_exempt_time = rec->preempt_exempt_time;
	import_factor(&qos->usage_factor, rec->usage_factor);
	import_factor(&qos->usage_thres, rec->usage_thres);
	import_factor(&qos->limit_factor, rec->limit_factor);
	import_caps(exchange, &qos->caps, rec, true);
	import_names(exchange, &edit->qos_list, rec->preempt_list, true);
	if (rec->usage)
		edit->raw_usage = (double)rec->usage->usage_raw;
}
