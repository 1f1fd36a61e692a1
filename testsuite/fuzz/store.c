/* A row's value, decoded as every kind of record that the store or an agent's spool may hold. */
#include "fuzz.h"

#define STORED(name) extern const struct record_type name##_record;
#include "testsuite/fuzz/stored.def"
#undef STORED

static const struct record_type *const types[] = {
#define STORED(name) &name##_record,
#include "testsuite/fuzz/stored.def"
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	ARRAY_FOREACH (type, types) {
		void *record = MUST(record_new(*type));
		struct error err = { 0 };

		if (record_decode(*type, record, (struct span){ (const char *)data, size }, &err) <
		    0)
			REQUIRE(err.code != 0);
		else
			fuzz_check_record(*type, record);
		record_free(*type, record);
	}
	return 0;
}
