/* Sets of CPUs or of NUMA nodes, as --cpu-bind and --mem-bind list them and as Slurm shows them. */
#pragma once
#include <sched.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"

#define MASK_FOREACH(bit, mask)                                                                    \
	for (uint32_t bit = 0; bit < CPU_SETSIZE; bit++)                                           \
		if (CPU_ISSET(bit, mask))

enum mask_form {
	MASKS_AS_IDS, /* "0*2,0x1f": one number for each task */
	MASKS_AS_HEX, /* "f*2,0xf0": one mask for each */
};

/* Checks a whole list, and finds a task's item in it. A list that is too short starts again. */
int masks_pick(const char *list, enum mask_form form, uint32_t task, cpu_set_t *mask,
	       struct error *err);

struct mask_text {
	char text[sizeof("0x") + CPU_SETSIZE / 4];
};

/* "0xF0". It allocates nothing. */
struct mask_text mask_text(const cpu_set_t *mask);
