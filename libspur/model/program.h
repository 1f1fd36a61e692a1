/* What the tasks of a step run: one command, or the several of a --multi-prog file. */
#pragma once
#include "base/indexes.h"

struct program {
	struct indexes ranks; /* empty for every task that no earlier program has */
	struct strings argv;
};
DECLARE_RECORD(program);

struct programs {
	VEC(struct program) all;
	bool numbered; /* in an argument, %t is the task's rank, and %o its place in `ranks` */
};
DECLARE_RECORD(programs);

/*
 * Fills an unset record from a --multi-prog file. The extra arguments, up to a NULL, follow each
 * command's own. Failure is EINVAL, also if one of the tasks is left with no command or with two.
 */
int programs_parse(struct programs *programs, const char *text, char *const *extra, uint32_t tasks,
		   struct error *err);

/* Fills an empty list with a task's command. -1 if it has none, or if memory runs out. */
int programs_command(const struct programs *programs, uint32_t rank, struct strings *argv);
