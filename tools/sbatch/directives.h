/* The words on a script's #SBATCH lines, or on another scheduler's. This prints nothing. */
#pragma once
#include "base/buffer.h"
#include "base/error.h"
#include "base/vec.h"

/* A script with more is refused. */
enum { DIRECTIVES_MOST_WORDS = 10000 };

/* A line of a script, without its newline. */
struct line {
	const char *text;
	size_t length;
	unsigned number;
};

/* Start with only `text` set, to the script. False past the last line. */
bool line_advance(struct line *line);
/* Whether the line is neither blank nor a comment. */
bool line_is_command(const struct line *line);

struct directive_kind {
	const char *markers[2]; /* with one of which the line begins */
	unsigned most_commands; /* how many may come before it */
};

extern const struct directive_kind sbatch_directives, pbs_directives, bsub_directives;

/* What follows the marker, or NULL if the line has none. */
const char *directive_after_marker(const struct directive_kind *kind, const struct line *line);

struct directives {
	struct strings words; /* without their quotes and backslashes */
	struct numbers lines; /* the line of each word */
	unsigned fault_line;
};

/* Fills an empty list. A failure sets fault_line, and is in_slurm for an unmatched quote. */
int directives_collect(struct directives *directives, const struct directive_kind *kind,
		       const char *script, struct error *err);
void directives_clear(struct directives *directives);
