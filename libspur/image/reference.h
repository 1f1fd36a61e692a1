/* How users name an image: where it comes from, and what it is stored as. */
#pragma once
#include "base/error.h"
#include "image/path.h"

#define IMAGE_SUFFIX ".sqsh"
#define PODMAN_TRANSPORT "containers-storage:"

struct reference {
	/* skopeo's word. NULL for an archive of either kind, and then `location` is its path. */
	const char *transport;
	bool is_file;
	struct path location;
	struct path name; /* such as "ubuntu:22.04"; ":latest" is left out */
};

/* It looks at no file. The name may be unfit, which image_file_name finds. */
int reference_parse(struct reference *reference, const char *text, struct error *err);

/* The file in an image folder that has the image of this name, or of this reference. */
int image_file_name(const char *text, struct path *file, struct error *err);

/* The reverse. False for a file that is no image's. */
bool image_name_of_file(const char *file, struct path *name);
