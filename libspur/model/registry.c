#include "model/registry.h"

#include "base/text.h"

#define RECORD struct account
static const struct field account_fields[] = {
	FIELD(1, name),
	FIELD(2, description),
	FIELD(3, organization),
	FIELD(4, coordinators),
};
#undef RECORD
DEFINE_RECORD(account);

#define RECORD struct person
static const struct field person_fields[] = {
	FIELD(1, name),
	OPTIONAL(2, user_id),
	FIELD(3, admin_level),
	FIELD(4, default_account),
};
#undef RECORD
DEFINE_RECORD(person);

#define RECORD struct assoc
static const struct field assoc_fields[] = {
	FIELD(1, id),	     FIELD(2, account),	       FIELD(3, user),
	FIELD(4, partition), FIELD(5, parent),	       FIELD(6, comment),
	OPTIONAL(7, shares), OPTIONAL(8, priority),    OPTIONAL(9, default_qos_id),
	FIELD(10, qos_ids),  FIELD(11, added_qos_ids), FIELD(12, removed_qos_ids),
	LIST(13, caps, cap),
};
#undef RECORD
DEFINE_RECORD(assoc);

#define RECORD struct qos
static const struct field qos_fields[] = {
	FIELD(1, id),
	FIELD(2, name),
	FIELD(3, description),
	OPTIONAL(4, flags),
	OPTIONAL(5, priority),
	FIELD(6, preempt_ids),
	OPTIONAL(7, preempt_mode),
	OPTIONAL(8, grace_time),
	OPTIONAL(9, preempt_exempt_time),
	OPTIONAL(10, usage_factor),
	OPTIONAL(11, usage_thres),
	OPTIONAL(12, limit_factor),
	LIST(13, caps, cap),
};
#undef RECORD
DEFINE_RECORD(qos);

#define RECORD struct tres_id
static const struct field tres_id_fields[] = { FIELD(1, id), FIELD(2, name) };
#undef RECORD
DEFINE_RECORD(tres_id);

#define RECORD struct registry
static const struct field registry_fields[] = {
	LIST(1, accounts, account), LIST(2, people, person), LIST(3, assocs, assoc),
	LIST(4, qoses, qos),	    LIST(5, tres, tres_id),  FIELD(6, last_assoc_id),
	FIELD(7, last_qos_id),	    FIELD(8, cluster),	     FIELD(9, control_host),
	FIELD(10, control_port),
};
#undef RECORD
DEFINE_RECORD(registry);

struct qos qos_defaults(void)
{
	struct qos qos = qos_unset();

	qos.flags = qos.priority = qos.preempt_mode = qos.grace_time = 0;
	qos.usage_factor = 1;
	return qos;
}

/* Finding */

static int compare_names(const char *a, const char *b)
{
	return strcmp(text_or(a, ""), text_or(b, ""));
}

int account_compare(const void *a, const void *b)
{
	return compare_names(((const struct account *)a)->name, ((const struct account *)b)->name);
}

int person_compare(const void *a, const void *b)
{
	return compare_names(((const struct person *)a)->name, ((const struct person *)b)->name);
}

static int compare_owners(const void *a, const void *b)
{
	const struct assoc *first = a, *second = b;
	int order = compare_names(first->account, second->account);

	return order ? order : compare_names(first->user, second->user);
}

int assoc_compare(const void *a, const void *b)
{
	const struct assoc *first = a, *second = b;
	int order = compare_owners(a, b);

	return order ? order : compare_names(first->partition, second->partition);
}

#define SEARCH(vec, compare, ...)                                                                  \
	((vec)->count ? bsearch(&(__typeof__(*(vec)->items)){ __VA_ARGS__ }, (vec)->items,         \
				(vec)->count, sizeof(*(vec)->items), compare) :                    \
			NULL)

struct account *account_find(const struct registry *registry, const char *name)
{
	return SEARCH(&registry->accounts, account_compare, .name = (char *)name);
}

struct person *person_find(const struct registry *registry, const char *name)
{
	return SEARCH(&registry->people, person_compare, .name = (char *)name);
}

struct assoc *assoc_find(const struct registry *registry, const char *account, const char *user,
			 const char *partition)
{
	return SEARCH(&registry->assocs, assoc_compare, .account = (char *)account,
		      .user = (char *)user, .partition = (char *)partition);
}

struct assoc *assoc_find_any(const struct registry *registry, const char *account, const char *user)
{
	struct assoc *assoc = SEARCH(&registry->assocs, compare_owners, .account = (char *)account,
				     .user = (char *)user);

	while (assoc && assoc > registry->assocs.items && compare_owners(assoc - 1, assoc) == 0)
		assoc--;
	return assoc;
}

struct assoc *assoc_parent(const struct registry *registry, const struct assoc *assoc)
{
	const char *account = assoc->user ? assoc->account : assoc->parent;

	return account ? assoc_find(registry, account, NULL, NULL) : NULL;
}

struct qos *qos_find(const struct registry *registry, const char *name)
{
	VEC_FOREACH (qos, &registry->qoses)
		if (text_equal(qos->name, name))
			return qos;
	return NULL;
}

struct qos *qos_by_id(const struct registry *registry, uint32_t id)
{
	VEC_FOREACH (qos, &registry->qoses)
		if (qos->id == id)
			return qos;
	return NULL;
}

static const struct assoc *find_in(const struct registry *registry, const char *account,
				   const struct person *person, const char *partition)
{
	const struct assoc *assoc = assoc_find(registry, account, person->name, partition);

	return assoc ? assoc : assoc_find(registry, account, person->name, NULL);
}

const struct assoc *assoc_for_job(const struct registry *registry, const struct person *person,
				  const char *account, const char *partition, bool enforced)
{
	if (!person)
		return NULL;

	const struct assoc *assoc =
		find_in(registry, text_or(account, person->default_account), person, partition);

	/* Where any account is taken, one that is not the user's must not make a job free. */
	return assoc || enforced ? assoc :
				   find_in(registry, person->default_account, person, partition);
}

const char *tres_name_of(const struct registry *registry, uint32_t id)
{
	VEC_FOREACH (tres, &registry->tres)
		if (tres->id == id)
			return tres->name;
	return NULL;
}

uint32_t tres_id_of(const struct registry *registry, const char *name)
{
	VEC_FOREACH (tres, &registry->tres)
		if (text_equal(tres->name, name))
			return tres->id;
	return 0;
}

/* Inheriting */

#define LINEAGE_FOREACH(each, registry, first)                                                     \
	for (const struct assoc *each = (first); each; each = assoc_parent(registry, each))

bool assoc_is_under(const struct registry *registry, const struct assoc *assoc, const char *account)
{
	LINEAGE_FOREACH (each, registry, assoc)
		if (text_equal(each->account, account))
			return true;
	return false;
}

bool assoc_is_default(const struct registry *registry, const struct assoc *assoc)
{
	const struct person *person = assoc->user ? person_find(registry, assoc->user) : NULL;

	return person && text_equal(person->default_account, assoc->account);
}

bool person_coordinates(const struct registry *registry, const char *user, const char *account)
{
	LINEAGE_FOREACH (each, registry, assoc_find(registry, account, NULL, NULL)) {
		const struct account *above = account_find(registry, each->account);

		if (user && above && strings_contain(&above->coordinators, user))
			return true;
	}
	return false;
}

uint32_t assoc_priority(const struct registry *registry, const struct assoc *assoc)
{
	LINEAGE_FOREACH (each, registry, assoc)
		if (each->priority != NO_VAL)
			return each->priority;
	return 0;
}

uint32_t assoc_default_qos_id(const struct registry *registry, const struct assoc *assoc)
{
	LINEAGE_FOREACH (each, registry, assoc)
		if (each->default_qos_id != NO_VAL)
			return each->default_qos_id;
	return 0;
}

bool assoc_allows_qos(const struct registry *registry, const struct assoc *assoc, uint32_t qos_id)
{
	LINEAGE_FOREACH (each, registry, assoc) {
		if (numbers_contain(&each->added_qos_ids, qos_id))
			return true;
		if (numbers_contain(&each->removed_qos_ids, qos_id))
			return false;
		if (each->qos_ids.count > 0)
			return numbers_contain(&each->qos_ids, qos_id);
	}
	return false;
}

static int inherit_caps(struct caps *caps, const struct assoc *above)
{
	VEC_FOREACH (cap, &above->caps)
		if (cap->kind < CAP_KIND_COUNT && cap_types[cap->kind].scope != SCOPE_GROUP &&
		    caps_get(caps, cap->kind, cap->tres) == NO_CAP &&
		    caps_append(caps, cap->kind, cap->tres, cap->value) < 0)
			return -1;
	return 0;
}

int assoc_resolve(struct assoc *resolved, const struct registry *registry,
		  const struct assoc *assoc)
{
	if (record_merge(&assoc_record, resolved, assoc) < 0)
		return -1;
	resolved->priority = GIVEN_OR(assoc_priority(registry, assoc), assoc->priority);
	resolved->default_qos_id = GIVEN_OR(assoc_default_qos_id(registry, assoc), NO_VAL);
	resolved->qos_ids.count = resolved->added_qos_ids.count = 0;
	resolved->removed_qos_ids.count = 0;
	VEC_FOREACH (qos, &registry->qoses)
		if (assoc_allows_qos(registry, assoc, qos->id) &&
		    numbers_add(&resolved->qos_ids, qos->id) < 0)
			return -1;
	LINEAGE_FOREACH (above, registry, assoc_parent(registry, assoc))
		if (inherit_caps(&resolved->caps, above) < 0)
			return -1;
	return 0;
}
