/* From the container that a user asks for to the text that a job or a step carries. */
#include "model/container.h"

#include <slurm/spur.h>

#include "api/result.h"
#include "base/text.h"
#include "config/config.h"
#include "image/catalog.h"
#include "image/places.h"
#include "image/trees.h"
#include "image/userns.h"
#include "image/utility.h"

static int add_mount(struct strings *mounts, const char *mount, struct error *err)
{
	struct path here = { "" };

	if (*mount == '/' || *mount == ':' || !*mount)
		return strings_add(mounts, mount) < 0 ? error_code(err, ENOMEM) : 0;
	if (!getcwd(here.text, sizeof(here.text)))
		return error_errno(err, "cannot find the working directory");

	AUTO_FREE char *whole = text_format("%s/%s", here.text, mount);

	return whole ? add_mount(mounts, whole, err) : error_code(err, ENOMEM);
}

static int copy_options(struct container *container, const spur_container_t *options,
			struct error *err)
{
	const struct container borrowed = {
		.image = (char *)options->image,
		.name = (char *)options->name,
		.workdir = (char *)options->workdir,
		.entrypoint = (char *)options->entrypoint,
		.env = { (char **)options->env, options->env_count },
		.readonly = options->readonly,
		.mount_home = options->mount_home,
		.remap_root = options->remap_root,
	};

	if (record_merge(&container_record, container, &borrowed) < 0 ||
	    (container_has_root(container) && places_list_variables(&container->place) < 0))
		return error_code(err, ENOMEM);
	for (uint32_t i = 0; i < options->mount_count; i++)
		if (add_mount(&container->mount, options->mounts[i], err) < 0)
			return -1;
	return container_check(container, err);
}

/* An image that is not here may still be on the nodes, unless this is the only one. */
static int resolve_image(struct container *container, bool runs_here, struct error *err)
{
	struct path image;

	if (image_find(container->image, &image, err) < 0)
		return runs_here || err->code != ENOENT || *container->image == '.' ? -1 : 0;

	AUTO_CLOSE int fd = image_open(image.text, err);

	if (fd < 0)
		return -1;
	free(container->image);
	return (container->image = strdup(image.text)) ? 0 : error_code(err, ENOMEM);
}

/* A named container that exists needs no image. One that an earlier job is to make has none yet. */
static int check_root(struct container *container, bool runs_here, struct error *err)
{
	SCOPED(tree) tree = { 0 };
	struct path unpacker;

	if (!container->image)
		return 0;

	bool exists = container->name && tree_open_named(&tree, container->name, NULL, err) == 0;

	if (resolve_image(container, runs_here && !exists, err) < 0)
		return -1;
	return runs_here && !exists ? utility_find("unsquashfs", &unpacker, err) : 0;
}

static int check_machine(const struct container *container, struct error *err)
{
	VEC_FOREACH (text, &container->mount) {
		SCOPED(container_mount) mount = { 0 };

		if (container_mount_parse(&mount, *text, err) < 0)
			return -1;
		if (access(mount.source, R_OK) < 0)
			return error_errno(err, "cannot mount %.300s", mount.source);
	}
	return userns_check(err);
}

static int describe(const spur_container_t *options, struct buffer *text, struct error *err)
{
	SCOPED(container) container = container_unset();
	SCOPED(config_source) source = { 0 };

	if (copy_options(&container, options, err) < 0 || config_locate(&source, NULL, err) < 0 ||
	    check_root(&container, source.home, err) < 0 ||
	    (source.home && check_machine(&container, err) < 0))
		return -1;
	container_put(text, &container);
	return text->failed ? error_code(err, ENOMEM) : 0;
}

char *spur_container_describe(const spur_container_t *options)
{
	SCOPED(buffer) text = { 0 };
	struct error err;
	int status = options ? result_of(describe(options, &text, &err), &err) : FAIL_NULL();

	return status < 0 ? NULL : buffer_take_text(&text);
}
