#include "model/registry_edit.h"

#include "base/text.h"

#define RECORD struct criteria
static const struct field criteria_fields[] = {
	FIELD(1, clusters),
	FIELD(2, accounts),
	FIELD(3, users),
	FIELD(4, partitions),
	FIELD(5, parents),
	FIELD(6, qoses),
	FIELD(7, default_qoses),
	FIELD(8, ids),
	FIELD(9, descriptions),
	FIELD(10, organizations),
	FIELD(11, default_accounts),
	FIELD(12, admin_level),
	FIELD(13, preempt_mode),
	FIELD(14, flags),
	FIELD(15, only_users),
};
#undef RECORD
DEFINE_RECORD(criteria);

#define RECORD struct edit
static const struct field edit_fields[] = {
	FIELD(1, verb),
	FIELD(2, entity),
	NESTED(3, where, criteria),
	NESTED(4, account, account),
	NESTED(5, person, person),
	NESTED(6, assoc, assoc),
	NESTED(7, qos, qos),
	FIELD(8, qos_list),
	OPTIONAL(9, raw_usage),
	FIELD(10, user_ids),
};
#undef RECORD
DEFINE_RECORD(edit);

static bool admits(const struct strings *list, const char *name)
{
	return list->count == 0 || strings_contain(list, text_or(name, ""));
}

static bool admits_id(const struct strings *list, uint32_t id)
{
	char text[16];

	return list->count == 0 ||
	       (snprintf(text, sizeof(text), "%u", id) && strings_contain(list, text));
}

struct qos *qos_named(const struct registry *registry, const char *word)
{
	struct qos *qos = qos_find(registry, word);
	uint64_t id;

	return qos || !text_to_number(word, UINT32_MAX, &id) ? qos : qos_by_id(registry, id);
}

bool criteria_match_cluster(const struct criteria *where, const struct registry *registry)
{
	VEC_FOREACH (name, &where->clusters)
		if (strcasecmp(*name, text_or(registry->cluster, "")) == 0)
			return true;
	return where->clusters.count == 0;
}

static bool has_matching_assoc(const struct criteria *where, const struct registry *registry,
			       const char *account, const char *user)
{
	if (!criteria_match_cluster(where, registry))
		return false;
	if ((user ? where->accounts.count : where->users.count) + where->partitions.count +
		    where->parents.count + where->qoses.count + where->default_qoses.count +
		    where->ids.count ==
	    0)
		return true;
	VEC_FOREACH (assoc, &registry->assocs)
		if ((user ? text_equal(assoc->user, user) : text_equal(assoc->account, account)) &&
		    criteria_match_assoc(where, registry, assoc))
			return true;
	return false;
}

bool criteria_match_account(const struct criteria *where, const struct registry *registry,
			    const struct account *account)
{
	return admits(&where->accounts, account->name) &&
	       admits(&where->descriptions, account->description) &&
	       admits(&where->organizations, account->organization) &&
	       has_matching_assoc(where, registry, account->name, NULL);
}

bool criteria_match_person(const struct criteria *where, const struct registry *registry,
			   const struct person *person)
{
	return admits(&where->users, person->name) &&
	       admits(&where->default_accounts, person->default_account) &&
	       (!where->admin_level || where->admin_level == person->admin_level) &&
	       has_matching_assoc(where, registry, NULL, person->name);
}

bool criteria_match_qos(const struct criteria *where, const struct qos *qos)
{
	return admits(&where->qoses, qos->name) && admits_id(&where->ids, qos->id) &&
	       admits(&where->descriptions, qos->description) &&
	       (!where->preempt_mode || (where->preempt_mode & qos->preempt_mode));
}

static bool match_place(const struct criteria *where, const struct registry *registry,
			const struct assoc *assoc)
{
	if (where->flags & ASSOC_COND_FLAG_SUB_ACCTS)
		VEC_FOREACH (account, &where->accounts)
			if (assoc_is_under(registry, assoc, *account))
				return true;
	return admits(&where->accounts, assoc->account);
}

static bool match_qos_rights(const struct criteria *where, const struct registry *registry,
			     const struct assoc *assoc)
{
	bool may_use = where->qoses.count == 0, by_default = where->default_qoses.count == 0;

	VEC_FOREACH (word, &where->qoses) {
		const struct qos *qos = qos_named(registry, *word);

		may_use |= qos && assoc_allows_qos(registry, assoc, qos->id);
	}
	VEC_FOREACH (word, &where->default_qoses) {
		const struct qos *qos = qos_named(registry, *word);

		by_default |= qos && assoc_default_qos_id(registry, assoc) == qos->id;
	}
	return may_use && by_default;
}

bool criteria_match_assoc(const struct criteria *where, const struct registry *registry,
			  const struct assoc *assoc)
{
	return admits(&where->users, assoc->user) && (assoc->user || !where->only_users) &&
	       match_place(where, registry, assoc) &&
	       admits(&where->partitions, assoc->partition) &&
	       admits(&where->parents, assoc->parent) && admits_id(&where->ids, assoc->id) &&
	       criteria_match_cluster(where, registry) &&
	       (!(where->flags & ASSOC_COND_FLAG_ONLY_DEFS) || assoc_is_default(registry, assoc)) &&
	       match_qos_rights(where, registry, assoc);
}
