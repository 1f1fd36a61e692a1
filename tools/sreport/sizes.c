/* `job SizesByAccount` and its kin: a column for each range of sizes. */
#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "sreport/sreport.h"

enum { MOST_RANGES = 256 };

struct size_row {
	const struct sreport *sreport;
	char name[2 * SIZEOF_MEMBER(struct tally_key, account)];
	uint64_t amounts[MOST_RANGES], total, of_all;
};

struct size_table {
	struct numbers least; /* the fewest CPUs of each range */
	struct strings titles;
	struct column columns[MOST_RANGES];
	VEC(struct size_row) rows;
};

static void size_table_clear(struct size_table *table)
{
	numbers_clear(&table->least);
	strings_clear(&table->titles);
	vec_release(&table->rows);
}

static void put_cluster(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, ((const struct size_row *)row)->sreport->cluster);
}

static void put_name(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, ((const struct size_row *)row)->name);
}

static void put_amount(struct buffer *out, const void *data, const struct column *column)
{
	const struct size_row *row = data;

	if (row->sreport->counts_jobs)
		decimal_put(out, column_number(row, column));
	else
		seconds_put(out, row->sreport, column_number(row, column), 0);
}

static void put_part(struct buffer *out, const void *data, const struct column *column)
{
	const struct size_row *row = data;

	buffer_printf(out, "%.2f%%", 100.0 * (double)row->total / (double)MAX(row->of_all, 1));
}

static const struct column name_columns[] = {
	{ 0, "Clusters", "Cluster", put_cluster, .width = 9 },
	{ 0, "Accounts", "Account", put_name, .width = 9 },
	{ 0, "WCKeys", "Wckey", put_name, .width = 9 },
};
const struct column_table size_columns = { "report", name_columns, ARRAY_SIZE(name_columns) };

static int choose_ranges(struct numbers *least, const char *text, const struct tallies *tallies)
{
	SCOPED(strings) items = { 0 };
	uint64_t cpus;

	if (strcasecmp(text, "individual") == 0) {
		VEC_FOREACH (tally, tallies)
			VEC_MUST_ADD(least, tally->key.cpus);
	} else {
		VEC_MUST_ADD(least, 0);
		must_succeed(strings_split(&items, text, ","));
	}
	VEC_FOREACH (item, &items) {
		if (!text_to_number(*item, UINT32_MAX, &cpus))
			return cli_error("grouping takes numbers of CPUs, and not \"%s\"", *item);
		VEC_MUST_ADD(least, cpus);
	}
	numbers_sort_unique(least);
	return least->count > MOST_RANGES ? cli_error("there are over %d sizes", MOST_RANGES) : 0;
}

static void add_column(struct sreport *sreport, const struct column *column)
{
	VEC_MUST_ADD(&sreport->ruled.layout.parts,
		     (struct layout_part){ column, .width = column->width, .to_right = true });
}

static void add_columns(struct sreport *sreport, struct size_table *table)
{
	static const struct column part = { .title = "% of cluster", put_part, .width = 12 };
	const uint32_t *least = table->least.items;

	for (size_t i = 0; i < table->least.count; i++) {
		char *title = least[0] ? text_format("%u CPUs", least[i]) :
			      i + 1 < table->least.count ?
					 text_format("%u-%u CPUs", least[i], least[i + 1] - 1) :
					 text_format(">= %u CPUs", least[i]);

		VEC_MUST_ADD(&table->titles, MUST(title));
		table->columns[i] = (struct column){
			.title = title,
			put_amount,
			.offset = offsetof(struct size_row, amounts) + i * sizeof(uint64_t),
			.size = sizeof(uint64_t),
			.traits = COLUMN_WHOLE,
			.width = 13,
		};
		add_column(sreport, &table->columns[i]);
	}
	add_column(sreport, &part);
}

/* The account under which another's jobs are counted. */
static const char *heading_account(const struct sreport *sreport, const char *account)
{
	for (const char *next = account; next && !sreport->is_flat;
	     next = account_parent(sreport, next)) {
		const char *parent = account_parent(sreport, next);

		if (strings_contain(&sreport->roots, next) ||
		    (sreport->accounts_are_parents && strings_contain(&sreport->roots, parent)) ||
		    text_equal(parent, "root"))
			return next;
	}
	return account;
}

static struct size_row *row_for(struct size_table *table, const struct sreport *sreport,
				const struct tally_key *key)
{
	struct size_row fresh = { sreport };
	const char *account = *key->account ? heading_account(sreport, key->account) : "";

	snprintf(fresh.name, sizeof(fresh.name), "%s%s%s", account,
		 *account && *key->wckey ? ":" : "", key->wckey);
	VEC_FOREACH (row, &table->rows)
		if (text_equal(row->name, fresh.name))
			return row;
	VEC_MUST_ADD(&table->rows, fresh);
	return &table->rows.items[table->rows.count - 1];
}

int write_sizes(struct buffer *out, struct sreport *sreport, struct tallies *tallies)
{
	SCOPED(size_table) table = { 0 };
	uint64_t total = 0;

	if (choose_ranges(&table.least, text_or(sreport->sizes.data, "50,250,500,1000"), tallies) <
	    0)
		return -1;
	add_columns(sreport, &table);
	VEC_FOREACH (tally, tallies) {
		struct size_row *row = row_for(&table, sreport, &tally->key);
		uint64_t amount = sreport->counts_jobs ? tally->jobs : tally->seconds[0];
		size_t range = table.least.count - 1;

		while (table.least.items[range] > tally->key.cpus)
			range--;
		row->amounts[range] += amount;
		row->total += amount;
		total += amount;
	}
	VEC_FOREACH (row, &table.rows) {
		row->of_all = total;
		layout_fit(&sreport->ruled.layout, COLUMN_WHOLE, row);
	}
	ruled_put_titles(out, &sreport->ruled);
	VEC_FOREACH (row, &table.rows)
		ruled_put_row(out, &sreport->ruled, row);
	return 0;
}
