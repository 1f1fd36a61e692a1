/*
 * The client interface to accounting, compatible in source and binary with Slurm 25.11. Include
 * this file rather than its parts: how they are divided may change.
 *
 * Each kind of entity has a record (_rec_t) and a condition (_cond_t) that selects records. A
 * condition's lists hold strings, even for numbers. A record must match one item of each list; a
 * list that is NULL or empty matches everything.
 *
 * Calls take a connection from slurmdb_connection_get, and borrow their arguments. _add stores a
 * list of records, and returns 0 on success. _get returns a list of records. _modify applies the
 * members of a record that are set, and _remove deletes; both return a list of strings that name
 * what they touched. The caller destroys these lists with slurm_list_destroy. NULL means failure,
 * with errno set. Changes last only after slurmdb_connection_commit.
 *
 * A _destroy function releases an object and all that it owns, accepts NULL, and can be a list's
 * ListDelF. A _members function releases only what the object owns. An _init function marks every
 * member as not set, first releasing the members if free_it is true.
 *
 * A TRES (trackable resource) string pairs ids with counts, as in "1=4,2=8192". In a limit, NO_VAL
 * means not set, and INFINITE means no limit.
 */
#ifndef SLURM_SLURMDB_H
#define SLURM_SLURMDB_H

#include <slurm/slurm.h>

#include <slurm/db/account.h>
#include <slurm/db/archive.h>
#include <slurm/db/association.h>
#include <slurm/db/cluster.h>
#include <slurm/db/common.h>
#include <slurm/db/connection.h>
#include <slurm/db/event.h>
#include <slurm/db/federation.h>
#include <slurm/db/job.h>
#include <slurm/db/qos.h>
#include <slurm/db/report.h>
#include <slurm/db/reservation.h>
#include <slurm/db/resource.h>
#include <slurm/db/tres.h>
#include <slurm/db/txn.h>
#include <slurm/db/user.h>
#include <slurm/db/wckey.h>

#endif /* SLURM_SLURMDB_H */
