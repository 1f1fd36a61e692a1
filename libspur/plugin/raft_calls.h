/* The table of replication/raft, through which libraft is loaded only by those who replicate. */
#pragma once
#include <raft.h>

/* clang-format off */
#define RAFT_CALLS(CALL) \
	CALL(init) CALL(start) CALL(close) CALL(apply) CALL(barrier) CALL(transfer) \
	CALL(add) CALL(assign) CALL(remove) \
	CALL(configuration_init) CALL(configuration_add) CALL(configuration_close) \
	CALL(set_pre_vote) CALL(set_election_timeout) CALL(set_install_snapshot_timeout) \
	CALL(set_snapshot_trailing)
/* clang-format on */

struct raft_calls {
	size_t size;
#define RAFT_CALL_MEMBER(name) __typeof__(raft_##name) *name;
	RAFT_CALLS(RAFT_CALL_MEMBER)
};
