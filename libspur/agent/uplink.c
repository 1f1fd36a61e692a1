#include "agent/uplink.h"

#include "base/log.h"
#include "base/text.h"
#include "plugin/uv_calls.h"
#include "rpc/dial.h"
#include "rpc/escort.h"
#include "rpc/heartbeat.h"

enum { SHORTEST_PAUSE_MS = 2, LONGEST_PAUSE_MS = 1000, SETTLED_MS = 100 };

/* Over the network, nodes lose the controller together and must not all return together. */
enum { SHORTEST_NETWORK_PAUSE_MS = 20 };

struct uplink {
	uv_timer_t retry;
	const struct site *site;
	const struct uplink_events *events;
	void *owner;
	struct crew *crew;
	struct escort *escort; /* while it is reaching the controller over the network */
	struct link *link;
	struct heartbeat *heartbeat;
	uint32_t controller; /* the one that it is trying */
	uint32_t tries;	     /* since it was last welcomed */
	uint64_t term;
	bool is_remote;
	bool welcomed;
	uint64_t connected_ms, pause_ms;
	struct strings complaints; /* the latest of each controller, so that none is logged twice */
	unsigned open_handles;
};

static void on_retry(uv_timer_t *timer);

static void complain(struct uplink *uplink, enum log_level level, const struct error *err)
{
	while (uplink->complaints.count <= uplink->controller)
		must_succeed(strings_add(&uplink->complaints, ""));

	char **latest = &uplink->complaints.items[uplink->controller];

	if (!text_equal(*latest, err->text))
		log_write(level, "%s", err->text);
	must_replace(latest, err->text);
}

/* The pause grows slowly, so that a controller that restarts is found again in a moment. */
static void retry_later(struct uplink *uplink)
{
	uint32_t count = dial_controller_count(uplink->site->config);
	uint64_t pause_ms = uplink->pause_ms;

	if (uv->is_closing((uv_handle_t *)&uplink->retry))
		return;
	uplink->controller = (uplink->controller + 1) % count;
	if (++uplink->tries % count != 0) {
		uv->timer_start(&uplink->retry, on_retry, 0, 0);
		return;
	}
	if (uplink->is_remote)
		pause_ms += uv->hrtime() % (pause_ms + SHORTEST_NETWORK_PAUSE_MS);
	uv->timer_start(&uplink->retry, on_retry, pause_ms, 0);
	uplink->pause_ms = MIN(uplink->pause_ms * 5 / 4 + SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS);
}

static void on_handle_closed(struct uplink *uplink)
{
	if (--uplink->open_handles > 0)
		return;
	strings_clear(&uplink->complaints);
	free(uplink);
}

static void on_link_closed(void *owner)
{
	struct uplink *uplink = owner;

	if (heartbeat_fatal_silence_s(uplink->heartbeat))
		log_error("the controller has been silent for %u s",
			  heartbeat_fatal_silence_s(uplink->heartbeat));
	heartbeat_stop(TAKE(uplink->heartbeat));
	uplink->link = NULL;
	/* One that broke at once would most likely do so again. */
	if (TAKE(uplink->welcomed) &&
	    uv->now(uplink->retry.loop) - uplink->connected_ms >= SETTLED_MS)
		uplink->pause_ms = 0;
	retry_later(uplink);
	on_handle_closed(uplink);
}

static int hear_answer(struct uplink *uplink, const struct frame *frame, struct error *err)
{
	struct mandate mandate = mandate_unset();

	if (frame_decode(frame, &mandate_record, &mandate, err) < 0)
		return error_wrap(err, "the controller refused node %s", uplink->site->node->name);
	if (mandate.term && mandate.term < uplink->term)
		return error_set(err, EPROTO, "refused a leader that has been deposed");
	uplink->term = mandate.term;
	uplink->tries = 0;
	log_info("connected to the controller");
	strings_clear(&uplink->complaints);
	uplink->welcomed = true;
	uplink->events->welcomed(uplink->owner, &mandate);
	return 0;
}

static void on_frame(void *owner, const struct frame *frame)
{
	struct uplink *uplink = owner;
	struct error err;

	if (heartbeat_hear(uplink->heartbeat, frame))
		return;

	int status = uplink->welcomed ? uplink->events->notice(uplink->owner, frame, &err) :
					hear_answer(uplink, frame, &err);

	if (status < 0) {
		complain(uplink,
			 err.code == ESLURM_IN_STANDBY_MODE ? LOG_LEVEL_DEBUG : LOG_LEVEL_ERROR,
			 &err);
		link_close(uplink->link);
	}
}

static void fail_to_connect(struct uplink *uplink, struct error err)
{
	bool is_refusal = err.code == SLURM_PROTOCOL_AUTHENTICATION_ERROR;

	if (uplink->is_remote)
		dial_blame_controller(uplink->site->config, uplink->controller, &err);
	else
		error_wrap(&err, "waiting for the controller");
	complain(uplink, is_refusal ? LOG_LEVEL_ERROR : LOG_LEVEL_INFO, &err);
	if (is_refusal)
		uplink->pause_ms = LONGEST_PAUSE_MS;
	retry_later(uplink);
}

static void say_hello(struct uplink *uplink, struct connection *connection)
{
	static const struct link_events events = { .frame = on_frame, .closed = on_link_closed };
	uv_loop_t *loop = uplink->retry.loop;
	SCOPED(hello) hello = hello_unset();
	struct error err;

	if (!(uplink->link = link_adopt(loop, connection, &events, uplink, &err))) {
		fail_to_connect(uplink, err);
		return;
	}
	uplink->open_handles++;
	uplink->connected_ms = uv->now(loop);
	uplink->heartbeat = heartbeat_start(loop, uplink->link, uplink->site->config);
	uplink->events->introduce(uplink->owner, &hello);
	hello.term = uplink->term;
	link_send(uplink->link, &msg_hello, &hello);
}

static void on_reached(void *owner, struct connection *connection, const struct error *failure)
{
	struct uplink *uplink = owner;

	uplink->escort = NULL;
	if (connection)
		say_hello(uplink, connection);
	else if (!uv->is_closing((uv_handle_t *)&uplink->retry))
		fail_to_connect(uplink, *failure);
	on_handle_closed(uplink);
}

/* Keys and certificates are read each time, so that mending one is enough. */
static int set_out(struct uplink *uplink, struct error *err)
{
	const struct config *config = uplink->site->config;
	AUTO(trust) trust = trust_for_calling(config, PARTY_NODE, PARTY_CONTROLLER, err);

	if (!trust)
		return -1;
	uplink->open_handles++;
	uplink->escort = escort_start(uplink->crew,
				      MUST(dial_controller(config, uplink->controller, trust)),
				      dial_patience_s(config, uplink->tries), on_reached, uplink);
	return 0;
}

static void on_retry(uv_timer_t *timer)
{
	struct uplink *uplink = timer->data;
	struct error err;

	/* The configuration may have been read again. */
	uplink->controller %= dial_controller_count(uplink->site->config);

	int fd =
		dial_controller_locally(uplink->site->config, uplink->controller, PARTY_NODE, &err);

	uplink->is_remote = fd == DIAL_ELSEWHERE;
	if (fd >= 0)
		say_hello(uplink, &(struct connection){ .fd = fd });
	else if (!uplink->is_remote || set_out(uplink, &err) < 0)
		fail_to_connect(uplink, err);
}

struct uplink *uplink_open(uv_loop_t *loop, const struct site *site,
			   const struct uplink_events *events, void *owner)
{
	struct uplink *uplink = MUST_NEW(struct uplink);

	*uplink = (struct uplink){ .crew = crew_new(loop, LARGEST_CREW),
				   .site = site,
				   .events = events,
				   .owner = owner,
				   .open_handles = 1 };
	uv->timer_init(loop, &uplink->retry);
	uplink->retry.data = uplink;
	retry_later(uplink);
	return uplink;
}

static void on_timer_closed(uv_handle_t *timer)
{
	on_handle_closed(timer->data);
}

void uplink_close(struct uplink *uplink)
{
	uplink_restart(uplink);
	if (uplink->escort)
		escort_cancel(uplink->escort, "the agent is stopping");
	crew_close(uplink->crew);
	uv->close((uv_handle_t *)&uplink->retry, on_timer_closed);
}

void uplink_send(struct uplink *uplink, const struct message *message, const void *body)
{
	if (uplink->welcomed)
		link_send(uplink->link, message, body);
}

void uplink_restart(struct uplink *uplink)
{
	if (uplink->link)
		link_close(uplink->link);
}
