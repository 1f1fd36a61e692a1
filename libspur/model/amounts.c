#include "model/amounts.h"

#include <ctype.h>
#include <math.h>

#include "base/text.h"

#define RECORD struct amount_of
static const struct field amount_of_fields[] = { FIELD(1, tres), FIELD(2, count) };
#undef RECORD
DEFINE_RECORD(amount_of);

#define RECORD struct amounts
static const struct field amounts_fields[] = { LIST(1, all, amount_of) };
#undef RECORD
DEFINE_RECORD(amounts);

enum { LONGEST_TRES = 127 };

const char *const fixed_tres[FIXED_TRES_COUNT] = { "cpu",     "mem",	 "energy", "node",
						   "billing", "fs/disk", "vmem",   "pages" };

static size_t fixed_place(const char *tres)
{
	size_t place = 0;

	while (place < FIXED_TRES_COUNT && !text_equal(fixed_tres[place], tres))
		place++;
	return place;
}

int tres_name_compare(const char *a, const char *b)
{
	size_t first = fixed_place(a), second = fixed_place(b);

	return first != second ? COMPARE(first, second) : strcmp(text_or(a, ""), text_or(b, ""));
}

bool tres_name_is_valid(const char *tres)
{
	static const char *const families[] = { "gres/", "license/", "bb/", "fs/", "ic/" };

	if (text_is_empty(tres) || strlen(tres) > LONGEST_TRES)
		return false;
	for (const char *next = tres; *next; next++)
		if (!isgraph((unsigned char)*next) || strchr(",=|'\"", *next))
			return false;
	ARRAY_FOREACH (family, families)
		if (!text_is_empty(text_after(tres, *family)))
			return true;
	return fixed_place(tres) < FIXED_TRES_COUNT;
}

bool tres_is_megabytes(const char *tres)
{
	return text_equal(tres, "mem") || text_after(tres, "bb/");
}

uint64_t amounts_count(const struct amounts *amounts, const char *tres)
{
	if (amounts)
		VEC_FOREACH (amount, &amounts->all)
			if (text_equal(amount->tres, tres))
				return amount->count;
	return 0;
}

int amounts_add(struct amounts *amounts, const char *tres, uint64_t count)
{
	if (count == 0)
		return 0;
	VEC_FOREACH (amount, &amounts->all) {
		if (text_equal(amount->tres, tres)) {
			amount->count += count;
			return 0;
		}
	}

	AUTO_FREE char *name = strdup(tres);
	struct amount_of *place = name ? VEC_PUSH(&amounts->all) : NULL;

	if (!place)
		return -1;
	for (; place > amounts->all.items && tres_name_compare(place[-1].tres, tres) > 0; place--)
		*place = place[-1];
	*place = (struct amount_of){ TAKE(name), count };
	return 0;
}

static int add_named(struct amounts *amounts, const char *family, const char *name,
		     const char *type, uint64_t count)
{
	char tres[LONGEST_TRES + 1];

	snprintf(tres, sizeof(tres), "%s/%s%s%s", family, name, type ? ":" : "", text_or(type, ""));
	return amounts_add(amounts, tres, count);
}

int amounts_add_gres(struct amounts *amounts, const char *name, const char *type, uint64_t count)
{
	if (type && add_named(amounts, "gres", name, type, count) < 0)
		return -1;
	return add_named(amounts, "gres", name, NULL, count);
}

int amounts_add_licenses(struct amounts *amounts, const char *licenses)
{
	SCOPED(tres_list) list = { 0 };
	struct error ignored;

	tres_list_parse(&list, licenses, &ignored);
	VEC_FOREACH (license, &list.all)
		if (add_named(amounts, "license", license->name, NULL, license->count) < 0)
			return -1;
	return 0;
}

int amounts_add_requested(struct amounts *amounts, const struct job_needs *needs, uint32_t nodes)
{
	struct job_size size = job_size_of(needs, nodes);
	SCOPED(tres_list) gres = { 0 };

	tres_list_add_requested(&gres, needs, size.nodes, size.tasks);
	VEC_FOREACH (item, &gres.all)
		if (amounts_add_gres(amounts, item->name, item->type, item->count) < 0)
			return -1;
	if (amounts_add(amounts, "cpu", size.cpus) < 0 ||
	    amounts_add(amounts, "mem", size.memory_mb) < 0 ||
	    amounts_add(amounts, "node", size.nodes) < 0)
		return -1;
	return amounts_add_licenses(amounts, needs->licenses);
}

void amounts_put(struct buffer *out, const struct amounts *amounts)
{
	VEC_FOREACH (amount, &amounts->all) {
		buffer_printf(out, "%s%s=", amount == amounts->all.items ? "" : ",",
			      text_or(amount->tres, ""));
		if (amount->tres && tres_is_megabytes(amount->tres))
			text_put_megabytes(out, amount->count);
		else
			buffer_printf(out, "%" PRIu64, amount->count);
	}
}

/* Billing */

struct weight {
	char tres[LONGEST_TRES + 1];
	double value; /* for one unit, or one MiB */
};

/* Reads "Mem=0.25G" and the separators after it. */
static bool scan_weight(const char **cursor, struct weight *weight)
{
	static const char units[] = "KMGTP";
	const char *text = *cursor;
	size_t length = strcspn(text, "=, ");
	char *end;

	if (length > LONGEST_TRES || text[length] != '=' ||
	    !strspn(text + length + 1, "0123456789."))
		return false;
	snprintf(weight->tres, sizeof(weight->tres), "%.*s", (int)length, text);
	for (char *next = weight->tres; *next && *next != '/'; next++)
		*next = tolower((unsigned char)*next);
	weight->value = strtod(text + length + 1, &end);

	const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;

	if (unit)
		weight->value =
			ldexp(weight->value,
			      -10 * (int)(unit - units + !tres_is_megabytes(weight->tres) - 1));
	end += unit != NULL;
	*cursor = end + strspn(end, ", ");
	return (*cursor > end || !*end) && isfinite(weight->value);
}

int billing_check_weights(const char *weights, struct error *err)
{
	struct weight weight;

	while (!text_is_empty(weights))
		if (!scan_weight(&weights, &weight) || !tres_name_is_valid(weight.tres))
			return error_set(err, EINVAL,
					 "expected weights such as CPU=1.0,Mem=0.25G,GRES/gpu=2");
	return 0;
}

/* Whether only the dearest of the TRES like this one is paid for. */
static bool competes(const char *tres, uint16_t flags)
{
	if (text_after(tres, "gres/"))
		return (flags & PRIORITY_FLAGS_MAX_TRES) && !(flags & PRIORITY_FLAGS_MAX_TRES_GRES);
	return (flags & (PRIORITY_FLAGS_MAX_TRES | PRIORITY_FLAGS_MAX_TRES_GRES)) &&
	       !strchr(tres, '/');
}

double billing_of(const struct amounts *amounts, const char *weights, uint16_t flags)
{
	struct weight weight;
	double sum = 0, dearest = 0;

	if (text_is_empty(weights))
		return amounts_count(amounts, "cpu");
	while (*weights && scan_weight(&weights, &weight)) {
		double cost = weight.value * amounts_count(amounts, weight.tres);

		if (competes(weight.tres, flags))
			dearest = MAX(dearest, cost);
		else
			sum += cost;
	}
	return MIN(sum + dearest, NO_VAL - 1);
}
