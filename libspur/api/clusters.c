#include "api/clusters.h"

#include "api/client.h"
#include "api/result.h"
#include "base/text.h"

int cluster_check_local(const slurmdb_cluster_rec_t *cluster, struct error *err)
{
	SCOPED(client) client = CLIENT_CLOSED;

	return client_open_config(&client, err) < 0 ? -1 :
						      client_check_cluster(&client, cluster, err);
}

static int check_names(const char *names, struct error *err)
{
	SCOPED(strings) items = { 0 };

	if (strings_split(&items, names, ",") < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (name, &items)
		if (strcasecmp(*name, "all") != 0 &&
		    cluster_check_local(&(slurmdb_cluster_rec_t){ .name = *name }, err) < 0)
			return err->code == ESLURM_NOT_SUPPORTED ?
				       error_recode(err, ESLURM_INVALID_CLUSTER_NAME) :
				       -1;
	return 0;
}

list_t *slurmdb_get_info_cluster(char *cluster_names)
{
	struct error err;

	return result_of(check_names(cluster_names, &err), &err) < 0 ?
		       NULL :
		       slurmdb_clusters_get(NULL, NULL);
}

int slurm_get_cluster_info(list_t **cluster_records, char *cluster_names, uint16_t show_flags)
{
	if (!cluster_records)
		return FAIL_NULL();
	return (*cluster_records = slurmdb_get_info_cluster(cluster_names)) ? 0 : -1;
}

int slurmdb_get_first_avail_cluster(job_desc_msg_t *req, char *cluster_names,
				    slurmdb_cluster_rec_t **cluster_rec)
{
	if (!req || !cluster_rec)
		return FAIL_NULL();

	list_t *clusters = slurmdb_get_info_cluster(cluster_names);

	*cluster_rec = clusters ? slurm_list_pop(clusters) : NULL;
	slurm_list_destroy(clusters);
	return *cluster_rec ? 0 : -1;
}

static bool is_local(const slurmdb_cluster_rec_t *cluster)
{
	struct error err;

	return result_of(cluster_check_local(cluster, &err), &err) == 0;
}

int slurm_load_node2(time_t update_time, node_info_msg_t **resp, uint16_t show_flags,
		     slurmdb_cluster_rec_t *cluster)
{
	return is_local(cluster) ? slurm_load_node(update_time, resp, show_flags) : -1;
}

int slurm_load_node_single2(node_info_msg_t **resp, char *node_name, uint16_t show_flags,
			    slurmdb_cluster_rec_t *cluster)
{
	return is_local(cluster) ? slurm_load_node_single(resp, node_name, show_flags) : -1;
}

int slurm_load_partitions2(time_t update_time, partition_info_msg_t **resp, uint16_t show_flags,
			   slurmdb_cluster_rec_t *cluster)
{
	return is_local(cluster) ? slurm_load_partitions(update_time, resp, show_flags) : -1;
}
