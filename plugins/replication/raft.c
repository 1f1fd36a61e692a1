/* replication/raft: libraft itself. The controller gives it a log and a network. */
#include <slurm/spur_plugin.h>

#include "plugin/raft_calls.h"

#define FROM_LIBRAFT(name) .name = raft_##name,

static const struct raft_calls ops = { .size = sizeof(ops), RAFT_CALLS(FROM_LIBRAFT) };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "replication",
	.name = "raft",
	.ops = &ops,
};
