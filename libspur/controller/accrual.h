/*
 * GrpJobsAccrue and MaxJobsAccrue bound how many waiting jobs gain priority with age. The rest wait
 * their turn in order of arrival, on the ledger whose limit they met. An array counts once.
 */
#pragma once
#include "controller/ledgers.h"

/* An empty heap of jobs that wait their turn. */
struct heap accrual_heap(void);

/* Call after a job has been counted as submitted, and before it is put in the queue. */
void accrual_refile(struct cluster *cluster, struct job *job);
/* Call before it leaves its line. */
void accrual_leave(struct cluster *cluster, struct job *job);

/* Has each of a ledger's waiting jobs judged again. */
void accrual_recall(struct cluster *cluster, struct ledger *ledger);

bool accrual_is_due(const struct cluster *cluster);
void accrual_run(struct cluster *cluster);
