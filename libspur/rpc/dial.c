#include "rpc/dial.h"

#include <strings.h>
#include <sys/utsname.h>

#include "base/text.h"
#include "base/times.h"

int dial_is_forced(const struct config *config, struct error *err)
{
	const char *transport = text_or(getenv("SPUR_TRANSPORT"), "local");

	if (strcasecmp(transport, "local") == 0)
		return 0;
	if (strcasecmp(transport, "tcp") != 0)
		return error_set(err, EINVAL, "SPUR_TRANSPORT is tcp or local, not %.50s",
				 transport);
	if (config->source.home)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "a personal cluster has no port: unset SPUR_TRANSPORT");
	return 1;
}

static bool is_this_host(const char *name)
{
	size_t length = strcspn(name, ".");
	struct utsname system;

	uname(&system);
	return text_equal(name, "localhost") || (strcspn(system.nodename, ".") == length &&
						 strncasecmp(name, system.nodename, length) == 0);
}

/* Any user can take the socket's name on a host with no daemon, and that must stop nobody. */
static int dial_locally(const struct config *config, const char *path, uid_t owner, bool is_here,
			struct error *err)
{
	int forced = dial_is_forced(config, err);

	if (forced != 0)
		return forced < 0 ? -1 : DIAL_ELSEWHERE;

	int fd = socket_connect(path, owner, err);

	return fd >= 0 || is_here || config->source.home ? fd : DIAL_ELSEWHERE;
}

uint32_t dial_own_controller(const struct config *config)
{
	for (uint32_t i = 0; i < config->controller_hosts.count; i++)
		if (is_this_host(config->controller_hosts.items[i]))
			return i;
	return NO_VAL;
}

int dial_controller_locally(const struct config *config, uint32_t index, enum party self,
			    struct error *err)
{
	bool is_here = is_this_host(config->controller_hosts.items[index]);

	if ((self == PARTY_USER && !text_is_empty(getenv("SLURM_JWT"))) ||
	    (!is_here && config_is_replicated(config)))
		return DIAL_ELSEWHERE;
	return dial_locally(config, config->socket_path, config->slurm_user, is_here, err);
}

int dial_agent_locally(const struct config *config, const char *socket_path, struct error *err)
{
	return dial_locally(config, socket_path, config->slurmd_user, false, err);
}

static const char *address_of(const struct config *config, uint32_t index)
{
	return text_or(config->network.controller_address,
		       config->controller_addresses.items[index]);
}

struct handshake *dial_controller(const struct config *config, uint32_t index, struct trust *trust)
{
	return handshake_call(trust, address_of(config, index), config->controller_port,
			      config->network.connect_timeout_s);
}

int dial_blame_controller(const struct config *config, uint32_t index, struct error *err)
{
	return error_wrap(err, "cannot reach the controller at %s port %u",
			  address_of(config, index), config->controller_port);
}

static void advance(struct dialling *dialling)
{
	if (handshake_advance(dialling->handshake, &dialling->connection, &dialling->err) != 0)
		handshake_free(TAKE(dialling->handshake));
}

/* Advances those that can. Returns how many remain. */
static size_t take_turns(struct dialling *diallings, struct pollfd *wishes, size_t count)
{
	size_t remaining = 0;

	for (size_t i = 0; i < count; i++) {
		struct dialling *dialling = &diallings[i];

		if (dialling->handshake &&
		    (wishes[i].revents || handshake_wish(dialling->handshake).fd < 0))
			advance(dialling);
		wishes[i] = dialling->handshake ? handshake_wish(dialling->handshake) :
						  (struct pollfd){ .fd = -1 };
		remaining += dialling->handshake != NULL;
	}
	return remaining;
}

void dial_all(struct dialling *diallings, size_t count, uint64_t deadline_us)
{
	AUTO_FREE struct pollfd *wishes = calloc(count, sizeof(*wishes));
	int failure = wishes ? ETIMEDOUT : ENOMEM;

	while (wishes && take_turns(diallings, wishes, count) > 0) {
		int timeout_ms = clock_timeout_ms(deadline_us);

		if (timeout_ms == 0)
			break;
		if (poll(wishes, count, timeout_ms) < 0 && errno != EINTR) {
			failure = errno;
			break;
		}
	}
	for (size_t i = 0; i < count; i++) {
		if (diallings[i].handshake)
			error_set(&diallings[i].err, SLURM_COMMUNICATIONS_CONNECTION_ERROR, "%s",
				  slurm_strerror(failure));
		handshake_free(TAKE(diallings[i].handshake));
	}
}
