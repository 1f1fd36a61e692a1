/*
 * Copying the store to a controller that the log cannot bring up to date. member.h declares it.
 * Pages are read as the network takes them, each from a snapshot of its own: log.h says why such a
 * copy will do. They go to a new file, which then takes the old one's place.
 */
#include "base/log.h"
#include "base/times.h"
#include "controller/replica/member.h"

enum { PAGE_BYTES = 1 << 20, KEEP_LOG_US = 30 * 1000 * 1000 };

/* Sending */

struct paging {
	struct store_key *next_key;
	struct batch rows;
};

static int add_row(void *context, struct span name, struct span value, struct error *err)
{
	struct paging *paging = context;

	*paging->next_key = key_of_bytes(paging->next_key->bytes[0], name.data, name.size);
	if (paging->rows.changes.size >= PAGE_BYTES)
		return SCAN_STOP;
	batch_put(&paging->rows, *paging->next_key, value);
	return SCAN_ON;
}

/* Returns SCAN_STOP if there are more, SCAN_ON if not, or -1. */
static int send_page(struct peer *peer, struct error *err)
{
	struct sending *sending = &peer->sending;
	AUTO(snapshot) snapshot = snapshot_open(peer->member->replica->store, err);
	struct paging paging = { &sending->next_key };
	int verdict = snapshot ? SCAN_ON : -1;

	for (uint8_t table = sending->next_key.bytes[0]; table && verdict == SCAN_ON;) {
		verdict = snapshot_scan(snapshot, sending->next_key, add_row, &paging, err);
		if (verdict == SCAN_ON)
			sending->next_key = key_of_table(++table);
	}
	link_send(peer->out, &msg_store_page,
		  &(struct store_page){ !EXCHANGE(sending->has_begun, true), paging.rows.changes });
	batch_clear(&paging.rows);
	return verdict;
}

void copy_begin(struct peer *peer, struct raft_io_send *request, struct buffer *frames)
{
	log_info("sending the store to the controller %s", peer->host);
	peer->sending = (struct sending){ request, key_of_table(1), .last_frames = TAKE(*frames) };
}

void copy_end(struct peer *peer, int status)
{
	struct sending sending = TAKE(peer->sending);

	if (status == 0)
		link_write(peer->out, &sending.last_frames);
	buffer_clear(&sending.last_frames);
	if (sending.request)
		sending.request->cb(sending.request, status);
}

/* Returns whether the link has room for another page. */
static bool advance_sending(struct peer *peer)
{
	struct member *member = peer->member;
	struct error err;

	/* Or a long copy would end only to find that the log had moved on. */
	member->log.keep_until_us = clock_monotonic_us() + KEEP_LOG_US;
	if (link_backlog(peer->out) > 0)
		return false;

	int verdict = member->raft.state == RAFT_LEADER ? send_page(peer, &err) : -1;

	if (verdict != SCAN_STOP)
		copy_end(peer, verdict < 0 ? RAFT_CANCELED : 0);
	return verdict == SCAN_STOP;
}

/* Receiving */

void copy_discard(struct member *member)
{
	struct receiving receiving = TAKE(member->receiving);

	store_delete(receiving.store);
	peer_message_free(receiving.install);
}

static int begin_receiving(const struct inlet *inlet, struct error *err)
{
	struct member *member = inlet->peer->member;
	AUTO_FREE char *folder = replica_path(member->replica->config, "incoming");

	copy_discard(member);
	store_delete_folder(folder);
	member->receiving = (struct receiving){ inlet, store_open(folder, err) };
	return member->receiving.store ? 0 : -1;
}

/* Waiting for each commit is what holds the sender back. */
int copy_hear_page(struct inlet *inlet, const struct frame *frame, struct error *err)
{
	struct receiving *receiving = &inlet->peer->member->receiving;
	SCOPED(store_page) page = store_page_unset();

	if (frame_decode(frame, &store_page_record, &page, err) < 0)
		return -1;
	if (page.is_first && begin_receiving(inlet, err) < 0)
		return -1;
	if (receiving->from != inlet)
		return error_set(err, EPROTO, "its copy of the store was broken off");
	return store_commit(receiving->store, &(struct batch){ .changes = page.changes }, err);
}

int copy_hear_end(struct inlet *inlet, struct peer_message *install, struct error *err)
{
	struct receiving *receiving = &inlet->peer->member->receiving;

	if (receiving->from == inlet && install->base && !receiving->install) {
		receiving->install = install;
		return 0;
	}
	peer_message_free(install);
	return error_set(err, EPROTO, "it sent a snapshot without its store");
}

static void install_when_level(struct member *member)
{
	struct receiving *receiving = &member->receiving;
	const struct peer_message *install = receiving->install;
	struct log *log = &member->log;

	if (log->snapshot.request ||
	    !scribe_has_written(&log->applied, scribe_hasten(&log->applied)))
		return;
	/* libraft declines the others, whose copies may be older than what is here. */
	if (install->term >= member->raft.current_term &&
	    install->base->index > member->raft.last_applied) {
		store_replace(member->replica->store, TAKE(receiving->store));
		log_info("took a copy of the store from the controller %s",
			 receiving->from->peer->host);
	}
	wire_deliver(receiving->from, install);
	copy_discard(member);
}

bool copy_advance(struct member *member)
{
	bool has_more = false;

	if (member->receiving.install)
		install_when_level(member);
	PEERS_FOREACH (peer, member)
		has_more |= peer->sending.request && advance_sending(peer);
	return has_more;
}
