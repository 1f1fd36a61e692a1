/* The description of a job, as it is submitted or updated. */
#ifndef SLURM_API_JOB_DESC_H
#define SLURM_API_JOB_DESC_H

#include <slurm/api/common.h>
#include <slurm/api/job_state.h>
#include <slurm/api/placement.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Added to a nice value so that it fits an unsigned member. */
#define NICE_OFFSET 0x80000000

/* --mail-type. TIMEnn is that percentage of the time limit. */
#define MAIL_JOB_BEGIN      SLURM_BIT(0)
#define MAIL_JOB_END        SLURM_BIT(1)
#define MAIL_JOB_FAIL       SLURM_BIT(2)
#define MAIL_JOB_REQUEUE    SLURM_BIT(3)
#define MAIL_JOB_TIME100    SLURM_BIT(4)
#define MAIL_JOB_TIME90     SLURM_BIT(5)
#define MAIL_JOB_TIME80     SLURM_BIT(6)
#define MAIL_JOB_TIME50     SLURM_BIT(7)
#define MAIL_JOB_STAGE_OUT  SLURM_BIT(8)
#define MAIL_ARRAY_TASKS    SLURM_BIT(9)
#define MAIL_INVALID_DEPEND SLURM_BIT(10)

/* --open-mode. */
#define OPEN_MODE_APPEND   1
#define OPEN_MODE_TRUNCATE 2

/* --profile. */
#define ACCT_GATHER_PROFILE_NOT_SET 0x00
#define ACCT_GATHER_PROFILE_NONE    SLURM_BIT(0)
#define ACCT_GATHER_PROFILE_ENERGY  SLURM_BIT(1)
#define ACCT_GATHER_PROFILE_TASK    SLURM_BIT(2)
#define ACCT_GATHER_PROFILE_LUSTRE  SLURM_BIT(3)
#define ACCT_GATHER_PROFILE_NETWORK SLURM_BIT(4)
#define ACCT_GATHER_PROFILE_ALL     0xffffffff

/* --x11: which nodes get forwarding. */
#define X11_FORWARD_ALL   0x01
#define X11_FORWARD_BATCH 0x02
#define X11_FORWARD_FIRST 0x04
#define X11_FORWARD_LAST  0x08

/* In the alloc_sid of an update that holds a job: whose hold it is. */
#define ALLOC_SID_ADMIN_HOLD 0x01
#define ALLOC_SID_USER_HOLD  0x02

/* With whom a job will share its nodes. */
#define JOB_SHARED_NONE 0x00 /* --exclusive */
#define JOB_SHARED_OK   0x01 /* --oversubscribe */
#define JOB_SHARED_USER 0x02 /* --exclusive=user */
#define JOB_SHARED_MCS  0x03 /* --exclusive=mcs */
#define JOB_SHARED_TOPO 0x04 /* --exclusive=topo */

/*
 * A request for a job, or a change to one. Start from slurm_init_job_desc_msg, then set what
 * matters. The caller keeps ownership of everything that it points to.
 */
typedef struct job_descriptor {
	char *account;
	char *acctg_freq;
	char *admin_comment;
	char *alloc_node;         /* The submitting host */
	uint16_t alloc_resp_port; /* Where the client waits for the allocation */
	char *alloc_tls_cert;
	uint32_t alloc_sid; /* The submitting session */
	uint32_t argc;
	char **argv;
	char *array_inx; /* As for --array */
	bitstr_t *array_bitmap;
	char *batch_features;
	time_t begin_time;
	uint64_t bitflags; /* Job flags, from KILL_INV_DEP on */
	char *burst_buffer;
	char *clusters;
	char *cluster_features;
	char *comment;
	uint16_t contiguous;
	char *container;
	char *container_id;
	uint16_t core_spec; /* Cores, or threads with CORE_SPEC_THREAD */
	char *cpu_bind;
	uint16_t cpu_bind_type;
	uint32_t cpu_freq_min; /* kHz or CPU_FREQ_* */
	uint32_t cpu_freq_max;
	uint32_t cpu_freq_gov;
	char *cpus_per_tres;
	void *crontab_entry;
	time_t deadline;
	uint32_t delay_boot; /* Seconds */
	char *dependency;
	time_t end_time;
	char **environment; /* env_size strings, each "NAME=value" */
	slurm_hash_t env_hash;
	uint32_t env_size;
	char *exc_nodes;
	char *extra;
	char *features; /* As for --constraint */
	uint64_t fed_siblings_active;
	uint64_t fed_siblings_viable;
	uint32_t group_id;
	uint32_t het_job_offset;
	void *id;
	uint16_t immediate; /* Fail rather than wait */
	char *job_id_str;   /* The jobs to update, such as "12_[1-4]" */
	char *job_size_str;
	uint16_t kill_on_node_fail;
	char *licenses;
	char *licenses_tot;
	uint16_t mail_type; /* MAIL_* */
	char *mail_user;
	char *mcs_label;
	char *mem_bind;
	uint16_t mem_bind_type;
	char *mem_per_tres;
	char *name;
	char *network;
	uint32_t nice; /* Plus NICE_OFFSET */
	uint32_t num_tasks;
	uint16_t oom_kill_step;
	uint8_t open_mode; /* OPEN_MODE_* */
	char *origin_cluster;
	uint16_t other_port; /* Where the client takes notifications */
	uint8_t overcommit;
	char *partition;
	uint16_t plane_size;
	char *prefer;
	uint32_t priority; /* 0 holds the job */
	uint32_t profile;  /* ACCT_GATHER_PROFILE_* */
	char *qos;
	uint16_t reboot;
	char *resp_host;
	uint16_t restart_cnt;
	char *req_nodes;
	uint16_t requeue;
	char *reservation;
	uint16_t resv_port_cnt;
	char *script; /* The text of the batch script */
	void *script_buf;
	slurm_hash_t script_hash;
	uint16_t shared; /* JOB_SHARED_* */
	uint32_t site_factor;
	char **spank_job_env;
	uint32_t spank_job_env_size;
	slurm_step_id_t step_id; /* The job to update */
	char *submit_line;
	uint32_t task_dist;  /* task_dist_states_t */
	uint32_t time_limit; /* Minutes */
	uint32_t time_min;   /* Minutes */
	char *tres_bind;
	char *tres_freq;
	char *tres_per_job; /* Such as "gres/gpu:2" */
	char *tres_per_node;
	char *tres_per_socket;
	char *tres_per_task;
	uint32_t user_id;
	uint16_t wait_all_nodes;
	uint16_t warn_flags; /* KILL_* */
	uint16_t warn_signal;
	uint16_t warn_time; /* Seconds before the end to send warn_signal */
	char *work_dir;

	/* The size and shape of the allocation. "pn" is "per node". */
	uint16_t cpus_per_task;
	uint32_t min_cpus;
	uint32_t max_cpus;
	uint32_t min_nodes;
	uint32_t max_nodes;
	uint16_t boards_per_node;
	uint16_t sockets_per_board;
	uint16_t sockets_per_node;
	uint16_t cores_per_socket;
	uint16_t threads_per_core;
	uint16_t ntasks_per_node;
	uint16_t ntasks_per_socket;
	uint16_t ntasks_per_core;
	uint16_t ntasks_per_board;
	uint16_t ntasks_per_tres;
	uint16_t pn_min_cpus;
	uint64_t pn_min_memory;   /* MiB for each node, or for each CPU with MEM_PER_CPU */
	uint32_t pn_min_tmp_disk; /* MiB */

	char *req_context;
	uint32_t req_switch; /* The most leaf switches to span */
	uint16_t segment_size;
	char *selinux_context;
	char *std_err;
	char *std_in;
	char *std_out;
	uint64_t *tres_req_cnt;
	uint32_t wait4switch; /* Seconds */
	char *wckey;
	uint16_t x11; /* X11_FORWARD_* */
	char *x11_magic_cookie;
	char *x11_target;
	uint16_t x11_target_port;
} job_desc_msg_t;

/* Marks every member as not set. */
void slurm_init_job_desc_msg(job_desc_msg_t *desc);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_JOB_DESC_H */
