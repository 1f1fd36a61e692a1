#include "common/columns_layout.h"

#include <ctype.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"

enum { DEFAULT_NAMED_WIDTH = 20 };

static void add_text(struct layout *layout, const char *text, size_t size)
{
	if (size)
		VEC_MUST_ADD(&layout->parts, (struct layout_part){ .text = { text, size } });
}

static void add_every_letter(struct layout *layout, const struct column_table *table)
{
	for (const char *letter = column_letters; *letter; letter++) {
		const struct column *column = columns_find_letter(table, *letter);

		if (!column || !*column->title)
			continue;
		add_text(layout, "|", layout->parts.count > 0);
		VEC_MUST_ADD(&layout->parts, (struct layout_part){ .column = column });
	}
}

/* Reads "[.][WIDTH]" at *cursor, and moves past it. */
static int scan_width(const char **cursor, struct layout_part *part)
{
	uint64_t width = 0;

	part->to_right = **cursor == '.';
	*cursor += part->to_right;
	if (isdigit((unsigned char)**cursor) && !text_scan_number(cursor, LAYOUT_MAX_WIDTH, &width))
		return cli_error("Invalid width %.*s: the most is %d",
				 (int)strspn(*cursor, "0123456789"), *cursor, LAYOUT_MAX_WIDTH);
	part->width = width;
	return 0;
}

/* Reads what follows a "%" at *cursor, and moves past it. */
static int scan_letter(struct layout *layout, const struct column_table *table, const char **cursor)
{
	struct layout_part part = { 0 };
	const char *start = *cursor;
	/* As in printf, "-" keeps a value to the left. It may stand on either side of the dot. */
	const char *after_minus = text_after(start, "-") ?: text_after(start, ".-");

	*cursor = after_minus ?: start;
	if (scan_width(cursor, &part) < 0)
		return -1;
	part.to_right &= !after_minus;
	part.column = columns_find_letter(table, **cursor);
	if (!part.column) {
		cli_error("Invalid %s format specification: %%%.*s", table->subject,
			  (int)(*cursor - start) + 1, start);
		return columns_offer_letters(table);
	}
	VEC_MUST_ADD(&layout->parts, part);
	++*cursor;
	return 0;
}

int layout_parse_letters(struct layout *layout, const struct column_table *table,
			 const char *format)
{
	if (strcasecmp(format, "%all") == 0) {
		add_every_letter(layout, table);
		return 0;
	}
	for (const char *percent; (percent = strchr(format, '%'));) {
		bool is_doubled = percent[1] == '%';

		add_text(layout, format, percent + is_doubled - format);
		format = percent + 1 + is_doubled;
		if (!is_doubled && scan_letter(layout, table, &format) < 0)
			return -1;
	}
	add_text(layout, format, strlen(format));
	return 0;
}

/* Adds the "NAME[:[.][WIDTH][SUFFIX]]" that runs from item to end. */
static int add_named(struct layout *layout, const struct column_table *table, const char *item,
		     const char *end)
{
	AUTO_FREE char *name = MUST(strndup(item, strcspn(item, ":,")));
	struct layout_part part = { columns_find_name(table, name), .width = DEFAULT_NAMED_WIDTH };
	const char *rest = item + strlen(name);

	if (!part.column || !part.column->title) {
		cli_error("Invalid %s format specification: %s", table->subject, name);
		return columns_offer_names(table, name);
	}
	if (*rest == ':') {
		rest++;
		if (scan_width(&rest, &part) < 0)
			return -1;
	}
	VEC_MUST_ADD(&layout->parts, part);
	add_text(layout, rest, end - rest);
	return 0;
}

int layout_parse_names(struct layout *layout, const struct column_table *table, const char *format)
{
	if (strcasecmp(format, "all") == 0) {
		add_every_letter(layout, table);
		return 0;
	}
	for (const char *end; *format; format = end + (*end == ',')) {
		end = strchrnul(format, ',');
		if (end > format && add_named(layout, table, format, end) < 0)
			return -1;
	}
	return 0;
}

void layout_clear(struct layout *layout)
{
	vec_release(&layout->parts);
}

bool layout_has(const struct layout *layout, unsigned traits)
{
	VEC_FOREACH (part, &layout->parts)
		if (part->column && (part->column->traits & traits))
			return true;
	return false;
}

/*
 * A value is written straight into the line, and then escaped, cut and padded where it lies.
 * In what follows, the value is all that `out` holds from `start` on.
 */

static bool value_is_plain(const struct buffer *out, size_t start)
{
	bool is_plain = true;

	for (size_t i = start; i < out->size; i++)
		is_plain &= out->data[i] >= ' ' && out->data[i] <= '~';
	return is_plain;
}

static void value_escape(struct buffer *out, size_t start)
{
	AUTO_FREE char *raw = MUST(strdup(out->data + start));

	buffer_resize(out, start);
	text_put_escaped(out, raw);
}

size_t value_trim(struct buffer *out, size_t start, size_t most)
{
	size_t length = 0, end = start;

	if (value_is_plain(out, start)) {
		length = MIN(out->size - start, most);
		end += length;
	} else {
		value_escape(out, start);
		for (; end < out->size; end++) {
			bool begins_character = (out->data[end] & 0xc0) != 0x80;

			if (begins_character && length == most)
				break;
			length += begins_character;
		}
	}
	buffer_resize(out, end);
	return length;
}

void value_place(struct buffer *out, size_t start, const struct layout_part *part,
		 bool may_truncate)
{
	size_t length =
		value_trim(out, start, may_truncate && part->width ? part->width : SIZE_MAX);
	size_t size = out->size - start;

	if (length >= part->width)
		return;

	size_t padding = part->width - length;

	buffer_repeat(out, ' ', padding);
	if (part->to_right && !out->failed) {
		memmove(out->data + start + padding, out->data + start, size);
		memset(out->data + start, ' ', padding);
	}
}

void layout_fit(struct layout *layout, unsigned traits, const void *row)
{
	VEC_FOREACH (part, &layout->parts) {
		if (!part->width || !(part->column->traits & traits))
			continue;

		SCOPED(buffer) value = { 0 };

		part->column->put(&value, row, part->column);

		size_t length = value_trim(&value, 0, SIZE_MAX);

		part->width = MAX(part->width, length);
	}
}

void layout_put_titles(struct buffer *out, const struct layout *layout)
{
	VEC_FOREACH (part, &layout->parts) {
		size_t start = out->size;

		if (part->column) {
			buffer_puts(out, part->column->title);
			value_place(out, start, part, !layout->never_truncates);
		} else {
			buffer_append(out, part->text.data, part->text.size);
		}
	}
	buffer_putc(out, '\n');
}

void layout_put_row(struct buffer *out, const struct layout *layout, const void *row)
{
	VEC_FOREACH (part, &layout->parts) {
		const struct column *column = part->column;
		size_t start = out->size;

		if (column) {
			bool overflows = part->to_right && (column->traits & COLUMN_WHOLE);

			column->put(out, row, column);
			value_place(out, start, part, !layout->never_truncates && !overflows);
		} else {
			buffer_append(out, part->text.data, part->text.size);
		}
	}
	buffer_putc(out, '\n');
}
