/*
 * One of three or more controllers that keep the same store, through libraft. It has a thread and
 * a loop of its own, so that a server that is loading a million jobs is not taken for dead.
 *
 *	replica.c	the thread, and what passes between it and the server
 *	member.c	one spell of membership: libraft, elections, proposals
 *	log.c		libraft's disk
 *	peers.c, wire.c	libraft's network
 *	copy.c		sends and takes a whole store
 *	roster.c	founds the group, and keeps its seats as slurm.conf has them
 */
#pragma once
#include <uv.h>

#include "config/config.h"
#include "rpc/bell.h"
#include "rpc/handshake.h"
#include "rpc/peer_messages.h"
#include "store/store.h"

struct replica;

/* It borrows all three, and rings `news` whenever the reign changes. Call it before any thread. */
struct replica *replica_open(const struct config *config, struct store *store, struct bell *news,
			     struct error *err);
/* A leader first hands over. Accepts NULL. */
void replica_close(struct replica *replica);

struct replica_status {
	/* Not 0 while this one leads and the store is whole. No two spells of that are alike. */
	uint64_t reign;
	uint64_t term, position; /* the second is that of the latest entry that it has applied */
	bool is_member;		 /* not while it waits for the others, or for its disk */
};

/* Any thread may call the rest. */
struct replica_status replica_status(struct replica *replica);

/*
 * Returns once a majority has the batch, and the store too. It fails only if the reign is over,
 * and then the batch may or may not have been committed. One call at a time.
 */
int replica_commit(struct replica *replica, uint64_t reign, const struct batch *batch,
		   struct error *err);

/* Ends the reign at once, and offers the lead to the controller with that index. */
void replica_abdicate(struct replica *replica, uint32_t heir);

/* Takes over the connection of the controller with that index, and answers its hello. */
void replica_admit(struct replica *replica, uint32_t index, const struct peer_hello *hello,
		   struct connection *connection);

/*
 * For a controller that is to run alone. If it has been a replica this fails, or with `consents`
 * brings the store up to the end of the log, and deletes that.
 */
int replica_secede(const struct config *config, struct store *store, bool consents,
		   struct error *err);
