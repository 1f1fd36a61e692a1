/* SPANK plugins in sbatch, salloc and srun. A function that fails has printed its complaint. */
#pragma once
#include "common/job_options.h"

/* Declare it SCOPED, before the job's options: its end is the plugins' exit. */
struct plugin_options {
	bool is_open; /* there are plugins */
	bool has_rows;
	VEC(struct option_row) rows;
	struct strings texts;
};

/* Loads the plugins. Until it is cleared, job_options_init adds their options to a command's. */
int plugin_options_open(struct plugin_options *plugins, bool launches_tasks);
void plugin_options_clear(struct plugin_options *plugins);

/* For job_options.c */

void plugin_options_offer(struct option_table *table);
/* Tells the plugins of the options that were given, and puts their variables in desc. */
int plugin_options_finish(struct job_options *options);
