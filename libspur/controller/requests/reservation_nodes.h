/* Which nodes a reservation gets. */
#pragma once
#include "controller/cluster.h"

/*
 * Sets the node list of a reservation that has all else, from the names or the count in `changes`
 * or else from what it has. It is refused if others have those nodes at the time.
 */
int reservation_choose_nodes(const struct cluster *cluster, struct reservation *reservation,
			     const struct reservation *changes, struct error *err);
