/* The name of some content: 128 bits of its SHA-256, so that nobody can imitate another's. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

struct digest {
	uint8_t bytes[16];
};

struct digest digest_of(struct span content);

/* All zero stands for "no content". */
bool digest_is_set(const struct digest *digest);
bool digest_equal(const struct digest *a, const struct digest *b);
