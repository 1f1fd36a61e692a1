/* spur plugins: lists the plugins that this host has, and those that the cluster uses. */
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/vec.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/options.h"

enum { EXIT_USAGE = 2 };

static const struct option_table options = {
	.summary = "List the plugins in PluginDir and in plugstack.conf, and say which are in use.",
	.more_help = "It exits with 1 if one that is in use is missing, or would be refused.\n",
};

/* The keys that name plugins, and the kind that each may leave out. */
static const char *const keys[][2] = {
	{ "AccountingStorageType", "accounting_storage" },
	{ "AuthAltTypes", "auth" },
	{ "AuthType", "auth" },
	{ "JobSubmitPlugins", "job_submit" },
	{ "MpiDefault", "mpi" },
	{ "PreemptType", "preempt" },
	{ "PriorityType", "priority" },
	{ "SelectType", "select" },
	{ "TLSType", "tls" },
};

struct listing {
	struct strings wanted; /* and not yet found */
	const char *in_use;    /* the word for those */
	bool has_trouble;
};

static void listing_clear(struct listing *listing)
{
	strings_clear(&listing->wanted);
}

static void note_setting(const char *key, const char *value, void *context)
{
	struct listing *listing = context;
	SCOPED(strings) types = { 0 };

	ARRAY_FOREACH (row, keys) {
		if (!text_equal((*row)[0], key))
			continue;
		must_succeed(strings_split(&types, value, ","));
		VEC_FOREACH (type, &types) {
			const char *name = text_equal(key, "MpiDefault") ? mpi_name_of(*type) :
									   basename(*type);

			if (name && !text_list_has("(null),none,pmi2", name))
				VEC_MUST_ADD(&listing->wanted,
					     MUST(text_format("%s/%s", (*row)[1], name)));
		}
	}
}

/* A controller that runs has loaded what its settings name. */
static int find_wanted(struct listing *listing)
{
	spur_cluster_status_t status;
	bool runs = spur_cluster_status(&status) == 0 && status.running;

	listing->in_use = runs ? "loaded" : "chosen";
	must_succeed(strings_split(&listing->wanted, "hardware/hwloc,loop/libuv,store/lmdb", ","));
	if (runs)
		return spur_walk_settings(note_setting, listing);
	ARRAY_FOREACH (row, keys) {
		AUTO_FREE char *value = spur_local_setting((*row)[0]);

		if (!value)
			return -1;
		note_setting((*row)[0], value, listing);
	}
	return 0;
}

static bool take_wanted(struct listing *listing, const char *type)
{
	VEC_FOREACH (wanted, &listing->wanted) {
		if (text_equal(*wanted, type)) {
			free(*wanted);
			VEC_REMOVE(&listing->wanted, wanted - listing->wanted.items);
			return true;
		}
	}
	return false;
}

static void print_row(const char *type, const char *state, const char *detail)
{
	cli_say("%-30s %-8s %s", type, state, detail);
}

static void show_plugin(const spur_plugin_info_t *plugin, void *context)
{
	struct listing *listing = context;
	bool is_stacked = text_after(plugin->type, "spank/");
	bool is_wanted = is_stacked ? plugin->is_required : take_wanted(listing, plugin->type);

	if (plugin->problem)
		print_row(plugin->type, plugin->path ? "refused" : "missing", plugin->problem);
	else if (is_stacked)
		print_row(plugin->type, is_wanted ? "required" : "optional", plugin->path);
	else
		print_row(plugin->type, is_wanted ? listing->in_use : "found", plugin->path);
	listing->has_trouble |= is_wanted && plugin->problem;
}

static int list_plugins(struct listing *listing)
{
	if (find_wanted(listing) < 0)
		return -1;
	print_row("PLUGIN", "STATE", "FILE");
	if (spur_walk_plugins(SPUR_PLUGINS_EXAMINE | SPUR_PLUGINS_SPANK, show_plugin, listing) < 0)
		return -1;
	VEC_FOREACH (type, &listing->wanted)
		print_row(*type, "missing", "it is not in this host's PluginDir");
	listing->has_trouble |= listing->wanted.count > 0;
	return 0;
}

static int run_plugins(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(listing) listing = { 0 };
	int first = options_parse(&options, argc, argv, NULL);

	if (first < 0)
		return EXIT_USAGE;
	if (first < argc) {
		cli_error("expected no operands");
		return EXIT_USAGE;
	}
	if (list_plugins(&listing) == 0)
		return listing.has_trouble ? EXIT_FAILURE : EXIT_SUCCESS;
	cli_error("%s", spur_last_error().text);
	return EXIT_FAILURE;
}
DEFINE_COMMAND(plugins, .summary = "list the plugins that are found and loaded",
	       .run = run_plugins);
