/* Output with its task's rank before each line, as srun --label shows it. */
#pragma once
#include <stdint.h>

#include "base/buffer.h"

/* One file that tasks write to. */
struct labeller {
	uint32_t tasks; /* in the step, which decides the width */
	uint32_t last_rank;
	bool in_line;
};

/* A line that another task has left open is ended first. */
void label_put(struct labeller *labeller, struct buffer *out, uint32_t rank, struct span output);

/* Ends a line that is open. */
void label_finish(struct labeller *labeller, struct buffer *out);
