/* What the parts of scancel share. */
#pragma once
#include <slurm/spur.h>

#include "base/vec.h"
#include "common/dialect.h"

/* What the command line asks for. */
struct cancel {
	const struct dialect *dialect;
	struct strings jobs;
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

/* confirm.c: asks about each job that is selected, and leaves the approved in `jobs`. */
int cancel_confirm(struct cancel *cancel);
