/* The table of sub-commands. */
#include <limits.h>
#include <slurm/slurm_errno.h>
#include <string.h>

#include "base/text.h"
#include "common/cli.h"
#include "common/shared_options.h"
#include "scontrol/keyword.h"
#include "scontrol/scontrol.h"

enum { MANY = INT_MAX, HELP_COLUMN = 32 };

struct subcommand {
	struct keyword keyword;
	subcommand_fn *run;  /* NULL for one of Slurm's that Spur lacks */
	size_t fewest, most; /* arguments */
	const char *operands, *help;
};

/* At the prompt, these stand in for the options. */
static const struct switch_word {
	struct keyword keyword;
	size_t offset;
	bool value;
} switch_words[] = {
	{ { "all", 2 }, offsetof(struct session, all), true },
	{ { "details", 1 }, offsetof(struct session, details), true },
	{ { "exit", 2 }, offsetof(struct session, ended), true },
	{ { "hide", 2 }, offsetof(struct session, all), false },
	{ { "oneliner", 1 }, offsetof(struct session, oneliner), true },
	{ { "quiet", 4 }, offsetof(struct session, quiet), true },
	{ { "quit", 4 }, offsetof(struct session, ended), true },
	{ { "verbose", 4 }, offsetof(struct session, quiet), false },
};

static int choose_cluster(struct session *session, struct words arguments)
{
	return arguments.count ? option_check_clusters(NULL, NULL, arguments.items[0]) : 0;
}

static int describe_error(struct session *session, struct words arguments)
{
	uint64_t code;

	if (!text_to_number(arguments.items[0], INT_MAX, &code))
		return cli_complain("numeric arguments required for keyword:errnumstr");
	cli_say("%s", slurm_strerror(code));
	return 0;
}

static int print_version(struct session *session, struct words arguments)
{
	options_print_version();
	return 0;
}

#define LACKING(name, shortest)                                                                    \
	{                                                                                          \
		.keyword = { name, shortest }                                                      \
	}

static const struct subcommand subcommands[] = {
	{ { "cluster", 2 }, choose_cluster, 0, 1, NULL, NULL },
	{ { "completing", 2 }, scontrol_completing, 0, 0, "", "list jobs that are being cleared" },
	{ { "create", 2 },
	  scontrol_create,
	  1,
	  MANY,
	  "KEY=VALUE...",
	  "add nodes, a partition or a reservation" },
	{ { "delete", 3 },
	  scontrol_delete,
	  1,
	  2,
	  "ENTITY=NAME",
	  "remove nodes, a partition or a reservation" },
	{ { "errnumstr", 2 }, describe_error, 1, 1, "NUMBER", "describe an error code" },
	{ { "help", 2 },
	  scontrol_help,
	  0,
	  1,
	  "[ENTITY]",
	  "show this help, or the keys of an entity" },
	{ { "hold", 4 }, scontrol_hold, 1, MANY, "JOB...", "keep jobs from starting" },
	{ { "holdu", 5 }, scontrol_uhold, 1, MANY, NULL, NULL },
	{ { "notify", 1 },
	  scontrol_notify,
	  2,
	  MANY,
	  "JOB MESSAGE...",
	  "write to a job's standard error" },
	{ { "ping", 3 }, scontrol_ping, 0, 0, "", "say whether the controller answers" },
	{ { "reconfigure", 3 }, scontrol_reconfigure, 0, 0, "", "read slurm.conf again" },
	{ { "release", 3 }, scontrol_release, 1, MANY, "JOB...", "let held jobs start" },
	{ { "requeue", 3 }, scontrol_requeue, 1, MANY, "JOB...", "run jobs again from the start" },
	{ { "requeuehold", 11 },
	  scontrol_requeuehold,
	  1,
	  MANY,
	  "JOB...",
	  "requeue jobs, and hold them" },
	{ { "resume", 3 }, scontrol_resume, 1, MANY, "JOB...", "let suspended jobs go on" },
	{ { "setdebug", 2 }, scontrol_setdebug, 1, 1, "LEVEL", "set the controller's log level" },
	{ { "show", 3 }, scontrol_show, 0, MANY, "ENTITY [NAME]", "print whole records" },
	{ { "shutdown", 8 }, scontrol_shutdown, 0, 1, "[controller]", "stop the daemons" },
	{ { "suspend", 2 }, scontrol_suspend, 1, MANY, "JOB...", "pause running jobs" },
	{ { "takeover", 8 },
	  scontrol_takeover,
	  0,
	  1,
	  "[INDEX]",
	  "hand the lead to that controller" },
	{ { "token", 3 }, scontrol_token, 0, 2, "[KEY=VALUE...]", "print a token for SLURM_JWT" },
	{ { "top", 3 }, scontrol_top, 1, MANY, "JOB...", "put jobs before their owner's others" },
	{ { "uhold", 5 },
	  scontrol_uhold,
	  1,
	  MANY,
	  "JOB...",
	  "hold jobs so that their owners can release them" },
	{ { "update", 1 },
	  scontrol_update,
	  1,
	  MANY,
	  "KEY=VALUE...",
	  "change jobs, nodes, a partition or a reservation" },
	{ { "version", 4 }, print_version, 0, 0, "", "show the version" },
	{ { "wait_job", 2 }, scontrol_wait_job, 1, 1, "JOB", "check that a job's nodes are ready" },
	{ { "write", 5 }, scontrol_write, 1, 3, "batch_script JOB [FILE]", "save a job's script" },

	LACKING("abort", 5),
	LACKING("callerid", 3),
	LACKING("cancel_reboot", 3),
	LACKING("fsdampeningfactor", 3),
	LACKING("getaddrs", 8),
	LACKING("gethost", 7),
	LACKING("listjobs", 5),
	LACKING("listpids", 1),
	LACKING("liststeps", 5),
	LACKING("pidinfo", 3),
	LACKING("power", 2),
	LACKING("reboot", 3),
	LACKING("schedloglevel", 3),
	LACKING("setdebugflags", 9),
};

void scontrol_list_commands(struct buffer *out)
{
	buffer_puts(out, "Commands:\n");
	ARRAY_FOREACH (command, subcommands) {
		const char *name = command->keyword.name;

		if (command->help)
			buffer_printf(out, "  %s %-*s%s\n", name,
				      HELP_COLUMN - 3 - (int)strlen(name), command->operands,
				      command->help);
	}
}

static int execute_switch(struct session *session, struct words line)
{
	const struct switch_word *word = KEYWORD_FIND(switch_words, line.items[0]);

	if (!word) {
		cli_complain("invalid keyword: %s", line.items[0]);
		return KEYWORD_SUGGEST(subcommands, line.items[0]);
	}
	if (line.count > 1)
		return cli_complain("too many arguments for keyword:%s", line.items[0]);
	*(bool *)((char *)session + word->offset) = word->value;
	return 0;
}

int scontrol_execute(struct session *session, struct words line)
{
	const char *word = line.items[0];
	const struct subcommand *command = KEYWORD_FIND(subcommands, word);
	struct words arguments = words_after(line, 1);

	if (strchr(word, '='))
		return cli_complain("invalid keyword: %s", word);
	if (!command)
		return execute_switch(session, line);
	if (!command->run)
		return scontrol_refuse("the command", command->keyword.name);
	if (arguments.count < command->fewest)
		return cli_complain("too few arguments for keyword:%s", word);
	if (arguments.count > command->most)
		return cli_complain("too many arguments for keyword:%s", word);
	return command->run(session, arguments);
}
