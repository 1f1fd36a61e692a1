/* The events that a job sends mail about, written as "BEGIN,END". */
#pragma once
#include <stdint.h>

#include "base/buffer.h"

/* Reads names in any case, ALL and NONE among them, into MAIL_* bits. */
bool mail_types_parse(const char *text, uint16_t *types);
void mail_types_put(struct buffer *out, uint16_t types);
