/* The choice between a daemon's local socket and the network, which is made here alone. */
#pragma once
#include "rpc/handshake.h"

/* What a dial_* function returns, in place of a descriptor, to send its caller to the network. */
enum { DIAL_ELSEWHERE = -2 };

/* How many controllers may be called. The functions below take the index of one. */
static inline uint32_t dial_controller_count(const struct config *config)
{
	return config_is_replicated(config) ? config->controller_hosts.count : 1;
}

/* How long a controller gets after so many tries. While others may lead, the first are short. */
static inline uint32_t dial_patience_s(const struct config *config, uint32_t tries)
{
	uint32_t laps = config_is_replicated(config) ? tries / dial_controller_count(config) : 16;

	return MIN(config->message_timeout_s, UINT32_C(1) << MIN(laps, 16));
}

/* The SlurmctldHost that has this host's name, or NO_VAL. */
uint32_t dial_own_controller(const struct config *config);

/*
 * A daemon that serves this host's socket is used through it, unless SPUR_TRANSPORT=tcp. For the
 * controller's own host that holds even while it is down, and a user with $SLURM_JWT always goes
 * to the network. Each fails as socket_connect does.
 */
int dial_controller_locally(const struct config *config, uint32_t index, enum party self,
			    struct error *err);
int dial_agent_locally(const struct config *config, const char *socket_path, struct error *err);

/* Refuses an $SPUR_TRANSPORT that this cluster cannot honour. 1 if it is tcp, and otherwise 0. */
int dial_is_forced(const struct config *config, struct error *err);

/* NULL if out of memory. */
struct handshake *dial_controller(const struct config *config, uint32_t index, struct trust *trust);

/* Puts where the controller was sought before a failure of its handshake. */
int dial_blame_controller(const struct config *config, uint32_t index, struct error *err);

/* One of several handshakes. It fills either the connection or the error. */
struct dialling {
	struct handshake *handshake; /* NULL once it is over */
	struct connection connection;
	struct error err;
};

/* Waits for them all at once, until the deadline on clock_monotonic_us. */
void dial_all(struct dialling *diallings, size_t count, uint64_t deadline_us);
