#include "controller/history/bearers.h"

void bearers_init(struct bearers *bearers, const struct numbers *ids)
{
	VEC_FOREACH (id, ids)
		VEC_MUST_ADD(bearers, (struct bearer){ *id });
}

void bearers_clear(struct bearers *bearers)
{
	vec_release(bearers);
}

static int compare_with_bearer(const void *id, const void *bearer)
{
	return COMPARE(*(const uint32_t *)id, ((const struct bearer *)bearer)->id);
}

static struct bearer *find(const struct bearers *bearers, uint32_t id)
{
	if (bearers->count == 0)
		return NULL;
	return bsearch(&id, bearers->items, bearers->count, sizeof(struct bearer),
		       compare_with_bearer);
}

void bearers_note(struct bearers *bearers, uint32_t id, uint64_t arrival)
{
	struct bearer *bearer = find(bearers, id);

	if (bearer)
		bearer->arrival = MAX(bearer->arrival, arrival);
}

bool bearers_supersede(const struct bearers *bearers, const struct past_run *run)
{
	const struct bearer *own = find(bearers, run->job_id);
	const struct bearer *array = find(bearers, run->task.array_id);

	return (own || array) && (!own || own->arrival > run->arrival) &&
	       (!array || array->arrival > run->arrival);
}
