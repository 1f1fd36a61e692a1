/* What a job is charged to, and for. accounts.h declares it. */
#include "base/text.h"
#include "controller/accounts.h"
#include "controller/holds.h"
#include "controller/ledgers.h"
#include "controller/parts.h"

struct charge charge_of(const struct cluster *cluster, const struct job_needs *needs,
			const char *partition)
{
	const char *names = text_or(partition, text_or(needs->partition, ""));
	char name[STORE_LONGEST_NAME + 1];

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(names, ","), names);

	const struct part *part = part_find(cluster, name);

	return (struct charge){
		.assoc = assoc_for_job(registry_of(cluster), person_of(cluster, needs->user_id),
				       needs->account, name,
				       cluster->config->accounting.enforce & ENFORCE_ASSOCIATIONS),
		.qos = qos_find(registry_of(cluster), text_or(needs->qos, NORMAL_QOS)),
		.part_qos = part ? qos_find(registry_of(cluster), part->partition.qos_char) : NULL,
	};
}

struct charge job_charge(const struct cluster *cluster, const struct job *job)
{
	return charge_of(cluster, job->needs, job->run ? job->run->partition : NULL);
}

bool user_coordinates_job(const struct cluster *cluster, uint32_t user_id, const struct job *job)
{
	const struct person *person = person_of(cluster, user_id);
	const struct assoc *assoc = person ? job_charge(cluster, job).assoc : NULL;

	return assoc && person_coordinates(registry_of(cluster), person->name, assoc->account);
}

void charge_rank_qos(const struct charge *charge, const struct qos *ranked[2])
{
	bool job_first = charge->qos && (charge->qos->flags & QOS_FLAG_OVER_PART_QOS);

	ranked[!job_first] = charge->qos;
	ranked[job_first] = charge->part_qos == charge->qos ? NULL : charge->part_qos;
}

uint64_t charge_cap(const struct cluster *cluster, const struct charge *charge, enum cap_kind kind,
		    const char *tres)
{
	const struct qos *ranked[2];
	uint64_t cap = NO_CAP;

	charge_rank_qos(charge, ranked);
	ARRAY_FOREACH (qos, ranked)
		if (*qos && cap == NO_CAP)
			cap = caps_get(&(*qos)->caps, kind, tres);
	for (const struct ledger *ledger = assoc_ledger(cluster, charge->assoc);
	     ledger && cap == NO_CAP; ledger = ledger->parent)
		cap = caps_get(&ledger->assoc->caps, kind, tres);
	return cap;
}

double amounts_bill(struct amounts *amounts, const struct cluster *cluster, const struct part *part)
{
	double billing = billing_of(amounts, part ? part->partition.billing_weights_str : NULL,
				    cluster->config->accounting.priority_flags);

	for (size_t i = amounts->all.count; i-- > 0;) {
		if (!tres_id_of(registry_of(cluster), amounts->all.items[i].tres)) {
			amount_of_clear(&amounts->all.items[i]);
			VEC_REMOVE(&amounts->all, i);
		}
	}
	/* Weights such as 0.1 are inexact, and ten of them must still make one. */
	must_succeed(amounts_add(amounts, "billing", billing + 1e-9));
	return billing;
}

void job_requested_tres(struct amounts *amounts, const struct cluster *cluster,
			const struct job *job)
{
	const char *names = job->run ? job->run->partition : job->needs->partition;
	AUTO_FREE char *name = MUST(strndup(names, strcspn(names, ",")));

	must_succeed(amounts_add_requested(amounts, job->needs, job->node_estimate));
	amounts_bill(amounts, cluster, part_find(cluster, name));
}

uint32_t job_requested_billing(const struct cluster *cluster, const struct job *job)
{
	SCOPED(amounts) requested = { 0 };

	job_requested_tres(&requested, cluster, job);
	return amounts_count(&requested, "billing");
}

void amounts_add_hold(struct amounts *amounts, const struct hold *hold)
{
	must_succeed(amounts_add(amounts, "cpu", hold_cpus(hold)));
	must_succeed(amounts_add(amounts, "mem", hold->amounts[AMOUNT_MEMORY_MB]));
	must_succeed(amounts_add(amounts, "node", 1));
	for (uint32_t slot = 0; slot < hold->host->node.devices.count; slot++) {
		const struct device *device = &hold->host->node.devices.items[slot];
		uint64_t count = hold->amounts[AMOUNT_DEVICES + slot];

		if (count > 0)
			must_succeed(amounts_add_gres(amounts, device->name, device->type, count));
	}
}

double placement_tres(struct amounts *amounts, const struct cluster *cluster,
		      const struct placement *placement, const struct job_needs *needs)
{
	for (uint32_t i = 0; i < placement->node_count; i++)
		amounts_add_hold(amounts, placement->holds.items[i]);
	must_succeed(amounts_add_licenses(amounts, needs->licenses));
	return amounts_bill(amounts, cluster, placement->venue->part);
}
