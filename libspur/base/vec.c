#include "base/vec.h"

#include <string.h>

#include "base/buffer.h"
#include "base/cleanup.h"

void *vec_grow(struct vec *vec, size_t item_size)
{
	if (vec->count == vec->capacity) {
		uint32_t capacity = vec->capacity + vec->capacity / 2 + 1;
		void *items = capacity > vec->capacity ?
				      reallocarray(vec->items, capacity, item_size) :
				      NULL;

		if (!items)
			return NULL;
		vec->items = items;
		vec->capacity = capacity;
	}
	return memset((char *)vec->items + item_size * vec->count++, 0, item_size);
}

void vec_erase(struct vec *vec, size_t item_size, size_t index)
{
	char *item = (char *)vec->items + item_size * index;

	memmove(item, item + item_size, item_size * (--vec->count - index));
}

void vec_release(void *vec)
{
	struct vec *any = vec;

	free(any->items);
	*any = (struct vec){ 0 };
}

int numbers_add(struct numbers *numbers, uint32_t number)
{
	uint32_t *item = VEC_PUSH(numbers);

	if (!item)
		return -1;
	*item = number;
	return 0;
}

bool numbers_contain(const struct numbers *numbers, uint32_t number)
{
	VEC_FOREACH (item, numbers)
		if (*item == number)
			return true;
	return false;
}

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void numbers_sort_unique(struct numbers *numbers)
{
	uint32_t kept = 0;

	VEC_SORT(numbers, compare_numbers);
	VEC_FOREACH (item, numbers)
		if (kept == 0 || *item != numbers->items[kept - 1])
			numbers->items[kept++] = *item;
	numbers->count = kept;
}

void numbers_clear(struct numbers *numbers)
{
	vec_release(numbers);
}

int strings_add_part(struct strings *strings, const char *text, size_t length)
{
	AUTO_FREE char *copy = strndup(text, length);
	char **item = copy ? VEC_PUSH(strings) : NULL;

	if (!item)
		return -1;
	*item = TAKE(copy);
	return 0;
}

int strings_add(struct strings *strings, const char *text)
{
	return strings_add_part(strings, text, strlen(text));
}

int strings_split(struct strings *strings, const char *text, const char *separators)
{
	while (text && *(text += strspn(text, separators))) {
		size_t length = strcspn(text, separators);

		if (strings_add_part(strings, text, length) < 0)
			return -1;
		text += length;
	}
	return 0;
}

char *strings_join(const struct strings *strings, const char *separator)
{
	struct buffer joined = { 0 };

	VEC_FOREACH (item, strings)
		buffer_printf(&joined, "%s%s", item == strings->items ? "" : separator, *item);
	return buffer_take_text(&joined);
}

bool strings_contain(const struct strings *strings, const char *text)
{
	VEC_FOREACH (item, strings)
		if (strcmp(*item, text) == 0)
			return true;
	return false;
}

void strings_clear(struct strings *strings)
{
	VEC_FOREACH (item, strings)
		free(*item);
	vec_release(strings);
}
