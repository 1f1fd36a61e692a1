/* Applies the options that a script's directives give. */
#pragma once
#include "common/job_options.h"
#include "sbatch/script.h"

/* The #SBATCH lines. */
int script_options_read(struct job_options *options, const struct script *script);

/* The #PBS and #BSUB lines. */
int script_options_read_foreign(struct job_options *options, const struct script *script);
