#include "model/job_env.h"

#include <inttypes.h>

#include "base/text.h"
#include "model/tres.h"

/* Names that are never taken from the submitter. One that ends in "=" is whole, and not a prefix.
 */
static const char *const own_slurm_names[] = {
	"ARRAY_",
	"CLUSTER_NAME=",
	"CONF=",
	"CPUS_ON_NODE=",
	"CPUS_PER_",
	"DIST_PLANESIZE=",
	"DISTRIBUTION=",
	"GET_USER_ENV=",
	"GPUS=",
	"GPUS_ON_NODE=",
	"GPUS_PER_",
	"GTIDS=",
	"HET_",
	"JOB_ACCOUNT=",
	"JOB_CPUS_PER_NODE=",
	"JOB_END_TIME=",
	"JOB_GID=",
	"JOB_GPUS=",
	"JOB_ID=",
	"JOB_LICENSES=",
	"JOB_NAME=",
	"JOB_NODELIST=",
	"JOB_NUM_NODES=",
	"JOB_PARTITION=",
	"JOB_QOS=",
	"JOB_RESERVATION=",
	"JOB_START_TIME=",
	"JOB_UID=",
	"JOB_USER=",
	"JOBID=",
	"LAUNCH_NODE_IPADDR=",
	"LOCALID=",
	"MEM_PER_",
	"NNODES=",
	"NODEID=",
	"NODELIST=",
	"NPROCS=",
	"NTASKS=",
	"NTASKS_PER_",
	"OVERCOMMIT=",
	"PROCID=",
	"RESTART_COUNT=",
	"RLIMIT_",
	"SHARDS_ON_NODE=",
	"SRUN_COMM_",
	"STEP_",
	"STEPID=",
	"TASK_PID=",
	"TASKS_PER_NODE=",
	"THREADS_PER_CORE=",
	"TOPOLOGY_ADDR",
	"TRES_PER_TASK=",
	"UMASK=",
};
static const char *const own_other_names[] = {
	"ENVIRONMENT=",
	"HOSTNAME=",
	"SLURMD_NODENAME=",
	(JOB_ENV_MARK "="),
};

static const struct gpu_variable {
	enum device_environment flag;
	const char *name;
} gpu_variables[] = {
	{ DEVICE_ENV_NVIDIA, "CUDA_VISIBLE_DEVICES" },
	{ DEVICE_ENV_AMD, "ROCR_VISIBLE_DEVICES" },
	{ DEVICE_ENV_INTEL, "ZE_AFFINITY_MASK" },
	{ DEVICE_ENV_OPENCL, "GPU_DEVICE_ORDINAL" },
};

/* The options that each kind of mpiexec gives to srun. */
static const char *const launcher_variables[] = {
	"HYDRA_LAUNCHER_EXTRA_ARGS",
	"I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS",
	"OMPI_MCA_plm_slurm_args",
	"PRTE_MCA_plm_slurm_args",
};

static const char *value_if_named(const char *variable, const char *name)
{
	const char *rest = *variable == *name ? text_after(variable, name) : NULL;

	return rest && *rest == '=' ? rest + 1 : NULL;
}

const char *job_env_get(struct span block, const char *name)
{
	VARIABLES_FOREACH (variable, block)
		if (value_if_named(variable, name))
			return value_if_named(variable, name);
	return NULL;
}

static bool begins_with_any(const char *text, const char *const *prefixes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (*text == *prefixes[i] && text_after(text, prefixes[i]))
			return true;
	return false;
}

static bool describes_job(const char *variable, const struct job_env_source *source)
{
	const char *rest = text_after(variable, "SLURM_");

	if (rest)
		return begins_with_any(rest, own_slurm_names, ARRAY_SIZE(own_slurm_names));
	return value_if_named(variable, "SPUR_CONF") ||
	       (source->personal_home && value_if_named(variable, "SPUR_HOME"));
}

static bool is_stale(const char *variable, const struct job_env_source *source, unsigned gpu_flags)
{
	ARRAY_FOREACH (gpu, gpu_variables)
		if ((gpu_flags & gpu->flag) && value_if_named(variable, gpu->name))
			return true;
	return describes_job(variable, source) ||
	       begins_with_any(variable, own_other_names, ARRAY_SIZE(own_other_names));
}

void job_env_put_text(struct buffer *block, const char *name, const char *value)
{
	if (text_is_empty(value))
		return;
	buffer_puts(block, name);
	buffer_putc(block, '=');
	buffer_append(block, value, strlen(value) + 1);
}

void job_env_put_number(struct buffer *block, const char *name, uint64_t value)
{
	buffer_printf(block, "%s=%" PRIu64 "%c", name, value, '\0');
}

#define PUT_IF_GIVEN(block, name, value)                                                           \
	(GIVEN(value) ? job_env_put_number(block, name, value) : (void)0)

static void put_launcher_options(struct buffer *block, struct span submitted)
{
	ARRAY_FOREACH (name, launcher_variables)
		if (!job_env_get(submitted, *name))
			job_env_put_text(block, *name, "--external-launcher");
}

static void put_submitted(struct buffer *block, const struct job_env_source *source,
			  struct span submitted)
{
	/* A user's own choice of GPUs stands only where no job and no gres.conf has a say. */
	unsigned gpu_flags = job_env_get(submitted, "SLURM_JOB_ID") ? ~0U : 0;

	VEC_FOREACH (device, &source->node->devices)
		gpu_flags |= device->environment;
	VARIABLES_FOREACH (variable, submitted)
		if (strchr(variable, '=') && !is_stale(variable, source, gpu_flags))
			buffer_append(block, variable, strlen(variable) + 1);
	put_launcher_options(block, submitted);
	if (!job_env_get(submitted, "TMPDIR"))
		job_env_put_text(block, "TMPDIR", "/tmp");
}

static void put_cluster(struct buffer *block, const struct job_env_source *source)
{
	job_env_put_text(block, "SLURM_CLUSTER_NAME", source->cluster_name);
	job_env_put_text(block, "SLURM_CONF", source->config_file);
	job_env_put_text(block, "SPUR_CONF", source->config_file);
	job_env_put_text(block, "SPUR_HOME", source->personal_home);
}

static void put_identity(struct buffer *block, const struct job_env_source *source)
{
	const struct job *job = source->job;
	const struct job_needs *needs = source->needs;

	job_env_put_number(block, "SLURM_JOB_ID", job->id);
	job_env_put_number(block, "SLURM_JOBID", job->id);
	job_env_put_text(block, "SLURM_JOB_NAME", job->name);
	job_env_put_number(block, "SLURM_JOB_UID", needs->user_id);
	job_env_put_number(block, "SLURM_JOB_GID", needs->group_id);
	job_env_put_text(block, "SLURM_JOB_ACCOUNT", needs->account);
	job_env_put_text(block, "SLURM_JOB_QOS", needs->qos);
	job_env_put_text(block, "SLURM_JOB_LICENSES", needs->licenses);
	job_env_put_text(block, "SLURM_JOB_PARTITION", job->run->partition);
	job_env_put_text(block, "SLURM_JOB_RESERVATION", job->run->reservation);
	if (job->restart_count)
		job_env_put_number(block, "SLURM_RESTART_COUNT", job->restart_count);
}

static void put_times(struct buffer *block, const struct run *run)
{
	enum { YEAR_S = 365 * 24 * 60 * 60 };
	time_t limit_time = run_limit_time(run);

	/* Slurm gives a job with no limit a year. */
	job_env_put_number(block, "SLURM_JOB_START_TIME", run->start_time);
	job_env_put_number(block, "SLURM_JOB_END_TIME",
			   limit_time ? limit_time : run->start_time + YEAR_S);
}

static void put_array(struct buffer *block, const struct job_env_source *source)
{
	if (!source->job->task.array_id)
		return;
	job_env_put_number(block, "SLURM_ARRAY_JOB_ID", source->job->task.array_id);
	job_env_put_number(block, "SLURM_ARRAY_TASK_ID", source->job->task.index);
	job_env_put_number(block, "SLURM_ARRAY_TASK_COUNT", source->details->array_count);
	job_env_put_number(block, "SLURM_ARRAY_TASK_MIN", source->details->array_min);
	job_env_put_number(block, "SLURM_ARRAY_TASK_MAX", source->details->array_max);
	job_env_put_number(block, "SLURM_ARRAY_TASK_STEP", source->details->array_step);
}

static bool asks_for_tasks(const struct job_needs *needs)
{
	return GIVEN(needs->num_tasks) || GIVEN(needs->ntasks_per_node) ||
	       GIVEN(needs->ntasks_per_tres);
}

static uint32_t cpus_of(const struct share *share, const struct job_needs *needs)
{
	return share->cpus;
}

/* A job that named no number of tasks may start as many as its CPUs hold. */
static uint32_t tasks_of(const struct share *share, const struct job_needs *needs)
{
	return asks_for_tasks(needs) ? share->tasks :
				       MAX(1, share->cpus / GIVEN_OR(needs->cpus_per_task, 1U));
}

void job_env_put_counts(struct buffer *block, const char *name, const struct numbers *counts)
{
	buffer_puts(block, name);
	for (uint32_t first = 0, next = 0; first < counts->count; first = next) {
		while (next < counts->count && counts->items[next] == counts->items[first])
			next++;
		buffer_printf(block, "%c%u", first ? ',' : '=', counts->items[first]);
		if (next - first > 1)
			buffer_printf(block, "(x%u)", next - first);
	}
	buffer_putc(block, '\0');
}

static void put_for_each_node(struct buffer *block, const char *name,
			      const struct job_env_source *source,
			      uint32_t (*count_of)(const struct share *, const struct job_needs *))
{
	SCOPED(numbers) counts = { 0 };

	VEC_FOREACH (share, &source->job->run->shares)
		block->failed |= numbers_add(&counts, count_of(share, source->needs)) < 0;
	job_env_put_counts(block, name, &counts);
}

static void put_nodes(struct buffer *block, const struct job_env_source *source)
{
	const struct run *run = source->job->run;

	job_env_put_text(block, "SLURM_JOB_NODELIST", run->nodes);
	job_env_put_text(block, "SLURM_NODELIST", run->nodes);
	job_env_put_number(block, "SLURM_JOB_NUM_NODES", run->shares.count);
	job_env_put_number(block, "SLURM_NNODES", run->shares.count);
	put_for_each_node(block, "SLURM_JOB_CPUS_PER_NODE", source, cpus_of);
	put_for_each_node(block, "SLURM_TASKS_PER_NODE", source, tasks_of);
}

static void put_script(struct buffer *block, const struct job_env_source *source)
{
	const struct share *share = &source->job->run->shares.items[source->share];

	job_env_put_text(block, "ENVIRONMENT", "BATCH");
	job_env_put_text(block, "SLURM_JOB_USER", source->user_name);
	job_env_put_text(block, "HOSTNAME", share->node);
	job_env_put_text(block, "SLURMD_NODENAME", share->node);
	job_env_put_text(block, "SLURM_TOPOLOGY_ADDR", share->node);
	job_env_put_text(block, "SLURM_TOPOLOGY_ADDR_PATTERN", "node");
	job_env_put_number(block, "SLURM_CPUS_ON_NODE", share->cpus);
	job_env_put_number(block, "SLURM_NODEID", source->share);
	job_env_put_text(block, "SLURM_PROCID", "0");
	job_env_put_text(block, "SLURM_LOCALID", "0");
	job_env_put_text(block, "SLURM_GTIDS", "0");
}

static void put_request(struct buffer *block, const struct job_env_source *source)
{
	const struct job_needs *needs = source->needs;
	const struct run *run = source->job->run;

	if (asks_for_tasks(needs)) {
		job_env_put_number(block, "SLURM_NTASKS", run_tasks(run));
		job_env_put_number(block, "SLURM_NPROCS", run_tasks(run));
	}
	PUT_IF_GIVEN(block, "SLURM_NTASKS_PER_NODE", needs->ntasks_per_node);
	PUT_IF_GIVEN(block, "SLURM_NTASKS_PER_SOCKET", needs->ntasks_per_socket);
	PUT_IF_GIVEN(block, "SLURM_NTASKS_PER_CORE", needs->ntasks_per_core);
	PUT_IF_GIVEN(block, "SLURM_NTASKS_PER_GPU", needs->ntasks_per_tres);
	PUT_IF_GIVEN(block, "SLURM_CPUS_PER_TASK", needs->cpus_per_task);
	PUT_IF_GIVEN(block, "SLURM_THREADS_PER_CORE", needs->threads_per_core);
	PUT_IF_GIVEN(block, "SLURM_OVERCOMMIT", needs->overcommit);
	job_env_put_text(block, "SLURM_TRES_PER_TASK", needs->tres_per_task);
	if (GIVEN(run->pn_min_memory))
		job_env_put_number(block,
				   run->pn_min_memory & MEM_PER_CPU ? "SLURM_MEM_PER_CPU" :
								      "SLURM_MEM_PER_NODE",
				   run->pn_min_memory & ~MEM_PER_CPU);
}

void job_env_put_distribution(struct buffer *block, uint32_t layout, uint16_t plane_size)
{
	static const char *const of_nodes[16] = { "*", "cyclic", "block", "arbitrary", "plane" };
	static const char *const within_node[16] = { "*", "cyclic", "block", "fcyclic" };

	if (!GIVEN(layout) || (layout & SLURM_DIST_UNKNOWN))
		return;
	buffer_printf(block, "SLURM_DISTRIBUTION=%s", text_or(of_nodes[layout & 0xf], "*"));
	for (uint32_t levels = layout >> 4 & 0xff; levels; levels >>= 4)
		buffer_printf(block, ":%s", text_or(within_node[levels & 0xf], "*"));
	if (layout & (SLURM_DIST_PACK_NODES | SLURM_DIST_NO_PACK_NODES))
		buffer_puts(block, layout & SLURM_DIST_PACK_NODES ? ",Pack" : ",NoPack");
	buffer_putc(block, '\0');
	PUT_IF_GIVEN(block, "SLURM_DIST_PLANESIZE", plane_size);
}

/* The GPUs of a list of resources, as their option took them: "a100:2,t4:1". */
static void put_gpu_request(struct buffer *block, const char *name, const char *resources)
{
	SCOPED(tres_list) list = tres_list_unset();
	size_t start = block->size;
	struct error err;

	if (!resources || tres_list_parse(&list, resources, &err) < 0)
		return;
	VEC_FOREACH (item, &list.all) {
		if (!text_equal(item->name, "gpu"))
			continue;
		if (block->size == start)
			buffer_printf(block, "%s=", name);
		else
			buffer_putc(block, ',');
		buffer_printf(block, "%s%s%" PRIu64, text_or(item->type, ""), item->type ? ":" : "",
			      item->count);
	}
	if (block->size > start)
		buffer_putc(block, '\0');
}

static void put_gpu_requests(struct buffer *block, const struct job_needs *needs)
{
	put_gpu_request(block, "SLURM_GPUS", needs->tres_per_job);
	put_gpu_request(block, "SLURM_GPUS_PER_NODE", needs->tres_per_node);
	put_gpu_request(block, "SLURM_GPUS_PER_SOCKET", needs->tres_per_socket);
	put_gpu_request(block, "SLURM_GPUS_PER_TASK", needs->tres_per_task);
	put_gpu_request(block, "SLURM_CPUS_PER_GPU", needs->cpus_per_tres);
	put_gpu_request(block, "SLURM_MEM_PER_GPU", needs->mem_per_tres);
}

/* A GPU's runtime numbers only those that it can open. */
static uint32_t number_as_seen(uint32_t index, const struct numbers *open_gpus)
{
	for (uint32_t i = 0; open_gpus && i < open_gpus->count; i++)
		if (open_gpus->items[i] == index)
			return i;
	return index;
}

void job_env_put_gpus(struct buffer *block, const char *list_name, const struct grant *grants,
		      const struct device *devices, uint32_t count, const struct numbers *open_gpus)
{
	SCOPED(numbers) indexes = { 0 };
	SCOPED(buffer) list = { 0 };
	SCOPED(buffer) as_seen = { 0 };
	uint64_t gpus = 0, shards = 0;
	unsigned flags = 0;

	for (uint32_t i = 0; i < count; i++) {
		const struct device *device = &devices[i];
		bool is_gpu = text_equal(device->name, "gpu");

		if (!is_gpu && !text_equal(device->name, "shard"))
			continue;
		*(is_gpu ? &gpus : &shards) += grants[i].count;
		flags |= device->environment;
		if (device->index != NO_VAL && numbers_add(&indexes, device->index) < 0)
			block->failed = true;
	}
	numbers_sort_unique(&indexes);
	VEC_FOREACH (index, &indexes) {
		buffer_printf(&list, "%s%u", list.size ? "," : "", *index);
		buffer_printf(&as_seen, "%s%u", as_seen.size ? "," : "",
			      number_as_seen(*index, open_gpus));
	}
	block->failed |= list.failed || as_seen.failed;

	PUT_IF_GIVEN(block, "SLURM_GPUS_ON_NODE", gpus);
	PUT_IF_GIVEN(block, "SLURM_SHARDS_ON_NODE", shards);
	job_env_put_text(block, list_name, list.data);
	ARRAY_FOREACH (gpu, gpu_variables)
		if (flags & gpu->flag)
			job_env_put_text(block, gpu->name, as_seen.data);
}

static void put_job(struct buffer *block, const struct job_env_source *source)
{
	put_cluster(block, source);
	put_identity(block, source);
	put_times(block, source->job->run);
	put_array(block, source);
	put_nodes(block, source);
	put_request(block, source);
	job_env_put_distribution(block, source->needs->task_dist, source->needs->plane_size);
	put_gpu_requests(block, source->needs);
}

void job_env_put(struct buffer *block, const struct job_env_source *source, struct span submitted)
{
	const struct share *share = &source->job->run->shares.items[source->share];

	put_submitted(block, source, submitted);
	put_job(block, source);
	put_script(block, source);
	job_env_put_gpus(block, "SLURM_JOB_GPUS", share->grants.items, source->devices,
			 share->grants.count, source->open_gpus);
}

void job_env_put_allocation(struct buffer *block, const struct job_env_source *source,
			    struct span inherited)
{
	VARIABLES_FOREACH (variable, inherited)
		if (!describes_job(variable, source))
			buffer_append(block, variable, strlen(variable) + 1);
	put_launcher_options(block, inherited);
	put_job(block, source);
}
