#include "base/log.h"
#include "base/times.h"
#include "controller/agents.h"
#include "controller/registry/audit.h"
#include "controller/requests/handlers.h"
#include "controller/server/server.h"
#include "controller/server/watchers.h"
#include "controller/step_waits.h"
#include "controller/waits.h"
#include "rpc/watch_messages.h"

/* A request on its way to a handler. One of `route` and `control` is set. */
struct errand {
	struct chore looking_up;
	struct server *server;
	uint64_t session;
	const struct message *message;
	const struct route *route;
	const struct control_route *control;
	uid_t caller;
	void *body;
	int status;
	struct error err;
};

struct client *client_find(const struct server *server, uint64_t session)
{
	return map_get(&server->clients, &session);
}

void client_set_busy(struct client *client, bool busy)
{
	client->server->busy_clients += busy - EXCHANGE(client->is_busy, busy);
	client->server->last_use_time = client->server->cluster->now;
}

/* Requests */

static void *new_record(const struct record_type *type)
{
	return type ? MUST(record_new(type)) : NULL;
}

static void errand_free(struct errand *errand)
{
	if (errand->body)
		record_free(errand->message->body, errand->body);
	free(errand);
}

static void answer(const struct errand *errand, const void *reply)
{
	const struct message *message = errand->message;
	struct answer *answer =
		effects_answer(&errand->server->cluster->effects, errand->session, message);

	answer->is_retriable = errand->route ? errand->route->only_reads :
					       message == &msg_watch || message == &msg_ping;
	if (errand->status < 0)
		frame_put_refusal(&answer->frames, message->id, &errand->err);
	else
		frame_put(&answer->frames, message->id, 0, message->reply, reply);
}

/* An administrator wants to know of these, and not of a user's every typing mistake. */
static void log_if_forbidden(const struct errand *errand)
{
	static const int codes[] = { ESLURM_USER_ID_MISSING, ESLURM_GROUP_ID_MISSING,
				     ESLURM_ACCESS_DENIED, SLURM_PROTOCOL_AUTHENTICATION_ERROR };

	ARRAY_FOREACH (code, codes)
		if (errand->err.code == *code && log_quota_take(&errand->server->refusals))
			log_error("refused %s to user %u: %s", errand->message->name,
				  errand->caller, errand->err.text);
}

static void handle(struct client *client, struct errand *errand)
{
	struct cluster *cluster = client->server->cluster;
	const struct identity *caller = link_peer(client->link);
	struct request request = { caller, role_of(cluster, caller->uid), client->session,
				   errand->body, new_record(errand->message->reply) };
	uint64_t start_us = clock_monotonic_us();

	if (errand->status == 0)
		errand->status = errand->control ?
					 errand->control->handle(client, &request, &errand->err) :
					 errand->route->handle(cluster, &request, &errand->err);
	if (errand->status < 0)
		log_if_forbidden(errand);
	if (cluster->tuning.debug_flags & DEBUG_FLAG_AUDIT_RPCS)
		log_info("user %u asked for %s", caller->uid, errand->message->name);
	client->awaited_job_id = request.awaited_job_id;
	client->asked_us = request.awaited_job_id ? 0 : start_us;
	if (errand->status != CONTROL_ANSWERED && !request.awaited_job_id)
		answer(errand, request.reply);
	audit_request(cluster, errand->message, &request, errand->status < 0 ? &errand->err : NULL);
	statistics_count_call(&cluster->statistics, errand->message, caller->uid,
			      clock_monotonic_us() - start_us);
	if (request.reply)
		record_free(errand->message->reply, request.reply);
}

static void look_up(struct chore *chore)
{
	struct errand *errand = CONTAINER_OF(chore, struct errand, looking_up);

	errand->status = errand->control ? errand->control->look_up(errand->body, errand->caller,
								    &errand->err) :
					   errand->route->look_up(errand->body, &errand->err);
}

static void on_looked_up(struct chore *chore)
{
	struct errand *errand = CONTAINER_OF(chore, struct errand, looking_up);
	struct client *client = client_find(errand->server, errand->session);

	errand->server->cluster->now = time(NULL);
	if (client)
		handle(client, errand);
	errand_free(errand);
}

static void refuse_at_once(struct client *client, uint16_t id, const struct error *refusal)
{
	struct buffer frames = { 0 };

	frame_put_refusal(&frames, id, refusal);
	link_write(client->link, &frames);
}

static int check_welcome(const struct server *server, uint16_t id, struct error *err)
{
	const struct control_route *control = control_find(id);

	if (!control && !route_find(id))
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "the controller does not know request %u", id);
	if (!server_is_serving(server) && !(control && control->is_for_followers_too))
		return error_code(err, ESLURM_IN_STANDBY_MODE);
	return 0;
}

int client_check_expiry(const struct client *client, struct error *err)
{
	const struct identity *caller = link_peer(client->link);

	if (!caller->expiry_time || client->server->cluster->now < caller->expiry_time)
		return 0;
	return error_set(err, SLURM_PROTOCOL_AUTHENTICATION_ERROR,
			 "the token has expired: get another with scontrol token");
}

static void take_request(struct client *client, const struct frame *frame)
{
	struct server *server = client->server;
	const struct control_route *control = control_find(frame->id);
	const struct route *route = control ? NULL : route_find(frame->id);
	struct error refusal;

	if (check_welcome(server, frame->id, &refusal) < 0) {
		refuse_at_once(client, frame->id, &refusal);
		return;
	}

	struct errand *errand = MUST_NEW(struct errand);
	uid_t caller = link_peer(client->link)->uid;
	enum role role = role_of(server->cluster, caller);

	*errand = (struct errand){ { look_up, on_looked_up },
				   server,
				   client->session,
				   control ? control->message : route->message,
				   route,
				   control,
				   caller };
	errand->body = new_record(errand->message->body);
	if (client_check_expiry(client, &errand->err) < 0 ||
	    role_check(role, control ? control->role : route->role, &errand->err) < 0 ||
	    frame_decode(frame, errand->message->body, errand->body, &errand->err) < 0)
		errand->status = -1;
	client_set_busy(client, true);
	if (errand->status == 0 && (control ? control->look_up != NULL : route->look_up != NULL)) {
		crew_submit(server->clerks, &errand->looking_up);
		return;
	}
	if (errand->status == 0 && control && control->takes_turns) {
		client->errand = errand;
		VEC_MUST_ADD(&server->turns, client->session);
		return;
	}
	handle(client, errand);
	errand_free(errand);
}

void clients_give_turn(struct server *server)
{
	if (server->turns.count == 0)
		return;

	struct client *client = client_find(server, server->turns.items[0]);

	VEC_REMOVE(&server->turns, 0);
	if (!client)
		return;
	handle(client, client->errand);
	errand_free(TAKE(client->errand));
}

/* Agents */

/* NULL unless the client is the present agent of its node. */
static struct host *host_of(const struct client *client)
{
	struct host *host = host_find(client->server->cluster, client->node);

	return host && host->session == client->session ? host : NULL;
}

static void take_report(struct client *client, const struct frame *frame)
{
	const struct report_route *route = report_route_find(frame->id);
	struct host *host = host_of(client);
	struct error err;

	if (!host || !route)
		return;

	void *body = MUST(record_new(route->message->body));

	if (frame_decode(frame, route->message->body, body, &err) == 0) {
		route->hear(client->server->cluster, host, body);
	} else {
		log_error("node %s sent a bad report: %s", client->node, err.text);
		link_close(client->link);
	}
	record_free(route->message->body, body);
}

static void lose_agent(const struct client *client)
{
	uint32_t silence_s = heartbeat_fatal_silence_s(client->heartbeat);

	if (silence_s)
		log_error("node %s has been silent for %u s", client->node, silence_s);
	agent_depart(client->server->cluster, host_of(client), silence_s);
}

/* Connections */

static void on_frame(void *owner, const struct frame *frame)
{
	struct client *client = owner;

	client->server->cluster->now = time(NULL);
	if (heartbeat_hear(client->heartbeat, frame))
		return;
	if (client->node)
		take_report(client, frame);
	else if (client->is_busy || link_backlog(client->link) > 0)
		link_close(client->link); /* It asks without reading, so answers would pile up. */
	else
		take_request(client, frame);
}

static void on_drained(void *owner)
{
	struct client *client = owner;

	stream_resume(client->stream);
	watcher_resume(client->watcher);
}

static void on_closed(void *owner)
{
	struct client *client = owner;
	struct cluster *cluster = client->server->cluster;

	cluster->now = time(NULL);
	if (host_of(client))
		lose_agent(client);
	heartbeat_stop(client->heartbeat);
	waits_cancel(cluster, client->awaited_job_id, client->session);
	step_waits_cancel(cluster, client->awaited_job_id, client->session);
	if (client->errand)
		errand_free(client->errand);
	stream_abandon(client->stream);
	watcher_free(client->watcher);
	client->server->busy_clients -= client->is_busy;
	map_remove(&client->server->clients, client);
	buffer_clear(&client->outbox);
	free(client->node);
	free(client);
}

void clients_admit(void *owner, struct connection *connection)
{
	static const struct link_events events = { on_frame, on_drained, on_closed };
	struct server *server = owner;
	AUTO_FREE struct client *client = MUST_NEW(struct client);
	struct error err;

	*client = (struct client){ ++server->last_session, server,
				   link_adopt(&server->loop, connection, &events, client, &err) };
	if (!client->link) {
		log_error("cannot take a connection: %s", err.text);
		return;
	}
	link_ration(client->link, &server->rations);
	must_succeed(map_add(&server->clients, TAKE(client)));
}
