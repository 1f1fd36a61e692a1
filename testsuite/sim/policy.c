#include "policy.h"

#include "base/text.h"
#include "controller/requests/handlers.h"
#include "rpc/account_messages.h"

static struct edit edit_new(enum edit_verb verb, enum edit_entity entity)
{
	struct edit edit = edit_unset();

	edit.verb = verb;
	edit.entity = entity;
	edit.where = MUST(record_new(&criteria_record));
	edit.assoc = MUST(record_new(&assoc_record));
	edit.qos = MUST(record_new(&qos_record));
	return edit;
}

/* Straight to the handler, since the system does not know these users. */
static void commit(struct rig *rig, struct edit *edit)
{
	struct transaction transaction = { { edit, 1 }, .commits = true };
	SCOPED(edit_report) report = edit_report_unset();
	struct request request = { &(struct identity){ 0 }, ROLE_ADMINISTRATOR,
				   .body = &transaction, .reply = &report };
	struct error err;

	if (handle_edit_registry(rig_cluster(rig), &request, &err) < 0)
		fail_msg("the edit was refused: %s", err.text);
	rig_pass(rig, 0);
}

static void add_account(struct rig *rig, const char *account, const char *parent)
{
	SCOPED(edit) edit = edit_new(EDIT_ADD, ENTITY_ACCOUNT);

	must_succeed(strings_add(&edit.where->accounts, account));
	edit.assoc->parent = must_strdup(parent);
	commit(rig, &edit);
}

void policy_add_user(struct rig *rig, uint32_t user_id, const char *account, const char *parent)
{
	SCOPED(edit) edit = edit_new(EDIT_ADD, ENTITY_USER);

	add_account(rig, parent, ROOT_ACCOUNT);
	add_account(rig, account, parent);
	VEC_MUST_ADD(&edit.where->users, MUST(text_format("u%u", user_id)));
	VEC_MUST_ADD(&edit.user_ids, user_id);
	must_succeed(strings_add(&edit.where->accounts, account));
	commit(rig, &edit);
}

void policy_add_qos(struct rig *rig, const char *name, uint32_t flags)
{
	SCOPED(edit) addition = edit_new(EDIT_ADD, ENTITY_QOS);
	SCOPED(edit) grant = edit_new(EDIT_MODIFY, ENTITY_ASSOC);

	must_succeed(strings_add(&addition.where->qoses, name));
	addition.qos->flags = flags;
	commit(rig, &addition);
	must_succeed(strings_add(&grant.where->accounts, ROOT_ACCOUNT));
	VEC_MUST_ADD(&grant.qos_list, MUST(text_format("+%s", name)));
	commit(rig, &grant);
}

void policy_set_cap(struct rig *rig, const char *owner, enum cap_kind kind, const char *tres,
		    uint64_t value)
{
	const char *qos = text_after(owner, "qos:"), *user = text_after(owner, "user:");
	SCOPED(edit) edit = edit_new(EDIT_MODIFY, qos ? ENTITY_QOS : ENTITY_ASSOC);

	if (user)
		VEC_MUST_ADD(&edit.where->users, MUST(text_format("u%s", user)));
	else
		must_succeed(strings_add(qos ? &edit.where->qoses : &edit.where->accounts,
					 text_or(qos, owner)));
	must_succeed(caps_append(qos ? &edit.qos->caps : &edit.assoc->caps, kind, tres, value));
	commit(rig, &edit);
}

void policy_rank_qos(struct rig *rig, const char *name, uint32_t priority, const char *victim)
{
	SCOPED(edit) edit = edit_new(EDIT_MODIFY, ENTITY_QOS);

	must_succeed(strings_add(&edit.where->qoses, name));
	edit.qos->priority = priority;
	if (victim)
		must_succeed(strings_add(&edit.qos_list, victim));
	commit(rig, &edit);
}

void policy_move(struct rig *rig, const char *account, const char *parent)
{
	SCOPED(edit) edit = edit_new(EDIT_MODIFY, ENTITY_ASSOC);

	must_succeed(strings_add(&edit.where->accounts, account));
	edit.assoc->parent = must_strdup(parent);
	commit(rig, &edit);
}

struct ledger *policy_ledger(const struct rig *rig, const char *account)
{
	const struct cluster *cluster = rig_cluster(rig);

	return assoc_ledger(cluster, assoc_find(registry_of(cluster), account, NULL, NULL));
}
