#include "agent/pool.h"

#include <sys/queue.h>
#include <sys/random.h>

#include "agent/spawn.h"
#include "base/log.h"
#include "base/map.h"
#include "plugin/uv_calls.h"

enum { IDLE_LIMIT_MS = 5000 };

struct worker {
	struct pool *pool;
	uint64_t id;
	struct link *link;
	void *user; /* NULL unless it has a step */
	bool reusable, idle;
	uint64_t idle_since_ms;
	TAILQ_ENTRY(worker) idle_place;
};

struct pool {
	uv_timer_t idle_timer;
	const struct site *site;
	const struct worker_events *events;
	struct map workers;		 /* by id */
	TAILQ_HEAD(idlers, worker) idle; /* the latest to finish comes last */
	unsigned open_handles;		 /* the timer and the links */
};

static void on_handle_closed(struct pool *pool)
{
	if (--pool->open_handles > 0)
		return;
	map_clear(&pool->workers);
	free(pool);
}

static void end_idleness(struct worker *worker)
{
	if (TAKE(worker->idle))
		TAILQ_REMOVE(&worker->pool->idle, worker, idle_place);
}

/* A supervisor with nothing to do exits when its connection closes. */
static void dismiss(struct worker *worker)
{
	end_idleness(worker);
	worker->user = NULL;
	link_close(worker->link);
}

static void on_idle_timer(uv_timer_t *timer)
{
	struct pool *pool = timer->data;
	struct worker *oldest;

	while ((oldest = TAILQ_FIRST(&pool->idle))) {
		uint64_t idle_ms = uv->now(timer->loop) - oldest->idle_since_ms;

		if (idle_ms < IDLE_LIMIT_MS) {
			uv->timer_start(timer, on_idle_timer, IDLE_LIMIT_MS - idle_ms, 0);
			return;
		}
		dismiss(oldest);
	}
}

void worker_release(struct worker *worker)
{
	struct pool *pool = worker->pool;

	if (!worker->reusable) {
		dismiss(worker);
		return;
	}
	worker->user = NULL;
	worker->idle = true;
	worker->idle_since_ms = uv->now(pool->idle_timer.loop);
	TAILQ_INSERT_TAIL(&pool->idle, worker, idle_place);
	if (!uv->is_active((uv_handle_t *)&pool->idle_timer))
		uv->timer_start(&pool->idle_timer, on_idle_timer, IDLE_LIMIT_MS, 0);
}

static void on_frame(void *owner, const struct frame *frame)
{
	struct worker *worker = owner;
	SCOPED(run_end) end = run_end_unset();
	void *user = worker->user;
	struct error err;

	if (user && frame->id == msg_progress.id)
		worker->pool->events->progressed(user);
	if (!user || frame->id != msg_run_ended.id)
		return;
	if (frame_decode(frame, &run_end_record, &end, &err) < 0) {
		log_error("a supervisor sent a bad report: %s", err.text);
		link_close(worker->link);
		return;
	}
	worker_release(worker);
	worker->pool->events->ended(user, &end);
}

static void on_link_closed(void *owner)
{
	AUTO_FREE struct worker *worker = owner;
	struct pool *pool = worker->pool;

	end_idleness(worker);
	map_remove(&pool->workers, worker);
	if (worker->user)
		pool->events->gone(worker->user);
	on_handle_closed(pool);
}

struct worker *pool_adopt(struct pool *pool, uint64_t id, void *user, struct error *err)
{
	static const struct link_events events = { .frame = on_frame, .closed = on_link_closed };

	if (map_get(&pool->workers, &id)) {
		error_set(err, EBUSY, "its supervisor has another step");
		return NULL;
	}

	AUTO_FREE struct worker *worker = MUST_NEW(struct worker);
	int fd = spool_call_supervisor(pool->site->spool, id, err);

	*worker = (struct worker){ pool, id, .user = user };
	if (fd < 0 || !(worker->link = link_open(pool->idle_timer.loop, fd, &events, worker, err)))
		return NULL;
	must_succeed(map_add(&pool->workers, worker));
	pool->open_handles++;
	return TAKE(worker);
}

static int fork_supervisor(const struct site *site, uint64_t id, int listener, struct error *err)
{
	AUTO_CLOSE int hatch = spool_add_hatch(site->spool, id, err);

	if (hatch < 0)
		return -1;

	pid_t child = fork_deaf();

	if (child == 0)
		supervisor_main(site, id, listener, hatch);
	return child < 0 ? error_errno(err, "cannot start a supervisor") : 0;
}

/* The connection waits in the backlog, so nothing here waits for the new process. */
static struct worker *start_worker(struct pool *pool, void *user, struct error *err)
{
	uint64_t id;

	if (getrandom(&id, sizeof(id), 0) < 0) {
		error_errno(err, "cannot name a supervisor");
		return NULL;
	}

	AUTO_CLOSE int listener = spool_add_supervisor(pool->site->spool, id, err);
	struct worker *worker = listener < 0 ? NULL : pool_adopt(pool, id, user, err);

	if (worker && fork_supervisor(pool->site, id, listener, err) == 0) {
		worker->reusable = true;
		return worker;
	}
	if (worker)
		dismiss(worker);
	spool_remove_supervisor(pool->site->spool, id);
	return NULL;
}

struct worker *pool_hire(struct pool *pool, void *user, struct error *err)
{
	struct worker *worker = TAILQ_LAST(&pool->idle, idlers);

	if (!worker)
		return start_worker(pool, user, err);
	end_idleness(worker);
	worker->user = user;
	return worker;
}

void worker_retire(struct worker *worker)
{
	worker->reusable = false;
}

uint64_t worker_id(const struct worker *worker)
{
	return worker->id;
}

void worker_send(struct worker *worker, const struct message *message, const void *body)
{
	link_send(worker->link, message, body);
}

struct pool *pool_new(uv_loop_t *loop, const struct site *site, const struct worker_events *events)
{
	struct pool *pool = MUST_NEW(struct pool);

	*pool = (struct pool){ .site = site,
			       .events = events,
			       .workers = MAP_BY(struct worker, id),
			       .open_handles = 1 };
	TAILQ_INIT(&pool->idle);
	uv->timer_init(loop, &pool->idle_timer);
	pool->idle_timer.data = pool;
	return pool;
}

static void on_timer_closed(uv_handle_t *timer)
{
	on_handle_closed(timer->data);
}

void pool_close(struct pool *pool)
{
	MAP_FOREACH (struct worker, worker, &pool->workers)
		dismiss(worker);
	uv->close((uv_handle_t *)&pool->idle_timer, on_timer_closed);
}

void pool_renew(struct pool *pool)
{
	MAP_FOREACH (struct worker, worker, &pool->workers) {
		worker->reusable = false;
		if (worker->idle)
			dismiss(worker);
	}
}

static bool is_known(uint64_t id, void *context)
{
	const struct pool *pool = context;

	return map_get(&pool->workers, &id);
}

void pool_sweep(struct pool *pool)
{
	spool_sweep(pool->site->spool, is_known, pool);
}
