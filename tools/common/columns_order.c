#include "common/columns_order.h"

#include <ctype.h>

#include "base/cleanup.h"
#include "common/cli.h"

enum { PRINT_CHUNK_SIZE = 64 << 10 };

static int order_add(struct order *order, const struct column_table *table, const char *item)
{
	const char *word = item + (*item == '+' || *item == '-');
	bool is_letter = strlen(word) <= 1;
	const struct column *column = is_letter ? columns_find_letter(table, *word) :
						  columns_find_name(table, word);

	if (!column) {
		cli_error("Invalid sort specification: %s", item);
		return is_letter ? columns_offer_letters(table) : columns_offer_names(table, word);
	}
	VEC_MUST_ADD(order, (struct order_step){ column, *item == '-' });
	return 0;
}

int order_parse(struct order *order, const struct column_table *table, const char *text)
{
	SCOPED(strings) items = { 0 };

	must_succeed(strings_split(&items, text, ", "));
	VEC_FOREACH (item, &items)
		if (order_add(order, table, *item) < 0)
			return -1;
	return 0;
}

void order_clear(struct order *order)
{
	vec_release(order);
}

/*
 * A key is bytes that memcmp orders as their row should be ordered. No step's part of a key is
 * the start of another row's part, so parts can be joined, and inverted to descend.
 */

/* The count of bytes that matter, then those bytes, from the highest. */
static void key_put_number(struct buffer *key, uint64_t number)
{
	unsigned char bytes[1 + sizeof(number)], *end = bytes + sizeof(bytes), *start = end;

	for (; number; number >>= 8)
		*--start = (unsigned char)number;
	start[-1] = (unsigned char)(end - start);
	buffer_append(key, start - 1, end - start + 1);
}

/* Brackets are dropped, and each run of digits is led by its length: n[9-11] is before n10. */
static void key_put_hosts(struct buffer *key, const char *hosts)
{
	while (*hosts) {
		if (!isdigit((unsigned char)*hosts)) {
			buffer_append(key, hosts, *hosts != '[');
			hosts++;
			continue;
		}
		hosts += strspn(hosts, "0");

		size_t digits = strspn(hosts, "0123456789");

		buffer_putc(key, '0');
		key_put_number(key, digits);
		buffer_append(key, hosts, digits);
		hosts += digits;
	}
}

static void key_put_text(struct buffer *key, const struct column *column, const void *row)
{
	if (column->traits & COLUMN_HOSTS) {
		SCOPED(buffer) hosts = { 0 };

		column->put(&hosts, row, column);
		key_put_hosts(key, buffer_text(&hosts));
	} else {
		column->put(key, row, column);
	}
	buffer_putc(key, '\0');
}

static void key_put(struct buffer *key, const struct order *order, const void *row)
{
	VEC_FOREACH (step, order) {
		size_t start = key->size;

		if (step->column->rank)
			key_put_number(key, step->column->rank(row, step->column));
		else
			key_put_text(key, step->column, row);
		for (size_t i = start; step->descends && i < key->size; i++)
			key->data[i] = (char)~key->data[i];
	}
}

void listing_add(struct listing *listing, const void *row)
{
	struct buffer *bytes = &listing->bytes;
	struct listing_entry entry = { .offset = bytes->size };

	key_put(bytes, listing->order, row);
	entry.key_size = bytes->size - entry.offset;
	layout_put_row(bytes, listing->layout, row);
	entry.line_size = bytes->size - entry.offset - entry.key_size;
	if (bytes->failed)
		must_fail();
	VEC_MUST_ADD(&listing->entries, entry);
}

static int entry_compare(const void *left, const void *right, void *context)
{
	const struct listing_entry *a = left, *b = right;
	const char *bytes = context;

	return memcmp(bytes + a->offset, bytes + b->offset, MIN(a->key_size, b->key_size)) ?:
		       COMPARE(a->offset, b->offset);
}

/* Jobs arrive by id, which is often the order that is wanted. */
static bool is_in_order(const struct listing *listing)
{
	const struct listing_entry *entries = listing->entries.items;

	for (size_t i = 1; i < listing->entries.count; i++)
		if (entry_compare(&entries[i - 1], &entries[i], listing->bytes.data) > 0)
			return false;
	return true;
}

void listing_print(struct listing *listing, bool with_titles)
{
	SCOPED(buffer) out = { 0 };
	char *bytes = listing->bytes.data;

	if (!is_in_order(listing))
		qsort_r(listing->entries.items, listing->entries.count,
			sizeof(struct listing_entry), entry_compare, bytes);
	if (with_titles)
		layout_put_titles(&out, listing->layout);
	VEC_FOREACH (entry, &listing->entries) {
		buffer_append(&out, bytes + entry->offset + entry->key_size, entry->line_size);
		if (out.size >= PRINT_CHUNK_SIZE)
			cli_print(&out);
	}
	cli_print(&out);
}

void listing_clear(struct listing *listing)
{
	buffer_clear(&listing->bytes);
	vec_release(&listing->entries);
}
