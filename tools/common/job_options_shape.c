/* The options that say which nodes a job gets, and how its tasks lie on them. */
#include <strings.h>

#include "base/cleanup.h"
#include "base/host_file.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/distribution.h"
#include "common/job_options_values.h"

static int read_node_count(const char *text, uint32_t *count)
{
	const char *rest = text;
	uint64_t number;

	if (text_scan_number(&rest, INT32_MAX, &number)) {
		if (*rest && strchr("kKmM", *rest))
			number <<= strchr("kK", *rest++) ? 10 : 20;
		*count = number;
		if (!*rest && number <= INT32_MAX)
			return 0;
	}
	return cli_error("\"%s\" is not a valid node count", text);
}

int job_option_nodes(void *settings, const struct option_row *row, const char *value)
{
	job_desc_msg_t *desc = &((struct job_options *)settings)->desc;
	AUTO_FREE char *least = MUST(strndup(value, strcspn(value, "-")));
	const char *dash = strchr(value, '-');

	if (strpbrk(value, ",:"))
		return job_options_fail(settings, "--nodes with a list of sizes is not supported: "
						  "give one number, or MIN-MAX");
	if (read_node_count(dash && !*least ? "1" : least, &desc->min_nodes) < 0)
		return -1;
	desc->max_nodes = dash ? NO_VAL : desc->min_nodes;
	if (dash && dash[1] && read_node_count(dash + 1, &desc->max_nodes) < 0)
		return -1;
	if (desc->max_nodes < desc->min_nodes)
		return cli_error("Maximum node count %u is less than minimum node count %u",
				 desc->max_nodes, desc->min_nodes);
	if (desc->max_nodes == 0)
		return job_options_fail(settings, "--nodes=0 is not supported: a job needs a node");
	return 0;
}

/* Each level is "*", "N" or "MIN-MAX", of which only the minimum counts. */
int job_option_node_info(void *settings, const struct option_row *row, const char *value)
{
	job_desc_msg_t *desc = &((struct job_options *)settings)->desc;
	uint16_t *const levels[] = { &desc->sockets_per_node, &desc->cores_per_socket,
				     &desc->threads_per_core };
	AUTO_FREE char *copy = must_strdup(value);
	char *rest = copy;

	ARRAY_FOREACH (level, levels) {
		char *word = strsep(&rest, ":");
		uint64_t count = NO_VAL16;

		if (!text_is_empty(word) && !text_equal(word, "*") &&
		    job_option_read_count(settings, row, strsep(&word, "-"), NO_VAL16 - 1, &count) <
			    0)
			return -1;
		**level = count;
	}
	return rest ? job_option_invalid(row) : 0;
}

static const struct hint {
	const char *name;
	uint16_t cores_per_socket, threads_per_core;
} hints[] = {
	{ "compute_bound", NO_VAL16, 1 },
	{ "memory_bound", 1, 1 },
	{ "multithread", NO_VAL16, NO_VAL16 },
	{ "nomultithread", NO_VAL16, 1 },
};

static const struct hint *hint_named(const char *name)
{
	ARRAY_FOREACH (hint, hints)
		if (name && strcasecmp(hint->name, name) == 0)
			return hint;
	return NULL;
}

int job_option_hint(void *settings, const struct option_row *row, const char *value)
{
	struct job_options *options = settings;

	if (text_equal(value, "help")) {
		puts("--hint=compute_bound   use every core, and one thread of each\n"
		     "--hint=memory_bound    use one core of each socket, and one thread of it\n"
		     "--hint=multithread     use every thread of a core\n"
		     "--hint=nomultithread   use one thread of a core");
		_exit(cli_finish(0));
	}
	if (!hint_named(value))
		return job_options_fail(
			options, "unrecognized --hint argument \"%s\", see --hint=help", value);
	options->hint = value;
	return 0;
}

/* A hint yields to an exact request that is at least as strong. */
static void apply_hint(struct job_options *options)
{
	static const char *const rivals[] = { "extra-node-info", "ntasks-per-core",
					      "threads-per-core" };
	const struct hint *hint = hint_named(options->hint);

	ARRAY_FOREACH (rival, rivals)
		if (job_options_source(options, *rival) >= job_options_source(options, "hint"))
			options->hint = NULL;
	if (!options->hint)
		return;
	options->desc.threads_per_core = hint->threads_per_core;
	if (hint->cores_per_socket != NO_VAL16)
		options->desc.cores_per_socket = hint->cores_per_socket;
}

int job_option_distribution(void *settings, const struct option_row *row, const char *value)
{
	enum distribution_verdict verdict =
		distribution_parse(value, &((struct job_options *)settings)->desc);

	if (verdict == DISTRIBUTION_BAD_PLANE)
		cli_error("Invalid plane size or size not specified");
	return verdict == DISTRIBUTION_GOOD ? 0 : job_option_invalid(row);
}

/* Sets *list to the file's hosts, in order and with their repeats. */
static int read_host_file(struct job_options *options, const char *path, char **list)
{
	struct error err;
	AUTO(hostlist) hosts = host_file_read(path, &err);
	SCOPED(buffer) text = { 0 };

	if (!hosts)
		return job_options_fail(options, "%s", err.text);
	hostlist_put(&text, hosts);
	*list = job_options_keep(options, buffer_take_text(&text));
	return 0;
}

/* A list with a slash in it is the name of a file. */
static int resolve_list(struct job_options *options, char **list)
{
	return *list && strchr(*list, '/') ? read_host_file(options, *list, list) : 0;
}

static int find_wanted_hosts(struct job_options *options)
{
	job_desc_msg_t *desc = &options->desc;
	const char *host_file = getenv("SLURM_HOSTFILE");

	if (options->node_file &&
	    job_options_source(options, "nodefile") >= job_options_source(options, "nodelist"))
		return read_host_file(options, options->node_file, &desc->req_nodes);
	if (desc->req_nodes || text_is_empty(host_file))
		return resolve_list(options, &desc->req_nodes);
	desc->task_dist = SLURM_DIST_ARBITRARY;
	return read_host_file(options, host_file, &desc->req_nodes);
}

/* The list names a node for each task. */
static int count_arbitrary_tasks(struct job_options *options)
{
	job_desc_msg_t *desc = &options->desc;
	struct error err;
	AUTO(hostlist) hosts = hostlist_parse(desc->req_nodes, &err);

	if (!hosts)
		return job_options_fail(options, "%s", err.text);
	if (!hostlist_count(hosts))
		return job_options_fail(options, "With Arbitrary distribution you need to specify "
						 "a nodelist or hostfile with the -w option");
	if (desc->num_tasks == NO_VAL)
		desc->num_tasks = hostlist_count(hosts);
	return 0;
}

int job_options_finish_hosts(struct job_options *options)
{
	apply_hint(options);
	if (find_wanted_hosts(options) < 0 || resolve_list(options, &options->desc.exc_nodes) < 0)
		return -1;
	if ((options->desc.task_dist & SLURM_DIST_STATE_BASE) == SLURM_DIST_ARBITRARY)
		return count_arbitrary_tasks(options);
	return 0;
}
