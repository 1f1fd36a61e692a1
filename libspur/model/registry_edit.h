/* Choosing some of the registry, and saying how to change it. */
#pragma once
#include "model/registry.h"

/* A record matches if each list that has a bearing on it is empty or names it. */
struct criteria {
	struct strings clusters, accounts, users, partitions, parents;
	struct strings qoses, default_qoses; /* by name or by id */
	struct strings ids, descriptions, organizations, default_accounts;
	uint16_t admin_level, preempt_mode;
	uint32_t flags;	 /* ASSOC_COND_FLAG_ONLY_DEFS and ASSOC_COND_FLAG_SUB_ACCTS */
	bool only_users; /* no account's own association matches */
};
DECLARE_RECORD(criteria);

bool criteria_match_cluster(const struct criteria *where, const struct registry *registry);
/* If the criteria speak of associations, an account or a user must have one that matches. */
bool criteria_match_account(const struct criteria *where, const struct registry *registry,
			    const struct account *account);
bool criteria_match_person(const struct criteria *where, const struct registry *registry,
			   const struct person *person);
bool criteria_match_qos(const struct criteria *where, const struct qos *qos);
bool criteria_match_assoc(const struct criteria *where, const struct registry *registry,
			  const struct assoc *assoc);

/* By name, or else by id. */
struct qos *qos_named(const struct registry *registry, const char *word);

/* On the wire and in the audit log: add only at the end. */
enum edit_verb { EDIT_ADD = 1, EDIT_MODIFY, EDIT_REMOVE };
enum edit_entity {
	ENTITY_ACCOUNT,
	ENTITY_USER,
	ENTITY_ASSOC,
	ENTITY_QOS,
	ENTITY_COORDINATOR,
	ENTITY_TRES,
	ENTITY_COUNT
};

/*
 * `where` names what is added, or chooses what is changed or removed. The records hold what is to
 * be set, and any may be NULL. In them, INFINITE or a factor below 0 clears a member.
 */
struct edit {
	uint8_t verb, entity;
	struct criteria *where;
	struct account *account;
	struct person *person;
	struct assoc *assoc;
	struct qos *qos;
	/* An association's QOS, or a QOS's victims: "fast", "+fast", "-fast", or "" for none. */
	struct strings qos_list;
	double raw_usage;
	struct numbers user_ids; /* where->users, looked up by the controller */
};
DECLARE_RECORD(edit);
