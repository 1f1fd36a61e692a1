/* The ways to turn shares and usage into a fair-share factor. Each fills in the whole tree. */
#pragma once
#include <slurm/spur_plugin.h>

/* Ranks all users, comparing siblings at each level. Returns 0, or -1 if out of memory. */
int weigh_fair_tree(struct spur_share *root);

/* Halves the factor each time that usage gains the size of the share. */
void weigh_classic(struct spur_share *root, bool depth_oblivious, double dampening);
