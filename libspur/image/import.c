/* skopeo fetches an image into an OCI layout, umoci flattens that, and mksquashfs packs it. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "image/catalog.h"
#include "image/label.h"
#include "image/places.h"
#include "image/reference.h"
#include "image/utility.h"

/* The working directory and each variable, in hexadecimal, since skopeo reflows what it prints. */
#define CONFIG_FORMAT                                                                              \
	"{{printf \"%x\" .Config.WorkingDir}}00{{range .Config.Env}}{{printf \"%x\" .}}00{{end}}"

/* In the work folder. It is relative, since a colon in the folder's path would begin the tag. */
#define LAYOUT "layout:image"
#define OCI_LAYOUT ("oci:" LAYOUT)

struct import {
	struct reference reference;
	struct path source; /* as skopeo names it */
	struct claim claim;
	struct image_label label;
	int progress;
};

static void import_clear(struct import *import)
{
	claim_clear(&import->claim);
	image_label_clear(&import->label);
}

/* skopeo itself does not read the variable by which Docker's own client finds its daemon. */
static struct path daemon_option(const char *name)
{
	return path_of("%s=%s", name, text_or(getenv("DOCKER_HOST"), ""));
}

static int read_manifest(struct import *import, const char *transport, struct error *err)
{
	struct path daemon = daemon_option("--daemon-host");
	SCOPED(buffer) manifest = { 0 };

	import->source = path_of("%s%s", transport, import->reference.location.text);
	if (utility_run(&(struct utility){ WORDS_OF("skopeo", "--tmpdir", import->claim.work.text,
						    "inspect", "--raw", daemon.text,
						    import->source.text),
					   .printed = &manifest, .kept = import->claim.lock },
			err) < 0)
		return -1;
	import->label.manifest = digest_of(buffer_span(&manifest));
	return 0;
}

static int read_either(struct import *import, const char *first, const char *second,
		       struct error *err)
{
	if (read_manifest(import, first, err) == 0)
		return 0;
	return err->code == EINTR ? -1 : read_manifest(import, second, err);
}

static int identify(struct import *import, struct error *err)
{
	struct reference *reference = &import->reference;
	struct path here;

	if (reference->is_file && *reference->location.text != '/' && getcwd(here.text, PATH_MAX))
		reference->location = path_of("%s/%s", here.text, reference->location.text);
	/* Podman files what it builds under "localhost", and finds it without that. */
	if (text_equal(reference->transport, PODMAN_TRANSPORT))
		return read_either(import, PODMAN_TRANSPORT "localhost/", PODMAN_TRANSPORT, err);
	if (reference->transport)
		return read_manifest(import, reference->transport, err);
	if (access(reference->location.text, R_OK) < 0)
		return error_errno(err, "cannot read the archive");
	if (read_either(import, "docker-archive:", "oci-archive:", err) == 0)
		return 0;
	return err->code == EINTR ? -1 :
				    error_wrap(err, "it is neither a Docker nor an OCI archive");
}

static int is_current(const struct import *import, const char *image, struct error *err)
{
	SCOPED(image_label) old = image_label_unset();

	if (image_label_read_packed(&old, image, err) < 0)
		return err->code == EINTR ? -1 : false;
	return digest_equal(&old.manifest, &import->label.manifest);
}

static int fetch(const struct import *import, struct error *err)
{
	struct path daemon = daemon_option("--src-daemon-host");

	progress_say(import->progress, "Fetching %s", import->source.text);
	return utility_run(
		&(struct utility){ WORDS_OF("skopeo", "--tmpdir", import->claim.work.text, "copy",
					    "--remove-signatures", "--dest-compress-format=gzip",
					    "--dest-compress-level=1", daemon.text,
					    import->source.text, OCI_LAYOUT),
				   .folder = import->claim.work.text, .progress = import->progress,
				   .kept = import->claim.lock },
		err);
}

static int read_config(struct import *import, struct error *err)
{
	struct buffer *block = &import->label.environment;
	SCOPED(buffer) digits = { 0 };

	if (utility_run(&(struct utility){ WORDS_OF("skopeo", "inspect", "--config", "--format",
						    CONFIG_FORMAT, OCI_LAYOUT),
					   .folder = import->claim.work.text, .printed = &digits },
			err) < 0)
		return -1;
	for (size_t at = 0; at + 2 <= digits.size; at += 2)
		buffer_putc(block, (char)strtol((char[]){ digits.data[at], digits.data[at + 1], 0 },
						NULL, 16));
	if (block->failed || !(import->label.workdir = strdup(buffer_text(block))))
		return error_code(err, ENOMEM);
	buffer_drop(block, MIN(strlen(import->label.workdir) + 1, block->size));
	return 0;
}

/* Even for root, it is --rootless that makes no device and gives no file away. */
static int flatten(const struct import *import, const char *tree, struct error *err)
{
	const char *const *commands[] = {
		WORDS_OF("umoci", "--log=error", "raw", "unpack", "--rootless", "--image", LAYOUT,
			 tree),
		WORDS_OF("chmod", "-R", "u+rX", tree),
		WORDS_OF("chmod", "755", tree),
	};

	progress_say(import->progress, "Unpacking its layers");
	ARRAY_FOREACH (command, commands)
		if (utility_run(&(struct utility){ *command, .folder = import->claim.work.text,
						   .kept = import->claim.lock },
				err) < 0)
			return -1;
	return image_label_write(&import->label, tree, err);
}

static int check_programs(struct error *err)
{
	static const char *const programs[] = { "skopeo", "umoci", "mksquashfs", "unsquashfs" };
	struct path found;

	ARRAY_FOREACH (program, programs)
		if (utility_find(*program, &found, err) < 0)
			return -1;
	return 0;
}

int image_import(const char *source, const char *name, int progress, struct path *image,
		 struct error *err)
{
	SCOPED(import) import = { .progress = progress };
	struct path folder, file;
	int current;

	if (reference_parse(&import.reference, source, err) < 0 ||
	    image_file_name(name ?: source, &file, err) < 0 || check_programs(err) < 0 ||
	    place_choose(PLACE_OF_IMAGES, &folder, err) < 0 ||
	    claim_take(&import.claim, folder.text, file.text, err) < 0 ||
	    identify(&import, err) < 0)
		return -1;
	*image = path_of("%s/%s", folder.text, file.text);
	if ((current = is_current(&import, image->text, err)) != 0)
		return current;

	struct path tree = path_of("%s/tree", import.claim.work.text);

	if (fetch(&import, err) < 0 || read_config(&import, err) < 0 ||
	    flatten(&import, tree.text, err) < 0)
		return -1;
	return image_pack(tree.text, false, &import.claim, image->text, progress, err);
}
