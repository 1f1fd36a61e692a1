/*
 * Connections come and go, so the descriptor that the host polls is an epoll set. It holds the
 * socket, and an alarm that rings when input is buffered or it is time to connect again.
 */
#include "api/event_watch.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>

#include "api/client.h"
#include "api/result.h"
#include "base/times.h"

enum {
	SECOND_US = 1000000,
	RECONNECT_PAUSE_US = 250000,
	ALL_KINDS = SPUR_EVENT_JOB | SPUR_EVENT_NODE | SPUR_EVENT_END | SPUR_EVENT_BEHIND,
	/* For set_alarm. */
	NEVER = 0,
	AT_ONCE = 1,
};

struct spur_watch {
	struct client client;
	struct watch_request request; /* its `from` moves on with each event */
	struct watch_start start;
	uint32_t ends_given;
	int poller, alarm;
	uint64_t alarm_us;
	struct event latest;
	spur_event_t shown;
};

static void set_alarm(spur_watch_t *watch, uint64_t when_us)
{
	struct itimerspec setting = { .it_value = { (time_t)(when_us / SECOND_US),
						    (long)(when_us % SECOND_US * 1000) } };

	if (EXCHANGE(watch->alarm_us, when_us) != when_us)
		timerfd_settime(watch->alarm, TFD_TIMER_ABSTIME, &setting, NULL);
}

static int poll_for(spur_watch_t *watch, int fd, struct error *err)
{
	if (epoll_ctl(watch->poller, EPOLL_CTL_ADD, fd, &(struct epoll_event){ EPOLLIN }) < 0)
		return error_errno(err, "cannot set up a watch");
	return 0;
}

/* The connection */

static void hang_up(spur_watch_t *watch, uint64_t reconnect_us)
{
	/* Closing it is not enough, if a child of the host has a copy. */
	epoll_ctl(watch->poller, EPOLL_CTL_DEL, watch->client.channel.fd, NULL);
	channel_clear(&watch->client.channel);
	set_alarm(watch, reconnect_us);
}

static int subscribe(spur_watch_t *watch, struct call call, struct error *err)
{
	watch_start_clear(&watch->start);
	watch->ends_given = 0;
	call.message = &msg_watch;
	call.body = &watch->request;
	call.reply = &watch->start;
	if (call_through(&watch->client, &call, err) < 0 ||
	    poll_for(watch, watch->client.channel.fd, err) < 0) {
		watch_start_clear(&watch->start);
		hang_up(watch, clock_monotonic_us() + RECONNECT_PAUSE_US);
		return -1;
	}
	watch->request.from = watch->start.from;

	bool has_more = watch->start.ends.count ||
			watch->client.channel.consumed < watch->client.channel.input.size;

	set_alarm(watch, has_more ? AT_ONCE : NEVER);
	return 0;
}

/* Returns 1 if it has connected, and 0 if the controller is still away. */
static int reconnect(spur_watch_t *watch, struct error *err)
{
	/* A personal cluster that was stopped is started only for the sake of particular jobs. */
	struct call call = { .patience = PATIENCE_NONE,
			     .never_starts = !watch->request.job_ids.count };

	if (clock_monotonic_us() < watch->alarm_us)
		return 0;
	if (subscribe(watch, call, err) == 0)
		return 1;

	bool is_away = err->code == SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR ||
		       err->code == SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT;

	return is_away ? 0 : -1;
}

/* Returns 1 if there may be more to read now, 0 if there is not, or -1. */
static int fill(spur_watch_t *watch, struct error *err)
{
	struct channel *channel = &watch->client.channel;
	size_t unread = channel->input.size - channel->consumed;

	if (channel->fd < 0)
		return reconnect(watch, err);
	if (channel_fill(channel, err) < 0) {
		hang_up(watch, clock_monotonic_us() + RECONNECT_PAUSE_US);
		return err->code == ENOMEM ? -1 : 0;
	}
	set_alarm(watch, channel->input.size > unread ? AT_ONCE : NEVER);
	return channel->input.size > unread;
}

/* Events */

/* Returns 1 if an event that had come is now the latest, 0 if there was none, or -1. */
static int take(spur_watch_t *watch, struct error *err)
{
	struct channel *channel = &watch->client.channel;
	struct span unread = { buffer_text(&channel->input) + channel->consumed,
			       channel->input.size - channel->consumed };
	struct frame frame;

	event_clear(&watch->latest);
	if (watch->ends_given < watch->start.ends.count) {
		struct event *end = &watch->start.ends.items[watch->ends_given++];

		watch->latest = EXCHANGE(*end, event_unset());
		return 1;
	}

	ssize_t size = frame_parse(&frame, unread, err);

	if (size == 0)
		return 0;
	if (size < 0 || frame_decode(&frame, &event_record, &watch->latest, err) < 0) {
		hang_up(watch, clock_monotonic_us() + RECONNECT_PAUSE_US);
		return -1;
	}
	channel->consumed += size;
	watch->request.from = watch->latest.sequence + 1;
	return 1;
}

static const spur_event_t *show(spur_watch_t *watch)
{
	const struct event *event = &watch->latest;

	watch->shown = (spur_event_t){
		.sequence = event->sequence,
		.kind = event->kind,
		.time = event->time,
		.subject = event->subject,
		.state = event->state,
		.reason = event->reason,
		.job_id = event->job_id,
		.array_job_id = event->array_job_id,
		.user_id = event->user_id,
		.status = event->status,
		.job_name = event->job_name,
		.nodes = event->nodes,
	};
	return &watch->shown;
}

/* Returns 1 if there is something to do, 0 if the deadline has passed, or -1. */
static int doze(const spur_watch_t *watch, uint64_t deadline_us, struct error *err)
{
	int timeout_ms = clock_timeout_ms(deadline_us);

	if (timeout_ms == 0)
		return 0;
	if (poll(&(struct pollfd){ watch->poller, POLLIN }, 1, timeout_ms) < 0)
		return error_errno(err, "cannot wait for an event");
	return 1;
}

int event_watch_next(spur_watch_t *watch, uint64_t deadline_us, const spur_event_t **event,
		     struct error *err)
{
	for (;;) {
		int progress = take(watch, err);

		if (progress > 0 && watch->latest.kind) {
			*event = show(watch);
			return 1;
		}
		if (progress == 0)
			progress = fill(watch, err);
		if (progress == 0)
			progress = doze(watch, deadline_us, err);
		if (progress <= 0)
			return progress;
	}
}

int spur_watch_next(spur_watch_t *watch, int timeout_ms, const spur_event_t **event)
{
	uint64_t deadline_us = timeout_ms < 0 ? 0 :
						clock_monotonic_us() + (uint64_t)timeout_ms * 1000;
	struct error err;

	if (!watch || !event)
		return FAIL_NULL();

	int count = event_watch_next(watch, deadline_us, event, &err);

	return count < 0 ? error_publish(&err) : count;
}

/* Opening and closing */

static int read_options(struct watch_request *request, const spur_watch_options_t *options,
			struct error *err)
{
	if (options->kinds & ~ALL_KINDS)
		return error_set(err, EINVAL, "%#x is no kind of event",
				 options->kinds & ~ALL_KINDS);
	if (options->job_count && !options->job_ids)
		return error_set(err, EINVAL, "there is a count of jobs, but no ids");
	if (options->job_count > SPUR_MAX_WATCHED_JOBS)
		return error_set(err, E2BIG, "a watch may name %d jobs", SPUR_MAX_WATCHED_JOBS);
	request->kinds = options->kinds ? options->kinds : SPUR_EVENT_JOB | SPUR_EVENT_NODE;
	request->from = options->from;
	for (uint32_t i = 0; i < options->job_count; i++)
		if (numbers_add(&request->job_ids, options->job_ids[i]) < 0)
			return error_code(err, ENOMEM);
	numbers_sort_unique(&request->job_ids);
	return 0;
}

static int open_descriptors(spur_watch_t *watch, struct error *err)
{
	if ((watch->poller = epoll_create1(EPOLL_CLOEXEC)) < 0 ||
	    (watch->alarm = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)) < 0)
		return error_errno(err, "cannot set up a watch");
	return poll_for(watch, watch->alarm, err);
}

spur_watch_t *event_watch_open(const spur_watch_options_t *options, enum call_patience patience,
			       uint64_t deadline_us, struct error *err)
{
	AUTO(spur_watch) watch = malloc(sizeof(*watch));

	if (!watch) {
		error_code(err, ENOMEM);
		return NULL;
	}
	*watch = (spur_watch_t){ CLIENT_CLOSED, .poller = -1, .alarm = -1 };
	if (read_options(&watch->request, options, err) < 0 || open_descriptors(watch, err) < 0 ||
	    client_open(&watch->client, err) < 0 ||
	    subscribe(watch, (struct call){ .patience = patience, .deadline_us = deadline_us },
		      err) < 0)
		return NULL;
	return TAKE(watch);
}

spur_watch_t *spur_watch_open(const spur_watch_options_t *options)
{
	static const spur_watch_options_t usual = { 0 };
	struct error err;
	spur_watch_t *watch = event_watch_open(options ? options : &usual, PATIENCE_USUAL, 0, &err);

	if (!watch)
		error_publish(&err);
	return watch;
}

const struct numbers *event_watch_job_ids(const spur_watch_t *watch)
{
	return &watch->request.job_ids;
}

void event_watch_start_over(spur_watch_t *watch, struct numbers *job_ids)
{
	numbers_clear(&watch->request.job_ids);
	watch->request.job_ids = TAKE(*job_ids);
	watch->request.from = 0;
	hang_up(watch, AT_ONCE);
}

int spur_watch_fd(const spur_watch_t *watch)
{
	return watch ? watch->poller : FAIL_NULL();
}

uint64_t spur_watch_position(const spur_watch_t *watch)
{
	return watch ? watch->request.from : 0;
}

/* It leaves the epoll set as it is, since the child of a fork shares that with its parent. */
void spur_watch_close(spur_watch_t *watch)
{
	int saved = errno;

	if (!watch)
		return;
	channel_clear(&watch->client.channel);
	client_clear(&watch->client);
	if (watch->poller >= 0)
		close(watch->poller);
	if (watch->alarm >= 0)
		close(watch->alarm);
	watch_request_clear(&watch->request);
	watch_start_clear(&watch->start);
	event_clear(&watch->latest);
	free(watch);
	errno = saved;
}
