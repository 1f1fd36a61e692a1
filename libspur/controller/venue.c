#include "controller/venue.h"

#include "base/text.h"
#include "controller/accounts.h"
#include "controller/parts.h"

static uint32_t part_default_time(const struct part *part)
{
	const struct partition *partition = &part->partition;

	return GIVEN(partition->default_time) ? MIN(partition->default_time, partition->max_time) :
						partition->max_time;
}

uint64_t part_default_memory(const struct cluster *cluster, const struct part *part)
{
	uint64_t memory = GIVEN_OR(part->partition.def_mem_per_cpu & ~MEM_PER_CPU, 0) ?
				  part->partition.def_mem_per_cpu :
				  cluster->config->def_mem_per_cpu;

	return memory & ~MEM_PER_CPU ? memory : 0;
}

static bool qos_has(const struct charge *charge, uint32_t flag)
{
	return charge->qos && (charge->qos->flags & flag);
}

static uint32_t most_of(const struct cluster *cluster, const struct charge *charge,
			enum cap_kind kind, const char *tres)
{
	return limits_are_enforced(cluster) ?
		       MIN(charge_cap(cluster, charge, kind, tres), INFINITE) :
		       INFINITE;
}

uint32_t job_default_time(const struct cluster *cluster, const struct part *part,
			  const struct job_needs *needs)
{
	struct charge charge = charge_of(cluster, needs, part->partition.name);

	return MIN(part_default_time(part), MAX(most_of(cluster, &charge, CAP_WALL_PJ, NULL), 1));
}

static void compile_time(struct venue *venue, const struct cluster *cluster,
			 const struct job_needs *needs, bool one_of_several)
{
	uint32_t max_time = qos_has(&venue->charge, QOS_FLAG_PART_TIME_LIMIT) ?
				    INFINITE :
				    venue->part->partition.max_time;
	uint32_t max_wall = most_of(cluster, &venue->charge, CAP_WALL_PJ, NULL);
	bool by_default = one_of_several && (needs->bitflags & NEEDS_DEFAULT_TIME);

	venue->time_limit = by_default ? job_default_time(cluster, venue->part, needs) :
					 needs->time_limit;
	venue->time_min = MIN(GIVEN_OR(needs->time_min, INFINITE), venue->time_limit);
	if (venue->time_min > max_time)
		venue->obstacle = WAIT_PART_TIME_LIMIT;
	else
		venue->time_limit =
			MIN(venue->time_limit, MIN(max_time, MAX(max_wall, venue->time_min)));
}

/* Reads cpus_per_tres or mem_per_tres. */
static int per_gpu(const char *text, uint64_t *count, struct error *err)
{
	SCOPED(tres_list) list = { 0 };

	if (tres_list_parse(&list, text, err) < 0)
		return error_recode(err, ESLURM_INVALID_GRES);
	*count = tres_list_count(&list, "gpu");
	return 0;
}

static bool wants_gpus(const struct demand *demand)
{
	return demand->tasks_per_gpu || tres_list_count(&demand->per_node, "gpu") ||
	       tres_list_count(&demand->per_task, "gpu") ||
	       tres_list_count(&demand->per_job, "gpu");
}

static int compile_cpus(struct venue *venue, const struct cluster *cluster,
			const struct demand *demand, struct error *err)
{
	const struct job_needs *needs = demand->needs;
	uint64_t for_gpu;

	if (per_gpu(needs->cpus_per_tres, &for_gpu, err) < 0)
		return -1;
	if (!for_gpu && !GIVEN(needs->cpus_per_task))
		for_gpu = GIVEN_OR(venue->part->partition.def_cpu_per_gpu,
				   cluster->config->def_cpu_per_gpu);
	venue->cpus_per_gpu = MIN(for_gpu, NO_VAL16);
	venue->cpus_per_task = GIVEN_OR(needs->cpus_per_task, 1);
	venue->cpus_per_node = GIVEN_OR(needs->pn_min_cpus, 1);
	return 0;
}

static int compile_memory(struct venue *venue, const struct cluster *cluster,
			  const struct demand *demand, struct error *err)
{
	const struct job_needs *needs = demand->needs;
	bool by_default = needs->bitflags & NEEDS_DEFAULT_MEMORY ||
			  needs->pn_min_memory == NO_VAL64;
	uint64_t memory = by_default ? part_default_memory(cluster, venue->part) :
				       needs->pn_min_memory;
	uint64_t for_gpu;

	if (per_gpu(needs->mem_per_tres, &for_gpu, err) < 0)
		return -1;
	if (!for_gpu)
		for_gpu = GIVEN_OR(venue->part->partition.def_mem_per_gpu,
				   cluster->config->def_mem_per_gpu);
	if (by_default && for_gpu && wants_gpus(demand)) {
		venue->memory_basis = MEMORY_PER_GPU;
		venue->memory_mb = for_gpu;
	} else {
		venue->memory_mb = memory & ~MEM_PER_CPU;
		venue->memory_basis = venue->memory_mb && (memory & MEM_PER_CPU) ? MEMORY_PER_CPU :
										   MEMORY_PER_NODE;
	}
	/* More than any node has, and little enough to multiply by a count of CPUs. */
	venue->memory_mb = MIN(venue->memory_mb, UINT64_C(1) << 44);
	return 0;
}

/* As in Slurm, a job that wants more than MaxMemPerCPU pays for it in CPUs. */
static void limit_memory(struct venue *venue, const struct cluster *cluster)
{
	uint64_t limit = GIVEN_OR(venue->part->partition.max_mem_per_cpu & ~MEM_PER_CPU, 0) ?
				 venue->part->partition.max_mem_per_cpu :
				 cluster->config->max_mem_per_cpu;
	uint64_t limit_mb = limit & ~MEM_PER_CPU;

	if (limit_mb == 0)
		return;

	uint32_t factor = MIN(howmany(venue->memory_mb, limit_mb), NO_VAL16);

	if (!(limit & MEM_PER_CPU)) {
		venue->most_memory_mb = limit_mb;
		if (factor > 1)
			venue->obstacle = WAIT_PN_MEM_LIMIT;
	} else if (venue->memory_basis == MEMORY_PER_NODE) {
		venue->cpus_per_node = MAX(venue->cpus_per_node, factor);
	} else if (venue->memory_basis == MEMORY_PER_GPU) {
		venue->cpus_per_gpu = MAX(venue->cpus_per_gpu, factor);
	} else {
		venue->cpus_per_task *= factor;
		venue->memory_mb = howmany(venue->memory_mb, factor);
	}
}

static void compile_sharing(struct venue *venue, const struct cluster *cluster,
			    const struct job_needs *needs)
{
	const struct spur_select_ops *select = cluster->plugins.select->ops;
	const struct partition *partition = &venue->part->partition;
	uint32_t most_jobs = partition->max_share & ~SHARED_FORCE;
	bool forced = partition->max_share & SHARED_FORCE;
	bool alone = most_jobs == 0 || (needs->shared == JOB_SHARED_NONE && !forced);

	venue->jobs_per_cpu = !alone && (forced || needs->shared == JOB_SHARED_OK) ? most_jobs : 1;
	venue->whole_nodes = alone || select->whole_nodes || needs->shared == JOB_SHARED_NONE;
	venue->sole_user = needs->shared == JOB_SHARED_USER ||
			   (partition->flags & PART_FLAG_EXCLUSIVE_USER);
}

static void check_partition(struct venue *venue, const struct demand *demand)
{
	const struct partition *partition = &venue->part->partition;

	if (!qos_has(&venue->charge, QOS_FLAG_PART_MAX_NODE))
		venue->max_nodes = MIN(venue->max_nodes, partition->max_nodes);
	if (demand->min_nodes > venue->max_nodes ||
	    (demand->min_nodes < partition->min_nodes &&
	     !qos_has(&venue->charge, QOS_FLAG_PART_MIN_NODE)))
		venue->obstacle = WAIT_PART_NODE_LIMIT;
	if (!(partition->state_up & PARTITION_SCHED))
		venue->obstacle = partition->state_up ? WAIT_PART_DOWN : WAIT_PART_INACTIVE;
}

static void check_charge(struct venue *venue, const struct cluster *cluster)
{
	uint16_t enforce = cluster->config->accounting.enforce;
	const struct charge *charge = &venue->charge;

	if ((!charge->qos && (enforce & ENFORCE_QOS)) ||
	    (!charge->part_qos && !text_is_empty(venue->part->partition.qos_char)))
		venue->obstacle = FAIL_QOS;
	if (!charge->assoc && (enforce & ENFORCE_ASSOCIATIONS))
		venue->obstacle = FAIL_ACCOUNT;
}

/* A job that gives a range of nodes takes no more than its limits allow one job. */
static void compile_limits(struct venue *venue, const struct cluster *cluster,
			   const struct demand *demand)
{
	static const enum cap_kind kinds[] = { CAP_TRES_PJ, CAP_TRES_PU, CAP_TRES_PA,
					       CAP_GRP_TRES };
	struct job_needs least = *demand->needs;

	if (demand->wants_many_nodes)
		ARRAY_FOREACH (kind, kinds)
			venue->max_nodes = MIN(venue->max_nodes,
					       MAX(most_of(cluster, &venue->charge, *kind, "node"),
						   demand->min_nodes));
	if (least.bitflags & NEEDS_DEFAULT_MEMORY)
		least.pn_min_memory = venue_memory(venue);
	least.min_nodes = demand->min_nodes;
	must_succeed(amounts_add_requested(&venue->least_tres, &least, demand->min_nodes));
	amounts_bill(&venue->least_tres, cluster, venue->part);
}

int venue_compile(struct venue *venue, const struct cluster *cluster, const struct demand *demand,
		  bool one_of_several, struct error *err)
{
	if (compile_cpus(venue, cluster, demand, err) < 0 ||
	    compile_memory(venue, cluster, demand, err) < 0)
		return -1;
	venue->charge = charge_of(cluster, demand->needs, venue->part->partition.name);
	limit_memory(venue, cluster);
	compile_time(venue, cluster, demand->needs, one_of_several);
	compile_sharing(venue, cluster, demand->needs);
	check_partition(venue, demand);
	check_charge(venue, cluster);
	if (limits_are_enforced(cluster))
		compile_limits(venue, cluster, demand);
	return 0;
}

uint64_t venue_memory(const struct venue *venue)
{
	if (venue->memory_basis == MEMORY_PER_GPU)
		return NO_VAL64;
	return venue->memory_mb | (venue->memory_basis == MEMORY_PER_CPU ? MEM_PER_CPU : 0);
}

uint32_t venue_least_time(const struct venue *venue, const struct job *job)
{
	/* A job that named a deadline and no time takes what time there is. */
	if (job_extras(job)->deadline && (job->needs->bitflags & NEEDS_DEFAULT_TIME) &&
	    !GIVEN(job->needs->time_min))
		return 1;
	return venue->time_min;
}
