/* What an image says of itself, in a file at its root, so that every copy of it says the same. */
#pragma once
#include "base/record.h"

#define IMAGE_LABEL_FILE ".spur-image"

struct image_label {
	struct digest manifest; /* of the source that it was imported from */
	char *workdir;
	struct buffer environment; /* a block of variables */
};
DECLARE_RECORD(image_label);

/* Replaces whatever has the file's name in an unpacked image. */
int image_label_write(const struct image_label *label, const char *root, struct error *err);

/* Each fills an unset label. In a tree that has none, it stays so. */
int image_label_read(struct image_label *label, int root, struct error *err);
int image_label_read_packed(struct image_label *label, const char *image, struct error *err);
