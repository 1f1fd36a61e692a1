/* Limits and usage, one rule at a time, on the simulated clock. */
#include <math.h>

#include "base/text.h"
#include "controller/limits.h"
#include "controller/queue.h"
#include "policy.h"

#define CLUSTER                                                                                    \
	"NodeName=n[1-4] CPUs=8 RealMemory=8000\nDefMemPerCPU=100\nMinJobAge=1000000\n"            \
	"PartitionName=main Nodes=ALL Default=YES\n"
#define LIMITED CLUSTER "AccountingStorageEnforce=limits,qos\n"
#define NO_DECAY "PriorityDecayHalfLife=0\n"

/* Alice and Bob are in physics, and Carol in biology. Both are in science. */
static struct rig *science_new(const char *config)
{
	struct rig *rig = rig_new(config, true);

	policy_add_user(rig, ALICE, "physics", "science");
	policy_add_user(rig, BOB, "physics", "science");
	policy_add_user(rig, CAROL, "biology", "science");
	return rig;
}

static void each_limit_has_its_reason_and_lets_go(void **state)
{
	/* Alice runs 4 CPUs on n1 for an hour, and then `user` asks for the same on n2. */
	static const struct {
		const char *owner;
		enum cap_kind kind;
		const char *tres;
		uint64_t value;
		uint32_t user;
		const char *state;
	} cases[] = {
		{ "science", CAP_GRP_JOBS, NULL, 1, CAROL, "PENDING AssocGrpJobsLimit" },
		{ "physics", CAP_GRP_JOBS, NULL, 1, CAROL, "RUNNING" },
		{ "science", CAP_JOBS_PU, NULL, 1, ALICE, "PENDING AssocMaxJobsLimit" },
		{ "science", CAP_JOBS_PU, NULL, 1, BOB, "RUNNING" },
		{ "science", CAP_GRP_TRES, "cpu", 7, BOB, "PENDING AssocGrpCpuLimit" },
		{ "science", CAP_GRP_TRES, "cpu", 8, BOB, "RUNNING" },
		{ "science", CAP_GRP_TRES, "mem", 799, BOB, "PENDING AssocGrpMemLimit" },
		{ "science", CAP_GRP_TRES, "node", 1, BOB, "PENDING AssocGrpNodeLimit" },
		{ "science", CAP_GRP_TRES, "billing", 7, BOB, "PENDING AssocGrpBilling" },
		{ "physics", CAP_GRP_TRES_RUN_MINS, "cpu", 240, BOB,
		  "PENDING AssocGrpCPURunMinutesLimit" },
		{ "qos:normal", CAP_GRP_JOBS, NULL, 1, CAROL, "PENDING QOSGrpJobsLimit" },
		{ "qos:normal", CAP_JOBS_PU, NULL, 1, ALICE, "PENDING QOSMaxJobsPerUserLimit" },
		{ "qos:normal", CAP_JOBS_PA, NULL, 1, BOB, "PENDING MaxJobsPerAccount" },
		{ "qos:normal", CAP_JOBS_PA, NULL, 1, CAROL, "RUNNING" },
		{ "qos:normal", CAP_TRES_PU, "cpu", 7, ALICE, "PENDING QOSMaxCpuPerUserLimit" },
		{ "qos:normal", CAP_TRES_PA, "cpu", 7, BOB, "PENDING MaxCpuPerAccount" },
	};

	ARRAY_FOREACH (row, cases) {
		AUTO(rig) rig = science_new(LIMITED);

		policy_set_cap(rig, row->owner, row->kind, row->tres, row->value);
		SUBMIT(rig, .cpus_per_task = 4, .minutes = 60, .node_list = "n1");
		SUBMIT(rig, row->user, .cpus_per_task = 4, .minutes = 60, .node_list = "n2");
		rig_restart(rig);
		ASSERT_STATE(rig, 2, row->state);
		assert_int_equal(rig_act_on(rig, ALICE, 1, VERB_SIGNAL), 0);
		ASSERT_STATE(rig, 2, "RUNNING");
	}
}

static void a_limit_on_one_job_waits_or_denies(void **state)
{
	static const struct {
		enum cap_kind kind;
		const char *tres;
		uint64_t value;
		const char *state;
	} cases[] = {
		{ CAP_TRES_PJ, "cpu", 3, "PENDING QOSMaxCpuPerJobLimit" },
		{ CAP_TRES_PN, "cpu", 3, "PENDING QOSMaxCpuPerNode" },
		{ CAP_TRES_MINS_PJ, "cpu", 239, "PENDING QOSMaxCpuMinutesPerJobLimit" },
		{ CAP_WALL_PJ, NULL, 59, "PENDING QOSMaxWallDurationPerJobLimit" },
		{ CAP_MIN_TRES_PJ, "cpu", 5, "PENDING QOSMinCpuNotSatisfied" },
		{ CAP_GRP_TRES, "cpu", 0, "PENDING QOSGrpCpuLimit" },
	};

	ARRAY_FOREACH (row, cases) {
		AUTO(rig) rig = science_new(LIMITED);
		struct wish wish = { .nodes = 1, .cpus_per_task = 4, .minutes = 60 };

		policy_add_qos(rig, "strict", QOS_FLAG_DENY_LIMIT);
		policy_set_cap(rig, "qos:normal", row->kind, row->tres, row->value);
		policy_set_cap(rig, "qos:strict", row->kind, row->tres, row->value);
		assert_int_equal(rig_submit(rig, wish), 1);
		ASSERT_STATE(rig, 1, row->state);
		wish.qos = "strict";
		assert_int_equal(rig_submit(rig, wish), -ESLURM_ACCOUNTING_POLICY);
		policy_set_cap(rig, "qos:normal", row->kind, row->tres, NO_CAP);
		ASSERT_STATE(rig, 1, "RUNNING");
	}
}

static void the_first_to_set_a_limit_decides(void **state)
{
	AUTO(rig) rig = science_new(LIMITED "PartitionName=tight Nodes=ALL QOS=fence\n");

	assert_int_equal(SUBMIT(rig, .partition = "tight"), 1);
	ASSERT_STATE(rig, 1, "PENDING InvalidQOS");
	policy_add_qos(rig, "fence", 0);
	policy_add_qos(rig, "wide", 0);
	policy_add_qos(rig, "over", QOS_FLAG_OVER_PART_QOS);
	ASSERT_STATE(rig, 1, "RUNNING");
	policy_set_cap(rig, "science", CAP_TRES_PJ, "cpu", 1);
	policy_set_cap(rig, "user:2002", CAP_TRES_PJ, "cpu", 3);
	policy_set_cap(rig, "qos:fence", CAP_TRES_PJ, "cpu", 2);
	policy_set_cap(rig, "qos:wide", CAP_TRES_PJ, "cpu", 3);
	policy_set_cap(rig, "qos:over", CAP_TRES_PJ, "cpu", 3);

	ASSERT_STATE(rig, SUBMIT(rig, .cpus_per_task = 3), "PENDING AssocMaxCpuPerJobLimit");
	ASSERT_STATE(rig, SUBMIT(rig, BOB, .cpus_per_task = 3), "RUNNING");
	ASSERT_STATE(rig, SUBMIT(rig, .cpus_per_task = 3, .qos = "wide"), "RUNNING");
	ASSERT_STATE(rig, SUBMIT(rig, .cpus_per_task = 3, .qos = "wide", .partition = "tight"),
		     "PENDING QOSMaxCpuPerJobLimit");
	ASSERT_STATE(rig, SUBMIT(rig, .cpus_per_task = 3, .qos = "over", .partition = "tight"),
		     "RUNNING");
}

static void a_limit_names_its_owner_its_cap_and_its_use(void **state)
{
	AUTO(rig) rig = science_new(LIMITED);

	policy_set_cap(rig, "science", CAP_GRP_TRES, "cpu", 10);
	SUBMIT(rig, CAROL, .cpus_per_task = 6);
	SUBMIT(rig, .cpus_per_task = 5);

	struct limit limit = limits_check_line(rig_cluster(rig), line_of(rig_job(rig, 2).job));

	ASSERT_PUTS("GrpTRES cpu=10 of the account science", limit_put, &limit);
	assert_true(limit.use == 6 && limit.need == 5 && !limit.is_hopeless);
	assert_true(limit_counts_job(&limit, rig_job(rig, 1).job));
}

static void what_a_job_is_given_counts_and_a_node_counts_once(void **state)
{
	AUTO(rig) rig = science_new(LIMITED);

	policy_set_cap(rig, "physics", CAP_GRP_TRES, "node", 1);
	policy_set_cap(rig, "biology", CAP_GRP_TRES, "cpu", 7);
	SUBMIT(rig, .node_list = "n3");
	assert_string_equal(rig_job(rig, SUBMIT(rig, BOB)).job->run->nodes, "n3");
	ASSERT_STATE(rig, SUBMIT(rig, CAROL, .exclusive = true), "PENDING AssocGrpCpuLimit");
	ASSERT_STATE(rig, SUBMIT(rig, CAROL), "RUNNING");
}

static void booked_minutes_make_room_as_they_pass(void **state)
{
	AUTO(rig) rig = science_new(LIMITED);

	policy_set_cap(rig, "physics", CAP_GRP_TRES_RUN_MINS, "cpu", 100);
	SUBMIT(rig, .minutes = 80);
	SUBMIT(rig, .minutes = 50);
	rig_pass(rig, 30 * MINUTE_S - 1);
	ASSERT_STATE(rig, 2, "PENDING AssocGrpCPURunMinutesLimit");
	rig_pass(rig, 1);
	ASSERT_STATE(rig, 2, "RUNNING");
}

static void a_spent_budget_ends_jobs_and_says_so(void **state)
{
	AUTO(rig) rig = science_new(LIMITED NO_DECAY);

	policy_set_cap(rig, "physics", CAP_GRP_WALL, NULL, 60);
	SUBMIT(rig, ALICE);
	SUBMIT(rig, BOB);
	SUBMIT(rig, CAROL);
	rig_pass(rig, 30 * MINUTE_S - 1);
	rig_restart(rig);
	ASSERT_STATE(rig, 1, "RUNNING");
	rig_pass(rig, 1);
	ASSERT_STATE(rig, 2, "TIMEOUT TimeLimit");
	assert_string_equal(rig_job(rig, 2).job->extras->end_detail,
			    "GrpWall=01:00:00 of the account physics was spent");
	ASSERT_STATE(rig, 3, "RUNNING");
	ASSERT_STATE(rig, SUBMIT(rig, ALICE), "PENDING AssocGrpWallLimit");
}

static void under_safe_a_job_starts_only_if_the_budget_lasts(void **state)
{
	AUTO(rig) rig = science_new(CLUSTER NO_DECAY "AccountingStorageEnforce=safe\n");

	policy_set_cap(rig, "physics", CAP_GRP_TRES_MINS, "cpu", 100);
	SUBMIT(rig, .minutes = 60, .seconds = 10 * MINUTE_S);
	SUBMIT(rig, .minutes = 60);
	ASSERT_STATE(rig, 2, "PENDING AssocGrpCPUMinutesLimit");
	rig_pass(rig, 10 * MINUTE_S);
	ASSERT_STATE(rig, 2, "RUNNING");
}

static void a_window_of_wall_time_ends_no_job_and_ages_out(void **state)
{
	AUTO(rig) rig = science_new(LIMITED "GrpWallWindowDays=1\n");

	policy_set_cap(rig, "qos:normal", CAP_GRP_WALL, NULL, 60);
	SUBMIT(rig, .seconds = 3 * HOUR_S);
	rig_pass(rig, 2 * HOUR_S);
	ASSERT_STATE(rig, 1, "RUNNING");
	ASSERT_STATE(rig, SUBMIT(rig, BOB), "PENDING QOSGrpWallLimit");
	rig_pass(rig, DAY_S - 1);
	rig_restart(rig);
	ASSERT_STATE(rig, 2, "PENDING QOSGrpWallLimit");
	rig_pass(rig, 2);
	ASSERT_STATE(rig, 2, "RUNNING");
}

static void assert_usage(struct rig *rig, const char *account, double expected)
{
	double usage = ledger_usage(policy_ledger(rig, account), rig_cluster(rig)->now);

	if (fabs(usage - expected) > 1e-3)
		fail_msg("%s has used %f, and not %f", account, usage, expected);
}

static void usage_counts_at_once_decays_and_moves_with_its_account(void **state)
{
	AUTO(rig) rig = science_new(CLUSTER "PriorityDecayHalfLife=1:00:00\n");
	double after_an_hour = 4 * HOUR_S / M_LN2 / 2;

	SUBMIT(rig, .cpus_per_task = 4, .seconds = HOUR_S);
	rig_pass(rig, 10 * MINUTE_S);
	rig_restart(rig);
	rig_pass(rig, 50 * MINUTE_S);
	assert_usage(rig, "science", after_an_hour);
	rig_pass(rig, 2 * HOUR_S);
	rig_restart(rig);
	assert_usage(rig, "physics", after_an_hour / 4);
	policy_move(rig, "physics", ROOT_ACCOUNT);
	assert_usage(rig, "science", 0);
	assert_usage(rig, ROOT_ACCOUNT, after_an_hour / 4);
}

static void usage_is_reset_each_period_and_a_suspended_job_adds_none(void **state)
{
	setenv("TZ", "UTC", 1);

	AUTO(rig) rig = science_new(CLUSTER NO_DECAY "PriorityUsageResetPeriod=DAILY\n");

	SUBMIT(rig, .cpus_per_task = 2);
	rig_pass(rig, DAY_S + 100);
	assert_usage(rig, "physics", 200);
	assert_int_equal(rig_act_on(rig, ROOT, 1, VERB_SUSPEND), 0);
	rig_pass(rig, 100);
	assert_usage(rig, "physics", 200);
}

static void jobs_take_turns_to_gain_age(void **state)
{
	AUTO(rig) rig = science_new(LIMITED);

	policy_set_cap(rig, "physics", CAP_JOBS_ACCRUE_PU, NULL, 1);
	SUBMIT(rig, CAROL, .nodes = 4, .exclusive = true);
	for (int i = 0; i < 3; i++)
		SUBMIT(rig, .minutes = 10 + i);
	rig_pass(rig, 100);
	rig_restart(rig);
	assert_int_equal(job_accrue_time(rig_job(rig, 2).job), RIG_START);
	assert_int_equal(job_accrue_time(rig_job(rig, 3).job), 0);
	assert_int_equal(rig_act_on(rig, ALICE, 2, VERB_SIGNAL), 0);
	assert_int_equal(job_accrue_time(rig_job(rig, 3).job), RIG_START + 100);
	assert_int_equal(job_accrue_time(rig_job(rig, 4).job), 0);
}

static void a_job_that_ends_wakes_only_the_line_that_can_start(void **state)
{
	enum { LINES = 2000 };
	AUTO(rig) rig = science_new(LIMITED);

	policy_set_cap(rig, "science", CAP_GRP_JOBS, NULL, 1);
	for (uint32_t i = 0; i < LINES; i++)
		SUBMIT(rig, .minutes = 10 + i, .seconds = 1);

	const struct cluster *cluster = rig_cluster(rig);
	uint64_t considered = cluster->statistics.schedule_cycle_depth;

	for (uint32_t id = 2; id < 50; id++) {
		rig_pass(rig, 1);
		ASSERT_STATE(rig, id, "RUNNING");
		assert_int_equal(cluster->queue->parked.count, LINES - id);
		assert_int_equal(cluster->statistics.schedule_cycle_depth, ++considered);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_limit_has_its_reason_and_lets_go),
		cmocka_unit_test(a_limit_on_one_job_waits_or_denies),
		cmocka_unit_test(the_first_to_set_a_limit_decides),
		cmocka_unit_test(a_limit_names_its_owner_its_cap_and_its_use),
		cmocka_unit_test(what_a_job_is_given_counts_and_a_node_counts_once),
		cmocka_unit_test(booked_minutes_make_room_as_they_pass),
		cmocka_unit_test(a_spent_budget_ends_jobs_and_says_so),
		cmocka_unit_test(under_safe_a_job_starts_only_if_the_budget_lasts),
		cmocka_unit_test(a_window_of_wall_time_ends_no_job_and_ages_out),
		cmocka_unit_test(usage_counts_at_once_decays_and_moves_with_its_account),
		cmocka_unit_test(usage_is_reset_each_period_and_a_suspended_job_adds_none),
		cmocka_unit_test(jobs_take_turns_to_gain_age),
		cmocka_unit_test(a_job_that_ends_wakes_only_the_line_that_can_start),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
