/* The calls on images and named containers, which involve no controller. */
#include <dirent.h>
#include <libgen.h>
#include <slurm/spur.h>
#include <string.h>
#include <sys/stat.h>

#include "api/result.h"
#include "base/cleanup.h"
#include "image/catalog.h"
#include "image/places.h"
#include "image/reference.h"
#include "image/trees.h"

static char *path_result(int status, const struct path *path, struct error *err)
{
	char *copy = status < 0 ? NULL : strdup(path->text);

	if (!copy)
		result_of(status < 0 ? -1 : error_code(err, ENOMEM), err);
	return copy;
}

static int check_given(const char *text, struct error *err)
{
	return text ? 0 : error_set(err, EINVAL, "a name is needed, and not NULL");
}

char *spur_image_find(const char *name)
{
	struct path image;
	struct error err;

	return path_result(check_given(name, &err) ?: image_find(name, &image, &err), &image, &err);
}

char *spur_image_import(const char *source, const char *name, int progress_fd)
{
	struct path image;
	struct error err;
	int status = check_given(source, &err);

	if (status == 0 && (status = image_import(source, name, progress_fd, &image, &err)) < 0)
		error_wrap(&err, "cannot import %.100s", source);
	if (status > 0)
		progress_say(progress_fd, "%s is up to date", source);
	return path_result(status, &image, &err);
}

static int choose_destination(const char *name, const char *path, struct path *image,
			      struct error *err)
{
	struct path folder, file;
	struct stat status;

	if (!path) {
		if (image_file_name(name, &file, err) < 0 ||
		    place_choose(PLACE_OF_IMAGES, &folder, err) < 0)
			return -1;
		*image = path_of("%s/%s", folder.text, file.text);
		return 0;
	}
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return error_set(err, EEXIST, "%.300s is not an ordinary file", path);
	file = path_of("%s", path);
	if (!realpath(dirname(file.text), folder.text))
		return error_errno(err, "cannot write %.300s", path);
	file = path_of("%s", path);
	*image = path_of("%s/%s", folder.text, basename(file.text));
	return 0;
}

static int export(const char *name, const char *path, int progress, struct path *image,
		  struct error *err)
{
	SCOPED(tree) tree = { 0 };
	SCOPED(claim) claim = { 0 };

	if (check_given(name, err) < 0 || tree_open_named(&tree, name, NULL, err) < 0 ||
	    choose_destination(name, path, image, err) < 0)
		return -1;

	struct path folder = *image;
	char *slash = strrchr(folder.text, '/');

	*slash = '\0';
	if (claim_take(&claim, folder.text, slash + 1, err) < 0)
		return -1;
	return image_pack(tree.root.text, true, &claim, image->text, progress, err);
}

char *spur_container_export(const char *name, const char *path, int progress_fd)
{
	struct path image;
	struct error err;

	return path_result(export(name, path, progress_fd, &image, &err), &image, &err);
}

int spur_image_remove(const char *name)
{
	struct path image;
	struct error err;

	if (check_given(name, &err) < 0)
		return error_publish(&err);
	if (*name == '/' || *name == '.')
		return FAIL_SAYING(EINVAL, "%.300s is a path, and not a stored image's name", name);
	if (image_find_stored(name, &image, &err) < 0)
		return error_publish(&err);
	if (unlink(image.text) < 0)
		return result_of(error_errno(&err, "cannot remove %.300s", image.text), &err);
	trees_prune();
	return 0;
}

int spur_container_remove(const char *name)
{
	struct error err;

	return result_of(check_given(name, &err) ?: tree_remove_named(name, &err), &err);
}

struct walk {
	spur_image_visitor_t *visit;
	void *context;
};

static int walk_folder(const char *folder, const struct walk *walk)
{
	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, NULL, alphasort), stop = 0;

	for (int i = 0; i < count; free(entries[i++])) {
		struct path name, path = path_of("%s/%s", folder, entries[i]->d_name);
		struct stat status;

		if (!stop && image_name_of_file(entries[i]->d_name, &name) &&
		    stat(path.text, &status) == 0 && S_ISREG(status.st_mode))
			stop = walk->visit(&(spur_image_info_t){ name.text, path.text,
								 status.st_size, status.st_mtime },
					   walk->context);
	}
	free(entries);
	return stop;
}

int spur_walk_images(spur_image_visitor_t *visit, void *context)
{
	struct path folders[PLACE_COUNT] = { 0 };

	if (!visit)
		return FAIL_NULL();
	for (int rank = 0; rank < PLACE_COUNT; rank++)
		if (place_at(PLACE_OF_IMAGES, rank, &folders[rank]) &&
		    (rank == 0 || strcmp(folders[rank].text, folders[0].text) != 0) &&
		    walk_folder(folders[rank].text, &(struct walk){ visit, context }) != 0)
			return FAIL(ECANCELED);
	return 0;
}

static int visit_tree(const char *name, const char *root, time_t use_time, void *context)
{
	const struct walk *walk = context;

	return walk->visit(&(spur_image_info_t){ name, root, .time = use_time }, walk->context);
}

int spur_walk_containers(spur_image_visitor_t *visit, void *context)
{
	if (!visit)
		return FAIL_NULL();
	return trees_walk(visit_tree, &(struct walk){ visit, context }) ? FAIL(ECANCELED) : 0;
}
