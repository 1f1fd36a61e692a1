#include "rpc/handshake.h"

#include "rpc/network_messages.h"
#include "rpc/tcp.h"

/* A stranger can make a daemon hold no more than this. */
enum { LARGEST_GREETING = 16 << 10 };

/* Returns 0 to go on to the next stage, what to poll for to be run again, or -1. */
typedef int stage(struct handshake *handshake, struct error *err);

struct handshake {
	stage *const *stages; /* those that remain, up to a NULL */
	short awaited;
	struct trust *trust;
	struct connection connection;
	uint8_t binding[SPUR_TLS_BINDING_SIZE];
	struct buffer input, output;

	/* A caller's. */
	char *host;
	uint16_t port;
	uint32_t connect_timeout_s;
	struct addrinfo *addresses, *next_address;
};

void connection_clear(struct connection *connection)
{
	cleanup_descriptor(&connection->fd);
	tls_free(connection->tls);
	identity_clear(&connection->peer);
	*connection = CONNECTION_CLOSED;
}

static int hung_up(struct error *err)
{
	return error_set(err, SLURM_COMMUNICATIONS_CONNECTION_ERROR, "it hung up");
}

/* The stages of both sides */

static int secure(struct handshake *handshake, struct error *err)
{
	struct connection *connection = &handshake->connection;

	if (!connection->tls && !(connection->tls = tls_new(trust_tls(handshake->trust))))
		return error_code(err, ENOMEM);

	int events = tls_handshake(connection->tls, connection->fd, handshake->binding, err);

	return events < 0 && err->code == EPIPE ? hung_up(err) : events;
}

static int speak(struct handshake *handshake, struct error *err)
{
	struct buffer *output = &handshake->output;

	if (output->failed)
		return error_code(err, ENOMEM);
	while (output->size > 0) {
		ssize_t sent = tls_send(handshake->connection.tls, handshake->connection.fd,
					output->data, output->size);

		if (sent < 0)
			return errno == EAGAIN ? POLLOUT : hung_up(err);
		buffer_drop(output, sent);
	}
	return 0;
}

/* Reads until the input holds a frame. Nothing may follow it, since each side waits its turn. */
static int hear(struct handshake *handshake, struct error *err)
{
	struct buffer *input = &handshake->input;
	char record[SPUR_TLS_RECORD_SIZE];
	struct frame frame;
	ssize_t got = tls_receive(handshake->connection.tls, handshake->connection.fd, record,
				  sizeof(record));

	if (got <= 0)
		return got < 0 && errno == EAGAIN ? POLLIN : hung_up(err);
	buffer_append(input, record, got);
	if (input->failed)
		return error_code(err, ENOMEM);

	ssize_t size = frame_parse(&frame, buffer_span(input), err);

	if (size < 0)
		return -1;
	if (input->size > LARGEST_GREETING ||
	    (size > 0 && ((size_t)size != input->size || frame.id != msg_greet.id)))
		return error_set(err, SLURM_PROTOCOL_AUTHENTICATION_ERROR,
				 "it did not begin with a greeting of up to %d bytes",
				 LARGEST_GREETING);
	return size > 0 ? 0 : POLLIN;
}

static int read_greeting(const struct handshake *handshake, struct greeting *greeting,
			 struct error *err)
{
	struct frame frame;

	if (frame_parse(&frame, buffer_span(&handshake->input), err) > 0 &&
	    frame_decode(&frame, &greeting_record, greeting, err) == 0)
		return 0;
	/* Whoever sent this has proved nothing, so does not get to choose the code. */
	err->in_slurm = false;
	error_wrap(err, "it did not accept the connection");
	return error_recode(err, SLURM_PROTOCOL_AUTHENTICATION_ERROR);
}

/* A caller's stages */

static int resolve(struct handshake *handshake, struct error *err)
{
	handshake->addresses = tcp_resolve(handshake->host, handshake->port, err);
	handshake->next_address = handshake->addresses;
	return handshake->addresses ? 0 : error_recode(err, SLURM_COMMUNICATIONS_CONNECTION_ERROR);
}

static int reach(struct handshake *handshake, struct error *err)
{
	int *fd = &handshake->connection.fd;

	if (*fd >= 0 && tcp_finish_connect(*fd) == 0)
		return 0;

	int failure = errno;

	connection_clear(&handshake->connection);
	while (handshake->next_address) {
		*fd = tcp_begin_connect(handshake->next_address, handshake->connect_timeout_s);
		failure = errno;
		handshake->next_address = handshake->next_address->ai_next;
		if (*fd >= 0)
			return POLLOUT;
	}
	return error_set(err, SLURM_COMMUNICATIONS_CONNECTION_ERROR, "%s", slurm_strerror(failure));
}

static int greet(struct handshake *handshake, struct error *err)
{
	SCOPED(greeting) call = greeting_unset();

	if (trust_greet(handshake->trust, handshake->binding, &call, err) < 0)
		return error_wrap(err, "cannot make a credential");
	frame_put(&handshake->output, msg_greet.id, 0, &greeting_record, &call);
	if (handshake->output.size > LARGEST_GREETING)
		return error_set(err, SLURM_PROTOCOL_AUTHENTICATION_ERROR,
				 "the credential is over the limit of %d bytes", LARGEST_GREETING);
	return 0;
}

static int check_answer(struct handshake *handshake, struct error *err)
{
	SCOPED(greeting) answer = greeting_unset();

	if (read_greeting(handshake, &answer, err) < 0)
		return -1;
	if (trust_check_answer(handshake->trust, handshake->binding, &answer,
			       &handshake->connection.peer, err) < 0)
		return error_wrap(err, "it cannot be trusted");
	return 0;
}

static stage *const calling[] = { resolve, reach, secure, greet, speak, hear, check_answer, NULL };

/* A daemon's stages */

static int answer(struct handshake *handshake, struct error *err)
{
	SCOPED(greeting) call = greeting_unset();
	SCOPED(greeting) own = greeting_unset();
	struct error ignored;

	if (read_greeting(handshake, &call, err) < 0)
		return error_set(err, err->code, "its greeting is malformed");
	if (trust_answer(handshake->trust, handshake->binding, &call, &handshake->connection.peer,
			 &own, err) == 0) {
		frame_put(&handshake->output, msg_greet.id, 0, &greeting_record, &own);
		return 0;
	}
	/* A socket that is this new has room for it. */
	frame_put_refusal(&handshake->output, msg_greet.id, err);
	speak(handshake, &ignored);
	return -1;
}

static stage *const answering[] = { secure, hear, answer, speak, NULL };

/* Running them */

static struct handshake *handshake_new(struct trust *trust, stage *const *stages)
{
	struct handshake *handshake = malloc(sizeof(*handshake));

	if (handshake)
		*handshake = (struct handshake){ stages, POLLIN, trust_retain(trust),
						 CONNECTION_CLOSED };
	return handshake;
}

struct handshake *handshake_call(struct trust *trust, const char *host, uint16_t port,
				 uint32_t connect_timeout_s)
{
	AUTO(handshake) handshake = handshake_new(trust, calling);

	if (!handshake || !(handshake->host = strdup(host)))
		return NULL;
	handshake->port = port;
	handshake->connect_timeout_s = connect_timeout_s;
	return TAKE(handshake);
}

struct handshake *handshake_answer(struct trust *trust, int fd)
{
	AUTO_CLOSE int socket = fd;
	struct handshake *handshake = handshake_new(trust, answering);

	if (handshake)
		handshake->connection.fd = TAKE_FD(socket);
	return handshake;
}

void handshake_free(struct handshake *handshake)
{
	if (!handshake)
		return;
	connection_clear(&handshake->connection);
	trust_release(handshake->trust);
	buffer_clear(&handshake->input);
	buffer_clear(&handshake->output);
	tcp_addresses_free(handshake->addresses);
	free(handshake->host);
	free(handshake);
}

struct pollfd handshake_wish(const struct handshake *handshake)
{
	return (struct pollfd){ .fd = handshake->connection.fd, .events = handshake->awaited };
}

int handshake_advance(struct handshake *handshake, struct connection *connection, struct error *err)
{
	for (; *handshake->stages; handshake->stages++) {
		int events = (*handshake->stages)(handshake, err);

		handshake->awaited = (short)events;
		if (events != 0)
			return MIN(events, 0);
	}
	*connection = EXCHANGE(handshake->connection, CONNECTION_CLOSED);
	return 1;
}
