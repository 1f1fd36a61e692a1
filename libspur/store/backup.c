#include "store/backup.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "store/file.h"

static int copy_into(int fd, const char *source, struct error *err)
{
	MDB_env *env = NULL;
	int code = store_file_map(&env, source, MDB_RDONLY);

	/* The controller may have grown the file since it was mapped. A size of 0 follows it. */
	while ((!code || code == MDB_MAP_RESIZED) && !(code = lmdb->env_set_mapsize(env, 0)) &&
	       (code = lmdb->env_copyfd(env, fd)) == MDB_MAP_RESIZED)
		continue;
	lmdb->env_close(env);
	if (store_file_check(code, "copy the store", err) < 0)
		return error_wrap(err, "%s", source);
	return fsync(fd) < 0 ? error_errno(err, "cannot sync the copy") : 0;
}

static int publish(char *draft, const char *path, struct error *err)
{
	if (link(draft, path) < 0)
		return error_errno(err, "cannot make %s", path);

	AUTO_FREE char *name = strdup(path);
	AUTO_CLOSE int folder = name ? open(dirname(name), O_RDONLY | O_CLOEXEC) : -1;

	return folder < 0 || fsync(folder) < 0 ? error_errno(err, "cannot sync %s", path) : 0;
}

int store_back_up(const char *folder, const char *path, struct error *err)
{
	AUTO_FREE char *source = text_format("%s/spur.mdb", folder);
	AUTO_FREE char *draft = text_format("%s.XXXXXX", path);

	if (!source || !draft)
		return error_code(err, ENOMEM);
	if (access(source, R_OK) < 0)
		return error_errno(
			err, "cannot read %s, which needs the controller's host and user", source);
	if (access(path, F_OK) == 0)
		return error_set(err, EEXIST, "%s exists already", path);

	AUTO_CLOSE int fd = mkostemp(draft, O_CLOEXEC);

	if (fd < 0)
		return error_errno(err, "cannot make %s", path);

	int status = copy_into(fd, source, err) < 0 ? -1 : publish(draft, path, err);

	unlink(draft);
	return status;
}
