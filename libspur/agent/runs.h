/* The runs that a node has on record, each from its launch until the controller forgets it. */
#pragma once
#include <uv.h>

#include "agent/supervisor.h"

struct runs;

struct runs_events {
	/* The record is borrowed for the call. */
	void (*ended)(void *owner, const struct run_end *end);
	/* A run that never began has been struck off, and only a new hello can say so. */
	void (*dropped)(void *owner);
};

/* The site is borrowed. */
struct runs *runs_new(uv_loop_t *loop, const struct site *site, const struct runs_events *events,
		      void *owner);

/* Leaves every job running. The loop must run once more to free it. */
void runs_close(struct runs *runs);

/* Takes up what the spool holds, and the supervisors that still live. */
int runs_recover(struct runs *runs, struct error *err);

/* For when the site has changed. */
void runs_renew(struct runs *runs);

void runs_list(const struct runs *runs, struct hello *hello);

/* Raises `ended` again for each run that has. */
void runs_repeat_ends(const struct runs *runs);

void runs_launch(struct runs *runs, struct launch *launch);
void runs_obey(struct runs *runs, const struct order *order);
