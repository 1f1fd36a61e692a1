/* What replicating controllers say to each other, and keep in their logs. */
#pragma once
#include "rpc/message.h"

struct peer_hello {
	char *host;  /* as SlurmctldHost names it */
	uint64_t id; /* of its disk: one that is emptied is a new member */
	bool is_new; /* it has never heard of a leader */
};
DECLARE_RECORD(peer_hello);

struct log_entry {
	uint64_t term;
	uint16_t type; /* RAFT_COMMAND and so on. A command is a batch. */
	struct buffer data;
};
DECLARE_RECORD(log_entry);

struct log_entries {
	VEC_MEMBERS(struct log_entry);
};

struct seat {
	uint64_t id;
	char *address;
	uint8_t role; /* RAFT_VOTER and so on */
};
DECLARE_RECORD(seat);

/* Raft's snapshot, less the data: the store has every entry up to `index`. */
struct log_base {
	uint64_t index, term, seats_index;
	VEC(struct seat) seats;
};
DECLARE_RECORD(log_base);

/* Any of Raft's messages. wire.c says which members each type has. */
struct peer_message {
	uint8_t type;
	uint64_t term, index, index_term, commit_index, rejected_index;
	bool grants, disrupts;
	uint8_t pre_vote;
	struct log_entries entries;
	struct log_base *base;
};
DECLARE_RECORD(peer_message);

/* Some rows of the leader's store. The message that installs a snapshot follows the last. */
struct store_page {
	bool is_first;
	struct buffer changes;
};
DECLARE_RECORD(store_page);

/* peer_hello, both ways. The caller then sends the other two, and the answerer nothing more. */
extern const struct message msg_peer_hello;
/* The first comes in pieces, each but the last with FRAME_MORE. */
extern const struct message msg_peer_message, msg_store_page;
