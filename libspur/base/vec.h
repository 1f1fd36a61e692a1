/* A growable array of any type. All zero is empty. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/must.h"

#define VEC_MEMBERS(type)                                                                          \
	type *items;                                                                               \
	uint32_t count, capacity
#define VEC(type)                                                                                  \
	struct {                                                                                   \
		VEC_MEMBERS(type);                                                                 \
	}

/* Any VEC, for code that knows only the size of an item. */
struct __attribute__((may_alias)) vec {
	VEC_MEMBERS(void);
};

/* Adds a zeroed item and returns it; NULL if out of memory. Earlier items may move. */
void *vec_grow(struct vec *vec, size_t item_size);
#define VEC_PUSH(vec_)                                                                             \
	((__typeof__((vec_)->items))vec_grow((struct vec *)(vec_), sizeof(*(vec_)->items)))

/* Adds a value, for code that may use base/must.h. */
#define VEC_MUST_ADD(vec_, ...)                                                                    \
	do {                                                                                       \
		__typeof__(*(vec_)->items) vec_value = __VA_ARGS__;                                \
		*MUST(VEC_PUSH(vec_)) = vec_value;                                                 \
	} while (0)

/* Removes an item and keeps the order of the rest. */
void vec_erase(struct vec *vec, size_t item_size, size_t index);
#define VEC_REMOVE(vec_, index) vec_erase((struct vec *)(vec_), sizeof(*(vec_)->items), index)

#define VEC_SORT(vec_, compare)                                                                    \
	((vec_)->count ? qsort((vec_)->items, (vec_)->count, sizeof(*(vec_)->items), compare) :    \
			 (void)0)

/* item points to each in turn. The loop must not add or remove any. */
#define VEC_FOREACH(item, vec_)                                                                    \
	for (__auto_type item = (vec_)->items; item && item < (vec_)->items + (vec_)->count; item++)

/* Frees the array, but nothing that its items point to. */
void vec_release(void *vec);
#define SCOPED_VEC(type) __attribute__((cleanup(vec_release))) VEC(type)

/* Job ids, user ids and the like. */
struct numbers {
	VEC_MEMBERS(uint32_t);
};

/* Returns 0, or -1 if out of memory. */
int numbers_add(struct numbers *numbers, uint32_t number);
bool numbers_contain(const struct numbers *numbers, uint32_t number);
/* Sorts, and drops repeats. */
void numbers_sort_unique(struct numbers *numbers);
void numbers_clear(struct numbers *numbers);

/* Strings that the array owns. */
struct strings {
	VEC_MEMBERS(char *);
};

/* Each adds a copy. Returns 0, or -1 if out of memory. */
int strings_add(struct strings *strings, const char *text);
int strings_add_part(struct strings *strings, const char *text, size_t length);
/* Adds each non-empty piece of text, which may be NULL, between any of the separators. */
int strings_split(struct strings *strings, const char *text, const char *separators);
/* The caller frees the result. NULL if out of memory. */
char *strings_join(const struct strings *strings, const char *separator);
bool strings_contain(const struct strings *strings, const char *text);
void strings_clear(struct strings *strings);
