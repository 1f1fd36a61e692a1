/* spurd -Z: serving a node that the controller knows and slurm.conf does not. */
#pragma once

struct dynamic_node {
	char *name;
	char *line; /* as slurm.conf would have it; NULL if slurm.conf does have it */
};

/*
 * Creates the node, from this machine's hardware and then `keys`, unless it exists. Either way it
 * fills *node with what the controller has. `name` and `keys` may be NULL. On failure, returns -1
 * and leaves the cause to spur_last_error.
 */
int dynamic_node_join(struct dynamic_node *node, const char *name, const char *keys);
void dynamic_node_clear(struct dynamic_node *node);
