#include "base/digest.h"

#include <sha2.h>
#include <string.h>

#include "base/record.h"

struct digest digest_of(struct span content)
{
	uint8_t whole[SHA256_DIGEST_LENGTH];
	struct digest digest;
	SHA2_CTX context;

	SHA256Init(&context);
	SHA256Update(&context, (const uint8_t *)content.data, content.size);
	SHA256Final(whole, &context);
	memcpy(digest.bytes, whole, sizeof(digest.bytes));
	return digest;
}

bool digest_equal(const struct digest *a, const struct digest *b)
{
	return memcmp(a->bytes, b->bytes, sizeof(a->bytes)) == 0;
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
