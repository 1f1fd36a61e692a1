/* What the parts of config_load share, and the parts themselves, in the order in which they run. */
#pragma once
#include "base/hostlist.h"
#include "config/config.h"
#include "config/keys.h"

/* A NodeSet line. */
struct named_nodes {
	const char *name;
	struct numbers indexes; /* into the configuration's nodes */
};

struct loader {
	struct config *config;
	enum config_scope scope;
	const struct key *only; /* if set, the one global key to read */
	const char *folder;	/* that holds slurm.conf and its companions */
	/* These two are only for config_extend. */
	struct config *base;
	const struct node_additions *additions;
	struct document document;
	VEC(struct named_nodes) node_sets;
	size_t mentions;
};

extern const struct key global_keys[];
extern const size_t global_key_count;
extern const struct key node_keys[], down_nodes_keys[], node_set_keys[], partition_keys[];
extern const struct key gres_keys[], cgroup_keys[];

/* Whether a line with this first key describes nodes or a partition, and not the whole cluster. */
bool key_opens_record(const char *text);

/* Takes the place of reading the files. */
int additions_read(struct loader *loader, struct error *err);
int globals_load(struct loader *loader, struct error *err);
int nodes_load(struct loader *loader, struct error *err);
int additions_load(struct loader *loader, struct error *err);
int node_sets_load(struct loader *loader, struct error *err);
int partitions_load(struct loader *loader, struct error *err);
int down_nodes_load(struct loader *loader, struct error *err);
int gres_load(struct loader *loader, struct error *err);
int cgroup_load(struct loader *loader, struct error *err);

/* Counts work towards CONFIG_MOST_MENTIONS, so that a short file cannot take long. */
int loader_spend(struct loader *loader, size_t mentions, struct error *err);

/* hostlist_parse, counted. */
struct hostlist *loader_expand(struct loader *loader, const char *text, struct error *err);

/* An empty document for a file beside slurm.conf. */
struct document loader_new_document(const struct loader *loader);

/* Fills an empty list, in rising order, from names of nodes and of node sets, or ALL. */
int nodes_select(struct loader *loader, const char *text, struct numbers *indexes,
		 struct error *err);

/* Makes a node start in a state such as NODE_STATE_DRAIN. An earlier reason is kept. */
int node_start_as(struct node *node, uint32_t state, const char *reason, struct error *err);

/* Calls `visit` for the setting or settings that one global key shows, if any. */
void setting_show(const struct config *config, const struct key *key,
		  void (*visit)(const char *key, const char *value, void *context), void *context);

/* The absolute path with no links, "." or "..", the same before and after its folders are made. */
char *path_normalise(const char *path, struct error *err);
