/*
 * GrpWall and GrpTRESMins are budgets. As in Slurm, when one is spent the jobs that draw on it end
 * as TIMEOUT, unless AccountingStorageEnforce has `safe`, under which none starts that might.
 */
#pragma once
#include "controller/ledgers.h"

/* For a heap of struct ledger. */
bool budget_ends_before(const void *a, const void *b);

/* Call when what a ledger has spent, or its pace, changes. */
void budgets_watch(struct cluster *cluster, struct ledger *ledger);

void budgets_run_timers(struct cluster *cluster);
time_t budgets_next_time(const struct cluster *cluster);
