/* Asking the controller for a job, in the words that sbatch, salloc and srun share. */
#pragma once
#include "common/job_options.h"

/* Explains the library's last failure: "NAME: error: WHAT: Invalid partition name specified". */
void submission_report_failure(const char *what);

/* Prints each line of a job_submit_user_msg, which may be NULL. */
void submission_print_message(const char *message);

/* Does what --test-only asks, and returns the exit status. */
int submission_test(struct job_options *options);

/*
 * Asks for the job and waits until it starts, for no longer than --immediate allows. A signal such
 * as Ctrl-C withdraws it. The caller frees the result; NULL has set options->exit_status.
 */
resource_allocation_response_msg_t *allocation_obtain(struct job_options *options);

/* For a command that has waited for a job: the script's exit code, or 1 if it did not complete. */
int job_exit_status(uint32_t state, uint32_t status);
