#include "controller/ranking.h"

#include "base/text.h"
#include "controller/ledgers.h"
#include "controller/parts.h"
#include "plugin/job_handle.h"

/* The policy */

static void add_host(struct amounts *tres, const struct host *host)
{
	must_succeed(amounts_add(tres, "node", 1));
	must_succeed(amounts_add(tres, "cpu", host_cpus(host)));
	must_succeed(amounts_add(tres, "mem", host_memory_mb(host)));
	VEC_FOREACH (device, &host->node.devices)
		must_succeed(amounts_add_gres(tres, device->name, device->type, device->count));
}

static void add_licenses(struct amounts *tres, const struct config *config)
{
	VEC_FOREACH (license, &config->licenses.all) {
		AUTO_FREE char *name = MUST(text_format("license/%s", license->name));

		must_succeed(amounts_add(tres, name, license->count));
	}
}

static void note_rank(struct policy *policy, enum spur_rank rank, uint32_t value)
{
	policy->highest_ranks[rank] = MAX(policy->highest_ranks[rank], GIVEN_OR(value, 0));
}

static void add_parts(struct policy *policy, const struct cluster *cluster)
{
	VEC_FOREACH (part, &cluster->parts) {
		struct part_facts facts = { partition_unset() };

		must_succeed(
			record_merge(&partition_record, &facts.partition, &(*part)->partition));
		BITMAP_FOREACH (i, (*part)->hosts)
			add_host(&facts.tres, &cluster->hosts[i]);
		add_licenses(&facts.tres, cluster->config);
		note_rank(policy, SPUR_RANK_PARTITION, facts.partition.priority_job_factor);
		note_rank(policy, SPUR_RANK_TIER, facts.partition.priority_tier);
		VEC_MUST_ADD(&policy->parts, facts);
	}
	HOSTS_FOREACH (host, cluster)
		add_host(&policy->tres, host);
	add_licenses(&policy->tres, cluster->config);
}

static struct policy *policy_new(const struct cluster *cluster)
{
	const struct config *config = cluster->config;
	struct policy *policy = MUST_NEW(struct policy);

	*policy = (struct policy){
		.registry_version = cluster->accounts->version,
		.layout_version = cluster->layout_version,
		.registry = registry_unset(),
		.people = MAP_BY(struct person, user_id),
		.enforces_associations = config->accounting.enforce & ENFORCE_ASSOCIATIONS,
		.preemption = { preempt_mode_of(config->preemption.mode),
				.exempt_s = config->preemption.exempt_s,
				.within = config->preemption.mode & PREEMPT_MODE_WITHIN,
				.only_lower_priority = config->preemption.mode &
						       PREEMPT_MODE_PRIORITY },
	};
	must_succeed(record_merge(&registry_record, &policy->registry, registry_of(cluster)));
	VEC_FOREACH (person, &policy->registry.people)
		if (!map_get(&policy->people, &person->user_id))
			must_succeed(map_add(&policy->people, person));
	VEC_FOREACH (assoc, &policy->registry.assocs)
		note_rank(policy, SPUR_RANK_ASSOCIATION, assoc->priority);
	VEC_FOREACH (qos, &policy->registry.qoses)
		note_rank(policy, SPUR_RANK_QOS, qos->priority);
	add_parts(policy, cluster);
	return policy;
}

static void policy_release(struct policy *policy)
{
	if (--policy->references > 0)
		return;
	VEC_FOREACH (part, &policy->parts) {
		partition_clear(&part->partition);
		amounts_clear(&part->tres);
	}
	vec_release(&policy->parts);
	amounts_clear(&policy->tres);
	map_clear(&policy->people);
	registry_clear(&policy->registry);
	free(policy);
}

/* The shares */

static struct spur_share *share_of(const struct standings *standings, const struct cluster *cluster,
				   const struct ledger *ledger)
{
	return &standings->shares[ledger->assoc - registry_of(cluster)->assocs.items];
}

/* Each goes to the front of its parent's children, so they are added from the last. */
static void add_shares(struct standings *standings, const struct cluster *cluster, bool of_users)
{
	const struct registry *registry = registry_of(cluster);

	for (size_t i = registry->assocs.count; i-- > 0;) {
		const struct assoc *assoc = &registry->assocs.items[i];
		struct spur_share *share = &standings->shares[i];

		if (!!assoc->user != of_users)
			continue;

		const struct ledger *ledger = assoc_ledger(cluster, assoc);

		share->is_user = of_users;
		share->uses_parent = assoc->shares == SLURMDB_FS_USE_PARENT;
		share->shares = share->uses_parent ? 0 : assoc->shares;
		share->usage = ledger_usage(ledger, cluster->now);
		share->parent = ledger->parent ? share_of(standings, cluster, ledger->parent) :
						 NULL;
		if (share->parent)
			share->next_sibling = EXCHANGE(share->parent->first_child, share);
	}
}

static struct standings *standings_new(const struct cluster *cluster, struct policy *policy,
				       bool with_shares)
{
	const struct plugin *plugin = cluster->plugins.priority;
	const struct spur_priority_ops *ops = plugin->ops;
	struct standings *standings = MUST_NEW(struct standings);

	policy->references++;
	*standings = (struct standings){ 1, cluster->now, policy };
	if (!with_shares && !ops->weigh_shares)
		return standings;
	standings->shares = MUST_NEW_ARRAY(struct spur_share, policy->registry.assocs.count);
	standings->root = share_of(standings, cluster, cluster->ledgers->root);
	add_shares(standings, cluster, false);
	add_shares(standings, cluster, true);
	if (ops->weigh_shares)
		must_succeed(ops->weigh_shares(plugin->state, standings->root));
	return standings;
}

static struct standings *renew(struct cluster *cluster, bool with_shares)
{
	struct standings *old = cluster->standings;
	bool policy_holds = old && old->policy->registry_version == cluster->accounts->version &&
			    old->policy->layout_version == cluster->layout_version;

	if (policy_holds && old->time == cluster->now && (old->root || !with_shares))
		return old;
	cluster->standings = standings_new(
		cluster, policy_holds ? old->policy : policy_new(cluster), with_shares);
	standings_release(old);
	return cluster->standings;
}

struct standings *cluster_standings(struct cluster *cluster)
{
	return renew(cluster, false);
}

struct standings *cluster_shares(struct cluster *cluster)
{
	return renew(cluster, true);
}

struct standings *standings_retain(struct standings *standings)
{
	standings->references++;
	return standings;
}

void standings_release(struct standings *standings)
{
	if (!standings || --standings->references > 0)
		return;
	policy_release(standings->policy);
	free(standings->shares);
	free(standings);
}

/* Priorities */

uint32_t standings_priority(const struct standings *standings, const struct plugin *priority,
			    const struct job *job)
{
	const struct spur_priority_ops *ops = priority->ops;

	if (job->hold != HOLD_NONE)
		return 0;
	if (job->needs->priority != NO_VAL)
		return job->needs->priority;
	if (job->run)
		return job->run->priority;

	uint32_t computed =
		ops->job_priority(priority->state, JOB_HANDLE(job, standings), standings->time);

	return MIN(MAX(computed, 1), NO_VAL - 1);
}

bool is_under_usage_threshold(struct cluster *cluster, const struct job *job)
{
	const struct qos *qos =
		ranking_drifts(cluster) ?
			qos_find(registry_of(cluster), text_or(job->needs->qos, NORMAL_QOS)) :
			NULL;

	return qos && qos->usage_thres > 0 &&
	       spur_job_fair_share(JOB_HANDLE(job, cluster_standings(cluster))) < qos->usage_thres;
}

bool job_reserves(struct cluster *cluster, const struct job *job)
{
	struct charge charge = job_charge(cluster, job);
	uint64_t least = charge_cap(cluster, &charge, CAP_MIN_PRIORITY, NULL);

	if (charge.qos && (charge.qos->flags & QOS_FLAG_NO_RESERVE))
		return false;
	return least == NO_CAP || job_priority(cluster, job) >= least;
}

bool ranking_drifts(const struct cluster *cluster)
{
	return !((const struct spur_priority_ops *)cluster->plugins.priority->ops)->is_constant;
}
