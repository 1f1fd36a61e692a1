#include "controller/restore.h"

#include "base/text.h"
#include "controller/agents.h"
#include "controller/bookings.h"
#include "controller/dependencies.h"
#include "controller/events.h"
#include "controller/hooks.h"
#include "controller/ledgers.h"
#include "controller/parts.h"
#include "controller/preemption.h"
#include "controller/runs.h"
#include "controller/steps.h"

struct restoring {
	struct cluster *cluster;
	bool afresh;
	const struct table *table;
	struct registry registry; /* gathered from several tables */
	struct numbers stranded;  /* jobs on nodes that have left slurm.conf */
};

/* A row's record, if its table has a type, is decoded first and cleared after. */
struct table {
	enum store_table key;
	const struct record_type *type;
	int (*restore)(struct restoring *restoring, struct span name, void *record,
		       struct error *err);
};

static struct digest digest_in(struct span name)
{
	struct digest id = { 0 };

	memcpy(&id, name.data, MIN(name.size, sizeof(id)));
	return id;
}

static int restore_counters(struct restoring *restoring, struct span name, void *record,
			    struct error *err)
{
	restoring->cluster->counters = *(struct counters *)record;
	return 0;
}

/* The configuration has these already, but for any that slurm.conf has taken over. */
static int restore_added_node(struct restoring *restoring, struct span name, void *record,
			      struct error *err)
{
	struct cluster *cluster = restoring->cluster;
	AUTO_FREE char *node = MUST(strndup(name.data, name.size));

	if (!config_node_is_added(cluster->config, node))
		batch_delete(&cluster->effects.batch, key_of_name(TABLE_ADDED_NODES, node));
	return 0;
}

static int restore_host(struct restoring *restoring, struct span name, void *record,
			struct error *err)
{
	AUTO_FREE char *node = MUST(strndup(name.data, name.size));
	struct host *host = host_find(restoring->cluster, node);

	if (host)
		host_restore(restoring->cluster, host, record, restoring->afresh);
	return 0;
}

static int restore_part(struct restoring *restoring, struct span name, void *record,
			struct error *err)
{
	part_restore(restoring->cluster, record, restoring->afresh);
	return 0;
}

static int restore_booking(struct restoring *restoring, struct span name, void *record,
			   struct error *err)
{
	booking_restore(restoring->cluster, record);
	return 0;
}

/* Moves a row into the registry's list of that type. */
static int gather_row(struct restoring *restoring, struct span name, void *record,
		      struct error *err)
{
	const struct record_type *type = restoring->table->type;

	FIELDS_FOREACH (field, &registry_record)
		if (field->inner == type)
			memcpy(MUST(vec_grow(field_member(field, &restoring->registry),
					     type->size)),
			       record, type->size);
	record_init(type, record);
	return 0;
}

static int restore_registry(struct restoring *restoring, struct span name, void *record,
			    struct error *err)
{
	must_succeed(record_merge(&registry_record, &restoring->registry, record));
	accounts_restore(restoring->cluster, &restoring->registry);
	return 0;
}

static int restore_ledger(struct restoring *restoring, struct span name, void *record,
			  struct error *err)
{
	ledger_restore(restoring->cluster, record);
	return 0;
}

static int restore_blob(struct restoring *restoring, struct span name, void *record,
			struct error *err)
{
	struct digest id = digest_in(name);

	specs_restore_blob(restoring->cluster, &id);
	return 0;
}

static int restore_needs(struct restoring *restoring, struct span name, void *record,
			 struct error *err)
{
	struct digest id = digest_in(name);

	specs_restore_needs(restoring->cluster, &id, record);
	return 0;
}

static int restore_details(struct restoring *restoring, struct span name, void *record,
			   struct error *err)
{
	struct digest id = digest_in(name);

	return specs_restore_details(restoring->cluster, &id, record, err);
}

static ssize_t find_stranded_share(const struct job *job)
{
	for (uint32_t i = 0; job_holds_nodes(job) && i < job->run->shares.count; i++)
		if (!job->run->shares.items[i].released && !entry_of(job)->holds->items[i])
			return i;
	return -1;
}

static int restore_job(struct restoring *restoring, struct span name, void *record,
		       struct error *err)
{
	struct cluster *cluster = restoring->cluster;

	if (!job_is_valid(record))
		return error_set(err, EIO, "job %u makes no sense", ((struct job *)record)->id);
	if (specs_join(cluster, record, err) < 0)
		return -1;

	struct job *job = job_insert(cluster, record);

	events_restore_job(job);
	if (job_holds_nodes(job))
		run_renew_holds(cluster, job);
	if (find_stranded_share(job) >= 0)
		VEC_MUST_ADD(&restoring->stranded, job->id);
	if (job->run && job->run->awaits_prolog && job->phase <= PHASE_SUSPENDED)
		job->run->awaits_prolog = hooks_call_prolog(cluster, job);
	dependencies_watch(cluster, job);
	preemption_restore(cluster, job);
	job_refile(cluster, job);
	return 0;
}

static int restore_step(struct restoring *restoring, struct span name, void *record,
			struct error *err)
{
	return step_restore(restoring->cluster, record, err);
}

/* Each needs those before it. */
static const struct table tables[] = {
	{ TABLE_COUNTERS, &counters_record, restore_counters },
	{ TABLE_ADDED_NODES, NULL, restore_added_node },
	{ TABLE_HOSTS, &host_state_record, restore_host },
	{ TABLE_PARTITIONS, &part_edit_record, restore_part },
	{ TABLE_RESERVATIONS, &reservation_record, restore_booking },
	{ TABLE_ACCOUNTS, &account_record, gather_row },
	{ TABLE_PEOPLE, &person_record, gather_row },
	{ TABLE_ASSOCS, &assoc_record, gather_row },
	{ TABLE_QOS, &qos_record, gather_row },
	{ TABLE_REGISTRY, &registry_record, restore_registry },
	{ TABLE_USAGE, &ledger_row_record, restore_ledger },
	{ TABLE_BLOBS, NULL, restore_blob },
	{ TABLE_NEEDS, &job_needs_record, restore_needs },
	{ TABLE_DETAILS, &job_details_record, restore_details },
	{ TABLE_JOBS, &job_record, restore_job },
	{ TABLE_STEPS, &step_record, restore_step },
};

static int restore_row(void *context, struct span name, struct span value, struct error *err)
{
	struct restoring *restoring = context;
	const struct record_type *type = restoring->table->type;

	if (!type)
		return restoring->table->restore(restoring, name, NULL, err);

	void *record = MUST(record_new(type));
	int status = record_decode(type, record, value, err);

	if (status == 0)
		status = restoring->table->restore(restoring, name, record, err);
	record_free(type, record);
	return status;
}

static void rescue(struct cluster *cluster, struct job *job)
{
	for (ssize_t share; (share = find_stranded_share(job)) >= 0;) {
		AUTO_FREE char *detail = MUST(
			text_format("%s is no longer a node", job->run->shares.items[share].node));

		job_lose_share(cluster, job, share, detail);
	}
}

static void restoring_clear(struct restoring *restoring)
{
	numbers_clear(&restoring->stranded);
	registry_clear(&restoring->registry);
}

int cluster_restore(struct cluster *cluster, struct store *store, bool afresh, struct error *err)
{
	AUTO(snapshot) snapshot = snapshot_open(store, err);
	SCOPED(restoring) restoring = { cluster, afresh };

	if (!snapshot)
		return -1;
	ARRAY_FOREACH (table, tables) {
		restoring.table = table;
		if (snapshot_scan(snapshot, key_of_table(table->key), restore_row, &restoring,
				  err) < 0)
			return error_wrap(err, "cannot load the store");
	}
	hosts_sort_by_weight(cluster);
	events_restore_hosts(cluster);
	/* The half-life may have changed. */
	ledgers_rebuild(cluster);
	cluster_rearrange(cluster);
	VEC_FOREACH (id, &restoring.stranded)
		rescue(cluster, job_find(cluster, *id));
	return 0;
}
