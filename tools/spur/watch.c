/* spur watch: prints a line for each change to a job or a node. */
#include <slurm/spur.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/job_ids.h"
#include "common/json_fields.h"
#include "common/options.h"

enum { EXIT_USAGE = 2 };

struct settings {
	bool json, jobs, nodes;
	uint64_t from, count;
};

DEFINE_CLEANUP(spur_watch, spur_watch_close);

static int set_number(void *settings, const struct option_row *row, const char *value)
{
	uint64_t *number = option_member(settings, row);

	if (!text_to_number(value, INT64_MAX, number) || *number == 0)
		return cli_error("--%s takes a number from 1 up, not \"%s\"", row->name, value);
	return 0;
}

#define AT(member) offsetof(struct settings, member)
static const struct option_row rows[] = {
	{ "count", 'c', "N", "exit after this many lines", set_number, AT(count) },
	{ "from", 0, "SEQUENCE", "begin with the event of this number", set_number, AT(from) },
	{ "jobs", 0, NULL, "tell of jobs, and not of nodes", option_set_flag, AT(jobs) },
	{ "json", 0, NULL, "print a JSON object on each line", option_set_flag, AT(json) },
	{ "nodes", 0, NULL, "tell of nodes, and not of jobs", option_set_flag, AT(nodes) },
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.operands = "[JOB...]",
	.summary = "Print each change of state of the jobs and the nodes, or of these jobs.",
};

static const char *kind_name(const spur_event_t *event)
{
	if (event->kind == SPUR_EVENT_BEHIND)
		return "behind";
	return event->kind == SPUR_EVENT_NODE ? "node" : "job";
}

static void put_state(struct buffer *out, const spur_event_t *event)
{
	if (event->kind == SPUR_EVENT_JOB)
		buffer_puts(out, job_state_name(event->state));
	else if (event->state == NO_VAL)
		buffer_puts(out, "DELETED");
	else
		node_state_put_complete(out, event->state);
}

/* Text */

static void put_detail(struct buffer *out, const char *key, const char *value)
{
	if (text_is_empty(value))
		return;
	buffer_printf(out, " %s=", key);
	text_put_escaped(out, value);
}

static void put_text(struct buffer *out, const spur_event_t *event)
{
	buffer_printf(out, "%" PRIu64 " ", event->sequence);
	date_put(out, event->time);
	buffer_printf(out, " %s", kind_name(event));
	if (event->kind == SPUR_EVENT_BEHIND)
		return;
	buffer_putc(out, ' ');
	text_put_escaped(out, event->subject);
	buffer_putc(out, ' ');
	put_state(out, event);
	if (event->status)
		buffer_printf(out, " ExitCode=%d:%d", WEXITSTATUS(event->status),
			      WTERMSIG(event->status));
	put_detail(out, "NodeList", event->nodes);
	put_detail(out, "Reason", event->reason);
	put_detail(out, "JobName", event->job_name);
}

/* JSON */

static void add_job_members(json_t *object, const spur_event_t *event)
{
	json_put(object, "job_id", json_from_integer(event->job_id));
	json_put(object, "array_job_id", json_from_integer(event->array_job_id));
	json_put(object, "user_id", json_from_integer(event->user_id));
	json_put(object, "name", json_from_text(event->job_name));
	json_put(object, "nodes", json_from_text(event->nodes));
	json_put(object, "exit_code", json_from_integer(WEXITSTATUS(event->status)));
	json_put(object, "signal", json_from_integer(WTERMSIG(event->status)));
}

static void put_json(struct buffer *out, const spur_event_t *event)
{
	json_auto_t *object = MUST(json_object());
	SCOPED(buffer) state = { 0 };

	json_put(object, "sequence", json_from_integer(event->sequence));
	json_put(object, "time", json_from_integer(event->time));
	json_put(object, "kind", json_from_text(kind_name(event)));
	if (event->kind != SPUR_EVENT_BEHIND) {
		put_state(&state, event);
		json_put(object, "subject", json_from_text(event->subject));
		json_put(object, "state", json_from_text(buffer_text(&state)));
		json_put(object, "reason", json_from_text(event->reason));
	}
	if (event->kind == SPUR_EVENT_JOB)
		add_job_members(object, event);

	AUTO_FREE char *text = MUST(json_dumps(object, JSON_COMPACT | JSON_ENSURE_ASCII));

	buffer_puts(out, text);
}

/* Output is flushed whenever there is nothing more to print, so that a pipe sees each in time. */
static int next_event(spur_watch_t *watch, const spur_event_t **event)
{
	int count = spur_watch_next(watch, 0, event);

	if (count == 0 && fflush(stdout) != 0)
		return -1; /* cli_finish reports it. */
	while (count == 0 || (count < 0 && errno == EINTR))
		count = spur_watch_next(watch, -1, event);
	return count < 0 ? cli_error("%s", spur_last_error().text) : 0;
}

static int print_events(spur_watch_t *watch, const struct settings *settings)
{
	SCOPED(buffer) out = { 0 };
	const spur_event_t *event;

	for (uint64_t printed = 0; !settings->count || printed < settings->count; printed++) {
		if (next_event(watch, &event) < 0)
			return EXIT_FAILURE;
		(settings->json ? put_json : put_text)(&out, event);
		buffer_putc(&out, '\n');
		cli_print(&out);
	}
	return EXIT_SUCCESS;
}

static int run_watch(int argc, char **argv, const struct dialect *dialect)
{
	struct settings settings = { 0 };
	SCOPED(numbers) ids = { 0 };
	int first = options_parse(&options, argc, argv, &settings);

	if (first < 0 || job_numbers_read(&ids, argv + first, argc - first) < 0)
		return EXIT_USAGE;

	uint32_t kinds = (settings.jobs || ids.count ? SPUR_EVENT_JOB : 0) |
			 (settings.nodes ? SPUR_EVENT_NODE : 0);
	AUTO(spur_watch) watch = spur_watch_open(
		&(spur_watch_options_t){ kinds, ids.items, ids.count, settings.from });

	if (!watch) {
		cli_error("%s", spur_last_error().text);
		return EXIT_FAILURE;
	}
	return print_events(watch, &settings);
}
DEFINE_COMMAND(watch, .summary = "print changes to jobs and nodes as they happen",
	       .run = run_watch);
