#include "controller/server/exporter.h"

#include <fcntl.h>
#include <pthread.h>

#include "base/text.h"
#include "controller/metrics/pages.h"
#include "controller/server/server.h"
#include "plugin/uv_calls.h"
#include "rpc/bell.h"
#include "rpc/tcp.h"

enum { HTTP_OK = 200, HTTP_NOT_FOUND = 404, HTTP_UNAVAILABLE = 503 };

struct scrape {
	const struct metrics_page *page;
	struct reading reading;
	unsigned status;
	const char *excuse; /* unless the status is HTTP_OK */
};

struct exporter {
	struct server *server;
	int socket; /* of which the plugin gets a copy */
	uv_poll_t first_call;
	struct plugin *http;
	void *http_server;

	struct bell *wake;
	pthread_mutex_t mutex;
	pthread_cond_t taken;
	struct scrape *scrape; /* that waits for the loop */
	bool is_closing;
};

/* On the loop */

static void take_reading(const struct server *server, struct scrape *scrape)
{
	if (!server_is_serving(server)) {
		scrape->excuse = "this controller is not serving the cluster\n";
	} else if (scrape->page->has_high_cardinality &&
		   !server->regime->config->web.high_cardinality) {
		scrape->status = HTTP_NOT_FOUND;
		scrape->excuse = "this page needs MetricsParameters=high_cardinality\n";
	} else {
		scrape->status = HTTP_OK;
		scrape->reading.timings = server->timings;
		scrape->page->take(&scrape->reading, server->cluster);
	}
}

static void on_wake(void *owner)
{
	struct exporter *exporter = owner;

	pthread_mutex_lock(&exporter->mutex);
	if (exporter->scrape)
		take_reading(exporter->server, TAKE(exporter->scrape));
	pthread_cond_signal(&exporter->taken);
	pthread_mutex_unlock(&exporter->mutex);
}

/* On the plugin's thread */

static void await_reading(struct exporter *exporter, struct scrape *scrape)
{
	scrape->status = HTTP_UNAVAILABLE;
	scrape->excuse = "this controller is stopping\n";
	pthread_mutex_lock(&exporter->mutex);
	exporter->scrape = scrape;
	bell_ring(exporter->wake);
	while (exporter->scrape && !exporter->is_closing)
		pthread_cond_wait(&exporter->taken, &exporter->mutex);
	exporter->scrape = NULL;
	pthread_mutex_unlock(&exporter->mutex);
}

static struct spur_http_page get_page(void *owner, const char *path)
{
	struct scrape scrape = { metrics_page_find(path), .status = HTTP_NOT_FOUND,
				 .excuse = "there is no such page: try /metrics\n" };
	struct exposition out = { 0 };

	if (scrape.page)
		await_reading(owner, &scrape);
	if (scrape.status == HTTP_OK)
		scrape.page->write(&out, &scrape.reading);
	else
		buffer_puts(&out.text, scrape.excuse);
	reading_clear(&scrape.reading);
	return (struct spur_http_page){ scrape.status, EXPOSITION_TYPE,
					buffer_take_text(&out.text) };
}

/* Opening and closing */

static int start_http(struct exporter *exporter, struct error *err)
{
	AUTO_CLOSE int socket = fcntl(exporter->socket, F_DUPFD_CLOEXEC, 0);
	struct spur_fault fault = { "" };

	if (socket < 0)
		return error_errno(err, "cannot copy its socket");
	exporter->http =
		plugin_load(exporter->server->regime->config->plugin_dir, "http/microhttpd", err);
	if (!exporter->http)
		return -1;

	const struct spur_http_ops *ops = exporter->http->ops;

	exporter->http_server =
		ops->open(exporter->http->state, TAKE_FD(socket), get_page, exporter, &fault);
	return exporter->http_server ? 0 : error_set(err, EIO, "%s", fault.text);
}

static void on_first_call(uv_poll_t *handle, int status, int events)
{
	struct exporter *exporter = handle->data;
	struct error err;

	uv->poll_stop(handle);
	if (start_http(exporter, &err) == 0)
		return;
	log_error("serving no metrics: %s", err.text);
	shutdown(exporter->socket, SHUT_RDWR); /* Callers are refused, and do not hang. */
}

struct exporter *exporter_open(struct server *server)
{
	const struct address *address = &server->regime->config->web.metrics;
	struct error err;
	int socket = address->port ? tcp_listen(address->host, address->port, &err) : -1;

	if (socket < 0) {
		if (address->port)
			log_error("serving no metrics: %s: set MetricsAddr to another, or to none",
				  err.text);
		return NULL;
	}

	struct exporter *exporter = MUST_NEW(struct exporter);

	*exporter = (struct exporter){ server, socket, .mutex = PTHREAD_MUTEX_INITIALIZER,
				       .taken = PTHREAD_COND_INITIALIZER };
	exporter->wake = bell_new(&server->loop, on_wake, exporter);
	must_succeed(uv->poll_init(&server->loop, &exporter->first_call, socket));
	exporter->first_call.data = exporter;
	must_succeed(uv->poll_start(&exporter->first_call, UV_READABLE, on_first_call));
	return exporter;
}

static void on_poll_closed(uv_handle_t *handle)
{
	struct exporter *exporter = handle->data;

	close(exporter->socket);
	free(exporter);
}

void exporter_close(struct exporter *exporter)
{
	if (!exporter)
		return;
	uv->close((uv_handle_t *)&exporter->first_call, on_poll_closed);
	pthread_mutex_lock(&exporter->mutex);
	exporter->is_closing = true;
	pthread_cond_signal(&exporter->taken);
	pthread_mutex_unlock(&exporter->mutex);
	if (exporter->http_server)
		((const struct spur_http_ops *)exporter->http->ops)->close(exporter->http_server);
	plugin_unload(exporter->http);
	bell_close(exporter->wake);
}
