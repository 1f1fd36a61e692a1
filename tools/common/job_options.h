/*
 * The options that describe a job: one table for sbatch, salloc and srun.
 *
 * A command calls job_options_init, reads its sources from the weakest to the strongest, and
 * calls job_options_finish. Reading opens no files and keeps the texts that it is given, which
 * must outlive the options. A function that fails has printed its complaint and set exit_status.
 */
#pragma once
#include <slurm/spur.h>

#include "base/vec.h"
#include "common/options.h"

/* For option_row.only. */
enum { FOR_SBATCH = 1, FOR_SALLOC = 2, FOR_SRUN = 4 };

enum option_source { FROM_NOWHERE, FROM_SCRIPT, FROM_ENVIRONMENT, FROM_COMMAND_LINE };

/* A variable whose name is not the command's prefix and a row's `variable`. */
struct option_variable {
	const char *name;   /* in full: "SLURM_NTASKS" */
	const char *option; /* "ntasks" */
};

struct job_command {
	/*
	 * The command's own rows, which hide shared rows of the same name. Their `settings` is the
	 * command's struct, whose FIRST member is the struct job_options. Set `command` to FOR_*.
	 */
	struct option_table table;
	/* Read in order, before the variables of the rows, so that later ones win. */
	const struct option_variable *variables;
	size_t variable_count;
};

struct given_option {
	const char *name, *value;
	enum option_source source;
};

struct job_options {
	/* What to ask for. -D, -i, -o and -e are here as they were typed. */
	job_desc_msg_t desc;

	/* For the command to act on. */
	const char *export;    /* see job_environment.h */
	const char *propagate; /* NULL leaves it to the configuration */
	const char *gpu_bind;  /* --gpu-bind, --mem-bind and --tres-bind are for steps, */
	const char *mem_bind;  /* so they are unchecked and not in desc */
	const char *tres_bind;
	const char *hint;     /* already applied to desc's cores and threads */
	uint32_t immediate_s; /* 0 waits for as long as it takes */
	int verbosity;
	bool quiet, test_only;

	/* Parts that job_options_finish puts into desc. */
	const char *gres, *gpus, *gpus_per_node, *gpus_per_socket, *gpus_per_task, *tres_per_task;
	const char *node_file;
	uint64_t mem_per_node_mb, mem_per_cpu_mb, mem_per_gpu_mb;
	uint16_t cpus_per_gpu;
	bool hold;
	spur_container_t container;
	struct strings container_mounts, container_env;

	bool is_step; /* of a job that exists; the command sets it */

	int exit_status; /* Slurm's, after a failure */

	struct option_table table;
	const struct job_command *command;
	enum option_source source; /* that is being read */
	VEC(struct given_option) given;
	VEC(struct given_option) for_plugins; /* in order, with any repeats */
	struct strings kept;
};

void job_options_init(struct job_options *options, const struct job_command *command);
void job_options_clear(struct job_options *options);

/* Like options_parse, with argv[0] unused. After a failure, optind is past the word at fault. */
int job_options_read_words(struct job_options *options, enum option_source source, int argc,
			   char **argv);
int job_options_read_environment(struct job_options *options);
/* Applies one option by its full name. The value is NULL for a flag. */
int job_options_set(struct job_options *options, enum option_source source, const char *name,
		    const char *value);

/* Where an option was last given, by its full name. */
enum option_source job_options_source(const struct job_options *options, const char *name);
/* Its value there, as it was typed, or NULL. */
const char *job_options_value(const struct job_options *options, const char *name);

/* Checks the options against each other, reads the files that they name, and completes desc. */
int job_options_finish(struct job_options *options);

/* Sets desc.submit_line. Call it before the command line is read. */
void job_options_note_command_line(struct job_options *options, int argc, char *const *argv);

/* Takes over a text from malloc, and frees it with the options. */
char *job_options_keep(struct job_options *options, char *text);

/* Prints an error, and makes the exit status 1 or $SLURM_EXIT_ERROR. Returns -1. */
int job_options_fail(struct job_options *options, const char *format, ...) PRINTF_LIKE(2);
/* That status. */
int job_error_status(void);

/* For a command's own rows. The first sets a uint32_t above 0. The second's `data` says why. */
int job_option_count32(void *settings, const struct option_row *row, const char *value);
int job_option_refuse(void *settings, const struct option_row *row, const char *value);
/* Prints "Invalid --NAME specification". Returns -1. */
int job_option_invalid(const struct option_row *row);
