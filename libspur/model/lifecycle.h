/* A job's state machine: the phases, what can happen in each, and what is refused. */
#pragma once
#include "base/error.h"

/* Stored: add only at the end. */
enum job_phase {
	PHASE_PENDING,
	PHASE_RUNNING,
	PHASE_SUSPENDED,
	PHASE_ENDING,	  /* its outcome is settled, and its nodes are clearing it away */
	PHASE_REQUEUEING, /* the same, but then it is pending again */
	PHASE_ENDED,
	PHASE_COUNT,
};

enum job_event {
	EVENT_START,
	EVENT_SUSPEND,
	EVENT_RESUME,
	EVENT_SIGNAL,
	EVENT_UPDATE,
	EVENT_REQUEUE,
	EVENT_END,     /* the script exited, or someone or something ended the job */
	EVENT_CLEARED, /* the last of its nodes is free of it */
	EVENT_COUNT,
};

/* Returns 0 if the event may happen in that phase, or -1 with the refusal. */
int lifecycle_check(enum job_phase phase, enum job_event event, struct error *err);

/* The phase that follows an event that may happen. */
enum job_phase lifecycle_next(enum job_phase phase, enum job_event event);
