/* The names of users and groups, each looked up once in a command's life. One thread at a time. */
#pragma once
#include <stdbool.h>
#include <sys/types.h>

/* The result lasts until exit. It is the number if there is no name. */
const char *id_cache_user(uid_t uid);
const char *id_cache_group(gid_t gid);

/* Whether the user has a name. */
bool id_cache_knows_user(uid_t uid);
