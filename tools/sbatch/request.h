/* What one run of sbatch is asked to do. */
#pragma once
#include "common/job_options.h"
#include "sbatch/script.h"

struct request {
	struct job_options job; /* first, as job_options.h requires */
	const char *wrap, *export_file;
	bool parsable, wait, ignore_pbs, login_environment;

	struct script script;
	struct strings environment;
	VEC(char *) arguments;
};

/*
 * Fills a zeroed request from the script, the environment and the command line, and completes
 * job.desc. A failure has been printed, and has set job.exit_status.
 */
int request_read(struct request *request, int argc, char **argv);
void request_clear(struct request *request);

/* Sets job.desc.environment. A step of request_read. */
int request_build_environment(struct request *request);
