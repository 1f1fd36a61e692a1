#include "base/masks.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static const char hex_digits[] = "0123456789ABCDEF";

static bool scan_hex(const char **cursor, cpu_set_t *mask)
{
	const char *first = text_after_nocase(*cursor, "0x") ?: *cursor;
	size_t length = strspn(first, "0123456789abcdefABCDEF");

	for (size_t bit = 0; bit < 4 * length; bit++) {
		int digit = toupper((unsigned char)first[length - 1 - bit / 4]);

		if (!((strchr(hex_digits, digit) - hex_digits) >> bit % 4 & 1))
			continue;
		if (bit >= CPU_SETSIZE)
			return false;
		CPU_SET(bit, mask);
	}
	*cursor = first + length;
	return CPU_COUNT(mask) > 0;
}

static bool scan_id(const char **cursor, cpu_set_t *mask)
{
	char *end;

	if (!isdigit((unsigned char)**cursor))
		return false;

	unsigned long id = strtoul(*cursor, &end, text_after_nocase(*cursor, "0x") ? 16 : 10);

	*cursor = end;
	CPU_SET(id, mask);
	return id < CPU_SETSIZE;
}

/* Returns how many tasks the item is for, or 0 if it is malformed. */
static uint64_t scan_item(const char **cursor, enum mask_form form, cpu_set_t *mask)
{
	uint64_t repeats = 1;

	CPU_ZERO(mask);
	if (!(form == MASKS_AS_HEX ? scan_hex : scan_id)(cursor, mask))
		return 0;
	if (**cursor == '*' && (++*cursor, !text_scan_number(cursor, UINT32_MAX, &repeats)))
		return 0;
	if (**cursor == ',' && (*cursor)[1])
		++*cursor;
	else if (**cursor)
		return 0;
	return repeats;
}

int masks_pick(const char *list, enum mask_form form, uint32_t task, cpu_set_t *mask,
	       struct error *err)
{
	const char *cursor = list = text_or(list, "");
	uint64_t length = 0;

	do {
		const char *item = cursor;
		uint64_t repeats = scan_item(&cursor, form, mask);

		if (!repeats)
			return error_set(
				err, EINVAL, "\"%.40s\": expected %s below %d, or ITEM*COUNT", item,
				form == MASKS_AS_HEX ? "a hexadecimal mask with a bit" : "a number",
				CPU_SETSIZE);
		length += repeats;
	} while (*cursor);

	for (uint64_t passed = 0; passed <= task % length;)
		passed += scan_item(&list, form, mask);
	return 0;
}

struct mask_text mask_text(const cpu_set_t *mask)
{
	struct mask_text out = { "0x" };
	size_t length = strlen("0x");

	for (int place = CPU_SETSIZE / 4; place-- > 0;) {
		int digit = 0;

		for (int bit = 0; bit < 4; bit++)
			digit |= !!CPU_ISSET(4 * place + bit, mask) << bit;
		if (digit || place == 0 || length > strlen("0x"))
			out.text[length++] = hex_digits[digit];
	}
	return out;
}
