/* What time and failures do to a step, on the simulated clock. Its agents only listen. */
#include "controller/steps.h"

#include <slurm/spur.h>

#include "rig.h"
#include "rpc/step_messages.h"

#define TWO_NODES                                                                                  \
	"NodeName=n[1-2] CPUs=2 RealMemory=1000\nPartitionName=main Nodes=ALL Default=YES\n"

static unsigned orders_of_kind[ORDER_PROCEED];

static void count_orders(struct rig *rig, const struct effects *effects)
{
	VEC_FOREACH (notice, &effects->notices)
		if (notice->message == &msg_step_order)
			orders_of_kind[((const struct order *)notice->body)->kind]++;
}

static struct rig *rig_with_job(struct wish wish)
{
	struct rig *rig = rig_new(TWO_NODES, true);

	memset(orders_of_kind, 0, sizeof(orders_of_kind));
	rig->check = count_orders;
	assert_int_equal(rig_submit(rig, wish), 1);
	rig_pass(rig, 0);
	return rig;
}

static int create(struct rig *rig, uint64_t token, struct step_needs needs)
{
	struct step step = { .job_id = 1, .token = token, .needs = &needs };

	return rig_ask(rig, &msg_create_step, &(struct step_request){ &step });
}

static void a_repeated_request_makes_one_step(void **state)
{
	AUTO(rig) rig = rig_with_job((struct wish){ 0 });

	assert_int_equal(create(rig, 7, (struct step_needs){ 0 }), 0);
	rig_pass(rig, 0);
	rig_restart(rig);
	assert_int_equal(create(rig, 7, (struct step_needs){ 0 }), 0);
	assert_int_equal(create(rig, 8, (struct step_needs){ 0 }), -ESLURM_NODES_BUSY);
	assert_int_equal(steps_of(rig_cluster(rig), 1).count, 1);
}

static void a_limit_leaves_out_suspension(void **state)
{
	AUTO(rig) rig = rig_with_job((struct wish){ 0 });

	rig_pass(rig, HOUR_S);
	assert_int_equal(create(rig, 7, (struct step_needs){ .time_limit = 10 }), 0);
	rig_pass(rig, 4 * MINUTE_S);
	assert_int_equal(rig_act_on(rig, ROOT, 1, VERB_SUSPEND), 0);
	rig_pass(rig, DAY_S);
	assert_int_equal(rig_act_on(rig, ROOT, 1, VERB_RESUME), 0);
	rig_pass(rig, 6 * MINUTE_S - 1);
	assert_int_equal(orders_of_kind[ORDER_STOP], 0);
	rig_pass(rig, 1);
	assert_int_equal(orders_of_kind[ORDER_STOP], 1);
	assert_int_equal(step_find(rig_cluster(rig), 1, 0)->cause, JOB_TIMEOUT);
	ASSERT_STATE(rig, 1, "RUNNING");
}

static void each_node_hears_once_that_a_permit_has_expired(void **state)
{
	AUTO(rig) rig = rig_with_job((struct wish){ .nodes = 2 });

	assert_int_equal(create(rig, 7, (struct step_needs){ 0 }), 0);
	rig_pass(rig, PERMIT_LIFE_S - 1);
	assert_int_equal(orders_of_kind[ORDER_EXPIRE], 0);
	rig_pass(rig, DAY_S);
	assert_int_equal(orders_of_kind[ORDER_EXPIRE], 2);
}

static void steps_leave_with_their_run(void **state)
{
	AUTO(rig) rig = rig_with_job((struct wish){ .nodes = 2 });

	assert_int_equal(create(rig, 7, (struct step_needs){ 0 }), 0);
	assert_int_equal(rig_act_on(rig, ROOT, 1, VERB_REQUEUE), 0);
	rig_pass(rig, HOUR_S);
	rig_restart(rig);
	assert_int_equal(steps_of(rig_cluster(rig), 1).count, 0);
	assert_int_equal(create(rig, 8, (struct step_needs){ 0 }), 0);
	assert_non_null(step_find(rig_cluster(rig), 1, 0));
}

static void a_job_that_expects_a_step_does_not_wait_for_ever(void **state)
{
	AUTO(rig) rig = rig_with_job((struct wish){ .bitflags = SPUR_JOB_EXPECTS_STEP });

	assert_int_equal(SUBMIT(rig, .bitflags = SPUR_JOB_EXPECTS_STEP), 2);
	assert_int_equal(create(rig, 7, (struct step_needs){ 0 }), 0);
	rig_pass(rig, PERMIT_LIFE_S + 1);
	ASSERT_STATE(rig, 1, "RUNNING");
	ASSERT_STATE(rig, 2, "CANCELLED InactiveLimit");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_repeated_request_makes_one_step),
		cmocka_unit_test(a_limit_leaves_out_suspension),
		cmocka_unit_test(each_node_hears_once_that_a_permit_has_expired),
		cmocka_unit_test(steps_leave_with_their_run),
		cmocka_unit_test(a_job_that_expects_a_step_does_not_wait_for_ever),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
