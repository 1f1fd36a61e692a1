#include "model/binding.h"

#include "agent/contain_cgroups.h"
#include "base/text.h"
#include "property.h"

/* Two sockets, each a NUMA node, of two cores of two threads. Core 0 has the threads 0 and 4. */
static struct spur_cpu threads[] = {
	{ 0, 0, 0, 0 }, { 4, 0, 0, 0 }, { 1, 0, 1, 0 }, { 5, 0, 1, 0 },
	{ 2, 1, 2, 1 }, { 6, 1, 2, 1 }, { 3, 1, 3, 1 }, { 7, 1, 3, 1 },
};
static const struct cpu_list machine = { threads, ARRAY_SIZE(threads) };
static const struct node whole_node = { .cpus = 8, .sockets = 2, .cores = 2, .threads = 2 };

static void a_nodes_cpus_stand_for_threads_or_cores(void **state)
{
	static const struct {
		uint16_t cpus, sockets, cores;
		const char *ids, *mask;
	} cases[] = {
		{ 8, 2, 2, "0-1", "0x11" },    { 8, 2, 2, "2,7", "0x82" },
		{ 8, 2, 2, NULL, "0xFF" },     { 4, 2, 2, "1", "0x22" },
		{ 4, 4, 1, "2-3", "0xCC" },    { 8, 8, 1, "1", "0x10" },
		{ 64, 1, 64, "8,63", "0x81" },
	};

	ARRAY_FOREACH (row, cases) {
		struct node node = { .cpus = row->cpus,
				     .sockets = row->sockets,
				     .cores = row->cores };
		SCOPED(cpu_list) chosen = { 0 };

		cpu_list_select(&chosen, &machine, &node, row->ids);

		cpu_set_t mask = cpu_list_mask(&chosen);

		assert_string_equal(mask_text(&mask).text, row->mask);
	}
}

static void put_plan(struct buffer *out, const char *ids, const struct binding_request *request)
{
	struct task_binding tasks[8] = { 0 };
	SCOPED(cpu_list) own = { 0 };
	struct error err;

	cpu_list_select(&own, &machine, &whole_node, ids);
	if (binding_plan(tasks, request, &own, &machine, &err) < 0) {
		buffer_puts(out, err.text);
		return;
	}
	for (uint32_t i = 0; i < request->tasks; i++)
		buffer_printf(
			out, "%s%s", i ? " " : "",
			mask_text(request->memory_type ? &tasks[i].memory_nodes : &tasks[i].cpus)
					.text +
				strlen("0x"));
}

static void tasks_are_bound_as_asked(void **state)
{
	static const struct {
		const char *ids;
		struct binding_request request;
		const char *masks;
	} cases[] = {
		{ NULL, { 8, 1 }, "1 4 10 40 2 8 20 80" },
		{ NULL, { 4, 1 }, "11 44 22 88" },
		{ NULL, { 4, 2 }, "11 44 22 88" },
		{ NULL, { 2, 2 }, "33 CC" },
		{ NULL, { 2, 1 }, "33 CC" },
		{ NULL, { 3, 1 }, "FF FF FF" },
		{ NULL, { 3, 1, 0, CPU_AUTO_BIND_TO_CORES }, "11 44 22" },
		{ NULL, { 4, 1, SLURM_DIST_BLOCK_BLOCK }, "11 22 44 88" },
		{ NULL, { 2, 2, SLURM_DIST_BLOCK_CFULL }, "55 AA" },
		{ NULL, { 4, 1, 0, CPU_BIND_ONE_THREAD_PER_CORE }, "1 4 2 8" },
		{ NULL, { 5, 1, 0, CPU_BIND_TO_CORES }, "11 44 11 44 22" },
		{ "0-1,6", { 3, 1, 0, CPU_BIND_TO_SOCKETS }, "11 8 11" },
		{ "0-1", { 3, 1, 0, CPU_BIND_TO_THREADS }, "1 10 1" },
		{ NULL, { 2, 1, 0, CPU_BIND_TO_LDOMS }, "33 CC" },
		{ NULL, { 3, 1, 0, CPU_BIND_LDRANK }, "33 CC 33" },
		{ NULL, { 2, 1, 0, CPU_BIND_NONE }, "0 0" },
		{ NULL, { 4, 1, 0, CPU_BIND_MAP, .cpu_list = "7*2,0x1" }, "80 80 2 80" },
		{ "0-3", { 2, 1, 0, CPU_BIND_MASK, .cpu_list = "f,0xF0" }, "3 30" },
		{ "0-5", { 2, 1, 0, CPU_BIND_LDMAP, .cpu_list = "1,0" }, "44 33" },
		{ NULL, { 1, 1, 0, CPU_BIND_LDMASK, .cpu_list = "3" }, "FF" },
		{ "0-1",
		  { 1, 1, 0, CPU_BIND_MAP, .cpu_list = "1" },
		  "CPU binding outside of job step allocation, allocated CPUs are: 0x11" },
		{ NULL, { 4, 1, 0, 0, MEM_BIND_LOCAL }, "1 2 1 2" },
		{ NULL, { 2, 1, 0, CPU_BIND_NONE, MEM_BIND_LOCAL }, "3 3" },
		{ "0", { 3, 1, 0, 0, MEM_BIND_RANK }, "1 2 1" },
		{ NULL, { 2, 1, 0, 0, MEM_BIND_MAP, .memory_list = "1,0" }, "2 1" },
	};

	ARRAY_FOREACH (row, cases)
		ASSERT_PUTS(row->masks, put_plan, row->ids, &row->request);
}

static void no_task_is_bound_beyond_its_step(void **state)
{
	static const char *const ids[] = { "0", "1-2", "0-3", "3-7", "0,2,4,6", "0-7" };
	static const char *const pieces[] = { "0", "1", "7",	"f",	      "0x",
					      ",", "*", "1024", "99999999999" };

	ROUNDS_FOREACH (round, 5000) {
		struct task_binding tasks[8] = { 0 };
		SCOPED(buffer) list = { 0 };
		SCOPED(cpu_list) own = { 0 };
		struct error err;

		PUT_RANDOM_PIECES(&list, pieces, 4);
		cpu_list_select(&own, &machine, &whole_node, RANDOM_OF(ids));

		uint32_t one_flag = 1U << random_below(18);
		uint32_t type = (one_flag | 1U << random_below(18)) & ~CPU_BIND_NONE;
		struct binding_request request = { 1 + random_below(8), random_below(10),
						   random_below(0x40), type,
						   .cpu_list = list.data };
		cpu_set_t allowed = cpu_list_mask(&own), both;

		if (binding_plan(tasks, &request, &own, &machine, &err) < 0)
			continue;
		for (uint32_t i = 0; i < request.tasks; i++) {
			CPU_AND(&both, &allowed, &tasks[i].cpus);
			if (!CPU_EQUAL(&both, &tasks[i].cpus) ||
			    (request.cpus_per_task && CPU_COUNT(&both) == 0))
				fail_msg("round %u: task %u has %s", round, i,
					 mask_text(&tasks[i].cpus).text);
		}
	}
}

static void bad_lists_are_refused(void **state)
{
	static const char *const ids[] = { NULL,   "",	",",   "1,", "1,,2", "-1",
					   "1024", "f", "1*0", "1*", "0x" };
	static const char *const masks[] = { "0", "0x", "g", "1 ", "1*4294967296" };
	struct error err;
	cpu_set_t mask;

	ARRAY_FOREACH (list, ids)
		if (masks_pick(*list, MASKS_AS_IDS, 0, &mask, &err) == 0)
			fail_msg("\"%s\" is a map", *list);
	ARRAY_FOREACH (list, masks)
		if (masks_pick(*list, MASKS_AS_HEX, 0, &mask, &err) == 0)
			fail_msg("\"%s\" is a list of masks", *list);
}

static void memory_limits_follow_cgroup_conf(void **state)
{
	static const struct {
		uint8_t constraints;
		double ram, swap, most_ram, most_swap;
		uint64_t allocated_mb, ram_mb, swap_mb;
	} cases[] = {
		{ CONSTRAIN_MEMORY, 100, 0, 100, 100, 200, 200, 0 },
		{ CONSTRAIN_MEMORY, 150, 50, 100, 100, 200, 300, 100 },
		{ CONSTRAIN_MEMORY, 100, 0, 100, 100, 1, 30, 0 },
		{ CONSTRAIN_MEMORY, 100, 100, 50, 10, 800, 500, 100 },
		{ CONSTRAIN_MEMORY, 50, 0, 90, 100, 0, 900, 0 },
		{ CONSTRAIN_SWAP, 10, 50, 100, 100, 200, 300, 0 },
	};

	ARRAY_FOREACH (row, cases) {
		struct contain_settings settings = { .constraints = row->constraints,
						     .ram_percent = row->ram,
						     .swap_percent = row->swap,
						     .most_ram_percent = row->most_ram,
						     .most_swap_percent = row->most_swap,
						     .least_ram_mb = 30 };
		struct memory_limits limits = memory_limits_of(&settings, row->allocated_mb, 1000);

		assert_int_equal(limits.ram, row->ram_mb << 20);
		assert_int_equal(limits.swap, row->swap_mb << 20);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_nodes_cpus_stand_for_threads_or_cores),
		cmocka_unit_test(tasks_are_bound_as_asked),
		cmocka_unit_test(no_task_is_bound_beyond_its_step),
		cmocka_unit_test(bad_lists_are_refused),
		cmocka_unit_test(memory_limits_follow_cgroup_conf),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
