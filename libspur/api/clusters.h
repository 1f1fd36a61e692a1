/* Slurm's calls can name other clusters. Spur reaches only the one of its configuration. */
#pragma once
#include <slurm/slurmdb.h>

#include "base/error.h"

/* As client_check_cluster. */
int cluster_check_local(const slurmdb_cluster_rec_t *cluster, struct error *err);
