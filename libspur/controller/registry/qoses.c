/* Adding, changing and removing QOS. */
#include <math.h>
#include <slurm/spur.h>

#include "base/text.h"
#include "controller/parts.h"
#include "controller/registry/editor.h"

enum {
	KNOWN_FLAGS = QOS_FLAG_PART_MIN_NODE | QOS_FLAG_PART_MAX_NODE | QOS_FLAG_PART_TIME_LIMIT |
		      QOS_FLAG_ENFORCE_USAGE_THRES | QOS_FLAG_NO_RESERVE | QOS_FLAG_REQ_RESV |
		      QOS_FLAG_DENY_LIMIT | QOS_FLAG_OVER_PART_QOS | QOS_FLAG_NO_DECAY |
		      QOS_FLAG_USAGE_FACTOR_SAFE | SPUR_QOS_FLAG_IDLE_FILL_PREEMPTABLE,
	LARGEST_FACTOR = 1000000,
};

static int set_flags(struct qos *qos, uint32_t change, struct error *err)
{
	uint32_t flags = change == INFINITE ? 0 : change & QOS_FLAG_BASE;

	if (change == NO_VAL)
		return 0;
	if (flags & ~KNOWN_FLAGS)
		return error_set(err, ESLURM_NOT_SUPPORTED, "Spur lacks the QOS flag %s",
				 flags & QOS_FLAG_RELATIVE ? "Relative" : "that was given");
	if (change == INFINITE || !(change & (QOS_FLAG_ADD | QOS_FLAG_REMOVE)))
		qos->flags = flags;
	else
		qos->flags = change & QOS_FLAG_ADD ? qos->flags | flags : qos->flags & ~flags;
	return 0;
}

static int set_factor(double *member, double value, double cleared, struct error *err)
{
	if (value > LARGEST_FACTOR)
		return error_set(err, EINVAL, "a factor may be at most %d", LARGEST_FACTOR);
	if (!isnan(value))
		*member = value < 0 ? cleared : value;
	return 0;
}

/* `seen` keeps a search through a dense graph linear. */
static bool reaches(const struct registry *registry, const struct qos *from, uint32_t id,
		    struct numbers *seen)
{
	VEC_FOREACH (next, &from->preempt_ids) {
		if (*next == id)
			return true;
		if (numbers_contain(seen, *next))
			continue;
		VEC_MUST_ADD(seen, *next);
		if (reaches(registry, qos_by_id(registry, *next), id, seen))
			return true;
	}
	return false;
}

static int set_victims(const struct editor *editor, struct qos *qos, const struct edit *edit,
		       struct error *err)
{
	SCOPED(qos_change) change = { 0 };
	SCOPED(numbers) seen = { 0 };

	if (qos_change_read(&change, editor, edit, err) < 0)
		return -1;
	if (change.replaces)
		qos->preempt_ids.count = 0;
	numbers_join(&qos->preempt_ids, &change.ids);
	numbers_join(&qos->preempt_ids, &change.added);
	numbers_drop(&qos->preempt_ids, &change.removed);
	if (reaches(&editor->registry, qos, qos->id, &seen))
		return error_set(err, ESLURM_QOS_PREEMPTION_LOOP, "%s would come to preempt itself",
				 qos->name);
	return 0;
}

static void set_numbers(struct qos *qos, const struct qos *changes)
{
	if (changes->priority != NO_VAL)
		qos->priority = GIVEN_OR(changes->priority, 0);
	if (changes->grace_time != NO_VAL)
		qos->grace_time = GIVEN_OR(changes->grace_time, 0);
	if (changes->preempt_mode != NO_VAL16)
		qos->preempt_mode = GIVEN_OR(changes->preempt_mode, 0);
	if (changes->preempt_exempt_time != NO_VAL)
		qos->preempt_exempt_time = MIN(changes->preempt_exempt_time, NO_VAL);
}

static int change_qos(struct editor *editor, struct qos *qos, const struct edit *edit,
		      struct error *err)
{
	const struct qos unset = qos_unset(), *changes = edit->qos ? edit->qos : &unset;

	if (set_flags(qos, changes->flags, err) < 0 || set_victims(editor, qos, edit, err) < 0 ||
	    set_factor(&qos->usage_factor, changes->usage_factor, 1, err) < 0 ||
	    set_factor(&qos->usage_thres, changes->usage_thres, unset.usage_thres, err) < 0 ||
	    set_factor(&qos->limit_factor, changes->limit_factor, unset.limit_factor, err) < 0 ||
	    editor_set_caps(editor, &qos->caps, &changes->caps, false, err) < 0)
		return -1;
	set_numbers(qos, changes);
	/* Descriptions arrive in lower case, which loading a dump should not force on normal's. */
	if (changes->description && strcasecmp(changes->description, qos->description) != 0)
		must_replace(&qos->description, changes->description);
	editor_note(editor, qos->name);
	return editor_set_usage(editor, edit, (struct ledger_key){ LEDGER_QOS, qos->id }, err);
}

int qoses_add(struct editor *editor, const struct edit *edit, struct error *err)
{
	struct registry *registry = &editor->registry;

	if (editor_require_operator(editor, "add a QOS", err) < 0)
		return -1;
	VEC_FOREACH (name, &edit->where->qoses) {
		if (editor_check_name(*name, err) < 0)
			return -1;
		if (qos_find(registry, *name))
			continue;

		struct qos *qos = MUST(VEC_PUSH(&registry->qoses));

		*qos = qos_defaults();
		qos->id = ++registry->last_qos_id;
		qos->name = must_strdup(*name);
		qos->description = must_strdup(*name);
		if (change_qos(editor, qos, edit, err) < 0)
			return -1;
	}
	return 0;
}

int qoses_modify(struct editor *editor, const struct edit *edit, struct error *err)
{
	if (editor_require_operator(editor, "change a QOS", err) < 0)
		return -1;
	VEC_FOREACH (qos, &editor->registry.qoses)
		if (criteria_match_qos(edit->where, qos) && change_qos(editor, qos, edit, err) < 0)
			return -1;
	return 0;
}

static int check_unused(const struct editor *editor, const struct qos *qos, struct error *err)
{
	VEC_FOREACH (assoc, &editor->registry.assocs)
		if (assoc->default_qos_id == qos->id)
			return error_set_as_slurm(err, ESLURM_NO_REMOVE_DEFAULT_QOS,
						  "%s is the Default QOS of %s%s%s", qos->name,
						  text_or(assoc->user, ""),
						  assoc->user ? " in " : "", assoc->account);
	VEC_FOREACH (part, &editor->cluster->parts)
		if (text_equal((*part)->partition.qos_char, qos->name))
			return error_set(err, ESLURM_INVALID_QOS,
					 "%s is the QOS of the partition %s", qos->name,
					 (*part)->partition.name);
	if (text_equal(qos->name, NORMAL_QOS))
		return error_set(err, ESLURM_INVALID_QOS,
				 "normal serves every job that has no other");
	return 0;
}

static void forget(struct registry *registry, const struct numbers *ids)
{
	VEC_FOREACH (qos, &registry->qoses)
		numbers_drop(&qos->preempt_ids, ids);
	VEC_FOREACH (assoc, &registry->assocs) {
		numbers_drop(&assoc->qos_ids, ids);
		numbers_drop(&assoc->added_qos_ids, ids);
		numbers_drop(&assoc->removed_qos_ids, ids);
	}
}

int qoses_remove(struct editor *editor, const struct edit *edit, struct error *err)
{
	struct registry *registry = &editor->registry;
	SCOPED(numbers) ids = { 0 };

	if (editor_require_operator(editor, "remove a QOS", err) < 0)
		return -1;
	for (size_t i = registry->qoses.count; i-- > 0;) {
		struct qos *qos = &registry->qoses.items[i];

		if (!criteria_match_qos(edit->where, qos))
			continue;
		if (check_unused(editor, qos, err) < 0)
			return -1;
		editor_note(editor, qos->name);
		VEC_MUST_ADD(&ids, qos->id);
		qos_clear(qos);
		VEC_REMOVE(&registry->qoses, i);
	}
	forget(registry, &ids);
	return 0;
}
