/*
 * Which limit of an association or a QOS holds a job. Nothing here changes what a job can see.
 *
 * As in Slurm, the partition's QOS comes first, then the job's, then the association and those
 * above it. A QOS that sets a limit hides the same limit after it, even a stricter one.
 */
#pragma once
#include "controller/ledgers.h"

/* One limit, as it bears on one job. Times are in minutes. */
struct limit {
	enum job_state_reason reason; /* 0 if nothing holds the job */
	enum cap_kind kind;
	const char *tres; /* NULL unless the kind is per TRES */
	/* Who sets it: one of the two. They are borrowed until the registry changes. */
	const struct assoc *assoc;
	const struct qos *qos;
	struct ledger *ledger; /* whose jobs count towards it; NULL for a limit on one job */
	double cap, use, need;
	bool is_hopeless; /* the job would be over it with no other job on the cluster */
};

/* What is asked of the limits. */
struct bid {
	const struct demand *demand;
	const struct venue *venue;
	/* With one, what it gives counts. Without, the least that the job could get does. */
	const struct placement *placement;
	/* Limits on GrpTRES=node of a QOS are left out, as for a job that would borrow. */
	bool lifts_qos_nodes;
};

/*
 * The one function that judges a start. Of several limits it gives one that the job can never
 * meet, if there is any, and otherwise the first.
 */
struct limit limits_check(const struct cluster *cluster, const struct bid *bid);

/* The same over a line's open partitions: it is held only if it is held in each. */
struct limit limits_check_line(const struct cluster *cluster, struct line *line);

/* For `tasks` more jobs in that venue. They are counted already in `counted`, which may be NULL. */
struct limit limits_check_submission(const struct cluster *cluster, const struct bid *bid,
				     uint32_t tasks, const struct ledger_list *counted);

/* Whether one more of a line's jobs may gain priority with age. If not, the limit has a ledger. */
struct limit limits_check_accrual(const struct cluster *cluster, struct line *line);

/* What counts against a limit at some time from now on, if no job starts or ends before it. */
double limit_use(const struct cluster *cluster, const struct ledger *ledger, enum cap_kind kind,
		 const char *tres, time_t when);

/* Whether the job's start added to what counts against that limit. */
bool limit_counts_job(const struct limit *limit, const struct job *job);

/* Appends "GrpTRES cpu=16 of the account physics". */
void limit_put(struct buffer *out, const struct limit *limit);
/* Appends its cap, its use or a need, in the limit's own unit. */
void limit_put_amount(struct buffer *out, const struct limit *limit, double amount);

/* limit_reasons.c */
enum job_state_reason limit_reason(enum cap_kind kind, const char *tres, bool of_qos);
