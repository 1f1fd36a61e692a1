/* Where clients come with a pass: it checks each, and sends the connection on to what it is for. */
#pragma once
#include "agent/runs.h"
#include "agent/status.h"

struct reception;

/* It borrows the site and the runs. */
struct reception *reception_open(uv_loop_t *loop, const struct site *site, struct runs *runs,
				 const struct agent_facts *facts, struct error *err);
/* Accepts NULL. The loop must run once more to free it. */
void reception_close(struct reception *reception);

/* For the controller alone. */
struct digest reception_key(const struct reception *reception);

/* 0 in a personal cluster, which has only the local socket. */
uint16_t reception_port(const struct reception *reception);

/* Reads the keys and certificates of the site's present configuration. */
int reception_reconfigure(struct reception *reception, struct error *err);

/* Looks again, soon, at the clients that wait for a run. */
void reception_retry(struct reception *reception);

/* Whether the launcher of the order's step is among them. */
bool reception_holds_step(const struct reception *reception, const struct order *order);
