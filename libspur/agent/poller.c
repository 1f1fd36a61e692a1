#include "agent/poller.h"

#include "base/times.h"

void poller_add(struct poller *poller, int fd, short events, poller_handler *handler, void *subject)
{
	if (fd < 0)
		return;
	VEC_MUST_ADD(&poller->sources, (struct pollfd){ fd, events, 0 });
	VEC_MUST_ADD(&poller->calls, (struct poller_call){ handler, subject });
}

void poller_run(struct poller *poller, uint64_t until_us)
{
	poll(poller->sources.items, poller->sources.count, clock_timeout_ms(until_us));
	for (uint32_t i = 0; i < poller->sources.count; i++)
		if (poller->sources.items[i].revents)
			poller->calls.items[i].handler(poller->calls.items[i].subject);
	poller->sources.count = poller->calls.count = 0;
}

uint64_t time_earlier(uint64_t a_us, uint64_t b_us)
{
	return a_us && b_us ? MIN(a_us, b_us) : MAX(a_us, b_us);
}

uint64_t time_after_ms(uint64_t delay_ms)
{
	return clock_monotonic_us() + delay_ms * 1000;
}
