/* How lists of TRES, of QOS and of flags are read and shown. The library knows them by number. */
#include <ctype.h>

#include "base/text.h"
#include "common/cli.h"
#include "sacctmgr/sacctmgr.h"

#define MEMBER(type) (*(type *)cell->member)

static int compare_texts(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void put_sorted(struct buffer *out, struct strings *items)
{
	VEC_SORT(items, compare_texts);
	VEC_FOREACH (item, items)
		buffer_printf(out, "%s%s", item == items->items ? "" : ",", *item);
}

/* TRES */

static void put_tres_name(struct buffer *out, const slurmdb_tres_rec_t *tres)
{
	buffer_printf(out, "%s%s%s", tres->type, tres->name ? "/" : "", text_or(tres->name, ""));
}

static bool is_megabytes(const slurmdb_tres_rec_t *tres)
{
	return names_have("mem bb", tres->type);
}

static const slurmdb_tres_rec_t *tres_find(struct manager *manager, const char *name)
{
	EACH (slurmdb_tres_rec_t, tres, manager_tres(manager)) {
		SCOPED(buffer) own = { 0 };

		put_tres_name(&own, tres);
		if (strcasecmp(buffer_text(&own), name) == 0)
			return tres;
	}
	return NULL;
}

/* Appends the count that "1=8,2=500" has for a TRES, and returns whether it has one. */
static bool put_tres_count(struct buffer *out, const struct cell *cell,
			   const slurmdb_tres_rec_t *tres)
{
	uint64_t id, count;

	for (const char *next = MEMBER(char *);
	     next && text_scan_number(&next, UINT32_MAX, &id) && *next++ == '=' &&
	     text_scan_number(&next, UINT64_MAX, &count);
	     next += *next == ',') {
		if (id != tres->id)
			continue;
		if (is_megabytes(tres) && !cell->is_dumped)
			text_put_megabytes(out, count);
		else
			buffer_printf(out, "%" PRIu64, count);
		return true;
	}
	return false;
}

static void put_tres(struct buffer *out, const struct cell *cell)
{
	SCOPED(strings) items = { 0 };

	EACH (slurmdb_tres_rec_t, tres, MEMBER(char *) ? manager_tres(cell->manager) : NULL) {
		SCOPED(buffer) item = { 0 };

		put_tres_name(&item, tres);
		buffer_putc(&item, '=');
		if (put_tres_count(&item, cell, tres))
			must_succeed(strings_add(&items, buffer_text(&item)));
	}
	put_sorted(out, &items);
}

static bool parse_tres_count(const slurmdb_tres_rec_t *tres, const char *text, uint64_t *count)
{
	static const char units[] = "KMGT";

	*count = INFINITE64;
	if (text_equal(text, "-1"))
		return true;
	if (is_megabytes(tres))
		return text_to_megabytes(text, count);
	if (!text_scan_number(&text, INT64_MAX, count))
		return false;

	const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : NULL;

	return !text[unit != NULL] &&
	       !__builtin_mul_overflow(*count, 1ULL << (unit ? 10 * (unit - units + 1) : 0), count);
}

static int add_tres(const struct cell *cell, const struct word *word, const char *name,
		    const char *value)
{
	const slurmdb_tres_rec_t *tres = tres_find(cell->manager, name);
	uint64_t count;

	if (!tres)
		return manager_tres(cell->manager) ?
			       cli_complain(" %s: no TRES known by type %s", word->key, name) :
			       -1;
	if (!parse_tres_count(tres, value, &count))
		return word_refuse(word, "counts such as cpu=8,mem=16G,gres/gpu=-1");
	free(EXCHANGE(
		MEMBER(char *),
		MUST(text_format("%s,%u=%" PRIu64, text_or(MEMBER(char *), ""), tres->id, count))));
	return 0;
}

static int read_tres(const struct cell *cell, const struct word *word)
{
	SCOPED(strings) items = { 0 };

	if (text_equal(word->value, "-1") && !cell->row->of[OF_QOS]) {
		must_replace(cell->member, "");
		return 0;
	}
	must_succeed(strings_split(&items, word->value, ","));
	if (items.count == 0)
		return word_refuse(word, "counts such as cpu=8,mem=16G,gres/gpu=-1");
	VEC_FOREACH (item, &items) {
		char *value = *item;
		const char *name = strsep(&value, "=");

		if (!value)
			return cli_complain(
				" %s: no TRES id found for %s: write each as in cpu=8 or cpu=-1",
				word->key, name);
		if (add_tres(cell, word, name, value) < 0)
			return -1;
	}
	return 0;
}

const struct form tres_form = { put_tres, read_tres };

static void put_one_tres(struct buffer *out, const struct cell *cell)
{
	const slurmdb_tres_rec_t *tres =
		MEMBER(char *) ? tres_find(cell->manager, cell->property->tres) : NULL;

	if (tres)
		put_tres_count(out, cell, tres);
}

static int read_one_tres(const struct cell *cell, const struct word *word)
{
	return add_tres(cell, word, cell->property->tres, word->value);
}

const struct form one_tres_form = { put_one_tres, read_one_tres };

/* QOS */

static const char *qos_name(struct manager *manager, uint32_t id)
{
	EACH (slurmdb_qos_rec_t, qos, id ? manager_qoses(manager) : NULL)
		if (qos->id == id)
			return qos->name;
	return "";
}

static void put_qos_id(struct buffer *out, const struct cell *cell)
{
	buffer_puts(out, qos_name(cell->manager, MEMBER(uint32_t)));
}

static int read_qos_id(const struct cell *cell, const struct word *word)
{
	MEMBER(uint32_t) = INFINITE;
	if (!*word->value || text_equal(word->value, "-1"))
		return 0;
	EACH (slurmdb_qos_rec_t, qos, manager_qoses(cell->manager)) {
		if (strcasecmp(qos->name, word->value) == 0) {
			MEMBER(uint32_t) = qos->id;
			return 0;
		}
	}
	return cli_complain(" You gave a bad default qos '%s'", word->value);
}

const struct form qos_id_form = { put_qos_id, read_qos_id };

static void put_qos_list(struct buffer *out, const struct cell *cell)
{
	SCOPED(strings) names = { 0 };

	EACH (char, item, MEMBER(list_t *)) {
		int sign = !isdigit((unsigned char)*item);
		const char *name = qos_name(cell->manager, strtoul(item + sign, NULL, 10));

		VEC_MUST_ADD(&names, MUST(text_format("%.*s%s", sign, item, name)));
	}
	put_sorted(out, &names);
}

static int read_qos_list(const struct cell *cell, const struct word *word)
{
	SCOPED(strings) names = { 0 };

	must_succeed(strings_split(&names, word->value, ","));
	VEC_FOREACH (name, &names) {
		AUTO_FREE char *item = MUST(text_format("%.1s%s", &word->sign, *name));

		list_add_text(cell->member, item);
	}
	if (names.count == 0 && !word->sign)
		list_add_text(cell->member, "");
	return 0;
}

const struct form qos_list_form = { put_qos_list, read_qos_list, .takes_signs = true };

/* Flags */

struct flag {
	const char *name;
	uint32_t bit;
};

static const struct flag qos_flags[] = {
	{ "DenyOnLimit", QOS_FLAG_DENY_LIMIT },
	{ "EnforceUsageThreshold", QOS_FLAG_ENFORCE_USAGE_THRES },
	{ "IdleFillPreemptable", SPUR_QOS_FLAG_IDLE_FILL_PREEMPTABLE },
	{ "NoDecay", QOS_FLAG_NO_DECAY },
	{ "NoReserve", QOS_FLAG_NO_RESERVE },
	{ "OverPartQOS", QOS_FLAG_OVER_PART_QOS },
	{ "PartitionMaxNodes", QOS_FLAG_PART_MAX_NODE },
	{ "PartitionMinNodes", QOS_FLAG_PART_MIN_NODE },
	{ "PartitionTimeLimit", QOS_FLAG_PART_TIME_LIMIT },
	{ "Relative", QOS_FLAG_RELATIVE },
	{ "RequiresReservation", QOS_FLAG_REQ_RESV },
	{ "UsageFactorSafe", QOS_FLAG_USAGE_FACTOR_SAFE },
	{ NULL },
};

static const struct flag preempt_modes[] = {
	{ "off", PREEMPT_MODE_COND_OFF },
	{ "cancel", PREEMPT_MODE_CANCEL },
	{ "requeue", PREEMPT_MODE_REQUEUE },
	{ "gang", PREEMPT_MODE_GANG },
	{ "suspend", PREEMPT_MODE_SUSPEND },
	{ "within", PREEMPT_MODE_WITHIN },
	{ "cluster", 0 },
	{ NULL },
};

static void put_flags(struct buffer *out, const struct flag *flags, uint32_t bits)
{
	for (size_t count = 0; flags->name; flags++)
		if (bits & flags->bit)
			buffer_printf(out, "%s%s", count++ ? "," : "", flags->name);
}

static int parse_flags(const struct flag *flags, const struct word *word, uint32_t *bits)
{
	SCOPED(strings) names = { 0 };
	SCOPED(buffer) all = { 0 };

	*bits = 0;
	must_succeed(strings_split(&names, text_equal(word->value, "-1") ? "" : word->value, ","));
	VEC_FOREACH (name, &names) {
		const struct flag *flag = flags;

		while (flag->name && !names_have(flag->name, *name))
			flag++;
		if (!flag->name) {
			put_flags(&all, flags, UINT32_MAX);
			return word_refuse(&(struct word){ word->key, 0, *name },
					   buffer_text(&all));
		}
		*bits |= flag->bit;
	}
	return 0;
}

static void put_qos_flags(struct buffer *out, const struct cell *cell)
{
	put_flags(out, qos_flags, MEMBER(slurmdb_qos_flags_t));
}

/* One request can set, add or remove flags, but only one of the three. */
static int change_flags(const struct cell *cell, char sign, uint32_t bits)
{
	uint32_t how = sign == '+' ? QOS_FLAG_ADD : sign == '-' ? QOS_FLAG_REMOVE : 0;
	uint32_t was = MEMBER(slurmdb_qos_flags_t), was_how = was & ~QOS_FLAG_BASE;

	if (was == QOS_FLAG_NOTSET)
		was = how | bits;
	else if (was_how == how || (!was_how && how == QOS_FLAG_ADD))
		was |= bits;
	else if (!was_how)
		was &= ~bits;
	else if (!how && was_how == QOS_FLAG_ADD)
		was = (was & QOS_FLAG_BASE) | bits;
	else
		return cli_complain(" Add flags and remove them in separate commands");
	MEMBER(slurmdb_qos_flags_t) = was;
	return 0;
}

static int read_qos_flags(const struct cell *cell, const struct word *word)
{
	uint32_t bits;

	return parse_flags(qos_flags, word, &bits) < 0 ? -1 : change_flags(cell, word->sign, bits);
}

const struct form qos_flags_form = { put_qos_flags, read_qos_flags, .takes_signs = true };

static void put_idle_fill(struct buffer *out, const struct cell *cell)
{
	buffer_puts(out, MEMBER(slurmdb_qos_flags_t) & SPUR_QOS_FLAG_IDLE_FILL_PREEMPTABLE ? "yes" :
											     "no");
}

static int read_idle_fill(const struct cell *cell, const struct word *word)
{
	bool is_on = names_have("yes true 1", word->value);

	if (!is_on && !names_have("no false 0", word->value))
		return word_refuse(word, "yes or no");
	return change_flags(cell, is_on ? '+' : '-', SPUR_QOS_FLAG_IDLE_FILL_PREEMPTABLE);
}

const struct form idle_fill_form = { put_idle_fill, read_idle_fill };

static void put_preempt_mode(struct buffer *out, const struct cell *cell)
{
	put_flags(out, preempt_modes, MEMBER(uint16_t));
	if (MEMBER(uint16_t) == 0 && !cell->is_dumped)
		buffer_puts(out, "cluster");
}

static int read_preempt_mode(const struct cell *cell, const struct word *word)
{
	uint32_t bits;

	if (parse_flags(preempt_modes, word, &bits) < 0)
		return -1;
	if (__builtin_popcount(bits & ~(PREEMPT_MODE_GANG | PREEMPT_MODE_WITHIN)) > 1)
		return word_refuse(word, "only one of off, cancel, requeue and suspend");
	MEMBER(uint16_t) = bits;
	return 0;
}

const struct form preempt_mode_form = { put_preempt_mode, read_preempt_mode };
