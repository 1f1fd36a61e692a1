/* Loads plugins with libltdl, and checks that each is what was asked for. Any thread may. */
#pragma once
#include <slurm/spur_plugin.h>

#include "base/cleanup.h"
#include "base/error.h"
#include "config/config.h"

struct plugin {
	const void *ops; /* the kind's table, with every function that the kind requires */
	void *state;
	const struct spur_plugin *descriptor;
	struct lt__handle *library;
};

/*
 * Loads and starts a plugin such as "select/cons_tres" from the first of the colon-separated
 * folders that has it. The caller owns the result. On failure, returns NULL and fills err.
 */
struct plugin *plugin_load(const char *folders, const char *type, struct error *err);
/* The same from PluginDir, and it is shown the settings. */
struct plugin *plugin_load_configured(const struct config *config, const char *type,
				      struct error *err);
void plugin_unload(struct plugin *plugin);
DEFINE_CLEANUP(plugin, plugin_unload);
