#include "common/each.h"

void list_add_text(list_t **list, const char *text)
{
	if (!*list)
		*list = MUST(slurm_list_create(free));

	int count = slurm_list_count(*list);

	slurm_list_append(*list, must_strdup(text));
	must_succeed(slurm_list_count(*list) > count ? 0 : -1);
}

struct pointers pointers_of(list_t *list)
{
	struct pointers pointers = { 0 };

	if (!list)
		return pointers;

	list_itr_t *cursor = MUST(slurm_list_iterator_create(list));

	for (void *item; (item = slurm_list_next(cursor));)
		VEC_MUST_ADD(&pointers, item);
	slurm_list_iterator_destroy(cursor);
	return pointers;
}

void pointers_clear(struct pointers *pointers)
{
	vec_release(pointers);
}
