/* What Slurm's library exports without declaring, and bindings use along with slurmdb_jobs_get. */
#include <inttypes.h>
#include <slurm/spur_compat.h>

#include "api/result.h"
#include "base/text.h"
#include "model/history_filter.h"

static int add_selected(list_t *list, const struct run_selector *selector, uint32_t task)
{
	slurm_selected_step_t *selected = malloc(sizeof(*selected));

	if (!selected)
		return FAIL(ENOMEM);
	*selected = (slurm_selected_step_t){
		NULL, task, NO_VAL, { 0, selector->id, NO_VAL, selector->step_id }
	};
	slurm_list_append(list, selected);
	return 0;
}

int slurm_addto_step_list(list_t *list, char *names)
{
	SCOPED(strings) items = { 0 };
	struct error err;

	if (!list)
		return FAIL_NULL();
	if (strings_split(&items, names, ",\"'") < 0)
		return FAIL(ENOMEM);
	VEC_FOREACH (item, &items) {
		SCOPED(run_selector) selector = run_selector_unset();

		if (run_selector_parse(&selector, *item, &err) < 0)
			return error_publish(&err);
		if (indexes_count(&selector.tasks) > 1)
			return FAIL_SAYING(ESLURM_INVALID_JOB_ID, "%.100s names several tasks",
					   *item);
		if (add_selected(list, &selector,
				 selector.tasks.count ? indexes_first(&selector.tasks) : NO_VAL) <
		    0)
			return -1;
	}
	return (int)items.count;
}

/* Reads the next "ID=COUNT" of a list, and moves past it. */
static bool scan_tres(const char **cursor, uint64_t *id, uint64_t *count)
{
	*cursor += strspn(*cursor, ",");
	if (!text_scan_number(cursor, INT32_MAX, id) || **cursor != '=')
		return false;
	++*cursor;
	return text_scan_number(cursor, UINT64_MAX, count);
}

uint64_t slurmdb_find_tres_count_in_string(char *text, int wanted)
{
	uint64_t id, count;

	for (const char *rest = text_or(text, ""); scan_tres(&rest, &id, &count);)
		if ((int)id == wanted)
			return count;
	return INFINITE64;
}

char *slurmdb_ave_tres_usage(char *text, int tasks)
{
	struct buffer means = { 0 };
	uint64_t id, count;

	for (const char *rest = text_or(text, ""); tasks > 0 && scan_tres(&rest, &id, &count);)
		buffer_printf(&means, "%s%" PRIu64 "=%" PRIu64, means.size ? "," : "", id,
			      count / tasks);
	return means.data ? buffer_take_text(&means) : NULL;
}
