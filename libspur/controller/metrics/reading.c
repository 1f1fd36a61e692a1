#include "controller/metrics/reading.h"

#include "base/text.h"
#include "base/users.h"
#include "controller/holds.h"
#include "controller/parts.h"

static struct subject *add_subject(struct subjects *subjects, const char *name)
{
	struct subject *subject = MUST(VEC_PUSH(subjects));

	subject->name = must_strdup(name);
	return subject;
}

static void subjects_clear(struct subjects *subjects)
{
	VEC_FOREACH (subject, subjects)
		free(subject->name);
	vec_release(subjects);
}

void reading_clear(struct reading *reading)
{
	subjects_clear(&reading->nodes);
	subjects_clear(&reading->partitions);
	subjects_clear(&reading->users);
	subjects_clear(&reading->accounts);
	free(reading->state_folder);
}

void reading_take_jobs(struct reading *reading, const struct cluster *cluster)
{
	reading->cluster.jobs = cluster->census.all;
}

/* Nodes */

static enum node_class class_of(const struct cluster *cluster, const struct host *host)
{
	uint32_t state = host_state_word(cluster, host);

	if (state & (NODE_STATE_DRAIN | NODE_STATE_FAIL) &&
	    (state & NODE_STATE_BASE) != NODE_STATE_DOWN)
		return state & NODE_STATE_FAIL ? NODES_IN_ERROR :
		       host->holds.count       ? NODES_DRAINING :
						 NODES_DRAINED;
	switch (state & NODE_STATE_BASE) {
	case NODE_STATE_IDLE:
		return NODES_IDLE;
	case NODE_STATE_ALLOCATED:
		return NODES_ALLOCATED;
	case NODE_STATE_MIXED:
		return NODES_MIXED;
	case NODE_STATE_DOWN:
		return NODES_DOWN;
	default:
		return NODES_UNKNOWN;
	}
}

static void count_host(struct nodecount *count, const struct cluster *cluster,
		       const struct host *host)
{
	if (host_is_future(host))
		return;
	count->nodes[class_of(cluster, host)]++;
	count->total.cpus += host_cpus(host);
	count->total.memory_mb += host_memory_mb(host);
	count->allocated.cpus += host_busy_cpus(host);
	count->allocated.memory_mb += host->used[AMOUNT_MEMORY_MB];
	for (uint32_t slot = 0; slot < host->node.devices.count; slot++) {
		if (text_equal(host->node.devices.items[slot].name, "gpu")) {
			count->total.gpus += host->node.devices.items[slot].count;
			count->allocated.gpus += host->used[AMOUNT_DEVICES + slot];
		}
	}
}

void reading_take_nodes(struct reading *reading, const struct cluster *cluster)
{
	HOSTS_FOREACH (host, cluster) {
		if (host_is_future(host))
			continue;

		struct subject *node = add_subject(&reading->nodes, host->node.name);

		count_host(&reading->cluster.nodes, cluster, host);
		count_host(&node->nodes, cluster, host);
		node->cpu_load = host->session ? host->node.cpu_load : NO_VAL;
		node->free_memory_mb = host->session ? host->node.free_mem : NO_VAL64;
	}
}

void reading_take_partitions(struct reading *reading, const struct cluster *cluster)
{
	VEC_FOREACH (part, &cluster->parts) {
		struct subject *subject =
			add_subject(&reading->partitions, (*part)->partition.name);

		for (uint32_t i = 0; i < cluster->host_count; i++)
			if (bitmap_has((*part)->hosts, i))
				count_host(&subject->nodes, cluster, &cluster->hosts[i]);
		MAP_FOREACH (struct cohort, cohort, &cluster->census.cohorts)
			if (text_list_has(cohort->partition, subject->name))
				headcount_add(&subject->jobs, &cohort->count);
	}
}

void reading_take_scheduler(struct reading *reading, const struct cluster *cluster)
{
	reading->statistics = cluster->statistics;
	reading->statistics.by_message = reading->statistics.by_user = statistics_unset().by_user;
	reading->start_time = cluster->start_time;
	reading->state_folder = must_strdup(cluster->config->state_folder);
}

/* Users and accounts */

void reading_take_owners(struct reading *reading, const struct cluster *cluster)
{
	MAP_FOREACH (struct cohort, cohort, &cluster->census.cohorts) {
		VEC_MUST_ADD(&reading->users,
			     (struct subject){ .user_id = cohort->user_id, .jobs = cohort->count });
		if (*cohort->account)
			add_subject(&reading->accounts, cohort->account)->jobs = cohort->count;
	}
}

static int subject_compare(const void *left, const void *right)
{
	const struct subject *a = left, *b = right;

	return a->name ? strcmp(a->name, b->name) : COMPARE(a->user_id, b->user_id);
}

static void merge_alike(struct subjects *subjects)
{
	uint32_t kept = 0;

	VEC_SORT(subjects, subject_compare);
	VEC_FOREACH (subject, subjects) {
		if (kept > 0 && subject_compare(&subjects->items[kept - 1], subject) == 0) {
			headcount_add(&subjects->items[kept - 1].jobs, &subject->jobs);
			free(subject->name);
		} else {
			subjects->items[kept++] = *subject;
		}
	}
	subjects->count = kept;
}

void reading_merge_owners(struct reading *reading)
{
	merge_alike(&reading->users);
	VEC_FOREACH (user, &reading->users)
		user->name = MUST(user_name_of(user->user_id));
	merge_alike(&reading->users);
	merge_alike(&reading->accounts);
}
