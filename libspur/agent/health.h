/* HealthCheckProgram. It is for the program to drain a node, so its failure is only logged. */
#pragma once
#include "agent/supervisor.h"

struct health {
	int running; /* a pipe that stays open for as long as the latest check runs, or -1 */
};

/* Starts a check, if there is a program and the last check is over. */
void health_check(struct health *health, const struct site *site);

/* Waits for it, which takes a minute at most. */
void health_await(struct health *health);
