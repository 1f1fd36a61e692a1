/*
 * Preloaded, this makes processes stall where a loaded machine would, so that a race which takes
 * hundreds of plain runs to show takes a few. All stall at random as they start, wait, write and
 * sync. Those whose names match the glob in $SPUR_TEST_LAGGARD are also slow to start and to wake.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* A wait that is shorter than a nap is part of a stream, which a lag each time would choke. */
enum { NAP_NS = 5000000, MOST_LAG_US = 400000 };

/* A process keeps a mood for a second: most are calm, so that the others fall behind. */
static const struct mood {
	uint32_t one_in, most_us;
} moods[] = {
	{ 1000, 100 }, { 1000, 100 }, { 1000, 100 }, { 2, 2000 }, { 4, 20000 }, { 16, 150000 }
};

static bool is_laggard;

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

/* Chance without state, which is safe in threads, signal handlers and children. */
static uint32_t scramble(uint64_t seed)
{
	seed *= UINT64_C(0x9e3779b97f4a7c15);
	return (seed ^ seed >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 32;
}

static void sleep_up_to(uint32_t most_us)
{
	int saved_errno = errno;

	usleep(scramble(now_ns()) % most_us);
	errno = saved_errno;
}

static void stall(void)
{
	uint64_t moment = (uint64_t)getpid() << 32 | now_ns() / 1000000000;
	const struct mood *mood = &moods[scramble(moment) % (sizeof(moods) / sizeof(*moods))];

	if (scramble(now_ns()) % mood->one_in == 0)
		sleep_up_to(mood->most_us);
}

__attribute__((constructor)) static void begin(void)
{
	const char *laggard = getenv("SPUR_TEST_LAGGARD");

	is_laggard = laggard && fnmatch(laggard, program_invocation_short_name, FNM_EXTMATCH) == 0;
	if (is_laggard)
		sleep_up_to(MOST_LAG_US);
	stall();
}

#define WRAP(type, name, waits, parameters, ...)                                                   \
	type name parameters                                                                       \
	{                                                                                          \
		static __typeof__(name) *real;                                                     \
                                                                                                   \
		real = real ?: dlsym(RTLD_NEXT, #name);                                            \
		stall();                                                                           \
                                                                                                   \
		uint64_t began_ns = now_ns();                                                      \
		type result = real(__VA_ARGS__);                                                   \
                                                                                                   \
		if ((waits) && is_laggard && now_ns() - began_ns > NAP_NS)                         \
			sleep_up_to(MOST_LAG_US);                                                  \
		return result;                                                                     \
	}

/* clang-format off */
WRAP(int, epoll_wait, true, (int fd, struct epoll_event *events, int most, int ms), fd, events, most, ms)
WRAP(int, poll, true, (struct pollfd *fds, nfds_t count, int ms), fds, count, ms)
WRAP(ssize_t, write, false, (int fd, const void *data, size_t size), fd, data, size)
WRAP(ssize_t, writev, false, (int fd, const struct iovec *parts, int count), fd, parts, count)
WRAP(ssize_t, send, false, (int fd, const void *data, size_t size, int how), fd, data, size, how)
WRAP(ssize_t, sendmsg, false, (int fd, const struct msghdr *message, int how), fd, message, how)
WRAP(int, fdatasync, false, (int fd), fd)
WRAP(int, execve, false, (const char *path, char *const argv[], char *const env[]), path, argv, env)
WRAP(pid_t, setsid, false, (void))
/* clang-format on */
