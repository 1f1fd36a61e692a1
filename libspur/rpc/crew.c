#include "rpc/crew.h"

#include <stdbool.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "rpc/bell.h"

STAILQ_HEAD(chores, chore);

struct crew {
	uv_loop_t *loop;
	struct bell *bell;
	pthread_t threads[LARGEST_CREW];
	unsigned size, thread_count, in_hand;
	bool is_closing;

	pthread_mutex_t mutex; /* guards the rest */
	pthread_cond_t has_news;
	struct chores waiting, finished;
	bool is_dismissed;
};

static void *serve(void *argument)
{
	struct crew *crew = argument;

	pthread_mutex_lock(&crew->mutex);
	while (!crew->is_dismissed) {
		struct chore *chore = STAILQ_FIRST(&crew->waiting);

		if (!chore) {
			pthread_cond_wait(&crew->has_news, &crew->mutex);
			continue;
		}
		STAILQ_REMOVE_HEAD(&crew->waiting, place);
		pthread_mutex_unlock(&crew->mutex);
		chore->work(chore);
		pthread_mutex_lock(&crew->mutex);
		STAILQ_INSERT_TAIL(&crew->finished, chore, place);
		pthread_mutex_unlock(&crew->mutex);
		bell_ring(crew->bell);
		pthread_mutex_lock(&crew->mutex);
	}
	pthread_mutex_unlock(&crew->mutex);
	return NULL;
}

/* Signals are for the loop's thread. One thread is enough to go on with. */
static void add_thread(struct crew *crew)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (pthread_create(&crew->threads[crew->thread_count], NULL, serve, crew) == 0)
		crew->thread_count++;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (crew->thread_count == 0)
		must_fail();
}

void crew_submit(struct crew *crew, struct chore *chore)
{
	if (++crew->in_hand > crew->thread_count && crew->thread_count < crew->size)
		add_thread(crew);
	pthread_mutex_lock(&crew->mutex);
	STAILQ_INSERT_TAIL(&crew->waiting, chore, place);
	pthread_mutex_unlock(&crew->mutex);
	pthread_cond_signal(&crew->has_news);
}

static void dismiss(struct crew *crew)
{
	pthread_mutex_lock(&crew->mutex);
	crew->is_dismissed = true;
	pthread_mutex_unlock(&crew->mutex);
	pthread_cond_broadcast(&crew->has_news);
	for (unsigned i = 0; i < crew->thread_count; i++)
		pthread_join(crew->threads[i], NULL);
	bell_close(crew->bell);
	free(crew);
}

static void on_bell(void *owner)
{
	struct crew *crew = owner;
	struct chores finished = STAILQ_HEAD_INITIALIZER(finished);
	struct chore *chore;

	pthread_mutex_lock(&crew->mutex);
	STAILQ_CONCAT(&finished, &crew->finished);
	pthread_mutex_unlock(&crew->mutex);
	while ((chore = STAILQ_FIRST(&finished))) {
		STAILQ_REMOVE_HEAD(&finished, place);
		crew->in_hand--;
		chore->done(chore);
	}
	if (crew->is_closing && crew->in_hand == 0)
		dismiss(crew);
}

struct crew *crew_new(uv_loop_t *loop, unsigned size)
{
	struct crew *crew = MUST_NEW(struct crew);

	*crew = (struct crew){ .loop = loop,
			       .bell = bell_new(loop, on_bell, crew),
			       .size = MIN(size, LARGEST_CREW),
			       .mutex = PTHREAD_MUTEX_INITIALIZER,
			       .has_news = PTHREAD_COND_INITIALIZER };
	STAILQ_INIT(&crew->waiting);
	STAILQ_INIT(&crew->finished);
	return crew;
}

uv_loop_t *crew_loop(const struct crew *crew)
{
	return crew->loop;
}

void crew_close(struct crew *crew)
{
	if (!crew)
		return;
	crew->is_closing = true;
	bell_ring(crew->bell);
}
