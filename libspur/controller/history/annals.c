#include "controller/history/annals.h"

#include "base/text.h"
#include "rpc/history_messages.h"

enum { PAGE_BYTES = 128 << 10 };

static void put(struct cluster *cluster, enum store_table table, struct annal annal)
{
	if (!cluster->plugins.accounting)
		return;
	annal.id = ++cluster->counters.last_annal_id;
	annal.time = cluster->now;
	batch_put_record(&cluster->effects.batch, key_of_id(table, annal.id), &annal_record,
			 &annal);
}

/* The part of a state that takes a node out of service, or 0. */
static uint32_t outage_in(uint32_t state)
{
	return (state & (NODE_STATE_DRAIN | NODE_STATE_FAIL)) |
	       ((state & NODE_STATE_BASE) == NODE_STATE_DOWN ? NODE_STATE_DOWN : 0);
}

void annals_note_host(struct cluster *cluster, const struct host *host,
		      const struct told_host *before)
{
	uint32_t outage = outage_in(host_state_word(cluster, host));

	if (outage != outage_in(before->state) ||
	    (outage && !text_equal(host->state.reason, before->reason)))
		put(cluster, TABLE_NODE_ANNALS,
		    (struct annal){ .name = host->node.name,
				    .cpus = host_cpus(host),
				    .state = outage,
				    .reason_uid = host->state.reason_uid,
				    .reason = host->state.reason });
}

void annals_note_lost_host(struct cluster *cluster, const struct host *host)
{
	if (outage_in(host->told.state))
		put(cluster, TABLE_NODE_ANNALS, (struct annal){ .name = host->node.name });
}

void annals_note_reservation(struct cluster *cluster, const char *name,
			     const struct booking *booking)
{
	struct annal annal = { .name = (char *)name };

	if (booking) {
		annal.reservation = (struct reservation *)&booking->reservation;
		BITMAP_FOREACH (i, booking->hosts)
			annal.cpus += host_cpus(&cluster->hosts[i]);
	}
	put(cluster, TABLE_RESERVATION_ANNALS, annal);
}

struct reading {
	struct annals_page *page;
	size_t bytes;
};

static int visit(void *context, struct span name, struct span value, struct error *err)
{
	struct reading *reading = context;
	struct annal *annal = MUST(VEC_PUSH(&reading->page->annals));

	*annal = annal_unset();
	if (record_decode(&annal_record, annal, value, err) < 0)
		return -1;
	return (reading->bytes += value.size) < PAGE_BYTES ? SCAN_ON : SCAN_STOP;
}

int annals_list(const struct cluster *cluster, struct store *store, struct request *request,
		struct error *err)
{
	const struct annals_query *query = request->body;
	enum store_table table = query->of_reservations ? TABLE_RESERVATION_ANNALS :
							  TABLE_NODE_ANNALS;

	if (!cluster->plugins.accounting)
		return error_set(err, ESLURM_NOT_SUPPORTED, "Slurm accounting storage is disabled");
	if (request_is_barred(cluster, request,
			      query->of_reservations ? PRIVATE_DATA_RESERVATIONS :
						       PRIVATE_DATA_EVENTS | PRIVATE_DATA_NODES))
		return error_set(err, ESLURM_ACCESS_DENIED, "PrivateData keeps that for operators");

	AUTO(snapshot) snapshot = snapshot_open(store, err);

	if (!snapshot || snapshot_scan(snapshot, key_of_id(table, query->first_id), visit,
				       &(struct reading){ request->reply }, err) < 0)
		return -1;
	return 0;
}
