/* What tasks have used: a total, a mean or an extreme, and where the extreme was. */
#include "base/text.h"
#include "base/times.h"
#include "sacct/stint_row.h"

static uint64_t total_of(const spur_usage_t *usage, unsigned traits)
{
	if (traits & OF_CPU)
		return (usage->user_us + usage->system_us) / 1000;
	if (traits & OF_MEMORY)
		return usage->peak_sum_kb * KIB;
	return traits & OF_READS ? usage->read_bytes : usage->written_bytes;
}

/* Only memory is measured task by task, so another extreme is known only of a lone task. */
bool usage_measure(const spur_stint_t *stint, unsigned traits, uint64_t *value)
{
	if (!stint->usage)
		return false;
	*value = total_of(stint->usage, traits);
	if (traits & AS_MEAN)
		*value /= MAX(stint->tasks, 1);
	if (traits & OF_MEMORY && traits & AS_MOST)
		*value = stint->usage->peak_kb * KIB;
	else if (traits & (AS_MOST | AS_LEAST))
		return stint->tasks == 1;
	return true;
}

static void put_measure(struct buffer *out, const struct stint_row *row, unsigned traits,
			uint64_t value, char disk_unit)
{
	if (traits & AT_NODE)
		buffer_puts(out, text_or(row->stint.peak_node, ""));
	else if (traits & AT_TASK)
		decimal_put(out, row->stint.usage->peak_task);
	else if (traits & OF_CPU)
		duration_put(out, (int64_t)(value / 1000));
	else if (traits & OF_MEMORY || disk_unit)
		size_put(out, row->sheet, value, (char)(traits & OF_MEMORY ? 'K' : disk_unit));
	else
		decimal_put(out, value);
}

void put_usage(struct buffer *out, const void *data, const struct column *column)
{
	const struct stint_row *row = data;
	uint64_t value;

	if (usage_measure(&row->stint, column->traits, &value))
		put_measure(out, row, column->traits, value, 'M');
}

void put_usage_list(struct buffer *out, const void *data, const struct column *column)
{
	static const struct {
		const char *name;
		unsigned measure;
	} items[] = {
		{ "cpu", OF_CPU },
		{ "fs/disk", OF_READS },
		{ "fs/disk", OF_WRITES },
		{ "mem", OF_MEMORY },
	};
	const struct stint_row *row = data;
	size_t start = out->size;
	uint64_t value;

	ARRAY_FOREACH (item, items) {
		unsigned traits = (column->traits & ~(OF_INTAKE | OF_WRITES)) | item->measure;

		if (!(column->traits & item->measure) ||
		    !usage_measure(&row->stint, traits, &value))
			continue;
		buffer_printf(out, "%s%s=", out->size > start ? "," : "", item->name);
		put_measure(out, row, traits, value, 0);
	}
}

void put_cpu_used(struct buffer *out, const void *data, const struct column *column)
{
	const spur_usage_t *usage = ((const struct stint_row *)data)->stint.usage ?:
					    &(spur_usage_t){ 0 };
	uint64_t ms = ((column->traits & IN_USER_MODE ? usage->user_us : 0) +
		       (column->traits & IN_KERNEL ? usage->system_us : 0)) /
		      1000;

	if (ms == 0 || ms / 1000 >= HOUR_S)
		duration_put(out, (int64_t)(ms / 1000));
	else
		buffer_printf(out, "%02d:%02d.%03d", (int)(ms / 60000), (int)(ms / 1000 % 60),
			      (int)(ms % 1000));
}
