#include "controller/step_cpus.h"

#include "base/text.h"
#include "controller/runs.h"

static void remove_ids(struct indexes *set, const char *text)
{
	SCOPED(indexes) ids = { 0 };
	SCOPED(indexes) removed = { 0 };
	struct error ignored;

	indexes_parse(&ids, text_or(text, ""), &ignored);
	must_succeed(indexes_split(set, &ids, &removed));
}

static void remove_taken(struct indexes *spare, struct step_list others, uint32_t share)
{
	VEC_FOREACH (other, &others)
		VEC_FOREACH (part, &(*other)->parts)
			if (part->share == share && !part->ended &&
			    step_is_exclusive((*other)->needs))
				remove_ids(spare, part->cpu_ids);
}

/* The first thread of every core goes before the second of any, if the stride is a core's. */
static char *pick(const struct indexes *spare, uint32_t count, uint32_t stride)
{
	SCOPED(numbers) picked = { 0 };
	SCOPED(indexes) set = { 0 };
	struct buffer text = { 0 };

	for (uint32_t thread = 0; thread < stride; thread++)
		INDEXES_FOREACH (id, spare)
			if (id % stride == thread && picked.count < count)
				VEC_MUST_ADD(&picked, id);
	numbers_sort_unique(&picked);
	VEC_FOREACH (id, &picked)
		must_succeed(indexes_append(&set, *id));
	indexes_put(&text, &set, false);
	return MUST(buffer_take_text(&text));
}

void step_choose_cpus(const struct cluster *cluster, const struct job *job, struct step *step)
{
	if (!contain_places_tasks(&cluster->config->contain))
		return;
	VEC_FOREACH (part, &step->parts) {
		uint32_t per_core = host_cpus_per_core(run_host(job, part->share));
		bool spreads = step_threads_per_core(step->needs, job->needs) == 1;
		SCOPED(indexes) spare = { 0 };
		struct error ignored;

		indexes_parse(&spare, text_or(job->run->shares.items[part->share].cpu_ids, ""),
			      &ignored);
		if (step_is_exclusive(step->needs))
			remove_taken(&spare, steps_of(cluster, job->id), part->share);
		part->cpu_ids = pick(&spare, part->cpus, spreads ? per_core : 1);
	}
}
