#include "base/hostlist.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/vec.h"

#define SEPARATORS ", \t\r\n"

/* Any number of this many digits fits in 64 bits, and so does the next. */
enum { MOST_DIGITS = 18 };
#define LARGEST_NUMBER UINT64_C(999999999999999999)

struct hostlist {
	struct strings names;
	uint32_t shifted; /* how many at the front are gone, and NULL */
};

/* "08-11", whose numbers are padded with zeros to the width of the first. */
struct range {
	uint64_t first, last;
	int width;
};

static int padded_length(uint64_t number, int width)
{
	int digits = 1;

	while (number /= 10)
		digits++;
	return MAX(digits, width);
}

/* Leaves *cursor at the comma or bracket that ends the range. */
static bool range_scan(const char **cursor, struct range *range)
{
	const char *start = *cursor;

	if (!text_scan_number(cursor, LARGEST_NUMBER, &range->first))
		return false;
	range->width = (int)MIN(*cursor - start, HOSTLIST_LONGEST_NAME + 1);
	range->last = range->first;
	if (**cursor == '-') {
		++*cursor;
		if (!text_scan_number(cursor, LARGEST_NUMBER, &range->last))
			return false;
	}
	return range->first <= range->last && (**cursor == ',' || **cursor == ']');
}

/* What some text expands to. */
struct extent {
	uint64_t hosts;
	size_t longest_name;
};

static uint64_t capped(uint64_t hosts)
{
	return MIN(hosts, HOSTLIST_MOST_HOSTS + 1);
}

static bool measure_brackets(const char **cursor, struct extent *extent)
{
	struct extent own = { 0 };
	struct range range;

	while (*(*cursor)++ != ']') {
		if (!range_scan(cursor, &range))
			return false;
		own.hosts = capped(own.hosts + range.last - range.first + 1);
		own.longest_name =
			MAX(own.longest_name, (size_t)padded_length(range.last, range.width));
	}
	extent->hosts = capped(extent->hosts * own.hosts);
	extent->longest_name += own.longest_name;
	return true;
}

/* A word is a name that may hold brackets. Leaves *cursor at its end. */
static bool measure_word(const char **cursor, struct extent *extent)
{
	*extent = (struct extent){ .hosts = 1 };
	for (;;) {
		size_t plain = strcspn(*cursor, SEPARATORS "[]");

		extent->longest_name += plain;
		*cursor += plain;
		if (**cursor != '[')
			return **cursor != ']';
		if (!measure_brackets(cursor, extent))
			return false;
	}
}

static int check_expression(const char *text, struct error *err)
{
	uint64_t hosts = 0;

	while (*(text += strspn(text, SEPARATORS))) {
		const char *word = text;
		struct extent extent;

		if (!measure_word(&text, &extent))
			return error_set(err, EINVAL,
					 "\"%.80s\" is not a host list: brackets hold numbers and "
					 "rising ranges, as in n[1-3,7]",
					 word);
		if (extent.longest_name > HOSTLIST_LONGEST_NAME)
			return error_set(err, EINVAL,
					 "the host name \"%.40s...\" has more than %d characters",
					 word, HOSTLIST_LONGEST_NAME);
		hosts += extent.hosts;
		if (hosts > HOSTLIST_MOST_HOSTS)
			return error_set(err, EINVAL,
					 "\"%.80s\" makes a list of more than %d hosts", word,
					 HOSTLIST_MOST_HOSTS);
	}
	return 0;
}

/*
 * Adds each name that continues name[0..length) as the rest of a checked word says.
 * Returns the end of the word, or NULL if out of memory.
 */
static const char *expand_word(struct strings *names, char *name, size_t length, const char *rest)
{
	size_t plain = strcspn(rest, SEPARATORS "[");

	memcpy(name + length, rest, plain);
	length += plain;
	rest += plain;
	if (*rest != '[')
		return strings_add_part(names, name, length) == 0 ? rest : NULL;

	const char *after = strchr(rest, ']') + 1, *end = NULL;

	for (struct range range; *rest++ != ']' && range_scan(&rest, &range);) {
		for (uint64_t number = range.first; number <= range.last; number++) {
			int digits = snprintf(name + length, HOSTLIST_LONGEST_NAME + 1 - length,
					      "%0*" PRIu64, range.width, number);

			end = expand_word(names, name, length + (size_t)digits, after);
			if (!end)
				return NULL;
		}
	}
	return end;
}

int hostlist_append(struct hostlist *hosts, const char *text, struct error *err)
{
	uint32_t count_before = hosts->names.count;
	char name[HOSTLIST_LONGEST_NAME + 1];

	text = text_or(text, "");
	if (check_expression(text, err) < 0)
		return -1;
	while (text && *(text += strspn(text, SEPARATORS)))
		text = expand_word(&hosts->names, name, 0, text);
	if (text)
		return 0;
	while (hosts->names.count > count_before)
		free(hosts->names.items[--hosts->names.count]);
	return error_code(err, ENOMEM);
}

int hostlist_append_name(struct hostlist *hosts, const char *name)
{
	return strings_add(&hosts->names, name);
}

struct hostlist *hostlist_parse(const char *text, struct error *err)
{
	AUTO(hostlist) hosts = calloc(1, sizeof(*hosts));

	if (!hosts) {
		error_code(err, ENOMEM);
		return NULL;
	}
	return hostlist_append(hosts, text, err) == 0 ? TAKE(hosts) : NULL;
}

void hostlist_free(struct hostlist *hosts)
{
	if (hosts)
		strings_clear(&hosts->names);
	free(hosts);
}

size_t hostlist_count(const struct hostlist *hosts)
{
	return hosts->names.count - hosts->shifted;
}

const char *hostlist_at(const struct hostlist *hosts, size_t index)
{
	return index < hostlist_count(hosts) ? hosts->names.items[hosts->shifted + index] : NULL;
}

ssize_t hostlist_find(const struct hostlist *hosts, const char *name)
{
	for (size_t i = 0; i < hostlist_count(hosts); i++)
		if (strcmp(hostlist_at(hosts, i), name) == 0)
			return (ssize_t)i;
	return -1;
}

char *hostlist_shift(struct hostlist *hosts)
{
	return hostlist_count(hosts) ? TAKE(hosts->names.items[hosts->shifted++]) : NULL;
}

static size_t count_digits(const char *text)
{
	size_t count = 0;

	while (isdigit((unsigned char)text[count]))
		count++;
	return count;
}

/* Digits come before all else, so that gpu1 and gpu2 are not parted by gpu-big1. */
static int character_rank(unsigned char character)
{
	return !character || isdigit(character) ? character : character + UINT8_MAX;
}

int hostname_compare(const char *a, const char *b)
{
	for (;;) {
		size_t a_digits = count_digits(a), b_digits = count_digits(b);

		if (a_digits && b_digits && a_digits != b_digits)
			return COMPARE(a_digits, b_digits);
		for (size_t left = MAX(a_digits, 1); left > 0; left--, a++, b++)
			if (*a != *b || !*a)
				return COMPARE(character_rank(*a), character_rank(*b));
	}
}

static int compare_names(const void *a, const void *b)
{
	return hostname_compare(*(char *const *)a, *(char *const *)b);
}

void hostlist_sort(struct hostlist *hosts)
{
	if (hostlist_count(hosts) > 1)
		qsort(hosts->names.items + hosts->shifted, hostlist_count(hosts), sizeof(char *),
		      compare_names);
}

bool hostlist_sorted_has(const struct hostlist *hosts, const char *name)
{
	for (size_t low = 0, high = hostlist_count(hosts); low < high;) {
		size_t middle = low + (high - low) / 2;
		int order = hostname_compare(name, hostlist_at(hosts, middle));

		if (order == 0)
			return true;
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return false;
}

void hostlist_sort_unique(struct hostlist *hosts)
{
	char **names = hosts->names.items;
	uint32_t kept = 0;

	hostlist_sort(hosts);
	for (char *name; (name = hostlist_shift(hosts));) {
		if (kept > 0 && strcmp(name, names[kept - 1]) == 0)
			free(name);
		else
			names[kept++] = name;
	}
	hosts->names.count = kept;
	hosts->shifted = 0;
}

/* "gpu07" as "gpu" and "07". The width is 0 if the name does not end in a number. */
struct numbered_name {
	struct span stem;
	uint64_t number;
	int width;
};

static struct numbered_name name_split(const char *name)
{
	struct numbered_name split = { .stem = { name, strlen(name) } };

	while (split.stem.size > 0 && split.width < MOST_DIGITS &&
	       isdigit((unsigned char)name[split.stem.size - 1])) {
		split.stem.size--;
		split.width++;
	}
	text_to_number(name + split.stem.size, LARGEST_NUMBER, &split.number);
	return split;
}

static bool share_brackets(struct numbered_name a, struct numbered_name b)
{
	return a.width && b.width && a.stem.size == b.stem.size &&
	       memcmp(a.stem.data, b.stem.data, a.stem.size) == 0;
}

/* Writes one range for as many names of one stem as it can, and returns how many. */
static size_t put_range(struct buffer *out, const char *const *names, size_t count)
{
	struct numbered_name first = name_split(names[0]);
	size_t taken = 1;

	for (; taken < count; taken++) {
		struct numbered_name next = name_split(names[taken]);

		if (next.number != first.number + taken ||
		    next.width != padded_length(next.number, first.width))
			break;
	}
	buffer_puts(out, names[0] + first.stem.size);
	if (taken > 1)
		buffer_printf(out, "-%s", names[taken - 1] + first.stem.size);
	return taken;
}

/* The same for one word. */
static size_t put_word(struct buffer *out, const char *const *names, size_t count)
{
	struct numbered_name first = name_split(names[0]);
	size_t taken = 1;

	while (taken < count && share_brackets(first, name_split(names[taken])))
		taken++;
	if (taken == 1) {
		buffer_puts(out, names[0]);
		return 1;
	}
	buffer_append(out, first.stem.data, first.stem.size);
	for (size_t i = 0; i < taken; i += put_range(out, names + i, taken - i))
		buffer_putc(out, i ? ',' : '[');
	buffer_putc(out, ']');
	return taken;
}

void hostlist_put_names(struct buffer *out, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i += put_word(out, names + i, count - i))
		if (i > 0)
			buffer_putc(out, ',');
}

void hostlist_put(struct buffer *out, const struct hostlist *hosts)
{
	if (hostlist_count(hosts))
		hostlist_put_names(out, (const char *const *)hosts->names.items + hosts->shifted,
				   hostlist_count(hosts));
}
