#include "base/digest.h"

#include <sha2.h>
#include <string.h>

#include "base/record.h"

static struct whole_digest hash_pair(struct span first, struct span second)
{
	struct whole_digest whole;
	SHA2_CTX context;

	SHA256Init(&context);
	SHA256Update(&context, (const uint8_t *)first.data, first.size);
	SHA256Update(&context, (const uint8_t *)second.data, second.size);
	SHA256Final(whole.bytes, &context);
	return whole;
}

static struct digest shorten(struct whole_digest whole)
{
	struct digest digest;

	memcpy(digest.bytes, whole.bytes, sizeof(digest.bytes));
	return digest;
}

struct whole_digest digest_whole(struct span content)
{
	return hash_pair(content, (struct span){ "", 0 });
}

struct digest digest_of(struct span content)
{
	return shorten(digest_whole(content));
}

static struct whole_digest hash_keyed(struct span key, char pad, struct span content)
{
	char block[SHA256_BLOCK_LENGTH];

	for (size_t i = 0; i < sizeof(block); i++)
		block[i] = (char)(pad ^ (i < key.size ? key.data[i] : 0));
	return hash_pair((struct span){ block, sizeof(block) }, content);
}

struct digest digest_sign(struct span key, struct span content)
{
	struct whole_digest inner = hash_keyed(key, 0x36, content);

	return shorten(hash_keyed(key, 0x5c, (struct span){ (char *)inner.bytes, sizeof(inner) }));
}

bool digest_equal(const struct digest *a, const struct digest *b)
{
	uint8_t difference = 0;

	for (size_t i = 0; i < sizeof(a->bytes); i++)
		difference |= a->bytes[i] ^ b->bytes[i];
	return difference == 0;
}

bool digest_is_set(const struct digest *digest)
{
	return !digest_equal(digest, &(struct digest){ 0 });
}

struct digest record_digest(const struct record_type *type, const void *record)
{
	SCOPED(buffer) bytes = { 0 };

	record_encode(type, record, &bytes);
	must_succeed(bytes.failed ? -1 : 0);
	return digest_of(buffer_span(&bytes));
}
