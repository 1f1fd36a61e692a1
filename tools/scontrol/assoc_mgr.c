/* scontrol show assoc_mgr: its words, and the brief layout. */
#include "scontrol/assoc_mgr.h"

#include "base/text.h"
#include "base/times.h"
#include "base/users.h"
#include "common/cli.h"
#include "scontrol/keyword.h"
#include "scontrol/scontrol.h"

void cap_put(struct buffer *out, uint64_t cap, uint64_t none)
{
	if (cap == none)
		buffer_putc(out, 'N');
	else
		buffer_printf(out, "%" PRIu64, cap);
}

bool sheet_shows_user(const struct usage_sheet *sheet, uint32_t user_id)
{
	AUTO_FREE char *name = sheet->users ? MUST(user_name_of(user_id)) : NULL;

	EACH (char, wanted, sheet->users)
		if (text_equal(wanted, name))
			return true;
	return !sheet->users;
}

/* One line, and the names of the caps on it that are exceeded. */
struct tally {
	const assoc_mgr_info_msg_t *info;
	struct buffer *out;
	struct buffer over;
};

static void note_over(struct tally *tally, const char *key, bool is_over)
{
	if (is_over)
		buffer_printf(&tally->over, "%s%s", tally->over.size ? "," : " OverLimit=", key);
}

static void end_line(struct tally *tally)
{
	buffer_printf(tally->out, "%s\n", buffer_text(&tally->over));
	buffer_clear(&tally->over);
}

/* `used` is NULL for a cap that is shown alone. */
static void put_count(struct tally *tally, const char *key, uint32_t cap, const uint32_t *used)
{
	buffer_printf(tally->out, " %s=", key);
	cap_put(tally->out, cap, INFINITE);
	if (used)
		buffer_printf(tally->out, "(%u)", *used);
	note_over(tally, key, used && *used > cap);
}

static void put_tres(struct tally *tally, const char *key, const uint64_t *caps,
		     const uint64_t *used)
{
	size_t count = 0;
	bool is_over = false;

	buffer_printf(tally->out, " %s=", key);
	for (uint32_t i = 0; i < tally->info->tres_cnt; i++) {
		if (caps[i] == INFINITE64 && !(used && used[i]))
			continue;
		buffer_printf(tally->out, "%s%s=", count++ ? "," : "", tally->info->tres_names[i]);
		cap_put(tally->out, caps[i], INFINITE64);
		if (used)
			buffer_printf(tally->out, "(%" PRIu64 ")", used[i]);
		is_over |= used && used[i] > caps[i];
	}
	if (count == 0)
		buffer_putc(tally->out, 'N');
	note_over(tally, key, is_over);
}

static void put_wall(struct tally *tally, const char *key, uint32_t cap, const double *used_s)
{
	buffer_printf(tally->out, " %s=", key);
	if (cap == INFINITE)
		buffer_putc(tally->out, 'N');
	else
		duration_put(tally->out, duration_from_minutes(cap));
	if (!used_s)
		return;
	buffer_putc(tally->out, '(');
	duration_put(tally->out, (int64_t)*used_s);
	buffer_putc(tally->out, ')');
	note_over(tally, key, cap != INFINITE && *used_s >= (double)cap * MINUTE_S);
}

static void put_name(struct tally *tally, const char *key, const char *name)
{
	buffer_printf(tally->out, "%s=", key);
	text_put_escaped(tally->out, text_or(name, ""));
}

static void put_qos_members(struct tally *tally, const struct usage_sheet *sheet,
			    const slurmdb_qos_rec_t *qos)
{
	bool caps_accounts = qos->max_jobs_pa != INFINITE || qos->max_submit_jobs_pa != INFINITE ||
			     qos->max_tres_pa;

	EACH (slurmdb_used_limits_t, used, qos->usage->user_limit_list) {
		AUTO_FREE char *name = MUST(user_name_of(used->uid));

		if (!sheet_shows_user(sheet, used->uid))
			continue;
		put_name(tally, "   User", name);
		put_count(tally, "MaxJobsPU", qos->max_jobs_pu, &used->jobs);
		put_count(tally, "MaxSubmitJobsPU", qos->max_submit_jobs_pu, &used->submit_jobs);
		put_tres(tally, "MaxTRESPU", qos->max_tres_pu_ctld, used->tres);
		end_line(tally);
	}
	EACH (slurmdb_used_limits_t, used, caps_accounts ? qos->usage->acct_limit_list : NULL) {
		put_name(tally, "   Account", used->acct);
		put_count(tally, "MaxJobsPA", qos->max_jobs_pa, &used->jobs);
		put_count(tally, "MaxSubmitJobsPA", qos->max_submit_jobs_pa, &used->submit_jobs);
		put_tres(tally, "MaxTRESPA", qos->max_tres_pa_ctld, used->tres);
		end_line(tally);
	}
}

static void put_qos(struct tally *tally, const slurmdb_qos_rec_t *qos)
{
	put_name(tally, "QOS", qos->name);
	put_wall(tally, "MaxWall", qos->max_wall_pj, NULL);
	put_tres(tally, "MaxTRESPJ", qos->max_tres_pj_ctld, NULL);
	put_count(tally, "MaxJobsPU", qos->max_jobs_pu, NULL);
	put_count(tally, "MaxSubmitJobsPU", qos->max_submit_jobs_pu, NULL);
	put_tres(tally, "MaxTRESPU", qos->max_tres_pu_ctld, NULL);
	put_count(tally, "MaxSubmitJobsPA", qos->max_submit_jobs_pa, NULL);
	buffer_puts(tally->out, "\n  ");
	put_count(tally, "GrpJobs", qos->grp_jobs, &qos->usage->grp_used_jobs);
	put_count(tally, "GrpSubmitJobs", qos->grp_submit_jobs, &qos->usage->grp_used_submit_jobs);
	put_tres(tally, "GrpTRES", qos->grp_tres_ctld, qos->usage->grp_used_tres);
	put_wall(tally, "GrpWall", qos->grp_wall, &qos->usage->grp_used_wall);
	end_line(tally);
}

static void put_account(struct tally *tally, const slurmdb_assoc_rec_t *assoc)
{
	put_name(tally, "Account", assoc->acct);
	put_wall(tally, "MaxWall", assoc->max_wall_pj, NULL);
	buffer_puts(tally->out, "\n  ");
	put_count(tally, "GrpJobs", assoc->grp_jobs, &assoc->usage->used_jobs);
	put_count(tally, "GrpSubmitJobs", assoc->grp_submit_jobs, &assoc->usage->used_submit_jobs);
	put_tres(tally, "GrpTRES", assoc->grp_tres_ctld, assoc->usage->grp_used_tres);
	if (assoc->grp_wall != INFINITE)
		put_wall(tally, "GrpWall", assoc->grp_wall, &assoc->usage->grp_used_wall);
	end_line(tally);
}

/* On a user's own association, a Grp limit is one on that user's total. */
static void put_user(struct tally *tally, const slurmdb_assoc_rec_t *assoc)
{
	put_name(tally, "   User", assoc->user);
	if (assoc->partition)
		put_name(tally, " Partition", assoc->partition);
	put_count(tally, "MaxJobs", MIN(assoc->max_jobs, assoc->grp_jobs),
		  &assoc->usage->used_jobs);
	put_count(tally, "MaxSubmitJobs", MIN(assoc->max_submit_jobs, assoc->grp_submit_jobs),
		  &assoc->usage->used_submit_jobs);
	put_tres(tally, "MaxTRES", assoc->grp_tres_ctld, assoc->usage->grp_used_tres);
	put_tres(tally, "MaxTRESPJ", assoc->max_tres_ctld, NULL);
	end_line(tally);
}

void sheet_put_brief(struct usage_sheet *sheet)
{
	struct tally tally = { sheet->info, &sheet->out };

	buffer_puts(&sheet->out, "QOS Records\n");
	EACH (slurmdb_qos_rec_t, qos, sheet->info->qos_list) {
		put_qos(&tally, qos);
		put_qos_members(&tally, sheet, qos);
	}
	buffer_puts(&sheet->out, "\nAssociation Records\n");
	EACH (slurmdb_assoc_rec_t, assoc, sheet->info->assoc_list)
		(assoc->user ? put_user : put_account)(&tally, assoc);
}

/* The command */

static int read_flags(uint32_t *flags, list_t *names)
{
	static const struct {
		struct keyword keyword;
		uint32_t flag;
	} rows[] = {
		{ { "associations", 1 }, ASSOC_MGR_INFO_FLAG_ASSOC },
		{ { "qos", 1 }, ASSOC_MGR_INFO_FLAG_QOS },
		{ { "users", 1 }, ASSOC_MGR_INFO_FLAG_USERS },
	};

	EACH (char, name, names) {
		__auto_type row = KEYWORD_FIND(rows, name);

		if (!row)
			return cli_error(
				"invalid flag '%s', valid options are 'Assoc, QOS, and/or Users'",
				name);
		*flags |= row->flag;
	}
	return 0;
}

static int read_word(assoc_mgr_info_request_msg_t *request, list_t **flag_names, const char *word)
{
	const struct {
		struct keyword keyword;
		list_t **list;
	} rows[] = {
		{ { "users", 1 }, &request->user_list },
		{ { "accounts", 1 }, &request->acct_list },
		{ { "qos", 1 }, &request->qos_list },
		{ { "flags", 1 }, flag_names },
	};
	const char *equals = strchr(word, '=');
	__auto_type row = equals ? KEYWORD_FIND(rows, word) : rows;
	SCOPED(strings) names = { 0 };

	if (!row)
		return cli_error("invalid option %s: expected users=, accounts=, qos= or flags=",
				 word);
	must_succeed(strings_split(&names, equals ? equals + 1 : word, ","));
	VEC_FOREACH (name, &names)
		list_add_text(row->list, *name);
	return 0;
}

static int print_sheet(const struct session *session, assoc_mgr_info_request_msg_t *request)
{
	uint32_t flags = request->flags;
	assoc_mgr_info_msg_t *info;

	if (!flags)
		request->flags = ASSOC_MGR_INFO_FLAG_ASSOC | ASSOC_MGR_INFO_FLAG_QOS;
	if (slurm_load_assoc_mgr_info(request, &info) < 0)
		return scontrol_fail_to_load(session, "slurm_load_assoc_mgr_info");

	struct usage_sheet sheet = { info, request->user_list };

	if (flags)
		sheet_put_in_full(&sheet, flags);
	else
		sheet_put_brief(&sheet);
	cli_print(&sheet.out);
	buffer_clear(&sheet.out);
	slurm_free_assoc_mgr_info_msg(info);
	return 0;
}

int scontrol_show_assoc_mgr(const struct session *session, struct words arguments)
{
	assoc_mgr_info_request_msg_t request = { 0 };
	AUTO(xlist) flag_names = NULL;
	int status = 0;

	for (size_t i = 0; status == 0 && i < (size_t)arguments.count; i++)
		status = read_word(&request, &flag_names, arguments.items[i]);
	if (status == 0 && (status = read_flags(&request.flags, flag_names)) == 0)
		status = print_sheet(session, &request);
	slurm_free_assoc_mgr_info_request_members(&request);
	return status;
}
