#include "controller/requests/reservation_nodes.h"

#include "base/text.h"
#include "controller/bookings.h"
#include "controller/parts.h"

#define MAY_OVERLAP (RESERVE_FLAG_OVERLAP | RESERVE_FLAG_MAINT)

/* The caller owns each result: the nodes that other reservations, or jobs, keep from this one. */

static struct bitmap *booked_hosts(const struct cluster *cluster,
				   const struct reservation *reservation)
{
	struct bitmap *hosts = bitmap_new(cluster->host_count);

	VEC_FOREACH (booking, &cluster->bookings) {
		const struct reservation *other = &(*booking)->reservation;

		if (!text_equal(other->name, reservation->name) &&
		    !((other->flags | reservation->flags) & MAY_OVERLAP) &&
		    reservations_coincide(reservation, other))
			bitmap_add(hosts, (*booking)->hosts);
	}
	return hosts;
}

static struct bitmap *busy_hosts(const struct cluster *cluster,
				 const struct reservation *reservation)
{
	struct bitmap *hosts = bitmap_new(cluster->host_count);

	HOSTS_FOREACH (host, cluster)
		HEAP_FOREACH (struct hold, hold, &host->holds)
			if (hold->end_time > reservation->start_time &&
			    !hold->job->run->stop_time &&
			    !text_equal(hold->job->run->reservation, reservation->name))
				bitmap_set(hosts, host->index, true);
	return hosts;
}

static struct bitmap *eligible_hosts(const struct cluster *cluster,
				     const struct reservation *reservation, struct error *err)
{
	const struct part *part = reservation->partition ?
					  part_find(cluster, reservation->partition) :
					  part_default(cluster);
	SCOPED(constraint) constraint = { 0 };

	if (!part) {
		error_code(err, ESLURM_DEFAULT_PARTITION_NOT_SET);
		return NULL;
	}
	if (reservation->features &&
	    constraint_parse(&constraint, cluster, reservation->features, err) < 0)
		return NULL;
	if (constraint.choices.count > 1 || constraint.quotas.count > 0) {
		error_set(err, ESLURM_NOT_SUPPORTED,
			  "a reservation's features take no brackets or counts");
		return NULL;
	}

	struct bitmap *hosts = bitmap_copy(part->hosts);

	VEC_FOREACH (choice, &constraint.choices)
		bitmap_keep(hosts, *choice);
	return hosts;
}

static void take_from(struct bitmap *chosen, const struct bitmap *open,
		      const struct bitmap *preferred, uint32_t *left)
{
	BITMAP_FOREACH (i, preferred) {
		if (*left > 0 && bitmap_has(open, i) && !bitmap_has(chosen, i)) {
			bitmap_set(chosen, i, true);
			--*left;
		}
	}
}

/* Keeps what it has, then takes idle nodes, and busy ones only if it may ignore their jobs. */
static struct bitmap *choose_count(const struct cluster *cluster,
				   const struct reservation *reservation,
				   const struct bitmap *present, uint32_t count, struct error *err)
{
	AUTO(bitmap) open = eligible_hosts(cluster, reservation, err);
	AUTO(bitmap) booked = booked_hosts(cluster, reservation);
	AUTO(bitmap) busy = busy_hosts(cluster, reservation);
	AUTO(bitmap) idle = bitmap_copy(cluster->hosts_in_service);
	AUTO(bitmap) chosen = bitmap_new(cluster->host_count);

	if (!open)
		return NULL;
	bitmap_subtract(open, booked);
	bitmap_subtract(idle, busy);
	take_from(chosen, present, present, &count);
	take_from(chosen, open, idle, &count);
	if (reservation->flags & RESERVE_FLAG_IGN_JOBS)
		take_from(chosen, open, cluster->hosts_in_service, &count);
	if (count == 0)
		return TAKE(chosen);
	error_set(err, ESLURM_NODES_BUSY, "%u too few nodes are free at that time", count);
	return NULL;
}

static struct bitmap *choose(const struct cluster *cluster, struct reservation *reservation,
			     const struct reservation *changes, const struct bitmap *present,
			     struct error *err)
{
	bool wants_all = changes->node_list && strcasecmp(changes->node_list, "ALL") == 0;

	if (text_is_empty(changes->node_list) && !GIVEN(changes->node_cnt))
		return bitmap_copy(present);
	reservation->flags &= ~(RESERVE_FLAG_SPEC_NODES | RESERVE_FLAG_ALL_NODES);
	if (wants_all && (reservation->partition || (reservation->flags & RESERVE_FLAG_PART_NODES)))
		return eligible_hosts(cluster, reservation, err);

	AUTO(bitmap) named = hosts_amend(cluster, present, text_or(changes->node_list, NULL), err);

	if (named && GIVEN(changes->node_cnt))
		return choose_count(cluster, reservation, named, changes->node_cnt, err);
	reservation->flags |= RESERVE_FLAG_SPEC_NODES | (wants_all ? RESERVE_FLAG_ALL_NODES : 0);
	return TAKE(named);
}

int reservation_choose_nodes(const struct cluster *cluster, struct reservation *reservation,
			     const struct reservation *changes, struct error *err)
{
	AUTO(bitmap) present = hosts_parse_known(cluster, reservation->node_list);
	AUTO(bitmap) hosts = choose(cluster, reservation, changes, present, err);
	AUTO(bitmap) booked = booked_hosts(cluster, reservation);
	AUTO(bitmap) busy = busy_hosts(cluster, reservation);

	if (!hosts)
		return -1;
	if (bitmap_count(hosts) == 0)
		return error_set(err, ESLURM_INVALID_NODE_NAME,
				 "a reservation needs Nodes or NodeCnt");
	if (bitmap_overlaps(hosts, booked))
		return error_code(err, ESLURM_RESERVATION_OVERLAP);
	if (!changes->start_time)
		bitmap_subtract(busy, present);
	if (!(reservation->flags & RESERVE_FLAG_IGN_JOBS) && bitmap_overlaps(hosts, busy))
		return error_set(
			err, ESLURM_NODES_BUSY,
			"jobs may still be on those nodes then; Flags=IGNORE_JOBS takes them all the same");
	free(EXCHANGE(reservation->node_list, hosts_format(cluster, hosts)));
	return 0;
}
