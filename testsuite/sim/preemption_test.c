/* Preemption and idle-fill, on the simulated clock. */
#include <slurm/spur.h>

#include "policy.h"

#define CLUSTER                                                                                    \
	"NodeName=n[1-4] CPUs=8 RealMemory=8000\nMinJobAge=1000000\nLicenses=cad:4\n"              \
	"AccountingStorageEnforce=limits,qos\nPartitionName=main Nodes=ALL Default=YES\n"
#define BY_QOS CLUSTER "PreemptType=preempt/qos\n"
#define LENDING CLUSTER "IdleFill=yes\n"

/* A job that takes whole nodes for an hour. */
#define FILL(rig, qos_, ...)                                                                       \
	SUBMIT(rig, .qos = (qos_), .exclusive = true, .minutes = 60, __VA_ARGS__)

/* Alice may use "high", which preempts "low". */
static struct rig *ranks_new(const char *config)
{
	struct rig *rig = rig_new(config, true);

	policy_add_user(rig, ALICE, "physics", "science");
	policy_add_qos(rig, "low", 0);
	policy_add_qos(rig, "high", 0);
	policy_rank_qos(rig, "high", 10, "low");
	return rig;
}

/* The same, where "low" has a quota of one node and "high" of three. */
static struct rig *quotas_new(const char *config)
{
	struct rig *rig = ranks_new(config);

	policy_set_cap(rig, "qos:low", CAP_GRP_TRES, "node", 1);
	policy_set_cap(rig, "qos:high", CAP_GRP_TRES, "node", 3);
	return rig;
}

static bool borrows(struct rig *rig, uint32_t job_id)
{
	const struct job *job = rig_job(rig, job_id).job;

	return job->phase == PHASE_RUNNING && job->run->is_borrowed;
}

/* Preemption */

static void each_mode_makes_room_and_names_the_preemptor(void **state)
{
	static const struct {
		const char *config, *meanwhile, *afterwards;
	} cases[] = {
		{ BY_QOS "PreemptMode=REQUEUE\n", "PENDING BeginTime", "RUNNING" },
		{ BY_QOS "PreemptMode=CANCEL\n", "PREEMPTED", "PREEMPTED" },
		{ BY_QOS "PreemptMode=SUSPEND,GANG\n", "SUSPENDED", "RUNNING" },
	};

	ARRAY_FOREACH (row, cases) {
		AUTO(rig) rig = ranks_new(row->config);

		FILL(rig, "low", .nodes = 4);
		FILL(rig, "high", .nodes = 1, .seconds = 600);
		rig_restart(rig);
		ASSERT_STATE(rig, 1, row->meanwhile);
		ASSERT_STATE(rig, 2, "RUNNING");
		assert_int_equal(job_extras(rig_job(rig, 1).job)->preempted_by, 2);
		rig_pass(rig, 601);
		ASSERT_STATE(rig, 1, row->afterwards);
	}
}

static void no_more_victims_are_taken_than_will_do(void **state)
{
	AUTO(rig) rig = ranks_new(BY_QOS "PreemptMode=CANCEL\n");

	FILL(rig, "normal", .nodes = 1);
	for (int i = 0; i < 3; i++)
		FILL(rig, "low", .nodes = 1);
	/* Even all three would be too few. */
	assert_int_equal(rig_act_on(rig, ALICE, FILL(rig, "high", .nodes = 4), VERB_SIGNAL), 0);
	assert_int_equal(rig_cluster(rig)->jobs_in_phase[PHASE_RUNNING], 4);
	ASSERT_STATE(rig, FILL(rig, "high", .nodes = 2), "RUNNING");
	assert_int_equal(rig_cluster(rig)->jobs_in_phase[PHASE_RUNNING], 3);
	ASSERT_STATE(rig, 1, "RUNNING");
}

static void a_young_job_is_exempt(void **state)
{
	AUTO(rig) rig = ranks_new(BY_QOS "PreemptMode=CANCEL\nPreemptExemptTime=10:00\n");

	FILL(rig, "low", .nodes = 4);
	FILL(rig, "high", .nodes = 1);
	rig_pass(rig, 599);
	ASSERT_STATE(rig, 2, "PENDING Resources");
	rig_pass(rig, 1);
	ASSERT_STATE(rig, 2, "RUNNING");
}

static void a_job_preempts_only_by_the_tier_that_it_will_run_in(void **state)
{
	AUTO(rig) rig = ranks_new(CLUSTER "PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\n"
					  "PartitionName=owned Nodes=n1 PriorityTier=2\n");

	for (int i = 0; i < 4; i++)
		FILL(rig, NULL, .nodes = 1);
	ASSERT_STATE(rig, FILL(rig, NULL, .partition = "main,owned"), "RUNNING");
	assert_string_equal(rig_job(rig, 5).job->run->partition, "owned");
	ASSERT_STATE(rig, FILL(rig, NULL, .partition = "main,owned"), "PENDING Resources");
	ASSERT_STATE(rig, 1, "PREEMPTED");
	assert_int_equal(rig_cluster(rig)->jobs_in_phase[PHASE_ENDED], 1);
}

/* Idle-fill */

static void a_job_over_quota_borrows_and_counts_towards_nothing(void **state)
{
	static const char *const configs[] = { LENDING, LENDING "SchedulerType=sched/builtin\n" };

	ARRAY_FOREACH (config, configs) {
		AUTO(rig) rig = quotas_new(*config);

		FILL(rig, "low", .nodes = 1);
		FILL(rig, "low", .nodes = 2);
		rig_pass(rig, 1);
		rig_restart(rig);
		assert_false(borrows(rig, 1));
		assert_true(borrows(rig, 2));
		assert_int_equal(rig_act_on(rig, ALICE, 1, VERB_SIGNAL), 0);
		ASSERT_STATE(rig, FILL(rig, "low", .nodes = 1), "RUNNING");
		assert_false(borrows(rig, 3));
	}
}

static void some_jobs_may_not_borrow(void **state)
{
	static const struct {
		const char *config;
		struct wish wish;
	} cases[] = {
		{ CLUSTER, { .nodes = 1, .minutes = 60 } },
		{ LENDING, { .nodes = 1 } },
		{ LENDING, { .nodes = 1, .minutes = 60, .licenses = "cad" } },
		{ LENDING, { .nodes = 4, .minutes = 60 } },
		{ LENDING "IdleFillParameters=max_borrow_factor=1.9\n",
		  { .nodes = 2, .minutes = 60 } },
		{ LENDING "IdleFillParameters=max_cluster_fraction=0.49\n",
		  { .nodes = 2, .minutes = 60 } },
	};

	ARRAY_FOREACH (row, cases) {
		AUTO(rig) rig = quotas_new(row->config);
		struct wish wish = row->wish;

		wish.qos = "low";
		FILL(rig, "low", .nodes = 1);
		rig_submit(rig, wish);
		rig_pass(rig, 600);
		ASSERT_STATE(rig, 2, "PENDING QOSGrpNodeLimit");
	}
}

static void a_loan_keeps_to_every_other_limit(void **state)
{
	AUTO(rig) rig = quotas_new(LENDING);

	policy_set_cap(rig, "physics", CAP_GRP_JOBS, NULL, 1);
	FILL(rig, "low", .nodes = 1);
	FILL(rig, "low", .nodes = 1);
	rig_pass(rig, 600);
	assert_int_equal(rig_job(rig, 2).job->phase, PHASE_PENDING);
}

static void a_loan_delays_no_planned_start(void **state)
{
	AUTO(rig) rig = quotas_new(LENDING);

	FILL(rig, "low", .nodes = 1);
	FILL(rig, "normal", .nodes = 4);
	SUBMIT(rig, .qos = "low", .minutes = 61);
	SUBMIT(rig, .qos = "low", .minutes = 50);
	rig_pass(rig, 60);
	ASSERT_STATE(rig, 3, "PENDING QOSGrpNodeLimit");
	assert_true(borrows(rig, 4));
}

static void a_claim_takes_back_the_least_work_once_it_is_safe_no_longer(void **state)
{
	AUTO(rig) rig = quotas_new(LENDING);

	for (int i = 0; i < 4; i++) {
		FILL(rig, "low", .nodes = 1, .no_requeue = true);
		rig_pass(rig, 10);
	}
	FILL(rig, "high", .nodes = 3);
	rig_pass(rig, 49);
	ASSERT_STATE(rig, 5, "PENDING Resources");
	assert_int_equal(rig_act_on(rig, ALICE, 5, VERB_SIGNAL), 0);
	rig_pass(rig, 60);

	ASSERT_STATE(rig, FILL(rig, "high", .nodes = 1, .seconds = 300), "RUNNING");
	assert_true(borrows(rig, 2) && borrows(rig, 3));
	assert_int_equal(job_extras(rig_job(rig, 4).job)->preempted_by, 6);

	/* It borrows again, and is now safe for twice as long. */
	rig_pass(rig, 310);
	assert_true(borrows(rig, 4));
	FILL(rig, "high", .nodes = 3);
	rig_pass(rig, 100);
	ASSERT_STATE(rig, 7, "PENDING Resources");
	rig_pass(rig, 20);
	ASSERT_STATE(rig, 7, "RUNNING");
	ASSERT_STATE(rig, 1, "RUNNING");
}

static void a_borrower_that_has_come_to_fit_is_left_alone(void **state)
{
	AUTO(rig) rig = quotas_new(LENDING);

	FILL(rig, "low", .nodes = 1);
	FILL(rig, "low", .nodes = 1);
	rig_pass(rig, 600);
	assert_int_equal(rig_act_on(rig, ALICE, 1, VERB_SIGNAL), 0);
	FILL(rig, "normal", .nodes = 4);
	rig_pass(rig, 600);
	ASSERT_STATE(rig, 2, "RUNNING");
	policy_set_cap(rig, "qos:low", CAP_GRP_TRES, "node", 0);
	ASSERT_STATE(rig, 3, "RUNNING");
}

static void a_borrower_reclaims_only_from_a_lower_qos_that_lends_itself(void **state)
{
	for (uint32_t priority = 9; priority <= 10; priority++) {
		AUTO(rig) rig = quotas_new(LENDING);

		policy_add_qos(rig, "spot", SPUR_QOS_FLAG_IDLE_FILL_PREEMPTABLE);
		policy_rank_qos(rig, "spot", priority, NULL);
		FILL(rig, "high", .nodes = 3);
		FILL(rig, "spot", .nodes = 1);
		FILL(rig, "high", .nodes = 1);
		rig_pass(rig, 100);
		assert_int_equal(borrows(rig, 3), priority < 10);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_mode_makes_room_and_names_the_preemptor),
		cmocka_unit_test(no_more_victims_are_taken_than_will_do),
		cmocka_unit_test(a_young_job_is_exempt),
		cmocka_unit_test(a_job_preempts_only_by_the_tier_that_it_will_run_in),
		cmocka_unit_test(a_job_over_quota_borrows_and_counts_towards_nothing),
		cmocka_unit_test(some_jobs_may_not_borrow),
		cmocka_unit_test(a_loan_keeps_to_every_other_limit),
		cmocka_unit_test(a_loan_delays_no_planned_start),
		cmocka_unit_test(a_claim_takes_back_the_least_work_once_it_is_safe_no_longer),
		cmocka_unit_test(a_borrower_that_has_come_to_fit_is_left_alone),
		cmocka_unit_test(a_borrower_reclaims_only_from_a_lower_qos_that_lends_itself),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
