/* A failure: Slurm's code for programs, and a sentence for people. */
#pragma once
#include <slurm/slurm_errno.h>
#include <stdbool.h>

#include "base/macros.h"

struct error {
	int code;	/* ESLURM_*, SLURM_* or an errno value */
	bool in_slurm;	/* Slurm's commands print this very sentence before the code's own. */
	char text[506]; /* No full stop or newline. It may quote a user, so escape it for output. */
};

/* Each returns -1, so that a failing function can end with `return error_set(...)`. */

int error_set(struct error *err, int code, const char *format, ...) PRINTF_LIKE(3);

/* Like error_set, with one of the sentences that in_slurm describes. */
int error_set_as_slurm(struct error *err, int code, const char *format, ...) PRINTF_LIKE(3);

/* The sentence is the code's own. */
int error_code(struct error *err, int code);

/* The code is errno, and the sentence is "WHAT: errno's text". */
int error_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2);

/* Keeps the code, and puts "CONTEXT: " before the sentence. */
int error_wrap(struct error *err, const char *format, ...) PRINTF_LIKE(2);

/* Keeps the sentence, and changes the code. */
int error_recode(struct error *err, int code);
