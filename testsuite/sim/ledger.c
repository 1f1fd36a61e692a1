#include "base/text.h"
#include "rig.h"

/* What the runs on one node add up to. */
struct sums {
	uint32_t jobs, exclusive_jobs;
	uint64_t memory_mb;
	struct bitmap *cpus;
	uint64_t *devices;
};

static void sums_clear(struct sums *sums)
{
	free(sums->cpus);
	free(sums->devices);
}

static void add_cpus(struct sums *sums, const struct job *job, const struct share *share)
{
	SCOPED(indexes) ids = { 0 };
	struct error err;

	assert_int_equal(indexes_parse(&ids, share->cpu_ids, &err), 0);
	assert_int_equal(indexes_count(&ids), share->cpus);
	assert_true(share->cpus >= share->tasks * GIVEN_OR(job->needs->cpus_per_task, 1));
	INDEXES_FOREACH (id, &ids) {
		if (id >= sums->cpus->size || bitmap_has(sums->cpus, id))
			fail_msg("job %u has CPU %u of %s, which is not free", job->id, id,
				 share->node);
		bitmap_set(sums->cpus, id, true);
	}
	sums->jobs++;
	sums->exclusive_jobs += job->needs->shared == JOB_SHARED_NONE;
}

static void add_share(struct sums *sums, const struct job *job, const struct share *share)
{
	sums->memory_mb += share->memory_mb;
	VEC_FOREACH (grant, &share->grants)
		sums->devices[grant->slot] += grant->count;
	/* A job that was suspended has lent out its CPUs, and is resumed whoever has them. */
	if (!job->run->suspend_time && !job->run->shares_cpus)
		add_cpus(sums, job, share);
}

static void check_host(const struct cluster *cluster, const struct host *host)
{
	const struct node *node = &host->node;
	SCOPED(sums) sums = { .cpus = bitmap_new(node->cpus),
			      .devices = MUST_NEW_ARRAY(uint64_t, node->devices.count) };

	MAP_FOREACH (struct job, job, &cluster->jobs)
		if (job_holds_nodes(job))
			VEC_FOREACH (share, &job->run->shares)
				if (!share->released && text_equal(share->node, node->name))
					add_share(&sums, job, share);
	assert_in_range(sums.memory_mb, 0, node->real_memory);
	assert_true(sums.exclusive_jobs == 0 || sums.jobs == 1);
	assert_int_equal(sums.memory_mb, host->used[AMOUNT_MEMORY_MB]);
	for (uint32_t slot = 0; slot < node->devices.count; slot++) {
		assert_in_range(sums.devices[slot], 0, node->devices.items[slot].count);
		assert_int_equal(sums.devices[slot], host->used[AMOUNT_DEVICES + slot]);
	}
}

static void check_licenses(const struct cluster *cluster)
{
	SCOPED(tres_list) used = { 0 };
	struct error err;

	MAP_FOREACH (struct job, job, &cluster->jobs)
		if (job_holds_nodes(job))
			assert_int_equal(tres_list_parse(&used, job->needs->licenses, &err), 0);
	VEC_FOREACH (license, &used.all)
		assert_in_range(license->count, 0,
				tres_list_count(&cluster->config->licenses, license->name));
}

static void check_census(const struct cluster *cluster)
{
	struct headcount walked = { 0 }, summed = { 0 };

	MAP_FOREACH (struct job, job, &cluster->jobs) {
		bool is_completing = job_state(job) & JOB_COMPLETING;

		walked.jobs[is_completing ? CENSUS_COMPLETING : job_state(job) & JOB_STATE_BASE] +=
			job_task_count(job);
		if (!is_completing && job->phase != PHASE_RUNNING)
			continue;
		VEC_FOREACH (share, &job->run->shares) {
			walked.allocated.cpus += share->cpus;
			walked.allocated.memory_mb += share->memory_mb;
			VEC_FOREACH (grant, &share->grants)
				walked.allocated.gpus +=
					text_equal(grant->name, "gpu") ? grant->count : 0;
		}
	}
	MAP_FOREACH (struct cohort, cohort, &cluster->census.cohorts)
		headcount_add(&summed, &cohort->count);
	assert_memory_equal(&walked, &cluster->census.all, sizeof(walked));
	assert_memory_equal(&walked, &summed, sizeof(walked));
}

void ledger_check(const struct cluster *cluster)
{
	for (uint32_t i = 0; i < cluster->host_count; i++)
		check_host(cluster, &cluster->hosts[i]);
	check_licenses(cluster);
	check_census(cluster);
}
