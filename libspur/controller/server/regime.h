/* A configuration and its plugins. A listing that is under way keeps them past a reconfiguration.
 */
#pragma once
#include "controller/cluster.h"

struct regime {
	uint32_t references;
	struct config *config;
	struct plugins plugins;
};

/* The caller releases the result. On failure, returns NULL and fills err. */
struct regime *regime_load(const struct config_source *source, struct error *err);
/* The same from a configuration, which it takes over. NULL is a failure that has filled err. */
struct regime *regime_new(struct config *config, struct error *err);
struct regime *regime_retain(struct regime *regime);
void regime_release(struct regime *regime);
DEFINE_CLEANUP(regime, regime_release);

/* Refuses a change that only a restart can make. */
int regime_check_successor(const struct regime *old, const struct regime *new, struct error *err);
