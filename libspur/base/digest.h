/* The name of some content: 128 bits of its SHA-256, so that nobody can imitate another's. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

struct digest {
	uint8_t bytes[16];
};

struct digest digest_of(struct span content);

/* All of a SHA-256. */
struct whole_digest {
	uint8_t bytes[32];
};

struct whole_digest digest_whole(struct span content);

/* 128 bits of HMAC-SHA-256. The key has at most 64 bytes. */
struct digest digest_sign(struct span key, struct span content);

/* All zero stands for "no content". */
bool digest_is_set(const struct digest *digest);

/* Takes the same time wherever they differ, so it may check a signature. */
bool digest_equal(const struct digest *a, const struct digest *b);
