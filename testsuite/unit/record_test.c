#include "base/record.h"

#include <slurm/slurm.h>

#include "property.h"

struct leaf {
	uint16_t weight;
	char *label;
	char unused[1000]; /* makes an empty one costly to decode */
};
DECLARE_RECORD(leaf);

#define RECORD struct leaf
static const struct field leaf_fields[] = { OPTIONAL(1, weight), FIELD(2, label) };
#undef RECORD
DEFINE_RECORD(leaf);

/* One field of every type. */
struct tree {
	bool flag;
	uint8_t small;
	int32_t negative;
	uint64_t large;
	uint32_t optional;
	struct digest digest;
	char *text;
	struct buffer bytes;
	struct numbers numbers;
	struct strings strings;
	struct leaf *top;
	VEC(struct leaf) leaves;
};
DECLARE_RECORD(tree);

#define RECORD struct tree
static const struct field tree_fields[] = {
	FIELD(1, flag),	       FIELD(2, small),	   FIELD(3, negative),	  FIELD(4, large),
	OPTIONAL(5, optional), FIELD(6, digest),   FIELD(7, text),	  FIELD(8, bytes),
	FIELD(9, numbers),     FIELD(10, strings), NESTED(11, top, leaf), LIST(300, leaves, leaf),
};
/* The same record as an older release knew it. */
static const struct field sapling_fields[] = { FIELD(7, text), FIELD(2, small) };
#undef RECORD
DEFINE_RECORD(tree);

static const struct record_type sapling_record = { "sapling", sizeof(struct tree), sapling_fields,
						   ARRAY_SIZE(sapling_fields) };

#define BYTES(literal)                                                                             \
	{                                                                                          \
		literal, sizeof(literal) - 1                                                       \
	}

/* NULL, empty, or long enough that a length takes one, two or three bytes. */
static char *random_text(void)
{
	static const size_t lengths[] = { 0, 1, 5, 120, 124, 127, 128, 300, 17000 };
	struct buffer text = { 0 };

	if (random_below(3) == 0)
		return NULL;
	buffer_repeat(&text, (char)(1 + random_below(255)), RANDOM_OF(lengths));
	return buffer_take_text(&text);
}

static uint64_t random_number(void)
{
	return random_below(4) ? ((uint64_t)random() << 33 ^ random()) >> random_below(64) : 0;
}

static struct leaf random_leaf(void)
{
	return (struct leaf){ .weight = random_below(2) ? NO_VAL16 : random_number(),
			      .label = random_text() };
}

static struct tree random_tree(void)
{
	struct tree tree = {
		.flag = random_below(2),
		.small = random_number(),
		.negative = -(int32_t)random_below(3),
		.large = random_number(),
		.optional = random_below(2) ? NO_VAL : random_number(),
		.digest.bytes[15] = random_below(2),
		.text = random_text(),
	};

	while (random_below(2)) {
		buffer_putc(&tree.bytes, (char)random_below(2));
		numbers_add(&tree.numbers, random_number());
		strings_add(&tree.strings, random_below(2) ? "word" : "");
		VEC_MUST_ADD(&tree.leaves, random_leaf());
	}
	if (random_below(2))
		*(tree.top = MUST_NEW(struct leaf)) = random_leaf();
	return tree;
}

static void assert_same_text(const char *a, const char *b)
{
	assert_int_equal(!a, !b);
	if (a && b)
		assert_string_equal(a, b);
}

static void assert_same_leaf(const struct leaf *a, const struct leaf *b)
{
	assert_int_equal(!a, !b);
	if (!a || !b)
		return;
	assert_int_equal(a->weight, b->weight);
	assert_same_text(a->label, b->label);
}

/* Member by member, so that it does not lean on the code under test. */
static void assert_same_tree(const struct tree *a, const struct tree *b)
{
	assert_true(a->flag == b->flag && a->small == b->small && a->negative == b->negative &&
		    a->large == b->large && a->optional == b->optional);
	assert_true(digest_equal(&a->digest, &b->digest));
	assert_same_text(a->text, b->text);
	assert_same_leaf(a->top, b->top);
	assert_true(a->bytes.size == b->bytes.size && a->numbers.count == b->numbers.count &&
		    a->strings.count == b->strings.count && a->leaves.count == b->leaves.count);
	assert_memory_equal(buffer_text(&a->bytes), buffer_text(&b->bytes), a->bytes.size);
	for (uint32_t i = 0; i < a->numbers.count; i++)
		assert_int_equal(a->numbers.items[i], b->numbers.items[i]);
	for (uint32_t i = 0; i < a->strings.count; i++)
		assert_same_text(a->strings.items[i], b->strings.items[i]);
	for (uint32_t i = 0; i < a->leaves.count; i++)
		assert_same_leaf(&a->leaves.items[i], &b->leaves.items[i]);
}

static void assert_survives_encoding(const struct tree *tree)
{
	SCOPED(tree) decoded = tree_unset();
	SCOPED(buffer) bytes = { 0 };
	struct error err;

	record_encode(&tree_record, tree, &bytes);
	assert_int_equal(record_decode(&tree_record, &decoded, buffer_span(&bytes), &err), 0);
	assert_same_tree(tree, &decoded);
}

/* Stores hold these bytes, so they must never change. */
static void the_encoding_is_fixed(void **state)
{
	static const struct span expected =
		BYTES("\x08\xac\x02\x0a\x00\x0f\x02hi\xd9\x04\x02\x02\x07");
	struct tree tree = tree_unset();
	SCOPED(buffer) bytes = { 0 };

	record_encode(&tree_record, &tree, &bytes);
	assert_int_equal(bytes.size, 0);
	tree = (struct tree){ .large = 300,
			      .text = "hi",
			      .leaves = { &(struct leaf){ .weight = 7 }, 1, 1 } };
	record_encode(&tree_record, &tree, &bytes);
	assert_int_equal(bytes.size, expected.size);
	assert_memory_equal(bytes.data, expected.data, expected.size);
}

static void records_survive_encoding_and_copying(void **state)
{
	ROUNDS_FOREACH (round, 1000) {
		SCOPED(tree) tree = random_tree();
		AUTO(tree) copy = record_copy(&tree_record, &tree);

		assert_same_tree(&tree, copy);
		assert_survives_encoding(&tree);
	}
}

static void an_older_reader_skips_new_fields(void **state)
{
	ROUNDS_FOREACH (round, 200) {
		SCOPED(tree) tree = random_tree(), old = { 0 };
		SCOPED(buffer) bytes = { 0 };
		struct error err;

		record_encode(&tree_record, &tree, &bytes);
		assert_int_equal(record_decode(&sapling_record, &old, buffer_span(&bytes), &err),
				 0);
		assert_same_tree(&old, &(struct tree){ .small = tree.small, .text = tree.text });
	}
}

static void merging_replaces_only_what_is_set(void **state)
{
	SCOPED(tree) tree = { .small = 1, .optional = 2, .text = strdup("old") };
	SCOPED(tree) changes = tree_unset();

	numbers_add(&tree.numbers, 3);
	numbers_add(&changes.numbers, 4);
	changes.text = strdup("");
	assert_int_equal(record_merge(&tree_record, &tree, &changes), 0);
	assert_same_tree(
		&tree, &(struct tree){
			       .small = 1, .optional = 2, .text = "", .numbers = changes.numbers });
}

static void refuses_malformed_items(void **state)
{
	static const struct {
		const char *flaw;
		struct span bytes;
	} cases[] = {
		{ "a tag with no value", BYTES("\x04") },
		{ "an endless number", BYTES("\x08\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01") },
		{ "a length past the end", BYTES("\x0f\x03hi") },
		{ "a length that wraps", BYTES("\x0f\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01") },
		{ "a bool of 2", BYTES("\x02\x02") },
		{ "256 in a byte", BYTES("\x04\x80\x02") },
		{ "bytes for a number", BYTES("\x05\x00") },
		{ "a number for a string", BYTES("\x0e\x00") },
		{ "a NUL in a string", BYTES("\x0f\x01\x00") },
		{ "a short digest", BYTES("\x0d\x01\x01") },
		{ "a flaw in an inner record", BYTES("\x17\x01\x02") },
	};

	ARRAY_FOREACH (row, cases) {
		SCOPED(tree) tree = tree_unset();
		struct error err = { 0 };

		if (record_decode(&tree_record, &tree, row->bytes, &err) == 0 ||
		    err.code != ESLURM_PROTOCOL_INCOMPLETE_PACKET)
			fail_msg("%s: error %d", row->flaw, err.code);
	}
}

static void few_bytes_cannot_claim_much_memory(void **state)
{
	SCOPED(tree) tree = tree_unset();
	SCOPED(buffer) bytes = { 0 };
	struct error err;

	for (int i = 0; i < 100000; i++)
		buffer_append(&bytes, "\xd9\x04\x00", 3);
	assert_int_equal(record_decode(&tree_record, &tree, buffer_span(&bytes), &err), -1);
	assert_int_equal(err.code, SLURM_PROTOCOL_INSANE_MSG_LENGTH);
}

/* Decodes a copy of the exact size, so that a sanitizer sees any read past its end. */
static void assert_refused_or_sound(const struct buffer *bytes, size_t size)
{
	AUTO_FREE char *copy = memcpy(must_calloc(size, 1), buffer_text(bytes), size);
	SCOPED(tree) tree = tree_unset();
	struct error err = { 0 };

	if (record_decode(&tree_record, &tree, (struct span){ copy, size }, &err) == 0)
		assert_survives_encoding(&tree);
	else
		assert_int_equal(err.code, ESLURM_PROTOCOL_INCOMPLETE_PACKET);
}

static void damaged_bytes_are_refused_or_sound(void **state)
{
	ROUNDS_FOREACH (round, 500) {
		SCOPED(tree) tree = random_tree();
		SCOPED(buffer) bytes = { 0 };

		record_encode(&tree_record, &tree, &bytes);
		for (int i = 0; i < 10 && bytes.size > 0; i++)
			assert_refused_or_sound(&bytes, random_below(bytes.size));
		for (int i = 0; i < 10 && bytes.size > 0; i++) {
			bytes.data[random_below(MIN(bytes.size, 60))] ^=
				(char)(1 << random_below(8));
			assert_refused_or_sound(&bytes, bytes.size);
		}
	}
}

static void random_bytes_are_refused_or_sound(void **state)
{
	ROUNDS_FOREACH (round, 20000) {
		SCOPED(buffer) bytes = { 0 };

		/* Mostly small ones, which are likely to be tags and lengths. */
		while (random_below(12))
			buffer_putc(&bytes, (char)random_below(random_below(4) ? 24 : 256));
		assert_refused_or_sound(&bytes, bytes.size);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_encoding_is_fixed),
		cmocka_unit_test(records_survive_encoding_and_copying),
		cmocka_unit_test(an_older_reader_skips_new_fields),
		cmocka_unit_test(merging_replaces_only_what_is_set),
		cmocka_unit_test(refuses_malformed_items),
		cmocka_unit_test(few_bytes_cannot_claim_much_memory),
		cmocka_unit_test(damaged_bytes_are_refused_or_sound),
		cmocka_unit_test(random_bytes_are_refused_or_sound),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
