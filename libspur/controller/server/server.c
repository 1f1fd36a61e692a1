#include "controller/server/server.h"

#include <grp.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>

#include "base/daemon.h"
#include "base/file.h"
#include "base/last_error.h"
#include "base/log.h"
#include "base/text.h"
#include "base/users.h"
#include "controller/accounts.h"
#include "controller/requests/handlers.h"
#include "controller/restore.h"
#include "controller/server/exporter.h"
#include "controller/server/rest_runner.h"
#include "controller/server/watchers.h"
#include "controller/tuning.h"
#include "plugin/uv_calls.h"
#include "rpc/dial.h"

static const int handled_signals[SERVER_SIGNAL_COUNT] = { SIGTERM, SIGINT, SIGHUP, SIGUSR2 };

static const char *log_path_of(const struct server *server)
{
	return text_or(server->log_path, server->regime->config->controller_log_file);
}

int server_open_log(const struct server *server, int level, struct error *err)
{
	return log_open(log_path_of(server), level, server->options->foreground, err);
}

static int open_configured_log(const struct server *server, struct error *err)
{
	return server_open_log(
		server, server->regime->config->controller_log_level + server->options->verbosity,
		err);
}

static void log_notes(const struct config *config)
{
	VEC_FOREACH (note, &config->notes)
		log_info("%s", *note);
}

/* Loading */

static struct cluster *load_cluster(struct server *server, const struct regime *regime, bool afresh,
				    struct error *err)
{
	AUTO(cluster) cluster = cluster_new(regime->config, regime->plugins, time(NULL));

	if (cluster_restore(cluster, server->store, afresh, err) < 0)
		return NULL;
	/* Loading holds up the loop anyway, and slurm.conf's names have just been looked up too. */
	accounts_identify(cluster, user_id_of);
	return TAKE(cluster);
}

struct cluster *server_reread(struct server *server, const struct regime *regime, bool afresh)
{
	struct error err;
	struct cluster *cluster = load_cluster(server, regime, afresh, &err);

	/* What is in memory may be ahead of the store, so none of it may be saved or sent. */
	if (!cluster) {
		log_error("%s", err.text);
		_exit(EXIT_FAILURE);
	}
	return cluster;
}

void server_reload(struct server *server, struct regime *regime)
{
	bool afresh = config_base(regime->config) != config_base(server->regime->config);
	struct cluster *cluster = server_reread(server, regime, afresh);
	struct error err;

	MAP_FOREACH (struct client, client, &server->clients)
		if (client->node || client->awaited_job_id)
			link_close(client->link);
	cluster->statistics = EXCHANGE(server->cluster->statistics, statistics_unset());
	if (!afresh)
		tuning_carry_over(cluster, server->cluster);

	struct cluster *old = EXCHANGE(server->cluster, cluster);

	watchers_carry_over(server, old);
	cluster_free(old);
	regime_release(EXCHANGE(server->regime, regime_retain(regime)));
	purger_wake(server);
	if (!afresh)
		return;
	if (open_configured_log(server, &err) < 0)
		log_error("%s", err.text);
	log_info("read the configuration again");
	log_notes(regime->config);
}

int server_reconfigure(struct server *server, struct error *err)
{
	AUTO(regime) loaded = regime_load(&server->source, err);
	AUTO(regime) regime = loaded ? added_nodes_carry(server, loaded, err) : NULL;

	if (!regime || regime_check_successor(server->regime, regime, err) < 0 ||
	    (server->gate &&
	     gate_configure(server->gate, regime->config, PARTY_CONTROLLER, err) < 0)) {
		log_error("keeping the old configuration: %s", err->text);
		return -1;
	}
	/* A follower reads it again when it comes to lead. */
	if (server_is_serving(server))
		regime_release(EXCHANGE(server->next_regime, regime_retain(regime)));
	return 0;
}

/* Serving */

static void on_signal(uv_signal_t *handle, int number)
{
	struct server *server = handle->data;
	struct error err;

	if (number == SIGHUP)
		server_reconfigure(server, &err);
	else if (number != SIGUSR2)
		server->wants_stop = true;
	else if (open_configured_log(server, &err) < 0)
		log_error("%s", err.text);
}

static void hear_signals(struct server *server)
{
	sigset_t none;

	for (size_t i = 0; i < SERVER_SIGNAL_COUNT; i++) {
		uv->signal_init(&server->loop, &server->signals[i]);
		server->signals[i].data = server;
		uv->signal_start(&server->signals[i], on_signal, handled_signals[i]);
	}
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

static void stop_listening(struct server *server)
{
	const char *path = server->regime->config->socket_path;

	if (server->listener && path[0] != '@')
		unlink(path);
	listener_close(TAKE(server->listener));
	gate_close(TAKE(server->gate));
}

void server_stop(struct server *server)
{
	stop_listening(server);
	watchers_take_leave(server);
	MAP_FOREACH (struct client, client, &server->clients)
		link_close(client->link);
	ARRAY_FOREACH (signal, server->signals)
		uv->close((uv_handle_t *)signal, NULL);
	exporter_close(TAKE(server->exporter));
	rest_runner_stop(TAKE(server->rest_runner));
	purger_stop(server);
	crew_close(server->readers);
	crew_close(server->clerks);
	rounds_stop(server);
	succession_stop(server);
	log_info("stopped; any jobs run on");
}

/* Starting */

static int become_slurm_user(const struct server *server, struct error *err)
{
	const struct config *config = server->regime->config;
	uid_t uid = config->slurm_user;
	SCOPED(user) user = { .gid = uid };
	SCOPED(numbers) groups = { 0 };

	if (geteuid() == uid)
		return 0;
	if (geteuid() != 0)
		return error_set(
			err, EPERM,
			"the controller must be started by root or by SlurmUser, which is user %u",
			uid);
	if (user_by_id(&user, uid, err) == 0 && user_groups(&user, &groups, err) < 0)
		return -1;
	if (access(config->state_folder, F_OK) < 0 &&
	    (file_make_folders(config->state_folder, 0755) < 0 ||
	     lchown(config->state_folder, uid, user.gid) < 0))
		return error_errno(err, "cannot make the state folder %s", config->state_folder);
	if ((log_descriptor() >= 0 && fchown(log_descriptor(), uid, user.gid) < 0) ||
	    setgroups(groups.count, groups.items) < 0 || setgid(user.gid) < 0 || setuid(uid) < 0)
		return error_errno(err, "cannot become SlurmUser");
	return 0;
}

/* A personal cluster has no port. */
static int open_port(struct server *server, struct error *err)
{
	const struct config *config = server->regime->config;
	uint32_t index = server->replica ? dial_own_controller(config) : 0;
	const char *host = config->network.controller_on_own_address ?
				   config->controller_addresses.items[index] :
				   NULL;

	if (config->source.home)
		return 0;
	server->gate =
		gate_open(&server->loop, host, config->controller_port, clients_admit, server, err);
	return server->gate ? gate_configure(server->gate, config, PARTY_CONTROLLER, err) : -1;
}

/* It listens before it loads, so that early callers wait rather than fail. */
static int start(struct server *server, struct error *err)
{
	const struct config *config = server->regime->config;

	if (become_slurm_user(server, err) < 0 ||
	    !(server->store = store_open(config->state_folder, err)) ||
	    succession_start(server, err) < 0 ||
	    (!server->replica && added_nodes_restore(server, err) < 0) ||
	    !(server->listener = listener_open(&server->loop, config->socket_path, clients_admit,
					       server, err)) ||
	    open_port(server, err) < 0)
		return -1;
	server->cluster = server->replica ?
				  cluster_new(config, server->regime->plugins, time(NULL)) :
				  load_cluster(server, server->regime, false, err);
	if (!server->cluster)
		return -1;
	server->last_use_time = server->cluster->now;
	/* Listings get half of the CPUs, so that a submission finds one free. */
	server->readers = crew_new(&server->loop, MAX(get_nprocs() / 2, 1));
	server->clerks = crew_new(&server->loop, LARGEST_CREW);
	server->mailer = mailer_new(&server->loop);
	watchers_start(server);
	hear_signals(server);
	rounds_start(server);
	purger_start(server);
	server->exporter = exporter_open(server);
	server->rest_runner = rest_runner_start(server);
	if (server->replica)
		log_info("spurctld %s is one of the %u controllers of cluster %s", spur_version(),
			 config->controller_hosts.count, config->cluster_name);
	else
		log_info("spurctld %s serves cluster %s, with %zu jobs", spur_version(),
			 config->cluster_name, server->cluster->jobs.count);
	log_notes(config);
	daemon_ready();
	return 0;
}

static int serve(struct server *server, struct error *err)
{
	AUTO_FREE char *pid_path = must_strdup(server->regime->config->controller_pid_file);
	AUTO_CLOSE int pid_file = daemon_claim_pid_file(pid_path, err);

	if (pid_file < 0)
		return -1;
	must_succeed(uv->loop_init(&server->loop));

	int status = start(server, err);

	if (status < 0) {
		stop_listening(server);
		succession_stop(server);
	}
	uv->run(&server->loop, UV_RUN_DEFAULT);
	uv->loop_close(&server->loop);
	store_close(TAKE(server->store));
	unlink(pid_path);
	return status;
}

static int run(struct server *server, struct error *err)
{
	daemon_fill_standard_streams();
	server->log_path = daemon_make_absolute(server->options->log_path);
	if (config_locate(&server->source, server->options->config_path, err) < 0 ||
	    !(server->regime = regime_load(&server->source, err)) ||
	    uv_calls_load(server->regime->config->plugin_dir, err) < 0 ||
	    open_configured_log(server, err) < 0 ||
	    (!server->options->foreground && daemon_detach(err) < 0))
		return -1;
	daemon_prepare_for_sockets();
	umask(S_IWGRP | S_IWOTH);
	return serve(server, err);
}

static void server_clear(struct server *server)
{
	cluster_free(server->cluster);
	regime_release(server->regime);
	regime_release(server->next_regime);
	mailer_free(server->mailer);
	watchers_free(server->watchers);
	map_clear(&server->clients);
	map_clear(&server->rations);
	vec_release(&server->turns);
	vec_release(&server->repeated_tokens);
	config_source_clear(&server->source);
	free(server->log_path);
}

int spur_controller_run(const spur_daemon_options_t *options)
{
	static const spur_daemon_options_t usual = { 0 };
	struct server server = { options ? options : &usual,
				 .clients = MAP_BY(struct client, session),
				 .rations = RATIONS_NONE };
	struct error err;
	int status = run(&server, &err);

	server_clear(&server);
	return status < 0 ? error_publish(&err) : 0;
}
