/* The #PBS lines of TORQUE and PBS Professional. */
#include "base/cleanup.h"
#include "base/text.h"
#include "sbatch/foreign.h"

/* Applies each "NAME=VALUE" of a list. */
static int apply_list(struct job_options *options, const struct foreign_row *rows, const char *list,
		      const char *separator)
{
	SCOPED(strings) items = { 0 };

	must_succeed(strings_split(&items, list, separator));
	VEC_FOREACH (item, &items) {
		char *value = *item;
		const char *name = strsep(&value, "=");

		if (foreign_apply_named(options, rows, name, value) < 0)
			return -1;
	}
	return 0;
}

/* A bare number counts seconds. */
static int set_walltime(struct job_options *options, const struct foreign_row *row,
			const char *value)
{
	return foreign_set(options, "time", "%s%s", strchr(value, ':') ? "" : "0:", value);
}

static const struct foreign_row chunk_rows[] = {
	{ "gpus", .option = "gpus-per-node" },	     { "mem", "mem", .translate = foreign_size },
	{ "mpiprocs", .option = "ntasks-per-node" }, { "ncpus", .option = "mincpus" },
	{ "ngpus", .option = "gpus-per-node" },	     { "ompthreads", .option = "cpus-per-task" },
	{ "ppn", .option = "ntasks-per-node" },	     { 0 },
};

/* The tasks of a chunk share its CPUs. */
static int divide_cpus(struct job_options *options)
{
	const job_desc_msg_t *desc = &options->desc;

	if (desc->pn_min_cpus == NO_VAL16 || desc->ntasks_per_node == NO_VAL16 ||
	    desc->cpus_per_task != NO_VAL16 || desc->pn_min_cpus % desc->ntasks_per_node)
		return 0;
	return foreign_set(options, "cpus-per-task", "%d",
			   desc->pn_min_cpus / desc->ntasks_per_node);
}

/* "2:ppn=4", "n1:ppn=4" or "2:ncpus=8:mem=4gb". Nodes that differ, joined by +, are refused. */
static int set_nodes(struct job_options *options, const struct foreign_row *row, const char *value)
{
	AUTO_FREE char *first = MUST(strndup(value, strcspn(value, ":")));
	const char *rest = strchr(first, '=') ? value : value + strlen(first);
	bool is_count = text_to_number(first, UINT32_MAX, &(uint64_t){ 0 });

	if (strchr(value, '+'))
		return foreign_refuse(options, row, value);
	if (rest != value && foreign_set(options, is_count ? "nodes" : "nodelist", "%s", first) < 0)
		return -1;
	return apply_list(options, chunk_rows, rest, ":") < 0 ? -1 : divide_cpus(options);
}

/* A chunk is a node, so chunks are always scattered. */
static int set_place(struct job_options *options, const struct foreign_row *row, const char *value)
{
	static const struct foreign_row rows[] = {
		{ "excl", "exclusive", .is_flag = true },
		{ "exclhost", "exclusive", .is_flag = true },
		{ "free", .is_flag = true },
		{ "scatter", .is_flag = true },
		{ "shared", .is_flag = true },
		{ 0 },
	};

	return apply_list(options, rows, value, ":");
}

static int set_resources(struct job_options *options, const struct foreign_row *row,
			 const char *value)
{
	static const struct foreign_row rows[] = {
		{ "feature", .option = "constraint" },
		{ "file", "tmp", .translate = foreign_size },
		{ "mem", "mem", .translate = foreign_size },
		{ "naccelerators", .option = "gpus-per-node" },
		{ "ncpus", .option = "mincpus" },
		{ "ngpus", .option = "gpus-per-node" },
		{ "nice", .option = "nice" },
		{ "nodes", .translate = set_nodes },
		{ "place", .translate = set_place },
		{ "pmem", "mem-per-cpu", .translate = foreign_size },
		{ "procs", .option = "ntasks" },
		{ "qos", .option = "qos" },
		{ "select", .translate = set_nodes },
		{ "walltime", .translate = set_walltime },
		{ 0 },
	};

	return apply_list(options, rows, value, ",");
}

static int set_attribute(struct job_options *options, const struct foreign_row *row,
			 const char *value)
{
	const char *dependency = text_after(value, "depend=");

	return dependency ? foreign_set(options, "dependency", "%s", dependency) :
			    foreign_refuse(options, row, value);
}

static int set_mail(struct job_options *options, const struct foreign_row *row, const char *value)
{
	if (value[strspn(value, "aben")])
		return foreign_refuse(options, row, value);
	return foreign_set(options, "mail-type", "NONE%s%s%s", strchr(value, 'a') ? ",FAIL" : "",
			   strchr(value, 'b') ? ",BEGIN" : "", strchr(value, 'e') ? ",END" : "");
}

static int set_rerun(struct job_options *options, const struct foreign_row *row, const char *value)
{
	if (!text_equal(value, "y") && !text_equal(value, "n"))
		return foreign_refuse(options, row, value);
	return job_options_set(options, FROM_SCRIPT, *value == 'y' ? "requeue" : "no-requeue",
			       NULL);
}

/* Errors join the output unless -e names a file for them. */
static int check_join(struct job_options *options, const struct foreign_row *row, const char *value)
{
	return text_list_has("oe,eo,n", value) ? 0 : foreign_refuse(options, row, value);
}

/* Variables add to the whole environment, as they do with -V. */
static int add_variables(struct job_options *options, const struct foreign_row *row,
			 const char *value)
{
	return foreign_set(options, "export", "%s,%s", text_or(options->export, "ALL"), value);
}

/* A higher priority is a lower nice value. */
static int set_priority(struct job_options *options, const struct foreign_row *row,
			const char *value)
{
	return foreign_set(options, "nice", "%s%s", *value == '-' ? "" : "-",
			   value + (*value == '-' || *value == '+'));
}

/* "hhmm", or "CCYYMMDDhhmm", either with ".SS" or without. */
static int set_start(struct job_options *options, const struct foreign_row *row, const char *value)
{
	size_t digits = strspn(value, "0123456789");
	const char *seconds = value[digits] == '.' ? value + digits + 1 : "00";

	if (digits == 4)
		return foreign_set(options, "begin", "%.2s:%.2s:%s", value, value + 2, seconds);
	if (digits == 12)
		return foreign_set(options, "begin", "%.4s-%.2s-%.2sT%.2s:%.2s:%s", value,
				   value + 4, value + 6, value + 8, value + 10, seconds);
	return foreign_refuse(options, row, value);
}

static const struct foreign_row option_rows[] = {
	{ "-A", .option = "account" },
	{ "-a", .translate = set_start },
	{ "-d", .option = "chdir" },
	{ "-e", .option = "error" },
	{ "-h", "hold", .is_flag = true },
	{ "-J", .option = "array" },
	{ "-j", .translate = check_join },
	{ "-k", .option = NULL }, /* Output is always written in place, and kept. */
	{ "-l", .translate = set_resources },
	{ "-M", .option = "mail-user" },
	{ "-m", .translate = set_mail },
	{ "-N", .option = "job-name" },
	{ "-o", .option = "output" },
	{ "-P", .option = "account" },
	{ "-p", .translate = set_priority },
	{ "-q", .option = "partition" },
	{ "-r", .translate = set_rerun },
	{ "-S", .option = NULL }, /* The #! line names the shell. */
	{ "-t", .option = "array" },
	{ "-V", .is_flag = true },
	{ "-v", .translate = add_variables },
	{ "-W", .translate = set_attribute },
	{ "-w", .option = "chdir" },
	{ "-z", "quiet", .is_flag = true },
	{ 0 },
};

const struct foreign_scheduler foreign_pbs = { &pbs_directives, option_rows, .joins_values = true };
