/* The cluster's registry, and what a job is charged to and for. ledgers.h has the totals. */
#pragma once
#include "controller/placement.h"
#include "model/registry.h"

struct accounts {
	struct registry registry;
	uint64_t version; /* rises when the registry changes, and every pointer into it lapses */
	struct map by_user_id; /* of struct person */
	bool is_stored;	       /* until the first change, the store has none of it */
	bool is_declared;      /* slurm.conf names an AccountingStorageType */
};

/* It begins with the account root, the user root and the QOS normal. */
void accounts_init(struct cluster *cluster);
void accounts_destroy(struct cluster *cluster);

static inline const struct registry *registry_of(const struct cluster *cluster)
{
	return &cluster->accounts->registry;
}

static inline bool limits_are_enforced(const struct cluster *cluster)
{
	return cluster->config->accounting.enforce & ENFORCE_LIMITS;
}

/* Takes over a changed copy of the registry, and stores what differs. */
void accounts_replace(struct cluster *cluster, struct registry *changed);
/* The same for what the store has, if it has anything. */
void accounts_restore(struct cluster *cluster, struct registry *stored);

/* Looks up the users who have no id yet, with `id_of`, which gives NO_VAL for an unknown one. */
void accounts_identify(struct cluster *cluster, uint32_t (*id_of)(const char *name));

/* Gives a TRES an id, and returns whether it had none. */
bool registry_track(struct registry *registry, const char *name);

/* NULL if accounting does not know the user. */
const struct person *person_of(const struct cluster *cluster, uint32_t user_id);

/* Whether a user coordinates the job's account. */
bool user_coordinates_job(const struct cluster *cluster, uint32_t user_id, const struct job *job);

/* struct charge is in demand.h, where each venue has its own. */

/* `partition` is one name. With NULL, it is the job's first. It costs a few binary searches. */
struct charge charge_of(const struct cluster *cluster, const struct job_needs *needs,
			const char *partition);
/* For the partition that the job runs in, or else its first. */
struct charge job_charge(const struct cluster *cluster, const struct job *job);

/* The limit that governs: the partition QOS's, the job QOS's or the association's; or NO_CAP. */
uint64_t charge_cap(const struct cluster *cluster, const struct charge *charge, enum cap_kind kind,
		    const char *tres);
/* The two QOS, of which the first overrides the second. Either may be NULL. */
void charge_rank_qos(const struct charge *charge, const struct qos *ranked[2]);

/* Adds billing by the partition's weights, drops what is not tracked, and returns the billing. */
double amounts_bill(struct amounts *amounts, const struct cluster *cluster,
		    const struct part *part);

/* Fills empty amounts with the job's ReqTRES. A run has its AllocTRES in run->tres. */
void job_requested_tres(struct amounts *amounts, const struct cluster *cluster,
			const struct job *job);

/* The same with what a placement would give. Returns the billing before it is rounded down. */
double placement_tres(struct amounts *amounts, const struct cluster *cluster,
		      const struct placement *placement, const struct job_needs *needs);
/* What belongs in job->billing. */
uint32_t job_requested_billing(const struct cluster *cluster, const struct job *job);
/* Adds what a hold has of one node. */
void amounts_add_hold(struct amounts *amounts, const struct hold *hold);
