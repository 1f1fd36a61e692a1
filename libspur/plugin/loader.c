#include "plugin/loader.h"

#include <dlfcn.h>
#include <glob.h>
#include <gnu/lib-names.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "base/vec.h"
#include "plugin/lmdb_calls.h"
#include "plugin/raft_calls.h"
#include "plugin/uv_calls.h"

/* A kind's table opens with its size, and the functions that it must have come next. */
struct any_ops {
	size_t size;
	void (*functions[])(void);
};

static const struct kind {
	const char *name;
	size_t least_size;    /* as of the first release of this ABI */
	size_t last_required; /* the index of a function */
} kinds[] = {
	{ "accounting_storage", offsetof(struct spur_accounting_ops, amend_run), 7 },
	{ "auth", sizeof(struct spur_auth_ops), 1 },
	{ "hardware", sizeof(struct spur_hardware_ops), 1 },
	{ "http", sizeof(struct spur_http_ops), 1 },
	{ "job_submit", sizeof(struct spur_job_submit_ops) },
	{ "loop", sizeof(struct uv_calls) },
	{ "mpi", sizeof(struct spur_mpi_ops), 4 },
	{ "preempt", sizeof(struct spur_preempt_ops) },
	{ "priority", sizeof(struct spur_priority_ops) },
	{ "replication", sizeof(struct raft_calls) },
	{ "select", sizeof(struct spur_select_ops) },
	{ "store", sizeof(struct lmdb_calls) },
	{ "tls", sizeof(struct spur_tls_ops), 7 },
};

static const struct kind *kind_of(const char *type, const char **name)
{
	ARRAY_FOREACH (kind, kinds) {
		const char *rest = text_after(type, kind->name);

		if (rest && rest[0] == '/' && rest[1] && !strchr(rest + 1, '/')) {
			*name = rest + 1;
			return kind;
		}
	}
	return NULL;
}

static bool has_type(const struct plugin_files *files, const char *type)
{
	VEC_FOREACH (file, files)
		if (text_equal(file->type, type))
			return true;
	return false;
}

static int add_file(struct plugin_files *files, const struct kind *kind, const char *path)
{
	const char *name = basename(path) + strlen(kind->name) + 1;
	AUTO_FREE char *type =
		text_format("%s/%.*s", kind->name, (int)(strlen(name) - strlen(".so")), name);

	if (type && has_type(files, type))
		return 0;

	struct plugin_file *file = type ? VEC_PUSH(files) : NULL;

	if (file)
		*file = (struct plugin_file){ TAKE(type), strdup(path) };
	return file && file->path ? 0 : -1;
}

static int add_files(struct plugin_files *files, const struct strings *folders,
		     const struct kind *kind)
{
	int status = 0;

	VEC_FOREACH (folder, folders) {
		AUTO_FREE char *pattern = text_format("%s/%s_*.so", *folder, kind->name);
		glob_t found = { 0 };

		if (!pattern || glob(pattern, 0, NULL, &found) == GLOB_NOSPACE)
			status = -1;
		for (size_t i = 0; i < found.gl_pathc; i++)
			status |= add_file(files, kind, found.gl_pathv[i]);
		globfree(&found);
	}
	return status;
}

static int compare_types(const void *a, const void *b)
{
	return strcmp(((const struct plugin_file *)a)->type, ((const struct plugin_file *)b)->type);
}

int plugin_files_find(struct plugin_files *files, const char *folder_list)
{
	SCOPED(strings) folders = { 0 };
	int status = strings_split(&folders, folder_list, ":");

	ARRAY_FOREACH (kind, kinds)
		status |= add_files(files, &folders, kind);
	VEC_SORT(files, compare_types);
	return status;
}

void plugin_files_clear(struct plugin_files *files)
{
	VEC_FOREACH (file, files) {
		free(file->type);
		free(file->path);
	}
	vec_release(files);
}

static void put_available(struct buffer *out, const struct strings *folders,
			  const struct kind *kind)
{
	SCOPED(plugin_files) files = { 0 };

	add_files(&files, folders, kind);
	VEC_FOREACH (file, &files)
		buffer_printf(out, "%s%s", out->size ? ", " : "", file->type);
}

/* The result is absolute, so that dlopen searches nowhere else. */
static char *find_file(const char *folder_list, const struct kind *kind, const char *name,
		       struct error *err)
{
	SCOPED(strings) folders = { 0 };
	SCOPED(buffer) available = { 0 };

	strings_split(&folders, folder_list, ":");
	VEC_FOREACH (folder, &folders) {
		AUTO_FREE char *path = text_format("%s/%s_%s.so", *folder, kind->name, name);
		char *real = path ? realpath(path, NULL) : NULL;

		if (real)
			return real;
	}
	put_available(&available, &folders, kind);
	error_set(err, ESLURM_PLUGIN_NOTFOUND, "there is no plugin %s/%s in %s; it has %s",
		  kind->name, name, text_or(folder_list, "PluginDir"),
		  text_or(available.data, "none of that kind"));
	return NULL;
}

/* A group with its owner's number is that user's own, which a umask of 002 lets write. */
static int check_access(const char *path, struct error *err)
{
	AUTO_FREE char *folder = strndup(path, basename(path) - path);
	struct stat of_file, of_folder;

	if (!folder || stat(path, &of_file) < 0 || stat(folder, &of_folder) < 0)
		return error_errno(err, "cannot read %s", path);
	if (of_file.st_mode & S_IWOTH)
		return error_set(err, ESLURM_PLUGIN_ACCESS_ERROR,
				 "anyone can write to %s: run chmod o-w on it", path);
	if ((of_file.st_mode & S_IWGRP) && of_file.st_gid != of_file.st_uid)
		return error_set(err, ESLURM_PLUGIN_ACCESS_ERROR,
				 "a group can write to %s: run chmod g-w on it", path);
	if ((of_folder.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH)
		return error_set(err, ESLURM_PLUGIN_ACCESS_ERROR,
				 "anyone can replace %s: run chmod o-w on its folder", path);
	return 0;
}

/* Binding is lazy, since a plugin may name functions that only one of its contexts calls. */
void *plugin_open_file(const char *path, struct error *err)
{
	if (check_access(path, err) < 0)
		return NULL;
	/* Plugins that were written for Slurm find libm there, and many do not link it. */
	dlopen(LIBM_SO, RTLD_LAZY | RTLD_GLOBAL);

	void *library = dlopen(path, RTLD_LAZY);

	if (!library)
		error_set(err, ESLURM_PLUGIN_DLOPEN_FAILED, "cannot load %s: %s", path, dlerror());
	return library;
}

static int open_library(struct plugin *plugin, const char *path, struct error *err)
{
	if (!(plugin->library = plugin_open_file(path, err)))
		return -1;
	if (!(plugin->descriptor = dlsym(plugin->library, "spur_plugin")))
		return error_set(err, ESLURM_PLUGIN_MISSING_NAME,
				 "%s is not a Spur plugin: it does not export spur_plugin", path);
	return 0;
}

static bool is_complete(const struct any_ops *ops, const struct kind *kind)
{
	bool complete = ops && ops->size >= kind->least_size;

	for (size_t i = 0; complete && i <= kind->last_required; i++)
		complete = ops->functions[i];
	return complete;
}

static int check_descriptor(const struct spur_plugin *descriptor, const struct kind *kind,
			    const char *name, struct error *err)
{
	if (descriptor->abi != SPUR_PLUGIN_ABI)
		return error_set(err, ESLURM_PLUGIN_BAD_VERSION,
				 "it has plugin ABI %u and Spur needs %u: build it again",
				 descriptor->abi, SPUR_PLUGIN_ABI);
	if (!text_equal(descriptor->kind, kind->name) || !text_equal(descriptor->name, name))
		return error_set(err, ESLURM_PLUGIN_INVALID, "it calls itself %s/%s, not %s/%s",
				 text_or(descriptor->kind, ""), text_or(descriptor->name, ""),
				 kind->name, name);
	if (!is_complete(descriptor->ops, kind))
		return error_set(err, ESLURM_PLUGIN_INCOMPLETE,
				 "its table of functions is incomplete");
	return 0;
}

static int start(struct plugin *plugin, struct error *err)
{
	int failure = plugin->descriptor->start ? plugin->descriptor->start(&plugin->state) : 0;

	if (failure)
		return error_set(err, ESLURM_PLUGIN_INIT_FAILED, "it did not start: %s",
				 slurm_strerror(failure));
	plugin->ops = plugin->descriptor->ops;
	return 0;
}

static struct plugin *load(const char *folders, const char *type, bool starts, struct error *err)
{
	const char *name;
	const struct kind *kind = kind_of(type, &name);

	if (!kind) {
		error_set(err, ESLURM_PLUGIN_NOTFOUND, "\"%s\" is not KIND/NAME of a plugin", type);
		return NULL;
	}

	AUTO_FREE char *path = find_file(folders, kind, name, err);
	AUTO(plugin) plugin = path ? calloc(1, sizeof(*plugin)) : NULL;

	if (path && !plugin)
		error_code(err, ENOMEM);
	if (!plugin || open_library(plugin, path, err) < 0)
		return NULL;
	if (check_descriptor(plugin->descriptor, kind, name, err) < 0 ||
	    (starts && start(plugin, err) < 0)) {
		error_wrap(err, "cannot use %s", path);
		return NULL;
	}
	return TAKE(plugin);
}

struct plugin *plugin_load(const char *folders, const char *type, struct error *err)
{
	return load(folders, type, true, err);
}

int plugin_examine(const char *folders, const char *type, struct error *err)
{
	AUTO(plugin) plugin = load(folders, type, false, err);

	return plugin ? 0 : -1;
}

struct configuring {
	const struct plugin *plugin;
	struct error *err;
	int status;
};

static void show_setting(const char *key, const char *value, void *context)
{
	struct configuring *configuring = context;
	const struct plugin *plugin = configuring->plugin;
	struct spur_fault fault = { 0 };

	if (!text_equal(value, "(null)") &&
	    plugin->descriptor->configure(plugin->state, key, value, &fault) < 0)
		configuring->status = error_set(configuring->err, EINVAL, "%s=%.100s: %.255s", key,
						value, fault.text);
}

struct plugin *plugin_load_configured(const struct config *config, const char *type,
				      struct error *err)
{
	AUTO(plugin) plugin = plugin_load(config->plugin_dir, type, err);
	struct configuring configuring = { plugin, err };

	if (plugin && plugin->descriptor->configure)
		config_walk_settings(config, show_setting, &configuring);
	return configuring.status < 0 ? NULL : TAKE(plugin);
}

void plugin_unload(struct plugin *plugin)
{
	if (!plugin)
		return;
	if (plugin->ops && plugin->descriptor->stop)
		plugin->descriptor->stop(plugin->state);
	if (plugin->library)
		dlclose(plugin->library);
	free(plugin);
}
