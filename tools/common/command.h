/* A command of the `spur` program. */
#pragma once
#include "common/dialect.h"

struct command {
	const char *slurm_name; /* NULL if Slurm has no such command */
	const char *verb;
	const char *summary; /* for `spur --help` */
	/* Returns the exit status. */
	int (*run)(int argc, char **argv, const struct dialect *dialect);
};

/* The linker gathers these into one array, so a command is added by adding its file. */
#define DEFINE_COMMAND(verb_, ...)                                                                 \
	static const struct command command_##verb_ = { .verb = #verb_, __VA_ARGS__ };             \
	__attribute__((used, section("spur_commands"))) static const struct command                \
		*const command_##verb_##_entry = &command_##verb_

/* The linker defines these around that array. */
extern const struct command *const first_command[] __asm__("__start_spur_commands");
extern const struct command *const past_commands[] __asm__("__stop_spur_commands");
