/* sreport, and `spur report`: history added up by user, account, wckey and size of job. */
#pragma once
#include "base/map.h"
#include "common/columns_ruled.h"
#include "sacct/wanted.h"

enum { MOST_TRES = 32 };

/* What sets a report's rows apart. */
enum grouping { BY_USER = 1 << 0, BY_ACCOUNT = 1 << 1, BY_WCKEY = 1 << 2, BY_SIZE = 1 << 3 };

struct time_format {
	const char *name, *title;
	uint32_t unit_s; /* 0 for a percentage alone */
	bool with_percentage;
};

struct sreport {
	struct ruled ruled;
	struct wanted wanted;
	const struct time_format *time_format;
	const char *tres_list;
	struct buffer format, accounts, sizes;
	uint64_t top_count;
	bool as_tree, joins_accounts, is_flat, accounts_are_parents, counts_jobs;
	unsigned grouping;

	char *cluster;
	struct strings tres;		/* those to report */
	uint64_t configured[MOST_TRES]; /* how much of each the nodes have now */
	struct strings parents;		/* an account, and then its parent */
	struct strings roots;		/* the accounts that were asked for */
};

/* tallies.c */

struct tally {
	struct tally_key {
		uint32_t user_id, cpus;
		char account[128], wckey[128];
	} key; /* zero in what is not part of the grouping */
	uint64_t jobs, seconds[MOST_TRES];
};

struct tallies {
	VEC_MEMBERS(struct tally);
};

/* Each prints its complaint and returns -1 if it fails. */

/* Fills the last group of members. */
int sreport_survey(struct sreport *sreport);
int tallies_gather(struct tallies *tallies, const struct sreport *sreport);

void tallies_clear(struct tallies *tallies);
void tally_add(struct tally *sum, const struct tally *more);

/* NULL for root. An account that accounting does not know lies directly beneath root. */
const char *account_parent(const struct sreport *sreport, const char *account);
bool account_is_under(const struct sreport *sreport, const char *account, const char *ancestor);

/* rows.c */

extern const struct column_table usage_columns;

/* Appends a time in the report's format. A percentage is of all that the cluster had. */
void seconds_put(struct buffer *out, const struct sreport *sreport, uint64_t seconds, size_t tres);

/* Each adds the columns that it needs beyond the format, and appends the titles and the rows. */
typedef int report_writer(struct buffer *out, struct sreport *sreport, struct tallies *tallies);

report_writer write_utilization, write_users, write_top_users, write_accounts, write_wckeys;

/* sizes.c */

extern const struct column_table size_columns;
report_writer write_sizes;
