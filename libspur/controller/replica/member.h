/*
 * One spell of membership, on the replica's thread. libraft does not recover from a failed write,
 * so after one the spell ends, and the next begins from what is on the disk.
 */
#pragma once
#include "controller/replica/log.h"
#include "controller/replica/replica.h"
#include "rpc/escort.h"
#include "rpc/link.h"

struct arrival {
	uint32_t index;
	struct peer_hello hello; /* without its host */
	struct connection connection;
};

/* What the server has asked, and the member has yet to hear. */
struct orders {
	VEC(struct arrival) arrivals;
	struct buffer proposal;
	bool abdicates;
	uint32_t heir;
};

struct replica {
	const struct config *config;
	uint32_t own_index;
	struct plugin *plugin;
	struct store *store, *log_store;
	struct bell *news;
	uv_thread_t thread;

	uv_mutex_t lock; /* over the rest */
	uv_cond_t changed;
	struct bell *bell; /* the member's, while there is one */
	struct orders orders;
	bool is_stopping, is_committed;
	struct replica_status status;
	uint64_t last_reign;
};

struct sent {
	struct raft_io_send *request;
	int status;
};

/* A store on its way to a peer. */
struct sending {
	struct raft_io_send *request; /* NULL if there is none */
	struct store_key next_key;
	bool has_begun;
	struct buffer last_frames;
};

/* Another controller. Each end sends on the connection that it made. */
struct peer {
	struct member *member;
	const char *host, *address;
	struct peer_hello said; /* its latest; the id is 0 if it has said none */

	struct escort *escort;
	struct link *out;
	uint64_t out_id; /* once it has answered there */
	uint64_t next_call_ms;
	bool is_missed; /* and the log has said so */
	struct sending sending;

	struct inlet *in;
};

struct inlet {
	struct peer *peer;
	struct link *link;
	uint64_t id;
	struct buffer pieces;
};

/* A store on its way here. */
struct receiving {
	const struct inlet *from;
	struct store *store;
	struct peer_message *install; /* once it is whole */
};

struct member {
	struct replica *replica;
	uv_loop_t loop;
	struct bell *bell;
	uv_timer_t ticker;
	uv_prepare_t before_sleep;
	uv_idle_t busy;

	const struct raft_calls *calls;
	struct raft raft;
	struct raft_io io;
	struct raft_fsm fsm;
	raft_io_tick_cb tick; /* NULL until libraft has started */
	raft_io_recv_cb hear;
	raft_io_close_cb closed; /* not NULL once it is closing */
	struct log log;
	bool is_stopping;

	/* Leading */
	uint64_t led_term; /* 0 once the reign is over, though libraft may yet lead */
	uint64_t barrier_term;
	struct raft_barrier barrier;
	struct raft_apply proposal;
	struct raft_transfer transfer;
	struct raft_change change;
	uint64_t reign_ticket, proposal_ticket;

	/* peers.c, wire.c, copy.c */
	struct crew *crew;
	VEC(struct peer) peers; /* by SlurmctldHost; its own place is unused */
	VEC(struct sent) sent;
	uint64_t matched_term, matched_index;
	bool has_rejected;
	struct receiving receiving;
	bool has_complained; /* roster.c */
};

#define PEERS_FOREACH(peer, member_)                                                               \
	VEC_FOREACH (peer, &(member_)->peers)                                                      \
		if (peer->member)

/* member.c */

/* Returns once the replica is stopping, or a write has failed. */
void member_run(struct replica *replica, struct ballot ballot);

/* replica.c */

/* With false, ends any reign. */
void replica_set_reigning(struct replica *replica, bool reigns);
void orders_clear(struct orders *orders);
/* The caller frees the result, a path in StateSaveLocation. */
char *replica_path(const struct config *config, const char *name);
bool store_has_state(struct store *store);

/* peers.c */

void peers_open(struct member *member);
/* Calls those that are due a call. */
void peers_call(struct member *member);
void peers_admit(struct member *member, struct arrival *arrival);
void peers_close(struct member *member);

/* wire.c */

int wire_send(struct raft_io *io, struct raft_io_send *request, const struct raft_message *message,
	      raft_io_send_cb done);
/* Tells libraft of the messages that have gone, which it must not learn from inside wire_send. */
void wire_finish_sends(struct member *member);
/* Takes a piece of a message. */
int wire_hear(struct inlet *inlet, const struct frame *frame, struct error *err);
void wire_deliver(const struct inlet *inlet, const struct peer_message *message);

/* copy.c */

/* Sends the store, and then these frames, which it takes. */
void copy_begin(struct peer *peer, struct raft_io_send *request, struct buffer *frames);
void copy_end(struct peer *peer, int status);
int copy_hear_page(struct inlet *inlet, const struct frame *frame, struct error *err);
/* Takes the message that follows the last page. */
int copy_hear_end(struct inlet *inlet, struct peer_message *install, struct error *err);
void copy_discard(struct member *member);
/* Returns whether it has more to do at once. */
bool copy_advance(struct member *member);

/* roster.c */

/* Whether libraft may start. The first controller founds the group when all are new. */
bool roster_is_ready(struct member *member);
uint32_t roster_count_voters(const struct member *member);
/* For a leader: makes one change towards the controllers of slurm.conf. */
void roster_review(struct member *member);
