/*
 * SPANK on a node. Plugins keep state in globals and may change the process itself, so a
 * supervisor that loads them takes no other step, and there is nothing to free.
 *
 * What a plugin says to the job's user gathers as "news", for the supervisor to pass on.
 */
#pragma once
#include "agent/owner.h"

/* The agent's own context. Without a plugstack.conf, these do nothing. */
int plugins_agent_begin(const struct config *config, struct error *err);
void plugins_agent_end(void);

bool plugins_are_configured(const struct config *config);

/* `control` is a job's or a step's spank_env. This makes no system call. */
static inline bool plugins_are_wanted(const struct site *site, const struct strings *control)
{
	return site->has_plugstack || control->count > 0;
}

static inline bool plugins_are_assigned(const struct site *site,
					const struct assignment *assignment)
{
	if (assignment->launch)
		return plugins_are_wanted(site, &assignment->launch->details->spank_env);
	return assignment->tasks && plugins_are_wanted(site, &assignment->tasks->spank_env);
}

/* What plugins are told about. It borrows everything. */
struct plugins_subject {
	const struct site *site;
	const struct owner *owner;
	const struct job *job;
	const struct job_needs *needs;
	const struct strings *control;
	const struct step *step; /* NULL for the batch script */
	uint32_t part;
};

/* For a supervisor */

/*
 * Runs the hooks that come before any task. It fails only if the node is to blame. After any other
 * failure, each task says why and exits.
 */
int plugins_begin(const struct plugins_subject *subject, char *const *argv, char *const *envp,
		  struct error *err);
void plugins_note_fork(uint32_t local_id, pid_t pid);
/* Lets the tasks go on, once all have been forked. */
void plugins_release_tasks(void);
void plugins_note_exit(uint32_t local_id, int status);
void plugins_end(void);

/* The caller clears the result. */
struct buffer plugins_take_news(void);

/* For the new process of a plan that has plugins */

void plugins_task_privileged(const struct spawn_plan *plan);
/* Gives a task the command and the environment that the plugins have made. Otherwise it exits. */
void plugins_before_exec(struct spawn_plan *plan);
