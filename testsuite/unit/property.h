/* cmocka, and seeded random input for property tests. $SPUR_TEST_SEED tries other cases. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* After the headers that it needs. */
#include <cmocka.h>

#include "base/buffer.h"
#include "base/cleanup.h"

/* Each round draws from a seed of its own, so a failure needs only its round to be repeated. */
#define ROUNDS_FOREACH(round, count)                                                               \
	for (unsigned round = 0; round < (count) && seed_round(round); round++)

static inline bool seed_round(unsigned round)
{
	const char *seed = getenv("SPUR_TEST_SEED");

	srandom(1 + round + (seed ? (unsigned)strtoul(seed, NULL, 10) << 16 : 0));
	return true;
}

static inline uint32_t random_below(uint32_t bound)
{
	return (uint32_t)random() % bound;
}

#define RANDOM_OF(array) ((array)[random_below(ARRAY_SIZE(array))])

/* Appends up to `most` pieces, drawn from an array of strings. */
#define PUT_RANDOM_PIECES(out, pieces, most)                                                       \
	for (uint32_t pieces_left = random_below((most) + 1); pieces_left > 0; pieces_left--)      \
	buffer_puts(out, RANDOM_OF(pieces))

/* Checks what `put` appends to a buffer, given the other arguments. */
#define ASSERT_PUTS(expected, put, ...)                                                            \
	do {                                                                                       \
		SCOPED(buffer) was_put = { 0 };                                                    \
		put(&was_put, __VA_ARGS__);                                                        \
		assert_string_equal(buffer_text(&was_put), expected);                              \
	} while (0)
