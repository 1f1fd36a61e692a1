#include "api/call.h"

#include <poll.h>

#include "api/client.h"
#include "api/result.h"
#include "base/times.h"
#include "rpc/dial.h"

enum {
	FIRST_PAUSE_US = 2000,
	LONGEST_PAUSE_US = 250000,
};

/* How one attempt ended. */
enum ending {
	ENDED_ANSWERED, /* with the last reply */
	ENDED_REFUSED,	/* with a refusal, after which the connection serves on */
	ENDED_BROKEN,	/* with a failure that another attempt would not cure */
	ENDED_UNHEARD,	/* before the controller had read the request */
	ENDED_LOST,	/* before the last reply, and the request may have taken effect */
};

/* A call that is under way. */
struct exchange {
	const struct call *call;
	struct client *client;
	uint64_t give_up_us; /* when to stop looking for an absent controller, or 0 for never */
	uint64_t pause_us;
	uint32_t tries;
	bool has_replies;
	bool met_follower;
};

/* Of two deadlines, either of which may be 0 for none. */
static uint64_t earlier(uint64_t a_us, uint64_t b_us)
{
	return a_us && b_us ? MIN(a_us, b_us) : MAX(a_us, b_us);
}

static bool has_passed(uint64_t deadline_us)
{
	return deadline_us && clock_monotonic_us() >= deadline_us;
}

static uint64_t timeout_from_now(const struct exchange *exchange)
{
	return clock_deadline_us(exchange->client->config->message_timeout_s);
}

static bool has_alternatives(const struct exchange *exchange)
{
	return config_is_replicated(exchange->client->config) && !exchange->client->is_pinned;
}

/* When to try another controller, if this one is silent. */
static uint64_t patience_from_now(const struct exchange *exchange, uint32_t factor)
{
	const struct config *config = exchange->client->config;

	return MIN(timeout_from_now(exchange),
		   clock_deadline_us(factor * dial_patience_s(config, exchange->tries)));
}

/* A leader that is cut off or paused is silent, so a request that can bear it goes elsewhere. */
static bool may_go_elsewhere(const struct exchange *exchange)
{
	return has_alternatives(exchange) && exchange->call->message->repeatable &&
	       !exchange->has_replies;
}

/* One that only sounds out a given controller must not be held up by a silent one either. */
static bool may_give_up_early(const struct exchange *exchange)
{
	return may_go_elsewhere(exchange) ||
	       (exchange->client->is_pinned && exchange->call->message->repeatable);
}

/* Waits for input on fd, which may be -1, or for the deadline. Fails only if it is interrupted. */
static int doze(const struct call *call, int fd, uint64_t deadline_us, struct error *err)
{
	struct pollfd watch = { .fd = fd, .events = POLLIN };

	if (poll(&watch, 1, clock_timeout_ms(deadline_us)) < 0 && errno == EINTR &&
	    call->interruptible)
		return error_code(err, EINTR);
	return 0;
}

static enum ending classify(const struct exchange *exchange, struct error *err)
{
	if (err->code == SLURM_COMMUNICATIONS_SEND_ERROR)
		return ENDED_UNHEARD;
	if (err->code == SLURM_COMMUNICATIONS_RECEIVE_ERROR)
		return ENDED_LOST;
	if (err->code != SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT)
		return ENDED_BROKEN;
	if (may_go_elsewhere(exchange))
		return ENDED_LOST;
	if (has_passed(exchange->call->deadline_us))
		error_code(err, ETIMEDOUT);
	else
		error_set(err, err->code,
			  "the controller did not answer within MessageTimeout=%u seconds, and may "
			  "yet carry out the request",
			  exchange->client->config->message_timeout_s);
	return ENDED_BROKEN;
}

static int receive(struct exchange *exchange, struct frame *frame, struct error *err)
{
	const struct call *call = exchange->call;
	struct channel *channel = &exchange->client->channel;
	uint64_t timeout_us = may_give_up_early(exchange) ? patience_from_now(exchange, 2) :
							    timeout_from_now(exchange);

	channel->deadline_us =
		earlier(call->deadline_us, call->patience == PATIENCE_ENDLESS ? 0 : timeout_us);
	if (call->interruptible && channel->consumed == channel->input.size &&
	    doze(call, channel->fd, channel->deadline_us, err) < 0)
		return -1;
	return channel_receive(channel, frame, err);
}

static int deliver(const struct call *call, const struct frame *frame, struct error *err)
{
	const struct record_type *type = call->reply ? call->message->reply : NULL;

	if (frame->id != call->message->id || (frame->flags & FRAME_MORE && !call->take_reply))
		return error_set(err, SLURM_UNEXPECTED_MSG_ERROR,
				 "the controller answered %s with message %u", call->message->name,
				 frame->id);
	if (frame_decode(frame, type, call->reply, err) < 0)
		return -1;
	if (!call->take_reply)
		return 0;

	int status = call->take_reply(call->reply, call->context, err);

	record_clear(type, call->reply);
	return status;
}

static enum ending read_replies(struct exchange *exchange, struct error *err)
{
	const struct call *call = exchange->call;
	struct frame frame;

	for (bool first = true;; first = false) {
		if (receive(exchange, &frame, err) < 0) {
			enum ending ending = classify(exchange, err);

			return ending == ENDED_UNHEARD && !first ? ENDED_LOST : ending;
		}
		if (frame.flags & FRAME_REFUSAL) {
			frame_decode(&frame, NULL, NULL, err);
			if (err->code == ESLURM_IN_STANDBY_MODE) {
				exchange->met_follower = true;
				return ENDED_UNHEARD;
			}
			return frame.id == call->message->id ? ENDED_REFUSED : ENDED_BROKEN;
		}
		if (deliver(call, &frame, err) < 0)
			return ENDED_BROKEN;
		if (!(frame.flags & FRAME_MORE))
			return ENDED_ANSWERED;
		/* The time that a slow reader takes is not the controller's to answer for. */
		exchange->give_up_us = timeout_from_now(exchange);
		exchange->has_replies = true;
	}
}

/* A controller that turns a connection away says why, and hangs up without reading. */
static bool read_parting_refusal(struct channel *channel, struct error *err)
{
	struct frame frame;
	struct error silence;

	channel->deadline_us = clock_monotonic_us();
	return channel_receive(channel, &frame, &silence) == 0 && frame.flags & FRAME_REFUSAL &&
	       frame_decode(&frame, NULL, NULL, err) < 0;
}

static enum ending attempt(struct exchange *exchange, struct error *err)
{
	const struct call *call = exchange->call;
	struct client *client = exchange->client;
	bool is_hurried = has_alternatives(exchange) || may_give_up_early(exchange);
	uint64_t timeout_us = is_hurried ? patience_from_now(exchange, 1) :
					   timeout_from_now(exchange);

	if (client->channel.fd < 0 &&
	    client_connect(client, !call->never_starts, earlier(call->deadline_us, timeout_us),
			   err) < 0)
		return err->code == SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR ? ENDED_UNHEARD :
										ENDED_BROKEN;

	client->channel.deadline_us = earlier(call->deadline_us, timeout_from_now(exchange));
	if (channel_send(&client->channel, call->message, call->body, err) < 0)
		return read_parting_refusal(&client->channel, err) ? ENDED_BROKEN :
								     classify(exchange, err);
	if (call->patience == PATIENCE_ENDLESS)
		exchange->give_up_us = 0;
	return read_replies(exchange, err);
}

static int give_up(const struct exchange *exchange, struct error *err)
{
	const struct config *config = exchange->client->config;

	if (exchange->met_follower)
		error_set(
			err, ESLURM_IN_STANDBY_MODE,
			"no controller leads, as more than half of the %u must be up and in touch: see scontrol ping",
			config->controller_hosts.count);
	else if (err->code != SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR)
		error_wrap(err, "the controller of %s hung up; see its log", config->cluster_name);
	return error_recode(err, SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR);
}

/* Waits before another attempt, or fails if there is to be none. */
static int prepare_retry(struct exchange *exchange, enum ending ending, struct error *err)
{
	const struct call *call = exchange->call;

	if (ending == ENDED_LOST && !call->message->repeatable)
		return error_set(err, SLURMCTLD_COMMUNICATIONS_RECEIVE_ERROR,
				 "the controller went away before it answered, so the request may "
				 "or may not have taken effect");
	if (ending == ENDED_LOST && call->repeat)
		*call->repeat = true;
	if (has_passed(call->deadline_us))
		return error_code(err, ETIMEDOUT);
	/* It rests, or gives up, only when each controller has had a try. */
	if (has_alternatives(exchange)) {
		struct client *client = exchange->client;

		client->controller = (client->controller + 1) %
				     dial_controller_count(client->config);
		if (++exchange->tries % dial_controller_count(client->config) != 0)
			return 0;
	}
	if (call->patience == PATIENCE_NONE || has_passed(exchange->give_up_us))
		return give_up(exchange, err);

	uint64_t wake_us = clock_monotonic_us() + exchange->pause_us;

	exchange->pause_us = MIN(2 * exchange->pause_us, LONGEST_PAUSE_US);
	return doze(call, -1, earlier(wake_us, call->deadline_us), err);
}

int call_through(struct client *client, const struct call *call, struct error *err)
{
	struct exchange exchange = { call, client, .pause_us = FIRST_PAUSE_US };

	exchange.give_up_us = timeout_from_now(&exchange);
	for (;;) {
		bool was_kept = client->channel.fd >= 0;
		enum ending ending = attempt(&exchange, err);

		if (ending == ENDED_ANSWERED || ending == ENDED_REFUSED)
			return ending == ENDED_ANSWERED ? 0 : -1;
		channel_clear(&client->channel);
		/* A kept connection that has gone stale says nothing of the controller. */
		if (was_kept && ending == ENDED_UNHEARD)
			continue;
		if (ending == ENDED_BROKEN || prepare_retry(&exchange, ending, err) < 0)
			return -1;
	}
}

int call_make(const struct call *call, struct error *err)
{
	SCOPED(client) client = CLIENT_CLOSED;

	return client_open(&client, err) < 0 ? -1 : call_through(&client, call, err);
}

int call_simply(const struct message *message, const void *body, void *reply, struct error *err)
{
	return call_make(&(struct call){ .message = message, .body = body, .reply = reply }, err);
}

int call_and_publish(const struct message *message, const void *body)
{
	struct error err;

	return result_of(call_simply(message, body, NULL, &err), &err);
}
