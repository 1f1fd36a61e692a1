/* Where something was written, and the two ways to speak of it: a refusal or a note. */
#pragma once
#include "base/error.h"
#include "base/vec.h"

struct place {
	const char *file;
	uint32_t line;
};

/* Sets an EINVAL that opens with "FILE:LINE: ". Returns -1. */
int place_refuse(struct error *err, const struct place *place, const char *format, ...)
	PRINTF_LIKE(3);

/* Adds "FILE:LINE: TEXT", unless the same text has been noted of any place. */
void place_note(struct strings *notes, const struct place *place, const char *format, ...)
	PRINTF_LIKE(3);
