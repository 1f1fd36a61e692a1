/* What one user's connections may hold of a daemon between them, so that nobody exhausts it. */
#pragma once
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/map.h"

struct ration {
	uint32_t user_id;
	size_t connections, bytes;
	struct map *all;
};

#define RATIONS_NONE MAP_BY(struct ration, user_id)

/* Counts another connection. NULL if the user has half of the daemon's descriptors already. */
struct ration *ration_claim(struct map *all, uid_t user_id, struct error *err);

/* Changes what a connection has `charged` to `bytes`. Fails if it grows and 256 MiB are passed. */
int ration_charge(struct ration *ration, size_t *charged, size_t bytes, struct error *err);

/* Accepts NULL. */
void ration_return(struct ration *ration, size_t charged);
