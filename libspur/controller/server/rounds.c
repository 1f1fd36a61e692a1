/*
 * A round is all that happened while the one before was being committed. Its answers, launches and
 * mails leave only once its own batch is on the disk.
 */
#include "base/log.h"
#include "base/times.h"
#include "controller/backfill.h"
#include "controller/scheduler.h"
#include "controller/server/hook_runner.h"
#include "controller/server/server.h"
#include "controller/server/watchers.h"
#include "plugin/uv_calls.h"

enum {
	CALM_MS = 1000,
	LONGEST_SLEEP_S = 60, /* in case the wall clock is set meanwhile */
	QUICK_COMMIT_US = 1000,
	SMALL_BATCH_BYTES = 64 << 10,
	BACKFILL_SLICE_US = 2000,
	/* Between cycles it rests this long, and this many times as long as the last one worked. */
	BACKFILL_LEAST_REST_MS = 50,
	BACKFILL_REST_FACTOR = 20,
};

/* Letting effects out */

static int read_blob(struct snapshot *snapshot, const struct digest *id, struct buffer *out,
		     struct error *err)
{
	struct span blob = { 0 };

	if (digest_is_set(id) &&
	    snapshot_get(snapshot, key_of_digest(TABLE_BLOBS, id), &blob, err) < 0)
		return -1;
	buffer_append(out, blob.data, blob.size);
	return out->failed ? error_code(err, ENOMEM) : 0;
}

static int add_script(struct store *store, struct launch *launch, struct error *err)
{
	AUTO(snapshot) snapshot = snapshot_open(store, err);

	if (!snapshot || read_blob(snapshot, &launch->details->script, &launch->script, err) < 0)
		return -1;
	return read_blob(snapshot, &launch->details->environment, &launch->environment, err);
}

static void post_notice(struct server *server, struct client *client, struct notice *notice)
{
	struct launch *launch = notice->message == &msg_launch ? notice->body : NULL;
	struct error err;

	if (launch && (launch->share == 0 || launch->details->container) &&
	    add_script(server->store, launch, &err) < 0) {
		/* Its next hello asks again. */
		log_error("cannot launch job %u: %s", launch->job->id, err.text);
		link_close(client->link);
		return;
	}
	frame_put(&client->outbox, notice->message->id, 0, notice->message->body, notice->body);
	record_free(notice->message->body, TAKE(notice->body));
}

static void send_answer(struct server *server, struct answer *answer, const struct error *failure)
{
	struct client *client = client_find(server, answer->session);

	if (!client)
		return;
	if (client->asked_us)
		histogram_observe(&server->timings.request,
				  clock_monotonic_us() - TAKE(client->asked_us));
	/* A watch has no last answer. */
	client_set_busy(client, client->watcher != NULL);
	if (failure && answer->is_retriable) {
		link_close(client->link);
		return;
	}
	if (failure) {
		buffer_clear(&answer->frames);
		frame_put_refusal(&answer->frames, answer->message->id, failure);
	}
	link_write(client->link, &answer->frames);
	watcher_resume(client->watcher);
}

static void let_out(struct server *server, struct effects *effects)
{
	watchers_publish(server, effects->last_event);
	VEC_FOREACH (answer, &effects->answers)
		send_answer(server, answer, NULL);
	VEC_FOREACH (notice, &effects->notices)
		if (client_find(server, notice->session))
			post_notice(server, client_find(server, notice->session), notice);
	VEC_FOREACH (notice, &effects->notices) {
		struct client *client = client_find(server, notice->session);

		if (client && (client->outbox.size || client->outbox.failed))
			link_write(client->link, &client->outbox);
	}
	VEC_FOREACH (mail, &effects->mails)
		mailer_send(server->mailer, server->regime->config, mail);
	VEC_FOREACH (call, &effects->hook_calls)
		hook_runner_call(server, call);
	effects_clear(effects);
}

static void refuse(struct server *server, struct effects *effects, const struct error *failure)
{
	VEC_FOREACH (answer, &effects->answers)
		send_answer(server, answer, failure);
	effects_clear(effects);
}

/* Every batch leaves through here. */
static int commit(void *owner, const struct batch *batch, struct error *err)
{
	struct server *server = owner;

	return server->replica ? replica_commit(server->replica, server->reign, batch, err) :
				 store_commit(server->store, batch, err);
}

static void on_committed(void *owner, const struct error *failure)
{
	struct server *server = owner;

	server->last_commit_us = clock_monotonic_us() - server->commit_start_us;
	histogram_observe(&server->timings.commit, server->last_commit_us);
	if (!failure) {
		let_out(server, &server->in_flight);
		return;
	}
	/* Whether the others have the batch is not known, so its clients must ask the next leader.
	 */
	if (server->replica) {
		effects_clear(&server->in_flight);
		succession_step_down(server);
		return;
	}
	/* Memory is ahead of the disk, and the next round was built on this one. */
	log_error("%s", failure->text);
	server->timings.failed_commits++;
	refuse(server, &server->in_flight, failure);
	refuse(server, &server->cluster->effects, failure);
	regime_release(TAKE(server->next_regime));
	server->calm_until_ms = uv->now(&server->loop) + CALM_MS;
	server_reload(server, server->regime);
}

/* The loop waits for this one. */
static void commit_at_once(struct server *server)
{
	struct error err;

	server->commit_start_us = clock_monotonic_us();
	on_committed(server, commit(server, &server->in_flight.batch, &err) < 0 ? &err : NULL);
}

/* The cluster's own work */

static void advance(struct cluster *cluster, struct histogram *cycles)
{
	struct statistics *counts = &cluster->statistics;
	uint32_t passes = counts->schedule_cycle_counter;
	uint64_t start_us = clock_monotonic_us();

	cluster_advance(cluster);
	if (counts->schedule_cycle_counter == passes)
		return;
	counts->schedule_cycle_sum += counts->schedule_cycle_last = clock_monotonic_us() - start_us;
	counts->schedule_cycle_max = MAX(counts->schedule_cycle_max, counts->schedule_cycle_last);
	histogram_observe(cycles, counts->schedule_cycle_last);
}

static void backfill_a_slice(struct server *server)
{
	struct cluster *cluster = server->cluster;
	struct statistics *counts = &cluster->statistics;
	uint64_t start_us = clock_monotonic_us(), spent_us;

	do {
		backfill_step(cluster);
		spent_us = clock_monotonic_us() - start_us;
	} while (backfill_is_midway(cluster) && spent_us < BACKFILL_SLICE_US);
	server->backfill_cycle_us += spent_us;
	if (backfill_is_midway(cluster))
		return;
	counts->bf_cycle_sum += counts->bf_cycle_last = TAKE(server->backfill_cycle_us);
	counts->bf_cycle_max = MAX(counts->bf_cycle_max, counts->bf_cycle_last);
	histogram_observe(&server->timings.backfill, counts->bf_cycle_last);
	server->next_backfill_ms = uv->now(&server->loop) + BACKFILL_LEAST_REST_MS +
				   (uint64_t)counts->bf_cycle_last * BACKFILL_REST_FACTOR / 1000;
}

static void work(struct server *server)
{
	struct cluster *cluster = server->cluster;
	uint64_t now_ms = uv->now(&server->loop);

	if (now_ms < server->calm_until_ms)
		return;
	if (cluster_next_time(cluster) <= cluster->now)
		advance(cluster, &server->timings.cycle);
	if (backfill_is_due(cluster) && now_ms >= server->next_backfill_ms)
		backfill_a_slice(server);
}

/* Sleeping */

static time_t idle_exit_time(struct server *server)
{
	uint32_t patience_s = server->regime->config->idle_exit_s;

	if (patience_s == 0 || server->busy_clients > 0 || cluster_has_work(server->cluster)) {
		server->last_use_time = server->cluster->now;
		return FOREVER;
	}
	return server->last_use_time + patience_s + 1;
}

static void on_alarm(uv_timer_t *timer)
{
	/* Waking the loop is enough. */
}

static void set_alarm(struct server *server)
{
	time_t next_time = MIN(cluster_next_time(server->cluster), idle_exit_time(server));
	uint64_t now_ms = uv->now(&server->loop), wake_ms = now_ms;
	struct timespec wall;

	next_time = MIN(next_time, roll_call_next_time(server));
	clock_gettime(CLOCK_REALTIME_COARSE, &wall);
	if (next_time > wall.tv_sec)
		wake_ms += MIN(next_time - wall.tv_sec, LONGEST_SLEEP_S) * 1000 -
			   wall.tv_nsec / 1000000;
	if (backfill_is_due(server->cluster))
		wake_ms = MIN(wake_ms, MAX(now_ms, server->next_backfill_ms));
	if (server->turns.count > 0)
		wake_ms = now_ms;
	uv->timer_start(&server->alarm, on_alarm, MAX(wake_ms, server->calm_until_ms) - now_ms, 0);
}

/* Stopping, reconfiguring and abdicating need the store level with memory. */
static void run_last_round(struct server *server)
{
	server->in_flight = cluster_take_effects(server->cluster);
	commit_at_once(server);
	if (server->wants_stop) {
		server_stop(server);
		return;
	}

	if (server->heir)
		succession_abdicate(server);

	AUTO(regime) regime = TAKE(server->next_regime);

	if (regime && config_base(regime->config) != config_base(server->regime->config))
		roll_call_reconfigure(server);
	if (regime)
		server_reload(server, regime);
	uv->timer_start(&server->alarm, on_alarm, 0, 0);
}

/* Then the loop has nothing to do meanwhile, and waking two threads would add a sixth to it. */
static bool is_quick_and_for_one(const struct server *server)
{
	const struct effects *round = &server->in_flight;

	return !server->replica && server->busy_clients == 1 && round->answers.count == 1 &&
	       round->notices.count == 0 && round->batch.changes.size <= SMALL_BATCH_BYTES &&
	       server->last_commit_us <= QUICK_COMMIT_US;
}

static void run_round(struct server *server)
{
	clients_give_turn(server);
	work(server);
	server->in_flight = cluster_take_effects(server->cluster);
	if (batch_is_empty(&server->in_flight.batch)) {
		let_out(server, &server->in_flight);
		set_alarm(server);
	} else if (is_quick_and_for_one(server)) {
		commit_at_once(server);
		set_alarm(server);
	} else {
		server->commit_start_us = clock_monotonic_us();
		committer_submit(server->committer, &server->in_flight.batch);
	}
}

/*
 * Reloading makes changes of its own. On a disk that stays full they would fail every round, and
 * the queries in it, so for a while only a request for a change brings about a commit.
 */
static bool may_skip_commit(const struct server *server)
{
	if (uv->now(&server->loop) >= server->calm_until_ms)
		return false;
	VEC_FOREACH (answer, &server->cluster->effects.answers)
		if (!answer->is_retriable)
			return false;
	return true;
}

static void answer_queries(struct server *server)
{
	struct effects queries = { .answers = TAKE(server->cluster->effects.answers) };

	VEC_FOREACH (answer, &queries.answers)
		send_answer(server, answer, NULL);
	effects_clear(&queries);
	set_alarm(server);
}

/* A follower's cluster is empty. It answers pings, and changes nothing. */
static void run_idle_round(struct server *server)
{
	server->in_flight = cluster_take_effects(server->cluster);
	let_out(server, &server->in_flight);
	if (server->wants_stop)
		server_stop(server);
}

static void before_sleep(uv_prepare_t *handle)
{
	struct server *server = handle->data;

	server->cluster->now = time(NULL);
	uv->timer_stop(&server->alarm);
	if (!committer_is_idle(server->committer))
		return;
	server->wants_stop |= idle_exit_time(server) <= server->cluster->now;
	succession_follow(server);
	roll_call_advance(server);
	if (!server_is_serving(server))
		run_idle_round(server);
	else if (server->wants_stop || server->next_regime || server->heir)
		run_last_round(server);
	else if (may_skip_commit(server))
		answer_queries(server);
	else
		run_round(server);
}

void rounds_start(struct server *server)
{
	server->committer = committer_open(&server->loop, commit, on_committed, server);
	uv->timer_init(&server->loop, &server->alarm);
	uv->prepare_init(&server->loop, &server->before_sleep);
	server->before_sleep.data = server;
	uv->prepare_start(&server->before_sleep, before_sleep);
}

void rounds_stop(struct server *server)
{
	committer_close(server->committer);
	hook_runner_stop(server);
	uv->close((uv_handle_t *)&server->alarm, NULL);
	uv->close((uv_handle_t *)&server->before_sleep, NULL);
}
