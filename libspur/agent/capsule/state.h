/* A capsule, as the supervisor makes it and its processes read it. */
#pragma once
#include "agent/capsule.h"
#include "agent/capsule/keeper.h"

struct capsule {
	const struct site *site;
	const struct spool_entry *entry;
	const struct container *container; /* the one that is entered */
	const struct container *changes;   /* a step's own, to its job's; or NULL */
	struct span submitted, script;
	const char *folder, *entrypoint;
	struct strings devices;
	struct numbers gpus;
	struct error problem; /* its code is 0 if there is none */

	uint64_t host_id;  /* the supervisor whose keeper has the container */
	bool is_inherited; /* the container is the job's, and this is one of its steps */

	/* Only where this supervisor is the host. Each descriptor is otherwise -1. */
	int listener, charter, keeper;
	struct credentials user;
};

static inline bool capsule_is_hosted(const struct capsule *capsule)
{
	return capsule->host_id == capsule->entry->supervisor_id;
}
