/* Preparing and releasing the registry's structs of slurmdb.h. */
#include "api/db_records.h"

#include "api/db.h"

#define QOS(member) .in_qos = offsetof(slurmdb_qos_rec_t, member)
#define ASSOC(member) .in_assoc = offsetof(slurmdb_assoc_rec_t, member)
#define BOTH(member) QOS(member), ASSOC(member)
static const struct {
	uint16_t in_qos, in_assoc;
} cap_places[CAP_KIND_COUNT] = {
	[CAP_GRP_JOBS] = { BOTH(grp_jobs) },
	[CAP_GRP_JOBS_ACCRUE] = { BOTH(grp_jobs_accrue) },
	[CAP_GRP_SUBMIT_JOBS] = { BOTH(grp_submit_jobs) },
	[CAP_GRP_TRES] = { BOTH(grp_tres) },
	[CAP_GRP_TRES_MINS] = { BOTH(grp_tres_mins) },
	[CAP_GRP_TRES_RUN_MINS] = { BOTH(grp_tres_run_mins) },
	[CAP_GRP_WALL] = { BOTH(grp_wall) },
	[CAP_JOBS_PA] = { QOS(max_jobs_pa) },
	[CAP_JOBS_PU] = { QOS(max_jobs_pu), ASSOC(max_jobs) },
	[CAP_JOBS_ACCRUE_PA] = { QOS(max_jobs_accrue_pa) },
	[CAP_JOBS_ACCRUE_PU] = { QOS(max_jobs_accrue_pu), ASSOC(max_jobs_accrue) },
	[CAP_SUBMIT_JOBS_PA] = { QOS(max_submit_jobs_pa) },
	[CAP_SUBMIT_JOBS_PU] = { QOS(max_submit_jobs_pu), ASSOC(max_submit_jobs) },
	[CAP_TRES_PA] = { QOS(max_tres_pa) },
	[CAP_TRES_PU] = { QOS(max_tres_pu) },
	[CAP_TRES_RUN_MINS_PA] = { QOS(max_tres_run_mins_pa) },
	[CAP_TRES_RUN_MINS_PU] = { QOS(max_tres_run_mins_pu), ASSOC(max_tres_run_mins) },
	[CAP_TRES_PJ] = { BOTH(max_tres_pj) },
	[CAP_TRES_PN] = { BOTH(max_tres_pn) },
	[CAP_TRES_MINS_PJ] = { BOTH(max_tres_mins_pj) },
	[CAP_WALL_PJ] = { BOTH(max_wall_pj) },
	[CAP_MIN_TRES_PJ] = { QOS(min_tres_pj) },
	[CAP_MIN_PRIORITY] = { BOTH(min_prio_thresh) },
};

void *cap_place_in(const void *rec, enum cap_kind kind, bool of_qos)
{
	size_t offset = of_qos ? cap_places[kind].in_qos : cap_places[kind].in_assoc;

	return offset ? (char *)rec + offset : NULL;
}

static void init_caps(void *rec, bool of_qos, uint32_t value)
{
	for (enum cap_kind kind = 0; kind < CAP_KIND_COUNT; kind++)
		if (cap_place_in(rec, kind, of_qos) && !cap_types[kind].is_per_tres)
			*(uint32_t *)cap_place_in(rec, kind, of_qos) = value;
}

static void free_caps(void *rec, bool of_qos)
{
	for (enum cap_kind kind = 0; kind < CAP_KIND_COUNT; kind++) {
		if (cap_place_in(rec, kind, of_qos) && cap_types[kind].is_per_tres) {
			const struct tres_limit *limit = cap_place_in(rec, kind, of_qos);

			FREE_ALL(limit->text, limit->counts);
		}
	}
}

/* Associations */

void slurmdb_free_assoc_rec_members(slurmdb_assoc_rec_t *assoc)
{
	if (!assoc)
		return;
	free_caps(assoc, false);
	FREE_ALL(assoc->acct, assoc->bf_usage, assoc->cluster, assoc->comment, assoc->lineage,
		 assoc->parent_acct, assoc->partition, assoc->user);
	DESTROY_LISTS(assoc->accounting_list, assoc->qos_list);
	slurmdb_destroy_assoc_usage(assoc->usage);
	*assoc = (slurmdb_assoc_rec_t){ 0 };
}

void slurmdb_init_assoc_rec(slurmdb_assoc_rec_t *assoc, bool free_it)
{
	if (!assoc)
		return;
	if (free_it)
		slurmdb_free_assoc_rec_members(assoc);
	*assoc = (slurmdb_assoc_rec_t){
		.def_qos_id = NO_VAL, .is_def = NO_VAL16, .priority = NO_VAL, .shares_raw = NO_VAL
	};
	init_caps(assoc, false, NO_VAL);
}

void slurmdb_free_add_assoc_cond_members(slurmdb_add_assoc_cond_t *add_assoc)
{
	if (!add_assoc)
		return;
	slurmdb_free_assoc_rec_members(&add_assoc->assoc);
	DESTROY_LISTS(add_assoc->acct_list, add_assoc->cluster_list, add_assoc->partition_list,
		      add_assoc->user_list, add_assoc->wckey_list);
	free(add_assoc->default_acct);
	*add_assoc = (slurmdb_add_assoc_cond_t){ 0 };
}

void slurmdb_init_add_assoc_cond(slurmdb_add_assoc_cond_t *add_assoc, bool free_it)
{
	if (!add_assoc)
		return;
	if (free_it)
		slurmdb_free_add_assoc_cond_members(add_assoc);
	*add_assoc = (slurmdb_add_assoc_cond_t){ 0 };
	slurmdb_init_assoc_rec(&add_assoc->assoc, false);
}

DEFINE_DESTROY(assoc_rec, slurmdb_assoc_rec_t, slurmdb_free_assoc_rec_members(it))
DEFINE_DESTROY(add_assoc_cond, slurmdb_add_assoc_cond_t, slurmdb_free_add_assoc_cond_members(it))
DEFINE_DESTROY(assoc_usage, slurmdb_assoc_usage_t, DESTROY_LISTS(it->children_list);
	       FREE_ALL(it->grp_used_tres, it->grp_used_tres_run_secs, it->usage_tres_raw))
DEFINE_DESTROY(assoc_cond, slurmdb_assoc_cond_t,
	       DESTROY_LISTS(it->acct_list, it->cluster_list, it->def_qos_id_list, it->format_list,
			     it->id_list, it->parent_acct_list, it->partition_list, it->qos_list,
			     it->user_list))

/* Accounts and users */

void slurmdb_free_user_rec_members(slurmdb_user_rec_t *user)
{
	if (!user)
		return;
	DESTROY_LISTS(user->assoc_list, user->coord_accts, user->wckey_list);
	FREE_ALL(user->bf_usage, user->default_acct, user->default_wckey, user->name,
		 user->old_name);
	*user = (slurmdb_user_rec_t){ 0 };
}

DEFINE_DESTROY(user_rec, slurmdb_user_rec_t, slurmdb_free_user_rec_members(it))
DEFINE_DESTROY(user_cond, slurmdb_user_cond_t, slurmdb_destroy_assoc_cond(it->assoc_cond);
	       DESTROY_LISTS(it->def_acct_list, it->def_wckey_list))
DEFINE_DESTROY(coord_rec, slurmdb_coord_rec_t, free(it->name))
DEFINE_DESTROY(account_rec, slurmdb_account_rec_t, DESTROY_LISTS(it->assoc_list, it->coordinators);
	       FREE_ALL(it->description, it->name, it->organization))
DEFINE_DESTROY(account_cond, slurmdb_account_cond_t, slurmdb_destroy_assoc_cond(it->assoc_cond);
	       DESTROY_LISTS(it->description_list, it->organization_list))

/* QOS */

void slurmdb_free_qos_rec_members(slurmdb_qos_rec_t *qos)
{
	if (!qos)
		return;
	free_caps(qos, true);
	FREE_ALL(qos->description, qos->name, qos->relative_tres_cnt, qos->preempt_bitstr);
	slurm_list_destroy(qos->preempt_list);
	slurmdb_destroy_qos_usage(qos->usage);
	*qos = (slurmdb_qos_rec_t){ 0 };
}

void slurmdb_init_qos_rec(slurmdb_qos_rec_t *qos, bool free_it, uint32_t init_val)
{
	if (!qos)
		return;
	if (free_it)
		slurmdb_free_qos_rec_members(qos);
	*qos = (slurmdb_qos_rec_t){ .flags = QOS_FLAG_NOTSET, .preempt_mode = (uint16_t)init_val };
	qos->grace_time = qos->preempt_exempt_time = qos->priority = init_val;
	qos->limit_factor = qos->usage_factor = qos->usage_thres = init_val;
	init_caps(qos, true, init_val);
}

DEFINE_DESTROY(qos_rec, slurmdb_qos_rec_t, slurmdb_free_qos_rec_members(it))
DEFINE_DESTROY(qos_cond, slurmdb_qos_cond_t,
	       DESTROY_LISTS(it->description_list, it->id_list, it->format_list, it->name_list))
DEFINE_DESTROY(qos_usage, slurmdb_qos_usage_t,
	       DESTROY_LISTS(it->acct_limit_list, it->user_limit_list);
	       FREE_ALL(it->grp_used_tres, it->grp_used_tres_run_secs, it->usage_tres_raw))
DEFINE_DESTROY(used_limits, slurmdb_used_limits_t, FREE_ALL(it->acct, it->tres, it->tres_run_secs))

/* Clusters, TRES and the audit log */

static void free_cluster_members(slurmdb_cluster_rec_t *cluster)
{
	DESTROY_LISTS(cluster->accounting_list, cluster->fed.feature_list);
	FREE_ALL(cluster->control_host, cluster->dim_size, cluster->fed.name, cluster->name,
		 cluster->nodes, cluster->tres_str);
	slurmdb_destroy_assoc_rec(cluster->root_assoc);
}

void slurmdb_init_cluster_rec(slurmdb_cluster_rec_t *cluster, bool free_it)
{
	if (cluster && free_it)
		free_cluster_members(cluster);
	if (cluster)
		*cluster = (slurmdb_cluster_rec_t){ .flags = NO_VAL, .fed.state = NO_VAL };
}

static void free_cluster_cond_members(slurmdb_cluster_cond_t *cond)
{
	DESTROY_LISTS(cond->cluster_list, cond->federation_list, cond->format_list,
		      cond->rpc_version_list);
}

void slurmdb_init_cluster_cond(slurmdb_cluster_cond_t *cluster_cond, bool free_it)
{
	if (cluster_cond && free_it)
		free_cluster_cond_members(cluster_cond);
	if (cluster_cond)
		*cluster_cond = (slurmdb_cluster_cond_t){ .flags = NO_VAL };
}

static void free_tres_cond_members(slurmdb_tres_cond_t *cond)
{
	DESTROY_LISTS(cond->format_list, cond->id_list, cond->name_list, cond->type_list);
}

void slurmdb_init_tres_cond(slurmdb_tres_cond_t *tres_cond, bool free_it)
{
	if (tres_cond && free_it)
		free_tres_cond_members(tres_cond);
	if (tres_cond)
		*tres_cond = (slurmdb_tres_cond_t){ .count = NO_VAL };
}

void slurmdb_destroy_tres_rec_noalloc(void *object)
{
	slurmdb_tres_rec_t *tres = object;

	if (!tres)
		return;
	free(TAKE(tres->name));
	free(TAKE(tres->type));
}

DEFINE_DESTROY(cluster_rec, slurmdb_cluster_rec_t, free_cluster_members(it))
DEFINE_DESTROY(cluster_cond, slurmdb_cluster_cond_t, free_cluster_cond_members(it))
DEFINE_DESTROY(tres_rec, slurmdb_tres_rec_t, slurmdb_destroy_tres_rec_noalloc(it))
DEFINE_DESTROY(tres_cond, slurmdb_tres_cond_t, free_tres_cond_members(it))
DEFINE_DESTROY(txn_rec, slurmdb_txn_rec_t,
	       FREE_ALL(it->accts, it->actor_name, it->clusters, it->set_info, it->users,
			it->where_query))
DEFINE_DESTROY(txn_cond, slurmdb_txn_cond_t,
	       DESTROY_LISTS(it->acct_list, it->action_list, it->actor_list, it->cluster_list,
			     it->format_list, it->id_list, it->info_list, it->name_list,
			     it->user_list))
