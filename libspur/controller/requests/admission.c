#include "controller/requests/admission.h"

#include <slurm/spur.h>

#include "base/text.h"
#include "base/times.h"
#include "controller/bookings.h"
#include "controller/job_timers.h"
#include "controller/obstacles.h"
#include "controller/parts.h"
#include "controller/venue.h"

void drop_empty_strings(const struct record_type *type, void *record)
{
	FIELDS_FOREACH (field, type) {
		char **text = field_member(field, record);

		if (field->type == FIELD_STRING && text_is_empty(*text))
			free(TAKE(*text));
	}
}

void drop_derived_details(struct job_details *details)
{
	const struct job_details unset = job_details_unset();

	free(TAKE(details->first_command));
	details->script = details->environment = unset.script;
	details->array_count = unset.array_count;
	details->array_min = unset.array_min;
	details->array_max = unset.array_max;
	details->array_step = unset.array_step;
}

int check_nice(const struct request *request, uint32_t nice, struct error *err)
{
	if (nice >= NICE_OFFSET || request->role > ROLE_USER)
		return 0;
	return error_set(err, ESLURM_INVALID_NICE,
			 "only an operator may set a negative nice value");
}

/* Defaults */

static const struct part *first_part(const struct cluster *cluster, const char *names)
{
	AUTO_FREE char *name = MUST(strndup(names, strcspn(names, ",")));

	return part_find(cluster, name);
}

static int fill_partition(const struct cluster *cluster, struct job_needs *needs, struct error *err)
{
	const struct booking *booking =
		needs->reservation ? booking_find(cluster, needs->reservation) : NULL;
	const struct part *part = part_default(cluster);

	if (needs->partition)
		return 0;
	if (booking && booking->reservation.partition)
		needs->partition = must_strdup(booking->reservation.partition);
	else if (part)
		needs->partition = must_strdup(part->partition.name);
	else
		return error_set(err, ESLURM_DEFAULT_PARTITION_NOT_SET,
				 "no partition has Default=YES, so the job must name one");
	return 0;
}

static void fill_time_and_memory(const struct cluster *cluster, struct job_needs *needs)
{
	const struct part *part = first_part(cluster, needs->partition);

	if (needs->time_limit == NO_VAL)
		needs->bitflags |= NEEDS_DEFAULT_TIME;
	if (needs->time_limit == 0)
		needs->time_limit = INFINITE;
	if (needs->pn_min_memory == NO_VAL64 && !needs->mem_per_tres)
		needs->bitflags |= NEEDS_DEFAULT_MEMORY;
	if (part && (needs->bitflags & NEEDS_DEFAULT_TIME))
		needs->time_limit = job_default_time(cluster, part, needs);
	if (part && (needs->bitflags & NEEDS_DEFAULT_MEMORY))
		needs->pn_min_memory = part_default_memory(cluster, part);
}

/* Who may use a partition */

static bool lists_allow(const char *allowed, const char *denied, const char *name)
{
	if (!part_allows_all(allowed))
		return name && text_list_has(allowed, name);
	return !name || !text_list_has(denied, name);
}

static bool allows_host(const char *allowed, const char *host)
{
	struct error ignored;
	AUTO(hostlist) hosts = part_allows_all(allowed) ? NULL : hostlist_parse(allowed, &ignored);

	return part_allows_all(allowed) || (hosts && host && hostlist_find(hosts, host) >= 0);
}

static int check_access(const struct cluster *cluster, const struct request *request,
			const struct part *part, const struct job *job, struct error *err)
{
	const struct partition *partition = &part->partition;
	const struct job_needs *needs = job->needs;
	const char *name = partition->name;

	if (!(partition->state_up & PARTITION_SUBMIT))
		return error_set(err, ESLURM_PARTITION_NOT_AVAIL,
				 "the partition %s takes no new jobs", name);
	if ((partition->flags & PART_FLAG_ROOT_ONLY) && request->role < ROLE_ADMINISTRATOR)
		return error_set(err, ESLURM_ACCESS_DENIED, "only root may submit to %s", name);
	if (needs->user_id == 0 &&
	    ((partition->flags & PART_FLAG_NO_ROOT) || cluster->config->disable_root_jobs))
		return error_set(err, ESLURM_USER_ID_MISSING, "root may not run jobs in %s", name);
	if ((partition->flags & PART_FLAG_REQ_RESV) && !needs->reservation)
		return error_set(err, ESLURM_ACCESS_DENIED, "a job in %s must name a reservation",
				 name);
	if (request->role == ROLE_USER && !part_allows_groups(part, request->caller))
		return error_set(err, ESLURM_JOB_MISSING_REQUIRED_PARTITION_GROUP,
				 "%s is for the groups %s", name, partition->allow_groups);
	if (!lists_allow(partition->allow_accounts, partition->deny_accounts, needs->account))
		return error_set(err, ESLURM_INVALID_ACCOUNT, "%s is closed to the job's account",
				 name);
	if (!lists_allow(partition->allow_qos, partition->deny_qos, text_or(needs->qos, "normal")))
		return error_set(err, ESLURM_INVALID_QOS, "%s is closed to the job's QOS", name);
	if (!allows_host(partition->allow_alloc_nodes, job->details->alloc_node))
		return error_set(err, ESLURM_ACCESS_DENIED, "%s takes jobs only from %s", name,
				 partition->allow_alloc_nodes);
	return 0;
}

static int check_booking(const struct request *request, const struct demand *demand,
			 struct error *err)
{
	const struct job_needs *needs = demand->needs;
	struct identity owner = { .uid = needs->user_id, .gid = needs->group_id };

	if (!demand->booking ||
	    booking_admits(demand->booking,
			   request->caller->uid == owner.uid ? request->caller : &owner,
			   needs->account))
		return 0;
	return error_set(err, ESLURM_RESERVATION_ACCESS, "the reservation %s is for others",
			 needs->reservation);
}

/* Limits */

static int check_part_limits(const struct venue *venue, struct error *err)
{
	static const struct {
		enum job_state_reason obstacle;
		int code;
		const char *what;
	} limits[] = {
		{ WAIT_PART_TIME_LIMIT, ESLURM_INVALID_TIME_LIMIT, "time" },
		{ WAIT_PART_NODE_LIMIT, ESLURM_INVALID_NODE_COUNT, "nodes" },
		{ WAIT_PN_MEM_LIMIT, ESLURM_INVALID_TASK_MEMORY, "memory" },
	};

	ARRAY_FOREACH (limit, limits)
		if (venue->obstacle == limit->obstacle)
			return error_set(err, limit->code,
					 "the job is outside the limit of %s on %s",
					 venue->part->partition.name, limit->what);
	return 0;
}

static int check_venues(const struct cluster *cluster, const struct request *request,
			const struct demand *demand, const struct job *job, struct error *err)
{
	uint16_t enforced = cluster->config->enforce_part_limits;
	uint32_t within = 0;

	VEC_FOREACH (venue, &demand->venues) {
		if (check_access(cluster, request, venue->part, job, err) < 0)
			return -1;
		within += check_part_limits(venue, err) == 0;
	}
	if (enforced == PARTITION_ENFORCE_ALL)
		return within == demand->venues.count ? 0 : -1;
	return enforced == PARTITION_ENFORCE_ANY && within == 0 ? -1 : 0;
}

static int check_times(const struct cluster *cluster, const struct job *job, struct error *err)
{
	const struct job_extras *extras = job_extras(job);
	time_t end_time = MAX(cluster->now, extras->begin_time) +
			  (time_t)job_least_minutes(job) * MINUTE_S;

	if (GIVEN(job->needs->time_min) && job->needs->time_min > job->needs->time_limit)
		return error_set(err, ESLURM_INVALID_TIME_MIN_LIMIT,
				 "the least time is over the time limit");
	if (extras->deadline && end_time > extras->deadline)
		return error_set(err, ESLURM_INVALID_TIME_LIMIT,
				 "the job could not end by its deadline");
	return 0;
}

static int check_fit(struct admission *admission, const struct cluster *cluster,
		     struct demand *demand, const struct job *job, struct error *err)
{
	VEC_FOREACH (venue, &demand->venues)
		if (!demand->node_estimate)
			demand->node_estimate = venue_estimate_nodes(cluster, demand, venue, job);
	/* A job that names a range of nodes is shown at the low end of it. */
	admission->node_estimate = GIVEN(job->needs->max_nodes) ?
					   demand->min_nodes :
					   MAX(demand->node_estimate, demand->min_nodes);
	if (demand->node_estimate)
		return 0;
	if (job->needs->bitflags & SPUR_JOB_AWAIT_NODES) {
		snprintf(admission->warning, sizeof(admission->warning),
			 "no node could host this job at present, so it waits as ReqNodeNotAvail");
		return 0;
	}
	/* As in Slurm, a job that is too wide for its partition waits for that to grow. */
	if (demand->venues.items[0].obstacle == WAIT_PART_NODE_LIMIT)
		return 0;
	return demand_explain_misfit(cluster, demand, err);
}

static int check_line(struct admission *admission, struct cluster *cluster,
		      const struct request *request, struct job job, struct error *err)
{
	struct demand *demand = line_demand(cluster, admission->line);

	job.needs = &admission->line->needs;
	if (demand->venues.count == 0) {
		/* Once more, for the sentence. */
		demand_free(demand_compile(cluster, job.needs, err));
		return -1;
	}
	if (entitlement_check(cluster, request, demand, err) < 0 ||
	    check_booking(request, demand, err) < 0 ||
	    check_venues(cluster, request, demand, &job, err) < 0 ||
	    check_times(cluster, &job, err) < 0)
		return -1;
	return check_fit(admission, cluster, demand, &job, err);
}

int admit(struct admission *admission, struct cluster *cluster, const struct request *request,
	  struct job_needs *needs, const struct job *job, struct error *err)
{
	bool warns = needs->bitflags & SPUR_JOB_WARN_OF_LIMITS;

	needs->bitflags &= ~SPUR_JOB_WARN_OF_LIMITS;
	drop_empty_strings(&job_needs_record, needs);
	if (fill_partition(cluster, needs, err) < 0)
		return -1;
	entitlement_fill(cluster, needs);
	fill_time_and_memory(cluster, needs);
	*admission = (struct admission){ line_share(cluster, needs) };
	if (check_line(admission, cluster, request, *job, err) == 0 &&
	    entitlement_check_limits(admission, cluster, job, warns, err) == 0)
		return 0;
	line_release(cluster, TAKE(admission->line));
	return -1;
}
