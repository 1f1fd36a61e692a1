/* The plugins that this host has. */
#include <slurm/spur.h>

#include "api/result.h"
#include "base/text.h"
#include "plugin/loader.h"
#include "plugin/stack.h"

static int walk_stack(const struct config_source *source, const char *folders,
		      spur_plugin_visitor_t *visit, void *context, struct error *err)
{
	AUTO(config) config = config_load(source, CONFIG_CLIENT, err);
	AUTO_FREE char *file = config ? plugstack_path(config) : NULL;
	SCOPED(plugstack) lines = { 0 };

	if (!file)
		return config ? error_code(err, ENOMEM) : -1;
	if (plugstack_read(&lines, file, err) < 0)
		return -1;
	VEC_FOREACH (line, &lines) {
		AUTO_FREE char *type = text_format("spank/%s", basename(line->words.items[0]));
		AUTO_FREE char *path = NULL;
		struct error why;
		bool is_unfit = stack_examine(line, folders, &path, &why) < 0;

		if (!type)
			return error_code(err, ENOMEM);
		visit(&(spur_plugin_info_t){ type, path, is_unfit ? why.text : NULL,
					     line->is_required },
		      context);
	}
	return 0;
}

static int walk(unsigned flags, spur_plugin_visitor_t *visit, void *context, struct error *err)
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
		bool is_unfit = (flags & SPUR_PLUGINS_EXAMINE) &&
				plugin_examine(folders, file->type, &why) < 0;

		visit(&(spur_plugin_info_t){ file->type, file->path, is_unfit ? why.text : NULL },
		      context);
	}
	return flags & SPUR_PLUGINS_SPANK ? walk_stack(&source, folders, visit, context, err) : 0;
}

int spur_walk_plugins(unsigned flags, spur_plugin_visitor_t *visit, void *context)
{
	struct error err;

	if (!visit)
		return FAIL_NULL();
	return result_of(walk(flags, visit, context, &err), &err);
}
