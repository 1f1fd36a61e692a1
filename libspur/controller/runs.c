#include "controller/runs.h"

#include "base/text.h"
#include "controller/accounts.h"
#include "controller/parts.h"
#include "controller/scheduler.h"
#include "controller/steps.h"
#include "controller/venue.h"

/* From holds to a run */

static void add_grants(struct share *share, const struct hold *hold)
{
	for (uint32_t slot = 0; slot < hold->host->node.devices.count; slot++) {
		const struct device *device = &hold->host->node.devices.items[slot];
		uint64_t count = hold->amounts[AMOUNT_DEVICES + slot];

		if (count > 0)
			VEC_MUST_ADD(&share->grants,
				     (struct grant){ slot, count, must_strdup(device->name),
						     must_strdup(device->type), device->index });
	}
}

static struct share share_of(const struct hold *hold)
{
	struct buffer cpu_ids = { 0 };

	indexes_put(&cpu_ids, &hold->cpu_ids, false);

	struct share share = {
		.node = must_strdup(hold->host->node.name),
		.tasks = hold->tasks,
		.cpus = hold_cpus(hold),
		.cpu_ids = MUST(buffer_take_text(&cpu_ids)),
		.memory_mb = hold->amounts[AMOUNT_MEMORY_MB],
		.exclusive = hold->amounts[AMOUNT_WHOLE_NODES],
	};

	add_grants(&share, hold);
	return share;
}

void run_begin(struct cluster *cluster, struct job *job, struct placement *placement,
	       uint32_t priority)
{
	const struct venue *venue = placement->venue;
	time_t eligible_time = job_eligible_time(job);
	struct holds *holds = entry_of(job)->holds = MUST_NEW(struct holds);
	struct run *run = job->run = MUST_NEW(struct run);

	*run = (struct run){
		.partition = must_strdup(venue->part->partition.name),
		.reservation = must_strdup(job->needs->reservation),
		.nodes = placement_nodes(placement),
		.time_limit = placement->time_limit,
		.priority = priority,
		.pn_min_memory = venue_memory(venue),
		.start_time = cluster->now,
		.shares_cpus = venue->jobs_per_cpu > 1,
		.sole_user = venue->sole_user,
		.is_borrowed = placement->is_borrowed,
		.eligible_time = eligible_time,
	};

	const struct assoc *assoc = job_charge(cluster, job).assoc;

	run->assoc_id = assoc ? assoc->id : 0;
	run->tres = MUST_NEW(struct amounts);
	run->billing = placement_tres(run->tres, cluster, placement, job->needs);
	*holds = TAKE(placement->holds);
	VEC_FOREACH (hold, holds)
		hold_take(*hold, job);
	for (uint32_t i = 0; i < placement->node_count; i++)
		VEC_MUST_ADD(&run->shares, share_of(holds->items[i]));
}

/* From a run to holds */

/* The node's devices may have been configured anew since. Returns -1 if this one is gone. */
static ssize_t find_slot(const struct host *host, const char *name, const char *type,
			 uint32_t index)
{
	VEC_FOREACH (device, &host->node.devices)
		if (text_equal(device->name, name) && text_equal(device->type, type) &&
		    device->index == index)
			return device - host->node.devices.items;
	return -1;
}

static void add_amount(struct hold *hold, ssize_t slot, uint64_t count)
{
	if (slot >= 0)
		hold->amounts[AMOUNT_DEVICES + slot] += count;
}

static struct hold *hold_for(struct cluster *cluster, const struct job *job, struct host *host)
{
	const struct run *run = job->run;
	struct hold *hold = hold_new(host);
	bool has_end = job->phase != PHASE_SUSPENDED && run->time_limit != INFINITE;

	hold->part = part_find(cluster, run->partition);
	hold->user_id = job->needs->user_id;
	hold->start_time = run->start_time;
	hold->end_time = has_end ? run_limit_time(run) : window_end(cluster->now, INFINITE);
	return hold;
}

static struct hold *hold_share(struct cluster *cluster, struct job *job, const struct share *share)
{
	struct host *host = share->released ? NULL : host_find(cluster, share->node);
	struct error ignored;

	if (!host)
		return NULL;

	struct hold *hold = hold_for(cluster, job, host);

	hold->tasks = share->tasks;
	hold->amounts[AMOUNT_MEMORY_MB] = share->memory_mb;
	VEC_FOREACH (grant, &share->grants)
		add_amount(hold, find_slot(host, grant->name, grant->type, grant->index),
			   grant->count);
	if (job->phase != PHASE_SUSPENDED) {
		hold->amounts[AMOUNT_JOBS] = 1;
		hold->amounts[AMOUNT_WHOLE_NODES] = share->exclusive;
		hold->amounts[AMOUNT_SOLE_USERS] = job->run->sole_user;
		hold->amounts[job->run->shares_cpus ? AMOUNT_SHARED_CPUS : AMOUNT_CPUS] =
			share->cpus;
		indexes_parse(&hold->cpu_ids, text_or(share->cpu_ids, ""), &ignored);
	}
	hold_take(hold, job);
	return hold;
}

static struct hold *hold_licenses(struct cluster *cluster, struct job *job)
{
	struct hold *hold = hold_for(cluster, job, cluster->license_pool);
	SCOPED(tres_list) licenses = { 0 };
	struct error ignored;

	tres_list_parse(&licenses, job->needs->licenses, &ignored);
	VEC_FOREACH (license, &licenses.all)
		add_amount(hold, find_slot(hold->host, license->name, NULL, NO_VAL),
			   license->count);
	hold_take(hold, job);
	return hold;
}

void run_renew_holds(struct cluster *cluster, struct job *job)
{
	run_drop_holds(cluster, job);

	struct holds *holds = entry_of(job)->holds = MUST_NEW(struct holds);

	VEC_FOREACH (share, &job->run->shares)
		VEC_MUST_ADD(holds, hold_share(cluster, job, share));
	if (!text_is_empty(job->needs->licenses))
		VEC_MUST_ADD(holds, hold_licenses(cluster, job));
}

void run_drop_holds(struct cluster *cluster, struct job *job)
{
	AUTO_FREE struct holds *holds = TAKE(entry_of(job)->holds);

	if (holds)
		holds_clear(holds);
	scheduler_wake(cluster, true);
}

/* Letting go */

static int compare_with_share(const void *node, const void *share)
{
	return hostname_compare(node, ((const struct share *)share)->node);
}

ssize_t run_find_share(const struct run *run, const char *node)
{
	const struct share *share = bsearch(node, run->shares.items, run->shares.count,
					    sizeof(*share), compare_with_share);

	return share ? share - run->shares.items : -1;
}

void run_release_share(struct cluster *cluster, struct job *job, uint32_t share)
{
	steps_lose_share(cluster, job, share);

	struct hold *hold = TAKE(entry_of(job)->holds->items[share]);

	if (hold)
		hold->host->last_busy = cluster->now;
	hold_free(hold);
	job->run->shares.items[share].released = true;
	scheduler_wake(cluster, true);
}

bool run_is_released(const struct run *run)
{
	/* From the last, since nodes tend to answer in the order that they were told. */
	for (size_t i = run->shares.count; i-- > 0;)
		if (!run->shares.items[i].released)
			return false;
	return true;
}

/* Telling the nodes */

static void add_devices(struct launch *launch, const struct host *host, const struct share *share)
{
	VEC_FOREACH (grant, &share->grants) {
		ssize_t slot = host ? find_slot(host, grant->name, grant->type, grant->index) : -1;
		struct device device = device_unset();

		if (slot >= 0)
			must_succeed(record_merge(&device_record, &device,
						  &host->node.devices.items[slot]));
		VEC_MUST_ADD(&launch->devices, device);
	}
}

struct host *run_host(const struct job *job, uint32_t share)
{
	const struct hold *hold = entry_of(job)->holds->items[share];

	return hold ? hold->host : NULL;
}

/* A node that runs nothing for the job but steps needs only its own share, and the first. */
static bool needs_every_share(const struct cluster *cluster, uint32_t share)
{
	const struct hook_settings *hooks = &cluster->config->hooks;

	return share == 0 || hooks->prolog.count > 0 || hooks->epilog.count > 0;
}

struct launch *run_describe(const struct cluster *cluster, const struct job *job, uint32_t share)
{
	struct launch *launch = MUST(record_new(&launch_record));
	struct job told = *job;
	struct run run = *job->run;
	struct share pair[] = { run.shares.items[0], run.shares.items[share] };

	told.run = &run;
	launch->share = share;
	/* Or a job on N nodes would cost N times N. */
	if (!needs_every_share(cluster, share)) {
		run.shares.items = pair;
		run.shares.count = ARRAY_SIZE(pair);
		launch->share = 1;
	}
	launch->job = MUST(record_copy(&job_record, &told));
	launch->needs = MUST(record_copy(&job_needs_record, job->needs));
	launch->details = MUST(record_copy(&job_details_record, job->details));
	add_devices(launch, run_host(job, share), &pair[1]);
	return launch;
}

void run_launch(struct cluster *cluster, struct job *job, uint32_t share)
{
	const struct host *host = run_host(job, share);

	job->run->shares.items[share].epoch = host->epoch;
	effects_notify(&cluster->effects, host->session, &msg_launch,
		       run_describe(cluster, job, share));
}

void run_order(struct cluster *cluster, const struct job *job, struct order order)
{
	order.run = run_id_of(job);
	VEC_FOREACH (hold, entry_of(job)->holds)
		if (*hold && (*hold)->host->session)
			effects_order(&cluster->effects, (*hold)->host->session, &order);
}

struct order run_stop_order(const struct job *job)
{
	return (struct order){ run_id_of(job), ORDER_STOP,
			       .cause = job->outcome == JOB_PENDING ? JOB_REQUEUE : job->outcome };
}

struct order run_warning_order(const struct job *job)
{
	uint16_t flags = GIVEN_OR(job->details->warn_flags, 0) & (KILL_JOB_BATCH | KILL_FULL_JOB);

	return (struct order){ .kind = ORDER_SIGNAL,
			       .signal = job->details->warn_signal,
			       .flags = flags ? flags : KILL_STEPS_ONLY };
}
