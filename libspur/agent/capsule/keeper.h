/*
 * What passes between a supervisor, a keeper and the processes that enter, and the keeper's parts.
 *
 * A keeper is a fresh program, since its user may read its memory and a supervisor's has secrets.
 * Its input is a charter, which it empties once it has nothing half made. Its output is a socket
 * that listens. Whoever connects is passed a welcome and, unless that has a failure, the mount
 * namespace. With any other output, it only removes what an earlier keeper left half made.
 */
#pragma once
#include "base/cleanup.h"
#include "base/users.h"
#include "image/label.h"
#include "image/trees.h"
#include "model/container.h"

struct charter {
	struct container *container;
	struct buffer environment; /* in which images are found and hooks run; later ones win */
	struct buffer script;
	struct strings devices;
	char *folder;	   /* the job's, outside */
	char *site_folder; /* container.d */
	char *stage;	   /* a folder to mount things on, which nothing inside needs */
};
DECLARE_RECORD(charter);

struct welcome {
	char *failure;
	struct image_label *label;
	struct buffer site_environment;
};
DECLARE_RECORD(welcome);

/* A record in a file that is only in memory, which many may read at once. -1 on failure. */
int memo_write(const struct record_type *type, const void *record);
int memo_read(int fd, const struct record_type *type, void *record, struct error *err);

/* root.c */

/* Where a container's files come from: a tree, or else an image for squashfuse to read. */
struct footing {
	struct tree tree;
	int image; /* or 0 */
};

/*
 * Builds the container around the calling process, which ends up inside it. `calls` is a socket
 * that it binds to INSIDE_SOCKET. Returns the mount namespace.
 */
int root_build(const struct charter *charter, const struct footing *footing, int calls,
	       struct welcome *welcome, struct error *err);

/* mounts.c. Each path inside is resolved as if `root` were the root, so no link leads out. */

/* Like open. -1 with errno set on failure. */
int inside_open(int root, const char *path, int flags);
/* Makes whatever is missing of a folder, or of an empty file, and returns an O_PATH descriptor. */
int inside_make(int root, const char *path, bool is_folder, struct error *err);

/* `attributes` are MOUNT_ATTR_* bits, to which NOSUID is always added. */
int inside_bind(int root, const char *source, const char *target, unsigned attributes,
		struct error *err);
/* Mounts a new file system. The options are pairs of key and value, up to a NULL. */
int inside_mount(int root, const char *type, const char *target, const char *const *options,
		 struct error *err);

/* furnish.c */

void furnish_account(int root, const struct user *user);
/* Gives an image what a running system has, and Spur's own files. */
int furnish_system(int root, const struct charter *charter, int calls, struct error *err);
/* Call after the last mount, since that may have brought the real commands in. */
int furnish_commands(int root, struct error *err);

/* site.c: what the administrator has put in container.d */

int site_mount(int root, const char *folder, struct error *err);
/* Runs the hooks, and appends their variables and then those of environ.d. */
int site_prepare(const char *folder, const char *stage, struct buffer *block, struct error *err);

/* porter.c */

/* The names under which the caller is found inside, up to a NULL. */
extern const char *const porter_commands[];

/* For a new process: runs the command that a connection from inside asks for. */
_Noreturn void porter_serve(const struct charter *charter, int connection);
