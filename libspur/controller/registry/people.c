/* Adding, changing and removing accounts, users and coordinators. */
#include "base/text.h"
#include "controller/registry/editor.h"

/* Accounts */

static const char *parent_of(const struct editor *editor, const char *account)
{
	const struct assoc *assoc = assoc_find(&editor->registry, account, NULL, NULL);

	return assoc ? assoc->parent : NULL;
}

static void describe_account(struct account *account, const struct account *changes)
{
	if (changes && changes->description)
		must_replace(&account->description, changes->description);
	if (changes && changes->organization)
		must_replace(&account->organization, changes->organization);
}

int accounts_add(struct editor *editor, const struct edit *edit, struct error *err)
{
	const char *parent = text_or(edit->assoc ? edit->assoc->parent : NULL, ROOT_ACCOUNT);

	if (editor_require_coordinator(editor, parent, err) < 0)
		return error_set_as_slurm(err, ESLURM_ACCESS_DENIED,
					  "Only admins/operators/coordinators can add accounts");
	VEC_FOREACH (name, &edit->where->accounts) {
		if (editor_check_name(*name, err) < 0)
			return -1;
		if (!account_find(&editor->registry, *name)) {
			struct account account = {
				must_strdup(*name), must_strdup(*name),
				must_strdup(text_equal(parent, ROOT_ACCOUNT) ? *name : parent)
			};

			describe_account(&account, edit->account);
			ROWS_INSERT(&editor->registry.accounts, &account, account_compare);
			editor_note(editor, *name);
		}
		if (edit->assoc && assoc_add(editor, edit, *name, NULL, NULL, err) < 0)
			return -1;
	}
	return 0;
}

int accounts_modify(struct editor *editor, const struct edit *edit, struct error *err)
{
	VEC_FOREACH (account, &editor->registry.accounts) {
		if (!criteria_match_account(edit->where, &editor->registry, account))
			continue;
		if (editor_require_coordinator(editor, parent_of(editor, account->name), err) < 0)
			return -1;
		describe_account(account, edit->account);
		editor_note(editor, account->name);
	}
	return 0;
}

void account_drop(struct editor *editor, const char *name)
{
	struct account *account = account_find(&editor->registry, name);

	if (!account)
		return;
	editor_note(editor, name);
	account_clear(account);
	VEC_REMOVE(&editor->registry.accounts, account - editor->registry.accounts.items);
}

int accounts_remove(struct editor *editor, const struct edit *edit, struct error *err)
{
	SCOPED(criteria) chosen = criteria_unset();

	VEC_FOREACH (account, &editor->registry.accounts) {
		if (!criteria_match_account(edit->where, &editor->registry, account))
			continue;
		if (editor_require_coordinator(editor, parent_of(editor, account->name), err) < 0)
			return -1;
		must_succeed(strings_add(&chosen.accounts, account->name));
	}
	if (chosen.accounts.count > 0 && assocs_remove_matching(editor, &chosen, err) < 0)
		return -1;
	VEC_FOREACH (name, &chosen.accounts)
		account_drop(editor, *name);
	return 0;
}

/* Users */

/* Nobody gives or takes a rank above their own. */
static int require_rank(const struct editor *editor, uint16_t level, struct error *err)
{
	if (editor->role >=
	    (level == SLURMDB_ADMIN_SUPER_USER ? ROLE_ADMINISTRATOR : ROLE_OPERATOR))
		return 0;
	return error_set(err, ESLURM_ACCESS_DENIED, "only an %s may do that to a user",
			 level == SLURMDB_ADMIN_SUPER_USER ? "administrator" : "operator");
}

static int set_level(const struct editor *editor, struct person *person, uint16_t level,
		     struct error *err)
{
	if (level == SLURMDB_ADMIN_NOTSET || level == person->admin_level)
		return 0;
	if (level > SLURMDB_ADMIN_SUPER_USER)
		return error_set(err, EINVAL, "%u is no AdminLevel", level);
	if (require_rank(editor, MAX(level, person->admin_level), err) < 0)
		return -1;
	person->admin_level = level;
	return 0;
}

/* The system may have come to know the name, or have renumbered it. */
static void refresh_id(struct person *person, const struct edit *edit)
{
	for (uint32_t i = 0; i < edit->user_ids.count; i++)
		if (text_equal(edit->where->users.items[i], person->name))
			person->user_id = edit->user_ids.items[i];
}

static int add_assocs_of(struct editor *editor, const struct edit *edit, const char *user,
			 struct error *err)
{
	const struct strings *partitions = &edit->where->partitions;

	VEC_FOREACH (account, &edit->where->accounts)
		for (uint32_t i = 0; i < MAX(partitions->count, 1); i++)
			if (assoc_add(editor, edit, *account, user,
				      partitions->count ? text_or(partitions->items[i], NULL) :
							  NULL,
				      err) < 0)
				return -1;
	return 0;
}

static int add_person(struct editor *editor, const struct edit *edit, const char *name,
		      struct error *err)
{
	const struct person unset = person_unset(), *wish = edit->person ? edit->person : &unset;
	const struct strings *accounts = &edit->where->accounts;
	struct person *person = person_find(&editor->registry, name);

	if (!person) {
		struct person fresh = { must_strdup(name), NO_VAL, SLURMDB_ADMIN_NONE };

		person = ROWS_INSERT(&editor->registry.people, &fresh, person_compare);
		editor_note(editor, name);
	}
	refresh_id(person, edit);

	bool has_home = assoc_find_any(&editor->registry, person->default_account, name);

	if (wish->default_account && (!has_home || editor->role >= ROLE_OPERATOR))
		must_replace(&person->default_account, wish->default_account);
	else if (!has_home && accounts->count > 0)
		must_replace(&person->default_account, accounts->items[0]);
	if (set_level(editor, person, wish->admin_level, err) < 0)
		return -1;
	return edit->assoc ? add_assocs_of(editor, edit, name, err) : 0;
}

int people_add(struct editor *editor, const struct edit *edit, struct error *err)
{
	if ((!edit->assoc || edit->where->accounts.count == 0) &&
	    editor_require_operator(editor, "add a user who has no account", err) < 0)
		return -1;
	VEC_FOREACH (account, &edit->where->accounts)
		if (editor_require_coordinator(editor, *account, err) < 0)
			return -1;
	VEC_FOREACH (name, &edit->where->users)
		if (editor_check_name(*name, err) < 0 || add_person(editor, edit, *name, err) < 0)
			return -1;
	return 0;
}

static int change_person(struct editor *editor, struct person *person, const struct edit *edit,
			 struct error *err)
{
	const char *home = edit->person ? edit->person->default_account : NULL;

	if (!text_equal(person->name, editor->caller) &&
	    editor_require_operator(editor, "change another user", err) < 0)
		return -1;
	if (edit->person && set_level(editor, person, edit->person->admin_level, err) < 0)
		return -1;
	if (home && !assoc_find_any(&editor->registry, home, person->name))
		return error_set(err, ESLURM_INVALID_ASSOC, "%s has no association in '%s'",
				 person->name, home);
	if (home)
		must_replace(&person->default_account, home);
	refresh_id(person, edit);
	editor_note(editor, person->name);
	return 0;
}

int people_modify(struct editor *editor, const struct edit *edit, struct error *err)
{
	VEC_FOREACH (person, &editor->registry.people)
		if (criteria_match_person(edit->where, &editor->registry, person) &&
		    change_person(editor, person, edit, err) < 0)
			return -1;
	return 0;
}

static bool dismiss(struct account *account, const char *user)
{
	VEC_FOREACH (name, &account->coordinators) {
		if (text_equal(*name, user)) {
			free(*name);
			VEC_REMOVE(&account->coordinators, name - account->coordinators.items);
			return true;
		}
	}
	return false;
}

void person_drop(struct editor *editor, const char *name)
{
	struct person *person = person_find(&editor->registry, name);

	if (!person)
		return;
	editor_note(editor, name);
	VEC_FOREACH (account, &editor->registry.accounts)
		dismiss(account, name);
	person_clear(person);
	VEC_REMOVE(&editor->registry.people, person - editor->registry.people.items);
}

int people_remove(struct editor *editor, const struct edit *edit, struct error *err)
{
	SCOPED(criteria) chosen = criteria_unset();

	VEC_FOREACH (person, &editor->registry.people) {
		if (!criteria_match_person(edit->where, &editor->registry, person))
			continue;
		if (require_rank(editor, person->admin_level, err) < 0)
			return -1;
		must_succeed(strings_add(&chosen.users, person->name));
	}
	if (chosen.users.count > 0 && assocs_remove_matching(editor, &chosen, err) < 0)
		return -1;
	VEC_FOREACH (name, &chosen.users)
		person_drop(editor, *name);
	return 0;
}

/* Coordinators */

static void note_coordinator(struct editor *editor, const char *user, const char *account)
{
	AUTO_FREE char *text = MUST(text_format("U = %-9s A = %s", user, account));

	editor_note(editor, text);
}

int coordinators_add(struct editor *editor, const struct edit *edit, struct error *err)
{
	VEC_FOREACH (name, &edit->where->accounts) {
		struct account *account = account_find(&editor->registry, *name);

		if (!account)
			return error_set(err, ESLURM_INVALID_ACCOUNT, "there is no account '%s'",
					 *name);
		if (editor_require_coordinator(editor, *name, err) < 0)
			return -1;
		VEC_FOREACH (user, &edit->where->users) {
			if (!person_find(&editor->registry, *user))
				return error_set(err, ESLURM_USER_ID_UNKNOWN,
						 "accounting has no user '%s'", *user);
			if (strings_contain(&account->coordinators, *user))
				continue;
			must_succeed(strings_add(&account->coordinators, *user));
			note_coordinator(editor, *user, *name);
		}
	}
	return 0;
}

int coordinators_remove(struct editor *editor, const struct edit *edit, struct error *err)
{
	const struct strings *users = &edit->where->users, *accounts = &edit->where->accounts;

	VEC_FOREACH (account, &editor->registry.accounts) {
		for (size_t i = account->coordinators.count; i-- > 0;) {
			const char *user = account->coordinators.items[i];

			if ((accounts->count > 0 && !strings_contain(accounts, account->name)) ||
			    (users->count > 0 && !strings_contain(users, user)))
				continue;
			if (editor_require_coordinator(editor, account->name, err) < 0)
				return -1;
			note_coordinator(editor, user, account->name);
			dismiss(account, user);
		}
	}
	return 0;
}
