/*
 * Bytes that grow at the end. All zero is empty. When memory runs out the buffer stops growing
 * and sets `failed`, so a writer checks once, when it has finished.
 */
#pragma once
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

struct buffer {
	char *data; /* NULL, or followed by a NUL */
	size_t size, capacity;
	bool failed;
};

/* Bytes that someone else owns. */
struct span {
	const char *data;
	size_t size;
};

static inline struct span buffer_span(const struct buffer *buffer)
{
	return (struct span){ buffer->data, buffer->size };
}

void buffer_append(struct buffer *buffer, const void *data, size_t size);
void buffer_puts(struct buffer *buffer, const char *text);
void buffer_putc(struct buffer *buffer, char byte);
void buffer_repeat(struct buffer *buffer, char byte, size_t count);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments);

/* Room for size more bytes, or NULL. Write there, then pass the new size to buffer_resize. */
char *buffer_reserve(struct buffer *buffer, size_t size);
/* Shortens the contents, or extends them over reserved room. */
void buffer_resize(struct buffer *buffer, size_t size);
/* Removes bytes from the front. */
void buffer_drop(struct buffer *buffer, size_t size);

/* The contents as a string, borrowed until the next change. Never NULL. */
const char *buffer_text(const struct buffer *buffer);
/* Hands the contents to the caller, who frees them, and empties the buffer. NULL if it failed. */
char *buffer_take_text(struct buffer *buffer);
void buffer_clear(struct buffer *buffer);
