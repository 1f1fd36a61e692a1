/* Reading and changing the registry, its usage and its audit log. Ids are 500 to 549. */
#pragma once
#include "model/registry_edit.h"
#include "rpc/message.h"

/*
 * The controller keeps no open transaction. A client gathers its edits, and sends them all with
 * each request until one commits them. They are applied together, or not at all.
 */
struct transaction {
	VEC(struct edit) edits;
	uint32_t first_new; /* the edits before it have been reported on already */
	bool commits;
};
DECLARE_RECORD(transaction);

/* What the new edits touched. */
struct edit_report {
	struct strings names, assocs;
};
DECLARE_RECORD(edit_report);

struct meter_reading {
	char *tres;
	uint64_t held;
	double spent_s, booked_s;
};
DECLARE_RECORD(meter_reading);

/* One ledger. With a QOS it is that QOS's total, or one user's or one account's under it. */
struct ledger_reading {
	uint32_t qos_id, assoc_id, user_id;
	uint32_t jobs, submitted, accruing;
	double wall_s;
	VEC(struct meter_reading) meters;
};
DECLARE_RECORD(ledger_reading);

struct usage_report {
	struct registry *registry;
	VEC(struct ledger_reading) ledgers;
};
DECLARE_RECORD(usage_report);

struct audit_entry {
	uint32_t id;
	time_t time;
	uint32_t actor_id;
	uint8_t action, outcome; /* spur_audit_action_t and spur_audit_outcome_t */
	char *entity;
	char *names; /* joined by commas */
	char *info;  /* JSON */
};
DECLARE_RECORD(audit_entry);

struct audit_query {
	time_t start_time, end_time;
	struct numbers actor_ids, actions, outcomes, ids;
	struct strings entities, names;
	uint32_t limit;
};
DECLARE_RECORD(audit_query);

struct audit_listing {
	VEC(struct audit_entry) entries; /* the newest first */
};
DECLARE_RECORD(audit_listing);

extern const struct message msg_read_registry; /* transaction -> registry, as the edits leave it */
extern const struct message msg_edit_registry; /* transaction -> edit_report */
extern const struct message msg_read_usage;    /* -> usage_report */
extern const struct message msg_list_audit;    /* audit_query -> audit_listing */
