/*
 * Wakes a loop from another thread. With uv_async, libuv 1.44 has the loop spin until the sender
 * runs again, and the loop has often just taken the sender's CPU.
 */
#pragma once
#include <uv.h>

struct bell;

/* `hear`, which may be NULL, is called on the loop at least once after any number of rings. */
struct bell *bell_new(uv_loop_t *loop, void (*hear)(void *owner), void *owner);

/* Any thread may. */
void bell_ring(struct bell *bell);

/* Nobody may be ringing it. It is not heard again, and the loop must run once more to free it. */
void bell_close(struct bell *bell);
