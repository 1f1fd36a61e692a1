/* Adding, changing, moving and removing associations. */
#include "base/text.h"
#include "controller/registry/editor.h"

/* A coordinator manages what lies beneath an account, and not the account's own limits. */
static int require_manager(const struct editor *editor, const struct assoc *assoc,
			   struct error *err)
{
	return editor_require_coordinator(editor, assoc->user ? assoc->account : assoc->parent,
					  err);
}

/* A coordinator hands down no more than the account itself has. */
static int check_against_parent(const struct editor *editor, const struct assoc *assoc,
				const struct caps *caps, const struct qos_change *change,
				struct error *err)
{
	const struct registry *registry = &editor->registry;
	SCOPED(assoc) parent = assoc_unset();

	if (editor->role >= ROLE_OPERATOR)
		return 0;
	must_succeed(assoc_resolve(&parent, registry, assoc_parent(registry, assoc)));
	VEC_FOREACH (cap, caps)
		if (cap->value != NO_CAP &&
		    cap->value > caps_get(&parent.caps, cap->kind, cap->tres))
			return error_code(err, ESLURM_COORD_NO_INCREASE_JOB_LIMIT);
	VEC_FOREACH (qos, &registry->qoses)
		if ((numbers_contain(&change->ids, qos->id) ||
		     numbers_contain(&change->added, qos->id)) &&
		    !numbers_contain(&parent.qos_ids, qos->id))
			return error_set(err, ESLURM_ACCESS_DENIED,
					 "the account %s has no QOS %s for a coordinator to grant",
					 parent.account, qos->name);
	return 0;
}

static void change_qos(struct assoc *assoc, const struct qos_change *change)
{
	if (change->replaces) {
		assoc->qos_ids.count = assoc->added_qos_ids.count = 0;
		assoc->removed_qos_ids.count = 0;
		numbers_join(&assoc->qos_ids, &change->ids);
	}
	numbers_drop(&assoc->removed_qos_ids, &change->added);
	numbers_drop(&assoc->added_qos_ids, &change->removed);
	if (assoc->qos_ids.count == 0) {
		numbers_join(&assoc->added_qos_ids, &change->added);
		numbers_join(&assoc->removed_qos_ids, &change->removed);
		return;
	}
	numbers_join(&assoc->qos_ids, &change->added);
	numbers_drop(&assoc->qos_ids, &change->removed);
}

static int find_parent(const struct editor *editor, const char *name, struct error *err)
{
	if (assoc_find(&editor->registry, name, NULL, NULL))
		return 0;
	return error_set_as_slurm(err, ESLURM_INVALID_PARENT_ACCOUNT,
				  "No parent account '%s' on cluster '%s'", name,
				  editor->registry.cluster);
}

static int move(struct editor *editor, struct assoc *assoc, const char *parent, struct error *err)
{
	const struct registry *registry = &editor->registry;

	if (!parent || assoc->user || text_equal(parent, assoc->parent))
		return 0;
	if (find_parent(editor, parent, err) < 0 ||
	    editor_require_coordinator(editor, parent, err) < 0)
		return -1;
	if (assoc_is_under(registry, assoc_find(registry, parent, NULL, NULL), assoc->account))
		return error_set(err, ESLURM_INVALID_PARENT_ACCOUNT, "%s would lie beneath itself",
				 assoc->account);
	must_replace(&assoc->parent, parent);
	return 0;
}

static void set_number(uint32_t *member, uint32_t value, uint32_t cleared)
{
	if (value != NO_VAL)
		*member = value == INFINITE ? cleared : value;
}

static int change_assoc(struct editor *editor, struct assoc *assoc, const struct edit *edit,
			struct error *err)
{
	const struct assoc unset = assoc_unset(), *changes = edit->assoc ? edit->assoc : &unset;
	SCOPED(qos_change) change = { 0 };

	if (require_manager(editor, assoc, err) < 0 ||
	    qos_change_read(&change, editor, edit, err) < 0 ||
	    move(editor, assoc, changes->parent, err) < 0 ||
	    check_against_parent(editor, assoc, &changes->caps, &change, err) < 0 ||
	    editor_set_caps(editor, &assoc->caps, &changes->caps, true, err) < 0)
		return -1;
	if (changes->default_qos_id < NO_VAL &&
	    !qos_by_id(&editor->registry, changes->default_qos_id))
		return error_set(err, ESLURM_INVALID_QOS, "no QOS has the id %u",
				 changes->default_qos_id);
	set_number(&assoc->shares, changes->shares, 1);
	set_number(&assoc->priority, changes->priority, NO_VAL);
	set_number(&assoc->default_qos_id, changes->default_qos_id, NO_VAL);
	if (changes->comment)
		must_replace(&assoc->comment, text_or(changes->comment, NULL));
	change_qos(assoc, &change);
	editor_note_assoc(editor, assoc);
	return editor_set_usage(editor, edit, (struct ledger_key){ LEDGER_ASSOC, assoc->id }, err);
}

int assoc_add(struct editor *editor, const struct edit *edit, const char *account, const char *user,
	      const char *partition, struct error *err)
{
	struct registry *registry = &editor->registry;
	const char *parent = user ? NULL : text_or(edit->assoc->parent, ROOT_ACCOUNT);

	if (assoc_find(registry, account, user, partition))
		return 0;
	if (user && !assoc_find(registry, account, NULL, NULL))
		return error_set(err, ESLURM_INVALID_ACCOUNT, "there is no account '%s'", account);
	if ((parent && find_parent(editor, parent, err) < 0) ||
	    (partition && request_check_name(partition, ESLURM_INVALID_PARTITION_NAME, err) < 0))
		return -1;

	struct assoc assoc = assoc_unset();

	assoc.id = ++registry->last_assoc_id;
	assoc.account = must_strdup(account);
	assoc.user = must_strdup(user);
	assoc.partition = must_strdup(partition);
	assoc.parent = must_strdup(parent);
	assoc.shares = 1;
	return change_assoc(editor, ROWS_INSERT(&registry->assocs, &assoc, assoc_compare), edit,
			    err);
}

/* Where in the list the matches must lie, so that loading a large file is not quadratic. */
static struct assoc *first_candidate(const struct registry *registry, const struct criteria *where,
				     const char **only_account)
{
	bool is_narrow = where->accounts.count == 1 && !(where->flags & ASSOC_COND_FLAG_SUB_ACCTS);

	*only_account = is_narrow ? where->accounts.items[0] : NULL;
	return is_narrow ? assoc_find(registry, *only_account, NULL, NULL) : registry->assocs.items;
}

int assocs_modify(struct editor *editor, const struct edit *edit, struct error *err)
{
	const struct registry *registry = &editor->registry;
	const struct criteria *where = edit->where;
	/* As in Slurm, users are touched only by a condition that speaks of them. */
	bool with_users = where->only_users || where->users.count || where->ids.count;
	const char *only_account;

	for (struct assoc *assoc = first_candidate(registry, where, &only_account);
	     assoc && assoc < registry->assocs.items + registry->assocs.count &&
	     (!only_account || text_equal(assoc->account, only_account));
	     assoc++)
		if ((with_users || !assoc->user) && criteria_match_assoc(where, registry, assoc) &&
		    change_assoc(editor, assoc, edit, err) < 0)
			return -1;
	return 0;
}

/* Removing */

static bool is_doomed(const struct registry *registry, const struct criteria *where,
		      const struct assoc *assoc)
{
	for (; assoc; assoc = assoc_parent(registry, assoc))
		if (criteria_match_assoc(where, registry, assoc))
			return true;
	return false;
}

static int check_removal(const struct editor *editor, const struct assoc *assoc, struct error *err)
{
	const struct ledger *ledger = assoc_ledger(editor->cluster, assoc);

	if (!assoc->user && !assoc->parent)
		return error_set(err, ESLURM_ACCESS_DENIED, "the account root cannot be removed");
	if (require_manager(editor, assoc, err) < 0)
		return -1;
	if (ledger && ledger->submitted > 0)
		return error_set(err, ESLURM_JOBS_RUNNING_ON_ASSOC,
				 "%s%s%s has %u that have not ended", text_or(assoc->user, ""),
				 assoc->user ? " in " : "", assoc->account, ledger->submitted);
	return 0;
}

static bool has_assocs(const struct registry *registry, const struct person *person)
{
	VEC_FOREACH (account, &registry->accounts)
		if (assoc_find_any(registry, account->name, person->name))
			return true;
	return false;
}

static void drop_owner(struct editor *editor, const struct assoc *removed)
{
	const struct person *person = person_find(&editor->registry, removed->user);

	if (!removed->user)
		account_drop(editor, removed->account);
	/* A coordinator must not be able to strip an operator of that rank. */
	else if (person && !has_assocs(&editor->registry, person) &&
		 person->admin_level == SLURMDB_ADMIN_NONE)
		person_drop(editor, removed->user);
}

int assocs_remove_matching(struct editor *editor, const struct criteria *where, struct error *err)
{
	struct registry *registry = &editor->registry;
	SCOPED(numbers) doomed = { 0 };

	VEC_FOREACH (assoc, &registry->assocs) {
		if (!is_doomed(registry, where, assoc))
			continue;
		if (check_removal(editor, assoc, err) < 0)
			return -1;
		editor_note_assoc(editor, assoc);
		VEC_MUST_ADD(&doomed, assoc - registry->assocs.items);
	}
	while (doomed.count > 0) {
		uint32_t index = doomed.items[--doomed.count];
		SCOPED(assoc) removed = registry->assocs.items[index];

		VEC_REMOVE(&registry->assocs, index);
		drop_owner(editor, &removed);
	}
	return 0;
}

int assocs_remove(struct editor *editor, const struct edit *edit, struct error *err)
{
	return assocs_remove_matching(editor, edit->where, err);
}
