/* From the registry to the structs of slurmdb.h. */
#include <math.h>
#include <slurm/spur_compat.h>

#include "api/db.h"
#include "base/text.h"

#define NEW(exchange, type) ((type *)exchange_got(exchange, calloc(1, sizeof(type))))

static char *export_tres_caps(struct exchange *exchange, const struct caps *caps,
			      enum cap_kind kind)
{
	struct buffer text = { 0 };

	VEC_FOREACH (tres, &exchange->registry.tres) {
		uint64_t cap = caps_get(caps, kind, tres->name);

		if (cap != NO_CAP)
			buffer_printf(&text, "%s%u=%" PRIu64, text.size ? "," : "", tres->id, cap);
	}
	return text.size || text.failed ? exchange_got(exchange, buffer_take_text(&text)) : NULL;
}

static void export_caps(struct exchange *exchange, void *rec, const struct caps *caps, bool of_qos)
{
	for (enum cap_kind kind = 0; kind < CAP_KIND_COUNT; kind++) {
		void *place = cap_place_in(rec, kind, of_qos);

		if (place && cap_types[kind].is_per_tres)
			((struct tres_limit *)place)->text = export_tres_caps(exchange, caps, kind);
		else if (place)
			*(uint32_t *)place = MIN(caps_get(caps, kind, NULL), INFINITE);
	}
}

static void add_ids(struct exchange *exchange, list_t *list, const char *sign,
		    const struct numbers *ids)
{
	VEC_FOREACH (id, ids)
		exchange_append(exchange, list, text_format("%s%u", sign, *id), free);
}

/* Associations */

/* "/science/physics/0-alice/short/" */
static void put_lineage(struct buffer *out, const struct registry *registry,
			const struct assoc *assoc)
{
	const struct assoc *parent = assoc_parent(registry, assoc);

	if (parent) {
		put_lineage(out, registry, parent);
		buffer_printf(out, "%s%s", assoc->user ? "0-" : "",
			      text_or(assoc->user, assoc->account));
	}
	if (assoc->partition)
		buffer_printf(out, "/%s", assoc->partition);
	buffer_putc(out, '/');
}

static void export_place(struct exchange *exchange, slurmdb_assoc_rec_t *rec,
			 const struct assoc *assoc)
{
	const struct registry *registry = &exchange->registry;
	const struct assoc *parent = assoc_parent(registry, assoc);
	const struct person *person = assoc->user ? person_find(registry, assoc->user) : NULL;
	struct buffer lineage = { 0 };

	put_lineage(&lineage, registry, assoc);
	rec->lineage = exchange_got(exchange, buffer_take_text(&lineage));
	rec->id = assoc->id;
	rec->cluster = exchange_strdup(exchange, registry->cluster);
	rec->acct = exchange_strdup(exchange, assoc->account);
	rec->user = exchange_strdup(exchange, assoc->user);
	rec->partition = exchange_strdup(exchange, assoc->partition);
	rec->parent_acct = exchange_strdup(exchange, assoc->parent);
	rec->parent_id = parent ? parent->id : 0;
	rec->uid = person ? person->user_id : NO_VAL;
	rec->is_def = assoc_is_default(registry, assoc);
}

slurmdb_assoc_rec_t *export_assoc(struct exchange *exchange, const struct assoc *assoc,
				  uint32_t flags)
{
	slurmdb_assoc_rec_t *rec = NEW(exchange, slurmdb_assoc_rec_t);
	SCOPED(assoc) resolved = assoc_unset();
	const struct assoc *limits = flags & ASSOC_COND_FLAG_WOPL ? assoc : &resolved;
	const struct assoc *rights = flags & ASSOC_COND_FLAG_RAW_QOS ? assoc : limits;

	if (!rec)
		return NULL;
	exchange_check(exchange, assoc_resolve(&resolved, &exchange->registry, assoc));
	export_place(exchange, rec, assoc);
	rec->comment = exchange_strdup(exchange, assoc->comment);
	rec->shares_raw = assoc->shares;
	rec->priority = limits->priority == NO_VAL ? INFINITE : limits->priority;
	rec->def_qos_id = GIVEN_OR(limits->default_qos_id, 0);
	export_caps(exchange, rec, &limits->caps, false);
	rec->qos_list = exchange_got(exchange, slurm_list_create(free));
	add_ids(exchange, rec->qos_list, "", &rights->qos_ids);
	add_ids(exchange, rec->qos_list, "+", &rights->added_qos_ids);
	add_ids(exchange, rec->qos_list, "-", &rights->removed_qos_ids);
	return rec;
}

/* By lineage, in which the end of a name comes before anything that could continue it. */
int assoc_rec_compare(void *a, void *b)
{
	const unsigned char *first =
		(const void *)text_or((*(slurmdb_assoc_rec_t **)a)->lineage, "");
	const unsigned char *second =
		(const void *)text_or((*(slurmdb_assoc_rec_t **)b)->lineage, "");

	while (*first && *first == *second)
		first++, second++;
	return COMPARE(*first == '/' ? 1 : *first, *second == '/' ? 1 : *second);
}

list_t *export_assocs(struct exchange *exchange, const struct criteria *where, const char *account,
		      const char *user)
{
	const struct registry *registry = exchange_registry(exchange);
	list_t *list = exchange_got(exchange, slurm_list_create(slurmdb_destroy_assoc_rec));

	VEC_FOREACH (assoc, &registry->assocs)
		if ((!account || text_equal(assoc->account, account)) &&
		    (!user || text_equal(assoc->user, user)) &&
		    criteria_match_assoc(where, registry, assoc))
			exchange_append(exchange, list, export_assoc(exchange, assoc, where->flags),
					slurmdb_destroy_assoc_rec);
	if (list)
		slurm_list_sort(list, assoc_rec_compare);
	return list;
}

/* Accounts and users */

static void add_coordinator(struct exchange *exchange, list_t *list, const struct account *account,
			    const char *user, const char *name)
{
	if (!person_coordinates(&exchange->registry, user, account->name))
		return;

	slurmdb_coord_rec_t *rec = NEW(exchange, slurmdb_coord_rec_t);

	if (rec)
		*rec = (slurmdb_coord_rec_t){ exchange_strdup(exchange, name),
					      strings_contain(&account->coordinators, user) };
	exchange_append(exchange, list, rec, slurmdb_destroy_coord_rec);
}

slurmdb_account_rec_t *export_account(struct exchange *exchange, const struct account *account,
				      bool with_coordinators)
{
	slurmdb_account_rec_t *rec = NEW(exchange, slurmdb_account_rec_t);

	if (!rec)
		return NULL;
	rec->name = exchange_strdup(exchange, account->name);
	rec->description = exchange_strdup(exchange, account->description);
	rec->organization = exchange_strdup(exchange, account->organization);
	if (!with_coordinators)
		return rec;
	rec->coordinators = exchange_got(exchange, slurm_list_create(slurmdb_destroy_coord_rec));
	VEC_FOREACH (person, &exchange->registry.people)
		add_coordinator(exchange, rec->coordinators, account, person->name, person->name);
	return rec;
}

slurmdb_user_rec_t *export_user(struct exchange *exchange, const struct person *person,
				bool with_coordinators)
{
	slurmdb_user_rec_t *rec = NEW(exchange, slurmdb_user_rec_t);

	if (!rec)
		return NULL;
	rec->name = exchange_strdup(exchange, person->name);
	rec->default_acct = exchange_strdup(exchange, person->default_account);
	rec->admin_level = person->admin_level;
	rec->uid = person->user_id;
	if (!with_coordinators)
		return rec;
	rec->coord_accts = exchange_got(exchange, slurm_list_create(slurmdb_destroy_coord_rec));
	VEC_FOREACH (account, &exchange->registry.accounts)
		add_coordinator(exchange, rec->coord_accts, account, person->name, account->name);
	return rec;
}

/* QOS */

static void export_victims(struct exchange *exchange, slurmdb_qos_rec_t *rec, const struct qos *qos)
{
	if (qos->preempt_ids.count == 0)
		return;
	rec->preempt_list = exchange_got(exchange, slurm_list_create(free));
	add_ids(exchange, rec->preempt_list, "", &qos->preempt_ids);
	rec->preempt_bitstr =
		exchange_got(exchange, slurm_bit_alloc(exchange->registry.last_qos_id + 1));
	VEC_FOREACH (id, &qos->preempt_ids)
		slurm_bit_set(rec->preempt_bitstr, *id);
}

slurmdb_qos_rec_t *export_qos(struct exchange *exchange, const struct qos *qos)
{
	slurmdb_qos_rec_t *rec = NEW(exchange, slurmdb_qos_rec_t);

	if (!rec)
		return NULL;
	*rec = (slurmdb_qos_rec_t){
		.id = qos->id,
		.name = exchange_strdup(exchange, qos->name),
		.description = exchange_strdup(exchange, qos->description),
		.flags = qos->flags,
		.priority = qos->priority,
		.grace_time = qos->grace_time,
		.preempt_mode = qos->preempt_mode,
		.preempt_exempt_time =
			qos->preempt_exempt_time == NO_VAL ? INFINITE : qos->preempt_exempt_time,
		.usage_factor = qos->usage_factor,
		.usage_thres = isnan(qos->usage_thres) ? INFINITE : qos->usage_thres,
		.limit_factor = isnan(qos->limit_factor) ? INFINITE : qos->limit_factor,
	};
	export_caps(exchange, rec, &qos->caps, true);
	export_victims(exchange, rec, qos);
	return rec;
}

slurmdb_tres_rec_t *export_tres(struct exchange *exchange, const struct tres_id *tres)
{
	slurmdb_tres_rec_t *rec = exchange_got(exchange, calloc(1, sizeof(*rec)));

	if (!rec)
		return NULL;

	char *name = rec->type = exchange_strdup(exchange, tres->name);

	strsep(&name, "/");
	rec->name = exchange_strdup(exchange, name);
	rec->id = tres->id;
	return rec;
}
