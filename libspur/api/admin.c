/* Giving the controller orders. */
#include "api/call.h"
#include "api/result.h"
#include "rpc/cluster_messages.h"
#include "rpc/network_messages.h"

int slurm_reconfigure(void)
{
	return call_and_publish(&msg_reconfigure, &(struct control){ 0 });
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
