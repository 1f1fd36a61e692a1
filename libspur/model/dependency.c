#include "model/dependency.h"

#include <slurm/slurm.h>
#include <string.h>

#include "base/indexes.h"
#include "base/text.h"

#define RECORD struct dependency
static const struct field dependency_fields[] = {
	FIELD(1, kind),		 FIELD(2, job_id), OPTIONAL(3, index),
	FIELD(4, delay_minutes), FIELD(5, failed),
};
#undef RECORD
DEFINE_RECORD(dependency);

#define RECORD struct dependencies
static const struct field dependencies_fields[] = {
	LIST(1, terms, dependency),
	FIELD(2, any),
};
#undef RECORD
DEFINE_RECORD(dependencies);

static const char *const kind_names[DEPEND_KIND_COUNT] = {
	[DEPEND_AFTER] = "after",
	[DEPEND_AFTER_ANY] = "afterany",
	[DEPEND_AFTER_OK] = "afterok",
	[DEPEND_AFTER_NOT_OK] = "afternotok",
	[DEPEND_AFTER_CORRESPONDING] = "aftercorr",
	[DEPEND_SINGLETON] = "singleton",
};

static bool skip(const char **cursor, const char *word)
{
	const char *rest = text_after(*cursor, word);

	if (rest)
		*cursor = rest;
	return rest;
}

static int add_term(struct dependencies *list, struct dependency term, struct error *err)
{
	if (list->terms.count == MOST_DEPENDENCIES)
		return error_set(err, ESLURM_DEPENDENCY, "a job may have at most %d dependencies",
				 MOST_DEPENDENCIES);

	struct dependency *added = VEC_PUSH(&list->terms);

	if (!added)
		return error_code(err, ENOMEM);
	*added = term;
	return 0;
}

/* "12", "12_4", "12_*" or "12+5". A status, as dependencies_put writes it, may follow. */
static int parse_target(struct dependencies *list, uint8_t kind, const char **cursor,
			struct error *err)
{
	const char *start = *cursor;
	uint64_t id, index = NO_VAL, delay = 0;

	if (!text_scan_number(cursor, NO_VAL - 1, &id) || id == 0 ||
	    (skip(cursor, "_") && !skip(cursor, "*") &&
	     !text_scan_number(cursor, INDEX_MAX, &index)) ||
	    (kind == DEPEND_AFTER && skip(cursor, "+") &&
	     !text_scan_number(cursor, INT32_MAX, &delay)))
		return error_set(err, ESLURM_DEPENDENCY, "\"%.40s\" is not a job id", start);
	if (!skip(cursor, "(unfulfilled)"))
		skip(cursor, "(failed)");
	return add_term(
		list,
		(struct dependency){
			.kind = kind, .job_id = id, .index = index, .delay_minutes = delay },
		err);
}

static int parse_clause(struct dependencies *list, const char **cursor, struct error *err)
{
	size_t length = strcspn(*cursor, ":,?(");
	uint8_t kind = 0;

	/* The oldest form is a bare id. */
	if (**cursor >= '0' && **cursor <= '9')
		return parse_target(list, DEPEND_AFTER_ANY, cursor, err);

	while (kind < DEPEND_KIND_COUNT &&
	       text_after_nocase(*cursor, kind_names[kind]) != *cursor + length)
		kind++;
	if (kind == DEPEND_KIND_COUNT)
		return error_set(err, ESLURM_DEPENDENCY,
				 "\"%.*s\" is no kind of dependency: use after, afterany, afterok, "
				 "afternotok, aftercorr or singleton",
				 (int)MIN(length, 40), *cursor);
	*cursor += length;
	if (kind == DEPEND_SINGLETON) {
		skip(cursor, "(unfulfilled)");
		return add_term(list, (struct dependency){ .kind = kind, .index = NO_VAL }, err);
	}
	if (**cursor != ':')
		return error_set(err, ESLURM_DEPENDENCY, "%s needs a job id, as in %s:12",
				 kind_names[kind], kind_names[kind]);
	while (skip(cursor, ":"))
		if (parse_target(list, kind, cursor, err) < 0)
			return -1;
	return 0;
}

int dependencies_parse(struct dependencies *list, const char *text, struct error *err)
{
	if (text_is_empty(text) || text_equal(text, "0"))
		return 0;
	list->any = strchr(text, '?');
	if (list->any && strchr(text, ','))
		return error_set(err, ESLURM_DEPENDENCY,
				 "dependencies are joined by \",\" or by \"?\", not by both");
	do {
		if (parse_clause(list, &text, err) < 0)
			return -1;
	} while (skip(&text, list->any ? "?" : ",") && *text);
	if (*text)
		return error_set(err, ESLURM_DEPENDENCY, "a dependency cannot end in \"%.40s\"",
				 text);
	return 0;
}

bool dependencies_failed(const struct dependencies *list)
{
	uint32_t failed = 0;

	VEC_FOREACH (term, &list->terms)
		failed += term->failed;
	return failed > 0 && (!list->any || failed == list->terms.count);
}

void dependencies_put(struct buffer *out, const struct dependencies *list)
{
	VEC_FOREACH (term, &list->terms) {
		if (term != list->terms.items)
			buffer_putc(out, list->any ? '?' : ',');
		buffer_puts(out,
			    term->kind < DEPEND_KIND_COUNT ? kind_names[term->kind] : "unknown");
		if (term->kind != DEPEND_SINGLETON)
			buffer_printf(out, ":%u", term->job_id);
		if (term->index != NO_VAL)
			buffer_printf(out, "_%u", term->index);
		if (term->delay_minutes)
			buffer_printf(out, "+%u", term->delay_minutes);
		buffer_puts(out, term->failed ? "(failed)" : "(unfulfilled)");
	}
}
