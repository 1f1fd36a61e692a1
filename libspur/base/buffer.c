#include "base/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cleanup.h"

enum { FIRST_CAPACITY = 64 };

char *buffer_reserve(struct buffer *buffer, size_t size)
{
	buffer->failed |= size > SIZE_MAX / 4;
	if (!buffer->failed && buffer->size + size >= buffer->capacity) {
		size_t capacity =
			MAX(buffer->size + size + 1, 2 * buffer->capacity + FIRST_CAPACITY);
		char *data = realloc(buffer->data, capacity);

		buffer->failed = !data;
		if (data) {
			data[buffer->size] = '\0';
			buffer->data = data;
			buffer->capacity = capacity;
		}
	}
	return buffer->failed ? NULL : buffer->data + buffer->size;
}

void buffer_resize(struct buffer *buffer, size_t size)
{
	buffer->size = size;
	if (buffer->data)
		buffer->data[size] = '\0';
}

void buffer_append(struct buffer *buffer, const void *data, size_t size)
{
	char *room = size ? buffer_reserve(buffer, size) : NULL;

	if (!room)
		return;
	memcpy(room, data, size);
	buffer_resize(buffer, buffer->size + size);
}

void buffer_puts(struct buffer *buffer, const char *text)
{
	buffer_append(buffer, text, strlen(text));
}

void buffer_putc(struct buffer *buffer, char byte)
{
	buffer_append(buffer, &byte, 1);
}

void buffer_repeat(struct buffer *buffer, char byte, size_t count)
{
	char *room = buffer_reserve(buffer, count);

	if (!room)
		return;
	memset(room, byte, count);
	buffer_resize(buffer, buffer->size + count);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
	size_t wanted = strlen(format);

	for (char *room; (room = buffer_reserve(buffer, wanted));) {
		size_t available = buffer->capacity - buffer->size;
		va_list copy;

		va_copy(copy, arguments);
		wanted = (size_t)vsnprintf(room, available, format, copy);
		va_end(copy);
		if (wanted < available) {
			buffer->size += wanted;
			return;
		}
		*room = '\0';
	}
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(buffer, format, arguments);
	va_end(arguments);
}

void buffer_drop(struct buffer *buffer, size_t size)
{
	if (size == 0)
		return;
	memmove(buffer->data, buffer->data + size, buffer->size - size);
	buffer_resize(buffer, buffer->size - size);
}

const char *buffer_text(const struct buffer *buffer)
{
	return buffer->data ? buffer->data : "";
}

char *buffer_take_text(struct buffer *buffer)
{
	char *text = buffer_reserve(buffer, 0) ? TAKE(buffer->data) : NULL;

	buffer_clear(buffer);
	return text;
}

void buffer_clear(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){ 0 };
}
