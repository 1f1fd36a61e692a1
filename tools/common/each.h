/* Walking and filling the library's lists. */
#pragma once
#include <slurm/slurm.h>

#include "base/cleanup.h"
#include "base/vec.h"

/* `item` is each of a list, which may be NULL. */
#define EACH(type, item, list)                                                                     \
	for (SCOPED(pointers) item##_all = pointers_of(list);                                      \
	     !EXCHANGE(item##_all.is_done, true);)                                                 \
		for (type * item; item##_all.next < item##_all.count &&                            \
				  (item = item##_all.items[item##_all.next++]);)

struct pointers {
	VEC_MEMBERS(void *);
	uint32_t next;
	bool is_done;
};
struct pointers pointers_of(list_t *list);
void pointers_clear(struct pointers *pointers);
DEFINE_CLEANUP(xlist, slurm_list_destroy);

/* Appends a copy to a list of strings, which is made if need be. */
void list_add_text(list_t **list, const char *text);
