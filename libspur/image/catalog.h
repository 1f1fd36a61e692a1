/* The images that a user has: squashfs files in the image folders. */
#pragma once
#include "image/claim.h"

/* Sets the absolute path of an image that is named by a path, a reference or a stored name. */
int image_find(const char *text, struct path *image, struct error *err);

/* The same, but only in the image folders. */
int image_find_stored(const char *text, struct path *image, struct error *err);

/* Returns a descriptor, if the file is a squashfs. */
int image_open(const char *path, struct error *err);

/*
 * Packs a tree in the claim's work folder, and then puts the result in place of `image`. Its files
 * are all root's, and it has no device, no setuid bit and no extended attribute. `borrowed` says
 * that the tree has files which its owner may not read as they are.
 */
int image_pack(const char *tree, bool borrowed, const struct claim *claim, const char *image,
	       int progress, struct error *err);

/* Writes a line of progress, unless fd is -1. */
void progress_say(int fd, const char *format, ...) PRINTF_LIKE(2);

/* What spur_image_import(3) describes. `name` may be NULL. Returns 1 if it was up to date. */
int image_import(const char *source, const char *name, int progress, struct path *image,
		 struct error *err);
