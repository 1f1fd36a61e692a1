#include "api/trip.h"

#include "api/call.h"
#include "api/result.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "base/times.h"
#include "rpc/dial.h"
#include "rpc/tcp.h"

/* Enough to hide the round trips, and few enough that none nears MessageTimeout. */
enum { DIALLINGS_AT_ONCE = 64 };

int trip_begin(struct trip *trip, struct error *err)
{
	const struct step *step;

	trip->permit = permit_unset();
	if (permit_read(&trip->permit, buffer_span(&trip->pass.permit), err) < 0)
		return -1;
	if ((step = trip->permit.step) && step->parts.count != trip->pass.routes.count)
		return error_set(err, EPROTO,
				 "the controller's pass lacks some of the step's nodes");
	return client_open_config(&trip->client, err);
}

int trip_ask(struct trip *trip, const slurm_step_id_t *step_id, enum permit_purpose purpose,
	     struct error *err)
{
	struct step_question question = { step_id->job_id, step_id->step_id, .purpose = purpose };

	if (call_simply(&msg_get_pass, &question, &trip->pass, err) < 0)
		return -1;
	return trip_begin(trip, err);
}

void trip_clear(struct trip *trip)
{
	pass_clear(&trip->pass);
	permit_clear(&trip->permit);
	client_clear(&trip->client);
}

int trip_narrow(struct trip *trip, const char *nodes, struct error *err)
{
	AUTO(hostlist) wanted = hostlist_parse(nodes, err);

	if (!wanted)
		return -1;
	hostlist_sort_unique(wanted);
	for (uint32_t i = trip->pass.routes.count; nodes && i-- > 0;) {
		if (hostlist_find(wanted, text_or(trip->pass.routes.items[i].node, "")) >= 0)
			continue;
		node_route_clear(&trip->pass.routes.items[i]);
		VEC_REMOVE(&trip->pass.routes, i);
	}
	if (trip->pass.routes.count < hostlist_count(wanted))
		return error_set(err, ESLURM_INVALID_NODE_NAME,
				 "not all of %.200s are among its nodes", nodes);
	return 0;
}

struct visit trip_visit(const struct trip *trip, const struct node_route *route)
{
	return (struct visit){ .permit = trip->pass.permit, .seal = route->seal };
}

static uint64_t deadline_from_now(const struct trip *trip)
{
	return clock_deadline_us(trip->client.config->message_timeout_s);
}

void trip_renew_deadline(const struct trip *trip, struct channel *channel)
{
	channel->deadline_us = deadline_from_now(trip);
}

/* Gives the dialling a local connection, a handshake or an error. */
static void begin_dialling(const struct trip *trip, const struct node_route *route,
			   struct dialling *dialling)
{
	const struct config *config = trip->client.config;
	AUTO_FREE char *path = route_local_socket(config, text_or(route->node, ""));
	struct error *err = &dialling->err;
	int fd = path ? dial_agent_locally(config, path, err) : error_code(err, ENOMEM);
	struct trust *trust;

	dialling->connection = (struct connection){ .fd = MAX(fd, -1) };
	if (fd != DIAL_ELSEWHERE)
		return;
	if (!route->address)
		error_set(err, SLURM_COMMUNICATIONS_CONNECTION_ERROR,
			  "its agent has not connected to the controller");
	else if ((trust = client_trust(&trip->client, PARTY_NODE, err)) &&
		 !(dialling->handshake = handshake_call(trust, route->address, route->port,
							config->network.connect_timeout_s)))
		error_code(err, ENOMEM);
}

/* A node that vanishes is given up when the controller would give it up. */
static int end_dialling(const struct trip *trip, struct dialling *dialling, struct channel *channel)
{
	channel->fd = dialling->connection.fd;
	channel->tls = dialling->connection.tls;
	if (channel->tls &&
	    tcp_limit_silence(channel->fd, trip->client.config->slurmd_timeout_s, true) < 0)
		return error_errno(&dialling->err, "cannot watch the connection");
	return channel->fd < 0 ? -1 : 0;
}

int trip_connect(const struct trip *trip, const struct node_route *routes, size_t count,
		 struct channel *channels, const struct node_route **culprit, struct error *err)
{
	AUTO_FREE struct dialling *diallings =
		calloc(MIN(count, DIALLINGS_AT_ONCE) + 1, sizeof(*diallings));
	int status = diallings ? 0 : error_code(err, ENOMEM);

	*culprit = routes;
	for (size_t first = 0; diallings && status == 0 && first < count;
	     first += DIALLINGS_AT_ONCE) {
		size_t size = MIN(count - first, DIALLINGS_AT_ONCE);

		for (size_t i = 0; i < size; i++)
			begin_dialling(trip, &routes[first + i], &diallings[i]);
		dial_all(diallings, size, deadline_from_now(trip));
		for (size_t i = 0; i < size; i++) {
			if (end_dialling(trip, &diallings[i], &channels[first + i]) == 0 ||
			    status < 0)
				continue;
			*culprit = &routes[first + i];
			*err = diallings[i].err;
			status = -1;
		}
	}
	return status;
}

int trip_call(const struct trip *trip, const struct node_route *route, const struct visit *visit,
	      struct channel *channel, struct error *err)
{
	if (channel->fd < 0 && trip_connect(trip, route, 1, channel, &route, err) < 0)
		return -1;
	trip_renew_deadline(trip, channel);
	return channel_send(channel, &msg_visit, visit, err);
}

int trip_expect(struct channel *channel, const struct message *message, void *body,
		struct error *err)
{
	struct frame frame;

	if (channel_receive(channel, &frame, err) < 0 ||
	    frame_decode(&frame, message->body, body, err) < 0)
		return -1;
	return frame.id == message->id ? 0 : error_code(err, SLURM_UNEXPECTED_MSG_ERROR);
}

/* Layouts */

void slurm_job_step_layout_free(slurm_step_layout_t *layout)
{
	if (!layout)
		return;
	for (uint32_t i = 0; i < layout->node_cnt; i++)
		free(layout->tids[i]);
	free(layout->tids);
	free(layout->tasks);
	free(layout->node_list);
	free(layout);
}

static int fill_layout(slurm_step_layout_t *layout, const struct step *step)
{
	layout->task_cnt = step_tasks(step);
	layout->task_dist = GIVEN_OR(step->needs->task_dist, SLURM_DIST_BLOCK);
	layout->plane_size = step->needs->plane_size;
	if (!(layout->node_list = strdup(text_or(step->nodes, ""))) ||
	    !(layout->tasks = calloc(step->parts.count, sizeof(*layout->tasks))) ||
	    !(layout->tids = calloc(step->parts.count, sizeof(*layout->tids))))
		return -1;
	VEC_FOREACH (part, &step->parts) {
		uint32_t *ranks = calloc(part->ranks.count, sizeof(*ranks));

		if (!ranks)
			return -1;
		layout->tasks[layout->node_cnt] = part->ranks.count;
		layout->tids[layout->node_cnt++] =
			memcpy(ranks, part->ranks.items, part->ranks.count * sizeof(*ranks));
	}
	return 0;
}

slurm_step_layout_t *trip_layout(const struct trip *trip)
{
	slurm_step_layout_t *layout = calloc(1, sizeof(*layout));

	if (layout && fill_layout(layout, trip->permit.step) < 0)
		slurm_job_step_layout_free(TAKE(layout));
	return layout;
}

slurm_step_layout_t *slurm_job_step_layout_get(slurm_step_id_t *step_id)
{
	SCOPED(trip) trip = TRIP_NONE;
	slurm_step_layout_t *layout = NULL;
	struct error err;

	if (!step_id)
		FAIL_NULL();
	else if (trip_ask(&trip, step_id, PERMIT_INSPECT, &err) < 0)
		error_publish(&err);
	else if (!trip.permit.step)
		FAIL_SAYING(ESLURM_INVALID_JOB_ID, "only a numbered step has a layout");
	else if (!(layout = trip_layout(&trip)))
		FAIL(ENOMEM);
	return layout;
}
