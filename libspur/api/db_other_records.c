/* Preparing and releasing the structs of slurmdb.h that are not the registry's or a job's. */
#include "api/db_records.h"

/* Nodes' and reservations' pasts */

DEFINE_DESTROY(event_rec, slurmdb_event_rec_t,
	       FREE_ALL(it->cluster, it->cluster_nodes, it->node_name, it->reason, it->tres_str))
DEFINE_DESTROY(event_cond, slurmdb_event_cond_t, free(it->node_list);
	       DESTROY_LISTS(it->cluster_list, it->format_list, it->reason_list,
			     it->reason_uid_list, it->state_list))
DEFINE_DESTROY(reservation_rec, slurmdb_reservation_rec_t, DESTROY_LISTS(it->tres_list);
	       FREE_ALL(it->assocs, it->cluster, it->comment, it->name, it->nodes, it->node_inx,
			it->tres_str))
DEFINE_DESTROY(reservation_cond, slurmdb_reservation_cond_t, free(it->nodes);
	       DESTROY_LISTS(it->cluster_list, it->format_list, it->id_list, it->name_list))

/* Reports */

DEFINE_DESTROY(report_assoc_rec, slurmdb_report_assoc_rec_t, DESTROY_LISTS(it->tres_list);
	       FREE_ALL(it->acct, it->cluster, it->parent_acct, it->user))
DEFINE_DESTROY(report_user_rec, slurmdb_report_user_rec_t,
	       FREE_ALL(it->acct, it->name, it->partition);
	       DESTROY_LISTS(it->acct_list, it->assoc_list, it->tres_list))
DEFINE_DESTROY(report_cluster_rec, slurmdb_report_cluster_rec_t, free(it->name);
	       DESTROY_LISTS(it->accounting_list, it->assoc_list, it->tres_list, it->user_list))
DEFINE_DESTROY(report_job_grouping, slurmdb_report_job_grouping_t,
	       DESTROY_LISTS(it->jobs, it->tres_list))
DEFINE_DESTROY(report_acct_grouping, slurmdb_report_acct_grouping_t,
	       FREE_ALL(it->acct, it->lineage);
	       DESTROY_LISTS(it->groups, it->tres_list))
DEFINE_DESTROY(report_cluster_grouping, slurmdb_report_cluster_grouping_t, free(it->cluster);
	       DESTROY_LISTS(it->acct_list, it->tres_list))

/* The rest belong to what Spur lacks. A program still makes and frees them around a call that
 * fails. */

DEFINE_DESTROY(accounting_rec, slurmdb_accounting_rec_t,
	       slurmdb_destroy_tres_rec_noalloc(&it->tres_rec))
DEFINE_DESTROY(cluster_accounting_rec, slurmdb_cluster_accounting_rec_t,
	       slurmdb_destroy_tres_rec_noalloc(&it->tres_rec))
DEFINE_DESTROY(archive_rec, slurmdb_archive_rec_t, FREE_ALL(it->archive_file, it->insert))
DEFINE_DESTROY(archive_cond, slurmdb_archive_cond_t, slurmdb_destroy_job_cond(it->job_cond);
	       FREE_ALL(it->archive_dir, it->archive_script))
DEFINE_DESTROY(bf_usage, slurmdb_bf_usage_t, slurmdb_destroy_bf_usage_members(it))
DEFINE_DESTROY(hierarchical_rec, slurmdb_hierarchical_rec_t, free(it->key);
	       DESTROY_LISTS(it->children))
DEFINE_DESTROY(instance_rec, slurmdb_instance_rec_t,
	       FREE_ALL(it->cluster, it->extra, it->instance_id, it->instance_type, it->node_name))
DEFINE_DESTROY(instance_cond, slurmdb_instance_cond_t, free(it->node_list);
	       DESTROY_LISTS(it->cluster_list, it->extra_list, it->format_list,
			     it->instance_id_list, it->instance_type_list))
DEFINE_DESTROY(print_tree, slurmdb_print_tree_t, FREE_ALL(it->name, it->print_name, it->spaces))
DEFINE_DESTROY(rollup_stats, slurmdb_rollup_stats_t, free(it->cluster_name))
DEFINE_DESTROY(stats_rec, slurmdb_stats_rec_t, slurmdb_free_stats_rec_members(it))
DEFINE_DESTROY(update_object, slurmdb_update_object_t, DESTROY_LISTS(it->objects))
DEFINE_DESTROY(wckey_cond, slurmdb_wckey_cond_t,
	       DESTROY_LISTS(it->cluster_list, it->format_list, it->id_list, it->name_list,
			     it->user_list))

void slurmdb_destroy_bf_usage_members(void *object)
{
}

void slurmdb_destroy_rpc_obj(void *object)
{
	free(object);
}

void slurmdb_free_assoc_mgr_state_msg(void *object)
{
	slurm_free_assoc_mgr_info_msg(object);
}

void slurmdb_free_stats_rec_members(void *object)
{
	slurmdb_stats_rec_t *stats = object;

	if (!stats)
		return;
	slurmdb_destroy_rollup_stats(stats->dbd_rollup_stats);
	DESTROY_LISTS(stats->rollup_stats, stats->rpc_list, stats->user_list);
	*stats = (slurmdb_stats_rec_t){ 0 };
}

void slurmdb_init_instance_rec(slurmdb_instance_rec_t *instance)
{
	if (instance)
		*instance = (slurmdb_instance_rec_t){ 0 };
}

/* Defines slurmdb_init_NAME and slurmdb_destroy_NAME. `unset` is a bracketed value of the type. */
#define DEFINE_PAIR(name, unset, ...)                                                              \
	void slurmdb_init_##name(slurmdb_##name##_t *it, bool free_it)                             \
	{                                                                                          \
		if (it && free_it) {                                                               \
			__VA_ARGS__;                                                               \
		}                                                                                  \
		if (it)                                                                            \
			*it = unset;                                                               \
	}                                                                                          \
	DEFINE_DESTROY(name, slurmdb_##name##_t, slurmdb_init_##name(it, true))

DEFINE_PAIR(clus_res_rec, ((slurmdb_clus_res_rec_t){ .allowed = NO_VAL }), free(it->cluster))
DEFINE_PAIR(federation_rec, ((slurmdb_federation_rec_t){ .flags = FEDERATION_FLAG_NOTSET }),
	    free(it->name);
	    DESTROY_LISTS(it->cluster_list))
DEFINE_PAIR(federation_cond, ((slurmdb_federation_cond_t){ 0 }),
	    DESTROY_LISTS(it->cluster_list, it->federation_list, it->format_list))
DEFINE_PAIR(res_rec,
	    ((slurmdb_res_rec_t){ .allocated = NO_VAL,
				  .last_consumed = NO_VAL,
				  .count = NO_VAL,
				  .flags = SLURMDB_RES_FLAG_NOTSET,
				  .id = NO_VAL }),
	    DESTROY_LISTS(it->clus_res_list);
	    slurmdb_destroy_clus_res_rec(it->clus_res_rec);
	    FREE_ALL(it->description, it->manager, it->name, it->server))
DEFINE_PAIR(res_cond, ((slurmdb_res_cond_t){ .flags = SLURMDB_RES_FLAG_NOTSET }),
	    DESTROY_LISTS(it->allowed_list, it->cluster_list, it->description_list, it->format_list,
			  it->id_list, it->manager_list, it->name_list, it->server_list,
			  it->type_list))
DEFINE_PAIR(wckey_rec, ((slurmdb_wckey_rec_t){ .is_def = NO_VAL16 }),
	    DESTROY_LISTS(it->accounting_list);
	    FREE_ALL(it->cluster, it->name, it->user))
