/* spurctld, or slurmctld: the controller, and the launcher of a personal cluster. */
#include <slurm/spur.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/text.h"
#include "common/cli.h"
#include "common/options.h"

struct settings {
	spur_daemon_options_t daemon;
	const char *home;
	bool check;
};

static int set_background(void *settings, const struct option_row *row, const char *value)
{
	((struct settings *)settings)->daemon.foreground = false;
	return 0;
}

static int set_nice(void *settings, const struct option_row *row, const char *value)
{
	bool negative = value[0] == '-';
	uint64_t size;

	if (!text_to_number(value + negative, PRIO_MAX, &size))
		return cli_error("-n takes a number from %d to %d", PRIO_MIN, PRIO_MAX);
	if (setpriority(PRIO_PROCESS, 0, negative ? -(int)size : (int)size) < 0)
		return cli_error("cannot set the nice value to %s: %m", value);
	return 0;
}

static int accept_flag(void *settings, const struct option_row *row, const char *value)
{
	return 0;
}

static int refuse_discarding(void *settings, const struct option_row *row, const char *value)
{
	return cli_error("-%c is not supported, since Spur never discards its state: to start "
			 "afresh, move StateSaveLocation aside",
			 row->letter);
}

static int refuse_flag(void *settings, const struct option_row *row, const char *value)
{
	return cli_error("--%s is not supported: use Type=forking, or -D with Type=exec",
			 row->name);
}

#define SETS(function, member) .apply = (function), .offset = offsetof(struct settings, member)

static const struct option_row rows[] = {
	{ NULL, 'D', NULL, "stay in the foreground, and log to standard error too",
	  SETS(option_set_flag, daemon.foreground) },
	{ NULL, 'd', NULL, "go into the background (the default)", .apply = set_background },
	{ NULL, 'f', "FILE", "read this configuration", SETS(option_set_text, daemon.config_path) },
	{ NULL, 'L', "FILE", "log to this file", SETS(option_set_text, daemon.log_path) },
	{ NULL, 'n', "NICE", "run at this nice value", .apply = set_nice },
	{ NULL, 'v', NULL, "log more; repeat it for more still",
	  SETS(option_count, daemon.verbosity) },
	{ "alone", 0, NULL, "go on without the other controllers, which are gone for good",
	  SETS(option_set_flag, daemon.secedes) },
	{ "check", 0, NULL, "check the configuration, list what is not used, and exit",
	  SETS(option_set_flag, check) },
	{ "personal", 0, "HOME", "start the personal cluster whose folder is HOME",
	  SETS(option_set_text, home) },
	/* Slurm's choices of what to recover and where to leave a core file. */
	{ .letter = 'r', .apply = accept_flag },
	{ .letter = 'R', .apply = accept_flag },
	{ .letter = 's', .apply = accept_flag },
	{ .letter = 'c', .apply = refuse_discarding },
	{ .letter = 'i', .apply = refuse_discarding },
	{ "systemd", .apply = refuse_flag },
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.summary = "Run the controller, which keeps the queue and schedules its jobs.",
};

static void print_note(const char *text, void *context)
{
	struct buffer line = { 0 };

	text_put_escaped(&line, text);
	buffer_putc(&line, '\n');
	cli_print(&line);
	buffer_clear(&line);
}

static int run(const struct settings *settings)
{
	if (settings->check)
		return spur_check_config(settings->daemon.config_path, print_note, NULL);
	if (settings->home)
		return spur_personal_cluster_run(settings->home);
	return spur_controller_run(&settings->daemon);
}

int main(int argc, char **argv)
{
	struct settings settings = { 0 };

	cli_name = program_invocation_short_name;

	int first = options_parse(&options, argc, argv, &settings);

	if (first < 0)
		return EXIT_FAILURE;
	if (first < argc)
		cli_error("unexpected argument \"%s\"", argv[first]);
	else if (settings.home &&
		 (settings.check || settings.daemon.config_path || settings.daemon.log_path ||
		  settings.daemon.foreground || settings.daemon.verbosity))
		cli_error("--personal does not go with --check, -D, -f, -L or -v");
	else if (run(&settings) < 0)
		cli_error("%s", spur_last_error().text);
	else
		return cli_finish(EXIT_SUCCESS);
	return EXIT_FAILURE;
}
