/* Loads plugins, and checks that each is what was asked for. Any thread may. */
#pragma once
#include <slurm/spur_plugin.h>

#include "base/cleanup.h"
#include "base/error.h"
#include "config/config.h"

struct plugin {
	const void *ops; /* the kind's table, with every function that the kind requires */
	void *state;
	const struct spur_plugin *descriptor;
	void *library;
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

/* Checks a plugin as loading it would, and does not start it. */
int plugin_examine(const char *folders, const char *type, struct error *err);

/*
 * Returns a handle for dlclose, or NULL. It refuses a file that others than its owner could change
 * or replace. The path is a real one.
 */
void *plugin_open_file(const char *path, struct error *err);

struct plugin_file {
	char *type, *path;
};

struct plugin_files {
	VEC_MEMBERS(struct plugin_file);
};

/* Fills an empty list, by type, with the file that each type would load. -1 if out of memory. */
int plugin_files_find(struct plugin_files *files, const char *folders);
void plugin_files_clear(struct plugin_files *files);
