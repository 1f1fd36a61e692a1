/*
 * Closes a link whose peer has fallen silent. After a quiet interval it asks for an echo, and it
 * gives up after three. Each side keeps its own time, so they need not agree on the interval.
 */
#pragma once
#include "config/config.h"
#include "rpc/link.h"

struct heartbeat;

/* The interval is a sixth of SlurmdTimeout, within a bound. NULL for a personal cluster. */
struct heartbeat *heartbeat_start(uv_loop_t *loop, struct link *link, const struct config *config);

/* Each of these accepts NULL. */

/* Is shown every frame that arrives. Returns whether the frame was for it alone. */
bool heartbeat_hear(struct heartbeat *heartbeat, const struct frame *frame);

/* If it has given up, how long the peer had then been silent. Otherwise 0. */
uint32_t heartbeat_fatal_silence_s(const struct heartbeat *heartbeat);

/* Call it by the time that the link has closed. */
void heartbeat_stop(struct heartbeat *heartbeat);
