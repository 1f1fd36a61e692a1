#include "rpc/gate.h"

#include "base/daemon.h"
#include "base/log.h"
#include "rpc/escort.h"
#include "rpc/tcp.h"

enum { MOST_STRANGERS = 2048 };

/* A caller whose handshake is under way. */
struct stranger {
	struct gate *gate;
	struct escort *escort;
	struct endpoint origin;
	TAILQ_ENTRY(stranger) place;
};

struct gate {
	struct listener *listener; /* NULL once it is closed */
	uint16_t port;
	struct crew *crew;
	struct trust *trust;
	uint32_t timeout_s;
	listener_event *admitted;
	void *owner;

	TAILQ_HEAD(, stranger) strangers; /* the oldest first */
	size_t stranger_count, most_strangers;
	struct log_quota refusals, crowding;
};

static void free_if_deserted(struct gate *gate)
{
	if (gate->listener || gate->stranger_count > 0)
		return;
	trust_release(gate->trust);
	free(gate);
}

static void on_known(void *owner, struct connection *connection, const struct error *failure)
{
	AUTO_FREE struct stranger *stranger = owner;
	struct gate *gate = stranger->gate;

	if (connection)
		gate->admitted(gate->owner, connection);
	else if (failure->code == SLURM_COMMUNICATIONS_CONNECTION_ERROR)
		log_debug("lost a caller from %s: %s", stranger->origin.text, failure->text);
	else if (log_quota_take(&gate->refusals))
		log_error("refused a caller from %s: %s", stranger->origin.text, failure->text);
	TAILQ_REMOVE(&gate->strangers, stranger, place);
	gate->stranger_count--;
	free_if_deserted(gate);
}

/* An honest caller needs milliseconds, so the one who has dawdled longest goes. */
static bool make_room(struct gate *gate)
{
	struct stranger *stranger;

	if (gate->stranger_count < gate->most_strangers)
		return true;
	if (log_quota_take(&gate->crowding))
		log_error("%zu callers have yet to say who they are: dropping one",
			  gate->most_strangers);
	TAILQ_FOREACH (stranger, &gate->strangers, place) {
		if (escort_is_waiting(stranger->escort)) {
			escort_cancel(stranger->escort, "its place was needed");
			return true;
		}
	}
	return false;
}

static void on_caller(void *owner, struct connection *connection)
{
	struct gate *gate = owner;

	if (!make_room(gate))
		return;

	int fd = TAKE_FD(connection->fd);
	struct stranger *stranger = MUST_NEW(struct stranger);

	*stranger = (struct stranger){ gate, .origin = tcp_far_end(fd) };
	stranger->escort = escort_start(gate->crew, MUST(handshake_answer(gate->trust, fd)),
					gate->timeout_s, on_known, stranger);
	TAILQ_INSERT_TAIL(&gate->strangers, stranger, place);
	gate->stranger_count++;
}

struct gate *gate_open(uv_loop_t *loop, const char *host, uint16_t port, listener_event *admitted,
		       void *owner, struct error *err)
{
	int fd = tcp_listen(host, port, err);

	if (fd < 0)
		return NULL;

	struct gate *gate = MUST_NEW(struct gate);

	*gate = (struct gate){ .listener = listener_adopt(loop, fd, on_caller, gate),
			       .port = tcp_near_end(fd).port,
			       .crew = crew_new(loop, LARGEST_CREW),
			       .admitted = admitted,
			       .owner = owner,
			       .most_strangers = MIN(MOST_STRANGERS, daemon_file_limit() / 4) };
	TAILQ_INIT(&gate->strangers);
	return gate;
}

int gate_configure(struct gate *gate, const struct config *config, enum party self,
		   struct error *err)
{
	struct trust *trust = trust_for_answering(config, self, err);

	if (!trust)
		return -1;
	trust_release(EXCHANGE(gate->trust, trust));
	gate->timeout_s = config->message_timeout_s;
	return 0;
}

const struct trust *gate_trust(const struct gate *gate)
{
	return gate->trust;
}

uint16_t gate_port(const struct gate *gate)
{
	return gate->port;
}

void gate_close(struct gate *gate)
{
	struct stranger *stranger;

	if (!gate)
		return;
	listener_close(TAKE(gate->listener));
	TAILQ_FOREACH (stranger, &gate->strangers, place)
		escort_cancel(stranger->escort, "the daemon is stopping");
	crew_close(gate->crew);
	free_if_deserted(gate);
}
