/* Between libraft's messages and the wire's. member.h and log.h declare it. */
#include "controller/replica/member.h"

enum { PIECE_SIZE = 1 << 20, MOST_BACKLOG = 8 << 20 };

/* Entries and seats */

/* libraft frees them as one block, and reads whole words from them. */
struct raft_entry *entries_export(const struct log_entries *entries)
{
	size_t size = 0;

	if (entries->count == 0)
		return NULL;
	VEC_FOREACH (entry, entries)
		size += roundup(entry->data.size, sizeof(uint64_t));

	struct raft_entry *all = MUST_NEW_ARRAY(struct raft_entry, entries->count), *next = all;
	char *block = MUST_NEW_ARRAY(char, size + 1), *place = block;

	VEC_FOREACH (entry, entries) {
		*next++ = (struct raft_entry){
			entry->term, entry->type, { place, entry->data.size }, block
		};
		memcpy(place, buffer_text(&entry->data), entry->data.size);
		place += roundup(entry->data.size, sizeof(uint64_t));
	}
	return all;
}

struct raft_configuration seats_export(const struct raft_calls *raft, const struct log_base *base)
{
	struct raft_configuration seats;

	raft->configuration_init(&seats);
	VEC_FOREACH (seat, &base->seats)
		if (seat->id && seat->address)
			raft->configuration_add(&seats, seat->id, seat->address, seat->role);
	return seats;
}

struct log_base base_import(uint64_t index, uint64_t term, const struct raft_configuration *seats,
			    uint64_t seats_index)
{
	struct log_base base = { index, term, seats_index };

	for (const struct raft_server *seat = seats->servers; seat < seats->servers + seats->n;
	     seat++)
		VEC_MUST_ADD(&base.seats,
			     (struct seat){ seat->id, must_strdup(seat->address), seat->role });
	return base;
}

/* Sending */

static void put_pieces(struct buffer *frames, const struct peer_message *message)
{
	SCOPED(buffer) whole = { 0 };

	record_encode(&peer_message_record, message, &whole);
	for (size_t done = 0, size; done < whole.size; done += size) {
		size = MIN(whole.size - done, PIECE_SIZE);
		frame_put_encoded(frames, msg_peer_message.id,
				  done + size < whole.size ? FRAME_MORE : 0,
				  (struct span){ whole.data + done, size });
	}
	frames->failed |= whole.failed;
}

static void put_entries(struct buffer *frames, const struct raft_append_entries *append)
{
	struct peer_message message = { RAFT_IO_APPEND_ENTRIES, append->term,
					append->prev_log_index, append->prev_log_term,
					append->leader_commit };

	for (const struct raft_entry *entry = append->entries;
	     entry && entry < append->entries + append->n_entries; entry++)
		VEC_MUST_ADD(&message.entries,
			     (struct log_entry){ entry->term,
						 entry->type,
						 { entry->buf.base, entry->buf.len } });
	put_pieces(frames, &message);
	vec_release(&message.entries);
}

static void put_install(struct buffer *frames, const struct raft_install_snapshot *install)
{
	SCOPED(log_base) base = base_import(install->last_index, install->last_term, &install->conf,
					    install->conf_index);

	put_pieces(frames, &(struct peer_message){ RAFT_IO_INSTALL_SNAPSHOT, install->term,
						   .base = &base });
}

/*
 * libraft 0.15 reports all that it has stored, and a leader takes that as a match, though some may
 * be a deposed leader's. So a success goes no further than what this term's leader has sent.
 */
static struct peer_message result_of(struct member *member,
				     const struct raft_append_entries_result *result)
{
	uint64_t matched = member->matched_term == result->term ? member->matched_index : 0;

	member->has_rejected |= result->rejected > 0;
	return (struct peer_message){
		RAFT_IO_APPEND_ENTRIES_RESULT,
		result->term,
		result->rejected ? result->last_log_index : MIN(result->last_log_index, matched),
		.rejected_index = result->rejected,
	};
}

/* For the types that are only numbers. */
static struct peer_message brief_of(struct member *member, const struct raft_message *message)
{
	const struct raft_request_vote *request = &message->request_vote;
	const struct raft_request_vote_result *vote = &message->request_vote_result;
	const struct raft_timeout_now *now = &message->timeout_now;

	switch (message->type) {
	case RAFT_IO_APPEND_ENTRIES_RESULT:
		return result_of(member, &message->append_entries_result);
	case RAFT_IO_REQUEST_VOTE:
		return (struct peer_message){ message->type,
					      request->term,
					      request->last_log_index,
					      request->last_log_term,
					      .disrupts = request->disrupt_leader,
					      .pre_vote = request->pre_vote };
	case RAFT_IO_REQUEST_VOTE_RESULT:
		return (struct peer_message){ message->type, vote->term,
					      .grants = vote->vote_granted,
					      .pre_vote = vote->pre_vote };
	case RAFT_IO_TIMEOUT_NOW:
		return (struct peer_message){ message->type, now->term, now->last_log_index,
					      now->last_log_term };
	default:
		return peer_message_unset();
	}
}

static struct peer *find_ready_peer(const struct member *member, raft_id id)
{
	PEERS_FOREACH (peer, member)
		if (id && peer->out_id == id && link_backlog(peer->out) < MOST_BACKLOG)
			return peer;
	return NULL;
}

static void put_message(struct buffer *frames, const struct raft_message *message,
			const struct peer_message *brief)
{
	if (message->type == RAFT_IO_INSTALL_SNAPSHOT)
		put_install(frames, &message->install_snapshot);
	else if (message->type == RAFT_IO_APPEND_ENTRIES)
		put_entries(frames, &message->append_entries);
	else
		put_pieces(frames, brief);
}

/*
 * A message for an absent peer is lost, as the network might lose it. Told of a failure at once,
 * libraft 0.15 frees entries twice; told later, it sends the whole store where a few would do.
 */
int wire_send(struct raft_io *io, struct raft_io_send *request, const struct raft_message *message,
	      raft_io_send_cb done)
{
	struct member *member = CONTAINER_OF(io, struct member, io);
	struct peer *peer = find_ready_peer(member, message->server_id);
	struct peer_message brief = brief_of(member, message);
	bool installs = message->type == RAFT_IO_INSTALL_SNAPSHOT;
	SCOPED(buffer) frames = { 0 };

	request->cb = done;
	if (!peer || (installs && peer->sending.request)) {
		VEC_MUST_ADD(&member->sent,
			     (struct sent){ request, installs ? RAFT_NOCONNECTION : 0 });
		return 0;
	}
	put_message(&frames, message, &brief);
	if (installs) {
		copy_begin(peer, request, &frames);
		return 0;
	}
	link_write(peer->out, &frames);
	VEC_MUST_ADD(&member->sent, (struct sent){ request });
	return 0;
}

void wire_finish_sends(struct member *member)
{
	SCOPED_VEC(struct sent) all = { member->sent.items, member->sent.count };

	memset(&member->sent, 0, sizeof(member->sent));
	VEC_FOREACH (sent, &all)
		if (sent->request->cb)
			sent->request->cb(sent->request, sent->status);
}

/* Hearing */

static struct raft_message export_message(const struct inlet *inlet,
					  const struct peer_message *heard)
{
	struct raft_message message = { heard->type, inlet->id, inlet->peer->host };
	const struct log_base *base = heard->base;

	switch (heard->type) {
	case RAFT_IO_APPEND_ENTRIES:
		message.append_entries =
			(struct raft_append_entries){ heard->term,
						      heard->index,
						      heard->index_term,
						      heard->commit_index,
						      entries_export(&heard->entries),
						      heard->entries.count };
		break;
	case RAFT_IO_APPEND_ENTRIES_RESULT:
		message.append_entries_result =
			(struct raft_append_entries_result){ heard->term, heard->rejected_index,
							     heard->index };
		break;
	case RAFT_IO_REQUEST_VOTE:
		message.request_vote =
			(struct raft_request_vote){ heard->term,     inlet->id,
						    heard->index,    heard->index_term,
						    heard->disrupts, heard->pre_vote };
		break;
	case RAFT_IO_REQUEST_VOTE_RESULT:
		message.request_vote_result = (struct raft_request_vote_result){ heard->term,
										 heard->grants,
										 heard->pre_vote };
		break;
	case RAFT_IO_INSTALL_SNAPSHOT:
		message.install_snapshot = (struct raft_install_snapshot){
			heard->term,	   base->index,
			base->term,	   seats_export(inlet->peer->member->calls, base),
			base->seats_index, { MUST_NEW(uint64_t), sizeof(uint64_t) }
		};
		break;
	default:
		message.timeout_now =
			(struct raft_timeout_now){ heard->term, heard->index, heard->index_term };
	}
	return message;
}

/* libraft 0.15 would commit an earlier term's entry by counting its copies, which Raft forbids. */
static bool comes_too_soon(const struct member *member, const struct peer_message *heard)
{
	const struct raft *raft = &member->raft;

	return heard->type == RAFT_IO_APPEND_ENTRIES_RESULT && raft->state == RAFT_LEADER &&
	       (member->barrier_term != raft->current_term ||
		raft->last_stored < member->barrier.index);
}

void wire_deliver(const struct inlet *inlet, const struct peer_message *heard)
{
	struct member *member = inlet->peer->member;
	uint64_t was_term = member->matched_term, was_index = member->matched_index;

	if (comes_too_soon(member, heard))
		return;

	struct raft_message message = export_message(inlet, heard);

	if (heard->type == RAFT_IO_APPEND_ENTRIES || heard->base) {
		member->matched_term = heard->term;
		member->matched_index =
			MAX(heard->term == was_term ? was_index : 0,
			    heard->base ? heard->base->index : heard->index + heard->entries.count);
	}
	member->has_rejected = heard->term < member->raft.current_term;
	member->hear(&member->io, &message);
	if (member->has_rejected) {
		member->matched_term = was_term;
		member->matched_index = was_index;
	}
}

int wire_hear(struct inlet *inlet, const struct frame *frame, struct error *err)
{
	buffer_append(&inlet->pieces, frame->body.data, frame->body.size);
	if (frame->flags & FRAME_MORE)
		return 0;

	SCOPED(buffer) whole = TAKE(inlet->pieces);
	AUTO(peer_message) heard = MUST(record_new(&peer_message_record));

	if (whole.failed)
		return error_code(err, ENOMEM);
	if (record_decode(&peer_message_record, heard, buffer_span(&whole), err) < 0)
		return -1;
	if (heard->type == RAFT_IO_INSTALL_SNAPSHOT)
		return copy_hear_end(inlet, TAKE(heard), err);
	wire_deliver(inlet, heard);
	return 0;
}
