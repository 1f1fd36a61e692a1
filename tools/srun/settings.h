/* What srun is asked to do. */
#pragma once
#include <slurm/spur.h>

#include "common/job_options.h"
#include "srun/binding.h"

struct settings {
	struct job_options job; /* first, as job_options.h requires */
	char **command;
	int command_length;

	/* The step */
	uint32_t job_id; /* 0 to make a job for it */
	uint32_t relative;
	bool exact, overlap, external_launcher;
	const char *cpu_bind;
	struct binding cpu_binding, memory_binding;

	/* Its tasks */
	bool label, unbuffered, pty, multi_prog, preserve_env, broadcast;
	const char *mpi, *broadcast_path;
	const char *prolog, *epilog, *task_prolog, *task_epilog;
	const char *input, *output, *errors;

	/* Following them. The numbers are NO_VAL to leave it to slurm.conf. */
	uint32_t kill_on_bad_exit, wait_s;
	bool disable_status, quit_on_interrupt;
};

/* A failure has been printed, and has set job.exit_status. */
int settings_read(struct settings *settings, int argc, char **argv);
void settings_clear(struct settings *settings);

/* The SSF_* flags of the step. */
uint32_t settings_step_flags(const struct settings *settings);

/* All of srun, for a command that is a form of it. Returns the exit status. */
int srun_run(int argc, char **argv);
