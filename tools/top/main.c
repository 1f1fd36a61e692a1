/* spur-top, which `spur top` runs: a program of its own, so that no other command loads ncurses. */
#include <curses.h>
#include <locale.h>
#include <poll.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/options.h"
#include "top/screen.h"

enum {
	TICK_MS = 1000,	      /* for the clocks of running jobs */
	QUIET_REST_MS = 2000, /* between refreshes while there is no event */
	/* After a refresh it rests at least this long, and this many times as long as that took. */
	LEAST_REST_MS = 200,
	REST_FACTOR = 5,
};

struct settings {
	const char *filter;
};

static const struct option_row rows[] = {
	{ "filter", 'f', "WORDS", "begin with only the jobs that have all of these words",
	  option_set_text, offsetof(struct settings, filter) },
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.summary = "Show the nodes and the queue as they change, and why the selected job waits.",
};

struct pace {
	uint64_t soonest_ms, latest_ms; /* for the next refresh: with news, and without */
	bool has_news;
};

static uint64_t now_ms(void)
{
	return clock_monotonic_us() / 1000;
}

static uint64_t due_ms(const struct pace *pace)
{
	return pace->has_news ? pace->soonest_ms : pace->latest_ms;
}

static void refresh_if_due(struct desk *desk, struct pace *pace)
{
	uint64_t start_ms = now_ms();

	if (start_ms < due_ms(pace))
		return;
	desk_refresh(desk);

	uint64_t end_ms = now_ms(), rest_ms = (end_ms - start_ms) * REST_FACTOR;

	*pace = (struct pace){ end_ms + MAX(rest_ms, LEAST_REST_MS),
			       end_ms + MAX(rest_ms, QUIET_REST_MS) };
}

/* A bounded number, so that a busy cluster cannot keep the keys waiting. */
static int hear_events(struct desk *desk, spur_watch_t *watch, struct pace *pace)
{
	const spur_event_t *event;
	int status = 1;

	for (uint64_t end_ms = now_ms() + LEAST_REST_MS; status == 1 && now_ms() < end_ms;) {
		if ((status = spur_watch_next(watch, 0, &event)) == 1) {
			picture_hear(&desk->picture, event);
			pace->has_news = true;
		}
	}
	return status < 0 && errno != EINTR ? -1 : 0;
}

static void hear_keys(struct desk *desk)
{
	wint_t key;

	for (int kind; !desk->wants_quit && (kind = get_wch(&key)) != ERR;)
		desk_press(desk, key, kind == KEY_CODE_YES);
}

static int follow(struct desk *desk, spur_watch_t *watch)
{
	struct pace pace = { 0 };

	while (!desk->wants_quit) {
		struct pollfd sources[] = { { STDIN_FILENO, POLLIN },
					    { spur_watch_fd(watch), POLLIN } };

		refresh_if_due(desk, &pace);
		desk_explain(desk);
		screen_draw(desk);

		int timeout_ms = clock_timeout_ms(due_ms(&pace) * 1000);

		poll(sources, ARRAY_SIZE(sources), MIN(timeout_ms, TICK_MS));
		if (sources[0].revents & (POLLHUP | POLLERR))
			break;
		if (hear_events(desk, watch, &pace) < 0)
			return -1;
		hear_keys(desk);
	}
	return 0;
}

static int run(const struct settings *settings)
{
	SCOPED(desk) desk = { 0 };

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return cli_error("this needs a terminal: for a script, use spur watch or squeue");

	spur_watch_t *watch = spur_watch_open(NULL);
	int status = -1;

	if (!watch)
		return cli_error("%s", spur_last_error().text);
	desk.picture.cluster = spur_local_setting("ClusterName");
	buffer_puts(&desk.filter, text_or(settings->filter, ""));
	if (screen_open()) {
		status = follow(&desk, watch);
		screen_close();
		if (status < 0)
			cli_error("%s", spur_last_error().text);
	} else {
		cli_error("cannot draw on a terminal of TERM=%s", text_or(getenv("TERM"), ""));
	}
	spur_watch_close(watch);
	return status;
}

int main(int argc, char **argv)
{
	struct settings settings = { 0 };

	cli_name = "spur top";
	setlocale(LC_CTYPE, "");

	int first = options_parse(&options, argc, argv, &settings);

	if (first >= 0 && first < argc)
		cli_error("unexpected argument \"%s\"", argv[first]);
	return first == argc && run(&settings) == 0 ? cli_finish(EXIT_SUCCESS) : EXIT_FAILURE;
}
