/*
 * expression = term { ("&" | "," | "|") term }, from left to right
 * term       = (feature | "(" expression ")") ["*" count] | "[" expression "]"
 * Directly inside [ ], "|" parts choices, of which a job must keep to one.
 */
#include "controller/constraint.h"

#include "base/text.h"
#include "controller/hosts.h"

enum { LONGEST_EXPRESSION = 4096, DEEPEST_NESTING = 16, MOST_CHOICES = 256 };

struct parser {
	const struct cluster *cluster;
	const char *cursor;
	int depth;
	struct constraint *constraint;
	struct error *err;
};

void host_sets_clear(struct host_sets *sets)
{
	VEC_FOREACH (set, sets)
		free(*set);
	vec_release(sets);
}

void constraint_clear(struct constraint *constraint)
{
	host_sets_clear(&constraint->choices);
	VEC_FOREACH (quota, &constraint->quotas)
		free(quota->hosts);
	vec_release(&constraint->quotas);
}

static int expected(struct parser *parser, const char *what)
{
	return error_set(parser->err, ESLURM_INVALID_FEATURE, "the constraint needs %s %s%.40s",
			 what, *parser->cursor ? "at " : "at its end", parser->cursor);
}

static bool skip(struct parser *parser, char symbol)
{
	bool there = *parser->cursor == symbol;

	parser->cursor += there;
	return there;
}

static int parse_feature(struct parser *parser, struct host_sets *sets)
{
	size_t length = strcspn(parser->cursor, "&,|()[]*");
	AUTO_FREE char *name = MUST(strndup(parser->cursor, length));
	AUTO(bitmap) hosts = bitmap_new(parser->cluster->host_count);

	if (length == 0)
		return expected(parser, "a feature");
	for (uint32_t i = 0; i < hosts->size; i++)
		bitmap_set(hosts, i,
			   text_list_has(parser->cluster->hosts[i].node.features_act, name));
	if (bitmap_count(hosts) == 0)
		return error_set(parser->err, ESLURM_INVALID_FEATURE,
				 "no node has the feature \"%s\"", name);
	parser->cursor += length;
	VEC_MUST_ADD(sets, TAKE(hosts));
	return 0;
}

/* A counted term binds only that many nodes, and leaves the rest free. */
static int parse_count(struct parser *parser, struct host_sets *sets)
{
	uint64_t count;

	if (!text_scan_number(&parser->cursor, NO_VAL - 1, &count) || count == 0 ||
	    sets->count != 1)
		return expected(parser, "a count of nodes");
	VEC_MUST_ADD(&parser->constraint->quotas,
		     (struct quota){ bitmap_copy(sets->items[0]), count });
	for (uint32_t i = 0; i < sets->items[0]->size; i++)
		bitmap_set(sets->items[0], i, true);
	return 0;
}

static int parse_expression(struct parser *parser, bool bracketed, struct host_sets *sets);

static int parse_group(struct parser *parser, char closer, struct host_sets *sets)
{
	if (++parser->depth > DEEPEST_NESTING)
		return expected(parser, "less nesting");
	if (parse_expression(parser, closer == ']', sets) < 0)
		return -1;
	parser->depth--;
	return skip(parser, closer) ? 0 : expected(parser, closer == ']' ? "a ]" : "a )");
}

static int parse_term(struct parser *parser, struct host_sets *sets)
{
	if (skip(parser, '['))
		return parse_group(parser, ']', sets);
	if ((skip(parser, '(') ? parse_group(parser, ')', sets) : parse_feature(parser, sets)) < 0)
		return -1;
	return skip(parser, '*') ? parse_count(parser, sets) : 0;
}

/* Each choice on the left with each on the right. */
static void combine(struct host_sets *left, const struct host_sets *right,
		    void (*operate)(struct bitmap *, const struct bitmap *))
{
	SCOPED(host_sets) was = TAKE(*left);

	VEC_FOREACH (a, &was) {
		VEC_FOREACH (b, right) {
			struct bitmap *both = bitmap_copy(*a);

			operate(both, *b);
			VEC_MUST_ADD(left, both);
		}
	}
}

static int parse_expression(struct parser *parser, bool bracketed, struct host_sets *sets)
{
	if (parse_term(parser, sets) < 0)
		return -1;
	while (*parser->cursor && strchr("&,|", *parser->cursor)) {
		bool either = *parser->cursor++ == '|';
		SCOPED(host_sets) right = { 0 };

		if (parse_term(parser, &right) < 0)
			return -1;
		if (either && bracketed) {
			VEC_FOREACH (choice, &right)
				VEC_MUST_ADD(sets, TAKE(*choice));
		} else {
			combine(sets, &right, either ? bitmap_add : bitmap_keep);
		}
		if (sets->count > MOST_CHOICES)
			return expected(parser, "fewer choices");
	}
	return 0;
}

int constraint_parse(struct constraint *constraint, const struct cluster *cluster, const char *text,
		     struct error *err)
{
	struct parser parser = { cluster, text, .constraint = constraint, .err = err };

	if (strlen(text) > LONGEST_EXPRESSION)
		return error_set(err, ESLURM_INVALID_FEATURE,
				 "a constraint may have at most %d bytes", LONGEST_EXPRESSION);
	if (parse_expression(&parser, false, &constraint->choices) < 0)
		return -1;
	return *parser.cursor ? expected(&parser, "& or |") : 0;
}
