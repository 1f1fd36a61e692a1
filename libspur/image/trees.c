#include "image/trees.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/digest.h"
#include "base/text.h"
#include "image/catalog.h"
#include "image/places.h"
#include "image/utility.h"
#include "model/container.h"

#define CACHE ".cache"

enum { LONGEST_IDLE_S = 30 * 24 * 3600 };

/* Folders */

/* In a folder that all may write to, another user could have made it first. */
static bool is_private(const char *folder)
{
	struct stat status;

	return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
	       status.st_uid == geteuid() && !(status.st_mode & (S_IRWXG | S_IRWXO));
}

static bool own_folder_at(int rank, struct path *folder)
{
	if (!place_at(PLACE_OF_CONTAINERS, rank, folder))
		return false;
	*folder = path_of("%s/%u", folder->text, geteuid());
	return is_private(folder->text);
}

#define OWN_FOLDERS_FOREACH(folder)                                                                \
	for (int rank = 0; rank < PLACE_COUNT; rank++)                                             \
		if (own_folder_at(rank, folder))

static int make_own_folder(struct path *folder, struct error *err)
{
	if (place_choose(PLACE_OF_CONTAINERS, folder, err) < 0)
		return -1;
	*folder = path_of("%s/%u", folder->text, geteuid());
	if (mkdir(folder->text, 0700) < 0 && errno != EEXIST)
		return error_errno(err, "cannot make %.300s", folder->text);
	if (!is_private(folder->text))
		return error_set(err, EACCES, "%.300s must be a folder of user %u with mode 700",
				 folder->text, geteuid());
	return 0;
}

static int find_named(const char *name, struct path *folder, struct error *err)
{
	if (container_check_name(name, err) < 0)
		return -1;
	OWN_FOLDERS_FOREACH(folder)
	if (access(PATH("%s/%s/users", folder->text, name), F_OK) == 0)
		return 0;
	return error_set(err, ENOENT, "user %u has no container \"%s\" on this machine", geteuid(),
			 name);
}

/* Making and using */

void tree_clear(struct tree *tree)
{
	if (tree->lock > 0)
		close(TAKE(tree->lock));
}

static bool tree_hold(struct tree *tree, const char *folder, const char *name)
{
	tree->root = path_of("%s/%s/root", folder, name);
	tree->lock = lock_file(PATH("%s/%s/users", folder, name), 0, LOCK_SH);
	if (tree->lock >= 0)
		futimens(tree->lock, NULL);
	return tree->lock >= 0;
}

/* The queues are small, since they count against the job's memory. A device is no failure. */
static int unpack(const struct claim *claim, const char *image, int fd, struct error *err)
{
	struct utility unpacker = {
		WORDS_OF("unsquashfs", "-quiet", "-no-progress", "-no-xattrs", "-no-exit-code",
			 "-data-queue", "16", "-frag-queue", "16", "-dest", "root",
			 "/proc/self/fd/0"),
		claim->work.text,
		.input = fd,
		.kept = claim->lock,
		.guise = GUISE_PLAIN,
	};
	AUTO_CLOSE int work = open(claim->work.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (utility_run(&unpacker, err) < 0)
		return error_wrap(err, "cannot unpack %.150s", image);
	if (symlinkat(image, work, "image") < 0 || mknodat(work, "users", S_IFREG | 0600, 0) < 0 ||
	    syncfs(work) < 0)
		return error_errno(err, "cannot write to %.300s", claim->work.text);
	return 0;
}

static int tree_make(struct tree *tree, const char *folder, const char *name, const char *image,
		     int fd, struct error *err)
{
	SCOPED(claim) claim = { 0 };

	if (claim_take(&claim, folder, name, err) < 0)
		return -1;
	if (tree_hold(tree, folder, name))
		return 0;
	if (unpack(&claim, image, fd, err) < 0)
		return -1;
	if (rename(claim.work.text, PATH("%s/%s", folder, name)) < 0 ||
	    !tree_hold(tree, folder, name))
		return error_errno(err, "cannot make %.200s/%s", folder, name);
	return 0;
}

int tree_open_named(struct tree *tree, const char *name, const char *image, struct error *err)
{
	struct path folder, path;

	if (find_named(name, &folder, err) == 0)
		return tree_hold(tree, folder.text, name) ?
			       0 :
			       error_errno(err, "cannot lock the container %s", name);
	if (!image || err->code != ENOENT || image_find(image, &path, err) < 0)
		return -1;

	AUTO_CLOSE int fd = image_open(path.text, err);

	if (fd < 0 || make_own_folder(&folder, err) < 0)
		return -1;
	return tree_make(tree, folder.text, name, path.text, fd, err);
}

/* It changes whenever the file does, and costs no reading. */
static struct path key_of(const char *image, const struct stat *status)
{
	struct path facts = path_of("%ju %jd %jd.%ld %s", (uintmax_t)status->st_ino,
				    (intmax_t)status->st_size, (intmax_t)status->st_mtime,
				    status->st_mtim.tv_nsec, image);
	struct digest digest = digest_of((struct span){ facts.text, strlen(facts.text) });
	uint64_t halves[2];

	memcpy(halves, digest.bytes, sizeof(halves));
	return path_of("%016" PRIx64 "%016" PRIx64, halves[0], halves[1]);
}

int tree_open_cached(struct tree *tree, const char *image, struct error *err)
{
	struct path path, folder;
	struct stat status;
	AUTO_CLOSE int fd = image_find(image, &path, err) < 0 ? -1 : image_open(path.text, err);

	if (fd < 0 || make_own_folder(&folder, err) < 0)
		return -1;
	folder = path_of("%s/" CACHE, folder.text);
	if (fstat(fd, &status) < 0 || (mkdir(folder.text, 0700) < 0 && errno != EEXIST))
		return error_errno(err, "cannot make %.300s", folder.text);

	struct path key = key_of(path.text, &status);

	if (tree_hold(tree, folder.text, key.text))
		return 0;
	trees_prune();
	return tree_make(tree, folder.text, key.text, path.text, fd, err);
}

/* Listing and removing */

static int tree_remove(const char *folder, const char *name, struct error *err)
{
	SCOPED(claim) claim = { 0 };

	if (claim_take(&claim, folder, name, err) < 0)
		return -1;

	AUTO_CLOSE int lock = lock_file(PATH("%s/%s/users", folder, name), 0, LOCK_EX | LOCK_NB);

	if (lock < 0 && errno == EWOULDBLOCK)
		return error_set(err, EBUSY, "a job is using the container %s", name);
	if (lock < 0 || rename(PATH("%s/%s", folder, name), claim.work.text) < 0)
		return error_errno(err, "cannot remove %.200s/%s", folder, name);
	close(TAKE_FD(lock));
	return utility_remove_tree(claim.work.text, err);
}

int tree_remove_named(const char *name, struct error *err)
{
	struct path folder;

	return find_named(name, &folder, err) < 0 ? -1 : tree_remove(folder.text, name, err);
}

static int walk_folder(const char *folder, tree_visitor *visit, void *context)
{
	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, NULL, alphasort), stop = 0;
	struct stat users;

	for (int i = 0; i < count; free(entries[i++])) {
		const char *name = entries[i]->d_name;

		if (!stop && *name != '.' && stat(PATH("%s/%s/users", folder, name), &users) == 0)
			stop = visit(name, PATH("%s/%s/root", folder, name), users.st_mtime,
				     context);
	}
	free(entries);
	return stop;
}

int trees_walk(tree_visitor *visit, void *context)
{
	struct path folder;
	int stop = 0;

	OWN_FOLDERS_FOREACH(&folder)
	stop = stop ?: walk_folder(folder.text, visit, context);
	return stop;
}

void trees_sweep(void)
{
	struct path folder;

	OWN_FOLDERS_FOREACH(&folder)
	{
		claims_sweep(folder.text);
		claims_sweep(PATH("%s/" CACHE, folder.text));
	}
}

static int prune(const char *key, const char *root, time_t use_time, void *cache)
{
	struct path image = { "" };
	struct error ignored;
	struct stat status;

	if (readlink(PATH("%s/%s/image", (char *)cache, key), image.text, PATH_MAX) < 0 ||
	    stat(image.text, &status) < 0 || !text_equal(key_of(image.text, &status).text, key) ||
	    time(NULL) - use_time > LONGEST_IDLE_S)
		tree_remove(cache, key, &ignored);
	return 0;
}

void trees_prune(void)
{
	struct path folder;

	OWN_FOLDERS_FOREACH(&folder)
	{
		folder = path_of("%s/" CACHE, folder.text);
		walk_folder(folder.text, prune, folder.text);
	}
}
