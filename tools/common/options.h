/* A command's options are one table, which drives parsing, environment variables and --help. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

struct option_row {
	const char *name; /* the long form, without its dashes */
	char letter;
	const char *value; /* its name in --help: "TIME", or "[MODE]" if optional; NULL for none */
	const char *help;  /* NULL hides it */
	/* Prints its own complaint and returns -1 if the value is bad. `value` is NULL if absent.
	 */
	int (*apply)(void *settings, const struct option_row *row, const char *value);
	size_t offset;	      /* of the member of the settings that `apply` sets, if it wants one */
	const char *variable; /* the environment variable that sets it too, less the prefix */
	unsigned only;	      /* in a table that commands share: those that have it; 0 for all */
	const void *data;     /* for `apply`, if it wants more */
};

/* For `apply`: they set a bool, add one to an int, and set a borrowed const char *. */
int option_set_flag(void *settings, const struct option_row *row, const char *value);
int option_count(void *settings, const struct option_row *row, const char *value);
int option_set_text(void *settings, const struct option_row *row, const char *value);
/* For an option that changes nothing in Spur. */
int option_ignore(void *settings, const struct option_row *row, const char *value);

static inline void *option_member(void *settings, const struct option_row *row)
{
	return (char *)settings + row->offset;
}

struct option_table {
	const struct option_row *rows;
	size_t count;
	unsigned command;	     /* the bit to look for in `only` */
	const char *operands;	     /* for the usage line, such as "[SCRIPT [ARG...]]" */
	const char *summary;	     /* a sentence under the usage line */
	const char *more_help;	     /* optional text after the options */
	const char *variable_prefix; /* such as "SBATCH_" */
	bool stop_at_operand;	     /* what follows the first operand is not for us */
	/* A flag's variable counts only if it is empty, "yes" or a number other than 0. */
	bool variables_are_switches;
	/* More rows, from a table that commands share. One of `rows` hides its namesake here. */
	const struct option_row *shared_rows;
	size_t shared_count;
	/* Yet more, with names that the rest do not have. */
	const struct option_row *added_rows;
	size_t added_count;
	/* If set, hears of each row that has been applied. */
	void (*applied)(void *settings, const struct option_row *row, const char *value);
};

enum { OPTIONS_BAD_VALUE = -1, OPTIONS_BAD_USAGE = -2 };

/*
 * Applies the options in argv, which getopt_long may reorder, and returns the index of the first
 * operand. --help, --usage and --version, with -h and -V if free, print and end the command.
 * Below zero, the complaint has been printed.
 */
int options_parse(const struct option_table *table, int argc, char **argv, void *settings);

/* Applies the options whose variables are set. Returns 0 or OPTIONS_BAD_VALUE. */
int options_apply_environment(const struct option_table *table, void *settings);

/* Each applies one option, which the table must have: with this value, or a variable's if set. */
int options_apply(const struct option_table *table, const char *name, const char *value,
		  void *settings);
int options_apply_variable(const struct option_table *table, const char *name, const char *variable,
			   void *settings);

bool options_have(const struct option_table *table, const char *name);

void options_print_help(const struct option_table *table);
void options_print_version(void);
