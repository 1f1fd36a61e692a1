/* When nodes were out of service, and what was reserved: the controller's annals, as periods. */
#include "api/call.h"
#include "api/db_tallies.h"
#include "base/hostlist.h"
#include "base/text.h"

enum { TRES_CPU_ID = 1 };

/* From one annal to the next of its name. */
struct period {
	struct annal annal;
	uint32_t first_id; /* of the annal with which a reservation was made */
	time_t end_time;   /* 0 for the last */
};

struct chronicle {
	struct exchange exchange;
	VEC(struct period) periods;
	struct hostlist *nodes; /* sorted; NULL for any */
};

static void chronicle_clear(struct chronicle *chronicle)
{
	VEC_FOREACH (period, &chronicle->periods)
		annal_clear(&period->annal);
	vec_release(&chronicle->periods);
	hostlist_free(chronicle->nodes);
	exchange_clear(&chronicle->exchange);
}

static void fetch_annals(struct chronicle *chronicle, bool of_reservations)
{
	struct exchange *exchange = &chronicle->exchange;

	for (struct annals_query query = { of_reservations }; !exchange->failed;) {
		SCOPED(annals_page) page = annals_page_unset();

		exchange->failed = call_simply(&msg_list_annals, &query, &page, &exchange->err) < 0;
		if (page.annals.count == 0)
			return;
		VEC_FOREACH (annal, &page.annals) {
			struct period *period =
				exchange_got(exchange, VEC_PUSH(&chronicle->periods));

			query.first_id = annal->id + 1;
			if (period)
				period->annal = TAKE(*annal);
		}
	}
}

static int compare_periods(const void *a, const void *b)
{
	const struct annal *first = a, *second = b;

	return hostname_compare(text_or(first->name, ""), text_or(second->name, "")) ?:
		       COMPARE(first->id, second->id);
}

static void chronicle_load(struct chronicle *chronicle, bool of_reservations, const char *nodes)
{
	struct exchange *exchange = &chronicle->exchange;
	struct period *last = NULL;

	if (!text_is_empty(nodes))
		exchange->failed = !(chronicle->nodes = hostlist_parse(nodes, &exchange->err));
	if (chronicle->nodes)
		hostlist_sort_unique(chronicle->nodes);
	exchange_registry(exchange);
	fetch_annals(chronicle, of_reservations);
	VEC_SORT(&chronicle->periods, compare_periods);
	VEC_FOREACH (period, &chronicle->periods) {
		bool follows = last && text_equal(last->annal.name, period->annal.name);

		period->first_id = follows && last->annal.reservation ? last->first_id :
									period->annal.id;
		if (follows)
			last->end_time = period->annal.time;
		last = period;
	}
}

static bool has_any_node(const struct chronicle *chronicle, const char *nodes)
{
	struct error err;
	AUTO(hostlist) hosts = chronicle->nodes ? hostlist_parse(nodes, &err) : NULL;

	for (size_t i = 0; hosts && i < hostlist_count(hosts); i++)
		if (hostlist_sorted_has(chronicle->nodes, hostlist_at(hosts, i)))
			return true;
	return !chronicle->nodes;
}

/* An end of 0 is none. */
static bool meets_window(time_t start, time_t end, time_t from, time_t until)
{
	return (!end || end >= from) && (!until || start <= until);
}

static char *cpus_text(struct exchange *exchange, uint32_t cpus)
{
	return exchange_got(exchange, text_format("%d=%u", TRES_CPU_ID, cpus));
}

/* Nodes */

static bool admits_state(list_t *states, uint32_t state)
{
	uint32_t parts[] = { state, state & NODE_STATE_BASE, state & NODE_STATE_DRAIN,
			     state & NODE_STATE_FAIL };

	ARRAY_FOREACH (part, parts)
		if (*part && list_admits_number(states, *part))
			return true;
	return false;
}

static bool event_is_wanted(const struct period *period, const slurmdb_event_cond_t *cond)
{
	const struct annal *annal = &period->annal;

	return cond->event_type != SLURMDB_EVENT_CLUSTER &&
	       admits_state(cond->state_list, annal->state) &&
	       !(cond->cond_flags & SLURMDB_EVENT_COND_OPEN && period->end_time) &&
	       meets_window(annal->time, period->end_time, cond->period_start, cond->period_end) &&
	       annal->cpus >= cond->cpus_min &&
	       (!cond->cpus_max || annal->cpus <= cond->cpus_max) &&
	       list_admits(cond->reason_list, annal->reason) &&
	       list_admits_number(cond->reason_uid_list, annal->reason_uid);
}

static slurmdb_event_rec_t *export_event(struct exchange *exchange, const struct period *period)
{
	slurmdb_event_rec_t *event = malloc(sizeof(*event));

	if (event)
		*event = (slurmdb_event_rec_t){
			.cluster = exchange_strdup(exchange, exchange->registry.cluster),
			.event_type = SLURMDB_EVENT_NODE,
			.node_name = exchange_strdup(exchange, period->annal.name),
			.period_end = period->end_time,
			.period_start = period->annal.time,
			.reason = exchange_strdup(exchange, period->annal.reason),
			.reason_uid = period->annal.reason_uid,
			.state = period->annal.state,
			.tres_str = cpus_text(exchange, period->annal.cpus),
		};
	return event;
}

list_t *slurmdb_events_get(void *db_conn, slurmdb_event_cond_t *event_cond)
{
	const slurmdb_event_cond_t *cond = event_cond ?: &(slurmdb_event_cond_t){ 0 };
	SCOPED(chronicle) chronicle = { { db_conn } };
	struct exchange *exchange = &chronicle.exchange;
	list_t *events = slurm_list_create(slurmdb_destroy_event_rec);

	chronicle_load(&chronicle, false, cond->node_list);
	VEC_FOREACH (period, &chronicle.periods)
		if (list_admits(cond->cluster_list, exchange->registry.cluster) &&
		    event_is_wanted(period, cond) && has_any_node(&chronicle, period->annal.name))
			exchange_append(exchange, events, export_event(exchange, period),
					slurmdb_destroy_event_rec);
	return exchange_return(exchange, events);
}

/* Reservations */

/* The part of its time for which a reservation stood as the annal has it. */
static slurmdb_reservation_rec_t outline_of(const struct period *period)
{
	const struct reservation *reservation = period->annal.reservation;
	bool is_first = period->first_id == period->annal.id;

	return (slurmdb_reservation_rec_t){
		.flags = reservation->flags,
		.id = period->first_id,
		.time_start = MAX(reservation->start_time, is_first ? 0 : period->annal.time),
		.time_end = MIN(reservation->end_time, period->end_time ?: reservation->end_time),
	};
}

static void add_usage(struct exchange *exchange, slurmdb_reservation_rec_t *rec, uint32_t cpus)
{
	SCOPED(tallies) tallies = { 0 };

	rec->tres_list = charges_new(exchange);
	tallies_gather(exchange, &tallies,
		       (spur_history_filter_t){ .reservations = rec->name,
						.start_time = rec->time_start,
						.end_time = rec->time_end });
	VEC_FOREACH (tally, &tallies)
		charges_add(exchange, rec->tres_list, (*tally)->tres);

	slurmdb_tres_rec_t *used = charges_find(exchange, rec->tres_list, TRES_CPU_ID);

	if (used && cpus) {
		used->count = cpus;
		rec->unused_wall = (double)(rec->time_end - rec->time_start) -
				   (double)used->alloc_secs / cpus;
	}
}

static void add_reservation(struct chronicle *chronicle, list_t *list, const struct period *period,
			    const slurmdb_reservation_cond_t *cond)
{
	struct exchange *exchange = &chronicle->exchange;
	const struct reservation *reservation = period->annal.reservation;
	slurmdb_reservation_rec_t outline = outline_of(period), *rec;

	if (outline.time_end <= outline.time_start ||
	    !meets_window(outline.time_start, outline.time_end, cond->time_start, cond->time_end) ||
	    (cond->flags && cond->flags != NO_VAL64 && !(cond->flags & outline.flags)) ||
	    !list_admits(cond->name_list, reservation->name) ||
	    !list_admits_number(cond->id_list, outline.id) ||
	    !has_any_node(chronicle, reservation->node_list) ||
	    !(rec = exchange_got(exchange, malloc(sizeof(*rec)))))
		return;
	*rec = outline;
	rec->cluster = exchange_strdup(exchange, exchange->registry.cluster);
	rec->comment = exchange_strdup(exchange, reservation->comment);
	rec->name = exchange_strdup(exchange, reservation->name);
	rec->nodes = exchange_strdup(exchange, reservation->node_list);
	rec->tres_str = cpus_text(exchange, period->annal.cpus);
	if (cond->with_usage)
		add_usage(exchange, rec, period->annal.cpus);
	exchange_append(exchange, list, rec, slurmdb_destroy_reservation_rec);
}

list_t *slurmdb_reservations_get(void *db_conn, slurmdb_reservation_cond_t *resv_cond)
{
	const slurmdb_reservation_cond_t *cond = resv_cond ?: &(slurmdb_reservation_cond_t){ 0 };
	SCOPED(chronicle) chronicle = { { db_conn } };
	list_t *list = slurm_list_create(slurmdb_destroy_reservation_rec);

	chronicle_load(&chronicle, true, cond->nodes);
	VEC_FOREACH (period, &chronicle.periods)
		if (period->annal.reservation &&
		    list_admits(cond->cluster_list, chronicle.exchange.registry.cluster))
			add_reservation(&chronicle, list, period, cond);
	return exchange_return(&chronicle.exchange, list);
}
