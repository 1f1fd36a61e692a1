#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char size_units[] = "MGTP";

char *text_format(const char *format, ...)
{
	struct buffer text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&text, format, arguments);
	va_end(arguments);
	return buffer_take_text(&text);
}

bool text_equal(const char *a, const char *b)
{
	return strcmp(a ? a : "", b ? b : "") == 0;
}

const char *text_after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *text_after_nocase(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncasecmp(text, prefix, length) == 0 ? text + length : NULL;
}

static bool next_item(const char **list, struct span *item)
{
	if (text_is_empty(*list))
		return false;
	*item = (struct span){ *list, strcspn(*list, ",") };
	*list += item->size + ((*list)[item->size] == ',');
	return true;
}

static bool list_has_span(const char *list, struct span wanted)
{
	for (struct span item; next_item(&list, &item);)
		if (item.size == wanted.size && memcmp(item.data, wanted.data, item.size) == 0)
			return true;
	return false;
}

bool text_list_has(const char *list, const char *item)
{
	return item && list_has_span(list, (struct span){ item, strlen(item) });
}

bool text_lists_meet(const char *a, const char *b)
{
	for (struct span item; next_item(&a, &item);)
		if (list_has_span(b, item))
			return true;
	return false;
}

bool text_scan_number(const char **cursor, uint64_t max, uint64_t *number)
{
	const char *digit = *cursor;
	uint64_t value = 0;

	for (; *digit >= '0' && *digit <= '9'; digit++)
		if (__builtin_mul_overflow(value, 10, &value) ||
		    __builtin_add_overflow(value, *digit - '0', &value))
			return false;
	if (digit == *cursor || value > max)
		return false;
	*cursor = digit;
	*number = value;
	return true;
}

bool text_to_number(const char *text, uint64_t max, uint64_t *number)
{
	uint64_t value;

	if (!text_scan_number(&text, max, &value) || *text)
		return false;
	*number = value;
	return true;
}

bool text_to_megabytes(const char *text, uint64_t *megabytes)
{
	/* Far above any machine, and far below the flag bits that Slurm keeps in a size. */
	const uint64_t largest = UINT64_C(1) << 50;
	uint64_t number;

	if (!text_scan_number(&text, largest, &number))
		return false;

	int letter = *text ? toupper((unsigned char)*text++) : 'M';
	const char *unit = strchr(size_units, letter);

	if ((!unit && letter != 'K') || (*text && strcasecmp(text, "B") != 0))
		return false;
	if (unit && number > largest >> (10 * (unit - size_units)))
		return false;
	*megabytes = unit ? number << (10 * (unit - size_units)) : howmany(number, 1024);
	return true;
}

void text_put_megabytes(struct buffer *out, uint64_t megabytes)
{
	const char *unit = size_units;

	for (; megabytes && megabytes % 1024 == 0 && unit[1]; unit++)
		megabytes /= 1024;
	buffer_printf(out, "%" PRIu64 "%.*s", megabytes, megabytes != 0, unit);
}

/* The length of the UTF-8 character at text, or 0 if it is a control or malformed. */
static size_t printable_length(const unsigned char *text)
{
	if (text[0] < 0x80)
		return text[0] >= ' ' && text[0] != 0x7f;
	/* C2 80 to C2 9F are the C1 controls, which some terminals obey. */
	if (text[0] < 0xc2 || text[0] > 0xf4 || (text[0] == 0xc2 && text[1] < 0xa0) ||
	    (text[0] == 0xe0 && text[1] < 0xa0) || (text[0] == 0xf0 && text[1] < 0x90) ||
	    (text[0] == 0xed && text[1] >= 0xa0) || (text[0] == 0xf4 && text[1] >= 0x90))
		return 0;

	size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;

	for (size_t i = 1; i < length; i++)
		if ((text[i] & 0xc0) != 0x80)
			return 0;
	return length;
}

void text_put_escaped(struct buffer *out, const char *text)
{
	for (const unsigned char *at = (const unsigned char *)text; *at;) {
		size_t plain = 0;

		for (size_t length; (length = printable_length(at + plain));)
			plain += length;
		buffer_append(out, at, plain);
		at += plain;
		if (*at)
			buffer_printf(out, "\\x%02x", *at++);
	}
}

enum { LONGEST_WORD = 64 };

/* Levenshtein's, ignoring case. */
static size_t edit_distance(const char *a, const char *b, size_t b_length)
{
	size_t row[LONGEST_WORD + 1];

	for (size_t j = 0; j <= b_length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= b_length; j++) {
			size_t changed = diagonal + (strncasecmp(a, &b[j - 1], 1) != 0);

			diagonal = row[j];
			row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[b_length];
}

void spelling_offer(struct spelling *spelling, const char *candidate)
{
	size_t length = strlen(spelling->word);

	if (length > LONGEST_WORD)
		return;

	size_t distance = edit_distance(candidate, spelling->word, length);

	if (distance <= 1 + length / 4 && (!spelling->best || distance < spelling->distance)) {
		spelling->best = candidate;
		spelling->distance = distance;
	}
}
