/* scontrol show assoc_mgr flags=...: Slurm's layout, with every limit beside its use. */
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "base/users.h"
#include "scontrol/assoc_mgr.h"

#define LINE "\n    "
#define INNER_LINE "\n        "

/* Each key brings the blanks that go before it. */

static void put_used(struct usage_sheet *sheet, const char *key, uint32_t cap, uint32_t used)
{
	buffer_printf(&sheet->out, "%s=", key);
	cap_put(&sheet->out, cap, INFINITE);
	buffer_printf(&sheet->out, "(%u)", used);
}

static void put_bare(struct usage_sheet *sheet, const char *key, uint32_t cap)
{
	buffer_printf(&sheet->out, cap == INFINITE ? "%s=" : "%s=%u", key, cap);
}

static void put_wall(struct usage_sheet *sheet, uint32_t cap, double used_s)
{
	buffer_puts(&sheet->out, " GrpWall=");
	cap_put(&sheet->out, cap, INFINITE);
	buffer_printf(&sheet->out, "(%.2f)", used_s / MINUTE_S);
}

/* With no `used`, only the caps that are set. Otherwise each TRES, with its use over `unit`. */
static void put_tres(struct usage_sheet *sheet, const char *key, const uint64_t *caps,
		     const uint64_t *used, uint64_t unit)
{
	size_t count = 0;

	buffer_printf(&sheet->out, "%s=", key);
	for (uint32_t i = 0; i < sheet->info->tres_cnt; i++) {
		if (!used && caps[i] == INFINITE64)
			continue;
		buffer_printf(&sheet->out, "%s%s=", count++ ? "," : "", sheet->info->tres_names[i]);
		cap_put(&sheet->out, caps[i], INFINITE64);
		if (used)
			buffer_printf(&sheet->out, "(%" PRIu64 ")", used[i] / unit);
	}
}

static void put_spent(struct usage_sheet *sheet, const uint64_t *caps, const long double *spent_s)
{
	AUTO_FREE uint64_t *whole_s = MUST_NEW_ARRAY(uint64_t, sheet->info->tres_cnt);

	for (uint32_t i = 0; i < sheet->info->tres_cnt; i++)
		whole_s[i] = (uint64_t)spent_s[i];
	put_tres(sheet, LINE "GrpTRESMins", caps, whole_s, MINUTE_S);
}

#define PUT_GROUP_TRES(sheet, rec)                                                                 \
	do {                                                                                       \
		put_tres(sheet, LINE "GrpTRES", (rec)->grp_tres_ctld, (rec)->usage->grp_used_tres, \
			 1);                                                                       \
		put_spent(sheet, (rec)->grp_tres_mins_ctld, (rec)->usage->usage_tres_raw);         \
		put_tres(sheet, LINE "GrpTRESRunMins", (rec)->grp_tres_run_mins_ctld,              \
			 (rec)->usage->grp_used_tres_run_secs, MINUTE_S);                          \
	} while (0)

static void put_job_tres(struct usage_sheet *sheet, const uint64_t *per_job,
			 const uint64_t *per_node, const uint64_t *minutes)
{
	put_tres(sheet, LINE "MaxTRESPJ", per_job, NULL, 1);
	put_tres(sheet, LINE "MaxTRESPN", per_node, NULL, 1);
	put_tres(sheet, LINE "MaxTRESMinsPJ", minutes, NULL, 1);
}

static void put_user_record(struct usage_sheet *sheet, const slurmdb_user_rec_t *user)
{
	static const char *const levels[] = { "Not Set", "None", "Operator", "Administrator" };

	buffer_printf(&sheet->out, "UserName=%s(%u) DefAccount=%s DefWckey= AdminLevel=%s\n",
		      user->name, user->uid, text_or(user->default_acct, ""),
		      levels[user->admin_level % ARRAY_SIZE(levels)]);
}

static void put_assoc_head(struct usage_sheet *sheet, const slurmdb_assoc_rec_t *assoc)
{
	struct buffer *out = &sheet->out;

	buffer_printf(out, "ClusterName=%s Account=%s UserName=", assoc->cluster, assoc->acct);
	if (assoc->user)
		buffer_printf(out, "%s(%u)", assoc->user, assoc->uid);
	buffer_printf(out, " Partition=%s Priority=%u ID=%u", text_or(assoc->partition, ""),
		      assoc->priority == INFINITE ? 0 : assoc->priority, assoc->id);
	buffer_printf(out,
		      LINE "SharesRaw=%u UsageRaw=%.2Lf" LINE "ParentAccount=", assoc->shares_raw,
		      assoc->usage->usage_raw);
	if (assoc->parent_acct)
		buffer_printf(out, "%s(%u)", assoc->parent_acct, assoc->parent_id);
	buffer_printf(out, " Lineage=%s DefAssoc=%s", assoc->lineage, assoc->is_def ? "Yes" : "No");
}

static void put_assoc(struct usage_sheet *sheet, const slurmdb_assoc_rec_t *assoc)
{
	const slurmdb_assoc_usage_t *usage = assoc->usage;
	const struct {
		const char *key;
		uint32_t cap, used;
	} own[] = {
		{ LINE "MaxJobs", assoc->max_jobs, usage->used_jobs },
		{ " MaxJobsAccrue", assoc->max_jobs_accrue, usage->accrue_cnt },
		{ " MaxSubmitJobs", assoc->max_submit_jobs, usage->used_submit_jobs },
	};

	put_assoc_head(sheet, assoc);
	put_used(sheet, LINE "GrpJobs", assoc->grp_jobs, usage->used_jobs);
	put_used(sheet, " GrpJobsAccrue", assoc->grp_jobs_accrue, usage->accrue_cnt);
	put_used(sheet, LINE "GrpSubmitJobs", assoc->grp_submit_jobs, usage->used_submit_jobs);
	put_wall(sheet, assoc->grp_wall, usage->grp_used_wall);
	PUT_GROUP_TRES(sheet, assoc);
	ARRAY_FOREACH (limit, own) {
		if (limit->cap == INFINITE)
			put_bare(sheet, limit->key, limit->cap);
		else
			put_used(sheet, limit->key, limit->cap, limit->used);
	}
	put_bare(sheet, " MaxWallPJ", assoc->max_wall_pj);
	put_job_tres(sheet, assoc->max_tres_ctld, assoc->max_tres_pn_ctld,
		     assoc->max_tres_mins_ctld);
	put_bare(sheet, LINE "MinPrioThresh", assoc->min_prio_thresh);
	buffer_putc(&sheet->out, '\n');
}

static void put_qos_accounts(struct usage_sheet *sheet, const slurmdb_qos_rec_t *qos)
{
	buffer_puts(&sheet->out, LINE "Account Limits");
	if (slurm_list_count(qos->usage->acct_limit_list) == 0)
		buffer_puts(&sheet->out, INNER_LINE "No Accounts");
	EACH (slurmdb_used_limits_t, used, qos->usage->acct_limit_list) {
		buffer_printf(&sheet->out, LINE "  %s", text_or(used->acct, ""));
		put_used(sheet, INNER_LINE "MaxJobsPA", qos->max_jobs_pa, used->jobs);
		put_used(sheet, " MaxJobsAccruePA", qos->max_jobs_accrue_pa, used->accrue_cnt);
		put_used(sheet, " MaxSubmitJobsPA", qos->max_submit_jobs_pa, used->submit_jobs);
		put_tres(sheet, INNER_LINE "MaxTRESPA", qos->max_tres_pa_ctld, used->tres, 1);
		put_tres(sheet, INNER_LINE "MaxTRESRunMinsPA", qos->max_tres_run_mins_pa_ctld,
			 used->tres_run_secs, MINUTE_S);
	}
}

static void put_qos_users(struct usage_sheet *sheet, const slurmdb_qos_rec_t *qos)
{
	buffer_puts(&sheet->out, LINE "User Limits");
	if (slurm_list_count(qos->usage->user_limit_list) == 0)
		buffer_puts(&sheet->out, INNER_LINE "No Users");
	EACH (slurmdb_used_limits_t, used, qos->usage->user_limit_list) {
		AUTO_FREE char *name = MUST(user_name_of(used->uid));

		if (!sheet_shows_user(sheet, used->uid))
			continue;
		buffer_printf(&sheet->out, LINE "  %s(%u)", name, used->uid);
		put_used(sheet, INNER_LINE "MaxJobsPU", qos->max_jobs_pu, used->jobs);
		put_used(sheet, " MaxJobsAccruePU", qos->max_jobs_accrue_pu, used->accrue_cnt);
		put_used(sheet, " MaxSubmitJobsPU", qos->max_submit_jobs_pu, used->submit_jobs);
		put_tres(sheet, INNER_LINE "MaxTRESPU", qos->max_tres_pu_ctld, used->tres, 1);
		put_tres(sheet, INNER_LINE "MaxTRESRunMinsPU", qos->max_tres_run_mins_pu_ctld,
			 used->tres_run_secs, MINUTE_S);
	}
}

static void put_qos(struct usage_sheet *sheet, const slurmdb_qos_rec_t *qos)
{
	const slurmdb_qos_usage_t *usage = qos->usage;

	buffer_printf(&sheet->out, "QOS=%s(%u)" LINE "UsageRaw=%Lf", qos->name, qos->id,
		      usage->usage_raw);
	put_used(sheet, LINE "GrpJobs", qos->grp_jobs, usage->grp_used_jobs);
	put_used(sheet, " GrpJobsAccrue", qos->grp_jobs_accrue, usage->accrue_cnt);
	put_used(sheet, " GrpSubmitJobs", qos->grp_submit_jobs, usage->grp_used_submit_jobs);
	put_wall(sheet, qos->grp_wall, usage->grp_used_wall);
	PUT_GROUP_TRES(sheet, qos);
	put_bare(sheet, LINE "MaxWallPJ", qos->max_wall_pj);
	put_job_tres(sheet, qos->max_tres_pj_ctld, qos->max_tres_pn_ctld,
		     qos->max_tres_mins_pj_ctld);
	put_bare(sheet, LINE "MinPrioThresh", qos->min_prio_thresh);
	put_tres(sheet, LINE "MinTRESPJ", qos->min_tres_pj_ctld, NULL, 1);
	buffer_puts(&sheet->out, LINE "PreemptMode=");
	preempt_mode_put(&sheet->out, qos->preempt_mode);
	put_bare(sheet, LINE "Priority", qos->priority);
	put_qos_accounts(sheet, qos);
	put_qos_users(sheet, qos);
	buffer_putc(&sheet->out, '\n');
}

void sheet_put_in_full(struct usage_sheet *sheet, uint32_t flags)
{
	buffer_puts(&sheet->out, "Current Association Manager state\n");
	if (flags & ASSOC_MGR_INFO_FLAG_USERS)
		buffer_puts(&sheet->out, "\nUser Records\n\n");
	EACH (slurmdb_user_rec_t, user, sheet->info->user_list)
		put_user_record(sheet, user);
	if (flags & ASSOC_MGR_INFO_FLAG_ASSOC)
		buffer_puts(&sheet->out, "\nAssociation Records\n\n");
	EACH (slurmdb_assoc_rec_t, assoc, sheet->info->assoc_list)
		put_assoc(sheet, assoc);
	if (flags & ASSOC_MGR_INFO_FLAG_QOS)
		buffer_puts(&sheet->out, "\nQOS Records\n\n");
	EACH (slurmdb_qos_rec_t, qos, sheet->info->qos_list)
		put_qos(sheet, qos);
}
