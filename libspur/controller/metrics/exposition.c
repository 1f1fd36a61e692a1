#include "controller/metrics/exposition.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "base/text.h"

static void begin(struct exposition *out, const char *suffix, const char *help, const char *type)
{
	snprintf(out->family, sizeof(out->family), "%s%s", out->prefix, suffix);
	buffer_printf(&out->text, "# HELP %s %s\n# TYPE %s %s\n", out->family, help, out->family,
		      type);
}

void exposition_gauge(struct exposition *out, const char *suffix, const char *help)
{
	begin(out, suffix, help, "gauge");
}

void exposition_counter(struct exposition *out, const char *suffix, const char *help)
{
	begin(out, suffix, help, "counter");
}

static void put_line_of_value(struct buffer *out, const char *line)
{
	SCOPED(buffer) printable = { 0 };

	text_put_escaped(&printable, line);
	for (const char *at = buffer_text(&printable); *at; at++) {
		if (*at == '"' || *at == '\\')
			buffer_putc(out, '\\');
		buffer_putc(out, *at);
	}
	out->failed |= printable.failed;
}

static void put_label(struct buffer *out, struct label_pair label)
{
	AUTO_FREE char *value = must_strdup(label.value);

	buffer_printf(out, "{%s=\"", label.name);
	for (char *rest = value; rest;) {
		put_line_of_value(out, strsep(&rest, "\n"));
		buffer_puts(out, rest ? "\\n" : "\"}");
	}
}

void exposition_sample(struct exposition *out, struct label_pair label, double value)
{
	buffer_puts(&out->text, out->family);
	if (label.name)
		put_label(&out->text, label);
	buffer_printf(&out->text, " %.15g\n", value);
}

void exposition_histogram(struct exposition *out, const char *suffix, const char *help,
			  const struct histogram *histogram)
{
	struct buffer *text = &out->text;
	uint64_t count = 0;

	begin(out, suffix, help, "histogram");
	for (size_t i = 0; i < HISTOGRAM_BOUND_COUNT; i++)
		buffer_printf(text, "%s_bucket{le=\"%g\"} %" PRIu64 "\n", out->family,
			      histogram_bounds_us[i] / 1e6, count += histogram->counts[i]);
	count += histogram->counts[HISTOGRAM_BOUND_COUNT];
	buffer_printf(text, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", out->family, count);
	buffer_printf(text, "%s_sum %.6f\n", out->family, (double)histogram->sum_us / 1e6);
	buffer_printf(text, "%s_count %" PRIu64 "\n", out->family, count);
}
