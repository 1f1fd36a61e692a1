/* --constraint expressions, such as "intel&(ib|opa)", "[rack1|rack2]" and "gpu*2", as node sets. */
#pragma once
#include "controller/cluster.h"

struct host_sets {
	VEC_MEMBERS(struct bitmap *);
};

void host_sets_clear(struct host_sets *sets);

/* At least this many of a job's nodes must be among these. */
struct quota {
	struct bitmap *hosts;
	uint32_t count;
};

struct constraint {
	struct host_sets choices; /* all of a job's nodes come from one of these */
	VEC(struct quota) quotas;
};

/* Fills an empty constraint. Failure is ESLURM_INVALID_FEATURE. */
int constraint_parse(struct constraint *constraint, const struct cluster *cluster, const char *text,
		     struct error *err);
void constraint_clear(struct constraint *constraint);
