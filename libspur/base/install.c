#include "base/install.h"

#include <dlfcn.h>
#include <libgen.h>
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"

static char *beside_library(const char *folder, const char *name)
{
	static const char anchor;
	Dl_info library;

	if (!dladdr(&anchor, &library))
		return NULL;

	AUTO_FREE char *file = realpath(library.dli_fname, NULL);

	return file ? text_format("%s/%s%s%s", dirname(file), folder, *folder ? "/" : "", name) :
		      NULL;
}

char *install_plugin_folder(void)
{
	return beside_library("", "spur");
}

char *install_daemon_path(const char *name)
{
	return beside_library(SBINDIR_FROM_LIBDIR, name);
}

char *install_command_path(const char *name)
{
	AUTO_FREE char *path = beside_library(BINDIR_FROM_LIBDIR, name);

	return path ? realpath(path, NULL) : NULL;
}

const char *spur_version(void)
{
	return PACKAGE_VERSION;
}
