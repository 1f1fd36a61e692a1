#include "api/members.h"

#include <string.h>

#include "base/record.h"
#include "base/text.h"

#define MEMBERS_FOREACH(row, table)                                                                \
	for (const struct member *row = (table)->rows; row < (table)->rows + (table)->count; row++)

static char **string_at(const void *record, size_t offset)
{
	return (char **)((char *)record + offset);
}

static struct field as_field(const struct member *row)
{
	return (struct field){ .offset = row->offset, .size = row->size };
}

static uint64_t no_value(const struct member *row)
{
	return (UINT64_MAX >> (64 - 8 * row->size)) - 1;
}

void members_init(const struct members *table, void *public, const void *model)
{
	memset(public, 0, table->size);
	MEMBERS_FOREACH(row, table)
	{
		struct field field = as_field(row);

		if (row->flags & MEMBER_NO_VAL)
			field_set_number(&field, public, no_value(row));
	}
	members_export(table, public, model);
}

void members_export(const struct members *table, void *public, const void *model)
{
	MEMBERS_FOREACH(row, table)
	if (row->flags & MEMBER_COPIED)
		memcpy((char *)public + row->offset, (const char *)model + row->model_offset,
		       row->size);
}

void members_import(const struct members *table, const void *public, void *model)
{
	MEMBERS_FOREACH(row, table)
	if (row->flags & MEMBER_COPIED)
		memcpy((char *)model + row->model_offset, (const char *)public + row->offset,
		       row->size);
}

void members_take(const struct members *table, void *public, void *model)
{
	members_init(table, public, model);
	MEMBERS_FOREACH(row, table)
	if (row->flags & MEMBER_COPIED && row->is_string)
		*string_at(model, row->model_offset) = NULL;
}

int members_own(const struct members *table, void *public)
{
	int status = 0;

	MEMBERS_FOREACH(row, table)
	{
		char **text = row->is_string ? string_at(public, row->offset) : NULL;

		if (text && *text && !(*text = strdup(*text)))
			status = -1;
	}
	return status;
}

void members_free(const struct members *table, void *public)
{
	MEMBERS_FOREACH(row, table)
	if (row->is_string)
		free(TAKE(*string_at(public, row->offset)));
}

static bool is_harmless(const struct member *row, const void *public)
{
	if (row->is_string)
		return text_is_empty(*string_at(public, row->offset));

	struct field field = as_field(row);
	uint64_t value = field_number(&field, public);

	return value == 0 || value == no_value(row) || value == row->harmless;
}

int members_check(const struct members *table, const void *public, const char *what,
		  struct error *err)
{
	MEMBERS_FOREACH(row, table)
	if (row->flags & MEMBER_REFUSED && !is_harmless(row, public))
		return error_set(err, ESLURM_NOT_SUPPORTED, "%s's %s is not supported", what,
				 row->name);
	return 0;
}

int32_t *node_indexes_new(const struct numbers *pairs)
{
	size_t count = pairs->count - pairs->count % 2;
	int32_t *indexes = calloc(count + 1, sizeof(*indexes));

	if (!indexes)
		return NULL;
	for (size_t i = 0; i < count; i++)
		indexes[i] = (int32_t)pairs->items[i];
	indexes[count] = -1;
	return indexes;
}
