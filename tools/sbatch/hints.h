/* Hints about a script that is accepted, but does not mean what it seems to. */
#pragma once
#include "sbatch/directives.h"
#include "sbatch/script.h"

/* Like cli_hint, it prints only on a terminal. `directives` are the script's #SBATCH words. */
void hints_print(const struct script *script, const struct directives *directives);
