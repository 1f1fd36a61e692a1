/* Building the cluster again from the store. */
#pragma once
#include "controller/cluster.h"
#include "store/store.h"

/*
 * Fills a new cluster. With `afresh`, what scontrol has changed of nodes and partitions gives way
 * to slurm.conf. A failure leaves the cluster fit only to be freed.
 */
int cluster_restore(struct cluster *cluster, struct store *store, bool afresh, struct error *err);
