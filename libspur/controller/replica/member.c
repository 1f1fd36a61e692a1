#include "controller/replica/member.h"

#include "base/log.h"
#include "plugin/loader.h"
#include "plugin/uv_calls.h"

enum {
	ELECTION_MS = 700, /* a silent leader is replaced after once to twice this */
	TICK_MS = 50,
	INSTALL_MS = 10000,
	/* A controller that has missed fewer entries than this needs no copy of the store. */
	TRAILING_ENTRIES = 8192,
};

static struct member *member_of(const struct raft_io *io)
{
	return CONTAINER_OF(io, struct member, io);
}

/* What libraft needs besides a disk and a network */

static int on_init(struct raft_io *io, raft_id id, const char *address)
{
	return 0;
}

static int on_start(struct raft_io *io, unsigned period_ms, raft_io_tick_cb tick,
		    raft_io_recv_cb hear)
{
	member_of(io)->tick = tick;
	member_of(io)->hear = hear;
	return 0;
}

static void on_close(struct raft_io *io, raft_io_close_cb closed)
{
	member_of(io)->closed = closed;
}

static raft_time on_time(struct raft_io *io)
{
	return uv->now(&member_of(io)->loop);
}

static int on_random(struct raft_io *io, int least, int most)
{
	return least + (int)arc4random_uniform(most - least);
}

/* Leading */

static void end_reign(struct member *member)
{
	member->led_term = member->reign_ticket = member->proposal_ticket = 0;
	replica_set_reigning(member->replica, false);
}

/* Every entry of earlier leaders has now been applied. */
static void on_barrier(struct raft_barrier *barrier, int status)
{
	struct member *member = CONTAINER_OF(barrier, struct member, barrier);

	if (status == 0 && member->led_term)
		member->reign_ticket = scribe_hasten(&member->log.applied);
}

static void on_proposed(struct raft_apply *proposal, int status, void *result)
{
	struct member *member = CONTAINER_OF(proposal, struct member, proposal);

	if (status == 0 && member->led_term)
		member->proposal_ticket = scribe_hasten(&member->log.applied);
}

static void propose(struct member *member, struct buffer *changes)
{
	struct raft_buffer entry = { changes->data, changes->size };

	if (member->calls->apply(&member->raft, &member->proposal, &entry, 1, on_proposed) == 0)
		*changes = (struct buffer){ 0 };
	else
		end_reign(member);
}

/* An heir of 0 is whoever is ready. If nobody takes over, this one begins another reign. */
static void hand_over(struct member *member, raft_id heir)
{
	end_reign(member);
	member->calls->transfer(&member->raft, &member->transfer, heir, NULL);
}

static void follow_elections(struct member *member)
{
	struct raft *raft = &member->raft;
	bool leads = raft->state == RAFT_LEADER;

	if (member->led_term && (!leads || raft->current_term != member->led_term))
		end_reign(member);
	if (leads && !member->led_term && !raft->transfer && !member->is_stopping &&
	    member->calls->barrier(raft, &member->barrier, on_barrier) == 0)
		member->led_term = member->barrier_term = raft->current_term;
}

static bool redeem(struct member *member, uint64_t *ticket)
{
	return *ticket && scribe_has_written(&member->log.applied, *ticket) && TAKE(*ticket);
}

static void tell_server(struct member *member)
{
	struct replica *replica = member->replica;

	uv->mutex_lock(&replica->lock);
	replica->status.term = member->raft.current_term;
	replica->status.position = member->raft.last_applied;
	replica->status.is_member = member->raft.last_applied > 0;
	if (redeem(member, &member->proposal_ticket)) {
		replica->is_committed = true;
		uv->cond_broadcast(&replica->changed);
	}
	uv->mutex_unlock(&replica->lock);
	/* A founder that is still alone must promise nothing. */
	if (roster_count_voters(member) >= LEAST_REPLICAS && redeem(member, &member->reign_ticket))
		replica_set_reigning(replica, true);
}

/* The loop */

static void on_bell(void *owner)
{
	struct member *member = owner;
	struct replica *replica = member->replica;

	uv->mutex_lock(&replica->lock);

	SCOPED(orders) orders = TAKE(replica->orders);
	bool begins_to_stop = replica->is_stopping && !member->is_stopping;

	uv->mutex_unlock(&replica->lock);
	if (member->closed)
		return;
	VEC_FOREACH (arrival, &orders.arrivals)
		peers_admit(member, arrival);
	if (orders.proposal.size)
		propose(member, &orders.proposal);
	if (orders.abdicates || begins_to_stop)
		hand_over(member, orders.abdicates ? member->peers.items[orders.heir].out_id : 0);
	member->is_stopping |= begins_to_stop;
}

static void on_tick(uv_timer_t *ticker)
{
	struct member *member = CONTAINER_OF(ticker, struct member, ticker);

	peers_call(member);
	if (!member->tick && roster_is_ready(member))
		member->calls->start(&member->raft);
	if (member->tick)
		member->tick(&member->io);
	if (member->led_term && member->raft.last_applied >= member->barrier.index)
		roster_review(member);
	/* Nobody waits for a follower's store, so this is often enough. */
	scribe_hasten(&member->log.applied);
}

static void on_busy(uv_idle_t *busy)
{
	/* Keeping the loop awake is enough. */
}

static bool must_leave(const struct member *member)
{
	const struct error *failure = log_failure(&member->log);
	bool has_given_up = member->tick && member->raft.state == RAFT_UNAVAILABLE;

	if (failure || has_given_up)
		log_error("leaving the other controllers for now: %s",
			  failure ? failure->text : "libraft has given up");
	return failure || has_given_up || (member->is_stopping && !member->raft.transfer);
}

static void begin_to_leave(struct member *member)
{
	end_reign(member);
	uv->timer_stop(&member->ticker);
	uv->idle_stop(&member->busy);
	member->calls->close(&member->raft, NULL);
	peers_close(member);
}

static void set_bell(struct member *member, struct bell *bell)
{
	uv->mutex_lock(&member->replica->lock);
	member->replica->bell = bell;
	member->replica->status.is_member = false;
	uv->mutex_unlock(&member->replica->lock);
}

static void finish_leaving(struct member *member)
{
	member->closed(&member->io);
	log_clear(&member->log);
	set_bell(member, NULL);
	bell_close(member->bell);
	uv->close((uv_handle_t *)&member->ticker, NULL);
	uv->close((uv_handle_t *)&member->before_sleep, NULL);
	uv->close((uv_handle_t *)&member->busy, NULL);
}

/* libraft's callbacks only take notes, and all that follows from them happens here. */
static void before_sleep(uv_prepare_t *handle)
{
	struct member *member = CONTAINER_OF(handle, struct member, before_sleep);

	if (!member->closed) {
		if (copy_advance(member))
			uv->idle_start(&member->busy, on_busy);
		else
			uv->idle_stop(&member->busy);
		follow_elections(member);
		log_advance(&member->log);
		tell_server(member);
		if (must_leave(member))
			begin_to_leave(member);
	}
	wire_finish_sends(member);
	if (member->closed && log_wind_up(&member->log))
		finish_leaving(member);
}

static void set_up_raft(struct member *member)
{
	const struct raft_calls *calls = member->calls;

	member->io = (struct raft_io){ .version = 1,
				       .init = on_init,
				       .start = on_start,
				       .close = on_close,
				       .send = wire_send,
				       .time = on_time,
				       .random = on_random };
	log_serve(&member->log, &member->io, &member->fsm);
	if (calls->init(&member->raft, &member->io, &member->fsm, member->log.ballot.id, "self"))
		must_fail();
	calls->set_pre_vote(&member->raft, true);
	calls->set_election_timeout(&member->raft, ELECTION_MS);
	calls->set_install_snapshot_timeout(&member->raft, INSTALL_MS);
	calls->set_snapshot_trailing(&member->raft, TRAILING_ENTRIES);
}

void member_run(struct replica *replica, struct ballot ballot)
{
	const struct raft_calls *calls = replica->plugin->ops;
	struct member member = { replica, .calls = calls, .log = { calls, .ballot = ballot } };
	uv_loop_t *loop = &member.loop;

	must_succeed(uv->loop_init(loop));
	scribe_open(&member.log.own, loop, replica->log_store);
	scribe_open(&member.log.applied, loop, replica->store);
	set_up_raft(&member);
	peers_open(&member);
	uv->idle_init(loop, &member.busy);
	uv->timer_init(loop, &member.ticker);
	uv->timer_start(&member.ticker, on_tick, 0, TICK_MS);
	uv->prepare_init(loop, &member.before_sleep);
	uv->prepare_start(&member.before_sleep, before_sleep);
	member.bell = bell_new(loop, on_bell, &member);
	set_bell(&member, member.bell);
	bell_ring(member.bell);

	uv->run(loop, UV_RUN_DEFAULT);
	uv->loop_close(loop);
	vec_release(&member.peers);
}
