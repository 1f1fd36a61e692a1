#include "controller/fit.h"

#include "base/text.h"
#include "controller/parts.h"

/* Devices */

struct picking {
	const struct host *host;
	const uint64_t *used; /* by slot */
	uint64_t *picked;
};

static bool slot_is_taken(const struct picking *picking, uint32_t slot)
{
	return picking->used[slot] + picking->picked[slot] > 0;
}

/* A GPU goes out whole or in shards, never both. */
static uint64_t left_in(const struct picking *picking, uint32_t slot)
{
	const struct device *devices = picking->host->node.devices.items, *device = &devices[slot];
	uint64_t taken = picking->used[slot] + picking->picked[slot];

	if (device->gpu_slot != NO_VAL && slot_is_taken(picking, device->gpu_slot))
		return 0;
	for (uint32_t other = 0; other < picking->host->node.devices.count; other++)
		if (devices[other].gpu_slot == slot && slot_is_taken(picking, other))
			return 0;
	return device->count - MIN(device->count, taken);
}

static bool pick(struct picking *picking, const char *name, const char *type, uint64_t count)
{
	for (uint32_t slot = 0; slot < picking->host->node.devices.count && count > 0; slot++) {
		const struct device *device = &picking->host->node.devices.items[slot];

		if (!text_equal(device->name, name) || (type && !text_equal(device->type, type)))
			continue;

		uint64_t amount = MIN(count, left_in(picking, slot));

		/* A job's shards all come from one GPU. */
		if (device->gpu_slot != NO_VAL && amount < count)
			continue;
		picking->picked[slot] += device->unlimited ? 0 : amount;
		count -= amount;
	}
	return count == 0;
}

static bool pick_each(struct picking *picking, const struct tres_list *list, bool typed,
		      uint64_t factor)
{
	VEC_FOREACH (item, &list->all)
		if (!!item->type == typed &&
		    !pick(picking, item->name, item->type, item->count * factor))
			return false;
	return true;
}

static uint64_t gpus_for_tasks(const struct demand *demand, uint32_t tasks)
{
	return demand->tasks_per_gpu ? howmany(tasks, demand->tasks_per_gpu) : 0;
}

/* Those that name a type go first, or the others might take the only ones that suit them. */
static bool pick_for_job(struct picking *picking, const struct demand *demand, uint32_t tasks,
			 uint32_t job_gpus)
{
	const struct tres *per_job = demand->per_job.all.items;

	return pick_each(picking, &demand->per_node, true, 1) &&
	       pick_each(picking, &demand->per_task, true, tasks) &&
	       (!per_job || pick(picking, per_job->name, per_job->type, job_gpus)) &&
	       pick(picking, "gpu", demand->gpu_type, gpus_for_tasks(demand, tasks)) &&
	       pick_each(picking, &demand->per_node, false, 1) &&
	       pick_each(picking, &demand->per_task, false, tasks);
}

/* A job that has the node to itself has all of its devices, but for shards. */
static void pick_the_rest(struct picking *picking)
{
	for (uint32_t slot = 0; slot < picking->host->node.devices.count; slot++) {
		const struct device *device = &picking->host->node.devices.items[slot];

		if (device->gpu_slot == NO_VAL && !device->unlimited)
			picking->picked[slot] += left_in(picking, slot);
	}
}

static void measure_use(const struct trial *trial, const struct host *host, uint64_t *used)
{
	if (trial->as_if_idle)
		memset(used, 0, host_amount_count(host) * sizeof(*used));
	else
		host_peak_use(host, &trial->window, used);
}

bool licenses_claim(const struct trial *trial, uint64_t *amounts)
{
	const struct host *pool = trial->cluster->license_pool;
	uint64_t used[host_amount_count(pool)];
	struct picking picking = { pool, used + AMOUNT_DEVICES, amounts + AMOUNT_DEVICES };

	measure_use(trial, pool, used);
	memset(amounts, 0, sizeof(used));
	return pick_each(&picking, &trial->demand->licenses, false, 1);
}

/* What is spare */

static bool is_alone(const struct venue *venue)
{
	return venue->whole_nodes && venue->jobs_per_cpu == 1;
}

static bool hardware_suits(const struct job_needs *needs, const struct node *node)
{
	return node->sockets >= GIVEN_OR(needs->sockets_per_node, 0) &&
	       node->cores >= GIVEN_OR(needs->cores_per_socket, 0) &&
	       node->threads >= GIVEN_OR(needs->threads_per_core, 0) &&
	       node->tmp_disk >= GIVEN_OR(needs->pn_min_tmp_disk, 0);
}

static bool company_suits(const struct trial *trial, const struct host *host, const uint64_t *used)
{
	if (used[AMOUNT_JOBS] == 0)
		return true;
	if (used[AMOUNT_WHOLE_NODES] || is_alone(trial->venue))
		return false;
	return (!trial->venue->sole_user && !used[AMOUNT_SOLE_USERS]) ||
	       !host_has_other_users(host, &trial->window, trial->demand->needs->user_id);
}

/* Jobs that share spread over every CPU that the others leave, before any CPU takes two. */
static uint32_t spare_cpus(const struct trial *trial, const struct host *host, const uint64_t *used)
{
	const struct venue *venue = trial->venue;
	uint64_t open = host_cpus(host) - MIN(host_cpus(host), used[AMOUNT_CPUS]);
	uint64_t turns = open * venue->jobs_per_cpu;
	uint32_t cpus = MIN(open, turns - MIN(turns, used[AMOUNT_SHARED_CPUS]));
	uint32_t cap = venue->part->partition.max_cpus_per_node;

	if (cap == INFINITE || trial->as_if_idle)
		return MIN(cpus, cap);
	return MIN(cpus, cap - MIN(cap, host_cpus_of_part(host, &trial->window, venue->part)));
}

static bool counts_memory(const struct trial *trial)
{
	return trial->cluster->config->select_type_param & SELECT_MEMORY;
}

bool spare_measure(struct spare *spare, const struct trial *trial, const struct host *host,
		   uint64_t *used)
{
	uint64_t memory_mb = host_memory_mb(host);

	if (!hardware_suits(trial->demand->needs, &host->node))
		return false;
	measure_use(trial, host, used);
	*spare = (struct spare){
		.host = host,
		.cpus = spare_cpus(trial, host, used),
		.memory_mb = memory_mb - MIN(memory_mb, used[AMOUNT_MEMORY_MB]),
		.used = used,
	};
	return spare->cpus > 0 && company_suits(trial, host, used);
}

/* What is taken */

/* CPUs go out in whole cores or sockets, if SelectTypeParameters says so. */
static uint32_t cpu_unit(const struct trial *trial, const struct host *host)
{
	uint16_t parameters = trial->cluster->config->select_type_param;

	if (parameters & SELECT_SOCKET)
		return MAX(1, host->node.cpus / host->node.sockets);
	return parameters & SELECT_CORE ? host_cpus_per_core(host) : 1;
}

static uint32_t threads_in_use(const struct trial *trial, const struct host *host)
{
	return MIN(host_cpus_per_core(host),
		   GIVEN_OR(trial->demand->needs->threads_per_core, INFINITE16));
}

static uint64_t cpus_needed(const struct trial *trial, const struct host *host, uint32_t tasks,
			    uint64_t gpus)
{
	const struct job_needs *needs = trial->demand->needs;
	const struct venue *venue = trial->venue;
	uint32_t per_core = host_cpus_per_core(host), threads = threads_in_use(trial, host);
	uint32_t tasks_per_core = GIVEN_OR(needs->ntasks_per_core, 0);
	uint64_t busy_tasks = GIVEN(needs->overcommit) ? 1 : tasks;
	uint64_t cpus = MAX(busy_tasks * venue->cpus_per_task,
			    MAX(venue->cpus_per_node, gpus * venue->cpus_per_gpu));

	if (threads < per_core)
		cpus = howmany(cpus, threads) * per_core;
	if (!tasks_per_core &&
	    (trial->cluster->config->select_type_param & SELECT_ONE_TASK_PER_CORE))
		tasks_per_core = 1;
	if (tasks_per_core)
		cpus = MAX(cpus, howmany(busy_tasks, tasks_per_core) * per_core);
	return roundup(cpus, cpu_unit(trial, host));
}

static uint64_t memory_needed(const struct trial *trial, const struct host *host, uint64_t cpus,
			      uint64_t gpus)
{
	const struct venue *venue = trial->venue;

	if (venue->memory_basis == MEMORY_PER_CPU)
		return venue->memory_mb *
		       (cpus * threads_in_use(trial, host) / host_cpus_per_core(host));
	if (venue->memory_basis == MEMORY_PER_GPU)
		return venue->memory_mb * gpus;
	if (venue->memory_mb)
		return venue->memory_mb;
	return venue->most_memory_mb ? MIN(venue->most_memory_mb, host_memory_mb(host)) :
				       host_memory_mb(host);
}

static uint64_t gpus_needed(const struct demand *demand, uint32_t tasks, uint32_t job_gpus)
{
	return tres_list_count(&demand->per_node, "gpu") +
	       tres_list_count(&demand->per_task, "gpu") * tasks + gpus_for_tasks(demand, tasks) +
	       (tres_list_count(&demand->per_job, "gpu") ? job_gpus : 0);
}

bool spare_claim(const struct spare *spare, const struct trial *trial, uint32_t tasks,
		 uint32_t job_gpus, uint64_t *amounts)
{
	const struct host *host = spare->host;
	const struct venue *venue = trial->venue;
	struct picking picking = { host, spare->used + AMOUNT_DEVICES, amounts + AMOUNT_DEVICES };
	uint64_t most_memory_mb =
		MIN(spare->memory_mb, GIVEN_OR(venue->most_memory_mb, INFINITE64));

	memset(amounts, 0, host_amount_count(host) * sizeof(*amounts));
	if (!pick_for_job(&picking, trial->demand, tasks, job_gpus))
		return false;

	uint64_t gpus = gpus_needed(trial->demand, tasks, job_gpus);
	uint64_t cpus = cpus_needed(trial, host, tasks, gpus);

	if (cpus > spare->cpus || memory_needed(trial, host, cpus, gpus) > most_memory_mb)
		return false;
	if (venue->whole_nodes)
		cpus = spare->cpus;
	if (is_alone(venue))
		pick_the_rest(&picking);
	amounts[AMOUNT_JOBS] = 1;
	amounts[AMOUNT_WHOLE_NODES] = is_alone(venue);
	amounts[AMOUNT_SOLE_USERS] = venue->sole_user;
	amounts[venue->jobs_per_cpu > 1 ? AMOUNT_SHARED_CPUS : AMOUNT_CPUS] = cpus;
	if (counts_memory(trial))
		amounts[AMOUNT_MEMORY_MB] =
			MIN(most_memory_mb, memory_needed(trial, host, cpus, gpus));
	return true;
}

/* The largest count from `least` to `most` that fits, or 0. It is of tasks if `tasks` is 0. */
static uint32_t most_that_fit(const struct spare *spare, const struct trial *trial, uint32_t tasks,
			      uint32_t least, uint32_t most)
{
	uint64_t amounts[host_amount_count(spare->host)];
	uint32_t best = 0;

	for (uint32_t count = most; least <= most; count = least + (most - least) / 2) {
		if (spare_claim(spare, trial, tasks ? tasks : count, tasks ? count : 1, amounts))
			least = (best = count) + 1;
		else
			most = count - 1;
	}
	return best;
}

uint32_t spare_room_for_tasks(const struct spare *spare, const struct trial *trial)
{
	const struct demand *demand = trial->demand;
	uint32_t per_socket = GIVEN_OR(demand->needs->ntasks_per_socket, INFINITE16);

	return most_that_fit(spare, trial, 0, demand->least_tasks,
			     MIN(demand->most_tasks, per_socket * spare->host->node.sockets));
}

uint32_t spare_room_for_gpus(const struct spare *spare, const struct trial *trial, uint32_t tasks)
{
	const struct tres *per_job = trial->demand->per_job.all.items;

	return per_job ? most_that_fit(spare, trial, tasks, 1, MIN(per_job->count, INT32_MAX)) : 0;
}
