/* Checking on the controller, and giving it orders. */
#include "api/call.h"
#include "api/client.h"
#include "api/result.h"
#include "base/times.h"
#include "rpc/cluster_messages.h"
#include "rpc/network_messages.h"

enum { SHUTDOWN_ALL = 0, SHUTDOWN_CONTROLLER = 2 };

int slurm_ping(int index)
{
	struct call call = { .message = &msg_ping, .patience = PATIENCE_NONE };
	struct error err;

	if (index != 0)
		return FAIL_SAYING(ESLURM_NOT_SUPPORTED,
				   "there is no controller %d: backups are not supported", index);
	return result_of(call_make(&call, &err), &err);
}

controller_ping_t *ping_all_controllers(void)
{
	SCOPED(client) client = CLIENT_CLOSED;
	struct error err;

	if (client_open_config(&client, &err) < 0) {
		error_publish(&err);
		return NULL;
	}

	/* The name follows the array, so that one free(3) releases both. */
	const char *host = client.config->controller_hosts.items[0];
	controller_ping_t *pings = calloc(1, 2 * sizeof(*pings) + strlen(host) + 1);
	uint64_t start_us = clock_monotonic_us();

	if (!pings)
		return NULL;
	pings->hostname = memcpy(&pings[2], host, strlen(host) + 1);
	pings->pinged = slurm_ping(0) == 0;
	pings->latency = (long)(clock_monotonic_us() - start_us);
	return pings;
}

int slurm_reconfigure(void)
{
	return call_and_publish(&msg_reconfigure, &(struct control){ 0 });
}

int slurm_shutdown(uint16_t options)
{
	struct call call = { .message = &msg_shutdown,
			     .body = &(struct control){ .agents_too = options == SHUTDOWN_ALL },
			     .patience = PATIENCE_NONE,
			     .never_starts = true };
	struct error err;

	if (options != SHUTDOWN_ALL && options != SHUTDOWN_CONTROLLER)
		return FAIL_SAYING(
			EINVAL, "a shutdown is 0 for every daemon or 2 for the controller, not %u",
			options);
	return result_of(call_make(&call, &err), &err);
}

int slurm_set_debug_level(uint32_t debug_level)
{
	return call_and_publish(&msg_set_log_level, &(struct control){ .log_level = debug_level });
}

int slurm_set_schedlog_level(uint32_t level)
{
	return call_and_publish(&msg_set_scheduler_log, &(struct control){ .log_level = level });
}

int slurm_set_debugflags(uint64_t debug_flags_plus, uint64_t debug_flags_minus)
{
	return call_and_publish(
		&msg_set_debug_flags,
		&(struct control){ .flags_on = debug_flags_plus, .flags_off = debug_flags_minus });
}

int slurm_set_fs_dampeningfactor(uint16_t factor)
{
	return call_and_publish(&msg_set_dampening, &(struct control){ .dampening = factor });
}

char *slurm_fetch_token(char *username, int lifespan)
{
	SCOPED(token) token = token_unset();
	struct error err;

	if (lifespan < 0)
		FAIL_SAYING(ESLURM_INVALID_TIME_VALUE, "a token's lifespan cannot be negative");
	else
		result_of(call_simply(&msg_fetch_token,
				      &(struct token_request){ username, lifespan }, &token, &err),
			  &err);
	return TAKE(token.text);
}
