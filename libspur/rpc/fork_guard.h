/*
 * Keeps fork(2) waiting while any thread is inside OpenSSL, whose locks a child would otherwise
 * inherit held. The guarded code must not wait for anything, and guards do not nest.
 */
#pragma once
#include "base/cleanup.h"

struct fork_guard {
	int cancel_state;
};

struct fork_guard fork_guard_enter(void);
void fork_guard_clear(const struct fork_guard *guard);

/* Guards the rest of the scope. */
#define GUARD_AGAINST_FORK() SCOPED(fork_guard) fork_guard = fork_guard_enter()
