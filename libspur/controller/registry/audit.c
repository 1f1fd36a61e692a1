#include "controller/registry/audit.h"

#include <math.h>
#include <slurm/spur.h>

#include "base/text.h"

/* Anyone can cause an entry, so each is small. */
enum { LONGEST_TEXT = 256, MOST_ITEMS = 32, LONGEST_NAMES = 1024 };

/* What was asked for, as JSON */

static void put_string(struct buffer *out, const char *text)
{
	SCOPED(buffer) plain = { 0 };
	AUTO_FREE char *start = MUST(strndup(text, LONGEST_TEXT));

	text_put_escaped(&plain, start);
	buffer_putc(out, '"');
	for (const char *next = buffer_text(&plain); *next; next++) {
		if (*next == '"' || *next == '\\')
			buffer_putc(out, '\\');
		buffer_putc(out, (unsigned char)*next < ' ' ? ' ' : *next);
	}
	buffer_putc(out, '"');
}

static void put_key(struct buffer *out, const char *key)
{
	if (out->data[out->size - 1] != '{')
		buffer_putc(out, ',');
	put_string(out, key);
	buffer_putc(out, ':');
}

static void put_caps(struct buffer *out, const struct caps *caps, bool of_qos)
{
	for (uint32_t i = 0; i < MIN(caps->count, MOST_ITEMS); i++) {
		const struct cap *cap = &caps->items[i];

		if (cap->kind >= CAP_KIND_COUNT)
			continue;

		const struct cap_type *type = &cap_types[cap->kind];
		AUTO_FREE char *key = MUST(text_format(
			"%s%s%s", text_or(of_qos ? NULL : type->assoc_name, type->qos_name),
			cap->tres ? "/" : "", text_or(cap->tres, "")));

		put_key(out, key);
		buffer_printf(out, "%" PRId64, (int64_t)cap->value);
	}
}

static void put_value(struct buffer *out, const struct field *field, const void *record)
{
	const void *member = field_member(field, record);

	if (field->type == FIELD_STRING) {
		put_string(out, *(char *const *)member);
	} else if (field->type == FIELD_STRINGS) {
		const struct strings *list = member;

		for (uint32_t i = 0; i < MIN(list->count, MOST_ITEMS); i++) {
			buffer_putc(out, i ? ',' : '[');
			put_string(out, list->items[i]);
		}
		buffer_putc(out, ']');
	} else if (field->is_real) {
		buffer_printf(out, isfinite(*(const double *)member) ? "%g" : "\"%g\"",
			      *(const double *)member);
	} else {
		buffer_printf(out, "%" PRIu64, field_number(field, record));
	}
}

static void put_members(struct buffer *out, const struct record_type *type, const void *record)
{
	FIELDS_FOREACH (field, type) {
		const void *member = field_member(field, record);

		if (!field_is_set(field, record) || field->type == FIELD_NUMBERS)
			continue;
		if (field->inner == &cap_record) {
			put_caps(out, member, type == &qos_record);
		} else if (field->type == FIELD_RECORD) {
			put_key(out, field->name);
			buffer_putc(out, '{');
			put_members(out, field->inner, *(void *const *)member);
			buffer_putc(out, '}');
		} else {
			put_key(out, field->name);
			put_value(out, field, record);
		}
	}
}

static char *describe(const struct record_type *type, const void *record,
		      const struct error *refusal)
{
	struct buffer out = { 0 };

	buffer_putc(&out, '{');
	must_succeed(out.failed ? -1 : 0);
	put_members(&out, type, record);
	if (refusal) {
		put_key(&out, "error");
		put_string(&out, refusal->text);
	}
	buffer_putc(&out, '}');
	return MUST(buffer_take_text(&out));
}

/* Writing */

static spur_audit_outcome_t outcome_of(const struct error *refusal)
{
	if (!refusal)
		return SPUR_AUDIT_SUCCESS;
	return refusal->code == ESLURM_ACCESS_DENIED || refusal->code == ESLURM_USER_ID_MISSING ?
		       SPUR_AUDIT_DENIED :
		       SPUR_AUDIT_ERROR;
}

/* Takes over the entry's strings. */
static void record(struct cluster *cluster, const struct request *request,
		   const struct error *refusal, struct audit_entry entry)
{
	entry.id = ++cluster->counters.last_audit_id;
	entry.time = cluster->now;
	entry.actor_id = request->caller->uid;
	entry.outcome = outcome_of(refusal);
	/* Keys fall as ids rise, so that a scan meets the newest first. */
	batch_put_record(&cluster->effects.batch, key_of_id(TABLE_AUDIT, UINT32_MAX - entry.id),
			 &audit_entry_record, &entry);
	audit_entry_clear(&entry);
}

static char *names_of(const struct criteria *where)
{
	const struct strings *lists[] = { &where->users, &where->accounts, &where->qoses,
					  &where->ids };

	ARRAY_FOREACH (list, lists) {
		if ((*list)->count > 0) {
			AUTO_FREE char *names = MUST(strings_join(*list, ","));

			return MUST(strndup(names, LONGEST_NAMES));
		}
	}
	return NULL;
}

void audit_edit(struct cluster *cluster, const struct request *request, const struct edit *edit,
		const struct error *refusal)
{
	static const char *const entities[ENTITY_COUNT] = { "account", "user",	      "association",
							    "qos",     "coordinator", "tres" };
	struct edit shown = *edit;

	if (edit->entity >= ENTITY_COUNT || !edit->where)
		return;
	shown.verb = shown.entity = 0;
	record(cluster, request, refusal,
	       (struct audit_entry){ .action = edit->verb,
				     .entity = must_strdup(entities[edit->entity]),
				     .names = names_of(edit->where),
				     .info = describe(&edit_record, &shown, refusal) });
}

void audit_request(struct cluster *cluster, const struct message *message,
		   const struct request *request, const struct error *refusal)
{
	const struct reservation *asked = request->body, *made = request->reply;
	spur_audit_action_t action = message == &msg_create_reservation ? SPUR_AUDIT_CREATE :
				     message == &msg_update_reservation ? SPUR_AUDIT_UPDATE :
				     message == &msg_delete_reservation ? SPUR_AUDIT_DELETE :
									  0;

	if (!action)
		return;

	const char *name = message->reply == &reservation_record ? made->name : NULL;

	record(cluster, request, refusal,
	       (struct audit_entry){ .action = action,
				     .entity = must_strdup("reservation"),
				     .names = MUST(strndup(text_or(name, text_or(asked->name, "")),
							   LONGEST_NAMES)),
				     .info = describe(&reservation_record, asked, refusal) });
}

/* Reading */

struct search {
	const struct audit_query *query;
	struct audit_listing *listing;
};

static bool admits(const struct numbers *list, uint32_t number)
{
	return list->count == 0 || numbers_contain(list, number);
}

static bool admits_any(const struct strings *list, const char *names)
{
	VEC_FOREACH (wanted, list)
		if (text_list_has(names, *wanted))
			return true;
	return list->count == 0;
}

static bool matches(const struct audit_query *query, const struct audit_entry *entry)
{
	return (!query->end_time || entry->time <= query->end_time) &&
	       admits(&query->actor_ids, entry->actor_id) && admits(&query->ids, entry->id) &&
	       admits(&query->actions, entry->action) && admits(&query->outcomes, entry->outcome) &&
	       admits_any(&query->entities, entry->entity) &&
	       admits_any(&query->names, entry->names);
}

static int visit(void *context, struct span name, struct span value, struct error *err)
{
	const struct search *search = context;
	SCOPED(audit_entry) entry = audit_entry_unset();

	if (record_decode(&audit_entry_record, &entry, value, err) < 0)
		return -1;
	if (entry.time < search->query->start_time)
		return SCAN_STOP;
	if (matches(search->query, &entry))
		VEC_MUST_ADD(&search->listing->entries, TAKE(entry));
	return search->listing->entries.count < search->query->limit ? SCAN_ON : SCAN_STOP;
}

int audit_list(struct store *store, const struct audit_query *query, struct audit_listing *listing,
	       struct error *err)
{
	struct search search = { query, listing };

	if (query->limit < 1 || query->limit > SPUR_MAX_AUDIT_LIMIT)
		return error_set(err, EINVAL, "the limit is from 1 to %d", SPUR_MAX_AUDIT_LIMIT);

	AUTO(snapshot) snapshot = snapshot_open(store, err);

	if (!snapshot ||
	    snapshot_scan(snapshot, key_of_table(TABLE_AUDIT), visit, &search, err) < 0)
		return -1;
	return 0;
}
