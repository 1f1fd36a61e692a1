#include "image/claim.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "image/utility.h"

#define LOCK_SUFFIX ".lock"

int lock_file(const char *path, int open_flags, int operation)
{
	for (;;) {
		AUTO_CLOSE int fd = open(path, open_flags | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0666);
		struct stat held, named;

		if (fd < 0 || flock(fd, operation) < 0 || fstat(fd, &held) < 0)
			return -1;
		if (lstat(path, &named) == 0 && named.st_ino == held.st_ino)
			return TAKE_FD(fd);
	}
}

static int hold(struct claim *claim, const char *folder, const char *name, int open_flags,
		int operation)
{
	claim->lock_path = path_of("%s/.%s" LOCK_SUFFIX, folder, name);
	claim->work = path_of("%s/.%s.work", folder, name);

	int fd = lock_file(claim->lock_path.text, open_flags, operation);

	claim->lock = MAX(fd, 0);
	return fd < 0 ? -1 : 0;
}

int claim_take(struct claim *claim, const char *folder, const char *name, struct error *err)
{
	claims_sweep(folder);
	if (hold(claim, folder, name, O_CREAT, LOCK_EX) < 0)
		return error_errno(err, "cannot lock %.300s", claim->lock_path.text);
	if (utility_remove_tree(claim->work.text, err) < 0)
		return -1;
	if (mkdir(claim->work.text, 0700) < 0)
		return error_errno(err, "cannot make %.300s", claim->work.text);
	return 0;
}

/* The lock stays for as long as the work folder does, since a sweep looks for locks. */
void claim_clear(struct claim *claim)
{
	struct error ignored;

	if (!claim->lock)
		return;
	if (rmdir(claim->work.text) == 0 || utility_remove_tree(claim->work.text, &ignored) == 0)
		unlink(claim->lock_path.text);
	close(TAKE(claim->lock));
}

void claims_sweep(const char *folder)
{
	DIR *entries = opendir(folder);

	if (!entries)
		return;
	for (const struct dirent *entry; (entry = readdir(entries));) {
		const char *name = text_after(entry->d_name, ".");
		const char *suffix = name ? strrchr(name, '.') : NULL;

		if (!text_equal(suffix, LOCK_SUFFIX))
			continue;

		SCOPED(claim) claim = { 0 };

		hold(&claim, folder, PATH("%.*s", (int)(suffix - name), name), 0,
		     LOCK_EX | LOCK_NB);
	}
	closedir(entries);
}
