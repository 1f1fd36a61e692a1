/* Running a command here for as long as an allocation is held. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct session {
	uint32_t job_id;
	char **argv, **environment;
	int revoke_signal; /* for the command if the job ends first; 0 lets it go on */

	/* What session_run found. */
	int status;	       /* the command's, as wait(2) gives it */
	bool revoked, hung_up; /* the job ended first; the terminal went away first */
};

/* Returns once the command has ended, or on SIGHUP. -1, with a complaint, if it cannot start. */
int session_run(struct session *session);
