#include "controller/holds.h"

void host_summarise(struct host *host)
{
	host->summary->open_cpus = host_cpus(host) - MIN(host_cpus(host), host->used[AMOUNT_CPUS]);
	host->summary->is_idle = host->holds.count == 0;
}

void host_init_holds(struct host *host)
{
	host->holds = host->planned_holds = SET_OF(struct hold, place);
	host->used = MUST_NEW_ARRAY(uint64_t, host_amount_count(host));
	host->cpu_use = MUST_NEW_ARRAY(uint16_t, host->node.cpus);
	host_summarise(host);
}

void host_destroy_holds(struct host *host)
{
	heap_clear(&host->holds);
	heap_clear(&host->planned_holds);
	free(host->used);
	free(host->cpu_use);
}

struct hold *hold_new(struct host *host)
{
	struct hold *hold =
		must_calloc(1, sizeof(*hold) + host_amount_count(host) * sizeof(uint64_t));

	hold->host = host;
	return hold;
}

uint32_t hold_cpus(const struct hold *hold)
{
	return hold->amounts[AMOUNT_CPUS] + hold->amounts[AMOUNT_SHARED_CPUS];
}

/* Holds come in whole cores wherever cores are the unit, so taking ids in order keeps them whole.
 */
static void choose_cpus(struct hold *hold)
{
	const struct host *host = hold->host;
	uint32_t cpus = host_cpus(host), left = MIN(hold_cpus(hold), cpus);
	AUTO(bitmap) chosen = bitmap_new(cpus);

	for (uint32_t use = 0; left > 0; use++) {
		for (uint32_t id = 0; id < cpus && left > 0; id++) {
			if (host->cpu_use[id] == use) {
				bitmap_set(chosen, id, true);
				left--;
			}
		}
	}
	BITMAP_FOREACH (id, chosen)
		must_succeed(indexes_append(&hold->cpu_ids, id));
}

static void count_use(const struct hold *hold, int sign)
{
	struct host *host = hold->host;

	for (size_t i = 0; i < host_amount_count(host); i++)
		host->used[i] += sign * hold->amounts[i];
	INDEXES_FOREACH (id, &hold->cpu_ids)
		if (id < host->node.cpus)
			host->cpu_use[id] += sign;
}

void hold_take(struct hold *hold, struct job *job)
{
	if (hold->cpu_ids.count == 0)
		choose_cpus(hold);
	hold->job = job;
	count_use(hold, +1);
	heap_put(&hold->host->holds, hold);
	host_summarise(hold->host);
}

void hold_plan(struct hold *hold)
{
	heap_put(&hold->host->planned_holds, hold);
}

void hold_free(struct hold *hold)
{
	if (!hold)
		return;
	if (hold->job)
		count_use(hold, -1);
	heap_remove(hold->job ? &hold->host->holds : &hold->host->planned_holds, hold);
	host_summarise(hold->host);
	indexes_clear(&hold->cpu_ids);
	free(hold);
}

void holds_clear(struct holds *holds)
{
	VEC_FOREACH (hold, holds)
		hold_free(*hold);
	vec_release(holds);
}

time_t hold_expected_end(const struct hold *hold, time_t now)
{
	return MAX(hold->end_time, now + 1);
}

static bool overlaps(const struct hold *hold, const struct window *window)
{
	if (hold->job)
		return hold_expected_end(hold, window->now) > window->start_time;
	return window->with_plans && hold->start_time < window->end_time &&
	       hold->end_time > window->start_time;
}

static void add_holds(const struct heap *holds, const struct window *instant, uint64_t *sum)
{
	HEAP_FOREACH (struct hold, hold, holds)
		if (overlaps(hold, instant))
			for (size_t i = 0; i < host_amount_count(hold->host); i++)
				sum[i] += hold->amounts[i];
}

static void use_at(const struct host *host, const struct window *window, time_t when, uint64_t *sum)
{
	struct window instant = { window->now, when, when + 1, window->with_plans };
	size_t size = host_amount_count(host) * sizeof(*sum);

	if (when <= window->now) {
		memcpy(sum, host->used, size);
	} else {
		memset(sum, 0, size);
		add_holds(&host->holds, &instant, sum);
	}
	if (window->with_plans)
		add_holds(&host->planned_holds, &instant, sum);
}

/* Use rises only where a plan begins, so those moments and the first are all that matter. */
void host_peak_use(const struct host *host, const struct window *window, uint64_t *peak)
{
	size_t count = host_amount_count(host);
	uint64_t later[count];

	use_at(host, window, window->start_time, peak);
	if (!window->with_plans)
		return;
	HEAP_FOREACH (struct hold, plan, &host->planned_holds) {
		if (plan->start_time <= window->start_time || plan->start_time >= window->end_time)
			continue;
		use_at(host, window, plan->start_time, later);
		for (size_t i = 0; i < count; i++)
			peak[i] = MAX(peak[i], later[i]);
	}
}

bool host_has_other_users(const struct host *host, const struct window *window, uint32_t user_id)
{
	const struct heap *sets[] = { &host->holds, &host->planned_holds };

	ARRAY_FOREACH (set, sets)
		HEAP_FOREACH (struct hold, hold, *set)
			if (hold->user_id != user_id && overlaps(hold, window))
				return true;
	return false;
}

uint32_t host_cpus_of_part(const struct host *host, const struct window *window,
			   const struct part *part)
{
	const struct heap *sets[] = { &host->holds, &host->planned_holds };
	uint32_t cpus = 0;

	ARRAY_FOREACH (set, sets)
		HEAP_FOREACH (struct hold, hold, *set)
			if (hold->part == part && overlaps(hold, window))
				cpus += hold_cpus(hold);
	return cpus;
}

uint32_t host_busy_cpus(const struct host *host)
{
	return MIN(host_cpus(host), host->used[AMOUNT_CPUS] + host->used[AMOUNT_SHARED_CPUS]);
}
