/* What `spur why` says of each cause. */
#include "policy.h"
#include "rpc/priority_messages.h"

#define CLUSTER                                                                                    \
	"NodeName=n[1-2] CPUs=8 RealMemory=8000\nMinJobAge=1000000\nLicenses=cad:1\n"              \
	"AccountingStorageEnforce=limits,qos\nPartitionName=main Nodes=ALL Default=YES MaxTime=600\n"

/* Alice and Bob are in physics. */
static struct rig *physics_new(const char *config)
{
	struct rig *rig = rig_new(config, false);

	policy_add_user(rig, ALICE, "physics", "science");
	policy_add_user(rig, BOB, "physics", "science");
	return rig;
}

/* The text, then any advice, and "[hopeless]"; or else "refused". */
static void put_why(struct buffer *out, struct rig *rig, uint32_t user, uint32_t job_id)
{
	SCOPED(explanation) why = explanation_unset();
	struct job_selector selector = { job_id };
	struct error err;

	rig_pass(rig, 0);
	if (simulator_ask(rig->simulator, user, &msg_explain_job, &selector, &why, &err) < 0)
		buffer_puts(out, "refused");
	buffer_printf(out, "%s%s%s%s", buffer_text(&why.text), why.advice.size ? " " : "",
		      buffer_text(&why.advice), why.is_hopeless ? " [hopeless]" : "");
}

#define ASSERT_WHY(rig, user, job_id, expected) ASSERT_PUTS(expected, put_why, rig, user, job_id)

static void a_job_alone_has_its_own_cause(void **state)
{
	static const struct {
		struct wish wish;
		const char *why;
	} cases[] = {
		{ { .nodes = 2 }, "Job 1 is running on n[1-2]." },
		{ { .hold = true }, "Job 1 is held. Release it with `scontrol release 1`." },
		{ { .begin_time = RIG_START + HOUR_S },
		  "Job 1 may not start for another 58:00. `scontrol update JobId=1 StartTime=now` lifts that." },
		{ { .minutes = 601 },
		  "Job 1 cannot start: it asks for 10:01:00, and the partition main allows 10:00:00. "
		  "Shorten it with `scontrol update JobId=1 TimeLimit=600`. [hopeless]" },
		{ { .seconds = 1 }, "Job 1 completed." },
		{ { .seconds = 1, .exit_code = 3 },
		  "Job 1 failed with exit code 3. Its output may say why." },
		{ { .minutes = 1 },
		  "Job 1 was stopped at its time limit. Ask for longer with --time." },
		{ { .array = "1-5%2" },
		  "Job 1_[3-5] waits because its array may run only 2 at once. "
		  "`scontrol update JobId=1 ArrayTaskThrottle=N` changes that." },
	};

	ARRAY_FOREACH (row, cases) {
		AUTO(rig) rig = physics_new(CLUSTER);

		assert_int_equal(rig_submit(rig, row->wish), 1);
		rig_pass(rig, 120);
		ASSERT_WHY(rig, ALICE, 1, row->why);
	}
}

static void a_limit_is_named_with_its_use_and_its_users(void **state)
{
	static const struct {
		const char *config, *why;
	} cases[] = {
		{ CLUSTER,
		  "Job 3 is held by the limit GrpTRES cpu=6 of the account science: its use "
		  "is 5, and the job needs 2 more. It is used by jobs 1 and 2." },
		{ CLUSTER "PrivateData=jobs\n",
		  "Job 3 is held by the limit GrpTRES cpu=6 of the account science: its use "
		  "is 5, and the job needs 2 more. It is used by job 2 and 1 more." },
		{ CLUSTER "PrivateData=usage\n",
		  "Job 3 is held by the limit GrpTRES cpu=6 of the account science." },
	};

	ARRAY_FOREACH (row, cases) {
		AUTO(rig) rig = physics_new(row->config);

		policy_set_cap(rig, "science", CAP_GRP_TRES, "cpu", 6);
		SUBMIT(rig, BOB, .tasks = 4);
		SUBMIT(rig, .tasks = 1);
		SUBMIT(rig, .tasks = 2);
		SUBMIT(rig, .tasks = 7);
		ASSERT_WHY(rig, ALICE, 3, row->why);
		ASSERT_WHY(
			rig, ALICE, 4,
			"Job 4 can never start within the limit GrpTRES cpu=6 of the account "
			"science, since it needs 7. Ask for less, choose another account, or have "
			"the limit changed. [hopeless]");
	}
}

static void a_queued_job_learns_who_is_ahead_and_when_it_starts(void **state)
{
	AUTO(rig) rig = physics_new(CLUSTER);

	for (int i = 0; i < 14; i++)
		SUBMIT(rig, .nodes = 2, .exclusive = true, .minutes = 10,
		       .licenses = i ? NULL : "cad");
	SUBMIT(rig, .licenses = "cad", .minutes = 600);
	rig_pass(rig, 60);
	ASSERT_WHY(rig, BOB, 2,
		   "Job 2 is next, and waits for room that is held by job 1. If jobs keep to their "
		   "time limits, it should start within 9:00.");
	ASSERT_WHY(
		rig, BOB, 14,
		"Job 14 waits its turn behind jobs 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 and 2 more. If "
		"jobs keep to their time limits, it should start within 2:09:00.");
}

static void a_chain_leads_to_its_root(void **state)
{
	AUTO(rig) rig = physics_new(CLUSTER "PrivateData=jobs\n");

	SUBMIT(rig, .hold = true);
	SUBMIT(rig, .dependency = "afterok:1");
	SUBMIT(rig, .dependency = "afterany:2");
	SUBMIT(rig, BOB, .dependency = "afterany:3");
	ASSERT_WHY(rig, ALICE, 3,
		   "Job 3 waits for a chain of 2 jobs, at whose root is job 1. Job 1 is held. "
		   "Release it with `scontrol release 1`.");
	ASSERT_WHY(rig, BOB, 4, "Job 4 waits for another user's job.");
	ASSERT_WHY(rig, BOB, 3, "refused");
	assert_int_equal(rig_act_on(rig, ALICE, 1, VERB_SIGNAL), 0);
	ASSERT_WHY(rig, ALICE, 1, "Job 1 was cancelled by its owner.");
	ASSERT_WHY(
		rig, ALICE, 2,
		"Job 2 can never start, since a dependency has failed: afterok:1(failed). Cancel "
		"it, or free it with `scontrol update JobId=2 Dependency=`. [hopeless]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_job_alone_has_its_own_cause),
		cmocka_unit_test(a_limit_is_named_with_its_use_and_its_users),
		cmocka_unit_test(a_queued_job_learns_who_is_ahead_and_when_it_starts),
		cmocka_unit_test(a_chain_leads_to_its_root),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
