/* What the parts of scancel share. */
#pragma once
#include <slurm/spur.h>

#include "base/vec.h"
#include "common/dialect.h"

/* What the command line asks for. */
struct cancel {
	const struct dialect *dialect;
	struct strings jobs, steps;
	const char *account, *name, *partition, *qos, *reservation, *wckey, *user;
	char *nodes;
	uint32_t user_id; /* if `user` is set */
	uint32_t state;	  /* JOB_END for any */
	int signal;	  /* 0 if none was named */
	bool batch, full, interactive, quiet, verbose;
};

/* options.c: complains and returns -1 unless the line is good and selects something. */
int cancel_read(struct cancel *cancel, int argc, char **argv);
void cancel_clear(struct cancel *cancel);
/* It borrows from the command line. */
spur_job_filter_t cancel_filter(const struct cancel *cancel);

/* confirm.c: asks about each job that is selected, and leaves the approved in `jobs`. */
int cancel_confirm(struct cancel *cancel);
/* Asks about one, as "KEY=TEXT". The end of the input is a no. */
bool cancel_ask(const struct cancel *cancel, const char *key, const char *text);

/* These two return the exit status that the outcome calls for. */

/* main.c: says how it went for a job or a step. `code` is 0 if it went well. */
int cancel_report(const struct cancel *cancel, const char *name, uint32_t code);
/* steps.c */
int cancel_step(const struct cancel *cancel, const char *name);
