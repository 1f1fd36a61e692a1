#include "rpc/crew.h"

#include <stdatomic.h>

#include "base/text.h"
#include "plugin/uv_calls.h"
#include "property.h"

enum { CHORES = 40, ROUNDS = 25, CREW_SIZE = 3 };

struct tally {
	struct crew *crew;
	atomic_uint at_work, excesses;
	unsigned done;
};

struct task {
	struct chore chore;
	struct tally *tally;
	unsigned rounds;
};

static void work(struct chore *chore)
{
	struct task *task = CONTAINER_OF(chore, struct task, chore);

	task->tally->excesses += ++task->tally->at_work > CREW_SIZE;
	task->rounds++;
	sched_yield();
	task->tally->at_work--;
}

static void go_again(struct chore *chore)
{
	struct task *task = CONTAINER_OF(chore, struct task, chore);

	if (task->rounds < ROUNDS)
		crew_submit(task->tally->crew, chore);
	if (++task->tally->done == CHORES)
		crew_close(task->tally->crew);
}

static void a_crew_keeps_to_its_size_and_finishes_after_it_is_closed(void **state)
{
	struct task tasks[CHORES];
	uv_loop_t loop;

	assert_int_equal(uv->loop_init(&loop), 0);

	struct tally tally = { crew_new(&loop, CREW_SIZE) };

	ARRAY_FOREACH (task, tasks) {
		*task = (struct task){ { work, go_again }, &tally };
		crew_submit(tally.crew, &task->chore);
	}
	uv->run(&loop, UV_RUN_DEFAULT);
	assert_int_equal(uv->loop_close(&loop), 0);
	assert_int_equal(tally.done, CHORES * ROUNDS);
	assert_int_equal(tally.excesses, 0);
}

static void an_idle_crew_lets_its_loop_end(void **state)
{
	uv_loop_t loop;

	assert_int_equal(uv->loop_init(&loop), 0);
	crew_close(crew_new(&loop, CREW_SIZE));
	uv->run(&loop, UV_RUN_DEFAULT);
	assert_int_equal(uv->loop_close(&loop), 0);
}

static int load_libuv(void **state)
{
	AUTO_FREE char *plugin_dir = text_format("%s/spur", getenv("SPUR_TEST_LIB"));
	struct error err;

	return uv_calls_load(plugin_dir, &err);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_crew_keeps_to_its_size_and_finishes_after_it_is_closed),
		cmocka_unit_test(an_idle_crew_lets_its_loop_end),
	};

	return cmocka_run_group_tests(tests, load_libuv, NULL);
}
