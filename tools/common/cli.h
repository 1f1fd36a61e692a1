/* How a command speaks. Whatever goes to standard error is escaped, so it may quote anyone. */
#pragma once
#include <stdbool.h>

#include "base/buffer.h"

/* "squeue", or "spur queue". main sets it. */
extern const char *cli_name;

/* "NAME: error: TEXT". Returns -1. */
int cli_error(const char *format, ...) PRINTF_LIKE(1);
/* "NAME: TEXT" */
void cli_note(const char *format, ...) PRINTF_LIKE(1);
/* "TEXT", where Slurm prints no name. Returns -1. */
int cli_complain(const char *format, ...) PRINTF_LIKE(1);
/* "NAME: hint: TEXT", only on a terminal, so that scripts see just what Slurm prints. */
void cli_hint(const char *format, ...) PRINTF_LIKE(1);

/*
 * Follows Slurm's own message about a failed library call with the library's sentence, if that
 * says more. It is a hint, unless the cluster itself is at fault: its configuration, its
 * controller or its disk. Returns -1.
 */
int cli_explain(void);

/* "TEXT", escaped too, on standard output. */
void cli_say(const char *format, ...) PRINTF_LIKE(1);

/* Writes to standard output and empties the buffer. A failure ends the command. */
void cli_print(struct buffer *out);

/* Flushes standard output. Returns the exit status: `status`, or 1 if output was lost. */
int cli_finish(int status);
