/* Keys and values, as MPI tasks put them. All zero is empty. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

struct pmi_store {
	void *tree;
	size_t size; /* of all that has ever been put */
};

/* Replaces any earlier value. False if the store is full. */
bool pmi_store_put(struct pmi_store *store, const char *key, const char *value);

/* Borrowed until the next put. NULL if there is none. */
const char *pmi_store_get(const struct pmi_store *store, const char *key);

void pmi_store_clear(struct pmi_store *store);
