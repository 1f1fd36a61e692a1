#include "controller/server/purger.h"

#include "base/log.h"
#include "controller/history/archive.h"
#include "controller/server/server.h"
#include "plugin/uv_calls.h"

enum { SOON_MS = 100, REST_MS = 60 * 60 * 1000 };

static void on_due(uv_timer_t *timer);

static void plan(struct purger *purger, uint64_t delay_ms)
{
	if (!purger->is_stopped && !purger->regime)
		uv->timer_start(&purger->timer, on_due, delay_ms, 0);
}

static void find_deletions(struct chore *chore)
{
	struct purger *purger = CONTAINER_OF(chore, struct purger, search);

	purger->status = archive_purge(purger->regime->plugins.accounting, purger->store,
				       purger->before, &purger->deletions, &purger->err);
	if (purger->status == 0)
		purger->status = keepsakes_find_stale(purger->store, purger->before, &purger->stale,
						      &purger->err);
}

/* If the next pass comes before these are committed, it only finds them again. */
static void on_found(struct chore *chore)
{
	struct server *server = CONTAINER_OF(chore, struct server, purger.search);
	struct purger *purger = &server->purger;

	if (purger->status < 0) {
		log_error("cannot purge history: %s", purger->err.text);
	} else if (!purger->is_stopped) {
		batch_append(&server->cluster->effects.batch, &purger->deletions);
		keepsakes_drop(server->cluster, &purger->stale);
	}
	vec_release(&purger->stale);
	batch_clear(&purger->deletions);
	regime_release(TAKE(purger->regime));
	plan(purger, purger->status > 0 ? SOON_MS : REST_MS);
}

static void on_due(uv_timer_t *timer)
{
	struct server *server = CONTAINER_OF(timer, struct server, purger.timer);
	struct purger *purger = &server->purger;
	uint32_t hours = server->regime->config->accounting.purge_hours;

	if (!hours || !server_is_serving(server) || !server->regime->plugins.accounting)
		return;
	purger->regime = regime_retain(server->regime);
	purger->store = server->store;
	purger->before = time(NULL) - (time_t)hours * 60 * 60;
	purger->search = (struct chore){ find_deletions, on_found };
	crew_submit(server->readers, &purger->search);
}

void purger_start(struct server *server)
{
	uv->timer_init(&server->loop, &server->purger.timer);
	purger_wake(server);
}

void purger_wake(struct server *server)
{
	plan(&server->purger, SOON_MS);
}

void purger_stop(struct server *server)
{
	server->purger.is_stopped = true;
	uv->close((uv_handle_t *)&server->purger.timer, NULL);
}
