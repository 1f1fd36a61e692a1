/* Runs PrologSlurmctld and EpilogSlurmctld: a job's programs in turn, and any number of jobs'. */
#pragma once
#include "controller/effects.h"

struct server;

/* Takes over the call's launch. A prolog that is still running for the run is not begun again. */
void hook_runner_call(struct server *server, struct hook_call *call);

/* Abandons those that run, so that the loop can end. The next controller begins the prologs anew.
 */
void hook_runner_stop(struct server *server);
