/* An ordered list of host names, written as "gpu[01-04],login". One thread at a time. */
#pragma once
#include <stddef.h>
#include <sys/types.h>

#include "base/buffer.h"
#include "base/cleanup.h"
#include "base/error.h"

/* A text that expands to more, or has a longer name, is refused before it is expanded. */
enum { HOSTLIST_MOST_HOSTS = 1 << 20, HOSTLIST_LONGEST_NAME = 255 };

struct hostlist;

/* The caller owns the result. NULL text is an empty list. On failure, returns NULL and fills err.
 */
struct hostlist *hostlist_parse(const char *text, struct error *err);
void hostlist_free(struct hostlist *hosts);
DEFINE_CLEANUP(hostlist, hostlist_free);

size_t hostlist_count(const struct hostlist *hosts);

/* Borrowed until hosts is changed or freed. NULL past the end. */
const char *hostlist_at(const struct hostlist *hosts, size_t index);

/* The index of the first such name, or -1. */
ssize_t hostlist_find(const struct hostlist *hosts, const char *name);

/* Appends every name of an expression. On failure, hosts is unchanged. */
int hostlist_append(struct hostlist *hosts, const char *text, struct error *err);
/* Appends one name as it is. -1 if out of memory. */
int hostlist_append_name(struct hostlist *hosts, const char *name);

/* Removes the first name, in constant time, and hands it to the caller. NULL if there is none. */
char *hostlist_shift(struct hostlist *hosts);

/* Orders names as people do: n9 before n10. */
int hostname_compare(const char *a, const char *b);
void hostlist_sort(struct hostlist *hosts);
/* Sorts, and drops repeats. */
void hostlist_sort_unique(struct hostlist *hosts);
/* A binary search, for a list that has been sorted. */
bool hostlist_sorted_has(const struct hostlist *hosts, const char *name);

/* Appends the bracketed form, which keeps order and repeats. */
void hostlist_put(struct buffer *out, const struct hostlist *hosts);
/* The same for names that are in no hostlist. */
void hostlist_put_names(struct buffer *out, const char *const *names, size_t count);
