/*
 * Who has a seat in the group. member.h declares it. A seat is a host's disk, and not the host:
 * one that has forgotten its votes and its entries must join as a stranger would.
 */
#include "base/log.h"
#include "base/text.h"
#include "controller/replica/member.h"

/* The caller frees the result. libraft wants no two alike. */
static char *address_of(const char *host, uint64_t id)
{
	return MUST(text_format("%s/%016" PRIx64, host, id));
}

static uint64_t id_of(const struct member *member, const struct peer *peer)
{
	return peer->member ? peer->said.id : member->raft.id;
}

/* Founding */

/* libraft's new members do not vote, so the founder begins alone, and brings them in. */
static int found(struct member *member)
{
	const struct peer *self = &member->peers.items[member->replica->own_index];
	/* Agents refuse a term that is older than one that they know, even another group's. */
	SCOPED(log_base) base = { .index = 1, .term = time(NULL), .seats_index = 1 };

	VEC_MUST_ADD(&base.seats,
		     (struct seat){ member->raft.id, address_of(self->host, member->raft.id),
				    RAFT_VOTER });
	log_info("founding a group of %u controllers", member->peers.count);
	return log_found(&member->log, &base);
}

static bool may_join(struct member *member, const struct peer *elder)
{
	if (!store_has_state(member->replica->store))
		return true;
	if (!EXCHANGE(member->has_complained, true))
		log_error("the controller %s is in a group, whose state would replace this one's: "
			  "move StateSaveLocation aside, either here or on all the others",
			  elder->host);
	return false;
}

bool roster_is_ready(struct member *member)
{
	bool all_are_new = true;

	if (member->log.ballot.term > 0 || member->replica->own_index > 0)
		return true;
	PEERS_FOREACH (peer, member) {
		if (peer->out_id && !peer->said.is_new)
			return may_join(member, peer);
		all_are_new &= peer->out_id != 0;
	}
	return all_are_new && found(member) == 0;
}

/* Changing */

static const struct raft_server *find_seat(const struct member *member, uint64_t id)
{
	const struct raft_configuration *seats = &member->raft.configuration;

	for (unsigned i = 0; i < seats->n; i++)
		if (seats->servers[i].id == id)
			return &seats->servers[i];
	return NULL;
}

/* Returns whether the peer has yet to become a voter. */
static bool bring_in(struct member *member, const struct peer *peer)
{
	const struct raft_server *seat = find_seat(member, peer->out_id);
	AUTO_FREE char *address = address_of(peer->host, peer->out_id);

	if (seat && seat->role == RAFT_VOTER)
		return false;
	if (seat)
		member->calls->assign(&member->raft, &member->change, seat->id, RAFT_VOTER, NULL);
	else if (member->calls->add(&member->raft, &member->change, peer->out_id, address, NULL) ==
		 0)
		log_info("the controller %s is joining", peer->host);
	return true;
}

static bool is_wanted(const struct member *member, const struct raft_server *seat)
{
	VEC_FOREACH (peer, &member->peers) {
		const char *rest = text_after(seat->address, peer->host);

		if (id_of(member, peer) ? id_of(member, peer) == seat->id : rest && *rest == '/')
			return true;
	}
	return false;
}

uint32_t roster_count_voters(const struct member *member)
{
	const struct raft_configuration *seats = &member->raft.configuration;
	uint32_t voters = 0;

	for (unsigned i = 0; i < seats->n; i++)
		voters += seats->servers[i].role == RAFT_VOTER;
	return voters;
}

/* A seat goes only once its successor votes, so the group is never smaller than slurm.conf says. */
void roster_review(struct member *member)
{
	const struct raft_configuration *seats = &member->raft.configuration;
	uint32_t voters = roster_count_voters(member);

	if (member->raft.leader_state.change)
		return;
	PEERS_FOREACH (peer, member)
		if (peer->out_id && bring_in(member, peer))
			return;
	for (const struct raft_server *seat = seats->servers; seat < seats->servers + seats->n;
	     seat++) {
		if (!is_wanted(member, seat) &&
		    (seat->role != RAFT_VOTER || voters > member->peers.count)) {
			log_info("giving up the seat of %s", seat->address);
			member->calls->remove(&member->raft, &member->change, seat->id, NULL);
			return;
		}
	}
}
