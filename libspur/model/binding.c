#include "model/binding.h"

#include "base/indexes.h"
#include "base/text.h"

/* From a node's CPUs to the machine's */

static bool begins_core(const struct cpu_list *cpus, const struct spur_cpu *cpu)
{
	return cpu == cpus->items || cpu[-1].core != cpu->core;
}

static uint32_t count_cores(const struct cpu_list *cpus)
{
	uint32_t count = 0;

	VEC_FOREACH (cpu, cpus)
		count += begins_core(cpus, cpu);
	return count;
}

/* A node that is configured with more CPUs than it has goes round them again. */
void cpu_list_select(struct cpu_list *chosen, const struct cpu_list *machine,
		     const struct node *node, const char *cpu_ids)
{
	uint32_t cores = count_cores(machine), place = 0;
	bool counts_cores = node->cpus <= cores && node->cpus == node->sockets * node->cores;
	SCOPED(indexes) ids = { 0 };
	cpu_set_t wanted = { 0 };
	struct error ignored;

	indexes_parse(&ids, text_or(cpu_ids, ""), &ignored);
	INDEXES_FOREACH (id, &ids)
		CPU_SET(id % (counts_cores ? cores : machine->count), &wanted);
	VEC_FOREACH (cpu, machine) {
		place += cpu > machine->items && (!counts_cores || begins_core(machine, cpu));
		if (ids.count == 0 || CPU_ISSET(place, &wanted))
			VEC_MUST_ADD(chosen, *cpu);
	}
}

cpu_set_t cpu_list_mask(const struct cpu_list *cpus)
{
	cpu_set_t mask = { 0 };

	VEC_FOREACH (cpu, cpus)
		CPU_SET(cpu->os_index, &mask);
	return mask;
}

/* Units */

static uint32_t unit_of(const struct spur_cpu *cpu, uint32_t unit)
{
	switch (unit) {
	case CPU_BIND_TO_THREADS:
		return cpu->os_index;
	case CPU_BIND_TO_CORES:
		return cpu->core;
	case CPU_BIND_TO_SOCKETS:
		return cpu->socket;
	default:
		return cpu->memory_node;
	}
}

/* The units in which a list has any of these CPUs; or any at all, given NULL. */
static cpu_set_t units_holding(const struct cpu_list *cpus, const cpu_set_t *some, uint32_t unit)
{
	cpu_set_t units = { 0 };

	VEC_FOREACH (cpu, cpus)
		if (!some || CPU_ISSET(cpu->os_index, some))
			CPU_SET(unit_of(cpu, unit), &units);
	return units;
}

static cpu_set_t cpus_within(const struct cpu_list *cpus, const cpu_set_t *units, uint32_t unit)
{
	cpu_set_t mask = { 0 };

	VEC_FOREACH (cpu, cpus)
		if (CPU_ISSET(unit_of(cpu, unit), units))
			CPU_SET(cpu->os_index, &mask);
	return mask;
}

/* The member of a set that falls to a task, if each takes the next. */
static cpu_set_t member_by_rank(const cpu_set_t *set, uint32_t task)
{
	uint32_t skipped = task % CPU_COUNT(set);
	cpu_set_t member = { 0 };

	MASK_FOREACH (bit, set)
		if (skipped-- == 0)
			CPU_SET(bit, &member);
	return member;
}

/* 0 stands for all of the step's CPUs. */
static uint32_t choose_unit(const struct binding_request *request, const struct cpu_list *pool)
{
	static const struct {
		uint32_t unit, fallback;
	} units[] = {
		{ CPU_BIND_TO_THREADS, CPU_AUTO_BIND_TO_THREADS },
		{ CPU_BIND_TO_CORES, CPU_AUTO_BIND_TO_CORES },
		{ CPU_BIND_TO_SOCKETS, CPU_AUTO_BIND_TO_SOCKETS },
	};
	uint64_t wanted = (uint64_t)request->tasks * request->cpus_per_task;
	uint32_t fallback = 0;

	if (request->cpu_type & CPU_BIND_T_TO_MASK)
		return request->cpu_type & CPU_BIND_T_TO_MASK;
	ARRAY_FOREACH (row, units) {
		cpu_set_t present = units_holding(pool, NULL, row->unit);

		if (wanted == (uint64_t)CPU_COUNT(&present))
			return row->unit;
		if (request->cpu_type & row->fallback)
			fallback = row->unit;
	}
	return fallback;
}

/* Dealing CPUs out */

struct deck {
	struct cpu_list cards;
	cpu_set_t dealt;
	uint32_t suit_unit; /* sockets, or NUMA nodes */
	uint32_t suit;	    /* from which the next card is to come, if it has any left */
};

static void deck_clear(struct deck *deck)
{
	vec_release(&deck->cards);
}

static uint32_t deal(struct deck *deck)
{
	const struct spur_cpu *best = deck->cards.items;
	uint64_t least_distance = UINT64_MAX;

	if ((uint32_t)CPU_COUNT(&deck->dealt) == deck->cards.count)
		CPU_ZERO(&deck->dealt);
	VEC_FOREACH (card, &deck->cards) {
		/* Earlier suits wrap round to the far end. */
		uint32_t distance = unit_of(card, deck->suit_unit) - deck->suit;

		if (!CPU_ISSET(card->os_index, &deck->dealt) && distance < least_distance) {
			least_distance = distance;
			best = card;
		}
	}
	CPU_SET(best->os_index, &deck->dealt);
	deck->suit = unit_of(best, deck->suit_unit);
	return best->os_index;
}

static cpu_set_t deal_hand(struct deck *deck, const struct binding_request *request)
{
	uint32_t order = request->task_dist & SLURM_DIST_SOCKCFULL;
	cpu_set_t hand = { 0 };

	for (uint32_t i = 0; i < MIN(request->cpus_per_task, deck->cards.count); i++) {
		uint32_t cpu = deal(deck);

		CPU_SET(cpu, &hand);
		deck->suit += order == SLURM_DIST_SOCKCFULL;
	}
	if (order == SLURM_DIST_SOCKBLOCK)
		deck->suit = 0;
	else if (order != SLURM_DIST_SOCKCFULL)
		deck->suit++;
	return hand;
}

static void bind_by_units(struct task_binding *tasks, const struct binding_request *request,
			  const struct cpu_list *pool)
{
	uint32_t unit = choose_unit(request, pool);
	bool whole_cores = unit == CPU_BIND_TO_CORES &&
			   (uint64_t)request->tasks * request->cpus_per_task <= count_cores(pool);
	SCOPED(deck) deck = { .suit_unit = unit == CPU_BIND_TO_LDOMS ? unit : CPU_BIND_TO_SOCKETS };

	VEC_FOREACH (cpu, pool)
		if (!whole_cores || begins_core(pool, cpu))
			VEC_MUST_ADD(&deck.cards, *cpu);
	for (uint32_t task = 0; task < request->tasks; task++) {
		cpu_set_t hand = deal_hand(&deck, request);
		cpu_set_t units = units_holding(pool, &hand, unit);

		tasks[task].cpus = unit ? cpus_within(pool, &units, unit) : cpu_list_mask(pool);
	}
}

/* Lists */

/* Each task gets what the step has of the CPUs or the NUMA nodes that are listed for it. */
static int bind_by_list(struct task_binding *tasks, const struct binding_request *request,
			const struct cpu_list *own, struct error *err)
{
	uint32_t type = request->cpu_type;
	uint32_t unit = type & (CPU_BIND_MAP | CPU_BIND_MASK) ? CPU_BIND_TO_THREADS :
								CPU_BIND_TO_LDOMS;
	enum mask_form form = type & (CPU_BIND_MASK | CPU_BIND_LDMASK) ? MASKS_AS_HEX :
									 MASKS_AS_IDS;
	cpu_set_t present = units_holding(own, NULL, unit), all = cpu_list_mask(own), listed;

	for (uint32_t task = 0; task < request->tasks; task++) {
		if (type & CPU_BIND_LDRANK)
			listed = member_by_rank(&present, task);
		else if (masks_pick(request->cpu_list, form, task, &listed, err) < 0)
			return error_recode(err, ESLURMD_CPU_BIND_ERROR);
		tasks[task].cpus = cpus_within(own, &listed, unit);
		if (CPU_COUNT(&tasks[task].cpus) == 0)
			return error_set(
				err, ESLURMD_CPU_BIND_ERROR,
				"CPU binding outside of job step allocation, allocated CPUs are: %s",
				mask_text(&all).text);
	}
	return 0;
}

static int bind_cpus(struct task_binding *tasks, const struct binding_request *request,
		     const struct cpu_list *own, struct error *err)
{
	SCOPED(cpu_list) pool = { 0 };

	if (request->cpu_type & CPU_BIND_NONE)
		return 0;
	if (request->cpu_type & CPU_BIND_T_MASK)
		return bind_by_list(tasks, request, own, err);
	VEC_FOREACH (cpu, own)
		if (!(request->cpu_type & CPU_BIND_ONE_THREAD_PER_CORE) || begins_core(own, cpu))
			VEC_MUST_ADD(&pool, *cpu);
	bind_by_units(tasks, request, &pool);
	return 0;
}

static int bind_memory(struct task_binding *binding, uint32_t task,
		       const struct binding_request *request, const struct cpu_list *own,
		       const cpu_set_t *present, struct error *err)
{
	uint32_t type = request->memory_type;
	cpu_set_t *nodes = &binding->memory_nodes;

	if (type & MEM_BIND_LOCAL)
		*nodes = units_holding(own, CPU_COUNT(&binding->cpus) ? &binding->cpus : NULL,
				       CPU_BIND_TO_LDOMS);
	else if (type & MEM_BIND_RANK)
		*nodes = member_by_rank(present, task);
	else if (type & (MEM_BIND_MAP | MEM_BIND_MASK))
		return masks_pick(request->memory_list,
				  type & MEM_BIND_MASK ? MASKS_AS_HEX : MASKS_AS_IDS, task, nodes,
				  err);
	return 0;
}

int binding_plan(struct task_binding *tasks, const struct binding_request *request,
		 const struct cpu_list *own, const struct cpu_list *machine, struct error *err)
{
	cpu_set_t memory_nodes = units_holding(machine, NULL, CPU_BIND_TO_LDOMS);

	if (bind_cpus(tasks, request, own, err) < 0)
		return -1;
	for (uint32_t task = 0; task < request->tasks; task++)
		if (bind_memory(&tasks[task], task, request, own, &memory_nodes, err) < 0)
			return -1;
	return 0;
}
