/* Where --input, --output and --error lead. */
#pragma once
#include "srun/settings.h"

/* Sets the streams of a launch, and opens the files that are srun's own. Prints any failure. */
int streams_arrange(const struct settings *settings, const slurm_step_ctx_t *step,
		    slurm_step_launch_params_t *params);
