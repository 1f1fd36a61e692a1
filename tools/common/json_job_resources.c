/* What a job holds on each node, down to the core. */
#include "base/cleanup.h"
#include "base/indexes.h"
#include "base/text.h"
#include "common/json_fields.h"
#include "common/json_records.h"

static json_t *core_json(uint32_t index, bool is_held)
{
	return MUST(json_pack("{sis[s]}", "index", (int)index, "status",
			      is_held ? "ALLOCATED" : "UNALLOCATED"));
}

/* CPUs are numbered thread by thread within a core, and core by core within a socket. */
static bool core_is_held(const struct indexes *cpus, uint32_t core, uint32_t threads)
{
	for (uint32_t thread = 0; thread < threads; thread++)
		if (indexes_have(cpus, core * threads + thread))
			return true;
	return false;
}

static json_t *sockets_json(const spur_job_share_t *share, const node_info_t *node)
{
	SCOPED(indexes) cpus = { 0 };
	json_t *sockets = MUST(json_array());
	struct error err;

	if (!node || text_is_empty(share->cpu_ids) ||
	    indexes_parse(&cpus, share->cpu_ids, &err) < 0)
		return sockets;

	/* Where CPUs= counts cores, a core's threads have no numbers of their own. */
	uint32_t threads = node->cpus > (uint32_t)node->sockets * node->cores ? node->threads : 1;

	for (uint32_t socket = 0; socket < node->sockets; socket++) {
		json_t *cores = MUST(json_array());

		for (uint32_t core = 0; core < node->cores; core++)
			json_push(cores,
				  core_json(core, core_is_held(&cpus, socket * node->cores + core,
							       threads)));
		json_push(sockets, json_pack("{siso}", "index", (int)socket, "cores", cores));
	}
	return sockets;
}

static json_t *shares_json(const spur_job_info_t *job, struct json_cluster *cluster)
{
	json_t *shares = MUST(json_array());

	for (uint32_t i = 0; i < job->share_count; i++) {
		const spur_job_share_t *share = &job->shares[i];
		json_t *object = MUST(json_object());

		json_put(object, "index", json_from_integer(i));
		json_put(object, "name", json_from_text(share->node));
		json_put(object, "cpus.count", json_from_integer(share->cpus));
		/* What the job's steps use, which the API does not tell. */
		json_put(object, "cpus.used", json_from_integer(0));
		json_put(object, "memory.used", json_from_integer(0));
		json_put(object, "memory.allocated", json_from_integer(share->memory_mb));
		json_put(object, "sockets",
			 sockets_json(share, cluster->find_node(cluster, share->node)));
		json_push(shares, object);
	}
	return shares;
}

json_t *json_from_job_resources(const spur_job_info_t *job, struct json_cluster *cluster)
{
	const slurm_job_info_t *info = &job->slurm;
	bool is_whole = info->shared == JOB_SHARED_NONE;
	const char *sharing = is_whole			    ? "RESERVED" :
			      info->shared == JOB_SHARED_OK ? "AVAILABLE" :
							      "ONE_ROW";

	if (!job->share_count)
		return json_null();

	json_t *object = MUST(json_object());

	json_put(object, "select_type", json_from_select_type(cluster->select_type));
	json_put(object, "nodes.count", json_from_integer(job->share_count));
	json_put(object, "nodes.select_type", json_from_pieces(sharing, ""));
	json_put(object, "nodes.list", json_from_text(info->nodes));
	json_put(object, "nodes.whole", json_boolean(is_whole));
	json_put(object, "nodes.allocation", shares_json(job, cluster));
	json_put(object, "cpus", json_from_integer(info->num_cpus));
	json_put(object, "threads_per_core",
		 json_from_optional(info->threads_per_core == NO_VAL16 ? NO_VAL64 :
									 info->threads_per_core));
	return object;
}
