/* What the fuzz targets share. Each defines libFuzzer's entry point, and aborts on a finding. */
#pragma once
#include <stdio.h>

#include "base/record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
	((condition) ?                                                                             \
		 (void)0 :                                                                         \
		 (fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition), abort()))

static inline bool fuzz_same(const struct buffer *a, const struct buffer *b)
{
	return a->size == b->size && memcmp(buffer_text(a), buffer_text(b), a->size) == 0;
}

/* A decoded record must survive a copy and another trip through the codec. */
void fuzz_check_record(const struct record_type *type, const void *record);

/* The parts of an input between its NUL bytes, which stand in for files. See files.c. */
void fuzz_set_files(const uint8_t *data, size_t size);
