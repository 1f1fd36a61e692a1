/* --cpu-bind and --mem-bind, read. */
#pragma once
#include "common/job_options.h"

struct binding {
	uint16_t type; /* cpu_bind_type_t or mem_bind_type_t */
	char *list;    /* of a map or of masks; the options own it */
};

/* Each fills an empty binding from a text that may be NULL. A failure has been printed. */
int binding_read_cpus(struct binding *binding, struct job_options *options, const char *text);
int binding_read_memory(struct binding *binding, struct job_options *options, const char *text);

/* As Slurm does, warns if these ask for what the cluster has no task plugin to do. */
void binding_warn_if_unsupported(const struct binding *cpus, const struct binding *memory);
