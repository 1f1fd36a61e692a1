/* The nodes as the controller sees them: whether each is in service, and its agent. */
#pragma once
#include "base/hostlist.h"
#include "controller/cluster.h"

/* What is stored of a node. */
struct host_state {
	uint32_t flags; /* NODE_STATE_DRAIN and NODE_STATE_FAIL */
	bool down;
	bool seen;	/* its agent has registered at some time */
	bool automatic; /* nobody asked for it to be down or drained: the reason is the controller's
			 */
	char *reason;
	uint32_t reason_uid;
	time_t reason_time, resume_time;
	char *comment, *extra;
	/* What scontrol has changed of its line in slurm.conf, and the digest of that line. */
	struct node *amendments;
	struct digest basis;
};
DECLARE_RECORD(host_state);

/* What the latest event said of a node; see events.h. */
struct told_host {
	bool is_set; /* not while the cluster is being loaded */
	uint32_t state;
	char *reason;
};

/* What a search asks of every node, kept side by side so that ten thousand are quick to pass. */
struct host_summary {
	uint32_t kind_end;  /* from here up to this index, nodes have the same hardware */
	uint16_t open_cpus; /* those that no job has to itself */
	bool is_idle;
};

struct host {
	struct node node; /* as configured, amended and reported */
	struct host_state state;
	struct told_host told;
	uint32_t index;

	uint64_t session; /* its agent's connection, or 0 */
	uint64_t epoch;
	struct digest key; /* its agent's, for sealing permits */
	uint16_t port;	   /* on which its agent listens */
	bool is_dismissed; /* its agent has been told to stop */
	time_t silent_since;
	time_t reprieve_time; /* until which its silence does not set it down */
	time_t wake_time;
	uint32_t timer_place;

	/* holds.h */
	struct heap holds, planned_holds;
	uint64_t *used; /* the sum of the holds' amounts */
	struct host_summary *summary;
	uint16_t *cpu_use; /* how many holds have each CPU */
	time_t last_busy;
};

#define HOSTS_FOREACH(item, cluster)                                                               \
	for (struct host *item = (cluster)->hosts;                                                 \
	     item < (cluster)->hosts + (cluster)->host_count; item++)

void hosts_init(struct cluster *cluster);
void hosts_destroy(struct cluster *cluster);

struct host *host_find(const struct cluster *cluster, const char *name);

/* The caller owns the result. An unknown name is ESLURM_INVALID_NODE_NAME. */
struct bitmap *hosts_parse(const struct cluster *cluster, const char *text, struct error *err);
/* The same for a stored list, passing over the nodes that have since left slurm.conf. */
struct bitmap *hosts_parse_known(const struct cluster *cluster, const char *nodes);
/* The same for a change to `old`, which may be NULL: a new list, or "+n[1-2],-n3". NULL is none. */
struct bitmap *hosts_amend(const struct cluster *cluster, const struct bitmap *old,
			   const char *change, struct error *err);
/* The caller frees the result, a host list. */
char *hosts_format(const struct cluster *cluster, const struct bitmap *hosts);
/* Fills an empty list with pairs of first and last index. */
void hosts_list_ranges(const struct bitmap *hosts, struct numbers *ranges);

/* The CPUs and the memory that jobs may use. */
uint32_t host_cpus(const struct host *host);
uint64_t host_memory_mb(const struct host *host);
/* How many of its CPUs make one core. */
uint32_t host_cpus_per_core(const struct host *host);

/* What some nodes have in all. All zero is nothing. */
struct capacity {
	uint32_t nodes, cpus;
	uint64_t memory_mb;
	struct tres_list gres;
};

void capacity_add(struct capacity *capacity, const struct host *host);
/* The caller frees the result: "cpu=8,mem=16G,node=2,billing=8,gres/gpu=2". */
char *capacity_format(const struct capacity *capacity, const struct cluster *cluster,
		      const struct part *part);
void capacity_clear(struct capacity *capacity);

bool host_is_responding(const struct cluster *cluster, const struct host *host);
/* Configured as FUTURE, and never seen. */
bool host_is_future(const struct host *host);

/* Its base state, and whether it is drained, failing or silent. A listing adds more flags. */
uint32_t host_state_word(const struct cluster *cluster, const struct host *host);

/* Takes over what was stored of a node. `afresh` drops its amendments. */
void host_restore(struct cluster *cluster, struct host *host, struct host_state *state,
		  bool afresh);

/* Changes what `changes` sets of its features, weight and addresses. */
void host_amend(struct cluster *cluster, struct host *host, const struct node *changes);

/* Call after amending or restoring weights. */
void hosts_sort_by_weight(struct cluster *cluster);

/* `by` is a user, or NO_VAL for the controller itself. */
void host_set_reason(struct cluster *cluster, struct host *host, const char *reason, uint32_t by);
void host_drain(struct cluster *cluster, struct host *host, const char *reason, uint32_t by);
/* Its jobs fail, or are requeued. */
void host_set_down(struct cluster *cluster, struct host *host, const char *reason, uint32_t by);
void host_resume(struct cluster *cluster, struct host *host);

/* Call after changing `state`. */
void host_save(struct cluster *cluster, struct host *host);
/* Call after its agent comes or goes. */
void host_refresh(struct cluster *cluster, struct host *host);

void hosts_run_timers(struct cluster *cluster);
time_t hosts_next_time(const struct cluster *cluster);
