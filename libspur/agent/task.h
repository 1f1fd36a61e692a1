/* Starting one task of a step, and the epilogs that follow it. */
#pragma once
#include "agent/owner.h"

/* What a node's tasks have in common. It borrows everything. */
struct task_setting {
	const struct site *site;
	const struct spool_entry *entry;
	const struct permit *permit;
	const struct task_spec *spec;
	const struct owner *owner;
	uint32_t part;
	const struct cell *cell;
	const struct capsule *capsule;
	bool has_plugins;
	/* A pipe, or zeros. Each task holds it until its files are open, then waits for its end. */
	int gate[2];
};

/* What is a task's own. */
struct task_outfit {
	uint32_t local_id;
	int streams[3], pmi; /* 0 for none */
	struct buffer variables;
};

/* Runs the hooks of SPANK plugins that come before any task. */
int tasks_begin_plugins(const struct task_setting *setting, struct error *err);

/* Returns at once, with the process id or -1. A task that cannot start says why, and fails. */
pid_t task_start(const struct task_setting *setting, const struct task_outfit *outfit);

/* The same for a program that is to run as a task did, with no streams. */
pid_t task_start_epilog(const struct task_setting *setting, uint32_t local_id, const char *program);

/* Whether tasks leave a process that must finish writing their files. */
bool tasks_have_scribes(const struct task_spec *spec);
