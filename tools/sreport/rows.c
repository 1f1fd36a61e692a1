/* The reports of time used, which share one table of columns. */
#include <pwd.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/id_cache.h"
#include "sacct/stint_row.h"
#include "sreport/sreport.h"

struct usage_row {
	const struct sreport *sreport;
	const struct tally *tally;
	size_t tres;
	int depth;
	bool is_of_user;
};

static uint64_t reported_s(const struct sreport *sreport, size_t tres)
{
	const spur_history_filter_t *filter = &sreport->wanted.filter;

	return sreport->configured[tres] * (filter->end_time - filter->start_time);
}

void seconds_put(struct buffer *out, const struct sreport *sreport, uint64_t seconds, size_t tres)
{
	const struct time_format *format = sreport->time_format;
	uint64_t whole = reported_s(sreport, tres);

	if (format->unit_s)
		decimal_put(out, (seconds + format->unit_s / 2) / format->unit_s);
	if (format->with_percentage)
		buffer_printf(out, format->unit_s ? "(%.2f%%)" : "%.2f%%",
			      whole ? 100.0 * (double)seconds / (double)whole : 0);
}

#define PUTTER(name)                                                                               \
	static void name(struct buffer *out, const void *data, const struct column *column)
#define ROW ((const struct usage_row *)data)

PUTTER(put_cluster)
{
	buffer_puts(out, ROW->sreport->cluster);
}

PUTTER(put_account)
{
	buffer_printf(out, "%*s%s", ROW->sreport->as_tree ? ROW->depth : 0, "",
		      ROW->tally->key.account);
}

PUTTER(put_wckey)
{
	buffer_puts(out, ROW->tally->key.wckey);
}

PUTTER(put_login)
{
	buffer_puts(out, ROW->is_of_user ? id_cache_user(ROW->tally->key.user_id) : "");
}

PUTTER(put_proper_name)
{
	const struct passwd *user = ROW->is_of_user ? getpwuid(ROW->tally->key.user_id) : NULL;

	if (user)
		buffer_append(out, user->pw_gecos, strcspn(user->pw_gecos, ","));
}

PUTTER(put_tres_name)
{
	buffer_puts(out, ROW->sreport->tres.items[ROW->tres]);
}

PUTTER(put_tres_count)
{
	decimal_put(out, ROW->sreport->configured[ROW->tres]);
}

PUTTER(put_used)
{
	seconds_put(out, ROW->sreport, ROW->tally->seconds[ROW->tres], ROW->tres);
}

PUTTER(put_idle)
{
	uint64_t whole = reported_s(ROW->sreport, ROW->tres);

	seconds_put(out, ROW->sreport, whole - MIN(whole, ROW->tally->seconds[ROW->tres]),
		    ROW->tres);
}

PUTTER(put_reported)
{
	seconds_put(out, ROW->sreport, reported_s(ROW->sreport, ROW->tres), ROW->tres);
}

/* A figure that is cut short would mislead, so these widen to fit. */
#define TIME(putter) putter, .traits = COLUMN_WHOLE, .width = 8

/* clang-format off */
static const struct column columns[] = {
	{ 0, "Accounts",      "Account",     put_account,     .width = 15 },
	{ 0, "Allocated",     "Allocated",   TIME(put_used) },
	{ 0, "Clusters",      "Cluster",     put_cluster,     .width = 9 },
	{ 0, "Idle",          "Idle",        TIME(put_idle) },
	{ 0, "Login",         "Login",       put_login,       .width = 9 },
	{ 0, "Proper",        "Proper Name", put_proper_name, .width = 15 },
	{ 0, "Reported",      "Reported",    TIME(put_reported) },
	{ 0, "TresCount",     "TRES Count",  put_tres_count,  .width = 10 },
	{ 0, "TresName",      "TRES Name",   put_tres_name,   .width = 14 },
	{ 0, "Used",          "Used",        TIME(put_used) },
	{ 0, "WCKeys",        "WCKey",       put_wckey,       .width = 15 },
	/* Spur records none of these. */
	{ 0, "Down",          "Down",        put_nothing,     .width = 8 },
	{ 0, "Energy",        "Energy",      put_nothing,     .width = 8 },
	{ 0, "OverCommitted", "Over Comm",   put_nothing,     .width = 9 },
	{ 0, "Planned",       "Planned",     put_nothing,     .width = 8 },
	{ 0, "PlannedDown",   "PLND Down",   put_nothing,     .width = 8 },
};
/* clang-format on */

const struct column_table usage_columns = { "report", columns, ARRAY_SIZE(columns) };

/* A line for each TRES. */
struct line {
	struct tally tally;
	int depth;
	bool is_of_user;
};

struct lines {
	VEC_MEMBERS(struct line);
};

static int write_lines(struct buffer *out, struct sreport *sreport, struct lines *lines)
{
	for (int writes = false; writes <= true; writes++) {
		if (writes)
			ruled_put_titles(out, &sreport->ruled);
		VEC_FOREACH (line, lines) {
			struct usage_row row = { sreport, &line->tally, 0, line->depth,
						 line->is_of_user };

			for (; row.tres < sreport->tres.count; row.tres++)
				if (writes)
					ruled_put_row(out, &sreport->ruled, &row);
				else
					layout_fit(&sreport->ruled.layout, COLUMN_WHOLE, &row);
		}
	}
	vec_release(lines);
	return 0;
}

int write_utilization(struct buffer *out, struct sreport *sreport, struct tallies *tallies)
{
	struct lines lines = { 0 };
	struct line *line = MUST(VEC_PUSH(&lines));

	VEC_FOREACH (tally, tallies)
		tally_add(&line->tally, tally);
	return write_lines(out, sreport, &lines);
}

/* The heaviest first. */
static int compare_use(const void *a, const void *b)
{
	const struct tally *first = a, *second = b;

	return COMPARE(second->seconds[0], first->seconds[0]) ?:
		       memcmp(&first->key, &second->key, sizeof(first->key));
}

static int write_heaviest(struct buffer *out, struct sreport *sreport, struct tallies *tallies,
			  uint64_t most)
{
	struct lines lines = { 0 };

	VEC_SORT(tallies, compare_use);
	for (size_t i = 0; i < MIN(tallies->count, most); i++)
		VEC_MUST_ADD(&lines, (struct line){ tallies->items[i], .is_of_user = true });
	return write_lines(out, sreport, &lines);
}

int write_users(struct buffer *out, struct sreport *sreport, struct tallies *tallies)
{
	return write_heaviest(out, sreport, tallies, UINT64_MAX);
}

int write_top_users(struct buffer *out, struct sreport *sreport, struct tallies *tallies)
{
	return write_heaviest(out, sreport, tallies, sreport->top_count);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The child of `ancestor` that the account is, or lies beneath; or NULL. */
static const char *branch_to(const struct sreport *sreport, const char *account,
			     const char *ancestor)
{
	while (account && !text_equal(account_parent(sreport, account), ancestor))
		account = account_parent(sreport, account);
	return account;
}

/* Adds the account's total, its users, and then each account beneath it that has run anything. */
/* NOLINTNEXTLINE(misc-no-recursion): it is as deep as the tree of accounts. */
static void add_account(struct lines *lines, const struct sreport *sreport,
			const struct tallies *tallies, const char *account, int depth)
{
	uint32_t total = lines->count;
	SCOPED(strings) children = { 0 };

	VEC_MUST_ADD(lines, (struct line){ .depth = depth });
	snprintf(lines->items[total].tally.key.account, sizeof(tallies->items->key.account), "%s",
		 account);
	VEC_FOREACH (tally, tallies) {
		const char *child = branch_to(sreport, tally->key.account, account);

		if (text_equal(tally->key.account, account))
			VEC_MUST_ADD(lines, (struct line){ *tally, depth + 1, true });
		else if (!child)
			continue;
		else if (!strings_contain(&children, child))
			must_succeed(strings_add(&children, child));
		tally_add(&lines->items[total].tally, tally);
	}
	if (lines->items[total].tally.jobs == 0)
		lines->count--;
	VEC_SORT(&children, compare_names);
	VEC_FOREACH (child, &children)
		add_account(lines, sreport, tallies, *child, depth + 1);
}

int write_accounts(struct buffer *out, struct sreport *sreport, struct tallies *tallies)
{
	struct lines lines = { 0 };

	VEC_FOREACH (part, &sreport->ruled.layout.parts)
		if (sreport->as_tree && part->column->put == put_account && part->to_right)
			*part = (struct layout_part){ part->column, .width = MAX(part->width, 20) };
	if (sreport->roots.count == 0)
		add_account(&lines, sreport, tallies, "root", 0);
	VEC_FOREACH (root, &sreport->roots)
		add_account(&lines, sreport, tallies, *root, 0);
	return write_lines(out, sreport, &lines);
}

int write_wckeys(struct buffer *out, struct sreport *sreport, struct tallies *tallies)
{
	struct lines lines = { 0 };
	uint32_t total = 0;

	VEC_FOREACH (tally, tallies) {
		if (tally == tallies->items || !text_equal(tally->key.wckey, tally[-1].key.wckey)) {
			total = lines.count;
			VEC_MUST_ADD(&lines, (struct line){ { tally->key } });
		}
		tally_add(&lines.items[total].tally, tally);
		VEC_MUST_ADD(&lines, (struct line){ *tally, .is_of_user = true });
	}
	return write_lines(out, sreport, &lines);
}
