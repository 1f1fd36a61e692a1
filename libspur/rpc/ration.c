#include "rpc/ration.h"

#include "base/cleanup.h"
#include "base/daemon.h"
#include "base/must.h"

enum { MOST_BYTES = 256 << 20 };

struct ration *ration_claim(struct map *all, uid_t user_id, struct error *err)
{
	struct ration *ration = map_get(all, &user_id);

	if (!ration) {
		ration = MUST_NEW(struct ration);
		*ration = (struct ration){ user_id, .all = all };
		must_succeed(map_add(all, ration));
	} else if (ration->connections >= daemon_file_limit() / 2) {
		error_set(err, EUSERS, "a user may have %zu connections at once",
			  ration->connections);
		return NULL;
	}
	ration->connections++;
	return ration;
}

int ration_charge(struct ration *ration, size_t *charged, size_t bytes, struct error *err)
{
	size_t before = EXCHANGE(*charged, bytes);

	ration->bytes += bytes - before;
	if (bytes <= before || ration->bytes <= MOST_BYTES)
		return 0;
	return error_set(err, ENOBUFS, "a user may have %d MiB of messages under way at once",
			 MOST_BYTES >> 20);
}

void ration_return(struct ration *ration, size_t charged)
{
	if (!ration)
		return;
	ration->bytes -= charged;
	if (--ration->connections > 0)
		return;
	map_remove(ration->all, ration);
	free(ration);
}
