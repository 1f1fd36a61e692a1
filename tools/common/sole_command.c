/* The main of a program that is one command, under its Slurm name. */
#include <stdlib.h>

#include "common/cli.h"
#include "common/command.h"

int main(int argc, char **argv)
{
	const struct command *command = *first_command;

	cli_name = command->slurm_name;
	return argc < 1 ? EXIT_FAILURE : cli_finish(command->run(argc, argv, &dialect_of_slurm));
}
