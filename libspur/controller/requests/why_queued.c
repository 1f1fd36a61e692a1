/* Which jobs stand before one that is free to start. why.h declares it. */
#include "base/times.h"
#include "controller/parts.h"
#include "controller/placement.h"
#include "controller/queue.h"
#include "controller/requests/why.h"

/* The walk stops here, so that it keeps no other request waiting. */
enum { MOST_JOBS_PASSED = 10000 };

static bool is_rival(const struct cluster *cluster, const struct job *job,
		     const struct bitmap *wanted)
{
	VEC_FOREACH (venue, &line_demand(cluster, line_of(job))->venues)
		if (bitmap_overlaps(venue->part->hosts, wanted))
			return true;
	return false;
}

/* Returns whether the walk came as far as the job. */
static bool add_jobs_ahead(const struct inquest *inquest, const struct bitmap *wanted)
{
	struct cluster *cluster = inquest->cluster;
	uint32_t passed = 0;

	for (struct job *job;
	     passed < MOST_JOBS_PASSED && (job = queue_first(cluster)) && job != inquest->job;
	     passed++) {
		if (is_rival(cluster, job, wanted))
			inquest_add_job(inquest, job);
		queue_skip_job(cluster, job);
	}
	queue_rewind(cluster);
	return passed < MOST_JOBS_PASSED;
}

static int compare_ends(const void *a, const void *b)
{
	const struct hold *first = *(struct hold *const *)a, *second = *(struct hold *const *)b;

	return COMPARE(first->end_time, second->end_time) ?:
							    COMPARE(first->job->id, second->job->id);
}

/* Those that end first come first. */
static void add_holders(const struct inquest *inquest, const struct bitmap *hosts)
{
	const struct cluster *cluster = inquest->cluster;
	SCOPED_VEC(struct hold *) holds = { 0 };

	if (inquest->listed.reason == WAIT_LICENSES)
		HEAP_FOREACH (struct hold, hold, &cluster->license_pool->holds)
			VEC_MUST_ADD(&holds, hold);
	else
		BITMAP_FOREACH (i, hosts)
			HEAP_FOREACH (struct hold, hold, &cluster->hosts[i].holds)
				VEC_MUST_ADD(&holds, hold);
	VEC_SORT(&holds, compare_ends);
	VEC_FOREACH (hold, &holds)
		if (hold == holds.items || hold[-1]->job != (*hold)->job)
			inquest_add_job(inquest, (*hold)->job);
}

static void explain_next(const struct inquest *inquest, const struct bitmap *wanted)
{
	const char *plan = inquest->listed.planned_nodes, *name = inquest->answer->job;
	AUTO(bitmap) planned = plan ? hosts_parse_known(inquest->cluster, plan) : NULL;

	add_holders(inquest, planned ?: wanted);
	if (inquest->answer->job_count == 0) {
		inquest_say(inquest, "Job %s is next, and waits for its nodes to be ready.", name);
		return;
	}
	if (inquest->listed.reason == WAIT_LICENSES)
		inquest_say(inquest, "Job %s waits for licenses that are held by ", name);
	else
		inquest_say(inquest, "Job %s is next, and waits for room that is held by ", name);
	inquest_say_jobs(inquest);
}

void explain_queued(const struct inquest *inquest)
{
	AUTO(bitmap) wanted = demand_hosts(inquest->cluster,
					   line_demand(inquest->cluster, line_of(inquest->job)));
	time_t wait_s = inquest->listed.planned_start - inquest->cluster->now;
	bool is_counted = inquest->listed.reason == WAIT_LICENSES ||
			  add_jobs_ahead(inquest, wanted);

	if (is_counted && inquest->answer->job_count == 0) {
		explain_next(inquest, wanted);
	} else {
		inquest_say(inquest, "Job %s waits its turn behind %s", inquest->answer->job,
			    is_counted ? "" : "at least ");
		inquest_say_jobs(inquest);
	}
	if (wait_s <= 0)
		return;
	inquest_say(inquest, " If jobs keep to their time limits, it should start within ");
	duration_put_short(&inquest->answer->text, wait_s);
	inquest_say(inquest, ".");
}
