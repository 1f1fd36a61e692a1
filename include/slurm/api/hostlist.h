/* Ordered lists of host names, written as "gpu[01-04],login". */
#ifndef SLURM_API_HOSTLIST_H
#define SLURM_API_HOSTLIST_H

#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A client that has its own type of this name defines the macro to leave ours out. */
#ifndef __hostlist_t_defined
#define __hostlist_t_defined
typedef struct hostlist hostlist_t;
#endif

/* Parses text; NULL gives an empty list. Returns NULL if text is malformed. */
hostlist_t *slurm_hostlist_create(const char *text);
void slurm_hostlist_destroy(hostlist_t *hosts);

/* The number of names, duplicates included. */
int slurm_hostlist_count(hostlist_t *hosts);

/* The position of the first such name, counting from 0, or -1. */
int slurm_hostlist_find(hostlist_t *hosts, const char *hostname);

/* Append the hosts of an expression, or one plain name. Return the number added: 0 on failure. */
int slurm_hostlist_push(hostlist_t *hosts, const char *text);
int slurm_hostlist_push_host(hostlist_t *hosts, const char *host);

/* Removes the first name and returns it for the caller to free. NULL if the list is empty. */
char *slurm_hostlist_shift(hostlist_t *hosts);

/* Sorts the list and removes duplicates. */
void slurm_hostlist_uniq(hostlist_t *hosts);

/* Writes the bracketed form into buf. Returns its length, or -1 if it does not fit. */
ssize_t slurm_hostlist_ranged_string(hostlist_t *hosts, size_t size, char *buf);

/* The bracketed form, for the caller to free. */
char *slurm_hostlist_ranged_string_xmalloc(hostlist_t *hosts);

/*
 * The hosts that a file names, as an expression for the caller to free. count is how many are
 * wanted, or NO_VAL for all.
 */
char *slurm_read_hostfile(const char *filename, int count);

/* Expands an expression that only the controller can resolve. The caller frees *expanded. */
int slurm_controller_hostlist_expansion(const char *hostlist, char **expanded);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_HOSTLIST_H */
