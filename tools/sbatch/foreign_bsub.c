/* The #BSUB lines of LSF. */
#include "base/cleanup.h"
#include "base/text.h"
#include "sbatch/foreign.h"

/* "NAME", or "NAME[1-9]%3" for an array. */
static int set_name(struct job_options *options, const struct foreign_row *row, const char *value)
{
	const char *open = strchr(value, '['), *close = open ? strchr(open, ']') : NULL;

	if (!close)
		return foreign_set(options, "job-name", "%s", value);
	if (foreign_set(options, "job-name", "%.*s", (int)(open - value), value) < 0)
		return -1;
	return foreign_set(options, "array", "%.*s%s", (int)(close - open - 1), open + 1,
			   close + 1);
}

/* "[HOURS:]MINUTES" */
static int set_limit(struct job_options *options, const struct foreign_row *row, const char *value)
{
	return foreign_set(options, "time", "%s%s", value, strchr(value, ':') ? ":00" : "");
}

/* In LSF, %J is the job or its array, and %I is the task's index. */
static int set_file(struct job_options *options, const struct foreign_row *row, const char *value)
{
	AUTO_FREE char *pattern = must_strdup(value);

	for (char *at = pattern; (at = strchr(at, '%')) && at[1]; at += 2)
		if (at[1] == 'J' || at[1] == 'I')
			at[1] = at[1] == 'J' ? 'A' : 'a';
	return foreign_set(options, row->option, "%s", pattern);
}

static const struct foreign_row rows[] = {
	{ "-cwd", .option = "chdir" },
	{ "-e", "error", .translate = set_file },
	{ "-eo", "error", .translate = set_file },
	{ "-H", "hold", .is_flag = true },
	{ "-i", "input", .translate = set_file },
	{ "-J", .translate = set_name },
	{ "-M", "mem-per-cpu", .translate = foreign_size },
	{ "-m", .option = "nodelist" },
	{ "-n", .option = "ntasks" },
	{ "-o", "output", .translate = set_file },
	{ "-oo", "output", .translate = set_file },
	{ "-P", .option = "account" },
	{ "-q", .option = "partition" },
	{ "-r", "requeue", .is_flag = true },
	{ "-rn", "no-requeue", .is_flag = true },
	{ "-u", .option = "mail-user" },
	{ "-W", .translate = set_limit },
	{ "-x", "exclusive", .is_flag = true },
	{ 0 },
};

const struct foreign_scheduler foreign_bsub = { .kind = &bsub_directives, .rows = rows };
