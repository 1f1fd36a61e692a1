#include "agent/reception.h"

#include <sys/random.h>

#include "agent/broadcast.h"
#include "agent/tunnel.h"
#include "base/heap.h"
#include "base/log.h"
#include "plugin/uv_calls.h"
#include "rpc/conduit.h"
#include "rpc/gate.h"
#include "rpc/link.h"

enum { ROUND_MS = 1000 };

struct guest {
	struct reception *reception;
	struct link *link;
	uint32_t place;
	uint64_t arrival_ms;
	struct visit visit;
	struct permit *permit; /* NULL until it has been found genuine */
	bool served;
};

struct reception {
	uv_timer_t round;
	const struct site *site;
	struct runs *runs;
	const struct agent_facts *facts;
	struct listener *listener;
	struct gate *gate; /* NULL in a personal cluster */
	struct map rations;
	char *path;
	struct digest key;
	struct heap guests;
	bool closed; /* the timer has */
};

static void put_refusal(struct buffer *frame, uid_t user_id, const struct error *why)
{
	static struct log_quota quota;

	if (log_quota_take(&quota))
		log_error("refused a client of user %u: %s", user_id, why->text);
	frame_put_refusal(frame, msg_visit.id, why);
}

static void turn_away(struct guest *guest, const struct error *why)
{
	SCOPED(buffer) frame = { 0 };

	put_refusal(&frame, link_peer(guest->link)->uid, why);
	link_write(guest->link, &frame);
	link_close(guest->link);
	guest->served = true;
}

static int check_permit(struct guest *guest, struct error *err)
{
	const struct reception *reception = guest->reception;
	struct span bytes = { buffer_text(&guest->visit.permit), guest->visit.permit.size };
	struct whole_digest hash = digest_whole(bytes);
	struct digest seal = permit_seal(&reception->key, &hash);
	AUTO(permit) permit = MUST(record_new(&permit_record));

	if (!digest_equal(&seal, &guest->visit.seal))
		return error_set(
			err, ESLURMD_INVALID_JOB_CREDENTIAL,
			"the credential is not the controller's, or is older than the agent of %s",
			reception->site->node->name);
	if (permit_read(permit, bytes, err) < 0)
		return -1;
	if (permit->holder != link_peer(guest->link)->uid)
		return error_set(err, ESLURMD_INVALID_JOB_CREDENTIAL,
				 "the credential is for user %u", permit->holder);
	if (permit->expiry_time < time(NULL))
		return error_set(
			err, ESLURMD_CREDENTIAL_EXPIRED,
			"the credential has expired, or the clock of %s is ahead of the controller's",
			reception->site->node->name);
	if ((permit->step && permit_find_part(permit, reception->site->node->name) < 0) ||
	    (permit->purpose == PERMIT_LAUNCH && !guest->visit.tasks) ||
	    (permit->purpose == PERMIT_BROADCAST && !guest->visit.file))
		return error_set(err, ESLURMD_INVALID_JOB_CREDENTIAL,
				 "the request does not suit its credential");
	guest->permit = TAKE(permit);
	return 0;
}

static int serve(struct guest *guest, int fd, struct error *err)
{
	struct reception *reception = guest->reception;

	if (guest->permit->purpose == PERMIT_LAUNCH)
		return runs_begin_step(reception->runs, guest->permit, guest->visit.tasks, fd, err);
	if (guest->permit->purpose == PERMIT_BROADCAST)
		return broadcast_receive(reception->site, guest->permit, guest->visit.file, fd,
					 err);
	return runs_hand_over(reception->runs, guest->permit, fd, err);
}

static void show_in(struct guest *guest)
{
	SCOPED(conduit) conduit =
		CONDUIT_ON(tunnel_detach(guest->link, guest->reception->site->config));
	struct error err;

	guest->served = true;
	if (!conduit_is_open(&conduit)) {
		error_errno(&err, "cannot keep a connection");
		turn_away(guest, &err);
	} else if (serve(guest, conduit.channel.fd, &err) < 0) {
		put_refusal(&conduit.output, guest->permit->holder, &err);
		conduit_flush(&conduit);
	} else {
		permit_free(TAKE(guest->permit));
	}
}

static void consider(struct guest *guest)
{
	const struct reception *reception = guest->reception;
	uint64_t waited_s = (uv->now(reception->round.loop) - guest->arrival_ms) / 1000;
	bool overdue = waited_s >= reception->site->config->message_timeout_s;
	struct error err;

	if (guest->served || (!guest->permit && !overdue))
		return;
	if (!guest->permit) {
		error_set(&err, ETIMEDOUT, "it sent no request");
		turn_away(guest, &err);
		return;
	}

	enum admission admission = runs_admit(reception->runs, guest->permit, &err);

	if (admission == ADMISSION_AWAITS_RUN && overdue)
		admission = error_set(&err, ESLURMD_CREDENTIAL_REVOKED, "job %u does not run here",
				      guest->permit->job->id);
	if (admission == ADMISSION_GRANTED)
		show_in(guest);
	else if (admission == ADMISSION_REFUSED)
		turn_away(guest, &err);
}

static void on_round(uv_timer_t *timer)
{
	struct reception *reception = timer->data;

	HEAP_FOREACH (struct guest, guest, &reception->guests)
		consider(guest);
	if (reception->guests.count == 0)
		uv->timer_stop(timer);
}

void reception_retry(struct reception *reception)
{
	if (reception->listener && reception->guests.count > 0)
		uv->timer_start(&reception->round, on_round, 0, ROUND_MS);
}

static void tell_status(struct guest *guest, const struct frame *frame)
{
	const struct reception *reception = guest->reception;
	struct agent_question question = { 0 };
	SCOPED(agent_status) status = agent_status_unset();
	struct error err;

	if (frame_decode(frame, &agent_question_record, &question, &err) < 0) {
		turn_away(guest, &err);
		return;
	}
	status_describe(&status, reception->site, reception->facts, link_peer(guest->link)->uid,
			(pid_t)question.pid);

	SCOPED(buffer) answer = { 0 };

	frame_put(&answer, msg_agent_status.id, 0, &agent_status_record, &status);
	link_write(guest->link, &answer);
	link_close(guest->link);
	guest->served = true;
}

static void on_frame(void *owner, const struct frame *frame)
{
	struct guest *guest = owner;
	struct error err;

	if (frame->id == msg_agent_status.id && !guest->permit) {
		tell_status(guest, frame);
		return;
	}
	if (frame->id != msg_visit.id || guest->permit) {
		error_set(&err, SLURM_UNEXPECTED_MSG_ERROR, "an agent takes no message %u here",
			  frame->id);
	} else if (frame_decode(frame, &visit_record, &guest->visit, &err) == 0 &&
		   check_permit(guest, &err) == 0) {
		consider(guest);
		return;
	}
	turn_away(guest, &err);
}

static void free_if_deserted(struct reception *reception)
{
	if (!reception->closed || reception->guests.count > 0)
		return;
	heap_clear(&reception->guests);
	map_clear(&reception->rations);
	free(reception->path);
	free(reception);
}

static bool is_launcher(const struct guest *guest)
{
	return guest->permit && guest->permit->purpose == PERMIT_LAUNCH;
}

static void on_guest_gone(void *owner)
{
	AUTO_FREE struct guest *guest = owner;
	struct reception *reception = guest->reception;
	const struct permit *permit = guest->permit;

	heap_remove(&reception->guests, guest);
	/* Its step need not hold its CPUs until the permit expires. */
	if (is_launcher(guest) && reception->listener)
		runs_obey_for_step(reception->runs,
				   &(struct order){ { permit->job->id, permit->job->restart_count },
						    ORDER_EXPIRE,
						    .step_id = permit->step->id });
	permit_free(guest->permit);
	visit_clear(&guest->visit);
	free_if_deserted(reception);
}

bool reception_holds_step(const struct reception *reception, const struct order *order)
{
	HEAP_FOREACH (struct guest, guest, &reception->guests)
		if (is_launcher(guest) && guest->permit->job->id == order->run.job_id &&
		    guest->permit->step->id == order->step_id)
			return true;
	return false;
}

static void on_admitted(void *owner, struct connection *connection)
{
	static const struct link_events events = { .frame = on_frame, .closed = on_guest_gone };
	struct reception *reception = owner;
	AUTO_FREE struct guest *guest = MUST_NEW(struct guest);
	struct error err;

	*guest = (struct guest){ reception, .arrival_ms = uv->now(reception->round.loop) };
	if (!(guest->link = link_adopt(reception->round.loop, connection, &events, guest, &err))) {
		log_error("%s", err.text);
		return;
	}
	link_ration(guest->link, &reception->rations);
	heap_put(&reception->guests, TAKE(guest));
	if (!uv->is_active((uv_handle_t *)&reception->round))
		uv->timer_start(&reception->round, on_round, ROUND_MS, ROUND_MS);
}

struct digest reception_key(const struct reception *reception)
{
	return reception->key;
}

uint16_t reception_port(const struct reception *reception)
{
	return reception->gate ? gate_port(reception->gate) : 0;
}

int reception_reconfigure(struct reception *reception, struct error *err)
{
	return reception->gate ?
		       gate_configure(reception->gate, reception->site->config, PARTY_NODE, err) :
		       0;
}

static int open_port(struct reception *reception, struct error *err)
{
	const struct config *config = reception->site->config;
	const struct node *node = reception->site->node;

	if (config->source.home)
		return 0;
	reception->gate = gate_open(reception->round.loop,
				    config->network.agent_on_own_address ? node->node_addr : NULL,
				    node->port, on_admitted, reception, err);
	if (!reception->gate && err->code == EADDRINUSE)
		return error_set(
			err, err->code,
			"port %u is in use: agents that share a host each need a Port, or SlurmdPort=0",
			node->port);
	return reception->gate ? reception_reconfigure(reception, err) : -1;
}

struct reception *reception_open(uv_loop_t *loop, const struct site *site, struct runs *runs,
				 const struct agent_facts *facts, struct error *err)
{
	AUTO_FREE struct reception *reception = MUST_NEW(struct reception);
	AUTO_FREE char *path = MUST(route_local_socket(site->config, site->node->name));

	*reception = (struct reception){ .site = site,
					 .runs = runs,
					 .facts = facts,
					 .rations = RATIONS_NONE,
					 .guests = SET_OF(struct guest, place) };
	if (getrandom(&reception->key, sizeof(reception->key), 0) < 0) {
		error_errno(err, "cannot make a key");
		return NULL;
	}
	if (!(reception->listener = listener_open(loop, path, on_admitted, reception, err)))
		return NULL;
	reception->path = TAKE(path);
	uv->timer_init(loop, &reception->round);
	reception->round.data = reception;
	if (open_port(reception, err) < 0)
		reception_close(TAKE(reception));
	return TAKE(reception);
}

static void on_timer_closed(uv_handle_t *timer)
{
	struct reception *reception = timer->data;

	reception->closed = true;
	free_if_deserted(reception);
}

void reception_close(struct reception *reception)
{
	if (!reception)
		return;
	listener_close(TAKE(reception->listener));
	gate_close(TAKE(reception->gate));
	if (reception->path[0] != '@')
		unlink(reception->path);
	HEAP_FOREACH (struct guest, guest, &reception->guests)
		link_close(guest->link);
	uv->close((uv_handle_t *)&reception->round, on_timer_closed);
}
