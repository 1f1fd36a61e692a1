/*
 * Which changes to jobs and nodes are events. Each takes a number, so that a watcher knows when it
 * has missed one, but is described only while the cluster has a journal.
 */
#pragma once
#include "controller/hosts.h"
#include "controller/jobs.h"
#include "controller/journal.h"

/* Call after any change. Each does nothing unless that is one that watchers are told of. */
void events_note_job(struct cluster *cluster, const struct job *job);
void events_note_host(struct cluster *cluster, struct host *host);

/* For what is as the store had it, and so is no news. */
void events_restore_job(const struct job *job);
void events_restore_hosts(struct cluster *cluster);

/* Tells how the nodes differ from those of the cluster that this one replaces. */
void events_compare_hosts(struct cluster *cluster, const struct cluster *old);

/* The SPUR_EVENT_END of a job for which array_has_ended. It has the latest number. */
struct event event_of_end(const struct cluster *cluster, const struct job *first);
