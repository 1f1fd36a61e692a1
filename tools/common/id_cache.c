#include "common/id_cache.h"

#include "base/map.h"
#include "base/must.h"
#include "base/text.h"
#include "base/users.h"

struct named_id {
	id_t id;
	char *name;
};

static const char *name_in(struct map *names, id_t id, char *(*look_up)(id_t))
{
	if (!names->key_size)
		*names = MAP_BY(struct named_id, id);

	struct named_id *entry = map_get(names, &id);

	if (!entry) {
		entry = MUST_NEW(struct named_id);
		*entry = (struct named_id){ id, MUST(look_up(id)) };
		must_succeed(map_add(names, entry));
	}
	return entry->name;
}

const char *id_cache_user(uid_t uid)
{
	static struct map users;

	return name_in(&users, uid, user_name_of);
}

const char *id_cache_group(gid_t gid)
{
	static struct map groups;

	return name_in(&groups, gid, group_name_of);
}

bool id_cache_knows_user(uid_t uid)
{
	uint64_t number;

	return !text_to_number(id_cache_user(uid), UINT32_MAX, &number) || number != uid;
}
