/* sshare, or spur share: the tree of accounts and users, with their shares and usage. */
#include <inttypes.h>
#include <slurm/slurmdb.h>
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/columns_report.h"
#include "common/columns_ruled.h"
#include "common/command.h"
#include "common/id_cache.h"

struct settings {
	struct ruled ruled;
	const char *accounts, *users, *format;
	bool all_users, only_users, is_long, with_partitions;

	char *cluster;
	struct numbers shown_depths; /* of the rows above that lead to this one */
	struct buffer out;
};

struct row {
	spur_share_info_t share;
	const char *cluster;
	uint32_t indent;
};

static void put_account(struct buffer *out, const void *record, const struct column *column)
{
	const struct row *row = record;

	buffer_repeat(out, ' ', row->indent);
	buffer_puts(out, row->share.account);
}

static void put_shares(struct buffer *out, const void *record, const struct column *column)
{
	const spur_share_info_t *share = record;

	if (share->shares == SLURMDB_FS_USE_PARENT)
		buffer_puts(out, "parent");
	else if (share->depth > 0)
		decimal_put(out, share->shares);
}

static void put_usage(struct buffer *out, const void *record, const struct column *column)
{
	decimal_put(out, (uint64_t)((const spur_share_info_t *)record)->usage);
}

static void put_fraction(struct buffer *out, const void *record, const struct column *column)
{
	buffer_printf(out, "%f", *(const double *)column_member(record, column));
}

/* Fair Tree gives accounts no factor, and the classic algorithm gives nothing a level. */
static void put_factor(struct buffer *out, const void *record, const struct column *column)
{
	const spur_share_info_t *share = record;

	if (share->user || share->factor > 0)
		put_fraction(out, record, column);
}

static void put_level(struct buffer *out, const void *record, const struct column *column)
{
	const spur_share_info_t *share = record;

	if (share->shares != SLURMDB_FS_USE_PARENT && (share->level > 0 || share->shares == 0))
		put_fraction(out, record, column);
}

#define TEXT(member) COLUMN_TEXT(struct row, member, "")
#define FRACTION(put, member) put, COLUMN_MEMBER(struct row, share.member)
/* clang-format off */
static const struct column columns[] = {
	{ 0, "Account",      "Account",      put_account,                               .width = -20 },
	{ 0, "Cluster",      "Cluster",      TEXT(cluster),                             .width = 10 },
	{ 0, "EffectvUsage", "EffectvUsage", FRACTION(put_fraction, effective_usage),   .width = 13 },
	{ 0, "FairShare",    "FairShare",    FRACTION(put_factor, factor),              .width = 10 },
	{ 0, "GrpTRESMins",  "GrpTRESMins",  TEXT(share.tres_limits),                   .width = 30 },
	{ 0, "GrpTRESRaw",   "GrpTRESRaw",   TEXT(share.tres_used),                     .width = 30 },
	{ 0, "ID",           "ID",           COLUMN_NUMBER(struct row, share.id, ""),   .width = 6 },
	{ 0, "LevelFS",      "LevelFS",      FRACTION(put_level, level),                .width = 10 },
	{ 0, "NormShares",   "NormShares",   FRACTION(put_fraction, norm_shares),       .width = 11 },
	{ 0, "NormUsage",    "NormUsage",    FRACTION(put_fraction, norm_usage),        .width = 11 },
	{ 0, "Partition",    "Partition",    TEXT(share.partition),                     .width = 12 },
	{ 0, "RawShares",    "RawShares",    put_shares,                                .width = 10 },
	{ 0, "RawUsage",     "RawUsage",     put_usage,                                 .width = 11 },
	{ 0, "TRESRunMins",  "TRESRunMins",  TEXT(share.tres_booked),                   .width = 30 },
	{ 0, "User",         "User",         TEXT(share.user),                          .width = 10 },
};
/* clang-format on */
static const struct column_table table = { "share", columns, ARRAY_SIZE(columns) };

static bool is_wanted(const struct settings *settings, const spur_share_info_t *share)
{
	if (settings->accounts && !text_list_has(settings->accounts, share->account))
		return false;
	if (!share->user)
		return !settings->only_users;
	return settings->all_users || text_list_has(settings->users, share->user);
}

static void put_share(const spur_share_info_t *share, void *context)
{
	struct settings *settings = context;
	struct numbers *depths = &settings->shown_depths;

	while (depths->count > 0 && depths->items[depths->count - 1] >= share->depth)
		depths->count--;
	if (!is_wanted(settings, share))
		return;
	ruled_put_row(&settings->out, &settings->ruled,
		      &(struct row){ *share, settings->cluster, depths->count });
	VEC_MUST_ADD(depths, share->depth);
}

static int list_fields(void *settings, const struct option_row *row, const char *value)
{
	struct buffer text = { 0 };

	columns_put_names(&text, &table);
	report_answer(&text);
}

#define SETS(function, member) option_set_##function, offsetof(struct settings, member)
static const struct option_row rows[] = {
	{ "accounts", 'A', "NAMES", "show only these accounts", SETS(text, accounts) },
	{ "all", 'a', NULL, "show every user, and not only you", SETS(flag, all_users) },
	{ "users", 'u', "NAMES", "show these users", SETS(text, users) },
	{ "Users", 'U', NULL, "leave out the accounts' own rows", SETS(flag, only_users) },
	{ "format", 'o', "FIELDS", "choose columns: NAME[%[-]WIDTH],...", SETS(text, format) },
	{ "helpformat", 'e', NULL, "list the names of -o", list_fields },
	{ "long", 'l', NULL, "show more columns", SETS(flag, is_long) },
	{ "partition", 'm', NULL, "show partitions", SETS(flag, with_partitions) },
	{ NULL, 'h', NULL, NULL, SETS(flag, ruled.no_header) },
	RULED_OPTIONS,
	{ "clusters", 'M', "NAME", "name this cluster, or all", option_check_clusters },
	{ "verbose", 'v', .apply = option_accept },
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.summary = "Show the shares and the usage of accounts and users.",
};

static int choose_columns(struct settings *settings)
{
	AUTO_FREE char *usual = MUST(text_format(
		"Account,User,%sRawShares,NormShares,RawUsage,%s",
		settings->with_partitions ? "Partition," : "",
		settings->is_long ?
			"NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins" :
			"EffectvUsage,FairShare"));

	return ruled_parse(&settings->ruled, &table, text_or(settings->format, usual));
}

static void settings_clear(struct settings *settings)
{
	ruled_clear(&settings->ruled);
	free(settings->cluster);
	numbers_clear(&settings->shown_depths);
	buffer_clear(&settings->out);
}

static int run_share(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(settings) settings = { 0 };
	int first = options_parse(&options, argc, argv, &settings);

	if (first < 0 || (first < argc && cli_error("unexpected argument: %s", argv[first]) < 0) ||
	    choose_columns(&settings) < 0)
		return EXIT_FAILURE;
	settings.users = text_or(settings.users, id_cache_user(getuid()));
	settings.cluster = spur_local_setting("ClusterName");
	ruled_put_titles(&settings.out, &settings.ruled);
	if (spur_walk_shares(put_share, &settings) < 0 &&
	    report_failure("Couldn't get shares from controller") < 0)
		return EXIT_FAILURE;
	cli_print(&settings.out);
	return EXIT_SUCCESS;
}
DEFINE_COMMAND(share, .slurm_name = "sshare", .summary = "show shares and usage", .run = run_share);
