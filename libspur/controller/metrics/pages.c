#include "controller/metrics/pages.h"

#include <sys/statvfs.h>

#include "base/text.h"

#define MIB ((double)(1 << 20))

/* A family with a sample for each subject: the sum of some of its counters, times a scale. */
struct gauge {
	const char *suffix, *help;
	size_t offset, count;
	double scale;
};

/* clang-format off */
#define SUM(suffix, member, help) \
	{ suffix, help, offsetof(struct subject, member), \
	  SIZEOF_MEMBER(struct subject, member) / sizeof(uint64_t), 1 }
#define BYTES(suffix, member, help) { suffix, help, offsetof(struct subject, member), 1, MIB }
/* clang-format on */

static const struct gauge job_gauges[] = {
	SUM("", jobs.jobs, "Jobs that the controller lists, counting each task of an array."),
	SUM("_pending", jobs.jobs[JOB_PENDING], "Jobs that wait."),
	SUM("_running", jobs.jobs[JOB_RUNNING], "Jobs that run."),
	SUM("_completing", jobs.jobs[CENSUS_COMPLETING],
	    "Jobs that their nodes are clearing away."),
	SUM("_completed", jobs.jobs[JOB_COMPLETE], "Listed jobs that succeeded."),
	SUM("_failed", jobs.jobs[JOB_FAILED], "Listed jobs that failed."),
	SUM("_cancelled", jobs.jobs[JOB_CANCELLED], "Listed jobs that were cancelled."),
	SUM("_timeout", jobs.jobs[JOB_TIMEOUT], "Listed jobs that reached their time limit."),
	SUM("_node_fail", jobs.jobs[JOB_NODE_FAIL], "Listed jobs that lost a node."),
	SUM("_preempted", jobs.jobs[JOB_PREEMPTED], "Listed jobs that preemption ended."),
	SUM("_suspended", jobs.jobs[JOB_SUSPENDED], "Jobs that are suspended."),
	SUM("_deadline", jobs.jobs[JOB_DEADLINE], "Listed jobs that missed their deadline."),
	SUM("_out_of_memory", jobs.jobs[JOB_OOM], "Listed jobs that ran out of memory."),
	SUM("_cpus_alloc", jobs.allocated.cpus, "CPUs of running and completing jobs."),
	BYTES("_memory_alloc_bytes", jobs.allocated.memory_mb,
	      "Memory of running and completing jobs."),
	SUM("_gpus_alloc", jobs.allocated.gpus, "GPUs of running and completing jobs."),
	{ NULL },
};

static const struct gauge node_gauges[] = {
	SUM("", nodes.nodes, "Nodes."),
	SUM("_idle", nodes.nodes[NODES_IDLE], "Nodes with no job."),
	SUM("_alloc", nodes.nodes[NODES_ALLOCATED], "Nodes that are full."),
	SUM("_mixed", nodes.nodes[NODES_MIXED], "Nodes that are partly in use."),
	SUM("_down", nodes.nodes[NODES_DOWN], "Nodes that are down."),
	SUM("_drain", nodes.nodes[NODES_DRAINED], "Nodes that take no jobs, and have none."),
	SUM("_draining", nodes.nodes[NODES_DRAINING], "Nodes that take no jobs, and have some."),
	SUM("_error", nodes.nodes[NODES_IN_ERROR], "Nodes that are marked as failing."),
	SUM("_unknown", nodes.nodes[NODES_UNKNOWN], "Nodes whose agent has not registered."),
	SUM("_suspended", nodes.nodes[NODES_SUSPENDED], "Nodes that are powered down."),
	{ NULL },
};

static const struct gauge capacity_gauges[] = {
	SUM("_cpus", nodes.total.cpus, "CPUs that jobs may use."),
	SUM("_cpus_alloc", nodes.allocated.cpus, "CPUs that jobs hold."),
	BYTES("_memory_bytes", nodes.total.memory_mb, "Memory that jobs may use."),
	BYTES("_memory_alloc_bytes", nodes.allocated.memory_mb, "Memory that jobs hold."),
	SUM("_gpus", nodes.total.gpus, "GPUs that jobs may use."),
	SUM("_gpus_alloc", nodes.allocated.gpus, "GPUs that jobs hold."),
	{ NULL },
};

static double gauge_read(const struct gauge *gauge, const struct subject *subject)
{
	const uint64_t *counters = (const uint64_t *)((const char *)subject + gauge->offset);
	uint64_t sum = 0;

	for (size_t i = 0; i < gauge->count; i++)
		sum += counters[i];
	return (double)sum * gauge->scale;
}

static void write_gauges(struct exposition *out, const char *prefix, const struct gauge *gauges,
			 const char *label, const struct subjects *subjects)
{
	out->prefix = prefix;
	for (const struct gauge *gauge = gauges; gauge->suffix; gauge++) {
		exposition_gauge(out, gauge->suffix, gauge->help);
		VEC_FOREACH (subject, subjects)
			exposition_sample(out, (struct label_pair){ label, subject->name },
					  gauge_read(gauge, subject));
	}
}

static void write_jobs(struct exposition *out, struct reading *reading)
{
	write_gauges(out, "spur_jobs", job_gauges, NULL,
		     &(struct subjects){ &reading->cluster, 1 });
}

/* A node whose agent is away has no samples here, rather than stale ones. */
static void write_reports(struct exposition *out, const struct subjects *nodes)
{
	out->prefix = "spur_node";
	exposition_gauge(out, "_cpu_load", "The load average over five minutes.");
	VEC_FOREACH (node, nodes)
		if (node->cpu_load != NO_VAL)
			exposition_sample(out, (struct label_pair){ "node", node->name },
					  node->cpu_load / 100.0);
	exposition_gauge(out, "_free_memory_bytes", "Memory that the kernel calls free.");
	VEC_FOREACH (node, nodes)
		if (node->free_memory_mb != NO_VAL64)
			exposition_sample(out, (struct label_pair){ "node", node->name },
					  (double)node->free_memory_mb * MIB);
}

static void write_nodes(struct exposition *out, struct reading *reading)
{
	struct subjects cluster = { &reading->cluster, 1 };

	write_gauges(out, "spur_nodes", node_gauges, NULL, &cluster);
	write_gauges(out, "spur_nodes", capacity_gauges, NULL, &cluster);
	write_gauges(out, "spur_node", capacity_gauges, "node", &reading->nodes);
	write_reports(out, &reading->nodes);
}

static void write_partitions(struct exposition *out, struct reading *reading)
{
	write_gauges(out, "spur_partition_jobs", job_gauges, "partition", &reading->partitions);
	write_gauges(out, "spur_partition_nodes", node_gauges, "partition", &reading->partitions);
	write_gauges(out, "spur_partition", capacity_gauges, "partition", &reading->partitions);
}

static void write_owners(struct exposition *out, struct reading *reading)
{
	reading_merge_owners(reading);
	write_gauges(out, "spur_user_jobs", job_gauges, "user", &reading->users);
	write_gauges(out, "spur_account_jobs", job_gauges, "account", &reading->accounts);
}

static void write_gauge(struct exposition *out, const char *suffix, const char *help, double value)
{
	exposition_gauge(out, suffix, help);
	exposition_sample(out, NO_LABEL, value);
}

static void write_counters(struct exposition *out, const struct reading *reading)
{
	const struct statistics *counts = &reading->statistics;
	const struct {
		const char *suffix, *help;
		uint64_t value;
	} counters[] = {
		{ "_jobs_submitted_total", "Jobs and tasks submitted.", counts->jobs_submitted },
		{ "_jobs_started_total", "Jobs started.", counts->jobs_started },
		{ "_jobs_backfilled_total", "Jobs that backfill started.",
		  counts->bf_backfilled_jobs },
		{ "_jobs_completed_total", "Jobs that succeeded.", counts->jobs_completed },
		{ "_jobs_cancelled_total", "Jobs that were cancelled.", counts->jobs_canceled },
		{ "_jobs_failed_total", "Jobs that ended otherwise.", counts->jobs_failed },
		{ "_commit_failures_total", "Commits that the store refused.",
		  reading->timings.failed_commits },
	};

	ARRAY_FOREACH (counter, counters) {
		exposition_counter(out, counter->suffix, counter->help);
		exposition_sample(out, NO_LABEL, (double)counter->value);
	}
}

static void write_state_disk(struct exposition *out, const char *folder)
{
	struct statvfs disk;

	if (statvfs(folder, &disk) < 0)
		return;
	out->prefix = "spur_state_disk";
	write_gauge(out, "_size_bytes", "The size of the file system of StateSaveLocation.",
		    (double)disk.f_blocks * (double)disk.f_frsize);
	write_gauge(out, "_free_bytes", "The room on it for a user other than root.",
		    (double)disk.f_bavail * (double)disk.f_frsize);
}

static void write_scheduler(struct exposition *out, struct reading *reading)
{
	const struct timings *timings = &reading->timings;

	out->prefix = "spur_scheduler";
	exposition_histogram(out, "_cycle_duration_seconds", "A pass of the main scheduler.",
			     &timings->cycle);
	exposition_histogram(out, "_backfill_duration_seconds",
			     "The slices of one cycle of backfill.", &timings->backfill);
	exposition_histogram(out, "_commit_duration_seconds", "Writing and syncing one batch.",
			     &timings->commit);
	exposition_histogram(out, "_request_duration_seconds",
			     "From handling a request to answering it, with its commit.",
			     &timings->request);
	write_counters(out, reading);
	write_gauge(out, "_start_time_seconds", "When the controller last loaded its store.",
		    (double)reading->start_time);
	write_state_disk(out, reading->state_folder);
}

static const struct metrics_page pages[] = {
	{ "/metrics", reading_take_jobs, write_jobs },
	{ "/metrics/jobs", reading_take_jobs, write_jobs },
	{ "/metrics/nodes", reading_take_nodes, write_nodes },
	{ "/metrics/partitions", reading_take_partitions, write_partitions },
	{ "/metrics/scheduler", reading_take_scheduler, write_scheduler },
	{ "/metrics/jobs-users-accts", reading_take_owners, write_owners, true },
};

const struct metrics_page *metrics_page_find(const char *path)
{
	ARRAY_FOREACH (page, pages)
		if (text_equal(page->path, path))
			return page;
	return NULL;
}
