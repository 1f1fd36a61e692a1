#include "controller/server/rest_runner.h"

#include "base/install.h"
#include "base/text.h"
#include "controller/server/server.h"
#include "plugin/uv_calls.h"

enum { FIRST_PAUSE_MS = 100, LONGEST_PAUSE_MS = 60 * 1000 };

struct rest_runner {
	struct server *server;
	uv_process_t process;
	uv_pipe_t complaints; /* its standard error */
	unsigned open_handles;
	uv_timer_t restart;
	uint64_t start_ms, pause_ms;
	bool is_stopping;
	char input[1024];
};

static void run(uv_timer_t *timer);

static void on_timer_closed(uv_handle_t *timer)
{
	free(timer->data);
}

static void on_closed(uv_handle_t *handle)
{
	struct rest_runner *runner = handle->data;

	if (--runner->open_handles > 0)
		return;
	if (runner->is_stopping) {
		uv->close((uv_handle_t *)&runner->restart, on_timer_closed);
		return;
	}
	if (uv->now(handle->loop) - runner->start_ms > LONGEST_PAUSE_MS)
		runner->pause_ms = FIRST_PAUSE_MS;
	uv->timer_start(&runner->restart, run, runner->pause_ms, 0);
	runner->pause_ms = MIN(2 * runner->pause_ms, LONGEST_PAUSE_MS);
}

static void on_ended(uv_process_t *process, int64_t status, int signal)
{
	if (signal && !((struct rest_runner *)process->data)->is_stopping)
		log_error("spurrestd was killed by signal %d", signal);
	uv->close((uv_handle_t *)process, on_closed);
}

static void lend_input(uv_handle_t *handle, size_t wanted, uv_buf_t *room)
{
	struct rest_runner *runner = handle->data;

	*room = uv->buf_init(runner->input, sizeof(runner->input) - 1);
}

static void on_complaint(uv_stream_t *stream, ssize_t size, const uv_buf_t *room)
{
	if (size < 0) {
		uv->close((uv_handle_t *)stream, on_closed);
		return;
	}
	room->base[size] = '\0';
	for (char *rest = room->base; !text_is_empty(rest);)
		log_info("%s", strsep(&rest, "\n"));
}

static void add_option(struct strings *words, const char *name, const char *value)
{
	if (value)
		VEC_MUST_ADD(words, MUST(text_format("--%s=%s", name, value)));
}

static int spawn(struct rest_runner *runner, const char *path)
{
	const struct config *config = runner->server->regime->config;
	SCOPED(strings) words = { 0 };
	uv_stdio_container_t streams[] = {
		[STDERR_FILENO] = { UV_CREATE_PIPE | UV_WRITABLE_PIPE,
				    .data.stream = (uv_stream_t *)&runner->complaints },
	};

	must_succeed(strings_add(&words, path));
	must_succeed(strings_add(&words, "--with-parent"));
	add_option(&words, "conf", config->source.file);
	add_option(&words, "cert", config->web.rest_files.certificate);
	add_option(&words, "key", config->web.rest_files.key);
	must_succeed(strings_add(&words, config_written(config, "RestAddr")));
	VEC_MUST_ADD(&words, NULL);
	return uv->spawn(&runner->server->loop, &runner->process,
			 &(uv_process_options_t){ on_ended, path, words.items,
						  .stdio_count = ARRAY_SIZE(streams),
						  .stdio = streams });
}

static void run(uv_timer_t *timer)
{
	struct rest_runner *runner = timer->data;
	AUTO_FREE char *path = MUST(install_daemon_path("spurrestd"));

	must_succeed(uv->pipe_init(timer->loop, &runner->complaints, false));

	int status = spawn(runner, path);

	runner->process.data = runner->complaints.data = runner;
	runner->open_handles = 2;
	runner->start_ms = uv->now(timer->loop);
	if (status == 0) {
		uv->read_start((uv_stream_t *)&runner->complaints, lend_input, on_complaint);
		return;
	}
	log_error("cannot run %s: %s", path, uv->strerror(status));
	uv->close((uv_handle_t *)&runner->process, on_closed);
	uv->close((uv_handle_t *)&runner->complaints, on_closed);
}

struct rest_runner *rest_runner_start(struct server *server)
{
	if (!server->regime->config->web.rest.port)
		return NULL;

	struct rest_runner *runner = MUST_NEW(struct rest_runner);

	*runner = (struct rest_runner){ server, .pause_ms = FIRST_PAUSE_MS };
	uv->timer_init(&server->loop, &runner->restart);
	runner->restart.data = runner;
	uv->timer_start(&runner->restart, run, 0, 0);
	return runner;
}

void rest_runner_stop(struct rest_runner *runner)
{
	if (!runner)
		return;
	runner->is_stopping = true;
	if (runner->open_handles == 0) {
		uv->close((uv_handle_t *)&runner->restart, on_timer_closed);
		return;
	}
	if (!uv->is_closing((uv_handle_t *)&runner->process))
		uv->process_kill(&runner->process, SIGTERM);
	/* A request that is still being answered has the pipe too, and must not hold the stop up.
	 */
	if (!uv->is_closing((uv_handle_t *)&runner->complaints))
		uv->close((uv_handle_t *)&runner->complaints, on_closed);
}
