/* Taking an offer's nodes in some order: what the select plugins have in common. */
#pragma once
#include <slurm/spur_plugin.h>

/* Below zero if `a` is the better. Nodes that tie keep the offer's order. */
typedef int node_order(const spur_node_t *a, const spur_node_t *b);

node_order roomiest_first, lightest_first, idlest_first;

/* Starts the choice afresh, and returns whether it suffices. */
bool take_in_order(spur_offer_t *offer, node_order *order);
