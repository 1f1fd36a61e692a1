/*
 * Unpacked images, which belong to one user and are closed to every other.
 *
 *	UID/NAME/root/		a named container, which its jobs change
 *	UID/.cache/KEY/root/	an image as it is, for the containers that have no name
 *	.../users		beside each root: locked by whoever uses it
 *	.../image		beside each root: a link to the image that it came from
 */
#pragma once
#include <time.h>

#include "base/error.h"
#include "image/path.h"

/* A tree that is in use, and so is not removed. */
struct tree {
	struct path root;
	int lock;
};

/* Each unpacks the image unless the tree exists. `image` is for image_find; the first takes NULL.
 */
int tree_open_named(struct tree *tree, const char *name, const char *image, struct error *err);
int tree_open_cached(struct tree *tree, const char *image, struct error *err);
void tree_clear(struct tree *tree);

/* Fails with EBUSY while a job uses it. */
int tree_remove_named(const char *name, struct error *err);

typedef int tree_visitor(const char *name, const char *root, time_t use_time, void *context);

/* Visits the named ones, in order, until that returns other than 0. Returns what it last did. */
int trees_walk(tree_visitor *visit, void *context);

/* Removes what a killed unpacking has left. */
void trees_sweep(void);

/* Removes each cached tree whose image has changed or gone, or that has lain idle for a month. */
void trees_prune(void);
