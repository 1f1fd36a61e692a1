/* Looking at a cluster and stopping it: the two calls that never start one. */
#include <slurm/spur.h>
#include <stdio.h>

#include "api/call.h"
#include "api/personal.h"
#include "base/last_error.h"
#include "base/text.h"
#include "base/times.h"
#include "rpc/channel.h"
#include "rpc/cluster_messages.h"
#include "rpc/rendezvous.h"

enum { STOP_PATIENCE_US = 60 * 1000 * 1000 };

static struct config *load_config(struct error *err)
{
	SCOPED(config_source) source = { 0 };

	return config_locate(&source, NULL, err) == 0 ? config_load(&source, CONFIG_CLIENT, err) :
							NULL;
}

static int connect_by(const struct config *config, uint64_t deadline_us, struct error *err)
{
	for (;; rendezvous_pause()) {
		int fd = personal_connect(config, false, err);

		if (fd >= 0 || err->code != EAGAIN || clock_monotonic_us() > deadline_us)
			return fd;
	}
}

static int ask(const struct config *config, const struct message *message, const void *body,
	       void *reply, struct error *err)
{
	if (!config->source.home)
		return call_make(&(struct call){ message, body, reply, PATIENCE_NONE }, err);

	uint64_t deadline_us = clock_deadline_us(config->message_timeout_s);
	SCOPED(channel) channel = { .fd = connect_by(config, deadline_us, err),
				    .deadline_us = deadline_us };
	struct frame frame;

	if (channel.fd < 0 || channel_send(&channel, message, body, err) < 0 ||
	    channel_receive(&channel, &frame, err) < 0)
		return -1;
	return frame_decode(&frame, message->reply, reply, err);
}

/* Whether a failure of `ask` means that the controller is not there, or has just left. */
static bool is_absence(const struct error *err)
{
	return err->code == ECONNREFUSED || err->code == ENOENT ||
	       err->code == SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR ||
	       err->code == SLURM_COMMUNICATIONS_SEND_ERROR ||
	       err->code == SLURM_COMMUNICATIONS_RECEIVE_ERROR;
}

/* A follower would answer a ping, and has no jobs to count. */
static int ping_leader(const struct config *config, struct controller_status *status,
		       struct error *err)
{
	if (config_is_replicated(config) && ask(config, &msg_statistics, NULL, NULL, err) < 0)
		return -1;
	return ask(config, &msg_ping, NULL, status, err);
}

static int read_status(spur_cluster_status_t *status, struct error *err)
{
	AUTO(config) config = load_config(err);
	SCOPED(controller_status) controller = controller_status_unset();

	if (!config)
		return -1;

	bool running = ping_leader(config, &controller, err) == 0;

	if (!running && !is_absence(err))
		return -1;
	*status = (spur_cluster_status_t){
		.personal = config->source.home,
		.running = running,
		.pid = controller.pid,
		.nodes = controller.nodes,
		.cpus = controller.cpus,
		.jobs_pending = controller.jobs_pending,
		.jobs_running = controller.jobs_running,
		.memory_mb = controller.memory_mb,
		.start_time = controller.start_time,
		.user_id = running ? controller.caller_id : 0,
	};
	snprintf(status->location, sizeof(status->location), "%s",
		 text_or(config->source.home, config->source.file));
	snprintf(status->version, sizeof(status->version), "%s", text_or(controller.version, ""));
	return 0;
}

int spur_cluster_status(spur_cluster_status_t *status)
{
	struct error err;

	if (!status)
		error_set(&err, EINVAL, "spur_cluster_status needs a status to fill");
	return !status || read_status(status, &err) < 0 ? error_publish(&err) : 0;
}

/* Asks again for as long as the keeper lives, since it may be between two controllers. */
static int stop(const struct config *config, struct error *err)
{
	AUTO_FREE char *pid_file = text_format("%s/" RENDEZVOUS_PID_FILE, config->source.home);
	uint64_t deadline_us = clock_monotonic_us() + STOP_PATIENCE_US;
	bool heard = false;

	if (!pid_file)
		return error_code(err, ENOMEM);
	for (pid_t keeper = rendezvous_holder(pid_file);; rendezvous_pause()) {
		heard = heard || ask(config, &msg_shutdown, &(struct control){ 0 }, NULL, err) == 0;
		if (!heard && !is_absence(err))
			return -1;
		if (!keeper || rendezvous_holder(pid_file) != keeper)
			return 0;
		if (clock_monotonic_us() > deadline_us)
			return error_set(err, ETIMEDOUT, "the keeper that holds %s has not stopped",
					 pid_file);
	}
}

int spur_cluster_stop(void)
{
	struct error err;
	AUTO(config) config = load_config(&err);

	if (config && !config->source.home)
		error_set(&err, ESLURM_NOT_SUPPORTED,
			  "%s is not a personal cluster: `scontrol shutdown` stops it",
			  config->source.file);
	else if (config && stop(config, &err) == 0)
		return 0;
	return error_publish(&err);
}
