#include "base/sheet.h"

#include <slurm/slurm.h>

#include "base/text.h"
#include "base/times.h"

void sheet_put_text(struct buffer *out, const void *value)
{
	buffer_puts(out, text_or(*(char *const *)value, ""));
}

void sheet_put_date(struct buffer *out, const void *value)
{
	if (*(const time_t *)value)
		date_put(out, *(const time_t *)value);
}

static void put_number(struct buffer *out, uint64_t number, uint64_t least, uint64_t no_value)
{
	if (number >= least && number < no_value)
		buffer_printf(out, "%" PRIu64, number);
}

void sheet_put_u16(struct buffer *out, const void *value)
{
	put_number(out, *(const uint16_t *)value, 0, NO_VAL16);
}

void sheet_put_u32(struct buffer *out, const void *value)
{
	put_number(out, *(const uint32_t *)value, 0, NO_VAL);
}

void sheet_put_u64(struct buffer *out, const void *value)
{
	put_number(out, *(const uint64_t *)value, 0, NO_VAL64);
}

void sheet_put_positive_u16(struct buffer *out, const void *value)
{
	put_number(out, *(const uint16_t *)value, 1, NO_VAL16);
}

void sheet_put_positive_u32(struct buffer *out, const void *value)
{
	put_number(out, *(const uint32_t *)value, 1, NO_VAL);
}

void sheet_put_minutes(struct buffer *out, const void *value)
{
	if (*(const uint32_t *)value != NO_VAL)
		duration_put(out, duration_from_minutes(*(const uint32_t *)value));
}

static bool is_shown(const struct sheet *sheet, enum sheet_when when)
{
	const bool shown[] = {
		[SHOWN_ALWAYS] = true,
		[SHOWN_IN_DETAIL] = sheet->in_detail,
		[SHOWN_BY_SLURM] = !sheet->by_spur,
		[SHOWN_BY_SPUR] = sheet->by_spur,
	};

	return shown[when];
}

/* Borrowed until the next key. NULL if the key is to be left out. */
static const char *value_of(struct sheet *sheet, const struct sheet_key *key, const void *record)
{
	if (!is_shown(sheet, key->when))
		return NULL;
	buffer_resize(&sheet->value, 0);
	if (key->put)
		key->put(&sheet->value, (const char *)record + key->offset);
	sheet->out.failed |= sheet->value.failed;
	if (sheet->value.size)
		return sheet->value.data;
	return key->spur_unset && is_shown(sheet, SHOWN_BY_SPUR) ? key->spur_unset : key->unset;
}

void sheet_add(struct sheet *sheet, const struct sheet_key *keys, size_t count, const void *record)
{
	for (const struct sheet_key *key = keys; key < keys + count; key++) {
		if (!key->name) {
			sheet->separator = sheet->one_line ? " " : "\n   ";
			continue;
		}

		const char *value = value_of(sheet, key, record);

		if (!value)
			continue;
		if (sheet->out.size)
			buffer_puts(&sheet->out, sheet->separator);
		buffer_puts(&sheet->out, key->name);
		buffer_putc(&sheet->out, '=');
		text_put_escaped(&sheet->out, value);
		sheet->separator = " ";
	}
}

void sheet_end(struct sheet *sheet)
{
	buffer_puts(&sheet->out, sheet->one_line ? "\n" : "\n\n");
	sheet->has_records = true;
}

void sheet_clear(struct sheet *sheet)
{
	buffer_clear(&sheet->out);
	buffer_clear(&sheet->value);
}
