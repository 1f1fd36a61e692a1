#include "config/notes.h"

#include <stdio.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/text.h"

/* More than there are keys, and few enough to search one by one. */
enum { MOST_NOTES = 1000 };

int place_refuse(struct error *err, const struct place *place, const char *format, ...)
{
	char text[sizeof(err->text)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	return error_set(err, EINVAL, "%s:%u: %s", place->file, place->line, text);
}

static bool is_noted(const struct strings *notes, struct span ending)
{
	VEC_FOREACH (note, notes) {
		size_t length = strlen(*note);

		if (length > ending.size && text_equal(*note + length - ending.size, ending.data))
			return true;
	}
	return false;
}

void place_note(struct strings *notes, const struct place *place, const char *format, ...)
{
	SCOPED(buffer) note = { 0 };
	va_list arguments;

	if (notes->count == MOST_NOTES)
		strings_add(notes, "there is more to note than can be listed");
	if (notes->count >= MOST_NOTES)
		return;
	buffer_printf(&note, "%s:%u", place->file, place->line);

	size_t start = note.size;

	buffer_puts(&note, ": ");
	va_start(arguments, format);
	buffer_vprintf(&note, format, arguments);
	va_end(arguments);
	/* A note is advice, so one that there is no memory for is dropped. */
	if (!note.failed && !is_noted(notes, (struct span){ note.data + start, note.size - start }))
		strings_add(notes, note.data);
}
