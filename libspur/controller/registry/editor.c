#include "controller/registry/editor.h"

#include <ctype.h>
#include <math.h>

#include "base/text.h"

/* docs/accounting.md states them. */
enum { MOST_ASSOCS = 200000, MOST_QOSES = 4096, MOST_TRES = 1024, DEEPEST_TREE = 64 };

struct editor editor_open(const struct cluster *cluster, const struct request *request)
{
	const struct person *caller = person_of(cluster, request->caller->uid);
	struct editor editor = { cluster, request->role, caller ? caller->name : NULL };

	must_succeed(record_merge(&registry_record, &editor.registry, registry_of(cluster)));
	must_replace(&editor.registry.cluster, cluster->config->cluster_name);
	if (cluster->config->controller_addresses.count > 0)
		must_replace(&editor.registry.control_host,
			     cluster->config->controller_addresses.items[0]);
	editor.registry.control_port = cluster->config->controller_port;
	return editor;
}

void editor_clear(struct editor *editor)
{
	registry_clear(&editor->registry);
	edit_report_clear(&editor->report);
	vec_release(&editor->usages);
}

/* Rights */

int editor_require_operator(const struct editor *editor, const char *what, struct error *err)
{
	if (editor->role >= ROLE_OPERATOR)
		return 0;
	return error_set(err, ESLURM_ACCESS_DENIED, "only an operator may %s", what);
}

int editor_require_coordinator(const struct editor *editor, const char *account, struct error *err)
{
	if (editor->role >= ROLE_OPERATOR ||
	    person_coordinates(&editor->registry, editor->caller, account))
		return 0;
	return error_set(err, ESLURM_ACCESS_DENIED,
			 "only an operator or a coordinator of %s may do that",
			 text_or(account, ROOT_ACCOUNT));
}

/* Parts of an edit */

int editor_check_name(const char *name, struct error *err)
{
	if (request_check_name(name, ESLURM_BAD_NAME, err) < 0)
		return error_wrap(err, "'%.60s'", name);
	if (strpbrk(name, "/:|='\"") || strchr("+-", *name))
		return error_set(err, ESLURM_BAD_NAME,
				 "'%s': a name has none of /:|='\" and begins with no sign", name);
	return 0;
}

void editor_note(struct editor *editor, const char *name)
{
	must_succeed(strings_add(&editor->report.names, name));
}

void editor_note_assoc(struct editor *editor, const struct assoc *assoc)
{
	SCOPED(buffer) text = { 0 };

	buffer_printf(&text, "C = %-10s A = %-*s", editor->registry.cluster, assoc->user ? 20 : 0,
		      assoc->account);
	if (assoc->user)
		buffer_printf(&text, " U = %-*s", assoc->partition ? 9 : 0, assoc->user);
	if (assoc->partition)
		buffer_printf(&text, " P = %s", assoc->partition);
	must_succeed(strings_add(&editor->report.assocs, buffer_text(&text)));
}

int editor_set_usage(struct editor *editor, const struct edit *edit, struct ledger_key key,
		     struct error *err)
{
	if (isnan(edit->raw_usage))
		return 0;
	if (editor_require_operator(editor, "set RawUsage", err) < 0)
		return -1;
	if (edit->raw_usage < 0 || isinf(edit->raw_usage))
		return error_set(err, EINVAL, "RawUsage is a number from 0 up");
	VEC_MUST_ADD(&editor->usages, (struct usage_setting){ key, edit->raw_usage });
	return 0;
}

static int check_cap(const struct editor *editor, const struct cap *cap, bool of_assoc,
		     struct error *err)
{
	const struct cap_type *type = cap->kind < CAP_KIND_COUNT ? &cap_types[cap->kind] : NULL;

	if (!type || (of_assoc && !type->assoc_name) || (cap->tres && !type->is_per_tres) ||
	    (!cap->tres && type->is_per_tres && cap->value != NO_CAP))
		return error_set(err, EINVAL, "limit %u cannot be set in that way", cap->kind);
	if (cap->tres && !tres_id_of(&editor->registry, cap->tres))
		return error_set(err, ESLURM_INVALID_TRES, "no TRES known by type %s", cap->tres);
	return 0;
}

int editor_set_caps(const struct editor *editor, struct caps *caps, const struct caps *changes,
		    bool of_assoc, struct error *err)
{
	VEC_FOREACH (cap, changes)
		if (check_cap(editor, cap, of_assoc, err) < 0)
			return -1;
	must_succeed(caps_apply(caps, changes));
	return 0;
}

int qos_change_read(struct qos_change *change, const struct editor *editor, const struct edit *edit,
		    struct error *err)
{
	VEC_FOREACH (word, &edit->qos_list) {
		struct numbers *list = **word == '+' ? &change->added :
				       **word == '-' ? &change->removed :
						       &change->ids;
		const char *name = *word + (list != &change->ids);
		const struct qos *qos = qos_named(&editor->registry, name);

		change->replaces |= list == &change->ids;
		if (qos)
			VEC_MUST_ADD(list, qos->id);
		else if (**word)
			return error_set_as_slurm(err, ESLURM_INVALID_QOS,
						  "You gave a bad qos '%s'", name);
	}
	return 0;
}

void qos_change_clear(struct qos_change *change)
{
	numbers_clear(&change->ids);
	numbers_clear(&change->added);
	numbers_clear(&change->removed);
}

void numbers_join(struct numbers *numbers, const struct numbers *more)
{
	VEC_FOREACH (number, more)
		VEC_MUST_ADD(numbers, *number);
	numbers_sort_unique(numbers);
}

void numbers_drop(struct numbers *numbers, const struct numbers *unwanted)
{
	for (size_t i = numbers->count; i-- > 0;)
		if (numbers_contain(unwanted, numbers->items[i]))
			VEC_REMOVE(numbers, i);
}

void *rows_insert(struct vec *rows, const void *row, size_t size,
		  int (*compare)(const void *, const void *))
{
	size_t low = 0, high = rows->count;

	MUST(vec_grow(rows, size));
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare((char *)rows->items + middle * size, row) < 0)
			low = middle + 1;
		else
			high = middle;
	}

	char *place = (char *)rows->items + low * size;

	memmove(place + size, place, (rows->count - 1 - low) * size);
	return memcpy(place, row, size);
}

/* Whole edits */

static int tres_add(struct editor *editor, const struct edit *edit, struct error *err)
{
	if (editor_require_operator(editor, "add a TRES", err) < 0)
		return -1;
	VEC_FOREACH (name, &edit->where->ids) {
		if (!tres_name_is_valid(*name) || editor->registry.tres.count >= MOST_TRES)
			return error_set(err, ESLURM_INVALID_TRES, "cannot track '%.60s'", *name);
		if (registry_track(&editor->registry, *name))
			editor_note(editor, *name);
	}
	return 0;
}

static int check_size(const struct editor *editor, const struct edit *edit, struct error *err)
{
	const struct registry *registry = &editor->registry;
	const struct criteria *where = edit->where;
	double added = (double)MAX(where->accounts.count, 1) * MAX(where->users.count, 1) *
		       MAX(where->partitions.count, 1);
	uint32_t present =
		MAX(registry->assocs.count, MAX(registry->accounts.count, registry->people.count));

	if (present + added > MOST_ASSOCS ||
	    registry->qoses.count + where->qoses.count > MOST_QOSES)
		return error_set(err, E2BIG, "there may be at most %d associations and %d QOS",
				 MOST_ASSOCS, MOST_QOSES);
	return 0;
}

int editor_apply(struct editor *editor, const struct edit *edit, struct error *err)
{
	static edit_function *const functions[ENTITY_COUNT][EDIT_REMOVE + 1] = {
		[ENTITY_ACCOUNT] = { NULL, accounts_add, accounts_modify, accounts_remove },
		[ENTITY_USER] = { NULL, people_add, people_modify, people_remove },
		[ENTITY_ASSOC] = { NULL, NULL, assocs_modify, assocs_remove },
		[ENTITY_QOS] = { NULL, qoses_add, qoses_modify, qoses_remove },
		[ENTITY_COORDINATOR] = { NULL, coordinators_add, NULL, coordinators_remove },
		[ENTITY_TRES] = { NULL, tres_add },
	};

	edit_report_clear(&editor->report);
	if (edit->entity >= ENTITY_COUNT || edit->verb > EDIT_REMOVE || !edit->where ||
	    !functions[edit->entity][edit->verb])
		return error_set(err, ESLURM_NOT_SUPPORTED, "the controller knows no such edit");
	if (!criteria_match_cluster(edit->where, &editor->registry))
		return error_set(err, ESLURM_INVALID_CLUSTER_NAME,
				 "'%.60s' is not this cluster, which is '%s'",
				 edit->where->clusters.items[0], editor->registry.cluster);
	if (edit->verb == EDIT_ADD && check_size(editor, edit, err) < 0)
		return -1;
	return functions[edit->entity][edit->verb](editor, edit, err);
}

/* The whole registry */

static int check_depth(const struct registry *registry, const struct assoc *account,
		       struct error *err)
{
	const struct assoc *above = account;

	for (int depth = 0; above && depth < DEEPEST_TREE; depth++)
		above = assoc_parent(registry, above);
	if (!above)
		return 0;
	return error_set(err, ESLURM_INVALID_PARENT_ACCOUNT, "%s would be over %d accounts deep",
			 account->account, DEEPEST_TREE);
}

static int check_user_assoc(const struct registry *registry, const struct assoc *assoc,
			    struct error *err)
{
	const char *home = person_find(registry, assoc->user)->default_account;
	uint32_t qos_id = assoc_default_qos_id(registry, assoc);

	if (!assoc_find_any(registry, home, assoc->user))
		return error_set(err, ESLURM_NO_REMOVE_DEFAULT_ACCOUNT,
				 "%s would have associations, but none in the default account %s",
				 assoc->user, text_or(home, ""));
	if (qos_id && !assoc_allows_qos(registry, assoc, qos_id))
		return error_set(err, ESLURM_NO_REMOVE_DEFAULT_QOS, "%s in %s could not use %s",
				 assoc->user, assoc->account, qos_by_id(registry, qos_id)->name);
	return 0;
}

int editor_check(const struct editor *editor, struct error *err)
{
	const struct registry *registry = &editor->registry;

	VEC_FOREACH (assoc, &registry->assocs)
		if ((assoc->user ? check_user_assoc : check_depth)(registry, assoc, err) < 0)
			return -1;
	return 0;
}
