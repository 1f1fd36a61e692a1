/* Lists of pointers, in which many calls take and return their records. */
#ifndef SLURM_API_LIST_H
#define SLURM_API_LIST_H

#ifdef __cplusplus
extern "C" {
#endif

/* A client that has its own types of these names defines the macro to leave ours out. */
#ifndef __list_datatypes_defined
#define __list_datatypes_defined

/* A list, and a position in one. */
typedef struct xlist list_t;
typedef struct listIterator list_itr_t;

/* Releases an item. */
typedef void (*ListDelF)(void *);

/* Orders two items as strcmp would. Each argument is the address of an item's pointer. */
typedef int (*ListCmpF)(void *, void *);

/* Given an item and a key, returns nonzero if they match. */
typedef int (*ListFindF)(void *, void *);

/* Given an item and an argument, returns a negative number to stop a walk. */
typedef int (*ListForF)(void *, void *);

#endif

/* An empty list. It owns its items unless free_item is NULL. */
list_t *slurm_list_create(ListDelF free_item);

/* Releases the list and the items that it owns. */
void slurm_list_destroy(list_t *list);

/* The number of items, and whether that is 0. */
int slurm_list_count(list_t *list);
int slurm_list_is_empty(list_t *list);

/* Adds item at the end. */
void slurm_list_append(list_t *list, void *item);

/* Removes the first item and hands it to the caller. NULL if the list is empty. */
void *slurm_list_pop(list_t *list);

/* Sorts the list in place, in ascending order. */
void slurm_list_sort(list_t *list, ListCmpF compare);

/* An iterator starts, and is reset to, before the first item. It must not outlive its list. */
list_itr_t *slurm_list_iterator_create(list_t *list);
void slurm_list_iterator_reset(list_itr_t *iter);
void slurm_list_iterator_destroy(list_itr_t *iter);

/* Advance to the next item, or the next that matches key, and lend it. NULL at the end. */
void *slurm_list_next(list_itr_t *iter);
void *slurm_list_find(list_itr_t *iter, ListFindF match, void *key);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_LIST_H */
