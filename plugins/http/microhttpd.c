/* http/microhttpd: pages to GET, from one thread that waits for no client. */
#include <microhttpd.h>
#include <slurm/spur_plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CONNECTIONS = 256, LONGEST_SILENCE_S = 10 };

struct http_server {
	struct MHD_Daemon *daemon;
	spur_http_getter *get;
	void *owner;
};

static enum MHD_Result send_page(struct MHD_Connection *connection, struct spur_http_page page)
{
	struct MHD_Response *response =
		page.text ? MHD_create_response_from_buffer(strlen(page.text), page.text,
							    MHD_RESPMEM_MUST_FREE) :
			    NULL;

	if (!response) {
		free(page.text);
		return MHD_NO;
	}
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, page.content_type);
	MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");

	enum MHD_Result result = MHD_queue_response(connection, page.status, response);

	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
				  const char *path, const char *method, const char *version,
				  const char *body, size_t *body_size, void **request)
{
	const struct http_server *server = context;

	if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
		return send_page(connection,
				 (struct spur_http_page){ MHD_HTTP_METHOD_NOT_ALLOWED, "text/plain",
							  strdup("only GET is served\n") });
	return send_page(connection, server->get(server->owner, path));
}

static void *open_server(void *state, int socket, spur_http_getter *get, void *owner,
			 struct spur_fault *fault)
{
	struct http_server *server = malloc(sizeof(*server));

	if (server) {
		*server = (struct http_server){ .get = get, .owner = owner };
		server->daemon = MHD_start_daemon(
			MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, on_request,
			server, MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_CONNECTION_LIMIT,
			MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, LONGEST_SILENCE_S,
			MHD_OPTION_END);
		if (server->daemon)
			return server;
	} else {
		close(socket);
	}
	snprintf(fault->text, sizeof(fault->text), "libmicrohttpd did not start");
	free(server);
	return NULL;
}

static void close_server(void *server)
{
	MHD_stop_daemon(((struct http_server *)server)->daemon);
	free(server);
}

static const struct spur_http_ops ops = {
	.size = sizeof(ops),
	.open = open_server,
	.close = close_server,
};

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "http",
	.name = "microhttpd",
	.ops = &ops,
};
