/*
 * What the scheduler knows of waiting jobs and the store does not: reasons and plans. A view never
 * changes, so any thread may read one. Only the loop takes and releases them.
 */
#pragma once
#include "controller/cluster.h"
#include "rpc/job_messages.h"

/* The caller releases the result. It is made afresh only if something has changed. */
struct view *view_take(struct cluster *cluster);
/* Accepts NULL. */
void view_release(struct view *view);

/* Notes that the next view will differ. */
void view_discard(struct cluster *cluster);

/* Fills in the reason and the plan of listed->job, with texts that last as long as the view. */
void view_explain(const struct view *view, time_t now, struct listed_job *listed);
