/* One wait on many descriptors. A supervisor lists them afresh for each. */
#pragma once
#include <poll.h>

#include "base/vec.h"

/* An earlier handler of the same wait may have closed the descriptor, but not freed the subject. */
typedef void poller_handler(void *subject);

struct poller_call {
	poller_handler *handler;
	void *subject;
};

struct poller {
	VEC(struct pollfd) sources;
	VEC(struct poller_call) calls;
};

/* Does nothing if fd is -1. */
void poller_add(struct poller *poller, int fd, short events, poller_handler *handler,
		void *subject);

/* Waits until a time on clock_monotonic_us, or 0 for ever; calls the handlers; empties the list. */
void poller_run(struct poller *poller, uint64_t until_us);

/* Of two such times. */
uint64_t time_earlier(uint64_t a_us, uint64_t b_us);
uint64_t time_after_ms(uint64_t delay_ms);
