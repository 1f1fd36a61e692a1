/* plugstack.conf: the SPANK plugins, in the order in which they are called. */
#pragma once
#include "config/config.h"

struct plugstack_line {
	bool is_required;
	struct strings words; /* the plugin as it was written, and its arguments */
};

struct plugstack {
	VEC_MEMBERS(struct plugstack_line);
};

/* Where a cluster's is, if it has one. The caller frees the result. NULL if out of memory. */
char *plugstack_path(const struct config *config);

/* Fills an empty list, which a missing file leaves empty. A refusal names the file and the line. */
int plugstack_read(struct plugstack *stack, const char *path, struct error *err);
void plugstack_clear(struct plugstack *stack);
