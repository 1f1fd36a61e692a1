#include "agent/uplink.h"

#include "base/log.h"
#include "base/text.h"

enum { SHORTEST_PAUSE_MS = 2, LONGEST_PAUSE_MS = 1000, SETTLED_MS = 100 };

struct uplink {
	uv_timer_t retry;
	const struct site *site;
	const struct uplink_events *events;
	void *owner;
	struct link *link;
	bool welcomed;
	uint64_t connected_ms, pause_ms;
	char *last_complaint; /* so that a failure that repeats is logged once */
	unsigned open_handles;
};

static void on_retry(uv_timer_t *timer);

static void complain(struct uplink *uplink, enum log_level level, const struct error *err)
{
	if (!text_equal(uplink->last_complaint, err->text))
		log_write(level, "%s", err->text);
	must_replace(&uplink->last_complaint, err->text);
}

/* The pause grows slowly, so that a controller that restarts is found again in a moment. */
static void retry_later(struct uplink *uplink)
{
	uv_timer_start(&uplink->retry, on_retry, uplink->pause_ms, 0);
	uplink->pause_ms = MIN(uplink->pause_ms * 5 / 4 + SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS);
}

static void on_handle_closed(struct uplink *uplink)
{
	if (--uplink->open_handles > 0)
		return;
	free(uplink->last_complaint);
	free(uplink);
}

static void on_link_closed(void *owner)
{
	struct uplink *uplink = owner;

	uplink->link = NULL;
	/* One that broke at once would most likely do so again. */
	if (TAKE(uplink->welcomed) &&
	    uv_now(uplink->retry.loop) - uplink->connected_ms >= SETTLED_MS)
		uplink->pause_ms = 0;
	if (!uv_is_closing((uv_handle_t *)&uplink->retry))
		retry_later(uplink);
	on_handle_closed(uplink);
}

static int hear_answer(struct uplink *uplink, const struct frame *frame, struct error *err)
{
	if (frame_decode(frame, NULL, NULL, err) < 0)
		return error_wrap(err, "the controller refused node %s", uplink->site->node->name);
	log_info("connected to the controller");
	free(TAKE(uplink->last_complaint));
	uplink->welcomed = true;
	uplink->events->welcomed(uplink->owner);
	return 0;
}

static void on_frame(void *owner, const struct frame *frame)
{
	struct uplink *uplink = owner;
	struct error err;
	int status = uplink->welcomed ? uplink->events->notice(uplink->owner, frame, &err) :
					hear_answer(uplink, frame, &err);

	if (status < 0) {
		complain(uplink, LOG_LEVEL_ERROR, &err);
		link_close(uplink->link);
	}
}

static void on_retry(uv_timer_t *timer)
{
	static const struct link_events events = { .frame = on_frame, .closed = on_link_closed };
	struct uplink *uplink = timer->data;
	const struct config *config = uplink->site->config;
	SCOPED(hello) hello = hello_unset();
	struct error err;
	int fd = socket_connect(config->socket_path, config->slurm_user, &err);

	if (fd < 0 || !(uplink->link = link_open(timer->loop, fd, &events, uplink, &err))) {
		error_wrap(&err, "waiting for the controller");
		complain(uplink, LOG_LEVEL_INFO, &err);
		retry_later(uplink);
		return;
	}
	uplink->open_handles++;
	uplink->connected_ms = uv_now(timer->loop);
	uplink->events->introduce(uplink->owner, &hello);
	link_send(uplink->link, &msg_hello, &hello);
}

struct uplink *uplink_open(uv_loop_t *loop, const struct site *site,
			   const struct uplink_events *events, void *owner)
{
	struct uplink *uplink = MUST_NEW(struct uplink);

	*uplink = (struct uplink){
		.site = site, .events = events, .owner = owner, .open_handles = 1
	};
	uv_timer_init(loop, &uplink->retry);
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
	uv_close((uv_handle_t *)&uplink->retry, on_timer_closed);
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
