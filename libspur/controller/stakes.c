/* Putting jobs into the ledgers and taking them out. ledgers.h declares it. */
#include "base/text.h"
#include "base/times.h"
#include "controller/accrual.h"
#include "controller/gates.h"
#include "controller/jobs.h"
#include "controller/ledgers.h"
#include "controller/placement.h"

/* Submitted jobs, which are counted by the line */

static void find_line_ledgers(struct cluster *cluster, struct line *line)
{
	SCOPED(strings) partitions = { 0 };

	line->ledgers.count = 0;
	must_succeed(strings_split(&partitions, line->needs.partition, ","));
	VEC_FOREACH (partition, &partitions) {
		struct charge charge = charge_of(cluster, &line->needs, *partition);

		ledgers_gather(&line->ledgers, cluster, &charge, line->needs.user_id);
	}
}

static void add_submitted(const struct line *line, int64_t count)
{
	VEC_FOREACH (ledger, &line->ledgers)
		(*ledger)->submitted += count;
}

static void count_submitted(struct cluster *cluster, struct job *job, uint32_t tasks)
{
	struct line *line = line_of(job);
	int64_t more = (int64_t)tasks - EXCHANGE(entry_of(job)->submitted_tasks, tasks);

	if (more == 0)
		return;
	if (line->submitted == 0)
		find_line_ledgers(cluster, line);
	line->submitted += more;
	add_submitted(line, more);
}

void stakes_leave_line(struct cluster *cluster, struct job *job)
{
	accrual_leave(cluster, job);
	count_submitted(cluster, job, 0);
}

/* Running jobs */

static void host_uses_count(struct map *uses, const struct numbers *hosts, int sign)
{
	VEC_FOREACH (index, hosts) {
		struct host_use *use = map_get(uses, index);

		if (!use) {
			use = MUST_NEW(struct host_use);
			use->index = *index;
			must_succeed(map_add(uses, use));
		}
		if ((use->jobs += sign) == 0) {
			map_remove(uses, use);
			free(use);
		}
	}
}

static void count_tres(struct ledger *ledger, const struct stake *stake, const char *tres,
		       double exact, int sign)
{
	struct meter *meter = spending_edit_meter(&ledger->spending, tres);
	double weight = sign * exact * stake->usage_factor;
	double pace = stake->is_suspended ? 0 : weight;

	meter->pace += pace;
	if (stake->is_borrowed)
		return;
	meter->held += sign * amounts_count(&stake->tres, tres);
	meter->booked_s += weight * stake->limit_time;
	meter->booked_pace += pace;
}

/* Sums of fractions do not return to exactly 0 by themselves. */
static void stop_meters(struct ledger *ledger)
{
	VEC_FOREACH (meter, &ledger->spending.meters)
		meter->pace = meter->booked_s = meter->booked_pace = 0;
}

static void count_in_ledger(struct ledger *ledger, const struct stake *stake, int sign)
{
	VEC_FOREACH (amount, &stake->tres.all)
		if (!text_equal(amount->tres, "billing"))
			count_tres(ledger, stake, amount->tres, amount->count, sign);
	count_tres(ledger, stake, "billing", stake->billing, sign);
	count_tres(ledger, stake, METER_WALL, 1, sign);
	*(stake->is_borrowed ? &ledger->borrowers : &ledger->jobs) += sign;
	host_uses_count(stake->is_borrowed ? &ledger->borrowed_hosts : &ledger->hosts,
			&stake->hosts, sign);
	if (ledger->jobs + ledger->borrowers == 0)
		stop_meters(ledger);
}

/* A job that is being loaded has been running since the stored reading, so none is taken. */
static void deposit(struct cluster *cluster, struct stake *stake, bool is_loaded)
{
	struct charge charge = job_charge(cluster, stake->job);

	stake->usage_factor = charge.qos ? charge.qos->usage_factor : 1;
	ledgers_gather(&stake->ledgers, cluster, &charge, stake->job->needs->user_id);
	VEC_FOREACH (ledger, &stake->ledgers) {
		if (!is_loaded || !(*ledger)->spending.read_time)
			ledger_open(cluster, *ledger);
		count_in_ledger(*ledger, stake, 1);
	}
}

static void withdraw(struct cluster *cluster, struct stake *stake)
{
	VEC_FOREACH (ledger, &stake->ledgers) {
		ledger_open(cluster, *ledger);
		count_in_ledger(*ledger, stake, -1);
		gates_notice(cluster, *ledger);
	}
	stake->ledgers.count = 0;
}

/* Takes back what the run has added to fair share, as that has decayed. */
static void refund(struct cluster *cluster, const struct stake *stake)
{
	struct meter meter = { "billing", .pace = stake->billing * stake->usage_factor };

	VEC_FOREACH (ledger, &stake->ledgers) {
		ledger_open(cluster, *ledger);

		struct spending alone = { stake->job->run->start_time,
					  (*ledger)->spending.half_life_s,
					  { &meter, 1 } };
		double *spent_s = &spending_edit_meter(&(*ledger)->spending, "billing")->spent_s;

		*spent_s -= MIN(*spent_s, spending_spent_s(&alone, "billing", cluster->now));
	}
}

static time_t limit_time_of(const struct job *job)
{
	const struct run *run = job->run;
	time_t left_s = window_end(0, run->time_limit) - run->earlier_s;

	if (job->phase == PHASE_SUSPENDED)
		return left_s;
	return left_s + (run->suspend_time ? run->suspend_time : run->start_time);
}

static struct stake *stake_new(const struct cluster *cluster, struct job *job)
{
	struct stake *stake = MUST_NEW(struct stake);

	*stake = (struct stake){
		.job = job,
		.billing = job->run->billing,
		.limit_time = limit_time_of(job),
		.is_suspended = job->phase == PHASE_SUSPENDED,
		.is_borrowed = job->run->is_borrowed,
	};
	if (job->run->tres)
		must_succeed(record_merge(&amounts_record, &stake->tres, job->run->tres));
	VEC_FOREACH (share, &job->run->shares) {
		const struct host *host = host_find(cluster, share->node);

		if (host)
			VEC_MUST_ADD(&stake->hosts, host->index);
	}
	return stake;
}

void stake_free(struct stake *stake)
{
	vec_release(&stake->ledgers);
	amounts_clear(&stake->tres);
	numbers_clear(&stake->hosts);
	free(stake);
}

static bool is_current(const struct stake *stake, const struct job *job)
{
	return stake->limit_time == limit_time_of(job) &&
	       stake->is_suspended == (job->phase == PHASE_SUSPENDED) &&
	       stake->is_borrowed == job->run->is_borrowed;
}

void stakes_refile(struct cluster *cluster, struct job *job)
{
	struct job_entry *entry = entry_of(job);
	bool runs = job->phase == PHASE_RUNNING || job->phase == PHASE_SUSPENDED;
	bool is_over = job->phase == PHASE_ENDING || job->phase == PHASE_ENDED;

	count_submitted(cluster, job, is_over ? 0 : job_task_count(job));
	accrual_refile(cluster, job);
	if (entry->stake && (!runs || !is_current(entry->stake, job))) {
		if (job->run && job->run->is_forgiven)
			refund(cluster, entry->stake);
		withdraw(cluster, entry->stake);
		heap_remove(&cluster->ledgers->stakes, entry->stake);
		heap_remove(&cluster->ledgers->loans, entry->stake);
		stake_free(TAKE(entry->stake));
	}
	if (runs && !entry->stake) {
		entry->stake = stake_new(cluster, job);
		heap_put(&cluster->ledgers->stakes, entry->stake);
		if (entry->stake->is_borrowed)
			heap_put(&cluster->ledgers->loans, entry->stake);
		deposit(cluster, entry->stake, !entry->unsaved_place);
	}
}

void stakes_withdraw_all(struct cluster *cluster)
{
	HEAP_FOREACH (struct stake, stake, &cluster->ledgers->stakes)
		withdraw(cluster, stake);
	MAP_FOREACH (struct ledger, ledger, &cluster->ledgers->all)
		ledger->submitted = ledger->accruing = 0;
}

void stakes_deposit_all(struct cluster *cluster)
{
	HEAP_FOREACH (struct stake, stake, &cluster->ledgers->stakes)
		deposit(cluster, stake, false);
	MAP_FOREACH (struct line, line, &cluster->lines) {
		if (line->submitted > 0) {
			find_line_ledgers(cluster, line);
			add_submitted(line, line->submitted);
			VEC_FOREACH (ledger, &line->ledgers)
				(*ledger)->accruing += line->accruing;
		}
	}
}
