#include "common/job_ids.h"

#include "base/cleanup.h"
#include "base/indexes.h"
#include "base/text.h"
#include "common/cli.h"

void bracketed_list_split(struct strings *items, const char *list)
{
	bool bracketed = false;

	for (const char *end = list;; end++) {
		if (*end == '[' || *end == ']')
			bracketed = *end == '[';
		if (*end && (*end != ',' || bracketed))
			continue;
		must_succeed(strings_add_part(items, list, end - list));
		if (!*end)
			return;
		list = end + 1;
	}
}

bool job_id_is_valid(const char *text)
{
	SCOPED(indexes) tasks = { 0 };
	struct error err;
	uint64_t id;

	if (!text_scan_number(&text, MAX_FED_JOB_ID, &id) || id == 0)
		return false;
	if (!*text || text_equal(text, "_*"))
		return true;
	return *text == '_' && indexes_parse(&tasks, text + 1, &err) == 0 && tasks.count > 0;
}

int job_numbers_read(struct numbers *ids, char *const *lists, int count)
{
	SCOPED(strings) items = { 0 };

	for (int i = 0; i < count; i++)
		bracketed_list_split(&items, lists[i]);
	VEC_FOREACH (item, &items) {
		uint64_t id;

		if (!text_to_number(*item, NO_VAL - 1, &id) || id == 0)
			return cli_error("\"%s\" is not the id of a job or of a whole array",
					 *item);
		must_succeed(numbers_add(ids, id));
	}
	return 0;
}

void job_id_put(struct buffer *out, const slurm_job_info_t *job)
{
	const char *tasks = job->array_task_str;

	if (tasks)
		buffer_printf(out, "%u_[%.*s]", job->array_job_id, (int)strcspn(tasks, "%"), tasks);
	else if (job->array_job_id)
		buffer_printf(out, "%u_%u", job->array_job_id, job->array_task_id);
	else
		buffer_printf(out, "%u", job->job_id);
}

void job_ids_add(struct strings *ids, const slurm_job_info_t *job)
{
	SCOPED(buffer) id = { 0 };

	job_id_put(&id, job);
	VEC_MUST_ADD(ids, MUST(buffer_take_text(&id)));
}

static const struct {
	const char *name;
	uint32_t number;
} special_steps[] = {
	{ "batch", SLURM_BATCH_SCRIPT },
	{ "extern", SLURM_EXTERN_CONT },
	{ "interactive", SLURM_INTERACTIVE_STEP },
};

void step_number_put(struct buffer *out, uint32_t number)
{
	ARRAY_FOREACH (step, special_steps) {
		if (step->number == number) {
			buffer_puts(out, step->name);
			return;
		}
	}
	buffer_printf(out, "%u", number);
}

static bool step_number_parse(const char *text, uint64_t *number)
{
	ARRAY_FOREACH (step, special_steps) {
		*number = step->number;
		if (text_equal(text, step->name))
			return true;
	}
	return text_to_number(text, SLURM_MAX_NORMAL_STEP_ID, number);
}

char *step_name_split(const char *name, uint32_t *number)
{
	const char *dot = strchrnul(name, '.');
	AUTO_FREE char *job = MUST(strndup(name, dot - name));
	uint64_t step = NO_VAL;

	if (!job_id_is_valid(job) || (*dot && !step_number_parse(dot + 1, &step)))
		return NULL;
	*number = step;
	return TAKE(job);
}
