#include "base/users.h"

#include <grp.h>
#include <pwd.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/text.h"

/* The kernel keeps -1 for "no id", and Slurm keeps -2 for "not set". */
#define LARGEST_ID (UINT32_MAX - 2)

/* Room for the strings of one entry, and for more than last time. NULL if out of memory. */
static char *more_room(struct buffer *room)
{
	return buffer_reserve(room, MAX(room->capacity, 1024));
}

/*
 * These look up the name or, if it is NULL, the id. The entry borrows from `room`.
 * They return 0, ENOENT, or why the database could not be read.
 */

static int find_user(const char *name, uid_t uid, struct passwd *entry, struct buffer *room)
{
	struct passwd *found;
	int code;

	do {
		if (!more_room(room))
			return ENOMEM;
		code = name ? getpwnam_r(name, entry, room->data, room->capacity, &found) :
			      getpwuid_r(uid, entry, room->data, room->capacity, &found);
	} while (code == ERANGE || code == EINTR);
	return code || found ? code : ENOENT;
}

static int find_group(const char *name, gid_t gid, struct group *entry, struct buffer *room)
{
	struct group *found;
	int code;

	do {
		if (!more_room(room))
			return ENOMEM;
		code = name ? getgrnam_r(name, entry, room->data, room->capacity, &found) :
			      getgrgid_r(gid, entry, room->data, room->capacity, &found);
	} while (code == ERANGE || code == EINTR);
	return code || found ? code : ENOENT;
}

static int user_load(struct user *user, const char *name, uid_t uid, struct error *err)
{
	SCOPED(buffer) room = { 0 };
	struct passwd entry;
	int code = find_user(name, uid, &entry, &room);

	*user = (struct user){ 0 };
	if (code == ENOENT && name)
		return error_set(err, ESLURM_USER_ID_UNKNOWN, "there is no user \"%.80s\"", name);
	if (code == ENOENT)
		return error_set(err, ESLURM_USER_ID_UNKNOWN, "no user has the id %u", uid);
	if (code)
		return error_set(err, code, "cannot read the user database: %s", strerror(code));
	*user = (struct user){ .uid = entry.pw_uid,
			       .gid = entry.pw_gid,
			       .name = strdup(entry.pw_name),
			       .home = strdup(text_or(entry.pw_dir, "/")),
			       .shell = strdup(text_or(entry.pw_shell, "/bin/sh")) };
	if (user->name && user->home && user->shell)
		return 0;
	user_clear(user);
	return error_code(err, ENOMEM);
}

int user_by_id(struct user *user, uid_t uid, struct error *err)
{
	return user_load(user, NULL, uid, err);
}

int user_by_name(struct user *user, const char *name, struct error *err)
{
	return user_load(user, name, 0, err);
}

void user_clear(struct user *user)
{
	free(user->name);
	free(user->home);
	free(user->shell);
	*user = (struct user){ 0 };
}

int user_groups(const struct user *user, struct numbers *gids, struct error *err)
{
	for (int capacity = 64;; capacity *= 2) {
		AUTO_FREE gid_t *found = calloc(capacity, sizeof(*found));
		int count = capacity;

		if (!found)
			return error_code(err, ENOMEM);
		if (getgrouplist(user->name, user->gid, found, &count) >= 0) {
			*gids = (struct numbers){ TAKE(found), count, capacity };
			return 0;
		}
	}
}

int user_parse(const char *text, uid_t *uid, struct error *err)
{
	SCOPED(user) user = { 0 };
	uint64_t number;

	if (text_to_number(text, LARGEST_ID, &number))
		user.uid = number;
	else if (user_by_name(&user, text, err) < 0)
		return -1;
	*uid = user.uid;
	return 0;
}

int group_parse(const char *text, gid_t *gid, struct error *err)
{
	SCOPED(buffer) room = { 0 };
	struct group entry;
	uint64_t number;

	if (text_to_number(text, LARGEST_ID, &number)) {
		*gid = number;
		return 0;
	}

	int code = find_group(text, 0, &entry, &room);

	if (code == ENOENT)
		return error_set(err, ESLURM_GROUP_ID_UNKNOWN, "there is no group \"%.80s\"", text);
	if (code)
		return error_set(err, code, "cannot read the group database: %s", strerror(code));
	*gid = entry.gr_gid;
	return 0;
}

char *user_name_of(uid_t uid)
{
	SCOPED(buffer) room = { 0 };
	struct passwd entry;

	return find_user(NULL, uid, &entry, &room) == 0 ? strdup(entry.pw_name) :
							  text_format("%u", uid);
}

char *group_name_of(gid_t gid)
{
	SCOPED(buffer) room = { 0 };
	struct group entry;

	return find_group(NULL, gid, &entry, &room) == 0 ? strdup(entry.gr_name) :
							   text_format("%u", gid);
}
