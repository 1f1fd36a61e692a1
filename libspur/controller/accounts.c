#include "controller/accounts.h"

#include "base/text.h"
#include "controller/ledgers.h"

enum { FIRST_ADDED_TRES_ID = 1001 };

/* The first registry */

static void add_root(struct registry *registry)
{
	struct account account = { must_strdup(ROOT_ACCOUNT), must_strdup("default root account"),
				   must_strdup(ROOT_ACCOUNT) };
	struct person person = { must_strdup("root"), 0, SLURMDB_ADMIN_SUPER_USER,
				 must_strdup(ROOT_ACCOUNT) };

	VEC_MUST_ADD(&registry->accounts, account);
	VEC_MUST_ADD(&registry->people, person);
	for (int is_user = 0; is_user <= 1; is_user++) {
		struct assoc assoc = assoc_unset();

		assoc.id = ++registry->last_assoc_id;
		assoc.account = must_strdup(ROOT_ACCOUNT);
		assoc.user = is_user ? must_strdup(person.name) : NULL;
		assoc.shares = 1;
		VEC_MUST_ADD(&registry->assocs, assoc);
	}
}

static void add_normal_qos(struct registry *registry)
{
	struct qos qos = qos_defaults();

	qos.id = ++registry->last_qos_id;
	qos.name = must_strdup(NORMAL_QOS);
	qos.description = must_strdup("Normal QOS default");
	VEC_MUST_ADD(&registry->qoses, qos);
	VEC_MUST_ADD(&registry->assocs.items[0].qos_ids, qos.id);
}

bool registry_track(struct registry *registry, const char *name)
{
	uint32_t count = registry->tres.count;
	uint32_t id = count < FIXED_TRES_COUNT ? 1 + count :
						 FIRST_ADDED_TRES_ID + count - FIXED_TRES_COUNT;

	if (tres_id_of(registry, name) || !tres_name_is_valid(name))
		return false;
	VEC_MUST_ADD(&registry->tres, (struct tres_id){ id, must_strdup(name) });
	return true;
}

/* A TRES keeps its id for ever, even after it has left slurm.conf. */
static void track_configured(struct registry *registry, const struct config *config)
{
	SCOPED(strings) names = { 0 };
	SCOPED(amounts) devices = { 0 };

	ARRAY_FOREACH (name, fixed_tres)
		registry_track(registry, *name);
	must_succeed(strings_split(&names, config->accounting.tres, ","));
	VEC_FOREACH (name, &names)
		registry_track(registry, *name);
	VEC_FOREACH (node, &config->nodes)
		VEC_FOREACH (device, &node->devices)
			must_succeed(amounts_add_gres(&devices, device->name, NULL, 1));
	VEC_FOREACH (device, &devices.all)
		registry_track(registry, device->tres);
}

static void index_people(struct accounts *accounts)
{
	accounts->version++;
	map_clear(&accounts->by_user_id);
	VEC_FOREACH (person, &accounts->registry.people)
		if (person->user_id != NO_VAL && !map_get(&accounts->by_user_id, &person->user_id))
			must_succeed(map_add(&accounts->by_user_id, person));
}

void accounts_init(struct cluster *cluster)
{
	struct accounts *accounts = cluster->accounts = MUST_NEW(struct accounts);
	const char *type = config_written(cluster->config, "AccountingStorageType");

	accounts->by_user_id = MAP_BY(struct person, user_id);
	accounts->is_declared = type && !strstr(type, "none");
	add_root(&accounts->registry);
	add_normal_qos(&accounts->registry);
	track_configured(&accounts->registry, cluster->config);
	index_people(accounts);
	ledgers_init(cluster);
}

void accounts_destroy(struct cluster *cluster)
{
	ledgers_destroy(cluster);
	map_clear(&cluster->accounts->by_user_id);
	registry_clear(&cluster->accounts->registry);
	free(cluster->accounts);
}

/* Storing */

static struct store_key key_of_account(const void *row)
{
	return key_of_name(TABLE_ACCOUNTS, ((const struct account *)row)->name);
}

static struct store_key key_of_person(const void *row)
{
	return key_of_name(TABLE_PEOPLE, ((const struct person *)row)->name);
}

static struct store_key key_of_assoc(const void *row)
{
	return key_of_id(TABLE_ASSOCS, ((const struct assoc *)row)->id);
}

static struct store_key key_of_qos(const void *row)
{
	return key_of_id(TABLE_QOS, ((const struct qos *)row)->id);
}

static int compare_qos(const void *a, const void *b)
{
	return COMPARE(((const struct qos *)a)->id, ((const struct qos *)b)->id);
}

/* An association that was removed and added again is another row. */
static int compare_assoc_rows(const void *a, const void *b)
{
	int order = assoc_compare(a, b);

	return order ? order :
		       COMPARE(((const struct assoc *)a)->id, ((const struct assoc *)b)->id);
}

static const struct shelf {
	size_t offset;
	const struct record_type *type;
	int (*compare)(const void *a, const void *b);
	struct store_key (*key_of)(const void *row);
} shelves[] = {
	{ offsetof(struct registry, accounts), &account_record, account_compare, key_of_account },
	{ offsetof(struct registry, people), &person_record, person_compare, key_of_person },
	{ offsetof(struct registry, assocs), &assoc_record, compare_assoc_rows, key_of_assoc },
	{ offsetof(struct registry, qoses), &qos_record, compare_qos, key_of_qos },
};

static struct vec *rows_of(const struct shelf *shelf, const struct registry *registry)
{
	return (struct vec *)((char *)registry + shelf->offset);
}

static const void *row_at(const struct shelf *shelf, const struct registry *registry, size_t index)
{
	const struct vec *rows = rows_of(shelf, registry);

	return index < rows->count ? (char *)rows->items + index * shelf->type->size : NULL;
}

static bool rows_differ(const struct record_type *type, const void *was, const void *is)
{
	SCOPED(buffer) old = { 0 };
	SCOPED(buffer) new = { 0 };

	record_encode(type, was, &old);
	record_encode(type, is, &new);
	return old.failed || old.size != new.size || memcmp(old.data, new.data, old.size) != 0;
}

static void store_shelf(struct batch *batch, const struct shelf *shelf, const struct registry *old,
			const struct registry *new)
{
	for (size_t i = 0, k = 0; row_at(shelf, old, i) || row_at(shelf, new, k);) {
		const void *was = row_at(shelf, old, i), *is = row_at(shelf, new, k);
		int order = was && is ? shelf->compare(was, is) : was ? -1 : 1;

		if (order < 0)
			batch_delete(batch, shelf->key_of(was));
		else if (order > 0 || rows_differ(shelf->type, was, is))
			batch_put_record(batch, shelf->key_of(is), shelf->type, is);
		i += order <= 0;
		k += order >= 0;
	}
}

static void store_changes(struct cluster *cluster, const struct registry *old,
			  const struct registry *new)
{
	struct registry rest = { .tres = new->tres,
				 .last_assoc_id = new->last_assoc_id,
				 .last_qos_id = new->last_qos_id };

	ARRAY_FOREACH (shelf, shelves)
		store_shelf(&cluster->effects.batch, shelf, old, new);
	batch_put_record(&cluster->effects.batch, key_of_table(TABLE_REGISTRY), &registry_record,
			 &rest);
	cluster->accounts->is_stored = true;
}

static void adopt(struct cluster *cluster, struct registry *registry)
{
	SCOPED(registry) old = cluster->accounts->registry;

	cluster->accounts->registry = TAKE(*registry);
	index_people(cluster->accounts);
	ledgers_rebuild(cluster);
	cluster_rearrange(cluster);
}

void accounts_replace(struct cluster *cluster, struct registry *changed)
{
	const struct registry nothing = { 0 };

	store_changes(cluster, cluster->accounts->is_stored ? registry_of(cluster) : &nothing,
		      changed);
	adopt(cluster, changed);
}

void accounts_restore(struct cluster *cluster, struct registry *stored)
{
	uint32_t tracked = stored->tres.count;

	if (tracked == 0)
		return;
	ARRAY_FOREACH (shelf, shelves) {
		struct vec *rows = rows_of(shelf, stored);

		if (rows->count > 0)
			qsort(rows->items, rows->count, shelf->type->size, shelf->compare);
	}
	track_configured(stored, cluster->config);
	if (stored->tres.count > tracked)
		store_changes(cluster, stored, stored);
	cluster->accounts->is_stored = true;
	adopt(cluster, stored);
}

void accounts_identify(struct cluster *cluster, uint32_t (*id_of)(const char *name))
{
	SCOPED(registry) changed = registry_unset();
	bool has_news = false;

	must_succeed(record_merge(&registry_record, &changed, registry_of(cluster)));
	VEC_FOREACH (person, &changed.people)
		if (person->user_id == NO_VAL)
			has_news |= (person->user_id = id_of(person->name)) != NO_VAL;
	if (has_news)
		accounts_replace(cluster, &changed);
}

const struct person *person_of(const struct cluster *cluster, uint32_t user_id)
{
	return map_get(&cluster->accounts->by_user_id, &user_id);
}
