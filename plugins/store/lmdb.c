/* store/lmdb: LMDB itself. */
#include <slurm/spur_plugin.h>

#include "plugin/lmdb_calls.h"

#define FROM_LMDB(name) .name = mdb_##name,

static const struct lmdb_calls ops = { .size = sizeof(ops), LMDB_CALLS(FROM_LMDB) };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "store",
	.name = "lmdb",
	.ops = &ops,
};
