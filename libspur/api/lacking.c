/*
 * The functions of Slurm's headers that belong to what Spur lacks. Each links, fails with
 * ESLURM_NOT_SUPPORTED and leaves its arguments alone. spur_lacking(3) lists them.
 */
#include <slurm/slurmdb.h>

#include "api/db_records.h"
#include "api/result.h"

static int lack_status(const char *function, const char *lack)
{
	return FAIL_SAYING(ESLURM_NOT_SUPPORTED, "%s is not supported: Spur lacks %s", function,
			   lack);
}

static void *lack_pointer(const char *function, const char *lack)
{
	lack_status(function, lack);
	return NULL;
}

/* Each follows a prototype, as its body. */
/* clang-format off */
#define FAILS { return lack_status(__func__, LACK); }
#define GIVES_NULL { return lack_pointer(__func__, LACK); }
#define SETS_ERRNO { lack_status(__func__, LACK); }

#define LACK "federations"
int slurm_load_federation(void **fed) FAILS
void slurm_print_federation(void *fed) SETS_ERRNO
int slurmdb_federations_add(void *db_conn, list_t *federation_list) FAILS
list_t *slurmdb_federations_get(void *db_conn, slurmdb_federation_cond_t *fed_cond)
	GIVES_NULL
list_t *slurmdb_federations_modify(void *db_conn, slurmdb_federation_cond_t *fed_cond,
	slurmdb_federation_rec_t *fed) GIVES_NULL
list_t *slurmdb_federations_remove(void *db_conn, slurmdb_federation_cond_t *fed_cond)
	GIVES_NULL

#undef LACK
#define LACK "heterogeneous jobs"
list_t *slurm_allocate_het_job_blocking(list_t *descs, time_t timeout,
	void (*pending_callback)(slurm_step_id_t *)) GIVES_NULL
int slurm_het_job_lookup(uint32_t job_id, list_t **resp) FAILS
int slurm_het_job_will_run(list_t *descs) FAILS
int slurm_submit_batch_het_job(list_t *descs, submit_response_msg_t **resp) FAILS
int slurmdb_get_first_het_job_cluster(list_t *descs, char *cluster_names,
	slurmdb_cluster_rec_t **cluster_rec) FAILS

#undef LACK
#define LACK "burst buffers"
char *slurm_burst_buffer_state_string(uint16_t state) GIVES_NULL
int slurm_load_burst_buffer_info(burst_buffer_info_msg_t **resp) FAILS
int slurm_load_burst_buffer_stat(int argc, char **argv, char **status_resp) FAILS
void slurm_print_burst_buffer_info_msg(FILE *out, burst_buffer_info_msg_t *msg,
	int one_liner, int verbosity) SETS_ERRNO
void slurm_print_burst_buffer_record(FILE *out, burst_buffer_info_t *buffer, int one_liner,
	int verbose) SETS_ERRNO

#undef LACK
#define LACK "triggers (spur_watch_open tells of events)"
int slurm_clear_trigger(trigger_info_t *trigger) FAILS
int slurm_get_triggers(trigger_info_msg_t **resp) FAILS
int slurm_pull_trigger(trigger_info_t *trigger) FAILS
int slurm_set_trigger(trigger_info_t *trigger) FAILS

#undef LACK
#define LACK "scrontab"
int slurm_remove_crontab(uid_t uid, gid_t gid) FAILS
int slurm_request_crontab(uid_t uid, char **crontab, char **disabled_lines) FAILS
crontab_update_response_msg_t *slurm_update_crontab(uid_t uid, gid_t gid, char *crontab,
	list_t *jobs) GIVES_NULL

#undef LACK
#define LACK "network topology"
int slurm_controller_hostlist_expansion(const char *hostlist, char **expanded) FAILS
int slurm_load_topo(topo_info_response_msg_t **resp, char *name) FAILS
int slurm_load_topo_config(topo_config_response_msg_t **resp) FAILS
void slurm_print_topo_info_msg(FILE *out, topo_info_response_msg_t *msg, char *node_list,
	char *unit, int one_liner) SETS_ERRNO

#undef LACK
#define LACK "power saving and cloud nodes"
int slurm_get_node_alias_addrs(char *node_list, slurm_node_alias_addrs_t **alias_addrs)
	FAILS
int slurm_update_suspend_exc_nodes(char *nodes, update_mode_t mode) FAILS
int slurm_update_suspend_exc_parts(char *parts, update_mode_t mode) FAILS
int slurm_update_suspend_exc_states(char *states, update_mode_t mode) FAILS
list_t *slurmdb_instances_get(void *db_conn, slurmdb_instance_cond_t *instance_cond)
	GIVES_NULL

#undef LACK
#define LACK "energy accounting"
int slurm_get_node_energy(char *host, uint16_t context_id, uint16_t delta,
	uint16_t *sensors_cnt, acct_gather_energy_t **energy) FAILS

#undef LACK
#define LACK "scrun and pam_slurm_adopt"
int slurm_find_step_ids_by_container_id(uint16_t show_flags, uid_t uid,
	const char *container_id, list_t *steps) FAILS
int slurm_network_callerid(network_callerid_msg_t req, uint32_t *job_id, char *node_name,
	int node_name_size) FAILS

#undef LACK
#define LACK "SLUIDs"
int slurm_load_job_sluid(job_info_msg_t **resp, sluid_t sluid, uint16_t show_flags) FAILS

#undef LACK
#define LACK "Slurm's credentials, layouts and callbacks (spur.h has its own)"
allocation_msg_thread_t *slurm_allocation_msg_thr_create(uint16_t *port,
	const slurm_allocation_callbacks_t *callbacks) GIVES_NULL
int slurm_get_resource_layout(slurm_step_id_t *step_id, void **resp) FAILS
int slurm_sbcast_lookup(slurm_selected_step_t *selected_step, job_sbcast_cred_msg_t **info)
	FAILS

#undef LACK
#define LACK "changing a node's log without slurm.conf"
int slurm_set_slurmd_debug_flags(char *node_list, uint64_t debug_flags_plus,
	uint64_t debug_flags_minus) FAILS
int slurm_set_slurmd_debug_level(char *node_list, uint32_t debug_level) FAILS

#undef LACK
#define LACK "writing slurm.conf"
void slurm_write_ctl_conf(slurm_conf_t *conf, node_info_msg_t *nodes,
	partition_info_msg_t *partitions) SETS_ERRNO

#undef LACK
#define LACK "a table of wckeys"
list_t *slurmdb_report_cluster_user_by_wckey(void *db_conn,
	slurmdb_wckey_cond_t *wckey_cond) GIVES_NULL
list_t *slurmdb_report_cluster_wckey_by_user(void *db_conn,
	slurmdb_wckey_cond_t *wckey_cond) GIVES_NULL
list_t *slurmdb_report_job_sizes_grouped_by_account_then_wckey(void *db_conn,
	slurmdb_job_cond_t *job_cond, list_t *grouping_list, bool flat_view, bool acct_as_parent)
	GIVES_NULL
list_t *slurmdb_report_job_sizes_grouped_by_wckey(void *db_conn,
	slurmdb_job_cond_t *job_cond, list_t *grouping_list) GIVES_NULL
int slurmdb_wckeys_add(void *db_conn, list_t *wckey_list) FAILS
list_t *slurmdb_wckeys_get(void *db_conn, slurmdb_wckey_cond_t *wckey_cond) GIVES_NULL
list_t *slurmdb_wckeys_modify(void *db_conn, slurmdb_wckey_cond_t *wckey_cond,
	slurmdb_wckey_rec_t *wckey) GIVES_NULL
list_t *slurmdb_wckeys_remove(void *db_conn, slurmdb_wckey_cond_t *wckey_cond) GIVES_NULL

#undef LACK
#define LACK "remote licenses"
int slurmdb_res_add(void *db_conn, list_t *res_list) FAILS
list_t *slurmdb_res_get(void *db_conn, slurmdb_res_cond_t *res_cond) GIVES_NULL
list_t *slurmdb_res_modify(void *db_conn, slurmdb_res_cond_t *res_cond,
	slurmdb_res_rec_t *res) GIVES_NULL
list_t *slurmdb_res_remove(void *db_conn, slurmdb_res_cond_t *res_cond) GIVES_NULL

#undef LACK
#define LACK "archives and rollups (PurgeJobAfter and sreport do their work)"
int slurmdb_archive(void *db_conn, slurmdb_archive_cond_t *arch_cond) FAILS
int slurmdb_archive_load(void *db_conn, slurmdb_archive_rec_t *arch_rec) FAILS
int slurmdb_jobs_fix_runaway(void *db_conn, list_t *jobs) FAILS
int slurmdb_usage_get(void *db_conn, void *record, int type, time_t start, time_t end) FAILS
int slurmdb_usage_roll(void *db_conn, time_t start, time_t end, uint16_t archive_data,
	list_t **rollup_stats) FAILS

#undef LACK
#define LACK "job completion plugins"
int slurmdb_jobcomp_fini(void) FAILS
int slurmdb_jobcomp_init(void) FAILS
list_t *slurmdb_jobcomp_jobs_get(slurmdb_job_cond_t *job_cond) GIVES_NULL

#undef LACK
#define LACK "slurmdbd (the controller keeps accounts and history)"
int slurmdb_clear_stats(void *db_conn) FAILS
list_t *slurmdb_config_get(void *db_conn) GIVES_NULL
int slurmdb_get_stats(void *db_conn, slurmdb_stats_rec_t **stats) FAILS
int slurmdb_ping(char *host) FAILS
slurmdbd_ping_t *slurmdb_ping_all(void) GIVES_NULL
int slurmdb_reconfig(void *db_conn) FAILS
int slurmdb_shutdown(void *db_conn) FAILS

#undef LACK
#define LACK "sacctmgr's helpers (slurmdb_get_hierarchical_sorted_assoc_list orders a tree)"
list_t *slurmdb_get_acct_hierarchical_rec_list(list_t *assoc_list) GIVES_NULL
char *slurmdb_tree_name_get(char *name, char *parent, list_t *tree_list) GIVES_NULL
list_t *slurmdb_users_add_conn(void *db_conn, slurmdb_user_rec_t *user,
	slurmdb_assoc_cond_t *assoc_cond, slurmdb_assoc_rec_t *assoc) GIVES_NULL
	/* clang-format on */

	/* No call above hands anything out, but a caller may free what it has made, or NULL. */

	void slurm_allocation_msg_thr_destroy(allocation_msg_thread_t *thread)
{
}

void slurm_destroy_federation_rec(void *fed)
{
	slurmdb_destroy_federation_rec(fed);
}

void slurm_init_trigger_msg(trigger_info_t *trigger)
{
	if (trigger)
		*trigger = (trigger_info_t){ .trig_id = NO_VAL,
					     .res_type = NO_VAL16,
					     .trig_type = NO_VAL,
					     .offset = NO_VAL16,
					     .user_id = NO_VAL };
}

void slurm_free_trigger_msg(trigger_info_msg_t *msg)
{
	for (uint32_t i = 0; msg && i < msg->record_count; i++)
		FREE_ALL(msg->trigger_array[i].res_id, msg->trigger_array[i].program);
	if (msg)
		FREE_ALL(msg->trigger_array, msg);
}

void slurm_free_burst_buffer_info_msg(burst_buffer_info_msg_t *msg)
{
	if (msg)
		FREE_ALL(msg->burst_buffer_array, msg);
}

void slurm_free_sbcast_cred_msg(job_sbcast_cred_msg_t *msg)
{
	if (msg)
		FREE_ALL(msg->node_list, msg);
}

void slurm_free_topo_info_msg(topo_info_response_msg_t *msg)
{
	free(msg);
}

void slurm_free_topo_config_msg(topo_config_response_msg_t *msg)
{
	if (msg)
		FREE_ALL(msg->config, msg);
}

void slurm_free_topo_request_msg(topo_info_request_msg_t *msg)
{
	if (msg)
		FREE_ALL(msg->name, msg);
}
