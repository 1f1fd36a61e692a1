#include "controller/server/watchers.h"

#include "controller/arrays.h"
#include "controller/events.h"

enum {
	LINGER_S = 600, /* how long the journal is kept up for a watcher that may come back */
	OUTBOX_BYTES = 32 << 10,
};

struct watcher {
	struct client *client;	    /* whose outbox it uses */
	struct watch_request wants; /* its ids are sorted, and `from` moves on */
	bool is_level;
	uint32_t place, unfiled_place, unflushed_place;
};

/* Those that have named a job. An event costs nothing for those that wait for other jobs. */
struct following {
	uint32_t job_id;
	VEC(struct watcher *) watchers;
};

struct watchers {
	struct journal *journal; /* or NULL */
	uint64_t published;
	time_t last_watched_time;
	struct heap all, unflushed;
	struct heap unfiled; /* those that may want an event of any job or node */
	struct map followings;
};

static struct watchers *watchers_of(const struct watcher *watcher)
{
	return watcher->client->server->watchers;
}

/* Who is told what */

static int compare_ids(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static bool names(const struct watcher *watcher, uint32_t job_id)
{
	const struct numbers *ids = &watcher->wants.job_ids;

	return ids->count && bsearch(&job_id, ids->items, ids->count, sizeof(job_id), compare_ids);
}

static bool is_wanted(const struct watcher *watcher, const struct journal_entry *entry)
{
	bool is_of_task = entry->array_job_id && entry->array_job_id != entry->job_id;

	if (!(watcher->wants.kinds & entry->kind))
		return false;
	if (entry->kind == SPUR_EVENT_NODE || names(watcher, entry->job_id))
		return true;
	/* To all but those who name a task by its own id, an array ends once. */
	if (entry->kind == SPUR_EVENT_END && is_of_task)
		return false;
	return watcher->wants.job_ids.count == 0 || names(watcher, entry->array_job_id);
}

/* It is asked each time, since PrivateData and a user's role may change under a watch. */
static bool may_see(const struct client *client, uint32_t kind, uint32_t owner)
{
	const struct cluster *cluster = client->server->cluster;
	uid_t caller = link_peer(client->link)->uid;
	bool is_node = kind == SPUR_EVENT_NODE;

	return !(cluster->config->private_data &
		 (is_node ? PRIVATE_DATA_NODES : PRIVATE_DATA_JOBS)) ||
	       (!is_node && owner == caller) || role_of(cluster, caller) > ROLE_USER;
}

/* Sending */

static void flush(struct watcher *watcher)
{
	struct client *client = watcher->client;
	struct error err;

	heap_remove(&watchers_of(watcher)->unflushed, watcher);
	if (client_check_expiry(client, &err) < 0)
		link_close(client->link);
	if (client->outbox.size || client->outbox.failed)
		link_write(client->link, &client->outbox);
}

/* Tells it that nothing more will come of the events so far. */
static void skip_to_latest(struct watcher *watcher, uint32_t kind)
{
	struct event event = { watchers_of(watcher)->published, kind,
			       watcher->client->server->cluster->now };

	frame_put(&watcher->client->outbox, msg_event.id, 0, &event_record, &event);
	watcher->wants.from = event.sequence + 1;
}

static void offer(struct watcher *watcher, uint64_t sequence, const struct journal_entry *entry)
{
	struct client *client = watcher->client;

	if (!watcher->is_level || sequence < watcher->wants.from || !is_wanted(watcher, entry) ||
	    !may_see(client, entry->kind, entry->user_id))
		return;
	watcher->wants.from = sequence;
	if (link_backlog(client->link) > 0) {
		watcher->is_level = false;
		return;
	}
	frame_put_encoded(&client->outbox, msg_event.id, 0,
			  (struct span){ entry->encoded, entry->size });
	watcher->wants.from++;
	heap_put(&watchers_of(watcher)->unflushed, watcher);
	if (client->outbox.size >= OUTBOX_BYTES)
		flush(watcher);
}

void watcher_resume(struct watcher *watcher)
{
	if (!watcher || watcher->is_level || link_backlog(watcher->client->link) > 0)
		return;

	const struct watchers *watchers = watchers_of(watcher);

	watcher->is_level = true;
	for (uint64_t next = watcher->wants.from;
	     watcher->is_level && next != watchers->published + 1; next++) {
		const struct journal_entry *entry = journal_at(watchers->journal, next);

		if (!entry || next > watchers->published) {
			skip_to_latest(watcher, SPUR_EVENT_BEHIND);
			break;
		}
		offer(watcher, next, entry);
	}
	flush(watcher);
}

static void offer_to_followers(struct watchers *watchers, uint32_t job_id, uint64_t sequence,
			       const struct journal_entry *entry)
{
	struct following *following = map_get(&watchers->followings, &job_id);

	if (following)
		VEC_FOREACH (watcher, &following->watchers)
			offer(*watcher, sequence, entry);
}

/* For a round that had more events than the journal holds. */
static void leave_behind(struct watchers *watchers, uint64_t missing)
{
	HEAP_FOREACH (struct watcher, watcher, &watchers->all) {
		if (!EXCHANGE(watcher->is_level, false))
			continue;
		watcher->wants.from = missing;
		watcher_resume(watcher);
	}
}

static void send_from(struct watchers *watchers, uint64_t next)
{
	for (; next <= watchers->published; next++) {
		const struct journal_entry *entry = journal_at(watchers->journal, next);

		if (!entry) {
			leave_behind(watchers, next);
			break;
		}
		HEAP_FOREACH (struct watcher, watcher, &watchers->unfiled)
			offer(watcher, next, entry);
		offer_to_followers(watchers, entry->job_id, next, entry);
		offer_to_followers(watchers, entry->array_job_id, next, entry);
	}
	HEAP_FOREACH (struct watcher, watcher, &watchers->unflushed)
		flush(watcher);
}

/* The journal */

static void keep_journal(struct server *server)
{
	struct watchers *watchers = server->watchers;

	if (!watchers->journal)
		server->cluster->journal = watchers->journal = journal_new();
	watchers->last_watched_time = server->cluster->now;
}

void watchers_publish(struct server *server, uint64_t last_event)
{
	struct watchers *watchers = server->watchers;
	uint64_t next = EXCHANGE(watchers->published, last_event) + 1;

	if (watchers->all.count) {
		send_from(watchers, next);
	} else if (watchers->journal &&
		   server->cluster->now > watchers->last_watched_time + LINGER_S) {
		journal_free(TAKE(watchers->journal));
		server->cluster->journal = NULL;
	}
}

void watchers_start(struct server *server)
{
	server->watchers = MUST_NEW(struct watchers);
	*server->watchers = (struct watchers){
		.all = SET_OF(struct watcher, place),
		.unflushed = SET_OF(struct watcher, unflushed_place),
		.unfiled = SET_OF(struct watcher, unfiled_place),
		.followings = MAP_BY(struct following, job_id),
	};
	watchers_begin_again(server);
}

void watchers_begin_again(struct server *server)
{
	journal_free(TAKE(server->watchers->journal));
	server->watchers->published = server->cluster->counters.last_event;
	if (server->cluster->counters.is_watched || server->watchers->all.count > 0)
		keep_journal(server);
}

void watchers_carry_over(struct server *server, const struct cluster *old)
{
	struct watchers *watchers = server->watchers;

	/* After a failed commit, the journal's last events never happened. */
	watchers->published = MIN(watchers->published, server->cluster->counters.last_event);
	if (watchers->journal)
		journal_cut(watchers->journal, watchers->published);
	server->cluster->journal = watchers->journal;
	events_compare_hosts(server->cluster, old);
}

void watchers_take_leave(struct server *server)
{
	HEAP_FOREACH (struct watcher, watcher, &server->watchers->all) {
		if (watcher->is_level)
			skip_to_latest(watcher, 0);
		flush(watcher);
	}
}

void watchers_free(struct watchers *watchers)
{
	if (!watchers)
		return;
	journal_free(watchers->journal);
	heap_clear(&watchers->all);
	heap_clear(&watchers->unflushed);
	heap_clear(&watchers->unfiled);
	map_clear(&watchers->followings);
	free(watchers);
}

/* Coming and going */

static void follow(struct watcher *watcher, uint32_t job_id)
{
	struct map *followings = &watchers_of(watcher)->followings;
	struct following *following = map_get(followings, &job_id);

	if (!following) {
		following = MUST_NEW(struct following);
		following->job_id = job_id;
		must_succeed(map_add(followings, following));
	}
	VEC_MUST_ADD(&following->watchers, watcher);
}

static void unfollow(struct watcher *watcher, uint32_t job_id)
{
	struct map *followings = &watchers_of(watcher)->followings;
	struct following *following = map_get(followings, &job_id);
	size_t index = 0;

	while (following->watchers.items[index] != watcher)
		index++;
	VEC_REMOVE(&following->watchers, index);
	if (following->watchers.count > 0)
		return;
	map_remove(followings, following);
	vec_release(&following->watchers);
	free(following);
}

/* A watch from now must name only jobs that exist, and hears at once of those that have ended. */
static int list_ends(const struct client *client, const struct watch_request *wants,
		     struct watch_start *start, struct error *err)
{
	const struct cluster *cluster = client->server->cluster;

	VEC_FOREACH (id, &wants->job_ids) {
		const struct job *job = job_find(cluster, *id);

		if (!job || !may_see(client, SPUR_EVENT_JOB, job->needs->user_id))
			return error_set(err, ESLURM_INVALID_JOB_ID, "there is no job %u", *id);
		if ((wants->kinds & SPUR_EVENT_END) && array_has_ended(cluster, job))
			VEC_MUST_ADD(&start->ends, event_of_end(cluster, job));
	}
	return 0;
}

static void file(struct watcher *watcher)
{
	struct watchers *watchers = watchers_of(watcher);

	heap_put(&watchers->all, watcher);
	if (watcher->wants.job_ids.count == 0 || (watcher->wants.kinds & SPUR_EVENT_NODE))
		heap_put(&watchers->unfiled, watcher);
	VEC_FOREACH (id, &watcher->wants.job_ids)
		follow(watcher, *id);
}

int watcher_add(struct client *client, struct request *request, struct error *err)
{
	struct watch_request *wants = request->body;
	struct watch_start *start = request->reply;

	if (wants->job_ids.count > SPUR_MAX_WATCHED_JOBS)
		return error_set(err, E2BIG, "a watch may name %d jobs", SPUR_MAX_WATCHED_JOBS);
	numbers_sort_unique(&wants->job_ids);
	if (!wants->from && list_ends(client, wants, start, err) < 0)
		return -1;
	if (!wants->from)
		wants->from = client->server->cluster->counters.last_event + 1;
	start->from = wants->from;

	client->watcher = MUST_NEW(struct watcher);
	*client->watcher = (struct watcher){ client, EXCHANGE(*wants, watch_request_unset()) };
	file(client->watcher);
	keep_journal(client->server);
	return 0;
}

void watcher_free(struct watcher *watcher)
{
	if (!watcher)
		return;

	struct watchers *watchers = watchers_of(watcher);

	VEC_FOREACH (id, &watcher->wants.job_ids)
		unfollow(watcher, *id);
	heap_remove(&watchers->all, watcher);
	heap_remove(&watchers->unfiled, watcher);
	keep_journal(watcher->client->server);
	watch_request_clear(&watcher->wants);
	free(watcher);
}
