/* `spur VERB`, and the Slurm command names that are links to this program. */
#include <slurm/spur.h>
#include <string.h>

#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"

enum { EXIT_USAGE = 2 };

#define COMMANDS_FOREACH(entry)                                                                    \
	for (const struct command *const *entry = first_command; entry != past_commands; entry++)

static const struct command *command_after(const char *verb)
{
	const struct command *next = NULL;

	COMMANDS_FOREACH (entry)
		if (strcmp((*entry)->verb, verb) > 0 &&
		    (!next || strcmp((*entry)->verb, next->verb) < 0))
			next = *entry;
	return next;
}

static int run_verb(int argc, char **argv);

static int run_help(int argc, char **argv, const struct dialect *dialect)
{
	if (argc > 1 && argv[1][0] != '-')
		return run_verb(2, (char *[]){ argv[1], "--help", NULL });

	puts("Usage: spur VERB [ARG...]\nRun and watch jobs on a cluster, or on this machine alone.\n");
	for (const struct command *command = command_after(""); command;
	     command = command_after(command->verb))
		printf("  %-9s %-9s %s\n", command->verb, text_or(command->slurm_name, ""),
		       command->summary);
	puts("\nThe second column is the Slurm name, under which a command does just as Slurm's does.");
	return 0;
}
DEFINE_COMMAND(help, .summary = "describe a verb", .run = run_help);

static int run_verb(int argc, char **argv)
{
	struct spelling spelling = { .word = argv[0] };

	COMMANDS_FOREACH (entry) {
		if (text_equal((*entry)->verb, argv[0])) {
			static char name[32];

			snprintf(name, sizeof(name), "spur %s", argv[0]);
			cli_name = name;
			return (*entry)->run(argc, argv, &dialect_of_spur);
		}
		spelling_offer(&spelling, (*entry)->verb);
	}
	cli_error("\"%s\" is not a verb: try `spur %s`", argv[0], text_or(spelling.best, "--help"));
	return EXIT_USAGE;
}

static int run(int argc, char **argv)
{
	COMMANDS_FOREACH (entry) {
		if ((*entry)->slurm_name && text_equal((*entry)->slurm_name, basename(argv[0]))) {
			cli_name = (*entry)->slurm_name;
			return (*entry)->run(argc, argv, &dialect_of_slurm);
		}
	}
	if (argc < 2 || text_equal(argv[1], "--help") || text_equal(argv[1], "-h"))
		return run_help(1, argv, &dialect_of_spur);
	if (text_equal(argv[1], "--version") || text_equal(argv[1], "-V")) {
		printf("spur %s\n", spur_version());
		return 0;
	}
	return run_verb(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
	return argc < 1 ? EXIT_USAGE : cli_finish(run(argc, argv));
}
