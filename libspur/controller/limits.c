#include "controller/limits.h"

#include <math.h>

#include "base/text.h"
#include "base/times.h"
#include "controller/jobs.h"
#include "controller/parts.h"

/* What a job needs of a budget that holds it only once it is spent. */
static const double a_moment = 1e-6;

struct hearing;
typedef double need_function(const struct hearing *hearing, const struct limit *limit);

struct hearing {
	const struct cluster *cluster;
	const struct bid *bid;
	need_function *const *needs; /* by kind; a kind without one has no bearing */
	struct charge charge;
	const struct qos *ranked[2];
	const struct amounts *tres;
	double minutes; /* that it may be charged for */
	/* Only for a submission. */
	uint32_t tasks;
	const struct ledger_list *counted;

	struct limit found;
};

static bool is_safe(const struct cluster *cluster)
{
	return cluster->config->accounting.enforce & ENFORCE_SAFE;
}

static bool has_window(const struct cluster *cluster, const struct ledger *ledger)
{
	return ledger->qos && cluster->config->accounting.wall_window_days;
}

/* Use */

double limit_use(const struct cluster *cluster, const struct ledger *ledger, enum cap_kind kind,
		 const char *tres, time_t when)
{
	const struct spending *spending = &ledger->spending;

	switch (kind) {
	case CAP_GRP_JOBS:
	case CAP_JOBS_PA:
	case CAP_JOBS_PU:
		return ledger->jobs;
	case CAP_GRP_SUBMIT_JOBS:
	case CAP_SUBMIT_JOBS_PA:
	case CAP_SUBMIT_JOBS_PU:
		return ledger->submitted;
	case CAP_GRP_JOBS_ACCRUE:
	case CAP_JOBS_ACCRUE_PA:
	case CAP_JOBS_ACCRUE_PU:
		return ledger->accruing;
	case CAP_GRP_TRES_RUN_MINS:
	case CAP_TRES_RUN_MINS_PA:
	case CAP_TRES_RUN_MINS_PU:
		return spending_booked_s(spending, tres, when) / MINUTE_S;
	case CAP_GRP_TRES_MINS:
		return (spending_spent_s(spending, tres, when) +
			(is_safe(cluster) ? spending_booked_s(spending, tres, when) : 0)) /
		       MINUTE_S;
	case CAP_GRP_WALL:
		return (ledger_wall_s(cluster, ledger, when) +
			(is_safe(cluster) && !has_window(cluster, ledger) ?
				 spending_booked_s(spending, METER_WALL, when) :
				 0)) /
		       MINUTE_S;
	default:
		return ledger_held(ledger, tres);
	}
}

bool limit_counts_job(const struct limit *limit, const struct job *job)
{
	const struct stake *stake = entry_of(job)->stake;

	return stake && !stake->is_borrowed && ledger_list_has(&stake->ledgers, limit->ledger) &&
	       (!limit->tres || amounts_count(&stake->tres, limit->tres) > 0);
}

/* Need. Each gives 0 for a limit that has no bearing. */

static double need_count(const struct hearing *hearing, const struct limit *limit)
{
	return amounts_count(hearing->tres, limit->tres);
}

static double need_one_job(const struct hearing *hearing, const struct limit *limit)
{
	return 1;
}

static double need_places(const struct hearing *hearing, const struct limit *limit)
{
	return hearing->counted && ledger_list_has(hearing->counted, limit->ledger) ?
		       0 :
		       hearing->tasks;
}

/* False only where the end of one of the ledger's own jobs must come first. */
static bool might_join(const struct hearing *hearing, const struct host_use *use)
{
	const struct venue *venue = hearing->bid->venue;
	const struct host *host = &hearing->cluster->hosts[use->index];
	bool is_full = host->used[AMOUNT_WHOLE_NODES] || host->summary->open_cpus == 0;

	return bitmap_has(venue->part->hosts, use->index) && !venue->whole_nodes &&
	       !(is_full && host->holds.count == use->jobs);
}

/* A node that the same jobs are on already costs nothing. */
static double need_new_nodes(const struct hearing *hearing, const struct ledger *ledger)
{
	const struct placement *placement = hearing->bid->placement;
	uint32_t nodes = amounts_count(hearing->tres, "node");

	if (placement) {
		for (uint32_t i = 0; i < placement->node_count; i++)
			nodes -= map_get(&ledger->hosts, &placement->holds.items[i]->host->index) !=
				 NULL;
		return nodes;
	}
	MAP_FOREACH (struct host_use, use, &ledger->hosts)
		if (might_join(hearing, use) && --nodes == 0)
			break;
	return nodes;
}

static double need_share(const struct hearing *hearing, const struct limit *limit)
{
	return text_equal(limit->tres, "node") ? need_new_nodes(hearing, limit->ledger) :
						 need_count(hearing, limit);
}

static double need_tres_minutes(const struct hearing *hearing, const struct limit *limit)
{
	return need_count(hearing, limit) * hearing->minutes;
}

static double need_of_tres_budget(const struct hearing *hearing, const struct limit *limit)
{
	double need = need_tres_minutes(hearing, limit);

	return is_safe(hearing->cluster) ? need : MIN(need, a_moment);
}

static double need_of_wall_budget(const struct hearing *hearing, const struct limit *limit)
{
	return is_safe(hearing->cluster) && !has_window(hearing->cluster, limit->ledger) ?
		       hearing->minutes :
		       a_moment;
}

static uint32_t time_limit_of(const struct bid *bid)
{
	return bid->placement ? bid->placement->time_limit : bid->venue->time_min;
}

static double need_wall(const struct hearing *hearing, const struct limit *limit)
{
	return time_limit_of(hearing->bid);
}

/* For what is not negative. floor and ceil would have every command load libm. */
static double round_down(double amount)
{
	modf(amount, &amount);
	return amount;
}

static double round_up(double amount)
{
	return round_down(amount) + (round_down(amount) < amount);
}

static double need_on_one_node(const struct hearing *hearing, const struct limit *limit)
{
	const struct bid *bid = hearing->bid;
	double most = 0;

	if (!bid->placement)
		return round_up(need_count(hearing, limit) / MAX(bid->venue->max_nodes, 1));
	for (uint32_t i = 0; i < bid->placement->node_count; i++) {
		SCOPED(amounts) on_node = { 0 };

		amounts_add_hold(&on_node, bid->placement->holds.items[i]);
		amounts_bill(&on_node, hearing->cluster, bid->venue->part);
		most = MAX(most, amounts_count(&on_node, limit->tres));
	}
	return most;
}

static need_function *const needs_at_start[CAP_KIND_COUNT] = {
	[CAP_GRP_JOBS] = need_one_job,
	[CAP_JOBS_PA] = need_one_job,
	[CAP_JOBS_PU] = need_one_job,
	[CAP_GRP_TRES] = need_share,
	[CAP_TRES_PA] = need_share,
	[CAP_TRES_PU] = need_share,
	[CAP_GRP_TRES_RUN_MINS] = need_tres_minutes,
	[CAP_TRES_RUN_MINS_PA] = need_tres_minutes,
	[CAP_TRES_RUN_MINS_PU] = need_tres_minutes,
	[CAP_GRP_TRES_MINS] = need_of_tres_budget,
	[CAP_GRP_WALL] = need_of_wall_budget,
	[CAP_TRES_PJ] = need_count,
	[CAP_TRES_PN] = need_on_one_node,
	[CAP_TRES_MINS_PJ] = need_tres_minutes,
	[CAP_WALL_PJ] = need_wall,
	[CAP_MIN_TRES_PJ] = need_count,
};

static need_function *const needs_at_submission[CAP_KIND_COUNT] = {
	[CAP_GRP_SUBMIT_JOBS] = need_places,
	[CAP_SUBMIT_JOBS_PA] = need_places,
	[CAP_SUBMIT_JOBS_PU] = need_places,
};

static need_function *const needs_to_accrue[CAP_KIND_COUNT] = {
	[CAP_GRP_JOBS_ACCRUE] = need_one_job,
	[CAP_JOBS_ACCRUE_PA] = need_one_job,
	[CAP_JOBS_ACCRUE_PU] = need_one_job,
};

/* Judging */

static int gravity_of(const struct limit *limit)
{
	return !limit->reason ? 0 : !limit->is_hopeless ? 1 : limit->ledger ? 2 : 3;
}

/* Fills in the need. A job that adds no node is still held if there are too many already. */
static bool bears(const struct hearing *hearing, need_function *need_of, struct limit *limit)
{
	limit->need = need_of(hearing, limit);
	if (need_of == need_share && text_equal(limit->tres, "node"))
		return !(hearing->bid->lifts_qos_nodes && limit->qos &&
			 limit->kind == CAP_GRP_TRES);
	return limit->need > 0 || limit->kind == CAP_MIN_TRES_PJ;
}

static void judge(struct hearing *hearing, need_function *need_of, struct limit limit)
{
	const struct cluster *cluster = hearing->cluster;
	bool is_floor = limit.kind == CAP_MIN_TRES_PJ;

	if (!bears(hearing, need_of, &limit))
		return;
	if (limit.ledger)
		limit.use = limit_use(cluster, limit.ledger, limit.kind, limit.tres, cluster->now);
	if (is_floor ? limit.need >= limit.cap : limit.use <= limit.cap - limit.need)
		return;
	limit.reason = limit_reason(limit.kind, limit.tres, limit.qos);
	limit.is_hopeless = is_floor || limit.need > limit.cap ||
			    (need_of == need_share && need_count(hearing, &limit) > limit.cap);
	if (gravity_of(&limit) > gravity_of(&hearing->found))
		hearing->found = limit;
}

static need_function *need_function_of(const struct hearing *hearing, const struct cap *cap)
{
	if (cap->kind >= CAP_KIND_COUNT)
		return NULL;
	return hearing->needs[cap->kind];
}

static bool qos_sets(const struct qos *qos, enum cap_kind kind, const char *tres)
{
	return qos && caps_get(&qos->caps, kind, tres) != NO_CAP;
}

static void hear_qos(struct hearing *hearing, const struct qos *qos, const struct qos *overriding)
{
	VEC_FOREACH (cap, &qos->caps) {
		need_function *need_of = need_function_of(hearing, cap);

		if (!need_of || qos_sets(overriding, cap->kind, cap->tres))
			continue;

		enum cap_scope scope = cap_types[cap->kind].scope;
		struct limit limit = { 0, cap->kind, cap->tres, .qos = qos, .cap = cap->value };

		if (scope != SCOPE_JOB)
			limit.ledger = scope_ledger(hearing->cluster, qos, scope,
						    hearing->bid->demand->needs->user_id,
						    hearing->charge.assoc);
		if (limit.ledger || scope == SCOPE_JOB)
			judge(hearing, need_of, limit);
	}
}

static bool is_hidden(const struct hearing *hearing, const struct cap *cap,
		      const struct ledger *own, const struct ledger *setter)
{
	enum cap_kind twin = cap->kind == CAP_JOBS_PU	     ? CAP_JOBS_PA :
			     cap->kind == CAP_SUBMIT_JOBS_PU ? CAP_SUBMIT_JOBS_PA :
							       cap->kind;

	ARRAY_FOREACH (qos, hearing->ranked)
		if (qos_sets(*qos, cap->kind, cap->tres) || qos_sets(*qos, twin, cap->tres))
			return true;
	if (cap_types[cap->kind].scope != SCOPE_GROUP)
		for (; own != setter; own = own->parent)
			if (caps_get(&own->assoc->caps, cap->kind, cap->tres) != NO_CAP)
				return true;
	return false;
}

static double scaled_cap(const struct hearing *hearing, const struct cap *cap)
{
	const struct qos *qos = hearing->charge.qos;
	bool is_amount = cap->kind == CAP_GRP_TRES || cap->kind == CAP_TRES_PJ ||
			 cap->kind == CAP_TRES_PN;

	return is_amount && qos && qos->limit_factor > 0 ?
		       round_down(cap->value * qos->limit_factor) :
		       cap->value;
}

static void hear_assoc(struct hearing *hearing, struct ledger *own, struct ledger *setter)
{
	VEC_FOREACH (cap, &setter->assoc->caps) {
		need_function *need_of = need_function_of(hearing, cap);

		if (!need_of || is_hidden(hearing, cap, own, setter))
			continue;

		enum cap_scope scope = cap_types[cap->kind].scope;

		judge(hearing, need_of,
		      (struct limit){ 0, cap->kind, cap->tres, setter->assoc,
				      .ledger = scope == SCOPE_GROUP ? setter :
						scope == SCOPE_USER  ? own :
								       NULL,
				      .cap = scaled_cap(hearing, cap) });
	}
}

static struct limit hear(struct hearing hearing)
{
	const struct bid *bid = hearing.bid;
	const struct qos *qos = (hearing.charge = bid->venue->charge).qos;
	struct ledger *own = assoc_ledger(hearing.cluster, hearing.charge.assoc);

	hearing.minutes = window_end(0, time_limit_of(bid)) / (double)MINUTE_S;
	if (qos && (qos->usage_factor < 1 || (qos->flags & QOS_FLAG_USAGE_FACTOR_SAFE)))
		hearing.minutes *= qos->usage_factor;
	charge_rank_qos(&hearing.charge, hearing.ranked);
	if (hearing.ranked[0])
		hear_qos(&hearing, hearing.ranked[0], NULL);
	if (hearing.ranked[1])
		hear_qos(&hearing, hearing.ranked[1], hearing.ranked[0]);
	for (struct ledger *setter = own; setter; setter = setter->parent)
		hear_assoc(&hearing, own, setter);
	return hearing.found;
}

struct limit limits_check(const struct cluster *cluster, const struct bid *bid)
{
	SCOPED(amounts) given = { 0 };

	if (!limits_are_enforced(cluster))
		return (struct limit){ 0 };
	if (bid->placement)
		placement_tres(&given, cluster, bid->placement, bid->demand->needs);
	return hear((struct hearing){ cluster, bid, needs_at_start,
				      .tres = bid->placement ? &given : &bid->venue->least_tres });
}

struct limit limits_check_line(const struct cluster *cluster, struct line *line)
{
	const struct demand *demand = line_demand(cluster, line);
	struct limit mildest = { 0 };

	VEC_FOREACH (venue, &demand->venues) {
		if (venue->obstacle)
			continue;

		struct limit limit = limits_check(cluster, &(struct bid){ demand, venue });

		if (!limit.reason)
			return limit;
		if (!mildest.reason || (mildest.is_hopeless && !limit.is_hopeless))
			mildest = limit;
	}
	return mildest;
}

struct limit limits_check_submission(const struct cluster *cluster, const struct bid *bid,
				     uint32_t tasks, const struct ledger_list *counted)
{
	if (!limits_are_enforced(cluster))
		return (struct limit){ 0 };
	return hear((struct hearing){ cluster, bid, needs_at_submission, .tasks = tasks,
				      .counted = counted });
}

struct limit limits_check_accrual(const struct cluster *cluster, struct line *line)
{
	const struct demand *demand = limits_are_enforced(cluster) ? line_demand(cluster, line) :
								     NULL;

	if (!demand || demand->venues.count == 0)
		return (struct limit){ 0 };
	return hear((struct hearing){ cluster, &(struct bid){ demand, demand->venues.items },
				      needs_to_accrue });
}

void limit_put_amount(struct buffer *out, const struct limit *limit, double amount)
{
	if (limit->kind == CAP_GRP_WALL || limit->kind == CAP_WALL_PJ)
		duration_put(out,
			     amount >= INFINITE ? DURATION_UNLIMITED : (int64_t)amount * MINUTE_S);
	else if (limit->tres && tres_is_megabytes(limit->tres))
		text_put_megabytes(out, (uint64_t)amount);
	else
		buffer_printf(out, "%.0f", amount);
}

void limit_put(struct buffer *out, const struct limit *limit)
{
	const struct cap_type *type = &cap_types[limit->kind];

	buffer_printf(out, "%s%s%s=", limit->qos ? type->qos_name : type->assoc_name,
		      limit->tres ? " " : "", text_or(limit->tres, ""));
	limit_put_amount(out, limit, limit->cap);
	if (limit->qos)
		buffer_printf(out, " of the QOS %s", limit->qos->name);
	else if (limit->assoc->user)
		buffer_printf(out, " of %s in the account %s", limit->assoc->user,
			      limit->assoc->account);
	else
		buffer_printf(out, " of the account %s", limit->assoc->account);
}
