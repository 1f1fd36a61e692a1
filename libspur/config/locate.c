/* Which cluster a process belongs to. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "base/text.h"
#include "base/users.h"
#include "config/loader.h"

static const char *const usual_files[] = { SYSCONFDIR "/slurm.conf", "/etc/slurm/slurm.conf" };
static const char configless_cache[] = "/run/slurm/conf";

/* An empty variable counts as unset. */
static const char *variable(const char *name)
{
	return text_or(secure_getenv(name), NULL);
}

/* Something that cannot be examined may be there, and is taken to be. */
static bool may_exist(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

static char *make_absolute(const char *path, struct error *err)
{
	AUTO_FREE char *here = path[0] == '/' ? NULL : getcwd(NULL, 0);
	char *absolute = path[0] == '/' ? strdup(path) :
			 here		? text_format("%s/%s", here, path) :
					  NULL;

	if (!absolute)
		error_errno(err, "cannot find %s", path);
	return absolute;
}

/* Goes one step down from a normal path, in which the root is "". */
static void descend(struct buffer *path, const char *step)
{
	if (text_equal(step, "..") && path->size) {
		buffer_resize(path, strrchr(path->data, '/') - path->data);
	} else if (!text_equal(step, "..") && !text_equal(step, ".")) {
		buffer_printf(path, "/%s", step);

		AUTO_FREE char *real = realpath(buffer_text(path), NULL);

		if (real && !path->failed) {
			buffer_resize(path, 0);
			buffer_puts(path, real[1] ? real : "");
		}
	}
}

char *path_normalise(const char *path, struct error *err)
{
	char *real = realpath(path, NULL);
	AUTO_FREE char *absolute = real ? NULL : make_absolute(path, err);
	SCOPED(buffer) normal = { 0 };

	if (!absolute)
		return real;
	if (strlen(absolute) >= PATH_MAX) {
		error_set(err, ENAMETOOLONG, "the path %.60s... is too long", absolute);
		return NULL;
	}
	for (char *rest, *step = strtok_r(absolute, "/", &rest); step;
	     step = strtok_r(NULL, "/", &rest))
		descend(&normal, step);
	if (!normal.size)
		buffer_putc(&normal, '/');
	if (normal.failed)
		error_code(err, ENOMEM);
	return buffer_take_text(&normal);
}

static int use_file(struct config_source *source, const char *path, const char *named_by,
		    struct error *err)
{
	if (faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) < 0)
		return named_by ?
			       error_errno(err, "cannot read %s, which $%s names", path, named_by) :
			       error_errno(err, "cannot read %s", path);
	source->file = make_absolute(path, err);
	return source->file ? 0 : -1;
}

static int use_home(struct config_source *source, const char *path, struct error *err)
{
	source->home = path_normalise(path, err);
	return source->home ? 0 : -1;
}

static int use_default_home(struct config_source *source, struct error *err)
{
	const char *state = variable("XDG_STATE_HOME"), *home = variable("HOME");
	SCOPED(user) user = { 0 };
	struct utsname machine;

	/* A relative path would give each working folder a cluster of its own. */
	state = state && state[0] == '/' ? state : NULL;
	if (!state && (!home || home[0] != '/')) {
		if (user_by_id(&user, geteuid(), err) < 0)
			return error_wrap(err, "set $SPUR_HOME or $HOME");
		home = user.home;
	}
	uname(&machine);

	AUTO_FREE char *path =
		state ? text_format("%s/spur/%s", state, machine.nodename) :
			text_format("%s/.local/state/spur/%s", home, machine.nodename);

	return path ? use_home(source, path, err) : error_code(err, ENOMEM);
}

static int refuse_configless(const char *sign, struct error *err)
{
	return error_set(err, ENOTSUP,
			 "%s suggests a configless cluster, which Spur cannot join: set $SPUR_CONF "
			 "to its slurm.conf, or $SPUR_HOME to a folder for a personal cluster",
			 sign);
}

int config_locate(struct config_source *source, const char *path, struct error *err)
{
	if (path)
		return use_file(source, path, NULL, err);
	if ((path = variable("SPUR_CONF")))
		return use_file(source, path, "SPUR_CONF", err);
	if ((path = variable("SPUR_HOME")))
		return use_home(source, path, err);
	if ((path = variable("SLURM_CONF")))
		return use_file(source, path, "SLURM_CONF", err);
	ARRAY_FOREACH (file, usual_files)
		if (may_exist(*file))
			return use_file(source, *file, NULL, err);
	if (variable("SLURM_CONF_SERVER"))
		return refuse_configless("$SLURM_CONF_SERVER", err);
	if (may_exist(configless_cache))
		return refuse_configless(configless_cache, err);
	return use_default_home(source, err);
}

void config_source_clear(struct config_source *source)
{
	free(TAKE(source->file));
	free(TAKE(source->home));
}
