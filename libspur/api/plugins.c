/* The plugins that this host has. */
#include <slurm/spur.h>

#include "api/result.h"
#include "base/text.h"
#include "plugin/loader.h"

static int walk(bool examine, spur_plugin_visitor_t *visit, void *context, struct error *err)
{
	SCOPED(config_source) source = { 0 };
	SCOPED(plugin_files) files = { 0 };

	if (config_locate(&source, NULL, err) < 0)
		return -1;

	AUTO_FREE char *folders = config_read_setting(&source, "PluginDir", err);

	if (!folders)
		return -1;
	if (plugin_files_find(&files, folders) < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (file, &files) {
		struct error why;
		bool is_unfit = examine && plugin_examine(folders, file->type, &why) < 0;

		visit(&(spur_plugin_info_t){ file->type, file->path, is_unfit ? why.text : NULL },
		      context);
	}
	return 0;
}

int spur_walk_plugins(unsigned flags, spur_plugin_visitor_t *visit, void *context)
{
	struct error err;

	if (!visit)
		return FAIL_NULL();
	return result_of(walk(flags & SPUR_PLUGINS_EXAMINE, visit, context, &err), &err);
}
