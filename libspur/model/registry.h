/*
 * The registry: accounts, users, the associations that join them in a tree, and QOS. A member that
 * has a namesake in slurmdb.h has its meaning.
 */
#pragma once
#include <slurm/slurmdb.h>

#include "model/caps.h"

#define ROOT_ACCOUNT "root"
#define NORMAL_QOS "normal"

struct account {
	char *name, *description, *organization;
	struct strings coordinators; /* users */
};
DECLARE_RECORD(account);

/* A user, as accounting knows one. */
struct person {
	char *name;
	uint32_t user_id;     /* NO_VAL while the system has no user of that name */
	uint16_t admin_level; /* slurmdb_admin_level_t */
	char *default_account;
};
DECLARE_RECORD(person);

/* An account's place in the tree or, if it has a user, that user's place in the account. */
struct assoc {
	uint32_t id;
	char *account, *user, *partition;
	char *parent; /* an account; NULL for root and for a user */
	char *comment;
	uint32_t shares;		   /* or SLURMDB_FS_USE_PARENT */
	uint32_t priority, default_qos_id; /* NO_VAL inherits */
	/* The QOS that it may use: these or, with none, its parent's; and then the two changes. */
	struct numbers qos_ids, added_qos_ids, removed_qos_ids;
	struct caps caps;
};
DECLARE_RECORD(assoc);

struct qos {
	uint32_t id;
	char *name, *description;
	uint32_t flags; /* QOS_FLAG_* and SPUR_QOS_FLAG_IDLE_FILL_PREEMPTABLE */
	uint32_t priority;
	struct numbers preempt_ids;   /* those that it may preempt */
	uint16_t preempt_mode;	      /* 0 is the cluster's, and PREEMPT_MODE_COND_OFF is off */
	uint32_t grace_time;	      /* in seconds */
	uint32_t preempt_exempt_time; /* in seconds; NO_VAL is the cluster's */
	double usage_factor;
	double usage_thres, limit_factor; /* NaN for none */
	struct caps caps;
};
DECLARE_RECORD(qos);

/* A QOS of which nothing has been said. It owns no memory yet. */
struct qos qos_defaults(void);

/* A TRES that has been given a number, as slurmdb.h needs. */
struct tres_id {
	uint32_t id;
	char *name;
};
DECLARE_RECORD(tres_id);

struct registry {
	VEC(struct account) accounts; /* by name */
	VEC(struct person) people;    /* by name */
	VEC(struct assoc) assocs;     /* by account, user and partition, with NULL first */
	VEC(struct qos) qoses;	      /* by id */
	VEC(struct tres_id) tres;     /* by id */
	/* No id is used twice. */
	uint32_t last_assoc_id, last_qos_id;

	/* Not stored: slurm.conf has them. */
	char *cluster, *control_host;
	uint16_t control_port;
};
DECLARE_RECORD(registry);

/* Each is NULL if there is none, and borrowed until the registry changes. */
struct account *account_find(const struct registry *registry, const char *name);
struct person *person_find(const struct registry *registry, const char *name);
struct qos *qos_find(const struct registry *registry, const char *name);
struct qos *qos_by_id(const struct registry *registry, uint32_t id);
struct assoc *assoc_find(const struct registry *registry, const char *account, const char *user,
			 const char *partition);
struct assoc *assoc_parent(const struct registry *registry, const struct assoc *assoc);
/* The first of a user's in an account, whatever its partition. */
struct assoc *assoc_find_any(const struct registry *registry, const char *account,
			     const char *user);
/* The one that a job is charged to. The person and the account may be NULL. */
const struct assoc *assoc_for_job(const struct registry *registry, const struct person *person,
				  const char *account, const char *partition, bool enforced);
const char *tres_name_of(const struct registry *registry, uint32_t id);

/* 0 if it is not tracked. */
uint32_t tres_id_of(const struct registry *registry, const char *name);

/* The orders of the registry's lists. */
int account_compare(const void *a, const void *b);
int person_compare(const void *a, const void *b);
int assoc_compare(const void *a, const void *b);

/* Whether it is that account's, or lies beneath it. */
bool assoc_is_under(const struct registry *registry, const struct assoc *assoc,
		    const char *account);
/* Whether it is a user's, in their default account. */
bool assoc_is_default(const struct registry *registry, const struct assoc *assoc);
bool person_coordinates(const struct registry *registry, const char *user, const char *account);

/* These follow the tree upwards for what an association does not set itself. 0 is none. */
uint32_t assoc_priority(const struct registry *registry, const struct assoc *assoc);
uint32_t assoc_default_qos_id(const struct registry *registry, const struct assoc *assoc);
bool assoc_allows_qos(const struct registry *registry, const struct assoc *assoc, uint32_t qos_id);

/* Fills an unset record with a copy that has all that it inherits. -1 if out of memory. */
int assoc_resolve(struct assoc *resolved, const struct registry *registry,
		  const struct assoc *assoc);
