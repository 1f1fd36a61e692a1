/* spur backup: copies the controller's store while it runs. */
#include <slurm/spur.h>
#include <stdlib.h>

#include "common/cli.h"
#include "common/command.h"
#include "common/options.h"

enum { EXIT_USAGE = 2 };

static const struct option_table options = {
	.operands = "FILE",
	.summary = "Copy the queue, the accounts and the history to a new file.",
	.more_help = "Run it on the controller's host, as root or SlurmUser. To restore, stop the\n"
		     "controller and put the file in place of spur.mdb in StateSaveLocation.\n",
};

static int run_backup(int argc, char **argv, const struct dialect *dialect)
{
	int first = options_parse(&options, argc, argv, NULL);

	if (first < 0)
		return EXIT_USAGE;
	if (argc - first != 1) {
		cli_error("expected the name of one file");
		return EXIT_USAGE;
	}
	if (spur_backup_store(argv[first]) == 0)
		return EXIT_SUCCESS;
	cli_error("%s", spur_last_error().text);
	return EXIT_FAILURE;
}
DEFINE_COMMAND(backup, .summary = "copy the controller's store", .run = run_backup);
