/* User namespaces, in which a user may mount things and gains nothing else. */
#pragma once
#include <sys/types.h>

#include "base/error.h"

/*
 * Moves a process of one thread into a new user namespace, and the others that `flags` names.
 * Its user and group have these numbers there, and no other has any.
 */
int userns_enter(uid_t uid, gid_t gid, int flags, struct error *err);

/* Whether this user may make one. */
int userns_check(struct error *err);
