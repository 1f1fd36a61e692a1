#include "controller/obstacles.h"

#include "controller/bookings.h"
#include "controller/parts.h"

uint32_t venue_nodes_if_idle(const struct cluster *cluster, const struct demand *demand,
			     const struct venue *venue, const struct job *job,
			     const struct bitmap *hosts)
{
	SCOPED(placement) placement = { 0 };
	struct trial trial = { cluster, demand, venue, hosts, .as_if_idle = true };

	return placement_try(&placement, &trial, job) ? placement.node_count : 0;
}

uint32_t venue_estimate_nodes(const struct cluster *cluster, const struct demand *demand,
			      const struct venue *venue, const struct job *job)
{
	/* The partition's limits make a job wait. Only the hardware makes it impossible. */
	struct venue unbounded = *venue;

	unbounded.max_nodes = MAX(venue->max_nodes, demand->min_nodes);
	unbounded.most_memory_mb = 0;
	return venue_nodes_if_idle(cluster, demand, &unbounded, job, NULL);
}

static bool clears_reservations(const struct cluster *cluster, const struct demand *demand,
				const struct venue *venue, const struct job *job)
{
	struct window window = { cluster->now, cluster->now,
				 window_end(cluster->now, venue->time_min) };
	AUTO(bitmap) hosts = bitmap_copy(cluster->hosts_in_service);

	return bookings_restrict(cluster, demand, &window, hosts) &&
	       venue_nodes_if_idle(cluster, demand, venue, job, hosts);
}

static struct obstacle venue_obstacle(const struct cluster *cluster, const struct demand *demand,
				      const struct venue *venue, const struct job *job)
{
	if (venue->obstacle)
		return (struct obstacle){ venue->obstacle, NULL };
	if (clears_reservations(cluster, demand, venue, job))
		return (struct obstacle){ 0 };
	if (!venue_nodes_if_idle(cluster, demand, venue, job, NULL))
		return (struct obstacle){
			WAIT_NODE_NOT_AVAIL,
			"ReqNodeNotAvail, Requested node configuration is not available"
		};
	if (!venue_nodes_if_idle(cluster, demand, venue, job, cluster->hosts_in_service))
		return (struct obstacle){
			WAIT_NODE_NOT_AVAIL,
			"ReqNodeNotAvail, Nodes required for job are DOWN or DRAINED"
		};
	if (demand->booking)
		return (struct obstacle){ WAIT_RESERVATION, NULL };
	return (struct obstacle){ WAIT_NODE_NOT_AVAIL,
				  bookings_have_maintenance(cluster) ?
					  "ReqNodeNotAvail, Reserved for maintenance" :
					  "ReqNodeNotAvail, May be reserved for other job" };
}

struct obstacle line_obstacle(const struct cluster *cluster, struct line *line)
{
	const struct demand *demand = line_demand(cluster, line);
	struct obstacle first = { demand->obstacle, NULL };

	VEC_FOREACH (venue, &demand->venues) {
		struct obstacle obstacle =
			venue_obstacle(cluster, demand, venue, heap_first(&line->waiting));

		if (!obstacle.reason)
			return obstacle;
		if (!first.reason)
			first = obstacle;
	}
	return first;
}

int demand_explain_misfit(const struct cluster *cluster, const struct demand *demand,
			  struct error *err)
{
	const int code = ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE;
	const struct venue *venue = demand->venues.items;
	AUTO(bitmap) hosts = venue_hosts(demand, venue);
	uint64_t cpus =
		MAX((uint64_t)venue->cpus_per_task * demand->least_tasks, venue->cpus_per_node);
	uint64_t memory_mb = venue->memory_mb *
			     (venue->memory_basis == MEMORY_PER_CPU ? MIN(cpus, NO_VAL16) : 1);
	uint64_t most_cpus = 0, most_memory_mb = 0;

	BITMAP_FOREACH (i, hosts) {
		most_cpus = MAX(most_cpus, host_cpus(&cluster->hosts[i]));
		most_memory_mb = MAX(most_memory_mb, host_memory_mb(&cluster->hosts[i]));
	}
	if (demand->required && !bitmap_covers(hosts, demand->required))
		return error_set(
			err, code,
			"a required node is outside the partition %s, the constraint or the reservation",
			venue->part->partition.name);
	if (bitmap_count(hosts) < demand->min_nodes)
		return error_set(
			err, code,
			"the job needs %u nodes, and %u in the partition %s are open to it",
			demand->min_nodes, bitmap_count(hosts), venue->part->partition.name);
	if (cpus > most_cpus)
		return error_set_as_slurm(err, code, "CPU count per node can not be satisfied");
	if (memory_mb > most_memory_mb)
		return error_set_as_slurm(err, code, "Memory specification can not be satisfied");
	return error_set(
		err, code,
		"the nodes of the partition %s have too few CPUs, GPUs or other resources for the job",
		venue->part->partition.name);
}
