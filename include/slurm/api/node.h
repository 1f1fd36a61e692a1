/* Reading, creating and changing nodes. */
#ifndef SLURM_API_NODE_H
#define SLURM_API_NODE_H

#include <slurm/api/common.h>
#include <slurm/api/partition.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The base state. */
enum node_states {
	NODE_STATE_UNKNOWN,
	NODE_STATE_DOWN,
	NODE_STATE_IDLE,
	NODE_STATE_ALLOCATED,
	NODE_STATE_ERROR,
	NODE_STATE_MIXED,  /* Partly allocated */
	NODE_STATE_FUTURE, /* Configured, but not yet in service */
	NODE_STATE_END,    /* Not a state: the number of states */
};

/* A state word is one base state and any of the flags below. "Request" marks those for updates. */
#define NODE_STATE_BASE  0x0f
#define NODE_STATE_FLAGS 0xfffffff0

#define NODE_STATE_EXTERNAL         SLURM_BIT(4)
#define NODE_STATE_RES              SLURM_BIT(5) /* In a reservation */
#define NODE_STATE_UNDRAIN          SLURM_BIT(6) /* Request: clear DRAIN */
#define NODE_STATE_CLOUD            SLURM_BIT(7)
#define NODE_RESUME                 SLURM_BIT(8)  /* Request: return to service */
#define NODE_STATE_DRAIN            SLURM_BIT(9)  /* Takes no new jobs */
#define NODE_STATE_COMPLETING       SLURM_BIT(10) /* A job is cleaning up */
#define NODE_STATE_NO_RESPOND       SLURM_BIT(11)
#define NODE_STATE_POWERED_DOWN     SLURM_BIT(12)
#define NODE_STATE_FAIL             SLURM_BIT(13) /* Expected to fail; takes no new jobs */
#define NODE_STATE_POWERING_UP      SLURM_BIT(14)
#define NODE_STATE_MAINT            SLURM_BIT(15) /* In a maintenance reservation */
#define NODE_STATE_REBOOT_REQUESTED SLURM_BIT(16)
#define NODE_STATE_REBOOT_CANCEL    SLURM_BIT(17) /* Request: do not reboot after all */
#define NODE_STATE_POWERING_DOWN    SLURM_BIT(18)
#define NODE_STATE_DYNAMIC_FUTURE   SLURM_BIT(19)
#define NODE_STATE_REBOOT_ISSUED    SLURM_BIT(20)
#define NODE_STATE_PLANNED          SLURM_BIT(21) /* Kept for a job that will start later */
#define NODE_STATE_INVALID_REG      SLURM_BIT(22) /* Registered with less than is configured */
#define NODE_STATE_POWER_DOWN       SLURM_BIT(23) /* Request: power down */
#define NODE_STATE_POWER_UP         SLURM_BIT(24) /* Request: power up */
#define NODE_STATE_POWER_DRAIN      SLURM_BIT(25) /* Request: drain, then power down */
#define NODE_STATE_DYNAMIC_NORM     SLURM_BIT(26) /* Added while the cluster was running */
#define NODE_STATE_BLOCKED          SLURM_BIT(27)

/* In cert_flags: the node has a token with which to ask for a certificate. */
#define NODE_CERT_TOKEN_SET SLURM_BIT(0)

/* A reading from an energy sensor. Energies are in joules. */
typedef struct acct_gather_energy {
	uint32_t ave_watts;
	uint64_t base_consumed_energy;
	uint64_t consumed_energy;
	uint32_t current_watts;
	uint64_t last_adjustment;
	uint64_t previous_consumed_energy;
	time_t poll_time;
	time_t slurmd_start_time;
} acct_gather_energy_t;

/* A request for a node's energy readings. */
typedef struct acct_gather_energy_req_msg {
	uint16_t context_id;
	uint16_t delta; /* Accept a reading this many seconds old */
} acct_gather_energy_req_msg_t;

/* The readings of one node. */
typedef struct acct_gather_node_resp_msg {
	acct_gather_energy_t *energy;
	char *node_name;
	uint16_t sensor_cnt;
} acct_gather_node_resp_msg_t;

/* A node. */
typedef struct node_info {
	uint16_t alloc_cpus;
	uint64_t alloc_memory; /* MiB */
	char *alloc_tres_fmt_str;
	char *arch;
	char *bcast_address;
	uint16_t boards;
	time_t boot_time;
	uint16_t cert_flags;
	time_t cert_last_renewal;
	char *cluster_name;
	uint16_t cores; /* For each socket */
	uint16_t core_spec_cnt;
	uint32_t cpu_bind;
	uint32_t cpu_load; /* Load average times 100 */
	uint64_t free_mem; /* MiB */
	uint16_t cpus;
	uint16_t cpus_efctv; /* Those that jobs can use */
	char *cpu_spec_list;
	acct_gather_energy_t *energy;
	char *extra;
	char *features;
	char *features_act; /* The features now active */
	char *gres;
	char *gres_drain;
	char *gres_used;
	char *instance_id;
	char *instance_type;
	time_t last_busy;
	char *mcs_label;
	uint64_t mem_spec_limit; /* MiB kept for the system */
	char *name;
	uint32_t next_state; /* After a reboot */
	char *node_addr;
	char *node_hostname;
	uint32_t node_state; /* enum node_states and flags */
	char *os;
	uint32_t owner; /* The user who has it alone, or NO_VAL */
	char *parameters;
	char *partitions; /* See slurm_populate_node_partitions */
	uint16_t port;
	uint64_t real_memory; /* MiB */
	uint16_t res_cores_per_gpu;
	char *gpu_spec;
	char *comment;
	char *reason; /* Why it is down or drained */
	time_t reason_time;
	uint32_t reason_uid;
	time_t resume_after;
	char *resv_name;
	time_t slurmd_start_time;
	uint16_t sockets;
	uint16_t threads;  /* For each core */
	uint32_t tmp_disk; /* MiB */
	char *topology_str;
	uint32_t weight; /* Lighter nodes are used first */
	char *tres_fmt_str;
	char *version;
} node_info_t;

/* A set of nodes. The node_inx of other records are positions in the array of all nodes. */
typedef struct node_info_msg {
	time_t last_update;
	uint32_t record_count;
	node_info_t *node_array;
} node_info_msg_t;

/* New nodes, or a change to nodes. Start from slurm_init_update_node_msg. */
typedef struct slurm_update_node_msg {
	char *comment;
	uint32_t cpu_bind;
	char *cert_token;
	char *extra;
	char *features;
	char *features_act;
	char *gres;
	char *instance_id;
	char *instance_type;
	char *node_addr;
	char *node_hostname;
	char *node_names; /* The nodes to act on, as a host list */
	uint32_t node_state;
	char *reason;
	uint32_t reason_uid;
	uint32_t resume_after; /* Seconds until it returns to service */
	char *topology_str;
	uint32_t weight;
} update_node_msg_t;

/* The addresses of nodes whose names may not resolve. */
typedef struct {
	time_t expiration;
	char *net_cred;
	slurm_addr_t *node_addrs;
	uint32_t node_cnt;
	char *node_list;
} slurm_node_alias_addrs_t;

/* Load every node, or one. On success, the caller releases *resp. */
int slurm_load_node(time_t update_time, node_info_msg_t **resp, uint16_t show_flags);
int slurm_load_node_single(node_info_msg_t **resp, char *node_name, uint16_t show_flags);
void slurm_free_node_info_msg(node_info_msg_t *nodes);

/* The same, from the cluster given. */
int slurm_load_node2(time_t update_time, node_info_msg_t **resp, uint16_t show_flags,
                     slurmdb_cluster_rec_t *cluster);
int slurm_load_node_single2(node_info_msg_t **resp, char *node_name, uint16_t show_flags,
                            slurmdb_cluster_rec_t *cluster);

/* Fills in the partitions member of each node. */
void slurm_populate_node_partitions(node_info_msg_t *nodes, partition_info_msg_t *partitions);

/* Reads the energy sensors of host. The caller frees *energy, an array of *sensors_cnt readings. */
int slurm_get_node_energy(char *host, uint16_t context_id, uint16_t delta, uint16_t *sensors_cnt,
                          acct_gather_energy_t **energy);

/* Looks up the addresses of nodes. The caller owns *alias_addrs. */
int slurm_get_node_alias_addrs(char *node_list, slurm_node_alias_addrs_t **alias_addrs);

/* Format nodes as "scontrol show node" does. The caller frees the string. */
void slurm_print_node_info_msg(FILE *out, node_info_msg_t *nodes, int one_liner);
void slurm_print_node_table(FILE *out, node_info_t *node, int one_liner);
char *slurm_sprint_node_table(node_info_t *node, int one_liner);

/* Marks every member as not set. */
void slurm_init_update_node_msg(update_node_msg_t *node_msg);

/* Add, change or remove nodes. To create them, put their line of slurm.conf in extra. */
int slurm_create_node(update_node_msg_t *node_msg);
int slurm_update_node(update_node_msg_t *node_msg);
int slurm_delete_node(update_node_msg_t *node_msg);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_NODE_H */
