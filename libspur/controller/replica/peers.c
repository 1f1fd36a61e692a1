/* The connections between controllers. member.h declares it. */
#include "base/log.h"
#include "controller/replica/member.h"
#include "plugin/uv_calls.h"
#include "rpc/tcp.h"

/* A new connection gets through a healed network far sooner than one that has been backing off. */
enum { CALL_PAUSE_MS = 100, PATIENCE_S = 3 };

static struct peer_hello own_hello(const struct member *member)
{
	const struct replica *replica = member->replica;

	return (struct peer_hello){ replica->config->controller_hosts.items[replica->own_index],
				    member->log.ballot.id, member->log.ballot.term == 0 };
}

/* Calling */

static void miss(struct peer *peer, const char *why)
{
	if (!EXCHANGE(peer->is_missed, true) && !peer->member->closed)
		log_info("cannot reach the controller %s: %s", peer->host, why);
	peer->next_call_ms = uv->now(&peer->member->loop) + CALL_PAUSE_MS;
}

static void on_answer(void *owner, const struct frame *frame)
{
	struct peer *peer = owner;
	SCOPED(peer_hello) hello = peer_hello_unset();
	struct error err;

	if (frame_decode(frame, &peer_hello_record, &hello, &err) < 0) {
		miss(peer, err.text);
		link_close(peer->out);
		return;
	}
	log_info("reached the controller %s", peer->host);
	peer->said = (struct peer_hello){ .id = hello.id, .is_new = hello.is_new };
	peer->out_id = hello.id;
	peer->is_missed = false;
}

static void on_hung_up(void *owner)
{
	struct peer *peer = owner;

	peer->out = NULL;
	peer->out_id = 0;
	copy_end(peer, RAFT_NOCONNECTION);
	miss(peer, "it hung up");
}

static void on_reached(void *owner, struct connection *connection, const struct error *failure)
{
	static const struct link_events events = { .frame = on_answer, .closed = on_hung_up };
	struct peer *peer = owner;
	struct peer_hello hello = own_hello(peer->member);
	struct error err = connection ? (struct error){ 0 } : *failure;

	peer->escort = NULL;
	if (connection && tcp_limit_silence(connection->fd, PATIENCE_S, true) == 0)
		peer->out = link_adopt(&peer->member->loop, connection, &events, peer, &err);
	if (peer->out)
		link_send(peer->out, &msg_peer_hello, &hello);
	else
		miss(peer, err.text);
}

static void call(struct peer *peer)
{
	const struct config *config = peer->member->replica->config;
	struct error err;
	AUTO(trust) trust = trust_for_calling(config, PARTY_CONTROLLER, PARTY_CONTROLLER, &err);

	if (!trust) {
		miss(peer, err.text);
		return;
	}
	peer->escort =
		escort_start(peer->member->crew,
			     MUST(handshake_call(trust, peer->address, config->controller_port, 1)),
			     PATIENCE_S, on_reached, peer);
}

void peers_call(struct member *member)
{
	PEERS_FOREACH (peer, member)
		if (!peer->out && !peer->escort && uv->now(&member->loop) >= peer->next_call_ms)
			call(peer);
}

/* Answering */

static void on_frame(void *owner, const struct frame *frame)
{
	struct inlet *inlet = owner;
	struct error err;

	if (!inlet->peer->member->hear ||
	    (frame->id == msg_store_page.id ? copy_hear_page : wire_hear)(inlet, frame, &err) == 0)
		return;
	log_error("cannot follow the controller %s: %s", inlet->peer->host, err.text);
	link_close(inlet->link);
}

static void on_inlet_closed(void *owner)
{
	AUTO_FREE struct inlet *inlet = owner;
	struct peer *peer = inlet->peer;

	if (peer->member->receiving.from == inlet)
		copy_discard(peer->member);
	if (peer->in == inlet)
		peer->in = NULL;
	buffer_clear(&inlet->pieces);
}

void peers_admit(struct member *member, struct arrival *arrival)
{
	static const struct link_events events = { .frame = on_frame, .closed = on_inlet_closed };
	struct peer *peer = &member->peers.items[arrival->index];
	AUTO_FREE struct inlet *inlet = MUST_NEW(struct inlet);
	struct peer_hello hello = own_hello(member);
	struct error ignored;

	*inlet = (struct inlet){
		peer, link_adopt(&member->loop, &arrival->connection, &events, inlet, &ignored),
		arrival->hello.id
	};
	if (!inlet->link)
		return;
	if (peer->in)
		link_close(peer->in->link);
	link_send(inlet->link, &msg_peer_hello, &hello);
	peer->said = arrival->hello;
	peer->next_call_ms = 0;
	peer->in = TAKE(inlet);
}

void peers_open(struct member *member)
{
	const struct replica *replica = member->replica;
	const struct config *config = replica->config;

	member->crew = crew_new(&member->loop, LARGEST_CREW);
	for (uint32_t i = 0; i < config->controller_hosts.count; i++)
		VEC_MUST_ADD(&member->peers,
			     (struct peer){ i == replica->own_index ? NULL : member,
					    config->controller_hosts.items[i],
					    config->controller_addresses.items[i] });
}

void peers_close(struct member *member)
{
	PEERS_FOREACH (peer, member) {
		copy_end(peer, RAFT_CANCELED);
		if (peer->escort)
			escort_cancel(peer->escort, "this one is leaving");
		if (peer->out)
			link_close(peer->out);
		if (peer->in)
			link_close(peer->in->link);
	}
	crew_close(member->crew);
}
