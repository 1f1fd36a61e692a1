#include "spurrestd/gateway.h"

#include <microhttpd.h>
#include <netdb.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/daemon.h"
#include "base/file.h"
#include "base/text.h"
#include "base/vec.h"
#include "common/cli.h"
#include "spurrestd/answer.h"

enum {
	MOST_CONNECTIONS = 4096,
	MOST_FROM_ONE_ADDRESS = 1024,
	FILES_FOR_EACH_CONNECTION = 4,
	MOST_UNVERIFIED = 16,
	LONGEST_SILENCE_S = 30,
	STACK_SIZE = 256 << 10,
	CHUNK_SIZE = 32 << 10,
};

/* The process that answers one request. */
struct worker {
	pid_t pid; /* 0 once it has been reaped */
	int socket;
	unsigned status;
};

/* Places for workers whose token has not been checked yet. No client can make that take longer. */
static sem_t unverified;

/* Starting a worker */

static const char *header_of(struct MHD_Connection *connection, const char *name)
{
	return text_or(MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name), "");
}

static char *token_variable(struct MHD_Connection *connection)
{
	const char *bearer = text_after_nocase(header_of(connection, "Authorization"), "Bearer ");

	return MUST(text_format("SLURM_JWT=%s", text_or(header_of(connection, "X-SLURM-USER-TOKEN"),
							text_or(bearer, ""))));
}

static char *describe_peer(struct MHD_Connection *connection)
{
	const struct sockaddr *peer =
		MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
			->client_addr;
	char host[INET6_ADDRSTRLEN] = "", port[sizeof("65535")] = "";

	getnameinfo(peer,
		    peer->sa_family == AF_INET ? sizeof(struct sockaddr_in) :
						 sizeof(struct sockaddr_in6),
		    host, sizeof(host), port, sizeof(port), NI_NUMERICHOST | NI_NUMERICSERV);
	return MUST(text_format("[%s]:%s", host, port));
}

static enum MHD_Result add_parameter(void *words, enum MHD_ValueKind kind, const char *name,
				     const char *value)
{
	must_succeed(strings_add(words, name));
	must_succeed(strings_add(words, value ?: "true"));
	return MHD_YES;
}

static void list_arguments(struct strings *words, struct MHD_Connection *connection,
			   const char *method, const char *path)
{
	AUTO_FREE char *peer = describe_peer(connection);
	const char *fixed[] = {
		[0] = "spurrestd",
		[1] = ANSWER_OPTION,
		[ARGUMENT_METHOD] = method,
		[ARGUMENT_PATH] = path,
		[ARGUMENT_PEER] = peer,
		[ARGUMENT_USER] = header_of(connection, "X-SLURM-USER-NAME"),
		[ARGUMENT_LENGTH] = header_of(connection, "Content-Length"),
	};

	ARRAY_FOREACH (word, fixed)
		must_succeed(strings_add(words, *word));
	MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_parameter, words);
	VEC_MUST_ADD(words, NULL);
}

static int spawn(struct worker *worker, char **arguments, char *token)
{
	SCOPED_VEC(char *) environment = { 0 };
	posix_spawn_file_actions_t actions;
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return errno;
	VEC_MUST_ADD(&environment, token);
	for (char **variable = environ; *variable; variable++)
		if (!text_after(*variable, "SLURM_JWT="))
			VEC_MUST_ADD(&environment, *variable);
	VEC_MUST_ADD(&environment, NULL);
	if (posix_spawn_file_actions_init(&actions) ||
	    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO) ||
	    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) ||
	    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1))
		must_fail();

	int code = posix_spawn(&worker->pid, "/proc/self/exe", &actions, NULL, arguments,
			       environment.items);

	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	worker->socket = ends[0];
	return code;
}

static unsigned read_status(const struct worker *worker)
{
	char digits[ANSWER_STATUS_SIZE + 1] = "";
	uint64_t status;

	if (recv(worker->socket, digits, 1, MSG_PEEK) == 1 && digits[0] == '{')
		return MHD_HTTP_OK;
	if (recv(worker->socket, digits, ANSWER_STATUS_SIZE, MSG_WAITALL) == ANSWER_STATUS_SIZE &&
	    text_to_number(digits, UINT_MAX, &status))
		return status;
	return MHD_HTTP_INTERNAL_SERVER_ERROR;
}

static struct worker *worker_start(struct MHD_Connection *connection, const char *method,
				   const char *path)
{
	struct worker *worker = MUST_NEW(struct worker);
	AUTO_FREE char *token = token_variable(connection);
	SCOPED(strings) arguments = { 0 };

	*worker = (struct worker){ .socket = -1, .status = MHD_HTTP_SERVICE_UNAVAILABLE };
	list_arguments(&arguments, connection, method, path);
	TEMP_FAILURE_RETRY(sem_wait(&unverified));

	int code = spawn(worker, arguments.items, token);

	if (code == 0)
		worker->status = read_status(worker);
	else
		cli_error("cannot start a process for a request: %s", slurm_strerror(code));
	sem_post(&unverified);
	return worker;
}

/* Whether it had written all that it meant to. */
static bool worker_reap(struct worker *worker)
{
	int status = 0;

	if (worker->pid && waitpid(TAKE(worker->pid), &status, 0) > 0 && WIFSIGNALED(status) &&
	    WTERMSIG(status) != SIGKILL)
		cli_error("the process of a request was killed by signal %d", WTERMSIG(status));
	return status == 0;
}

/* Serving */

static ssize_t read_answer(void *context, uint64_t position, char *room, size_t size)
{
	struct worker *worker = context;
	ssize_t count = recv(worker->socket, room, size, 0);

	if (count > 0)
		return count;
	return worker_reap(worker) ? MHD_CONTENT_READER_END_OF_STREAM :
				     MHD_CONTENT_READER_END_WITH_ERROR;
}

static enum MHD_Result respond(struct MHD_Connection *connection, struct worker *worker)
{
	struct MHD_Response *response = MUST(MHD_create_response_from_callback(
		MHD_SIZE_UNKNOWN, CHUNK_SIZE, read_answer, worker, NULL));

	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");
	if (worker->status == MHD_HTTP_UNAUTHORIZED)
		MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");

	enum MHD_Result result = MHD_queue_response(connection, worker->status, response);

	MHD_destroy_response(response);
	return result;
}

/* It is called once for the headers, once for each piece of the body, and once at the end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
				  const char *path, const char *method, const char *version,
				  const char *piece, size_t *piece_size, void **request)
{
	struct worker *worker = *request;

	if (!worker) {
		*request = worker = worker_start(connection, method, path);
		/* A client that is sending its body would miss a refusal that came any sooner. */
		return worker->status != MHD_HTTP_CONTINUE && *header_of(connection, "Expect") ?
			       respond(connection, worker) :
			       MHD_YES;
	}
	if (*piece_size > 0) {
		/* If this fails the worker has gone, and its answer says why. */
		file_write_all(worker->socket, (struct span){ piece, TAKE(*piece_size) });
		return MHD_YES;
	}
	shutdown(worker->socket, SHUT_WR);
	if (worker->status == MHD_HTTP_CONTINUE)
		worker->status = read_status(worker);
	return respond(connection, worker);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **request,
			 enum MHD_RequestTerminationCode cause)
{
	AUTO_FREE struct worker *worker = TAKE(*request);

	if (!worker)
		return;
	/* Before its socket is closed, lest it take half a request for a whole one. */
	if (worker->pid)
		kill(worker->pid, SIGKILL);
	worker_reap(worker);
	if (worker->socket >= 0)
		close(worker->socket);
}

static int listen_at(const struct address *address, struct error *err)
{
	AUTO_CLOSE int fd = socket(address->socket.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) < 0 ||
	    bind(fd, &address->socket.any, sizeof(address->socket)) < 0 ||
	    listen(fd, SOMAXCONN) < 0)
		return error_errno(err, "cannot listen on port %u", address->port);
	return TAKE_FD(fd);
}

int gateway_start(const struct gateway_settings *settings, struct error *err)
{
	int listener = listen_at(&settings->address, err);
	struct MHD_OptionItem options[] = {
		{ MHD_OPTION_LISTEN_SOCKET, listener },
		{ MHD_OPTION_CONNECTION_LIMIT,
		  MIN(MOST_CONNECTIONS,
		      (intptr_t)daemon_file_limit() / FILES_FOR_EACH_CONNECTION) },
		{ MHD_OPTION_PER_IP_CONNECTION_LIMIT, MOST_FROM_ONE_ADDRESS },
		{ MHD_OPTION_CONNECTION_TIMEOUT, LONGEST_SILENCE_S },
		{ MHD_OPTION_THREAD_STACK_SIZE, STACK_SIZE },
		{ settings->certificate ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0,
		  (char *)settings->certificate },
		{ MHD_OPTION_HTTPS_MEM_KEY, 0, (char *)settings->key },
		{ MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-ALL:+VERS-TLS1.3" },
		{ MHD_OPTION_END },
	};

	if (listener < 0)
		return -1;
	must_succeed(sem_init(&unverified, 0, MOST_UNVERIFIED));
	if (MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
				     (settings->certificate ? MHD_USE_TLS : 0),
			     0, NULL, NULL, on_request, NULL, MHD_OPTION_NOTIFY_COMPLETED,
			     on_completed, NULL, MHD_OPTION_ARRAY, options, MHD_OPTION_END))
		return 0;
	return error_set(
		err, EINVAL, "libmicrohttpd did not start%s",
		settings->certificate ? ": are the certificate and its key a pair, in PEM?" : "");
}
