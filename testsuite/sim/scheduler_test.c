/* Seeded properties of the scheduler. The rig checks throughout that nothing is given out twice. */
#include "base/text.h"
#include "controller/agents.h"
#include "controller/backfill.h"
#include "controller/gates.h"
#include "controller/queue.h"
#include "controller/scheduler.h"
#include "policy.h"

#define MIXED_SITE(all_keys, big_keys)                                                                         \
	"GresTypes=gpu\n"                                                                                      \
	"Licenses=cad:3\n"                                                                                     \
	"SchedulerParameters=requeue_delay=5,bf_window=43200\n"                                                \
	"NodeName=small[1-4] CPUs=4 RealMemory=4000\n"                                                         \
	"NodeName=big[1-2] Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=16000 Gres=gpu:4 Weight=5\n" \
	"PartitionName=all Nodes=ALL Default=YES " all_keys "\n"                                               \
	"PartitionName=big Nodes=big[1-2] " big_keys "\n" RIG_GRES                                             \
	"NodeName=big[1-2] Name=gpu File=/dev/gpu[0-3]\n"

static const char mixed_site[] = MIXED_SITE("", "");
static const char ranked_site[] = MIXED_SITE("GraceTime=20", "PriorityTier=2");

static uint32_t now_and_then(uint32_t value)
{
	return random_below(4) ? 0 : value;
}

static struct wish random_wish(void)
{
	static const char *const partitions[] = { NULL, NULL, "big", "big,all" };
	static const char *const gres[] = { NULL, NULL, NULL, "gres/gpu:1", "gres/gpu:3" };
	static const char *const licenses[] = { NULL, NULL, NULL, NULL, "cad:2" };
	struct wish wish = {
		.user = ALICE + random_below(3),
		.nodes = now_and_then(1 + random_below(4)),
		.cpus_per_task = 1 + random_below(4),
		.memory_mb = now_and_then(500 + random_below(6000)),
		.minutes = 1 + random_below(90),
		.partition = RANDOM_OF(partitions),
		.gres = RANDOM_OF(gres),
		.licenses = RANDOM_OF(licenses),
		.exclusive = random_below(8) == 0,
	};

	wish.tasks = now_and_then(MAX(wish.nodes, 1) + random_below(6));
	wish.seconds = 1 + random_below(wish.minutes * 70);
	return wish;
}

/* Backfill */

enum { MOST_JOBS = 60 };

static void note_plans(struct rig *rig, uint32_t last_id, time_t *plans)
{
	for (uint32_t id = 1; id <= last_id; id++)
		plans[id] = job_find(rig_cluster(rig), id) ? rig_job(rig, id).planned_start : 0;
}

static void a_later_job_never_delays_a_plan(void **state)
{
	uint32_t backfilled = 0, compared = 0;

	ROUNDS_FOREACH (round, 40) {
		AUTO(rig) rig = rig_new(mixed_site, false);
		time_t before[MOST_JOBS + 1], after[MOST_JOBS + 1];

		for (uint32_t last_id = 0; last_id < MOST_JOBS;) {
			/* Time has passed, so the plans that are compared are made anew. */
			rig_cluster(rig)->backfill->due = true;
			rig_pass(rig, 0);
			note_plans(rig, last_id, before);
			if (rig_submit(rig, random_wish()) < 0)
				continue;
			note_plans(rig, last_id, after);
			for (uint32_t id = 1; id <= last_id; id++) {
				compared += before[id] != 0;
				if (before[id] && (after[id] == 0 || after[id] > before[id]))
					fail_msg("round %u: job %u moved job %u from %ld to %ld",
						 round, last_id + 1, id, before[id], after[id]);
			}
			last_id++;
			rig_pass(rig, now_and_then(random_below(1200)));
		}
		backfilled += rig_cluster(rig)->statistics.bf_backfilled_jobs;
	}
	assert_true(backfilled > 100 && compared > 1000);
}

static uint32_t first_waiting(struct rig *rig, uint32_t last_id)
{
	for (uint32_t id = 1; id <= last_id; id++)
		if (job_find(rig_cluster(rig), id) && rig_job(rig, id).job->phase == PHASE_PENDING)
			return id;
	return 0;
}

static void the_first_job_starts_by_its_planned_time(void **state)
{
	ROUNDS_FOREACH (round, 40) {
		AUTO(rig) rig = rig_new(mixed_site, false);
		uint32_t last_id = 0, first;

		while (last_id < MOST_JOBS)
			last_id += rig_submit(rig, random_wish()) > 0;
		while ((first = first_waiting(rig, MOST_JOBS))) {
			time_t planned = rig_job(rig, first).planned_start;

			while (rig_job(rig, first).job->phase == PHASE_PENDING) {
				if (rig_cluster(rig)->now >= planned)
					fail_msg("round %u: job %u missed its start, %ld", round,
						 first, planned);
				if (random_below(20) == 0)
					rig_submit(rig, random_wish());
				rig_pass(rig, MIN(planned - rig_cluster(rig)->now, 200));
			}
		}
	}
}

/* All at once */

static void submit_anything(struct rig *rig, uint32_t job_id)
{
	static const char *const kinds[] = { "after", "afterany", "afterok", "afternotok",
					     "aftercorr" };
	static const char *const arrays[] = { NULL, NULL, NULL, "1-6", "0-9:3%2" };
	static const char *const qoses[] = { NULL, "low", "high" };
	AUTO_FREE char *dependency = MUST(text_format("%s:%u", RANDOM_OF(kinds), job_id));
	struct wish wish = random_wish();

	wish.array = RANDOM_OF(arrays);
	wish.qos = RANDOM_OF(qoses);
	wish.reservation = random_below(10) ? NULL : "booked";
	wish.dependency = random_below(4) ? NULL : random_below(4) ? dependency : "singleton";
	wish.exit_code = now_and_then(1);
	wish.least_minutes = now_and_then(1);
	wish.begin_time = rig_cluster(rig)->now + now_and_then(300);
	wish.deadline = random_below(10) ? 0 : rig_cluster(rig)->now + 3 * HOUR_S;
	wish.mail_type = now_and_then(UINT8_MAX);
	rig_submit(rig, wish);
}

static void act_somehow(struct rig *rig, uint32_t job_id)
{
	static const enum job_verb verbs[] = { VERB_SIGNAL,  VERB_SUSPEND, VERB_RESUME,
					       VERB_REQUEUE, VERB_UPDATE,  VERB_UPDATE };
	static const char *const tasks[] = { "", "", "_3", "_[2-4]" };
	static const uint32_t priorities[] = { NO_VAL, 0, INFINITE, 7 };
	AUTO_FREE char *name = MUST(text_format("%u%s", job_id, RANDOM_OF(tasks)));
	struct job_needs needs = job_needs_unset();
	struct job_details details = job_details_unset();
	struct job_changes changes = { .needs = &needs, .details = &details };

	needs.priority = RANDOM_OF(priorities);
	needs.time_limit = random_below(4) ? NO_VAL : 1 + random_below(60);
	details.array_throttle = random_below(4) ? NO_VAL : 1 + random_below(3);
	rig_act(rig, ROOT, name,
		(struct job_action){ RANDOM_OF(verbs), .signal = 9, .changes = &changes });
}

static int set_node_state(struct rig *rig, const char *name, uint32_t node_state)
{
	struct node changes = node_unset();

	changes.name = (char *)name;
	changes.node_state = node_state;
	changes.reason = "a test";
	return rig_ask(rig, &msg_update_node, &changes);
}

static void change_a_node(struct rig *rig, uint32_t job_id)
{
	static const uint32_t states[] = { NODE_STATE_DOWN, NODE_STATE_DRAIN, NODE_STATE_IDLE,
					   NODE_STATE_IDLE };

	set_node_state(rig, rig_cluster(rig)->hosts[random_below(6)].node.name, RANDOM_OF(states));
}

/* Each replaces the one before, unless jobs still name it. */
static void book_a_node(struct rig *rig, uint32_t job_id)
{
	struct reservation booked = reservation_unset();

	booked.name = "booked";
	booked.users = "2001,2002";
	booked.node_list = rig_cluster(rig)->hosts[random_below(6)].node.name;
	booked.flags = RESERVE_FLAG_IGN_JOBS;
	booked.start_time = rig_cluster(rig)->now + random_below(HOUR_S);
	booked.duration = 10 + random_below(120);
	rig_ask(rig, &msg_delete_reservation, &booked);
	rig_ask(rig, &msg_create_reservation, &booked);
}

static void lose_or_find_an_agent(struct rig *rig, uint32_t job_id)
{
	struct host *host = &rig_cluster(rig)->hosts[random_below(6)];

	if (host->session)
		agent_depart(rig_cluster(rig), host, 0);
	else
		simulator_connect(rig->simulator, host);
}

static void let_time_pass(struct rig *rig, uint32_t job_id)
{
	rig_pass(rig, random_below(900));
}

/* The scheduler looks only when it is woken, so a look at everything must find nothing to start. */
static void look_again(struct rig *rig, uint32_t job_id)
{
	struct cluster *cluster = rig_cluster(rig);

	cluster->backfill->due = true;
	rig_pass(rig, 0);
	/* What waits at one of these is looked at only now and then. */
	HEAP_FOREACH (struct gate, gate, &cluster->gates->all)
		if (gate->is_loose)
			return;

	uint32_t started = cluster->statistics.jobs_started;

	scheduler_review(cluster, REVIEW_ALL);
	rig_pass(rig, 0);
	assert_int_equal(cluster->statistics.jobs_started, started);
}

static struct digest digest_jobs(const struct cluster *cluster)
{
	SCOPED(buffer) all = { 0 };

	for (uint32_t id = 1; id <= cluster->counters.last_job_id; id++)
		if (job_find(cluster, id))
			record_encode(&job_record, job_find(cluster, id), &all);
	return digest_of(buffer_span(&all));
}

static void crash(struct rig *rig, uint32_t job_id)
{
	rig_pass(rig, 0);

	struct digest before = digest_jobs(rig_cluster(rig));
	struct error err;

	assert_int_equal(simulator_restart(rig->simulator, &err), 0);

	struct digest after = digest_jobs(rig_cluster(rig));

	assert_true(digest_equal(&before, &after));
	rig_pass(rig, 0);
}

static int count_row(void *count, struct span name, struct span value, struct error *err)
{
	++*(size_t *)count;
	return SCAN_ON;
}

static void assert_nothing_is_left(struct rig *rig)
{
	static const enum store_table tables[] = { TABLE_JOBS, TABLE_NEEDS, TABLE_DETAILS,
						   TABLE_BLOBS };
	const struct cluster *cluster = rig_cluster(rig);
	struct error err;
	AUTO(snapshot) snapshot = snapshot_open(rig->store, &err);
	size_t rows = 0;

	ARRAY_FOREACH (table, tables)
		snapshot_scan(snapshot, key_of_table(*table), count_row, &rows, &err);
	assert_int_equal(rows, 0);
	assert_int_equal(cluster->jobs.count + cluster->lines.count + cluster->arrays.count +
				 cluster->watches.count,
			 0);
	for (uint32_t i = 0; i < cluster->host_count; i++)
		for (size_t amount = 0; amount < host_amount_count(&cluster->hosts[i]); amount++)
			assert_int_equal(cluster->hosts[i].used[amount], 0);
}

static bool waits_for_good_cause(struct cluster *cluster, const struct job *job)
{
	const struct gate *gate = line_of(job)->gate;

	return job->phase == PHASE_PENDING &&
	       (job_own_reason(job, cluster->now) || job->needs->reservation ||
		(gate && gate->is_loose) || limits_check_line(cluster, line_of(job)).is_hopeless);
}

/* Whatever is still there once all has had its time must wait for a cause of its own. */
static void drain_queue(struct rig *rig, unsigned round)
{
	rig->is_busy = false;
	HOSTS_FOREACH (host, rig_cluster(rig))
		if (!host->session)
			simulator_connect(rig->simulator, host);
	assert_int_equal(set_node_state(rig, "ALL", NODE_STATE_IDLE), 0);
	for (uint32_t id = 1; id <= rig_cluster(rig)->counters.last_job_id; id++)
		rig_act_on(rig, ROOT, id, VERB_RESUME);
	simulator_run_until(rig->simulator, FOREVER);
	MAP_FOREACH (struct job, job, &rig_cluster(rig)->jobs)
		if (job->phase != PHASE_ENDED && !waits_for_good_cause(rig_cluster(rig), job))
			fail_msg("round %u: job %u is stuck in phase %u for reason %u", round,
				 job->id, job->phase, rig_job(rig, job->id).reason);
	for (uint32_t id = 1; id <= rig_cluster(rig)->counters.last_job_id; id++)
		rig_act_on(rig, ROOT, id, VERB_SIGNAL);
	simulator_run_until(rig->simulator, FOREVER);
}

static void add_people(struct rig *rig)
{
	for (uint32_t user = ALICE; user <= CAROL; user++)
		policy_add_user(rig, user, "physics", "science");
	policy_add_qos(rig, "low", 0);
	policy_add_qos(rig, "high", 0);
	policy_rank_qos(rig, "high", 10, "low");
	policy_set_cap(rig, "qos:low", CAP_GRP_TRES, "node", 2);
}

static void check_for_thrashing(struct rig *rig, const struct effects *effects)
{
	assert_in_range(rig->launches, 0, 1000);
}

static void anything_may_happen_and_nothing_is_lost_or_left(void **state)
{
	static void (*const events[])(struct rig * rig, uint32_t job_id) = {
		submit_anything, submit_anything, submit_anything,	 submit_anything,
		act_somehow,	 act_somehow,	  act_somehow,		 let_time_pass,
		let_time_pass,	 change_a_node,	  lose_or_find_an_agent, book_a_node,
		look_again,	 crash,
	};
	static const char *const policies[] = {
		"",
		"SchedulerType=sched/builtin\nMinJobAge=1\n",
		"PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\n",
		"PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\n",
		"PreemptType=preempt/partition_prio\nPreemptMode=SUSPEND,GANG\n",
		"PreemptType=preempt/qos\nPreemptMode=REQUEUE\nPreemptExemptTime=1\n",
		"PreemptType=preempt/qos\nPreemptMode=SUSPEND,GANG\nIdleFill=yes\n",
		"IdleFill=yes\nSchedulerType=sched/builtin\n",
		"IdleFill=yes\nPriorityType=priority/multifactor\nPriorityWeightFairshare=1000\n",
	};

	ROUNDS_FOREACH (round, 2 * ARRAY_SIZE(policies)) {
		AUTO_FREE char *site =
			MUST(text_format("AccountingStorageEnforce=limits,qos\n%s%s",
					 policies[round % ARRAY_SIZE(policies)], ranked_site));
		AUTO(rig) rig = rig_new(site, true);

		add_people(rig);
		rig->is_busy = round % 2;
		rig->check = check_for_thrashing;
		for (int step = 0; step < 150; step++) {
			uint32_t last_id = rig_cluster(rig)->counters.last_job_id;
			uint32_t back = random_below(20);

			RANDOM_OF(events)(rig, last_id > back ? last_id - back : 1);
		}
		drain_queue(rig, round);
		assert_true(rig->launches > 10);
		assert_nothing_is_left(rig);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_later_job_never_delays_a_plan),
		cmocka_unit_test(the_first_job_starts_by_its_planned_time),
		cmocka_unit_test(anything_may_happen_and_nothing_is_lost_or_left),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
