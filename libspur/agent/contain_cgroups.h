/*
 * A node's cgroups, in either version. Beneath the agent's own, in each hierarchy, they are
 *
 *	spur-NODE-SPOOL/job_ID.RESTARTS/step_ID
 *
 * A supervisor makes all three levels and removes those that it leaves empty. So nothing is left
 * of them when no job runs, whatever has become of the agent.
 */
#pragma once
#include <sched.h>

#include "agent/supervisor.h"

enum controller { CGROUP_FREEZER, CGROUP_CPUSET, CGROUP_MEMORY, CGROUP_DEVICES, CONTROLLER_COUNT };

struct cgroup_roots {
	const struct site *site;
	bool unified;
	/* The agent's own cgroup for each controller, or NULL if that is not needed. */
	char *folders[CONTROLLER_COUNT];
	char *name; /* of the first level */
};

/* Finds where cgroups may be made, and checks that they can be. It borrows the site. */
struct cgroup_roots *cgroup_roots_find(const struct site *site, struct error *err);
void cgroup_roots_free(struct cgroup_roots *roots);
DEFINE_CLEANUP(cgroup_roots, cgroup_roots_free);

/* Under version 2, lets the children of a cgroup use the controllers that are needed. */
int cgroup_delegate(const struct cgroup_roots *roots, const char *folder, struct error *err);

/* Writes one of a cgroup's files. It allocates nothing. */
int cgroup_write(const char *folder, const char *file, const char *text, struct error *err);

/* In bytes. */
struct memory_limits {
	uint64_t allocated, ram, swap;
};

struct memory_limits memory_limits_of(const struct contain_settings *settings,
				      uint64_t allocated_mb, uint64_t node_mb);

struct cgroup_limits {
	cpu_set_t cpus;
	struct memory_limits memory;
};

/* Sets what one controller enforces, in the cgroup at `folder`. */
int cgroup_limit(const struct cgroup_roots *roots, enum controller controller, const char *folder,
		 const struct cgroup_limits *limits, struct error *err);

/* Keeps the cgroup's processes from opening these files, or any other for the same devices. */
int cgroup_deny_devices(const struct cgroup_roots *roots, const char *folder,
			const struct strings *files, struct error *err);

/* The last level, of one script or step. */
struct cgroup;

/* It need not exist yet. It borrows the roots. */
struct cgroup *cgroup_of(const struct cgroup_roots *roots, const struct spool_entry *entry);

int cgroup_create(const struct cgroup *cgroup, const struct cgroup_limits *of_job,
		  const struct cgroup_limits *own, const struct strings *denied, struct error *err);

/* Kills what is in it, removes it and frees it. It may be NULL. */
void cgroup_destroy(struct cgroup *cgroup);

/* Moves the caller, which has one thread, into it. It allocates nothing. */
int cgroup_join(const struct cgroup *cgroup, struct error *err);

int cgroup_set_frozen(const struct cgroup *cgroup, bool frozen);
uint64_t cgroup_oom_kills(const struct cgroup *cgroup);
