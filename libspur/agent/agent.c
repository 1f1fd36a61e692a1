/* The agent: one loop that joins the controller, the node's runs and the process's signals. */
#include <slurm/spur.h>
#include <sys/stat.h>

#include "agent/contain.h"
#include "agent/health.h"
#include "agent/machine.h"
#include "agent/plugins.h"
#include "agent/reception.h"
#include "agent/uplink.h"
#include "base/daemon.h"
#include "base/last_error.h"
#include "base/log.h"
#include "base/text.h"
#include "base/users.h"
#include "plugin/uv_calls.h"

enum { LOAD_REPORT_MS = 100 * 1000 };

static const int handled_signals[] = { SIGTERM, SIGINT, SIGHUP };

struct agent {
	const spur_daemon_options_t *options;
	struct config_source source;
	struct site site;
	struct agent_facts facts;
	char *pid_path;
	int pid_file;

	uv_loop_t loop;
	uv_signal_t signals[ARRAY_SIZE(handled_signals)];
	uv_timer_t load_timer;
	struct runs *runs;
	struct reception *reception;
	struct uplink *uplink;
	struct health health;
	uint64_t reconfiguration; /* the latest that it has carried out */
	bool stopping;
};

/* Configuration */

static int open_log(const struct agent *agent, const struct config *config, const struct node *node,
		    struct error *err)
{
	const char *pattern = text_or(agent->facts.log_path, config->agent_log_file);
	AUTO_FREE char *path = pattern ? MUST(config_node_path(pattern, node)) : NULL;

	return log_open(path, config->agent_log_level + agent->options->verbosity,
			agent->options->foreground, err);
}

/* slurm.conf may since have taken over a node that was created. */
static struct config *load_config(const struct agent *agent, const char *name, struct error *err)
{
	AUTO(config) config = config_load(&agent->source, CONFIG_DAEMON, err);
	struct node_additions additions = { .line = agent->options->node_line };

	if (!config || !additions.line || (name && config_find_node(config, name) >= 0))
		return TAKE(config);
	return config_extend(config, &additions, err);
}

/* A failure changes nothing. */
static int configure(struct agent *agent, struct error *err)
{
	const char *name = agent->site.node ? agent->site.node->name : agent->options->node_name;
	AUTO(config) config = load_config(agent, name, err);
	const struct node *node = config ? machine_find_node(config, name, err) : NULL;

	if (!node || open_log(agent, config, node, err) < 0)
		return -1;
	config_free(agent->site.config);
	agent->site.config = TAKE(config);
	agent->site.node = node;
	agent->site.has_plugstack = plugins_are_configured(agent->site.config);
	return 0;
}

static void renew_containment(struct site *site)
{
	containment_free(EXCHANGE(site->containment, containment_new(site)));
}

static void reconfigure(struct agent *agent)
{
	struct error err;

	if (configure(agent, &err) < 0) {
		log_error("keeping the old configuration: %s", err.text);
		open_log(agent, agent->site.config, agent->site.node, &err);
		return;
	}
	log_info("read the configuration again");
	renew_containment(&agent->site);
	runs_renew(agent->runs);
	if (reception_reconfigure(agent->reception, &err) < 0)
		log_error("keeping the old keys: %s", err.text);
}

/* The next hello describes the node as it is then, and asks again for what was on its way. */
static void start_afresh(struct agent *agent)
{
	reconfigure(agent);
	uplink_restart(agent->uplink);
}

static void stop(struct agent *agent)
{
	if (EXCHANGE(agent->stopping, true))
		return;
	ARRAY_FOREACH (signal, agent->signals)
		uv->close((uv_handle_t *)signal, NULL);
	uv->close((uv_handle_t *)&agent->load_timer, NULL);
	reception_close(TAKE(agent->reception));
	uplink_close(agent->uplink);
	runs_close(agent->runs);
}

/* Events */

static void on_signal(uv_signal_t *handle, int number)
{
	struct agent *agent = handle->data;

	if (number == SIGHUP)
		start_afresh(agent);
	else
		stop(agent);
}

static void on_load_timer(uv_timer_t *timer)
{
	struct agent *agent = timer->data;
	struct node load = node_unset();

	machine_measure_load(&load);
	uplink_send(agent->uplink, &msg_node_load, &load);
}

static void on_introduce(void *owner, struct hello *hello)
{
	struct agent *agent = owner;

	machine_describe(&agent->site, &agent->facts.hardware, hello);
	hello->node->slurmd_start_time = agent->facts.start_time;
	hello->epoch = agent->site.spool->epoch;
	hello->key = reception_key(agent->reception);
	hello->port = reception_port(agent->reception);
	runs_list(agent->runs, hello);
}

static void follow(struct agent *agent, const struct mandate *mandate)
{
	agent->reconfiguration = mandate->reconfiguration;
	start_afresh(agent);
}

static void on_welcomed(void *owner, const struct mandate *mandate)
{
	struct agent *agent = owner;

	agent->facts.heard_time = time(NULL);
	/* It was away when the others were told. */
	if (mandate->reconfiguration && mandate->reconfiguration != agent->reconfiguration)
		follow(agent, mandate);
	else
		runs_repeat_ends(agent->runs);
}

static int hear_reconfigure(struct agent *agent, const struct frame *frame, struct error *err)
{
	struct mandate mandate = mandate_unset();

	if (frame_decode(frame, &mandate_record, &mandate, err) < 0)
		return -1;
	follow(agent, &mandate);
	return 0;
}

static int hear_launch(struct agent *agent, const struct frame *frame, struct error *err)
{
	SCOPED(launch) launch = launch_unset();

	if (frame_decode(frame, &launch_record, &launch, err) < 0)
		return -1;
	if (!launch.job)
		return error_set(err, EPROTO, "the controller sent a launch with no job");
	runs_launch(agent->runs, &launch);
	return 0;
}

static int hear_order(struct agent *agent, const struct frame *frame, struct error *err)
{
	SCOPED(order) order = order_unset();

	if (frame_decode(frame, &order_record, &order, err) < 0)
		return -1;
	if (frame->id == msg_order.id)
		runs_obey(agent->runs, &order);
	else if (order.kind != ORDER_EXPIRE || !reception_holds_step(agent->reception, &order))
		runs_obey_for_step(agent->runs, &order);
	return 0;
}

static int on_notice(void *owner, const struct frame *frame, struct error *err)
{
	struct agent *agent = owner;

	agent->facts.heard_time = time(NULL);
	if (frame->id == msg_launch.id)
		return hear_launch(agent, frame, err);
	if (frame->id == msg_order.id || frame->id == msg_step_order.id)
		return hear_order(agent, frame, err);
	if (frame->id == msg_agent_reconfigure.id)
		return hear_reconfigure(agent, frame, err);
	if (frame->flags & FRAME_REFUSAL)
		return frame_decode(frame, NULL, NULL, err);

	if (frame->id == msg_agent_shutdown.id)
		stop(agent);
	else if (frame->id == msg_check_health.id)
		health_check(&agent->health, &agent->site);
	else
		log_error("the controller sent message %u, which is unknown here", frame->id);
	return 0;
}

static void on_report(void *owner, const struct message *message, const struct run_end *end)
{
	struct agent *agent = owner;

	uplink_send(agent->uplink, message, end);
}

static void on_runs_changed(void *owner)
{
	struct agent *agent = owner;

	if (agent->reception)
		reception_retry(agent->reception);
}

static void on_run_dropped(void *owner)
{
	struct agent *agent = owner;

	uplink_restart(agent->uplink);
}

/* Starting */

static void prepare_process(struct agent *agent)
{
	SCOPED(user) self = { 0 };
	SCOPED(numbers) groups = { 0 };
	struct error ignored;

	getrlimit(RLIMIT_NOFILE, &agent->site.file_limit);
	daemon_prepare_for_sockets();
	umask(S_IWGRP | S_IWOTH);

	/* A supervisor's end is heard on its socket, so the kernel may reap it. */
	signal(SIGCHLD, SIG_IGN);

	/* This loads the name service's modules once, and not in every supervisor. */
	if (geteuid() == 0 && user_by_id(&self, 0, &ignored) == 0)
		user_groups(&self, &groups, &ignored);
}

static int claim_node(struct agent *agent, struct error *err)
{
	const struct config *config = agent->site.config;
	AUTO_FREE char *spool = MUST(config_node_path(config->spool_folder, agent->site.node));

	agent->pid_path = MUST(config_node_path(config->agent_pid_file, agent->site.node));
	agent->site.spool = spool_open(spool, err);
	if (!agent->site.spool)
		return -1;
	agent->pid_file = daemon_claim_pid_file(agent->pid_path, err);
	return agent->pid_file < 0 ? -1 : 0;
}

static void open_handles(struct agent *agent)
{
	static const struct runs_events runs_events = { on_report, on_runs_changed,
							on_run_dropped };
	static const struct uplink_events uplink_events = { on_introduce, on_welcomed, on_notice };
	sigset_t none;

	for (size_t i = 0; i < ARRAY_SIZE(handled_signals); i++) {
		uv->signal_init(&agent->loop, &agent->signals[i]);
		agent->signals[i].data = agent;
		uv->signal_start(&agent->signals[i], on_signal, handled_signals[i]);
	}
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);

	uv->timer_init(&agent->loop, &agent->load_timer);
	agent->load_timer.data = agent;
	uv->timer_start(&agent->load_timer, on_load_timer, LOAD_REPORT_MS, LOAD_REPORT_MS);
	agent->runs = runs_new(&agent->loop, &agent->site, &runs_events, agent);
	agent->uplink = uplink_open(&agent->loop, &agent->site, &uplink_events, agent);
}

static int serve(struct agent *agent, struct error *err)
{
	int status = uv->loop_init(&agent->loop);

	if (status < 0)
		return error_code(err, -status);
	open_handles(agent);
	agent->reception =
		reception_open(&agent->loop, &agent->site, agent->runs, &agent->facts, err);
	status = agent->reception ? runs_recover(agent->runs, err) : -1;
	if (status == 0) {
		log_info("spurd %s serves node %s", spur_version(), agent->site.node->name);
		daemon_ready();
		/* A node that is unwell is drained before it is given work. */
		health_check(&agent->health, &agent->site);
		health_await(&agent->health);
	} else {
		stop(agent);
	}
	uv->run(&agent->loop, UV_RUN_DEFAULT);
	uv->loop_close(&agent->loop);
	runs_free(agent->runs);
	log_info("stopped; any jobs run on");
	return status;
}

static int run(struct agent *agent, struct error *err)
{
	daemon_fill_standard_streams();
	agent->facts.log_path = daemon_make_absolute(agent->options->log_path);
	if (config_locate(&agent->source, agent->options->config_path, err) < 0 ||
	    configure(agent, err) < 0 || uv_calls_load(agent->site.config->plugin_dir, err) < 0 ||
	    (!agent->options->foreground && daemon_detach(err) < 0))
		return -1;
	prepare_process(agent);
	if (claim_node(agent, err) < 0 ||
	    hardware_probe(agent->site.config->plugin_dir, &agent->facts.hardware, err) < 0 ||
	    plugins_agent_begin(agent->site.config, err) < 0)
		return -1;
	renew_containment(&agent->site);

	int status = serve(agent, err);

	plugins_agent_end();
	return status;
}

static void agent_clear(struct agent *agent)
{
	if (agent->pid_file >= 0)
		unlink(agent->pid_path);
	cleanup_descriptor(&agent->pid_file);
	cleanup_descriptor(&agent->health.running);
	containment_free(agent->site.containment);
	spool_close(agent->site.spool);
	config_free(agent->site.config);
	config_source_clear(&agent->source);
	free(agent->pid_path);
	free(agent->facts.log_path);
}

int spur_agent_run(const spur_daemon_options_t *options)
{
	static const spur_daemon_options_t usual = { 0 };
	struct agent agent = { options ? options : &usual,
			       .facts = { .start_time = time(NULL),
					  .verbosity = options ? options->verbosity : 0 },
			       .pid_file = -1, .health.running = -1 };
	struct error err;
	int status = run(&agent, &err);

	agent_clear(&agent);
	return status < 0 ? error_publish(&err) : 0;
}
