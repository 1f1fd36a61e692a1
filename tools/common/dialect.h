/* Each command has a Slurm name and a `spur` verb. They run one code, and differ only in this. */
#pragma once
#include <stdbool.h>

struct dialect {
	/* squeue: %n is the name, %W borrowed, %p an integer and %b the GRES. */
	bool queue_own_letters;
	/* squeue -O: a width is a minimum, and never truncates. */
	bool queue_whole_values;
	/* sinfo -l and -N: CPUs, memory and GRES in place of Slurm's columns. */
	bool nodes_own_columns;
	/* scontrol show job: the script's first command, N/A, sizes in M, and two kinds of bad id.
	 */
	bool show_own_values;
	/* scontrol show hostlist: sorted, and without repeats. */
	bool hostlist_sorted;
	/* sacct and sstat: a row a job, other columns, and no "by UID" or hidden exit code. */
	bool history_own_columns;
	/* sacct: the newest 100 of all time, held ones too, and -s means the state that each is in.
	 */
	bool history_newest;
	/* scancel: every refusal exits with 1, and SIGKILL forgives an ended or unknown job. */
	bool cancel_plain_status;
	/* sbatch: a job that no node could host is queued with a warning, and not refused. */
	bool submit_awaits_nodes;
	/* sbatch: a job whose dependency can never be met is cancelled, and does not wait. */
	bool submit_cancels_hopeless;
	/* sattach: opens a new terminal in the job, and does not join a step's streams. */
	bool attach_opens_terminal;
};

extern const struct dialect dialect_of_slurm, dialect_of_spur;
