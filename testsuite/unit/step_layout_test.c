/* Which tasks of a step go where, and when it must wait. */
#include "model/step_layout.h"

#include "base/text.h"
#include "property.h"

enum { MOST_NODES = 4 };

static struct share shares[MOST_NODES];

/* Nodes n1 and up, with 1000 MB and a GPU for each CPU. A count of 0 ends the list. */
static struct run run_of(const uint32_t cpus[MOST_NODES])
{
	static char *const names[] = { "n1", "n2", "n3", "n4" };
	static struct grant gpus[8];
	struct run run = { .shares.items = shares };

	for (uint32_t i = 0; i < ARRAY_SIZE(gpus); i++)
		gpus[i] = (struct grant){ i, 1, "gpu", NULL, i };
	for (uint32_t i = 0; i < MOST_NODES && cpus[i]; i++)
		shares[run.shares.count++] = (struct share){ names[i], .cpus = cpus[i],
							     .memory_mb = cpus[i] * UINT64_C(1000),
							     .grants = { gpus, cpus[i] } };
	return run;
}

/* Members of the needs that are 0 are not given. */
static struct step *lay_out(const struct step_needs *needs, const struct step_ground *ground,
			    struct error *err)
{
	AUTO(step) step = record_new(&step_record);

	step->needs = record_copy(&step_needs_record, needs);
	return step_lay_out(step, ground, err) < 0 ? NULL : TAKE(step);
}

/* The number of each rank's node. */
static void put_nodes(struct buffer *out, const struct step *step)
{
	buffer_repeat(out, '?', step_tasks(step));
	VEC_FOREACH (part, &step->parts)
		VEC_FOREACH (rank, &part->ranks)
			out->data[*rank] = (char)('1' + part->share);
}

static void tasks_are_dealt_or_refused(void **state)
{
	static const struct {
		uint32_t cpus[MOST_NODES];
		struct step_needs needs;
		const char *nodes;
		int code;
	} cases[] = {
		{ { 4, 4, 4 }, { 0 }, "123" },
		{ { 4, 4, 4 }, { .num_tasks = 2 }, "12" },
		{ { 4, 4, 4 }, { .num_tasks = 7 }, "1112233" },
		{ { 4, 1 }, { .num_tasks = 4 }, "1112" },
		{ { 4, 4, 4 }, { .num_tasks = 7, .task_dist = SLURM_DIST_CYCLIC }, "1231231" },
		{ { 4, 4, 4 },
		  { .num_tasks = 9, .task_dist = SLURM_DIST_PLANE, .plane_size = 2 },
		  "112233112" },
		{ { 4, 4 },
		  { .num_tasks = 6, .task_dist = SLURM_DIST_BLOCK | SLURM_DIST_PACK_NODES },
		  "111122" },
		{ { 4, 4 }, { .task_dist = SLURM_DIST_ARBITRARY, .req_nodes = "n2,n1,n2" }, "212" },
		{ { 4, 4 }, { .ntasks_per_node = 3 }, "111222" },
		{ { 4, 4, 4 }, { .min_nodes = 2, .relative = 1 }, "23" },
		{ { 4, 4, 4 }, { .exc_nodes = "n2" }, "13" },
		{ { 4, 4, 4 }, { .min_nodes = 2, .req_nodes = "n3" }, "13" },
		{ { 4, 4, 4 }, { .min_nodes = 1, .req_nodes = "n[2-3]" }, "2" },
		{ { 1, 4 }, { .min_nodes = 1, .num_tasks = 3 }, "222" },
		{ { 1, 4 }, { .num_tasks = 2, .cpus_per_task = 2 }, "22" },
		{ { 1, 2 }, { .num_tasks = 5, .flags = SSF_OVERCOMMIT }, "11222" },
		{ { 4, 4 }, { .num_tasks = 9 }, .code = ESLURM_TOO_MANY_REQUESTED_CPUS },
		{ { 4, 4 },
		  { .num_tasks = 3, .ntasks_per_node = 1 },
		  .code = ESLURM_BAD_TASK_COUNT },
		{ { 4 },
		  { .num_tasks = 4000000000, .flags = SSF_OVERCOMMIT },
		  .code = ESLURM_BAD_TASK_COUNT },
		{ { 4, 4 }, { .min_nodes = 3 }, .code = ESLURM_INVALID_NODE_COUNT },
		{ { 4, 4 }, { .relative = 2 }, .code = ESLURM_INVALID_NODE_COUNT },
		{ { 4, 4 },
		  { .req_nodes = "n3" },
		  .code = ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE },
		{ { 4, 4 }, { .req_nodes = "n[1-" }, .code = ESLURM_INVALID_NODE_NAME },
		{ { 4, 4 }, { .pn_min_memory = 4001 }, .code = ESLURM_INVALID_TASK_MEMORY },
		{ { 4, 4 }, { .tres_per_job = "gres/gpu:9" }, .code = ESLURM_INVALID_GRES },
		{ { 4, 4 },
		  { .num_tasks = 1, .task_dist = SLURM_DIST_ARBITRARY },
		  .code = ESLURM_BAD_DIST },
	};

	ARRAY_FOREACH (row, cases) {
		struct run run = run_of(row->cpus);
		struct error err = { 0 };
		AUTO(step) step = lay_out(&row->needs,
					  &(struct step_ground){ &run, .max_tasks_per_node = 512 },
					  &err);
		SCOPED(buffer) nodes = { 0 };

		if (step)
			put_nodes(&nodes, step);
		if (!text_equal(nodes.data, row->nodes) || err.code != row->code)
			fail_msg("row %td: got \"%s\", error %d", row - cases, buffer_text(&nodes),
				 err.code);
	}
}

static struct step_needs random_needs(void)
{
	static const uint32_t flags[] = { 0, 0, 0, SSF_WHOLE, SSF_OVERCOMMIT };
	static const uint64_t memory[] = { 0, 0, 1500, MEM_PER_CPU | 700 };
	static char *const gpus[] = { NULL, NULL, NULL, "gres/gpu:1", "gres/gpu:2" };
	static char *const lists[] = { NULL, NULL, NULL, "n2", "n[1-3]" };

	return (struct step_needs){
		.flags = RANDOM_OF(flags),
		.min_nodes = random_below(3),
		.num_tasks = random_below(7),
		.task_dist = random_below(5),
		.cpus_per_task = random_below(3),
		.ntasks_per_node = random_below(3),
		.plane_size = random_below(4),
		.req_nodes = RANDOM_OF(lists),
		.pn_min_memory = RANDOM_OF(memory),
		.tres_per_job = RANDOM_OF(gpus),
		.tres_per_node = RANDOM_OF(gpus),
		.tres_per_task = RANDOM_OF(gpus),
	};
}

/* What a node has given out. */
struct tally {
	uint32_t cpus, gpu_bits;
	uint64_t memory_mb;
};

static void add_to_tally(struct tally *tallies, const struct step *step)
{
	VEC_FOREACH (part, &step->parts) {
		struct tally *tally = &tallies[part->share];

		assert_true(part->cpus > 0);
		assert_true((tally->cpus += part->cpus) <= shares[part->share].cpus);
		assert_true((tally->memory_mb += part->memory_mb) <= shares[part->share].memory_mb);
		VEC_FOREACH (grant, &part->grants) {
			assert_false(tally->gpu_bits & 1U << grant->index);
			tally->gpu_bits |= 1U << grant->index;
		}
	}
}

static void steps_never_share_and_wait_only_for_others(void **state)
{
	ROUNDS_FOREACH (round, 2000) {
		uint32_t cpus[] = { 1 + random_below(8), 1 + random_below(8), random_below(9),
				    random_below(9) };
		struct run run = run_of(cpus);
		struct tally tallies[MOST_NODES] = { 0 };
		struct step *steps[6];
		struct step_ground ground = { &run, steps, 0, 512 }, empty = ground;

		for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
			struct step_needs needs = random_needs();
			struct error err = { 0 }, ignored;
			AUTO(step) alone = lay_out(&needs, &empty, &ignored);
			struct step *step = lay_out(&needs, &ground, &err);

			if (!step) {
				assert_int_equal(err.code == ESLURM_NODES_BUSY, alone != NULL);
				continue;
			}
			steps[ground.other_count++] = step;
			assert_true(step_is_valid(step, &run));
			assert_true(!needs.num_tasks || step_tasks(step) == needs.num_tasks);
			add_to_tally(tallies, step);
		}
		while (ground.other_count > 0)
			step_free(steps[--ground.other_count]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tasks_are_dealt_or_refused),
		cmocka_unit_test(steps_never_share_and_wait_only_for_others),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
