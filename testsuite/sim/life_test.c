/* What time, failures and other jobs do to a job, on the simulated clock. */
#include "controller/agents.h"
#include "rig.h"

#define TWO_NODES                                                                                  \
	"NodeName=n[1-2] CPUs=2 RealMemory=1000\nPartitionName=main Nodes=ALL Default=YES\n"

static void a_suspended_job_keeps_its_time(void **state)
{
	AUTO(rig) rig = rig_new(TWO_NODES "MinJobAge=100", true);

	assert_int_equal(SUBMIT(rig, .minutes = 10), 1);
	rig_pass(rig, 4 * MINUTE_S);
	assert_int_equal(rig_act_on(rig, ALICE, 1, VERB_SUSPEND), -ESLURM_ACCESS_DENIED);
	assert_int_equal(rig_act_on(rig, ROOT, 1, VERB_SUSPEND), 0);
	rig_pass(rig, DAY_S);
	rig_restart(rig);
	assert_int_equal(rig_act_on(rig, ROOT, 1, VERB_RESUME), 0);
	rig_pass(rig, 6 * MINUTE_S - 1);
	ASSERT_STATE(rig, 1, "RUNNING");
	rig_pass(rig, 1);
	ASSERT_STATE(rig, 1, "TIMEOUT TimeLimit");
	rig_pass(rig, 100);
	ASSERT_STATE(rig, 1, "gone");
	assert_int_equal(rig->launches, 1);
}

static void each_waiting_job_has_its_reason(void **state)
{
	static const struct {
		struct wish wish;
		const char *state;
	} jobs[] = {
		{ { .nodes = 2, .exclusive = true, .minutes = 60, .licenses = "cad" }, "RUNNING" },
		{ { .minutes = 10 }, "PENDING Resources" },
		{ { .minutes = 10 }, "PENDING Priority" },
		{ { .hold = true }, "PENDING JobHeldUser" },
		{ { .begin_time = RIG_START + 5 }, "PENDING BeginTime" },
		{ { .dependency = "afterok:1" }, "PENDING Dependency" },
		{ { .partition = "short", .minutes = 6 }, "PENDING PartitionTimeLimit" },
		{ { .partition = "shut" }, "PENDING PartitionDown" },
		{ { .nodes = 2, .partition = "short" }, "PENDING PartitionNodeLimit" },
		{ { .partition = "short", .licenses = "cad" }, "PENDING Licenses" },
	};
	AUTO(rig) rig = rig_new(TWO_NODES "Licenses=cad\n"
					  "PartitionName=short Nodes=ALL MaxTime=5 MaxNodes=1\n"
					  "PartitionName=shut Nodes=ALL State=DOWN",
				true);

	ARRAY_FOREACH (job, jobs)
		assert_int_equal(rig_submit(rig, job->wish), job - jobs + 1);
	rig_restart(rig);
	ARRAY_FOREACH (job, jobs)
		ASSERT_STATE(rig, job - jobs + 1, job->state);
	assert_int_equal(rig_job(rig, 2).planned_start, RIG_START + HOUR_S);
}

static void a_huge_array_is_one_record_and_keeps_its_throttle(void **state)
{
	AUTO(rig) rig = rig_new(TWO_NODES "MaxArraySize=1000001", false);

	assert_int_equal(SUBMIT(rig, .array = "1-1000000%3", .seconds = 10), 1);
	assert_int_equal(rig_cluster(rig)->jobs.count, 4);
	ASSERT_STATE(rig, 1, "PENDING JobArrayTaskLimit");
	rig_pass(rig, 25);
	assert_int_equal(rig->launches, 9);
	assert_int_equal(rig_act(rig, ALICE, "1_[11-1000000]",
				 (struct job_action){ VERB_SIGNAL, .signal = 9 }),
			 0);
	simulator_run_until(rig->simulator, FOREVER);
	assert_int_equal(rig->launches, 10);
	assert_int_equal(rig_cluster(rig)->jobs.count, 0);
}

static void a_silent_node_goes_down_and_its_jobs_move(void **state)
{
	AUTO(rig) rig =
		rig_new(TWO_NODES
			"SlurmdTimeout=30\nReturnToService=1\nSchedulerParameters=requeue_delay=0",
			false);
	struct host *first = &rig_cluster(rig)->hosts[0];

	SUBMIT(rig, .no_requeue = true);
	SUBMIT(rig, .name = "moves");
	agent_depart(rig_cluster(rig), first, 0);
	rig_pass(rig, 29);
	assert_string_equal(rig_job(rig, 2).job->run->nodes, "n1");
	rig_pass(rig, 1);
	ASSERT_STATE(rig, 1, "NODE_FAIL NodeDown");
	assert_string_equal(rig_job(rig, 2).job->run->nodes, "n2");
	assert_int_equal(rig_job(rig, 2).job->restart_count, 1);
	assert_true(first->state.down);
	simulator_connect(rig->simulator, first);
	assert_false(first->state.down);
}

static void a_stalled_controller_does_not_blame_a_node(void **state)
{
	AUTO(rig) rig = rig_new(TWO_NODES "SlurmdTimeout=100", false);
	struct host *hosts = rig_cluster(rig)->hosts;

	SUBMIT(rig, .node_list = "n1");
	SUBMIT(rig, .node_list = "n2", .no_requeue = true);
	agent_depart(rig_cluster(rig), &hosts[0], 0);
	agent_depart(rig_cluster(rig), &hosts[1], 0);
	rig_cluster(rig)->now += HOUR_S;
	rig_pass(rig, 29);
	ASSERT_STATE(rig, 2, "RUNNING");
	simulator_connect(rig->simulator, &hosts[0]);
	rig_pass(rig, 1);
	ASSERT_STATE(rig, 1, "RUNNING");
	ASSERT_STATE(rig, 2, "NODE_FAIL NodeDown");
	assert_int_equal(rig->launches, 2);
}

static void a_job_stops_waiting_for_a_silent_node(void **state)
{
	AUTO(rig) rig =
		rig_new(TWO_NODES "SlurmdTimeout=0\nKillWait=10\nCompletingTimeout=50", false);

	SUBMIT(rig, .nodes = 2, .seconds = 5);
	agent_depart(rig_cluster(rig), &rig_cluster(rig)->hosts[1], 0);
	rig_pass(rig, 64);
	ASSERT_STATE(rig, 1, "COMPLETING");
	rig_pass(rig, 1);
	assert_int_equal(job_state(rig_job(rig, 1).job), JOB_FAILED);
	assert_string_equal(job_extras(rig_job(rig, 1).job)->end_detail,
			    "no completion reported by n2");
}

static void jobs_keep_clear_of_a_daily_reservation(void **state)
{
	AUTO(rig) rig = rig_new(TWO_NODES, true);
	struct reservation nightly = reservation_unset();

	nightly.name = "nightly";
	nightly.users = "2002";
	nightly.node_list = "ALL";
	nightly.flags = RESERVE_FLAG_DAILY;
	nightly.start_time = RIG_START + HOUR_S;
	nightly.duration = 60;
	assert_int_equal(rig_ask(rig, &msg_create_reservation, &nightly), 0);
	assert_int_equal(SUBMIT(rig, .reservation = "nightly"), -ESLURM_RESERVATION_ACCESS);
	SUBMIT(rig, .minutes = 61);
	SUBMIT(rig, .minutes = 100, .least_minutes = 10);
	SUBMIT(rig, .user = BOB, .reservation = "nightly");
	ASSERT_STATE(rig, 1, "PENDING ReqNodeNotAvail");
	assert_int_equal(rig_job(rig, 2).job->run->time_limit, 60);
	ASSERT_STATE(rig, 3, "PENDING Reservation");

	rig_pass(rig, HOUR_S);
	ASSERT_STATE(rig, 3, "RUNNING");
	rig_pass(rig, HOUR_S);
	ASSERT_STATE(rig, 3, "TIMEOUT TimeLimit");
	ASSERT_STATE(rig, 1, "RUNNING");

	rig_restart(rig);
	assert_int_equal(SUBMIT(rig, .user = BOB, .reservation = "nightly"), 4);
	rig_pass(rig, 23 * HOUR_S);
	ASSERT_STATE(rig, 4, "RUNNING");
}

static void a_deadline_shortens_a_job_or_ends_it(void **state)
{
	AUTO(rig) rig = rig_new(TWO_NODES, false);

	SUBMIT(rig, .nodes = 2, .exclusive = true, .minutes = 30);
	SUBMIT(rig, .minutes = 40, .deadline = RIG_START + HOUR_S);
	SUBMIT(rig, .minutes = 40, .least_minutes = 5, .deadline = RIG_START + HOUR_S);
	assert_int_equal(SUBMIT(rig, .minutes = 61, .deadline = RIG_START + HOUR_S),
			 -ESLURM_INVALID_TIME_LIMIT);
	rig_pass(rig, 21 * MINUTE_S);
	ASSERT_STATE(rig, 2, "DEADLINE DeadLine");
	rig_pass(rig, 9 * MINUTE_S);
	assert_int_equal(rig_job(rig, 3).job->run->time_limit, 30);
}

static void mails_tell_a_job_in_order_and_an_array_once(void **state)
{
	AUTO(rig) rig = rig_new(TWO_NODES, false);
	uint16_t all = MAIL_JOB_BEGIN | MAIL_JOB_END | MAIL_JOB_FAIL | MAIL_JOB_TIME50;

	SUBMIT(rig, .name = "a\nb", .minutes = 10, .seconds = 400, .exit_code = 3,
	       .mail_type = all);
	rig_pass(rig, 400);
	SUBMIT(rig, .array = "1-9", .seconds = 1, .mail_type = all);
	rig_pass(rig, 10);

	AUTO_FREE char *mails = strings_join(&rig->mails, "\n");

	assert_string_equal(
		mails, "Slurm Job_id=1 Name=a\\x0ab Began, Queued time 00:00:00\n"
		       "Slurm Job_id=1 Name=a\\x0ab Reached 50% of time limit, Run time 00:05:00\n"
		       "Slurm Job_id=1 Name=a\\x0ab Failed, Run time 00:06:40, FAILED, ExitCode 3\n"
		       "Slurm Array Summary Job_id=2_* (2) Name=job Began\n"
		       "Slurm Array Summary Job_id=2_* (2) Name=job Ended, COMPLETED, ExitCode 0");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_suspended_job_keeps_its_time),
		cmocka_unit_test(each_waiting_job_has_its_reason),
		cmocka_unit_test(a_huge_array_is_one_record_and_keeps_its_throttle),
		cmocka_unit_test(a_silent_node_goes_down_and_its_jobs_move),
		cmocka_unit_test(a_stalled_controller_does_not_blame_a_node),
		cmocka_unit_test(a_job_stops_waiting_for_a_silent_node),
		cmocka_unit_test(jobs_keep_clear_of_a_daily_reservation),
		cmocka_unit_test(a_deadline_shortens_a_job_or_ends_it),
		cmocka_unit_test(mails_tell_a_job_in_order_and_an_array_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
