/* Adding up history. Charges are lists of slurmdb_tres_rec_t, in which alloc_secs grows. */
#pragma once
#include <slurm/spur.h>

#include "api/db.h"

list_t *charges_new(struct exchange *exchange);
/* The list's record for a TRES, which is made if need be. NULL if there is no such TRES. */
slurmdb_tres_rec_t *charges_find(struct exchange *exchange, list_t *list, uint32_t id);
void charges_charge(struct exchange *exchange, list_t *list, uint32_t id, uint64_t seconds);
void charges_add(struct exchange *exchange, list_t *list, list_t *more);

/* The caller frees the result, such as "root/science/physics/". An unknown account is root's child.
 */
char *account_path(struct exchange *exchange, const char *account);

/* The length of the path up to the first account of a list that it passes, or 0. */
size_t account_path_find(const char *path, list_t *accounts);

/* What one user used under one account. */
struct tally {
	struct digest key;
	uint32_t user_id;
	char *user, *account, *path;
	list_t *tres;
};

struct tallies {
	VEC_MEMBERS(struct tally *);
};

/* Fills empty tallies from the part of each run that lies in the filter's window, by path and user.
 */
void tallies_gather(struct exchange *exchange, struct tallies *tallies,
		    spur_history_filter_t filter);
void tallies_clear(struct tallies *tallies);
