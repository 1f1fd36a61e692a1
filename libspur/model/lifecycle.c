#include "model/lifecycle.h"

#include <assert.h>

struct transition {
	enum job_phase next;
	int refusal;
	int wording; /* a code whose sentence is more exact than the refusal's own */
};

/* clang-format off */
#define TO(phase)	{ .next = PHASE_##phase }
#define NO(code)	{ .refusal = ESLURM_##code }
#define OFF(code)	{ .refusal = ESLURM_DISABLED, .wording = ESLURM_##code }
#define BUSY		NO(TRANSITION_STATE_NO_UPDATE)
#define DONE		NO(ALREADY_DONE)
#define NEVER		NO(INTERNAL)

/* The refusals of suspend, resume and requeue are those of slurm_suspend(3). */
static const struct transition transitions[EVENT_COUNT][PHASE_COUNT] = {
	/*                  pending          running                 suspended             ending            requeueing       ended */
	[EVENT_START]   = { TO(RUNNING),     NEVER,                  NEVER,                NEVER,            NEVER,           NEVER },
	[EVENT_SUSPEND] = { NO(JOB_PENDING), TO(SUSPENDED),          OFF(JOB_NOT_RUNNING), DONE,             NO(JOB_PENDING), DONE },
	[EVENT_RESUME]  = { NO(JOB_PENDING), OFF(JOB_NOT_SUSPENDED), TO(RUNNING),          DONE,             NO(JOB_PENDING), DONE },
	[EVENT_SIGNAL]  = { NO(JOB_PENDING), TO(RUNNING),            TO(SUSPENDED),        DONE,             BUSY,            DONE },
	[EVENT_UPDATE]  = { TO(PENDING),     TO(RUNNING),            TO(SUSPENDED),        NO(JOB_FINISHED), TO(REQUEUEING),  NO(JOB_FINISHED) },
	[EVENT_REQUEUE] = { TO(PENDING),     TO(REQUEUEING),         TO(REQUEUEING),       TO(REQUEUEING),   TO(REQUEUEING),  TO(PENDING) },
	[EVENT_END]     = { TO(ENDED),       TO(ENDING),             TO(ENDING),           DONE,             TO(ENDING),      DONE },
	[EVENT_CLEARED] = { NEVER,           NEVER,                  NEVER,                TO(ENDED),        TO(PENDING),     NEVER },
};
/* clang-format on */

int lifecycle_check(enum job_phase phase, enum job_event event, struct error *err)
{
	const struct transition *transition = &transitions[event][phase];

	if (!transition->refusal)
		return 0;
	error_code(err, transition->wording ? transition->wording : transition->refusal);
	return error_recode(err, transition->refusal);
}

enum job_phase lifecycle_next(enum job_phase phase, enum job_event event)
{
	assert(!transitions[event][phase].refusal);
	return transitions[event][phase].next;
}
