/*
 * Jobs that wait for others. A job watches those that it names, and looks again only when one
 * of them starts or ends. A condition that is met is dropped, so it outlives the job that met it.
 */
#pragma once
#include "controller/jobs.h"

void dependencies_init(struct cluster *cluster);
void dependencies_destroy(struct cluster *cluster);

/*
 * Parses and checks the dependencies that a job, or a new one if `job` is NULL, is to have.
 * *list, which the caller owns, is NULL if there are none.
 */
int dependencies_prepare(const struct cluster *cluster, const struct job *job, const char *text,
			 struct dependencies **list, struct error *err);

/* The job that a condition names, or NULL if it has been purged. */
struct job *dependency_target(const struct cluster *cluster, const struct dependency *term);

/* Gives a pending job these dependencies in place of its own, and settles what it can. */
void dependencies_set(struct cluster *cluster, struct job *job, struct dependencies *list);

/* For a job that came with its dependencies: from the store, or carved off a group. */
void dependencies_watch(struct cluster *cluster, const struct job *job);

/* For a job that is being purged. */
void dependencies_forget(struct cluster *cluster, const struct job *job);

/* Notes that a job has changed phase. Its watchers hear at dependencies_spread_news. */
void dependencies_tell(struct cluster *cluster, const struct job *job);
void dependencies_spread_news(struct cluster *cluster);
