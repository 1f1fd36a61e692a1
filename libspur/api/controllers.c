/* The calls that tell one controller from another. All others go to whichever leads. */
#include <slurm/spur.h>

#include "api/call.h"
#include "api/client.h"
#include "api/result.h"
#include "base/times.h"
#include "rpc/cluster_messages.h"
#include "rpc/dial.h"
#include "rpc/rendezvous.h"

enum { SHUTDOWN_ALL = 0, SHUTDOWN_CONTROLLER = 2 };
enum { ELECTION_PAUSE_US = 100 * 1000 };

static int call_one(uint32_t index, const struct call *call, struct error *err)
{
	SCOPED(client) client = CLIENT_CLOSED;

	if (client_open_config(&client, err) < 0)
		return -1;
	if (index >= dial_controller_count(client.config))
		return error_set(err, EINVAL, "there is no controller %d", (int)index);
	if (!config_is_replicated(client.config))
		return call_make(call, err);
	client.controller = index;
	client.is_pinned = true;
	return call_through(&client, call, err);
}

static int ping(uint32_t index, struct controller_status *status, struct error *err)
{
	return call_one(index, &(struct call){ &msg_ping, NULL, status, PATIENCE_NONE }, err);
}

int slurm_ping(int index)
{
	struct error err;

	return result_of(ping(index, NULL, &err), &err);
}

/* Its position stands in for its lag, until the others' are known. */
static spur_controller_info_t sound_out(const struct config *config, uint32_t index)
{
	SCOPED(controller_status) status = controller_status_unset();
	uint64_t start_us = clock_monotonic_us();
	struct error err;
	bool is_up = result_of(ping(index, &status, &err), &err) == 0;

	return (spur_controller_info_t){
		.host = config->controller_hosts.items[index],
		.index = index,
		.count = dial_controller_count(config),
		.role = status.role,
		.lag = status.position,
		.latency_us = is_up ? clock_monotonic_us() - start_us : 0,
		.error_code = is_up ? 0 : err.code,
	};
}

int spur_walk_controllers(void (*visit)(const spur_controller_info_t *controller, void *context),
			  void *context)
{
	SCOPED(client) client = CLIENT_CLOSED;
	uint64_t furthest = 0;
	struct error err;

	if (!visit)
		return FAIL_NULL();
	if (client_open_config(&client, &err) < 0)
		return error_publish(&err);

	uint32_t count = dial_controller_count(client.config);
	AUTO_FREE spur_controller_info_t *all = calloc(count, sizeof(*all));

	if (!all)
		return FAIL(ENOMEM);
	for (uint32_t i = 0; i < count; i++) {
		all[i] = sound_out(client.config, i);
		furthest = MAX(furthest, all[i].lag);
	}
	for (uint32_t i = 0; i < count; i++) {
		all[i].lag = all[i].role == SPUR_CONTROLLER_FOLLOWER ? furthest - all[i].lag : 0;
		visit(&all[i], context);
	}
	return 0;
}

controller_ping_t *ping_all_controllers(void)
{
	SCOPED(client) client = CLIENT_CLOSED;
	struct error err;

	if (client_open_config(&client, &err) < 0) {
		error_publish(&err);
		return NULL;
	}

	uint32_t count = dial_controller_count(client.config);
	size_t size = (count + 1) * sizeof(controller_ping_t);

	VEC_FOREACH (host, &client.config->controller_hosts)
		size += strlen(*host) + 1;

	/* The names follow the array, so that one free(3) releases both. */
	controller_ping_t *pings = calloc(1, size);
	char *name = pings ? (char *)&pings[count + 1] : NULL;

	for (uint32_t i = 0; pings && i < count; i++) {
		spur_controller_info_t info = sound_out(client.config, i);

		pings[i] = (controller_ping_t){ name, !info.error_code, info.latency_us, i };
		name = stpcpy(name, info.host) + 1;
	}
	return pings;
}

static int take_over(uint32_t index, struct error *err)
{
	SCOPED(client) client = CLIENT_CLOSED;

	if (client_open_config(&client, err) < 0 || ping(index, NULL, err) < 0 ||
	    call_simply(&msg_take_over, &(struct control){ .controller = index }, NULL, err) < 0)
		return -1;

	uint64_t deadline_us = clock_deadline_us(client.config->message_timeout_s);

	while (sound_out(client.config, index).role != SPUR_CONTROLLER_LEADER) {
		if (clock_monotonic_us() > deadline_us)
			return error_set(err, ETIMEDOUT, "%s has not taken the lead: see its log",
					 client.config->controller_hosts.items[index]);
		rendezvous_pause();
	}
	return 0;
}

int slurm_takeover(int backup_inx)
{
	struct error err;

	return result_of(take_over(backup_inx, &err), &err);
}

/* It waits out an election for up to that long, if enough answer to hold one. 0 if none leads. */
static uint32_t find_leader(const struct config *config, uint32_t patience_s)
{
	uint64_t deadline_us = clock_deadline_us(patience_s);
	uint32_t count = dial_controller_count(config);

	for (; config_is_replicated(config); usleep(ELECTION_PAUSE_US)) {
		uint32_t answers = 0;

		for (uint32_t i = 0; i < count; i++) {
			spur_controller_info_t info = sound_out(config, i);

			if (info.role == SPUR_CONTROLLER_LEADER)
				return i;
			answers += !info.error_code;
		}
		if (answers <= count / 2 || clock_monotonic_us() >= deadline_us)
			break;
	}
	return 0;
}

/* It succeeds if any has stopped, and none has refused. */
static int shut_down(bool agents_too, struct error *err)
{
	SCOPED(client) client = CLIENT_CLOSED;
	struct call call = { &msg_shutdown, &(struct control){ .agents_too = agents_too },
			     .patience = PATIENCE_NONE, .never_starts = true };
	int status = -1;

	if (client_open_config(&client, err) < 0)
		return -1;

	uint32_t count = dial_controller_count(client.config);
	uint32_t leader =
		find_leader(client.config, agents_too ? client.config->message_timeout_s : 0);

	/* The leader goes first, while it can still answer, and tell the agents. */
	for (uint32_t i = 0; i < count; i++) {
		if (call_one((leader + i) % count, &call, err) == 0)
			status = 0;
		else if (err->code == ESLURM_USER_ID_MISSING)
			return -1;
	}
	return status;
}

int slurm_shutdown(uint16_t options)
{
	struct error err;

	if (options != SHUTDOWN_ALL && options != SHUTDOWN_CONTROLLER)
		return FAIL_SAYING(
			EINVAL, "a shutdown is 0 for every daemon or 2 for the controller, not %u",
			options);
	return result_of(shut_down(options == SHUTDOWN_ALL, &err), &err);
}
