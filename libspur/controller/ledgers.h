/*
 * Running totals of jobs and of usage: a ledger for each association, with all that is beneath it,
 * for each QOS, and for each user and each account under a QOS. They follow every change to a job.
 */
#pragma once
#include "controller/accounts.h"
#include "controller/specs.h"
#include "model/spending.h"

/* Stored: add only at the end. */
enum ledger_kind { LEDGER_ASSOC, LEDGER_QOS, LEDGER_QOS_USER, LEDGER_QOS_ACCOUNT };

struct ledger_key {
	uint32_t kind, id; /* the association's or the QOS's */
	uint32_t member;   /* a user's id, or that of an account's association */
};

struct gate_list {
	VEC_MEMBERS(struct gate *);
};

struct ledger {
	struct ledger_key key;
	const struct assoc *assoc; /* for LEDGER_ASSOC and LEDGER_QOS_ACCOUNT */
	const struct qos *qos;	   /* for all but LEDGER_ASSOC */

	/* The tree of associations. Children are users by name, and accounts by name, in any mix.
	 */
	struct ledger *parent;
	struct ledger_list children;

	uint32_t submitted;	   /* jobs and tasks that have not ended */
	uint32_t jobs;		   /* those that are running or suspended, but for borrowers */
	uint32_t accruing;	   /* waiting records that gain priority with age */
	uint32_t borrowers;	   /* these spend, and count towards no other total */
	struct map hosts;	   /* of struct host_use: the nodes that those are on */
	struct map borrowed_hosts; /* the same for its borrowers */
	struct spending spending;  /* "billing" is the usage of fair share */

	struct gate_list gates; /* gates.h */
	time_t budget_time;	/* budgets.h */
	struct heap unaged;	/* accrual.h: the jobs that wait for a turn here */
	uint32_t unsaved_place, budget_place, turns_place;
};

struct host_use {
	uint32_t index, jobs;
};

/* What a running job has put into the ledgers. */
struct stake {
	struct job *job;
	struct ledger_list ledgers;
	struct amounts tres;
	struct numbers hosts;
	double billing, usage_factor;
	time_t limit_time; /* while it is suspended, the seconds that it has left */
	bool is_suspended, is_borrowed;
	uint32_t place, loan_place;
};

struct ledgers {
	struct map all;
	struct ledger *root;
	struct heap stakes, loans; /* sets of struct stake: all, and those of borrowers */
	struct heap unsaved, budgets;
	struct heap unjudged, with_turns; /* accrual.h: jobs, and ledgers, that need a look */
	uint64_t version;  /* rises when a job starts or stops, and when usage is reset */
	time_t reset_time; /* the next that PriorityUsageResetPeriod asks for, or FOREVER */
};

/* A row of the store. */
struct ledger_row {
	uint32_t kind, id;
	struct spending *spending;
};
DECLARE_RECORD(ledger_row);

void ledgers_init(struct cluster *cluster);
void ledgers_destroy(struct cluster *cluster);

/* Each is NULL for NULL. A ledger lasts as long as its association or its QOS. */
struct ledger *assoc_ledger(const struct cluster *cluster, const struct assoc *assoc);
struct ledger *qos_ledger(const struct cluster *cluster, const struct qos *qos);

/* The one that a QOS's limits of that scope count. NULL if the job has no association. */
struct ledger *scope_ledger(const struct cluster *cluster, const struct qos *qos,
			    enum cap_scope scope, uint32_t user_id, const struct assoc *assoc);

bool ledger_list_has(const struct ledger_list *list, const struct ledger *ledger);

/* Adds each ledger that a job with this charge counts in, unless the list has it. */
void ledgers_gather(struct ledger_list *list, const struct cluster *cluster,
		    const struct charge *charge, uint32_t user_id);

/* RawUsage: billing times seconds, decayed, with running jobs up to this moment. */
static inline double ledger_usage(const struct ledger *ledger, time_t now)
{
	return spending_spent_s(&ledger->spending, "billing", now);
}

/* What its running jobs hold. A node counts once, however many of them are on it. */
uint64_t ledger_held(const struct ledger *ledger, const char *tres);
/* What its GrpWall is measured against. */
double ledger_wall_s(const struct cluster *cluster, const struct ledger *ledger, time_t now);

/* About the first time after now at which a test of spending holds, or FOREVER. */
time_t time_when(const struct cluster *cluster,
		 bool (*holds)(const struct cluster *cluster, const void *context, time_t when),
		 const void *context);

/* Call before changing its spending: it takes a reading, and marks it for the store. */
void ledger_open(struct cluster *cluster, struct ledger *ledger);

/* Sets RawUsage. For an association, those beneath it are cleared, and those above it follow. */
void ledger_set_usage(struct cluster *cluster, struct ledger *ledger, double usage);

/* Counts everything again, after a change to the registry or to a partition's QOS. */
void ledgers_rebuild(struct cluster *cluster);

void ledgers_run_timers(struct cluster *cluster);
time_t ledgers_next_time(const struct cluster *cluster);
void ledgers_save(struct cluster *cluster);
/* After accounts_restore, and before any job. */
void ledger_restore(struct cluster *cluster, struct ledger_row *row);

/* stakes.c */

/* Brings the ledgers up to date with a job. job_refile calls it. */
void stakes_refile(struct cluster *cluster, struct job *job);
/* Takes a job out of its line's count, before it leaves the line. */
void stakes_leave_line(struct cluster *cluster, struct job *job);
/* For ledgers_rebuild: the first takes every job out, and the second puts each in again. */
void stakes_withdraw_all(struct cluster *cluster);
void stakes_deposit_all(struct cluster *cluster);
void stake_free(struct stake *stake);
