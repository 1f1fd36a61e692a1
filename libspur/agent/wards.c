#include "agent/wards.h"

#include <signal.h>

#include "agent/contain.h"
#include "agent/plugins.h"
#include "agent/pool.h"
#include "base/heap.h"
#include "base/log.h"
#include "plugin/uv_calls.h"

enum { TENDING_PAUSE_MS = 100 };

struct ward {
	struct wards *wards;
	void *owner;
	uint32_t slot, place;
	struct worker *worker; /* NULL while its supervisor cannot be reached */
	bool hurried;	       /* It was told to stop, and may be stuck opening its files. */
	struct order *missed;  /* the latest order to stop or go on that found no worker */
};

struct wards {
	uv_timer_t tending;
	const struct site *site;
	const struct ward_events *events;
	struct pool *pool;
	struct heap all;
};

static void tend_soon(struct wards *wards);

struct ward *ward_recall(struct wards *wards, void *owner, uint32_t slot)
{
	struct ward *ward = MUST_NEW(struct ward);

	*ward = (struct ward){ wards, owner, .slot = slot };
	heap_put(&wards->all, ward);
	return ward;
}

/* Returns its owner. */
static void *ward_free(struct ward *ward)
{
	void *owner = ward->owner;

	heap_remove(&ward->wards->all, ward);
	order_free(ward->missed);
	free(ward);
	return owner;
}

static int read_entry(const struct ward *ward, struct spool_entry *entry, struct error *err)
{
	const struct spool *spool = ward->wards->site->spool;

	if (spool_read(spool, ward->slot, entry) < 0)
		return error_errno(err, "cannot read the spool %s", spool->path);
	return 0;
}

static int hand_over(const struct ward *ward, const struct spool_entry *entry, int fd,
		     enum permit_purpose purpose, struct error *err)
{
	return spool_hand_over(ward->wards->site->spool, entry->supervisor_id, fd,
			       (struct handover){ entry->run, entry->step_id, purpose }, err);
}

int ward_hand_over(struct ward *ward, int fd, enum permit_purpose purpose, struct error *err)
{
	struct spool_entry entry;

	return read_entry(ward, &entry, err) < 0 ? -1 : hand_over(ward, &entry, fd, purpose, err);
}

/* The entry names the supervisor before that hears of the work, so none goes unrecorded. */
static int assign(struct ward *ward, struct spool_entry *entry, const struct assignment *assignment,
		  int launcher, struct error *err)
{
	const struct spool *spool = ward->wards->site->spool;
	struct worker *worker = pool_hire(ward->wards->pool, ward, err);

	if (!worker)
		return -1;
	if (plugins_are_assigned(ward->wards->site, assignment))
		worker_retire(worker);
	entry->supervisor_id = worker_id(worker);
	if (spool_write(spool, ward->slot, entry) < 0) {
		error_errno(err, "cannot write to the spool %s", spool->path);
	} else if (launcher < 0 || hand_over(ward, entry, launcher, PERMIT_LAUNCH, err) == 0) {
		ward->worker = worker;
		worker_send(worker, &msg_assign, assignment);
		return 0;
	}
	worker_release(worker);
	return -1;
}

struct ward *ward_begin(struct wards *wards, void *owner, struct spool_entry *entry,
			const struct assignment *assignment, int launcher, struct error *err)
{
	struct ward *ward = ward_recall(wards, owner, assignment->slot);

	entry->stage = STAGE_ASSIGNED;
	if (assign(ward, entry, assignment, launcher, err) == 0)
		return ward;
	ward_free(ward);
	return NULL;
}

static void on_ended(void *user, const struct run_end *end)
{
	struct ward *ward = user;
	const struct ward_events *events = ward->wards->events;

	events->ended(ward_free(ward), end);
}

/* With its supervisor gone, an entry is the last word. This may free the ward. */
static int settle(struct ward *ward, struct error *err)
{
	struct wards *wards = ward->wards;
	struct spool_entry entry;

	if (read_entry(ward, &entry, err) < 0)
		return -1;
	spool_remove_supervisor(wards->site->spool, entry.supervisor_id);
	if (entry.stage == STAGE_ENDED) {
		struct run_end end = spool_entry_end(&entry);

		on_ended(ward, &end);
	} else if (entry.stage == STAGE_ASSIGNED) {
		containment_evict(wards->site->containment, &entry);
		wards->events->never_began(ward_free(ward));
	} else {
		entry.stage = STAGE_RUNNING;
		return assign(ward, &entry, &(struct assignment){ .slot = ward->slot }, -1, err);
	}
	return 0;
}

/*
 * A live supervisor whose entry is at STAGE_ASSIGNED either starts the work or, if the assignment
 * never reached it whole, exits. That brings us back here.
 */
static int reach(struct ward *ward, struct error *err)
{
	struct spool_entry entry;

	if (read_entry(ward, &entry, err) < 0)
		return -1;
	ward->worker = pool_adopt(ward->wards->pool, entry.supervisor_id, ward, err);
	if (!ward->worker)
		return err->code == ESRCH ? settle(ward, err) : -1;

	AUTO(order) missed = TAKE(ward->missed);

	if (missed)
		ward_obey(ward, missed);
	return 0;
}

static int reach_all(struct wards *wards, struct error *err)
{
	SCOPED_VEC(struct ward *) unreached = { 0 };
	int status = 0;

	HEAP_FOREACH (struct ward, ward, &wards->all)
		if (!ward->worker)
			VEC_MUST_ADD(&unreached, ward);
	VEC_FOREACH (ward, &unreached)
		status |= reach(*ward, err);
	return status;
}

int wards_reach(struct wards *wards, struct error *err)
{
	if (reach_all(wards, err) < 0)
		return -1;
	pool_sweep(wards->pool);
	return 0;
}

static void on_gone(void *user)
{
	struct ward *ward = user;
	struct error err;

	ward->worker = NULL;
	if (reach(ward, &err) < 0) {
		log_error("cannot replace a supervisor: %s", err.text);
		tend_soon(ward->wards);
	}
}

static void on_progressed(void *user)
{
	struct ward *ward = user;
	struct spool_entry entry;
	struct error err;

	if (read_entry(ward, &entry, &err) < 0)
		log_error("%s", err.text);
	else
		ward->wards->events->progressed(ward->owner, &entry);
}

/* A supervisor hears no order until its child has opened the job's files, which may be never. */
static void hurry(struct ward *ward)
{
	struct spool_entry entry;
	struct error err;

	if (read_entry(ward, &entry, &err) < 0)
		return;
	if (entry.stage == STAGE_STARTING && entry.leader > 0)
		kill(entry.leader, SIGKILL);
	ward->hurried = entry.stage < STAGE_RUNNING;
}

static void on_tending(uv_timer_t *timer)
{
	struct wards *wards = timer->data;
	struct error err;

	HEAP_FOREACH (struct ward, ward, &wards->all) {
		if (ward->hurried)
			hurry(ward);
		if (ward->hurried)
			tend_soon(wards);
	}
	if (reach_all(wards, &err) < 0)
		tend_soon(wards);
}

static void tend_soon(struct wards *wards)
{
	if (!uv->is_active((uv_handle_t *)&wards->tending))
		uv->timer_start(&wards->tending, on_tending, TENDING_PAUSE_MS, 0);
}

void ward_obey(struct ward *ward, const struct order *order)
{
	if (ward->worker)
		worker_send(ward->worker, &msg_order, order);
	else if (order->kind == ORDER_STOP || order->kind == ORDER_PROCEED)
		order_free(EXCHANGE(ward->missed, MUST(record_copy(&order_record, order))));
	if (order->kind == ORDER_STOP) {
		ward->hurried = true;
		tend_soon(ward->wards);
	}
}

void wards_renew(struct wards *wards)
{
	pool_renew(wards->pool);
}

struct wards *wards_new(uv_loop_t *loop, const struct site *site, const struct ward_events *events)
{
	static const struct worker_events worker_events = { on_progressed, on_ended, on_gone };
	struct wards *wards = MUST_NEW(struct wards);

	*wards = (struct wards){ .site = site,
				 .events = events,
				 .pool = pool_new(loop, site, &worker_events),
				 .all = SET_OF(struct ward, place) };
	uv->timer_init(loop, &wards->tending);
	wards->tending.data = wards;
	return wards;
}

static void on_closed(uv_handle_t *timer)
{
	struct wards *wards = timer->data;

	HEAP_FOREACH (struct ward, ward, &wards->all)
		ward_free(ward);
	heap_clear(&wards->all);
	free(wards);
}

void wards_close(struct wards *wards)
{
	pool_close(wards->pool);
	uv->close((uv_handle_t *)&wards->tending, on_closed);
}
