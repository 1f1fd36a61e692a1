/* Accounting types that refer to one another, and so are declared ahead of their members. */
#ifndef SLURM_DB_COMMON_H
#define SLURM_DB_COMMON_H

#include <slurm/api/common.h>
#include <slurm/api/list.h>

/* Defined in association.h. */
typedef struct slurmdb_assoc_rec slurmdb_assoc_rec_t;
typedef struct slurmdb_assoc_usage slurmdb_assoc_usage_t;
typedef struct slurmdb_bf_usage slurmdb_bf_usage_t;

/* Defined in user.h. */
typedef struct slurmdb_user_rec slurmdb_user_rec_t;

#endif /* SLURM_DB_COMMON_H */
