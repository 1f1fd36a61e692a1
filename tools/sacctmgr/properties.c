/* Every field, setting and condition. One row serves showing, setting, dumping and loading. */
#include "base/text.h"
#include "common/cli.h"
#include "sacctmgr/sacctmgr.h"

#define IN(source, type, member) .at[source] = offsetof(type, member) + 1
#define ACCOUNT(member) IN(OF_ACCOUNT, slurmdb_account_rec_t, member)
#define USER(member) IN(OF_USER, slurmdb_user_rec_t, member)
#define QOS(member) IN(OF_QOS, slurmdb_qos_rec_t, member)
#define CLUSTER(member) IN(OF_CLUSTER, slurmdb_cluster_rec_t, member)
#define TRES(member) IN(OF_TRES, slurmdb_tres_rec_t, member)
#define AUDIT(member) IN(OF_AUDIT, spur_audit_rec_t, member)
#define ASSOC(member) IN(OF_ASSOC, slurmdb_assoc_rec_t, member)
#define BOTH(member) QOS(member), ASSOC(member)

/* In `format=`, a key that begins several names means the first. */
static const struct property record_rows[] = {
	{ "Account Acct", "Account", 10, &account_form, ACCOUNT(name), ASSOC(acct) },
	{ "User", "User", 10, &label_form, USER(name), ASSOC(user) },
	{ "Name", "Name", 10, &label_form, ACCOUNT(name), USER(name), QOS(name), CLUSTER(name),
	  TRES(name) },
	{ "Cluster", "Cluster", 10, &label_form, CLUSTER(name), ASSOC(cluster) },
	{ "Partition", "Partition", 10, &label_form, ASSOC(partition) },
	{ "ParentName Parent", "ParentName", 10, &text_form, ASSOC(parent_acct) },
	{ "ParentID", "ParentID", 8, &id_form, ASSOC(parent_id) },
	{ "ID", "ID", 6, &id_form, QOS(id), TRES(id), AUDIT(txn.id), ASSOC(id) },
	{ "Lineage", "Lineage", -20, &label_form, ASSOC(lineage) },
	{ "Description", "Descr", 20, &text_form, ACCOUNT(description), QOS(description) },
	{ "Organization", "Org", 20, &text_form, ACCOUNT(organization) },
	{ "Comment", "Comment", 20, &text_form, ASSOC(comment) },
	{ "Coordinators CoordAccounts", "Coord Accounts", 20, &coordinators_form,
	  ACCOUNT(coordinators), USER(coord_accts) },
	{ "DefaultAccount", "Def Acct", 10, &text_form, USER(default_acct) },
	{ "DefaultQOS", "Def QOS", 9, &qos_id_form, ASSOC(def_qos_id) },
	{ "IsDefault", "Default", 7, &short_form, ASSOC(is_def) },
	{ "AdminLevel", "Admin", 9, &level_form, USER(admin_level) },
	{ "Fairshare Shares", "Share", 9, &shares_form, ASSOC(shares_raw) },
	{ "QOS QOSLevel", "QOS", 20, &qos_list_form, ASSOC(qos_list) },
	{ "Priority", "Priority", 10, &count_form, BOTH(priority) },
	{ "RawUsage", NULL, 0, &usage_form, BOTH(usage) },

	{ "Flags", "Flags", 20, &qos_flags_form, QOS(flags) },
	{ "IdleFillPreemptable", "IdleFillPreemptable", 19, &idle_fill_form, QOS(flags) },
	{ "GraceTime", "GraceTime", 10, &seconds_form, QOS(grace_time) },
	{ "Preempt", "Preempt", 10, &qos_list_form, QOS(preempt_list) },
	{ "PreemptMode", "PreemptMode", 11, &preempt_mode_form, QOS(preempt_mode) },
	{ "PreemptExemptTime", "PreemptExemptTime", 19, &duration_form, QOS(preempt_exempt_time) },
	{ "UsageFactor", "UsageFactor", 11, &factor_form, QOS(usage_factor) },
	{ "UsageThreshold", "UsageThres", 10, &factor_form, QOS(usage_thres) },
	{ "LimitFactor", "LimitFactor", 11, &factor_form, QOS(limit_factor) },

	{ "GrpJobs", "GrpJobs", 7, &count_form, BOTH(grp_jobs) },
	{ "GrpJobsAccrue", "GrpJobsAccrue", 13, &count_form, BOTH(grp_jobs_accrue) },
	{ "GrpSubmitJobs", "GrpSubmit", 9, &count_form, BOTH(grp_submit_jobs) },
	{ "GrpTRES", "GrpTRES", 13, &tres_form, BOTH(grp_tres) },
	{ "GrpTRESMins", "GrpTRESMins", 13, &tres_form, BOTH(grp_tres_mins) },
	{ "GrpTRESRunMins", "GrpTRESRunMins", 13, &tres_form, BOTH(grp_tres_run_mins) },
	{ "GrpWall", "GrpWall", 11, &minutes_form, BOTH(grp_wall) },

	{ "MaxJobs", "MaxJobs", 7, &count_form, QOS(max_jobs_pu), ASSOC(max_jobs) },
	{ "MaxJobsPerUser MaxJobsPU", "MaxJobsPU", 9, &count_form, QOS(max_jobs_pu) },
	{ "MaxJobsPerAccount MaxJobsPA", "MaxJobsPA", 9, &count_form, QOS(max_jobs_pa) },
	{ "MaxJobsAccrue", "MaxJobsAccrue", 13, &count_form, ASSOC(max_jobs_accrue) },
	{ "MaxJobsAccruePerUser MaxJobsAccruePU", "MaxJobsAccruePU", 15, &count_form,
	  QOS(max_jobs_accrue_pu) },
	{ "MaxJobsAccruePerAccount MaxJobsAccruePA", "MaxJobsAccruePA", 15, &count_form,
	  QOS(max_jobs_accrue_pa) },
	{ "MaxSubmitJobs MaxSubmit", "MaxSubmit", 9, &count_form, QOS(max_submit_jobs_pu),
	  ASSOC(max_submit_jobs) },
	{ "MaxSubmitJobsPerUser MaxSubmitJobsPU MaxSubmitPU", "MaxSubmitPU", 11, &count_form,
	  QOS(max_submit_jobs_pu) },
	{ "MaxSubmitJobsPerAccount MaxSubmitJobsPA MaxSubmitPA", "MaxSubmitPA", 11, &count_form,
	  QOS(max_submit_jobs_pa) },
	{ "MaxTRES MaxTRESPerJob MaxTRESPJ", "MaxTRES", 13, &tres_form, BOTH(max_tres_pj) },
	{ "MaxTRESPerNode MaxTRESPN", "MaxTRESPerNode", 14, &tres_form, BOTH(max_tres_pn) },
	{ "MaxTRESPerUser MaxTRESPU", "MaxTRESPU", 13, &tres_form, QOS(max_tres_pu) },
	{ "MaxTRESPerAccount MaxTRESPA", "MaxTRESPA", 13, &tres_form, QOS(max_tres_pa) },
	{ "MaxTRESMinsPerJob MaxTRESMinsPJ", "MaxTRESMins", 13, &tres_form,
	  BOTH(max_tres_mins_pj) },
	{ "MaxTRESRunMins", "MaxTRESRunMins", 14, &tres_form, ASSOC(max_tres_run_mins) },
	{ "MaxTRESRunMinsPerUser MaxTRESRunMinsPU", "MaxTRESRunMinsPU", 16, &tres_form,
	  QOS(max_tres_run_mins_pu) },
	{ "MaxTRESRunMinsPerAccount MaxTRESRunMinsPA", "MaxTRESRunMinsPA", 16, &tres_form,
	  QOS(max_tres_run_mins_pa) },
	{ "MaxWallDurationPerJob MaxWallPJ", "MaxWall", 11, &minutes_form, BOTH(max_wall_pj) },
	{ "MinTRESPerJob MinTRESPJ", "MinTRES", 13, &tres_form, QOS(min_tres_pj) },
	{ "MinPrioThreshold", "MinPrioThres", 12, &count_form, BOTH(min_prio_thresh) },

	{ "GrpCPUs", "GrpCPUs", 8, &one_tres_form, BOTH(grp_tres), .tres = "cpu" },
	{ "GrpMemory", "GrpMem", 7, &one_tres_form, BOTH(grp_tres), .tres = "mem" },
	{ "GrpNodes", "GrpNodes", 8, &one_tres_form, BOTH(grp_tres), .tres = "node" },
	{ "GrpCPUMins", "GrpCPUMins", 11, &one_tres_form, BOTH(grp_tres_mins), .tres = "cpu" },
	{ "GrpCPURunMins", "GrpCPURunMins", 13, &one_tres_form, BOTH(grp_tres_run_mins),
	  .tres = "cpu" },
	{ "MaxCPUs MaxCPUsPerJob", "MaxCPUs", 8, &one_tres_form, BOTH(max_tres_pj), .tres = "cpu" },
	{ "MaxNodes MaxNodesPerJob", "MaxNodes", 8, &one_tres_form, BOTH(max_tres_pj),
	  .tres = "node" },
	{ "MaxCPUMinsPerJob", "MaxCPUMins", 11, &one_tres_form, BOTH(max_tres_mins_pj),
	  .tres = "cpu" },
	{ "MaxCPUsPerUser MaxCPUsPU", "MaxCPUsPU", 9, &one_tres_form, QOS(max_tres_pu),
	  .tres = "cpu" },
	{ "MaxNodesPerUser MaxNodesPU", "MaxNodesPU", 10, &one_tres_form, QOS(max_tres_pu),
	  .tres = "node" },
	{ "MinCPUsPerJob", "MinCPUs", 8, &one_tres_form, QOS(min_tres_pj), .tres = "cpu" },

	{ "ControlHost", "ControlHost", 15, &label_form, CLUSTER(control_host) },
	{ "ControlPort", "ControlPort", 12, &id_form, CLUSTER(control_port) },
	{ "RPC", "RPC", 5, &short_form, CLUSTER(rpc_version) },
	{ "Type", "Type", 8, &label_form, TRES(type) },
	{ "Problem", "Problem", 40, &problem_form, ASSOC(id) },
	{ "TimeStamp", "Time", 19, &date_form, AUDIT(txn.timestamp) },
	{ "Action", "Action", 20, &action_form, AUDIT(txn.action) },
	{ "Actor", "Actor", 10, &label_form, AUDIT(txn.actor_name) },
	{ "ActorUID", "ActorUID", 10, &id_form, AUDIT(actor_id) },
	{ "Where", "Where", 20, &label_form, AUDIT(txn.where_query) },
	{ "Info", "Info", 20, &label_form, AUDIT(txn.set_info) },
	{ "Outcome", "Outcome", 8, &outcome_form, AUDIT(outcome) },
	{ "Verified", "Verified", 8, &verified_form, AUDIT(actor_id) },
	{ "Source", "Source", 6, &origin_form, AUDIT(actor_id) },

	{ "DefaultWCKey WCKeys", "Def WCKey", 10, &lacking_form, USER(default_wckey) },
	{ "NewName", NULL, 0, &lacking_form, USER(name) },
};
const struct properties record_properties = { record_rows, ARRAY_SIZE(record_rows) };

#define ASSOC_COND(member) IN(OF_ASSOC, slurmdb_assoc_cond_t, member)
#define ACCOUNT_COND(member) IN(OF_ACCOUNT, slurmdb_account_cond_t, member)
#define QOS_COND(member) IN(OF_QOS, slurmdb_qos_cond_t, member)
#define TRES_COND(member) IN(OF_TRES, slurmdb_tres_cond_t, member)
#define AUDIT_COND(member) IN(OF_AUDIT, spur_audit_cond_t, member)
#define LIST(names_, ...)                                                                          \
	{                                                                                          \
		names_, .form = &names_form, __VA_ARGS__                                           \
	}

static const struct property condition_rows[] = {
	LIST("Accounts Acct", ASSOC_COND(acct_list), AUDIT_COND(txn.acct_list)),
	LIST("Users", ASSOC_COND(user_list), AUDIT_COND(txn.user_list)),
	LIST("Names", QOS_COND(name_list), TRES_COND(name_list), AUDIT_COND(txn.name_list)),
	LIST("Clusters", IN(OF_CLUSTER, slurmdb_cluster_cond_t, cluster_list),
	     ASSOC_COND(cluster_list)),
	LIST("Partitions", ASSOC_COND(partition_list)),
	LIST("Parents ParentName", ASSOC_COND(parent_acct_list)),
	LIST("QOSLevel", QOS_COND(name_list), ASSOC_COND(qos_list)),
	LIST("IDs", QOS_COND(id_list), TRES_COND(id_list), AUDIT_COND(txn.id_list),
	     ASSOC_COND(id_list)),
	LIST("Descriptions", ACCOUNT_COND(description_list), QOS_COND(description_list)),
	LIST("Organizations", ACCOUNT_COND(organization_list)),
	LIST("DefaultAccount", IN(OF_USER, slurmdb_user_cond_t, def_acct_list)),
	LIST("DefaultQOS", ASSOC_COND(def_qos_id_list)),
	LIST("Types", TRES_COND(type_list)),
	LIST("Actors", AUDIT_COND(txn.actor_list)),
	LIST("Actions", AUDIT_COND(txn.action_list)),
	LIST("Entity", AUDIT_COND(entity_list)),
	LIST("Outcomes", AUDIT_COND(outcome_list)),
	{ "AdminLevel", .form = &level_form, IN(OF_USER, slurmdb_user_cond_t, admin_level) },
	{ "PreemptMode", .form = &preempt_mode_form, QOS_COND(preempt_mode) },
	{ "Start", .form = &date_form, AUDIT_COND(txn.time_start) },
	{ "End", .form = &date_form, AUDIT_COND(txn.time_end) },
	{ "Limit", .form = &count_form, AUDIT_COND(limit) },
};
const struct properties condition_properties = { condition_rows, ARRAY_SIZE(condition_rows) };

#define FOR(source, member) IN(source, slurmdb_add_assoc_cond_t, member)
static const struct property addition_rows[] = {
	LIST("Accounts Acct", FOR(OF_ACCOUNT, acct_list), FOR(OF_USER, acct_list)),
	LIST("Users", FOR(OF_USER, user_list)),
	LIST("Names", FOR(OF_ACCOUNT, acct_list), FOR(OF_USER, user_list)),
	LIST("Clusters", FOR(OF_ACCOUNT, cluster_list), FOR(OF_USER, cluster_list)),
	LIST("Partitions", FOR(OF_USER, partition_list)),
};
const struct properties addition_properties = { addition_rows, ARRAY_SIZE(addition_rows) };

/* Finding and using them */

static bool applies(const struct property *property, unsigned sources)
{
	for (enum source source = 0; source < SOURCE_COUNT; source++)
		if (property->at[source] && (sources & 1 << source))
			return true;
	return false;
}

const struct property *property_find(const struct properties *table, unsigned sources,
				     const char *key, bool takes_first)
{
	const struct property *first = NULL;
	size_t begun = 0;

	for (const struct property *row = table->rows; row < table->rows + table->count; row++) {
		if (!applies(row, sources) || !names_begin(row->names, key, 1))
			continue;
		if (names_have(row->names, key))
			return row;
		if (begun++ == 0)
			first = row;
	}
	return begun == 1 || takes_first ? first : NULL;
}

int property_unknown(const struct properties *table, unsigned sources, const char *what,
		     const char *key)
{
	SCOPED(strings) names = { 0 };
	struct spelling spelling = { .word = key };

	for (size_t i = 0; i < table->count; i++)
		if (applies(&table->rows[i], sources))
			must_succeed(strings_split(&names, table->rows[i].names, " "));
	VEC_FOREACH (name, &names)
		spelling_offer(&spelling, *name);
	cli_complain("%s '%s'", what, key);
	if (spelling.best)
		cli_hint("did you mean %s?", spelling.best);
	return -1;
}

enum source property_source(const struct property *property, const struct row *row)
{
	enum source source = 0;

	while (source < SOURCE_COUNT && !(property->at[source] && row->of[source]))
		source++;
	return source;
}

unsigned row_sources(const struct row *row)
{
	unsigned sources = 0;

	for (enum source source = 0; source < SOURCE_COUNT; source++)
		sources |= row->of[source] ? 1 << source : 0;
	return sources;
}

static struct cell cell_of(struct manager *manager, const struct property *property,
			   const struct row *row)
{
	enum source source = property_source(property, row);

	return (struct cell){ manager, property, row,
			      source == SOURCE_COUNT ?
				      NULL :
				      (char *)row->of[source] + property->at[source] - 1 };
}

void property_put(struct buffer *out, struct manager *manager, const struct property *property,
		  const struct row *row, bool is_dumped)
{
	struct cell cell = cell_of(manager, property, row);

	cell.is_dumped = is_dumped;
	if (cell.member)
		property->form->put(out, &cell);
}

int property_read(struct manager *manager, const struct property *property, const struct row *row,
		  const struct word *word)
{
	struct cell cell = cell_of(manager, property, row);

	if (!property->form->read)
		return cli_complain(" %s cannot be set here", word->key);
	if (word->sign && !property->form->takes_signs)
		return cli_complain(" Invalid operator '%c=' for %s", word->sign, word->key);
	return property->form->read(&cell, word);
}
