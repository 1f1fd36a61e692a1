/* Jobs that wait for others, on the simulated clock. */
#include <signal.h>

#include "base/text.h"
#include "controller/agents.h"
#include "controller/arrays.h"
#include "rig.h"

#define TWO_NODES                                                                                  \
	"NodeName=n[1-2] CPUs=2 RealMemory=1000\nPartitionName=main Nodes=ALL Default=YES\n"

static void dependencies_follow_how_a_job_ends(void **state)
{
	static const struct {
		uint32_t exit_code;
		const char *dependency, *state;
	} cases[] = {
		{ 0, "afterok:1", "RUNNING" },
		{ 1, "afterok:1", "PENDING DependencyNeverSatisfied" },
		{ 1, "afternotok:1", "RUNNING" },
		{ 0, "afternotok:1", "PENDING DependencyNeverSatisfied" },
		{ 1, "afterany:1", "RUNNING" },
		{ 1, "afterok:1?afternotok:1", "RUNNING" },
		{ 0, "after:1+5", "PENDING BeginTime" },
		{ 0, "singleton", "RUNNING" },
	};

	ARRAY_FOREACH (row, cases) {
		AUTO(rig) rig = rig_new(TWO_NODES, true);

		SUBMIT(rig, .seconds = 10, .exit_code = row->exit_code);
		assert_int_equal(SUBMIT(rig, .dependency = row->dependency), 2);
		assert_int_equal(rig_job(rig, 2).job->phase, PHASE_PENDING);
		rig_restart(rig);
		rig_pass(rig, 10);
		ASSERT_STATE(rig, 2, row->state);
	}
}

static void put_task_state(struct buffer *out, struct rig *rig, uint32_t array_id, uint32_t index)
{
	rig_put_state(out, rig, array_find_task(rig_cluster(rig), array_id, index)->id);
}

static void tasks_that_end_together_each_answer_for_themselves(void **state)
{
	for (uint32_t failing = 0; failing < 3; failing++) {
		AUTO(rig) rig = rig_new(TWO_NODES, false);

		SUBMIT(rig, .array = "0-2", .seconds = 5, .exit_code = 1,
		       .sound_tasks = ~(1U << failing));

		uint32_t second = SUBMIT(rig, .array = "0-2", .dependency = "aftercorr:1");

		rig_pass(rig, 5);
		for (uint32_t index = 0; index < 3; index++)
			ASSERT_PUTS(index == failing ? "PENDING DependencyNeverSatisfied" :
						       "RUNNING",
				    put_task_state, rig, second, index);
	}
}

static void a_job_that_is_purged_as_it_ends_is_heard_first(void **state)
{
	AUTO(rig) rig = rig_new(TWO_NODES
				"SlurmdTimeout=0\nKillWait=10\nCompletingTimeout=50\nMinJobAge=30",
				false);

	SUBMIT(rig, .nodes = 2, .seconds = 5);
	SUBMIT(rig, .dependency = "afternotok:1");
	SUBMIT(rig, .dependency = "afterok:1");
	agent_depart(rig_cluster(rig), &rig_cluster(rig)->hosts[1], 0);
	rig_pass(rig, 65);
	ASSERT_STATE(rig, 1, "gone");
	ASSERT_STATE(rig, 2, "RUNNING");
	ASSERT_STATE(rig, 3, "PENDING DependencyNeverSatisfied");
}

/* Random pipelines, against a model that knows nothing of records or rounds */

enum { STAGES = 6, TASKS = 8, MOST_CONDITIONS = 3 };

enum fate { NEVER_RUNS, FAILS, SUCCEEDS };

struct condition {
	uint8_t kind;
	uint32_t stage, index; /* NO_VAL for the whole array */
};

/* An array. A set of tasks has a bit for each index. */
struct stage {
	uint32_t id, tasks, sound, cancelled;
	struct condition conditions[MOST_CONDITIONS];
	uint32_t condition_count;
	bool any;
	enum fate fates[TASKS];
};

#define TASKS_FOREACH(index, set)                                                                  \
	for (uint32_t index = 0; index < TASKS; index++)                                           \
		if ((set) >> index & 1)

static bool is_met(const struct stage *stages, const struct condition *condition, uint32_t own)
{
	const struct stage *target = &stages[condition->stage];
	uint32_t index = condition->index;
	enum fate worst = SUCCEEDS;

	if (condition->kind == DEPEND_AFTER_CORRESPONDING && index == NO_VAL &&
	    (target->tasks >> own & 1))
		index = own;
	TASKS_FOREACH (each, index == NO_VAL ? target->tasks : 1U << index)
		worst = MIN(worst, target->fates[each]);
	if (condition->kind == DEPEND_AFTER || condition->kind == DEPEND_AFTER_ANY)
		return worst != NEVER_RUNS;
	return worst == (condition->kind == DEPEND_AFTER_NOT_OK ? FAILS : SUCCEEDS);
}

static enum fate foresee(const struct stage *stages, const struct stage *stage, uint32_t index)
{
	uint32_t met = 0;

	if (stage->cancelled >> index & 1)
		return FAILS;
	for (uint32_t i = 0; i < stage->condition_count; i++)
		met += is_met(stages, &stage->conditions[i], index);
	if (met < (stage->any ? MIN(1, stage->condition_count) : stage->condition_count))
		return NEVER_RUNS;
	return stage->sound >> index & 1 ? SUCCEEDS : FAILS;
}

static uint32_t random_tasks(void)
{
	return random_below(1 << TASKS);
}

static uint32_t most_tasks(void)
{
	uint32_t some = random_tasks();

	return some | random_tasks();
}

static void put_tasks(struct buffer *out, uint32_t tasks)
{
	TASKS_FOREACH (index, tasks)
		buffer_printf(out, "%u%s", index, tasks >> index > 1 ? "," : "");
}

static void add_condition(struct buffer *text, const struct stage *stages, struct stage *stage)
{
	static const struct {
		uint8_t kind;
		const char *name;
	} kinds[] = {
		{ DEPEND_AFTER, "after" },
		{ DEPEND_AFTER_ANY, "afterany" },
		{ DEPEND_AFTER_OK, "afterok" },
		{ DEPEND_AFTER_NOT_OK, "afternotok" },
		{ DEPEND_AFTER_CORRESPONDING, "aftercorr" },
	};
	/* Mostly the last, which has the most that can go wrong. */
	size_t kind = random_below(2) ? random_below(ARRAY_SIZE(kinds)) : ARRAY_SIZE(kinds) - 1;
	uint32_t target = random_below(stage - stages), index = random_below(4 * TASKS);

	if (index >= TASKS || !(stages[target].tasks >> index & 1))
		index = NO_VAL;
	if (stage->condition_count > 0)
		buffer_putc(text, stage->any ? '?' : ',');
	buffer_printf(text, "%s:%u", kinds[kind].name, stages[target].id);
	if (index != NO_VAL)
		buffer_printf(text, "_%u", index);
	stage->conditions[stage->condition_count++] =
		(struct condition){ kinds[kind].kind, target, index };
}

static void act_on_tasks(struct rig *rig, const struct stage *stage, uint32_t tasks,
			 struct job_action action)
{
	SCOPED(buffer) name = { 0 };

	if (!tasks)
		return;
	buffer_printf(&name, "%u_[", stage->id);
	put_tasks(&name, tasks);
	buffer_putc(&name, ']');
	assert_int_equal(rig_act(rig, ALICE, buffer_text(&name), action), 0);
}

/* It is held, and some of its tasks are to be cancelled before the rest are released. */
static void submit_stage(struct rig *rig, const struct stage *stages, struct stage *stage)
{
	SCOPED(buffer) array = { 0 };
	SCOPED(buffer) dependency = { 0 };

	stage->tasks = most_tasks() | 1;
	stage->sound = most_tasks();
	stage->cancelled = random_below(3) ? 0 : stage->tasks & random_tasks();
	stage->any = random_below(4) == 0;
	for (uint32_t left = stage > stages ? random_below(MOST_CONDITIONS + 1) : 0; left > 0;
	     left--)
		add_condition(&dependency, stages, stage);
	put_tasks(&array, stage->tasks);
	stage->id = SUBMIT(rig, .array = buffer_text(&array),
			   .dependency = buffer_text(&dependency), .seconds = 1 + random_below(3),
			   .exit_code = 1, .sound_tasks = stage->sound, .hold = true);
	TASKS_FOREACH (index, stage->tasks)
		stage->fates[index] = foresee(stages, stage, index);
}

/* In two parts, so that its records are of every shape. */
static void release_stage(struct rig *rig, const struct stage *stage)
{
	uint32_t left = stage->tasks & ~stage->cancelled,
		 early = random_below(2) ? 0 : random_tasks();
	struct job_needs needs = job_needs_unset();
	struct job_details details = job_details_unset();
	struct job_changes changes = { .needs = &needs, .details = &details };
	struct job_action release = { VERB_UPDATE, .changes = &changes };

	needs.priority = INFINITE;
	act_on_tasks(rig, stage, stage->cancelled,
		     (struct job_action){ VERB_SIGNAL, .signal = SIGKILL });
	act_on_tasks(rig, stage, left & early, release);
	rig_pass(rig, random_below(3));
	act_on_tasks(rig, stage, left & ~early, release);
}

static enum fate fate_of(const struct job *job)
{
	if (job->phase != PHASE_ENDED)
		return NEVER_RUNS;
	return job->outcome == JOB_COMPLETE ? SUCCEEDS : FAILS;
}

static void a_task_runs_if_and_only_if_its_conditions_are_met(void **state)
{
	ROUNDS_FOREACH (round, 400) {
		bool restarts = round % 8 == 0;
		AUTO(rig) rig = rig_new(TWO_NODES "MinJobAge=0", restarts);
		struct stage stages[STAGES] = { 0 };

		rig->is_busy = round % 3 == 0;
		for (size_t submitted = 0, released = 0; released < STAGES;) {
			if (submitted < STAGES && (submitted == released || random_below(2)))
				submit_stage(rig, stages, &stages[submitted++]);
			else
				release_stage(rig, &stages[released++]);
			rig_pass(rig, random_below(4));
			if (restarts)
				rig_restart(rig);
		}
		rig_pass(rig, HOUR_S);
		ARRAY_FOREACH (stage, stages)
			TASKS_FOREACH (index, stage->tasks)
				if (fate_of(array_find_task(rig_cluster(rig), stage->id, index)) !=
				    stage->fates[index])
					fail_msg("round %u: task %u_%u", round, stage->id, index);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(dependencies_follow_how_a_job_ends),
		cmocka_unit_test(tasks_that_end_together_each_answer_for_themselves),
		cmocka_unit_test(a_job_that_is_purged_as_it_ends_is_heard_first),
		cmocka_unit_test(a_task_runs_if_and_only_if_its_conditions_are_met),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
