#include "rpc/heartbeat.h"

#include "plugin/uv_calls.h"
#include "rpc/network_messages.h"

enum { LONGEST_INTERVAL_MS = 10000, INTERVALS_IN_TIMEOUT = 6, FATAL_INTERVALS = 3 };

/* Where another controller may have taken over, a silent one is given up sooner. */
enum { REPLICATED_INTERVAL_MS = 2000 };

struct heartbeat {
	uv_timer_t timer;
	struct link *link;
	/* Counted, and not timed, so that a stall of this process is not blamed on the peer. */
	unsigned ticks_since_heard;
};

static void on_tick(uv_timer_t *timer)
{
	struct heartbeat *heartbeat = timer->data;
	unsigned quiet_intervals = heartbeat->ticks_since_heard++;

	if (quiet_intervals >= FATAL_INTERVALS)
		link_close(heartbeat->link);
	else if (quiet_intervals > 0)
		link_send(heartbeat->link, &msg_heartbeat, NULL);
}

struct heartbeat *heartbeat_start(uv_loop_t *loop, struct link *link, const struct config *config)
{
	uint64_t interval_ms = config->slurmd_timeout_s * 1000 / INTERVALS_IN_TIMEOUT;
	uint64_t longest_ms = config_is_replicated(config) ? REPLICATED_INTERVAL_MS :
							     LONGEST_INTERVAL_MS;

	if (config->source.home)
		return NULL;
	if (interval_ms == 0 || interval_ms > longest_ms)
		interval_ms = longest_ms;

	struct heartbeat *heartbeat = MUST_NEW(struct heartbeat);

	uv->timer_init(loop, &heartbeat->timer);
	heartbeat->timer.data = heartbeat;
	heartbeat->link = link;
	uv->timer_start(&heartbeat->timer, on_tick, interval_ms, interval_ms);
	return heartbeat;
}

bool heartbeat_hear(struct heartbeat *heartbeat, const struct frame *frame)
{
	if (!heartbeat)
		return false;
	heartbeat->ticks_since_heard = 0;
	/* A backlog will do as an echo. */
	if (frame->id == msg_heartbeat.id && link_backlog(heartbeat->link) == 0)
		link_send(heartbeat->link, &msg_heartbeat_echo, NULL);
	return frame->id == msg_heartbeat.id || frame->id == msg_heartbeat_echo.id;
}

uint32_t heartbeat_fatal_silence_s(const struct heartbeat *heartbeat)
{
	if (!heartbeat || heartbeat->ticks_since_heard <= FATAL_INTERVALS)
		return 0;
	return howmany(FATAL_INTERVALS * uv->timer_get_repeat(&heartbeat->timer), 1000);
}

static void on_closed(uv_handle_t *handle)
{
	free(handle->data);
}

void heartbeat_stop(struct heartbeat *heartbeat)
{
	if (heartbeat)
		uv->close((uv_handle_t *)&heartbeat->timer, on_closed);
}
