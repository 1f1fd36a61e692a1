#include "agent/pmi_store.h"

#include <search.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "base/text.h"

enum { MOST_BYTES = 256 << 20, BYTES_FOR_EACH_ITEM = 64 };

/* An item is its key, a NUL, and its value. */
static int compare_keys(const void *a, const void *b)
{
	return strcmp(a, b);
}

bool pmi_store_put(struct pmi_store *store, const char *key, const char *value)
{
	if (store->size > MOST_BYTES)
		return false;

	char *item = MUST(text_format("%s%c%s", key, '\0', value));
	char **place = MUST(tsearch(item, &store->tree, compare_keys));

	if (*place != item)
		free(EXCHANGE(*place, item));
	store->size += strlen(key) + strlen(value) + BYTES_FOR_EACH_ITEM;
	return true;
}

const char *pmi_store_get(const struct pmi_store *store, const char *key)
{
	char **place = key ? tfind(key, &store->tree, compare_keys) : NULL;

	return place ? *place + strlen(*place) + 1 : NULL;
}

void pmi_store_clear(struct pmi_store *store)
{
	tdestroy(TAKE(store->tree), free);
	store->size = 0;
}
