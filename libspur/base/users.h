/*
 * The system's users and groups. A lookup may wait on the network, so the controller's loop
 * makes none. Any thread may call these.
 */
#pragma once
#include <sys/types.h>

#include "base/error.h"
#include "base/vec.h"

struct user {
	uid_t uid;
	gid_t gid;
	char *name, *home, *shell;
};

/* Fills *user, which the caller clears. An unknown user is ESLURM_USER_ID_UNKNOWN. */
int user_by_id(struct user *user, uid_t uid, struct error *err);
int user_by_name(struct user *user, const char *name, struct error *err);
void user_clear(struct user *user);

/* Fills an empty list with the user's primary and supplementary groups. */
int user_groups(const struct user *user, struct numbers *gids, struct error *err);

/* Each takes a name or a number. A number needs no entry in the database. */
int user_parse(const char *text, uid_t *uid, struct error *err);
int group_parse(const char *text, gid_t *gid, struct error *err);

/* The caller frees the result, which is the number if there is no name. NULL if out of memory. */
char *user_name_of(uid_t uid);
char *group_name_of(gid_t gid);
