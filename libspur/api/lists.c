/* Slurm's lists of pointers: an array behind a lock, whose front is dropped now and then. */
#include <pthread.h>
#include <slurm/slurm.h>
#include <string.h>
#include <sys/queue.h>

#include "api/result.h"
#include "base/cleanup.h"
#include "base/vec.h"

struct xlist {
	pthread_mutex_t mutex; /* recursive, so that a callback may read the list */
	ListDelF free_item;
	VEC(void *) slots;
	uint32_t first; /* the slots before it have been popped */
	LIST_HEAD(, listIterator) iterators;
};

struct listIterator {
	list_t *list;
	uint32_t passed; /* how many of the list's items are behind it */
	LIST_ENTRY(listIterator) link;
};

static list_t *xlist_lock(list_t *list)
{
	if (list)
		pthread_mutex_lock(&list->mutex);
	else
		FAIL_SAYING(EINVAL, "the list or its iterator is NULL");
	return list;
}

static void xlist_unlock(list_t *list)
{
	if (list)
		pthread_mutex_unlock(&list->mutex);
}
DEFINE_CLEANUP(xlist, xlist_unlock);

static uint32_t length_of(const list_t *list)
{
	return list->slots.count - list->first;
}

list_t *slurm_list_create(ListDelF free_item)
{
	list_t *list = malloc(sizeof(*list));

	if (list)
		*list = (list_t){ PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .free_item = free_item };
	return list;
}

void slurm_list_destroy(list_t *list)
{
	if (!list)
		return;
	for (list_itr_t *iter = LIST_FIRST(&list->iterators); iter;)
		free(EXCHANGE(iter, LIST_NEXT(iter, link)));
	for (uint32_t i = list->first; list->free_item && i < list->slots.count; i++)
		list->free_item(list->slots.items[i]);
	vec_release(&list->slots);
	free(list);
}

int slurm_list_count(list_t *list)
{
	AUTO(xlist) locked = list ? xlist_lock(list) : NULL;

	return locked ? (int)length_of(list) : 0;
}

int slurm_list_is_empty(list_t *list)
{
	return slurm_list_count(list) == 0;
}

void slurm_list_append(list_t *list, void *item)
{
	AUTO(xlist) locked = xlist_lock(list);

	if (!locked)
		return;
	if (!item)
		FAIL_NULL();
	else if (VEC_PUSH(&list->slots))
		list->slots.items[list->slots.count - 1] = item;
	else
		FAIL(ENOMEM);
}

void *slurm_list_pop(list_t *list)
{
	AUTO(xlist) locked = xlist_lock(list);
	list_itr_t *iter;

	if (!locked || length_of(list) == 0)
		return NULL;

	void *item = list->slots.items[list->first++];

	LIST_FOREACH (iter, &list->iterators, link)
		iter->passed -= iter->passed > 0;
	if (list->first >= length_of(list)) {
		list->slots.count = length_of(list);
		memmove(list->slots.items, list->slots.items + TAKE(list->first),
			list->slots.count * sizeof(void *));
	}
	return item;
}

static int compare_with(const void *a, const void *b, void *compare)
{
	return (*(ListCmpF *)compare)((void *)a, (void *)b);
}

void slurm_list_sort(list_t *list, ListCmpF compare)
{
	AUTO(xlist) locked = xlist_lock(list);
	list_itr_t *iter;

	if (!locked || !compare || length_of(list) == 0)
		return;
	qsort_r(list->slots.items + list->first, length_of(list), sizeof(void *), compare_with,
		&compare);
	LIST_FOREACH (iter, &list->iterators, link)
		iter->passed = 0;
}

list_itr_t *slurm_list_iterator_create(list_t *list)
{
	AUTO(xlist) locked = xlist_lock(list);
	list_itr_t *iter = locked ? calloc(1, sizeof(*iter)) : NULL;

	if (iter) {
		iter->list = list;
		LIST_INSERT_HEAD(&list->iterators, iter, link);
	}
	return iter;
}

void slurm_list_iterator_reset(list_itr_t *iter)
{
	AUTO(xlist) list = xlist_lock(iter ? iter->list : NULL);

	if (iter)
		iter->passed = 0;
}

void slurm_list_iterator_destroy(list_itr_t *iter)
{
	AUTO(xlist) list = iter ? xlist_lock(iter->list) : NULL;

	if (list)
		LIST_REMOVE(iter, link);
	free(iter);
}

void *slurm_list_next(list_itr_t *iter)
{
	AUTO(xlist) list = xlist_lock(iter ? iter->list : NULL);

	if (!iter || iter->passed == length_of(list))
		return NULL;
	return list->slots.items[list->first + iter->passed++];
}

void *slurm_list_find(list_itr_t *iter, ListFindF match, void *key)
{
	AUTO(xlist) list = xlist_lock(iter && match ? iter->list : NULL);
	void *item;

	while (iter && match && (item = slurm_list_next(iter)))
		if (match(item, key))
			return item;
	return NULL;
}
