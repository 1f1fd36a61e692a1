#include "base/log.h"
#include "base/text.h"
#include "controller/replica/member.h"
#include "plugin/loader.h"
#include "plugin/uv_calls.h"
#include "rpc/dial.h"

#define LOG_FOLDER "log"

enum { REST_NS = 1000 * 1000 * 1000 };

char *replica_path(const struct config *config, const char *name)
{
	return MUST(text_format("%s/spur.%s", config->state_folder, name));
}

bool store_has_state(struct store *store)
{
	struct error err;
	AUTO(snapshot) snapshot = snapshot_open(store, &err);
	struct span counters;

	return !snapshot ||
	       snapshot_get(snapshot, key_of_table(TABLE_COUNTERS), &counters, &err) == 0;
}

/* Between the server and the member */

static struct replica *lock(struct replica *replica)
{
	uv->mutex_lock(&replica->lock);
	return replica;
}

static void unlock(struct replica **replica)
{
	uv->mutex_unlock(&(*replica)->lock);
}

#define LOCK_FOR_SCOPE(replica)                                                                    \
	__attribute__((cleanup(unlock), unused)) struct replica *held = lock(replica)

static void ring(struct replica *replica)
{
	if (replica->bell)
		bell_ring(replica->bell);
	uv->cond_broadcast(&replica->changed);
}

void orders_clear(struct orders *orders)
{
	VEC_FOREACH (arrival, &orders->arrivals)
		connection_clear(&arrival->connection);
	vec_release(&orders->arrivals);
	buffer_clear(&orders->proposal);
}

void replica_set_reigning(struct replica *replica, bool reigns)
{
	LOCK_FOR_SCOPE(replica);

	replica->status.reign = reigns ? ++replica->last_reign : 0;
	buffer_clear(&replica->orders.proposal);
	uv->cond_broadcast(&replica->changed);
	bell_ring(replica->news);
}

struct replica_status replica_status(struct replica *replica)
{
	LOCK_FOR_SCOPE(replica);

	return replica->status;
}

int replica_commit(struct replica *replica, uint64_t reign, const struct batch *batch,
		   struct error *err)
{
	SCOPED(batch) copy = { 0 };

	if (batch_is_empty(batch))
		return 0;
	batch_append(&copy, batch);
	LOCK_FOR_SCOPE(replica);

	replica->is_committed = false;
	if (replica->status.reign == reign) {
		replica->orders.proposal = TAKE(copy.changes);
		ring(replica);
	}
	while (replica->status.reign == reign && !replica->is_committed)
		uv->cond_wait(&replica->changed, &replica->lock);
	return replica->is_committed ? 0 : error_code(err, ESLURM_IN_STANDBY_MODE);
}

void replica_abdicate(struct replica *replica, uint32_t heir)
{
	LOCK_FOR_SCOPE(replica);

	replica->status.reign = 0;
	replica->orders.abdicates = true;
	replica->orders.heir = heir;
	ring(replica);
}

void replica_admit(struct replica *replica, uint32_t index, const struct peer_hello *hello,
		   struct connection *connection)
{
	LOCK_FOR_SCOPE(replica);

	if (!replica->bell)
		return;
	VEC_MUST_ADD(&replica->orders.arrivals,
		     (struct arrival){ index,
				       { .id = hello->id, .is_new = hello->is_new },
				       EXCHANGE(*connection, CONNECTION_CLOSED) });
	ring(replica);
}

/* The thread */

/* Returns whether to go on. */
static bool rest(struct replica *replica)
{
	LOCK_FOR_SCOPE(replica);

	if (!replica->is_stopping)
		(void)!uv->cond_timedwait(&replica->changed, &replica->lock, REST_NS);
	return !replica->is_stopping;
}

static void keep_membership(void *argument)
{
	struct replica *replica = argument;
	struct error err;

	do {
		struct ballot ballot = ballot_unset();

		if (store_check_room(replica->store, &err) == 0 &&
		    store_check_room(replica->log_store, &err) == 0 &&
		    log_read_ballot(replica->log_store, &ballot, &err) == 0)
			member_run(replica, ballot);
	} while (rest(replica));
}

/* Opening and closing */

static int check_place(const struct replica *replica, const char *log_folder, struct error *err)
{
	const struct config *config = replica->config;

	if (replica->own_index == NO_VAL)
		return error_set(err, EINVAL, "no SlurmctldHost has the name of this host");
	if (config->network.controller_address)
		return error_set(err, EINVAL,
				 "clients find the leader by themselves: remove SlurmctldAddr");
	if (replica->own_index > 0 && access(log_folder, F_OK) < 0 &&
	    store_has_state(replica->store))
		return error_set(err, EEXIST,
				 "%s has state of its own, which only the first SlurmctldHost may "
				 "bring: put this host first, or move the folder aside",
				 config->state_folder);
	return 0;
}

static void replica_free(struct replica *replica)
{
	if (!replica)
		return;
	orders_clear(&replica->orders);
	store_close(replica->log_store);
	plugin_unload(replica->plugin);
	free(replica);
}
DEFINE_CLEANUP(replica, replica_free);

struct replica *replica_open(const struct config *config, struct store *store, struct bell *news,
			     struct error *err)
{
	AUTO(replica) replica = MUST_NEW(struct replica);
	AUTO_FREE char *log_folder = replica_path(config, LOG_FOLDER);

	*replica = (struct replica){ config, dial_own_controller(config), .store = store,
				     .news = news };
	if (check_place(replica, log_folder, err) < 0 ||
	    !(replica->plugin = plugin_load(config->plugin_dir, "replication/raft", err)) ||
	    !(replica->log_store = store_open(log_folder, err)))
		return NULL;
	must_succeed(uv->mutex_init(&replica->lock));
	must_succeed(uv->cond_init(&replica->changed));
	must_succeed(uv->thread_create(&replica->thread, keep_membership, replica));
	return TAKE(replica);
}

void replica_close(struct replica *replica)
{
	if (!replica)
		return;
	lock(replica)->is_stopping = true;
	ring(replica);
	unlock(&replica);
	uv->thread_join(&replica->thread);
	uv->cond_destroy(&replica->changed);
	uv->mutex_destroy(&replica->lock);
	replica_free(replica);
}

int replica_secede(const struct config *config, struct store *store, bool consents,
		   struct error *err)
{
	AUTO_FREE char *log_folder = replica_path(config, LOG_FOLDER);

	if (access(log_folder, F_OK) < 0)
		return 0;
	if (!consents)
		return error_set(
			err, EEXIST,
			"%s is a replica's, and slurm.conf names too few controllers: if the "
			"others are gone for good, start once with --alone",
			config->state_folder);

	AUTO(store) log_store = store_open(log_folder, err);

	if (!log_store || log_replay(log_store, store, err) < 0)
		return -1;
	store_delete(TAKE(log_store));
	log_info("this controller is no longer a replica");
	return 0;
}
