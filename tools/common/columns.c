#include "common/columns.h"

#include <slurm/slurm.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/integer.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/id_cache.h"

const char column_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

void decimal_put(struct buffer *out, uint64_t number)
{
	char digits[20], *end = digits + sizeof(digits), *start = end;

	do
		*--start = (char)('0' + number % 10);
	while (number /= 10);
	buffer_append(out, start, end - start);
}

uint64_t column_number(const void *row, const struct column *column)
{
	return integer_read(column_member(row, column), column->size);
}

uint64_t column_date_rank(const void *row, const struct column *column)
{
	time_t when = *(const time_t *)column_member(row, column);

	return when > 0 ? (uint64_t)when : UINT64_MAX;
}

void column_put_text(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, text_or(*(const char *const *)column_member(row, column), column->absent));
}

void column_put_number(struct buffer *out, const void *row, const struct column *column)
{
	uint64_t number = column_number(row, column);

	if (column->absent && number >= integer_infinite(column->size) - 1)
		buffer_puts(out, column->absent);
	else
		decimal_put(out, number);
}

void column_put_date(struct buffer *out, const void *row, const struct column *column)
{
	time_t when = *(const time_t *)column_member(row, column);

	if (when > 0)
		date_put(out, when);
	else
		buffer_puts(out, column->absent);
}

void column_put_seconds(struct buffer *out, const void *row, const struct column *column)
{
	duration_put_short(out, (int64_t)column_number(row, column));
}

void column_put_minutes(struct buffer *out, const void *row, const struct column *column)
{
	uint32_t minutes = column_number(row, column);

	if (minutes == NO_VAL)
		buffer_puts(out, "NOT_SET");
	else
		duration_put_short(out, duration_from_minutes(minutes));
}

void column_put_user(struct buffer *out, const void *row, const struct column *column)
{
	buffer_puts(out, id_cache_user(column_number(row, column)));
}

void column_put_rank(struct buffer *out, const void *row, const struct column *column)
{
	decimal_put(out, column->rank(row, column));
}

/* The column at that place in a table followed by its bases, or NULL past the end. */
static const struct column *column_at(const struct column_table *table, size_t index)
{
	for (; table && index >= table->count; table = table->base)
		index -= table->count;
	return table ? &table->columns[index] : NULL;
}

const struct column *columns_find_letter(const struct column_table *table, char letter)
{
	const struct column *column;

	for (size_t i = 0; letter && (column = column_at(table, i)); i++)
		if (column->letter == letter)
			return column;
	return NULL;
}

const struct column *columns_find_name(const struct column_table *table, const char *name)
{
	const struct column *column;

	for (size_t i = 0; (column = column_at(table, i)); i++)
		if (column->name && strcasecmp(column->name, name) == 0)
			return column;
	return NULL;
}

void columns_put_letters(struct buffer *out, const struct column_table *table)
{
	buffer_puts(out, "%all");
	for (const char *letter = column_letters; *letter; letter++)
		if (columns_find_letter(table, *letter))
			buffer_printf(out, " %%%c", *letter);
}

void columns_put_names(struct buffer *out, const struct column_table *table)
{
	const struct column *column;

	buffer_puts(out, "All");
	for (size_t i = 0; (column = column_at(table, i)); i++)
		if (column->name && column->title &&
		    columns_find_name(table, column->name) == column)
			buffer_printf(out, ", %s", column->name);
}

int columns_offer_letters(const struct column_table *table)
{
	SCOPED(buffer) letters = { 0 };

	columns_put_letters(&letters, table);
	return cli_error("Valid letters are: %s", buffer_text(&letters));
}

int columns_offer_names(const struct column_table *table, const char *word)
{
	SCOPED(buffer) names = { 0 };
	struct spelling spelling = { .word = word };
	const struct column *column;

	for (size_t i = 0; (column = column_at(table, i)); i++)
		if (column->name && column->title)
			spelling_offer(&spelling, column->name);
	columns_put_names(&names, table);
	cli_error("Valid fields are: %s", buffer_text(&names));
	return spelling.best ? cli_error("Did you mean %s?", spelling.best) : -1;
}
