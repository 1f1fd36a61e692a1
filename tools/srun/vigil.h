/* Following a step to its end, as srun and sattach do: signals, the terminal, and news of tasks. */
#pragma once
#include <slurm/spur.h>

struct vigil_rules {
	bool quiet;
	bool onlooker; /* signals are for this process, and never for the tasks */
	bool kill_on_bad_exit;
	uint32_t wait_s; /* after the first task's end; 0 for ever */
	bool disable_status, quit_on_interrupt;
};

/*
 * From now on a signal is noted, and interrupts a wait in the library. It also fills any closed
 * standard stream, so that nothing else takes its number.
 */
void vigil_catch_signals(void);

/* Launches the step, and returns the command's exit status. */
int vigil_keep(slurm_step_ctx_t *step, const slurm_step_launch_params_t *params,
	       const struct vigil_rules *rules);
