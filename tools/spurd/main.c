/* spurd, also named slurmd: the agent that runs jobs on a node. */
#include <slurm/spur.h>
#include <string.h>

#include "base/cleanup.h"
#include "common/cli.h"
#include "common/options.h"
#include "spurd/dynamic.h"

struct settings {
	spur_daemon_options_t daemon;
	const char *keys;
	bool describe, dynamic, keeps_container;
};

#define SETS(apply_, member) .apply = (apply_), .offset = offsetof(struct settings, member)

static const struct option_row rows[] = {
	{ "describe", 'C', NULL, "print this machine as a line of slurm.conf, and exit",
	  SETS(option_set_flag, describe) },
	{ "foreground", 'D', NULL, "stay in the foreground, and log to standard error too",
	  SETS(option_set_flag, daemon.foreground) },
	{ "config", 'f', "FILE", "read this configuration",
	  SETS(option_set_text, daemon.config_path) },
	{ "log", 'L', "FILE", "log to this file", SETS(option_set_text, daemon.log_path) },
	{ "node", 'N', "NAME", "serve this node, and not the one named after the host",
	  SETS(option_set_text, daemon.node_name) },
	{ "dynamic", 'Z', NULL, "serve a node that slurm.conf lacks, and create it if need be",
	  SETS(option_set_flag, dynamic) },
	{ "conf", 0, "KEYS", "with -Z, describe the new node, as in 'Features=a Gres=gpu:1'",
	  SETS(option_set_text, keys) },
	{ "verbose", 'v', NULL, "log more; may be repeated", SETS(option_count, daemon.verbosity) },
	{ "keep-container", SETS(option_set_flag, keeps_container) },
};

static const struct option_table table = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.summary = "Run the jobs that the controller gives to a node.",
};

static int describe_machine(void)
{
	AUTO_FREE char *line = spur_describe_machine();

	if (!line)
		return -1;
	puts(line);
	return 0;
}

static int serve(struct settings *settings)
{
	spur_daemon_options_t *daemon = &settings->daemon;
	SCOPED(dynamic_node) node = { 0 };

	if (settings->keeps_container)
		return spur_container_keeper_run();
	if (settings->dynamic) {
		slurm_init(daemon->config_path);
		if (dynamic_node_join(&node, daemon->node_name, settings->keys) < 0)
			return -1;
		slurm_fini();
		daemon->node_name = node.name;
		daemon->node_line = node.line;
	}
	return spur_agent_run(daemon);
}

static int run(int argc, char **argv)
{
	struct settings settings = { 0 };
	int operand = options_parse(&table, argc, argv, &settings);

	if (operand < 0)
		return -1;
	if (operand < argc)
		return cli_error("\"%s\" is not an option: name a node with -N", argv[operand]);
	if (settings.keys && !settings.dynamic)
		return cli_error("--conf describes a node that -Z creates: give both");
	if ((settings.describe ? describe_machine() : serve(&settings)) < 0)
		return cli_error("%s", spur_last_error().text);
	return 0;
}

int main(int argc, char **argv)
{
	cli_name = argc > 0 ? basename(argv[0]) : "spurd";
	return cli_finish(run(argc, argv) < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
}
