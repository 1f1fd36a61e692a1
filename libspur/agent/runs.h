/* The runs and steps that a node has on record, each until the controller forgets it. */
#pragma once
#include <uv.h>

#include "agent/supervisor.h"

struct runs;

struct runs_events {
	/* Something for the controller to hear. The record is borrowed for the call. */
	void (*report)(void *owner, const struct message *message, const struct run_end *end);
	/* runs_admit may now have another answer. */
	void (*changed)(void *owner);
	/* A run that never began has been struck off, and only a new hello can say so. */
	void (*dropped)(void *owner);
};

/* The site is borrowed. */
struct runs *runs_new(uv_loop_t *loop, const struct site *site, const struct runs_events *events,
		      void *owner);

/* Leaves every job running. Free it once the loop has stopped. */
void runs_close(struct runs *runs);
void runs_free(struct runs *runs);

/* Takes up what the spool holds, and the supervisors that still live. */
int runs_recover(struct runs *runs, struct error *err);

/* For when the site has changed. */
void runs_renew(struct runs *runs);

void runs_list(const struct runs *runs, struct hello *hello);

/* Reports again all that has ended. */
void runs_repeat_ends(const struct runs *runs);

void runs_launch(struct runs *runs, struct launch *launch);
void runs_obey(struct runs *runs, const struct order *order);
void runs_obey_for_step(struct runs *runs, const struct order *order);

enum admission {
	ADMISSION_REFUSED = -1,
	ADMISSION_GRANTED,
	ADMISSION_AWAITS_RUN, /* whose launch has yet to arrive, unless it is long over */
	ADMISSION_AWAITS_PROLOG,
};

/* Whether what a genuine permit is for can be done now. */
enum admission runs_admit(const struct runs *runs, const struct permit *permit, struct error *err);

/* For a permit that has just been admitted. Both give a supervisor a copy of the connection. */
int runs_begin_step(struct runs *runs, struct permit *permit, struct task_spec *tasks, int fd,
		    struct error *err);
int runs_hand_over(struct runs *runs, const struct permit *permit, int fd, struct error *err);
