#include "agent/pmi_wire.h"

#include <stdio.h>

#include "base/text.h"
#include "model/job_env.h"

enum { LENGTH_SIZE = 6 };

/* A value, which comes last, may have blanks in it. */
static ssize_t read_line(struct span bytes, struct buffer *fields)
{
	const char *end = memchr(bytes.data, '\n', MIN(bytes.size, PMI_LONGEST_MESSAGE));

	if (!end)
		return bytes.size < PMI_LONGEST_MESSAGE ? 0 : -1;
	for (const char *at = bytes.data; at < end; at++) {
		bool is_value = end - at > 6 && memcmp(at, "value=", 6) == 0;
		const char *stop = (is_value ? NULL : memchr(at, ' ', end - at)) ?: end;

		if (stop > at) {
			buffer_append(fields, at, stop - at);
			buffer_putc(fields, '\0');
		}
		at = stop;
	}
	return end - bytes.data + 1;
}

static ssize_t read_counted(struct span bytes, struct buffer *fields)
{
	char digits[LENGTH_SIZE + 1] = "";
	uint64_t length;

	if (bytes.size < LENGTH_SIZE)
		return 0;
	memcpy(digits, bytes.data, LENGTH_SIZE);

	const char *cursor = digits + strspn(digits, " ");

	if (!text_scan_number(&cursor, PMI_LONGEST_MESSAGE, &length) || cursor[strspn(cursor, " ")])
		return -1;
	if (bytes.size < LENGTH_SIZE + length)
		return 0;
	for (const char *at = bytes.data + LENGTH_SIZE, *end = at + length; at < end; at++) {
		bool doubled = *at == ';' && at + 1 < end && at[1] == ';';

		buffer_append(fields, *at == ';' && !doubled ? "" : at, 1);
		at += doubled;
	}
	return (ssize_t)(LENGTH_SIZE + length);
}

ssize_t pmi_wire_read(int version, struct span bytes, struct buffer *fields)
{
	if (bytes.size == 0)
		return 0;
	return version == 2 ? read_counted(bytes, fields) : read_line(bytes, fields);
}

void pmi_wire_write(int version, struct span fields, struct buffer *out)
{
	SCOPED(buffer) body = { 0 };

	VARIABLES_FOREACH (field, fields) {
		if (version != 2) {
			buffer_printf(&body, "%s%s", body.size ? " " : "", field);
			continue;
		}
		for (const char *at = field; *at; at++)
			buffer_repeat(&body, *at, *at == ';' ? 2 : 1);
		buffer_putc(&body, ';');
	}
	if (version == 2)
		buffer_printf(out, "%-*zu%s", LENGTH_SIZE, body.size, buffer_text(&body));
	else
		buffer_printf(out, "%s\n", buffer_text(&body));
	out->failed |= body.failed;
}

/* How many ranks from `first` on are on that node. */
static uint32_t count_on(const uint32_t *nodes, uint32_t first, uint32_t count, uint32_t node)
{
	uint32_t rank = first;

	while (rank < count && nodes[rank] == node)
		rank++;
	return rank - first;
}

/* A mapping that is too short is read again from its start, so one round of a cycle is enough. */
static uint32_t period_of(const uint32_t *nodes, uint32_t count)
{
	uint32_t period = count_on(nodes, 0, count, nodes[0]);

	while (period < count && nodes[period] != nodes[0])
		period++;
	for (uint32_t rank = period; rank < count; rank++)
		if (nodes[rank] != nodes[rank - period])
			return count;
	return period;
}

void pmi_put_mapping(struct buffer *out, const struct step *step)
{
	AUTO_FREE uint32_t *nodes = MUST_NEW_ARRAY(uint32_t, step_tasks(step));

	VEC_FOREACH (part, &step->parts)
		VEC_FOREACH (rank, &part->ranks)
			nodes[*rank] = part - step->parts.items;
	buffer_puts(out, "(vector");
	for (uint32_t rank = 0, count = period_of(nodes, step_tasks(step)); rank < count;) {
		uint32_t first = nodes[rank], each = count_on(nodes, rank, count, first), width = 0;

		for (; count_on(nodes, rank, count, first + width) == each; width++)
			rank += each;
		buffer_printf(out, ",(%u,%u,%u)", first, width, each);
	}
	buffer_putc(out, ')');
}
