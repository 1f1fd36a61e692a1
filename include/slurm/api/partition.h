/* Reading, creating and changing partitions. */
#ifndef SLURM_API_PARTITION_H
#define SLURM_API_PARTITION_H

#include <slurm/api/common.h>
#include <slurm/api/list.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A partition's state is two bits: whether it accepts jobs, and whether it starts them. */
#define PARTITION_SUBMIT 0x01
#define PARTITION_SCHED  0x02

#define PARTITION_INACTIVE 0
#define PARTITION_DOWN     PARTITION_SUBMIT
#define PARTITION_DRAIN    PARTITION_SCHED
#define PARTITION_UP       (PARTITION_SUBMIT | PARTITION_SCHED)

/* The flags of a partition. In an update, each _CLR flag turns its namesake off. */
#define PART_FLAG_DEFAULT        SLURM_BIT(0)
#define PART_FLAG_HIDDEN         SLURM_BIT(1)
#define PART_FLAG_NO_ROOT        SLURM_BIT(2) /* root may not run jobs */
#define PART_FLAG_ROOT_ONLY      SLURM_BIT(3) /* Only root may submit */
#define PART_FLAG_REQ_RESV       SLURM_BIT(4) /* Jobs must name a reservation */
#define PART_FLAG_LLN            SLURM_BIT(5) /* Least loaded nodes first */
#define PART_FLAG_EXCLUSIVE_USER SLURM_BIT(6)
#define PART_FLAG_PDOI           SLURM_BIT(7) /* Power down on idle */
#define PART_FLAG_DEFAULT_CLR    SLURM_BIT(8)
#define PART_FLAG_HIDDEN_CLR     SLURM_BIT(9)
#define PART_FLAG_NO_ROOT_CLR    SLURM_BIT(10)
#define PART_FLAG_ROOT_ONLY_CLR  SLURM_BIT(11)
#define PART_FLAG_REQ_RESV_CLR   SLURM_BIT(12)
#define PART_FLAG_LLN_CLR        SLURM_BIT(13)
#define PART_FLAG_EXC_USER_CLR   SLURM_BIT(14)
#define PART_FLAG_PDOI_CLR       SLURM_BIT(15)
#define PART_FLAG_EXCLUSIVE_TOPO SLURM_BIT(16)
#define PART_FLAG_EXC_TOPO_CLR   SLURM_BIT(17)
#define PART_FLAG_SCHED_FAILED   SLURM_BIT(18)
#define PART_FLAG_SCHED_CLEARED  SLURM_BIT(19)

/* Set in max_share for OverSubscribe=FORCE. */
#define SHARED_FORCE 0x8000

/* PreemptMode: what happens to a preempted job. The last three modify the others. */
#define PREEMPT_MODE_OFF      0x0000
#define PREEMPT_MODE_SUSPEND  0x0001
#define PREEMPT_MODE_REQUEUE  0x0002
#define PREEMPT_MODE_CANCEL   0x0008
#define PREEMPT_MODE_COND_OFF 0x0010
#define PREEMPT_MODE_PRIORITY 0x2000
#define PREEMPT_MODE_WITHIN   0x4000
#define PREEMPT_MODE_GANG     0x8000

/* The types of a job_defaults_t: DefCpuPerGPU and DefMemPerGPU. */
#define JOB_DEF_CPU_PER_GPU 0x01
#define JOB_DEF_MEM_PER_GPU 0x02

/* A default for jobs that do not say. */
typedef struct job_defaults {
	uint16_t type;
	uint64_t value;
} job_defaults_t;

/* A partition. */
typedef struct partition_info {
	char *allow_alloc_nodes;
	char *allow_accounts;
	char *allow_groups;
	char *allow_qos;
	char *alternate; /* Takes its jobs while it accepts none */
	char *billing_weights_str;
	char *cluster_name;
	uint16_t cr_type; /* select_type_flags_t */
	uint32_t cpu_bind;
	uint64_t def_mem_per_cpu; /* MiB for each node, or for each CPU with MEM_PER_CPU */
	uint32_t default_time;    /* Minutes */
	char *deny_accounts;
	char *deny_qos;
	uint32_t flags;            /* PART_FLAG_* */
	uint32_t grace_time;       /* Seconds */
	list_t *job_defaults_list; /* job_defaults_t */
	char *job_defaults_str;
	uint32_t max_cpus_per_node;
	uint32_t max_cpus_per_socket;
	uint64_t max_mem_per_cpu; /* Encoded as def_mem_per_cpu is */
	uint32_t max_nodes;
	uint16_t max_share; /* Jobs for each resource, and SHARED_FORCE */
	uint32_t max_time;  /* Minutes */
	uint32_t min_nodes;
	char *name;
	int32_t *node_inx; /* Pairs of first and last node index, then -1 */
	char *nodes;
	char *nodesets;
	uint16_t over_time_limit; /* Minutes */
	uint16_t preempt_mode;    /* PREEMPT_MODE_* */
	uint16_t priority_job_factor;
	uint16_t priority_tier;
	char *qos_char;           /* The name of its own QOS */
	uint16_t resume_timeout;  /* Seconds */
	uint16_t state_up;        /* PARTITION_UP and the like */
	uint32_t suspend_time;    /* Seconds idle before a node powers down */
	uint16_t suspend_timeout; /* Seconds */
	char *topology_name;
	uint32_t total_cpus;
	uint32_t total_nodes;
	char *tres_fmt_str;
} partition_info_t;

/* A set of partitions. */
typedef struct partition_info_msg {
	time_t last_update;
	uint32_t record_count;
	partition_info_t *partition_array;
} partition_info_msg_t;

/* A new partition, or a change to one. Start from slurm_init_part_desc_msg. */
typedef struct partition_info update_part_msg_t;

/* The partition to delete. */
typedef struct delete_partition_msg {
	char *name;
} delete_part_msg_t;

/* Load the partitions of this cluster, or of the one given. The caller releases *resp. */
int slurm_load_partitions(time_t update_time, partition_info_msg_t **resp, uint16_t show_flags);
int slurm_load_partitions2(time_t update_time, partition_info_msg_t **resp, uint16_t show_flags,
                           slurmdb_cluster_rec_t *cluster);
void slurm_free_partition_info_msg(partition_info_msg_t *partitions);

/* Format a partition as "scontrol show partition" does. The caller frees the string. */
void slurm_print_partition_info(FILE *out, partition_info_t *partition, int one_liner);
char *slurm_sprint_partition_info(partition_info_t *partition, int one_liner);

/* Marks every member as not set. */
void slurm_init_part_desc_msg(update_part_msg_t *part_msg);

/* Add, change or remove the partition named. For administrators. */
int slurm_create_partition(update_part_msg_t *part_msg);
int slurm_update_partition(update_part_msg_t *part_msg);
int slurm_delete_partition(delete_part_msg_t *part_msg);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_PARTITION_H */
