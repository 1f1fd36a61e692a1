#include "base/text.h"
#include "controller/requests/handlers.h"
#include "controller/server/server.h"
#include "controller/server/watchers.h"
#include "rpc/dial.h"

/* Starting and stopping */

/* Two cannot tell the other's death from a broken network, so only the first ever serves. */
static int check_pair(const struct config *config, struct error *err)
{
	const char *first = config->controller_hosts.items[0];

	if (config->controller_hosts.count != 2)
		return 0;
	if (dial_own_controller(config) != 0)
		return error_set(err, EINVAL,
				 "of two controllers only the first, %s, serves: add a third "
				 "SlurmctldHost for them to stand in for each other",
				 first);
	log_error("%s has no stand-in: that takes three SlurmctldHost lines, and there are two",
		  first);
	return 0;
}

int succession_start(struct server *server, struct error *err)
{
	const struct config *config = server->regime->config;

	if (!config_is_replicated(config))
		return check_pair(config, err) < 0 ?
			       -1 :
			       replica_secede(config, server->store, server->options->secedes, err);
	if (server->options->secedes)
		return error_set(err, EINVAL, "--alone needs a slurm.conf with one SlurmctldHost");
	server->replica_news = bell_new(&server->loop, NULL, NULL);
	server->replica_regime = regime_retain(server->regime);
	server->replica = replica_open(config, server->store, server->replica_news, err);
	return server->replica ? 0 : -1;
}

void succession_stop(struct server *server)
{
	if (!server->replica_regime)
		return;
	replica_close(TAKE(server->replica));
	regime_release(TAKE(server->replica_regime));
	bell_close(server->replica_news);
}

/* Leading */

static void change_cluster(struct server *server, struct cluster *cluster)
{
	cluster_free(EXCHANGE(server->cluster, cluster));
	watchers_begin_again(server);
}

/* An earlier leader may have been told to read it again. */
static void reread_config(struct server *server)
{
	struct error err;
	AUTO(regime) regime = regime_load(&server->source, &err);

	if (regime && regime_check_successor(server->regime, regime, &err) == 0)
		regime = EXCHANGE(server->regime, regime);
	else
		log_error("keeping the old configuration: %s", err.text);
}

static void step_up(struct server *server, const struct replica_status *status)
{
	/* The empty cluster borrows it. */
	AUTO(regime) old = regime_retain(server->regime);
	struct error err;

	reread_config(server);
	if (added_nodes_restore(server, &err) < 0)
		log_error("%s", err.text);
	/* Pings that came meanwhile are owed their answers. */
	struct cluster *cluster = server_reread(server, server->regime, false);

	cluster->effects.answers = TAKE(server->cluster->effects.answers);
	change_cluster(server, cluster);
	server->reign = status->reign;
	server->term = status->term;
	purger_wake(server);
	log_info("this controller leads, with %zu jobs", server->cluster->jobs.count);
}

void succession_step_down(struct server *server)
{
	const struct regime *regime = server->regime;

	log_info("this controller no longer leads");
	MAP_FOREACH (struct client, client, &server->clients)
		link_close(client->link);
	regime_release(TAKE(server->next_regime));
	server->reign = server->term = server->heir = 0;
	change_cluster(server, cluster_new(regime->config, regime->plugins, time(NULL)));
}

void succession_follow(struct server *server)
{
	if (!server->replica)
		return;

	struct replica_status status = replica_status(server->replica);

	if (server->reign && server->reign != status.reign)
		succession_step_down(server);
	if (!server->reign && status.reign)
		step_up(server, &status);
}

void succession_abdicate(struct server *server)
{
	replica_abdicate(server->replica, server->heir - 1);
	succession_step_down(server);
}

/* Requests */

int succession_admit_peer(struct client *client, struct request *request, struct error *err)
{
	const struct server *server = client->server;
	const struct config *config = server->regime->config;
	const struct peer_hello *hello = request->body;
	SCOPED(connection) connection = CONNECTION_CLOSED;
	uint32_t index = 0;

	if (request->caller->uid != 0 && request->caller->uid != config->slurm_user)
		return error_set(err, ESLURM_USER_ID_MISSING,
				 "only root or SlurmUser may be a controller");
	while (index < config->controller_hosts.count &&
	       !text_equal(config->controller_hosts.items[index], hello->host))
		index++;
	if (!server->replica || index == config->controller_hosts.count ||
	    index == dial_own_controller(config))
		return error_set(err, EINVAL, "it was started with other SlurmctldHost lines");
	if (link_detach(client->link, &connection) == 0)
		replica_admit(server->replica, index, hello, &connection);
	return CONTROL_ANSWERED;
}

int succession_name_heir(struct client *client, struct request *request, struct error *err)
{
	struct server *server = client->server;
	const struct config *config = server->regime->config;
	uint32_t index = ((const struct control *)request->body)->controller;

	if (!server->replica)
		return error_set(err, ESLURM_NOT_SUPPORTED, "a takeover needs three controllers");
	if (index >= config->controller_hosts.count)
		return error_set(err, EINVAL, "there is no controller %u", index);
	if (index != dial_own_controller(config))
		server->heir = index + 1;
	return 0;
}

int succession_answer_ping(struct client *client, struct request *request, struct error *err)
{
	struct server *server = client->server;
	struct controller_status *answer = request->reply;
	struct replica_status status = server->replica ? replica_status(server->replica) :
							 (struct replica_status){ 0 };

	handle_ping(server->cluster, request, err);
	answer->role = server_is_serving(server) ? SPUR_CONTROLLER_LEADER :
		       status.is_member		 ? SPUR_CONTROLLER_FOLLOWER :
						   SPUR_CONTROLLER_WAITING;
	answer->position = status.position;
	return 0;
}
