#include "rpc/fork_guard.h"

#include <pthread.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

struct fork_guard fork_guard_enter(void)
{
	struct fork_guard guard;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guard.cancel_state);
	pthread_rwlock_rdlock(&lock);
	return guard;
}

void fork_guard_clear(const struct fork_guard *guard)
{
	pthread_rwlock_unlock(&lock);
	pthread_setcancelstate(guard->cancel_state, NULL);
}

static void before_fork(void)
{
	pthread_rwlock_wrlock(&lock);
}

static void in_parent(void)
{
	pthread_rwlock_unlock(&lock);
}

/* The lock knows its writer by a thread id that the child does not have. */
static void in_child(void)
{
	lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

/* Registered before the library's other locks, so that a fork takes this one last. */
__attribute__((constructor(101))) static void watch_forks(void)
{
	pthread_atfork(before_fork, in_parent, in_child);
}
