#include "model/label.h"

#include <stdio.h>
#include <string.h>

#include "base/cleanup.h"

void label_finish(struct labeller *labeller, struct buffer *out)
{
	if (TAKE(labeller->in_line))
		buffer_putc(out, '\n');
}

void label_put(struct labeller *labeller, struct buffer *out, uint32_t rank, struct span output)
{
	char label[16];

	snprintf(label, sizeof(label), "%*u: ", snprintf(NULL, 0, "%u", labeller->tasks - 1), rank);
	if (EXCHANGE(labeller->last_rank, rank) != rank)
		label_finish(labeller, out);
	for (size_t done = 0, length; done < output.size; done += length) {
		const char *line = output.data + done,
			   *end = memchr(line, '\n', output.size - done);

		length = end ? (size_t)(end - line) + 1 : output.size - done;
		if (!EXCHANGE(labeller->in_line, !end))
			buffer_puts(out, label);
		buffer_append(out, line, length);
	}
}
