/* The requests that read and change the registry, and that report its usage. */
#include "controller/requests/handlers.h"

#include "base/text.h"
#include "base/users.h"
#include "controller/registry/audit.h"
#include "controller/registry/editor.h"

enum { MOST_EDIT_TEXT = 64 << 10, MOST_EDITS_OF_A_USER = 256 };

uint32_t user_id_of(const char *name)
{
	struct error unknown;
	uid_t user_id;

	return user_parse(name, &user_id, &unknown) < 0 ? NO_VAL : user_id;
}

int transaction_look_up(void *body, struct error *err)
{
	struct transaction *transaction = body;

	VEC_FOREACH (edit, &transaction->edits) {
		if (record_text_size(&edit_record, edit) > MOST_EDIT_TEXT)
			return error_set(err, E2BIG, "one change may have %d bytes of text",
					 MOST_EDIT_TEXT);
		numbers_clear(&edit->user_ids);
		if (edit->where && edit->entity == ENTITY_USER && edit->verb != EDIT_REMOVE)
			VEC_FOREACH (name, &edit->where->users)
				VEC_MUST_ADD(&edit->user_ids, user_id_of(*name));
	}
	return 0;
}

/* An edit may search the whole registry before it is found to be none of the caller's business. */
static int check_length(const struct request *request, struct error *err)
{
	const struct transaction *transaction = request->body;

	if (request->role > ROLE_USER || transaction->edits.count <= MOST_EDITS_OF_A_USER)
		return 0;
	return error_set(err, E2BIG, "only an operator may commit over %d changes at once",
			 MOST_EDITS_OF_A_USER);
}

/* Changing */

static void add_all(struct strings *to, const struct strings *from)
{
	VEC_FOREACH (text, from)
		must_succeed(strings_add(to, *text));
}

/* Applies the edits, and lists in `busy` those that did something. Returns the one that failed. */
static const struct edit *apply_all(struct editor *editor, const struct transaction *transaction,
				    struct edit_report *report, struct numbers *busy,
				    struct error *err)
{
	VEC_FOREACH (edit, &transaction->edits) {
		uint32_t index = edit - transaction->edits.items;

		if (editor_apply(editor, edit, err) < 0)
			return edit;
		if (editor->report.names.count + editor->report.assocs.count > 0)
			VEC_MUST_ADD(busy, index);
		if (index >= transaction->first_new) {
			add_all(&report->names, &editor->report.names);
			add_all(&report->assocs, &editor->report.assocs);
		}
	}
	if (busy->count > 0 && editor_check(editor, err) < 0)
		return &transaction->edits.items[busy->items[busy->count - 1]];
	return NULL;
}

static void set_usages(struct cluster *cluster, const struct editor *editor)
{
	VEC_FOREACH (setting, &editor->usages) {
		struct ledger *ledger = map_get(&cluster->ledgers->all, &setting->key);

		if (ledger)
			ledger_set_usage(cluster, ledger, setting->usage);
	}
}

int handle_edit_registry(struct cluster *cluster, struct request *request, struct error *err)
{
	if (check_length(request, err) < 0)
		return -1;

	const struct transaction *transaction = request->body;
	SCOPED(editor) editor = editor_open(cluster, request);
	SCOPED(numbers) busy = { 0 };
	const struct edit *failed = apply_all(&editor, transaction, request->reply, &busy, err);

	if (failed) {
		audit_edit(cluster, request, failed, err);
		return -1;
	}
	if (!transaction->commits || busy.count == 0)
		return 0;
	VEC_FOREACH (index, &busy)
		audit_edit(cluster, request, &transaction->edits.items[*index], NULL);
	accounts_replace(cluster, &editor.registry);
	set_usages(cluster, &editor);
	return 0;
}

/* Reading */

/* The accounts that a user is in or coordinates, and those above them. */
static void list_own_accounts(struct strings *own, const struct registry *registry,
			      const char *user)
{
	VEC_FOREACH (assoc, &registry->assocs) {
		if (!user || !(assoc->user ? text_equal(assoc->user, user) :
					     person_coordinates(registry, user, assoc->account)))
			continue;
		for (const struct assoc *each = assoc; each; each = assoc_parent(registry, each))
			if (!strings_contain(own, each->account))
				must_succeed(strings_add(own, each->account));
	}
}

#define KEEP_IF(rows, clear, row, condition)                                                       \
	do {                                                                                       \
		uint32_t kept = 0;                                                                 \
		VEC_FOREACH (row, rows) {                                                          \
			if (condition)                                                             \
				(rows)->items[kept++] = *row;                                      \
			else                                                                       \
				clear(row);                                                        \
		}                                                                                  \
		(rows)->count = kept;                                                              \
	} while (0)

static void hide_accounts(struct editor *editor)
{
	struct registry *registry = &editor->registry;
	SCOPED(strings) own = { 0 };

	list_own_accounts(&own, registry, editor->caller);
	KEEP_IF(&registry->accounts, account_clear, account, strings_contain(&own, account->name));
	KEEP_IF(&registry->assocs, assoc_clear, assoc, strings_contain(&own, assoc->account));
}

static bool is_in_sight(const struct registry *registry, const struct person *person)
{
	VEC_FOREACH (account, &registry->accounts)
		if (assoc_find_any(registry, account->name, person->name))
			return true;
	return false;
}

static void hide_users(struct editor *editor)
{
	struct registry *registry = &editor->registry;

	KEEP_IF(&registry->assocs, assoc_clear, assoc,
		!assoc->user || text_equal(assoc->user, editor->caller) ||
			person_coordinates(registry_of(editor->cluster), editor->caller,
					   assoc->account));
	KEEP_IF(&registry->people, person_clear, person,
		text_equal(person->name, editor->caller) || is_in_sight(registry, person));
}

/* `also` is a PRIVATE_DATA_* that hides both accounts and users, or 0. */
static void hide_private(struct editor *editor, const struct request *request, uint16_t also)
{
	if (request_is_barred(editor->cluster, request, PRIVATE_DATA_ACCOUNTS | also))
		hide_accounts(editor);
	if (request_is_barred(editor->cluster, request, PRIVATE_DATA_USERS | also))
		hide_users(editor);
}

int handle_read_registry(struct cluster *cluster, struct request *request, struct error *err)
{
	if (check_length(request, err) < 0)
		return -1;

	const struct transaction *transaction = request->body;
	SCOPED(editor) editor = editor_open(cluster, request);

	VEC_FOREACH (edit, &transaction->edits)
		if (editor_apply(&editor, edit, err) < 0)
			return -1;
	hide_private(&editor, request, 0);
	*(struct registry *)request->reply = TAKE(editor.registry);
	return 0;
}

/* Usage */

static struct ledger_reading read_ledger(const struct cluster *cluster, const struct ledger *ledger)
{
	struct ledger_reading reading = {
		.qos_id = ledger->qos ? ledger->qos->id : 0,
		.assoc_id = ledger->assoc ? ledger->assoc->id : 0,
		.user_id = ledger->key.kind == LEDGER_QOS_USER ? ledger->key.member : NO_VAL,
		.jobs = ledger->jobs,
		.submitted = ledger->submitted,
		.accruing = ledger->accruing,
		.wall_s = ledger_wall_s(cluster, ledger, cluster->now),
	};

	VEC_FOREACH (meter, &ledger->spending.meters)
		VEC_MUST_ADD(
			&reading.meters,
			(struct meter_reading){
				must_strdup(meter->tres), ledger_held(ledger, meter->tres),
				spending_spent_s(&ledger->spending, meter->tres, cluster->now),
				spending_booked_s(&ledger->spending, meter->tres, cluster->now) });
	return reading;
}

static bool takes_part(const struct editor *editor, const struct qos *qos, uint32_t user_id)
{
	const struct ledger *own =
		map_get(&editor->cluster->ledgers->all,
			&(struct ledger_key){ LEDGER_QOS_USER, qos->id, user_id });

	VEC_FOREACH (assoc, &editor->registry.assocs)
		if (assoc->user && assoc_allows_qos(&editor->registry, assoc, qos->id))
			return true;
	return own && own->submitted > 0;
}

static bool may_read(const struct editor *editor, const struct request *request,
		     const struct ledger *ledger)
{
	const struct registry *seen = &editor->registry;
	const struct assoc *assoc = ledger->assoc;

	if ((ledger->qos && !qos_by_id(seen, ledger->qos->id)) ||
	    (assoc && !assoc_find(seen, assoc->account, assoc->user, assoc->partition)))
		return false;
	if (ledger->key.kind == LEDGER_QOS_USER && ledger->key.member != request->caller->uid &&
	    request_is_barred(editor->cluster, request, PRIVATE_DATA_USAGE | PRIVATE_DATA_USERS))
		return false;
	return ledger->submitted > 0 || ledger->key.kind <= LEDGER_QOS;
}

int handle_read_usage(struct cluster *cluster, struct request *request, struct error *err)
{
	struct usage_report *report = request->reply;
	SCOPED(editor) editor = editor_open(cluster, request);

	hide_private(&editor, request, PRIVATE_DATA_USAGE);
	if (request_is_barred(cluster, request, PRIVATE_DATA_USAGE))
		KEEP_IF(&editor.registry.qoses, qos_clear, qos,
			takes_part(&editor, qos, request->caller->uid));
	MAP_FOREACH (struct ledger, ledger, &cluster->ledgers->all)
		if (may_read(&editor, request, ledger))
			VEC_MUST_ADD(&report->ledgers, read_ledger(cluster, ledger));
	report->registry = MUST_NEW(struct registry);
	*report->registry = TAKE(editor.registry);
	return 0;
}
