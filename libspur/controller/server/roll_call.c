/*
 * Orders for every agent. It is the agents that connect, and after a restart or a reload all are
 * away for a moment, so it is not enough to tell those that are there.
 */
#include "base/times.h"
#include "controller/hosts.h"
#include "controller/server/server.h"

/* An agent takes the first frame that it hears for the answer to its hello. */
static struct client *welcomed_agent(const struct server *server, const struct host *host)
{
	struct client *client = client_find(server, host->session);

	return client && !client->is_busy ? client : NULL;
}

struct mandate roll_call_mandate(const struct server *server)
{
	return (struct mandate){ server->term, server->reconfiguration };
}

void roll_call_reconfigure(struct server *server)
{
	server->reconfiguration = clock_monotonic_us();

	struct mandate mandate = roll_call_mandate(server);

	/* The new configuration may be what it takes to connect again. */
	HOSTS_FOREACH (host, server->cluster) {
		struct client *agent = welcomed_agent(server, host);

		if (agent)
			link_send(agent->link, &msg_agent_reconfigure, &mandate);
	}
}

int roll_call_shut_down(struct client *client, struct request *request, struct error *err)
{
	struct server *server = client->server;

	log_info("user %u asked the controller to stop", request->caller->uid);
	if (!((const struct control *)request->body)->agents_too || !server_is_serving(server)) {
		server->wants_stop = true;
		return 0;
	}
	/* The caller must not give up first. */
	if (!server->dismissal_end_time)
		server->dismissal_end_time = server->cluster->now +
					     (server->regime->config->message_timeout_s + 1) / 2;
	client->awaits_stop = true;
	return CONTROL_ANSWERED;
}

/* Returns whether it is done with. The agent hangs up first, or it might not read the order. */
static bool dismiss(const struct server *server, struct host *host)
{
	struct client *agent = welcomed_agent(server, host);

	if (agent && !EXCHANGE(host->is_dismissed, true))
		link_send(agent->link, &msg_agent_shutdown, NULL);
	return host->is_dismissed ? !host->session : !host_is_responding(server->cluster, host);
}

static void log_absent_agents(const struct cluster *cluster)
{
	AUTO(bitmap) absent = MUST(bitmap_new(cluster->host_count));

	HOSTS_FOREACH (host, cluster)
		bitmap_set(absent, host->index, host->state.seen && !host->is_dismissed);

	AUTO_FREE char *names = hosts_format(cluster, absent);

	if (bitmap_count(absent) > 0)
		log_error("could not tell %s to stop", names);
}

void roll_call_advance(struct server *server)
{
	struct cluster *cluster = server->cluster;
	bool is_done = true;

	if (!server->dismissal_end_time)
		return;
	HOSTS_FOREACH (host, cluster)
		is_done &= dismiss(server, host);
	server->wants_stop |= is_done || !server_is_serving(server) ||
			      cluster->now >= server->dismissal_end_time;
	if (!server->wants_stop)
		return;
	log_absent_agents(cluster);
	MAP_FOREACH (struct client, client, &server->clients)
		if (client->awaits_stop)
			effects_acknowledge(&cluster->effects, client->session, &msg_shutdown);
}

time_t roll_call_next_time(const struct server *server)
{
	return server->dismissal_end_time ? server->dismissal_end_time : FOREVER;
}
