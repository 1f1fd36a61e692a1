/* Why a job could not start even if its turn had come. why.h declares it. */
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "controller/bookings.h"
#include "controller/gates.h"
#include "controller/obstacles.h"
#include "controller/parts.h"
#include "controller/requests/why.h"
#include "controller/scheduler.h"

/* Limits */

static void say_amount(const struct inquest *inquest, const struct limit *limit, double amount)
{
	limit_put_amount(&inquest->answer->text, limit, amount);
}

/* Under PrivateData=usage, as in sshare: only their own, and that of their own account. */
static bool may_see_use(const struct inquest *inquest, const struct limit *limit)
{
	const struct assoc *own = job_charge(inquest->cluster, inquest->job).assoc;

	return !request_is_barred(inquest->cluster, inquest->request, PRIVATE_DATA_USAGE) ||
	       (inquest->job->needs->user_id == inquest->request->caller->uid &&
		(cap_types[limit->kind].scope == SCOPE_USER ||
		 (own && limit->assoc && text_equal(limit->assoc->account, own->account))));
}

static int compare_ids(const void *a, const void *b)
{
	return COMPARE((*(struct job *const *)a)->id, (*(struct job *const *)b)->id);
}

static void say_users_of(const struct inquest *inquest, const struct limit *limit)
{
	SCOPED_VEC(struct job *) users = { 0 };

	HEAP_FOREACH (struct stake, stake, &inquest->cluster->ledgers->stakes)
		if (limit_counts_job(limit, stake->job))
			VEC_MUST_ADD(&users, stake->job);
	VEC_SORT(&users, compare_ids);
	VEC_FOREACH (job, &users)
		inquest_add_job(inquest, *job);
	if (users.count == 0)
		return;
	inquest_say(inquest, " It is used by ");
	inquest_say_jobs(inquest);
}

static void explain_reached(const struct inquest *inquest, const struct limit *limit)
{
	inquest_say(inquest, "Job %s is held by the limit %s", inquest->answer->job,
		    inquest->answer->limit);
	if (!may_see_use(inquest, limit)) {
		inquest_say(inquest, ".");
		return;
	}
	inquest->answer->use = limit->use;
	inquest_say(inquest, ": its use is ");
	say_amount(inquest, limit, limit->use);
	/* A budget asks only that some of it is left. */
	if (limit->need >= 1) {
		inquest_say(inquest, ", and the job needs ");
		say_amount(inquest, limit, limit->need);
		inquest_say(inquest, " more");
	}
	inquest_say(inquest, ".");
	say_users_of(inquest, limit);
}

static void explain_limit(const struct inquest *inquest, const struct limit *limit)
{
	struct explanation *answer = inquest->answer;
	struct buffer name = { 0 };

	limit_put(&name, limit);
	answer->limit = MUST(buffer_take_text(&name));
	answer->cap = limit->cap;
	answer->need = limit->need;
	if (!limit->is_hopeless) {
		explain_reached(inquest, limit);
	} else {
		answer->is_hopeless = true;
		inquest_say(inquest, "Job %s can never start within the limit %s, since it needs ",
			    answer->job, answer->limit);
		say_amount(inquest, limit, limit->need);
		inquest_say(inquest, ".");
		inquest_advise(inquest, "Ask for %s, choose another %s, or have the limit changed.",
			       limit->kind == CAP_MIN_TRES_PJ ? "more" : "less",
			       limit->qos ? "QOS" : "account");
	}
	if (limit->reason == WAIT_QOS_GRP_NODE && inquest->cluster->config->preemption.lends)
		inquest_say(inquest, " With a time limit, it may yet borrow idle nodes.");
}

/* The least that the job could get may pass a limit, and what it would be given not. */
static struct limit find_limit(const struct inquest *inquest)
{
	const struct cluster *cluster = inquest->cluster;
	AUTO(bitmap) hosts = scheduler_usable_hosts(cluster);
	SCOPED(placement) placement = { 0 };
	struct attempt attempt = { hosts,
				   .limit = limits_check_line(cluster, line_of(inquest->job)) };

	if (!attempt.limit.reason)
		scheduler_place(&placement, cluster, inquest->job, &attempt);
	return attempt.limit;
}

/* Obstacles. Each ends a sentence, and returns whether the job must be changed. */

typedef bool obstacle_teller(const struct inquest *inquest, const struct demand *demand);

static const struct partition *partition_of(const struct demand *demand)
{
	return &demand->venues.items[0].part->partition;
}

static bool tell_of_time(const struct inquest *inquest, const struct demand *demand)
{
	inquest_say(inquest, "it asks for ");
	duration_put(&inquest->answer->text,
		     duration_from_minutes(demand->venues.items[0].time_min));
	inquest_say(inquest, ", and the partition %s allows ", partition_of(demand)->name);
	duration_put(&inquest->answer->text, duration_from_minutes(partition_of(demand)->max_time));
	inquest_advise(inquest, "Shorten it with `scontrol update JobId=%s TimeLimit=%u`.",
		       inquest->answer->job, partition_of(demand)->max_time);
	return true;
}

static bool tell_of_node_count(const struct inquest *inquest, const struct demand *demand)
{
	const struct partition *partition = partition_of(demand);
	bool is_too_few = demand->min_nodes < partition->min_nodes;

	inquest_say(inquest, "its count of nodes is %u, and the partition %s takes at %s %u",
		    demand->min_nodes, partition->name, is_too_few ? "least" : "most",
		    is_too_few ? partition->min_nodes : partition->max_nodes);
	inquest_advise(inquest, "Change its NumNodes or its Partition with `scontrol update`.");
	return true;
}

static bool tell_of_memory(const struct inquest *inquest, const struct demand *demand)
{
	inquest_say(inquest, "it asks for more memory than the ");
	text_put_megabytes(&inquest->answer->text, demand->venues.items[0].most_memory_mb);
	inquest_say(inquest, " that the partition %s allows on a node", partition_of(demand)->name);
	inquest_advise(inquest,
		       "Change its MinMemoryNode or its Partition with `scontrol update`.");
	return true;
}

static bool tell_of_partition(const struct inquest *inquest, const struct demand *demand)
{
	inquest_say(inquest, "the partition %s is %s", partition_of(demand)->name,
		    partition_state_name(partition_of(demand)->state_up));
	return false;
}

static bool tell_of_charge(const struct inquest *inquest, const struct demand *demand)
{
	bool is_qos = inquest->listed.reason == FAIL_QOS;

	inquest_say(inquest, "its owner may no longer use its %s", is_qos ? "QOS" : "account");
	inquest_advise(inquest, "Give it another with `scontrol update JobId=%s %s=NAME`.",
		       inquest->answer->job, is_qos ? "QOS" : "Account");
	return true;
}

static bool tell_of_reservation(const struct inquest *inquest, const struct demand *demand)
{
	const struct reservation *reservation = &demand->booking->reservation;

	if (demand->booking->active) {
		inquest_say(inquest, "it does not fit in what is left of the reservation %s",
			    reservation->name);
		inquest_advise(inquest,
			       "Shorten its time limit, or have the reservation extended.");
	} else {
		inquest->answer->start_time = reservation->start_time;
		inquest_say(inquest, "the reservation %s has not begun", reservation->name);
	}
	return false;
}

static bool tell_of_nodes(const struct inquest *inquest, const struct demand *demand)
{
	const struct cluster *cluster = inquest->cluster;
	const struct venue *venue = demand->venues.items;
	AUTO(bitmap) lost = venue_hosts(demand, venue);
	struct error misfit;

	if (!venue_nodes_if_idle(cluster, demand, venue, inquest->job, NULL)) {
		demand_explain_misfit(cluster, demand, &misfit);
		inquest_say(inquest, "no nodes could hold it (%s)", misfit.text);
		inquest_advise(inquest, "Ask for less, or choose another partition.");
		return true;
	}
	if (venue_nodes_if_idle(cluster, demand, venue, inquest->job, cluster->hosts_in_service)) {
		inquest_say(inquest, "it would run into a reservation of the nodes that it needs");
		inquest_advise(inquest,
			       "A shorter time limit may let it finish before that begins.");
		return false;
	}
	bitmap_subtract(lost, cluster->hosts_in_service);

	AUTO_FREE char *names = hosts_format(cluster, lost);

	inquest_say(inquest, "it needs nodes that are down or drained");
	if (!request_is_barred(cluster, inquest->request, PRIVATE_DATA_NODES))
		inquest_say(inquest, " (%s)", names);
	return false;
}

/* What it names has been removed from the cluster since it was submitted. */
static bool tell_of_lost_needs(const struct inquest *inquest, const struct demand *demand)
{
	struct error err = { 0 };
	AUTO(demand) again = demand_compile(inquest->cluster, inquest->job->needs, &err);

	inquest_say(inquest, "%s", text_or(err.text, job_reason_name(inquest->listed.reason)));
	inquest_advise(inquest, "Change that with `scontrol update`, or cancel it.");
	return true;
}

static obstacle_teller *teller_for(enum job_state_reason reason, const struct demand *demand)
{
	static const struct {
		enum job_state_reason reason;
		obstacle_teller *tell;
	} tellers[] = {
		{ WAIT_PART_TIME_LIMIT, tell_of_time },
		{ WAIT_PART_NODE_LIMIT, tell_of_node_count },
		{ WAIT_PN_MEM_LIMIT, tell_of_memory },
		{ WAIT_PART_DOWN, tell_of_partition },
		{ WAIT_PART_INACTIVE, tell_of_partition },
		{ FAIL_QOS, tell_of_charge },
		{ FAIL_ACCOUNT, tell_of_charge },
		{ WAIT_RESERVATION, tell_of_reservation },
		{ WAIT_NODE_NOT_AVAIL, tell_of_nodes },
	};

	if (demand->venues.count == 0)
		return tell_of_lost_needs;
	ARRAY_FOREACH (teller, tellers)
		if (teller->reason == reason)
			return teller->tell;
	return NULL;
}

void explain_parked(const struct inquest *inquest)
{
	const struct demand *demand = line_demand(inquest->cluster, line_of(inquest->job));
	obstacle_teller *tell = teller_for(inquest->listed.reason, demand);
	struct limit limit = tell ? (struct limit){ 0 } : find_limit(inquest);

	if (limit.reason) {
		explain_limit(inquest, &limit);
	} else if (tell) {
		inquest_say(inquest, "Job %s cannot start: ", inquest->answer->job);
		inquest->answer->is_hopeless = tell(inquest, demand);
		inquest_say(inquest, ".");
	} else {
		inquest_say(inquest,
			    "Job %s was over a limit (%s) when there was last room for it.",
			    inquest->answer->job, job_reason_name(inquest->listed.reason));
	}
}
