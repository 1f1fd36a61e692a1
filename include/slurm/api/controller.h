/* Checking on the daemons and administering them. */
#ifndef SLURM_API_CONTROLLER_H
#define SLURM_API_CONTROLLER_H

#include <slurm/api/common.h>
#include <slurm/api/list.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The result of pinging one controller. */
typedef struct {
	char *hostname;
	bool pinged;  /* It answered */
	long latency; /* Microseconds */
	int offset;   /* 0 for the primary, then the backups */
} controller_ping_t;

/* The result of pinging one accounting service. */
typedef struct {
	char *hostname;
	bool pinged;  /* It answered */
	long latency; /* Microseconds */
	int offset;   /* 0 for the primary, then the backup */
} slurmdbd_ping_t;

/* What a node daemon says of itself and of the hardware that it found. */
typedef struct slurmd_status_msg {
	time_t booted;
	time_t last_slurmctld_msg;
	uint16_t slurmd_debug;
	uint16_t actual_cpus;
	uint16_t actual_boards;
	uint16_t actual_sockets;
	uint16_t actual_cores;
	uint16_t actual_threads;
	uint64_t actual_real_mem; /* MiB */
	uint32_t actual_tmp_disk; /* MiB */
	uint32_t pid;
	char *hostname;
	char *slurmd_logfile;
	char *step_list;
	char *version;
} slurmd_status_t;

/* A change to what is exempt from power saving. */
typedef struct suspend_exc_update_msg {
	char *update_str;
	update_mode_t mode;
} suspend_exc_update_msg_t;

/* A request for an authentication token. */
typedef struct {
	uint32_t lifespan; /* Seconds */
	char *username;
} token_request_msg_t;

/* The token. */
typedef struct {
	char *token;
} token_response_msg_t;

/* The parts of an assoc_mgr_info_msg_t to load. */
#define ASSOC_MGR_INFO_FLAG_ASSOC SLURM_BIT(0)
#define ASSOC_MGR_INFO_FLAG_USERS SLURM_BIT(1)
#define ASSOC_MGR_INFO_FLAG_QOS   SLURM_BIT(2)

/* Selects accounting records that the controller holds. Each list has names, or is NULL for all. */
typedef struct {
	list_t *acct_list;
	uint32_t flags; /* ASSOC_MGR_INFO_FLAG_* */
	list_t *qos_list;
	list_t *user_list;
} assoc_mgr_info_request_msg_t;

/* Those records, with their present usage. slurmdb.h has their types. */
typedef struct {
	list_t *assoc_list; /* slurmdb_assoc_rec_t */
	list_t *qos_list;   /* slurmdb_qos_rec_t */
	uint32_t tres_cnt;
	char **tres_names;
	list_t *user_list; /* slurmdb_user_rec_t */
} assoc_mgr_info_msg_t;

/* Succeeds if the controller answers. Index 0 is the primary; the backups follow. */
int slurm_ping(int index);

/* Pings each controller. The caller frees the array, which ends with a NULL hostname. */
controller_ping_t *ping_all_controllers(void);

/* Has the daemons read their configuration again. */
int slurm_reconfigure(void);

/* Stops the daemons: all of them if options is 0, only the controller if it is 2. */
int slurm_shutdown(uint16_t options);

/* Has a backup controller take over. The first backup is 1. */
int slurm_takeover(int backup_inx);

/* Changes FairShareDampeningFactor. */
int slurm_set_fs_dampeningfactor(uint16_t factor);

/* Change SuspendExcNodes, SuspendExcParts and SuspendExcStates. */
int slurm_update_suspend_exc_nodes(char *nodes, update_mode_t mode);
int slurm_update_suspend_exc_parts(char *parts, update_mode_t mode);
int slurm_update_suspend_exc_states(char *states, update_mode_t mode);

/* Load, release and print the status of the daemon on this node. */
int slurm_load_slurmd_status(slurmd_status_t **status);
void slurm_free_slurmd_status(slurmd_status_t *status);
void slurm_print_slurmd_status(FILE *out, slurmd_status_t *status);

/* A token good for lifespan seconds, for the caller to free. A NULL username means the caller. */
char *slurm_fetch_token(char *username, int lifespan);

/* Loads what "scontrol show assoc_mgr" prints. On success, the caller releases *resp. */
int slurm_load_assoc_mgr_info(assoc_mgr_info_request_msg_t *req, assoc_mgr_info_msg_t **resp);
void slurm_free_assoc_mgr_info_msg(assoc_mgr_info_msg_t *msg);

/* Release the lists in a request, or the request as well. */
void slurm_free_assoc_mgr_info_request_members(assoc_mgr_info_request_msg_t *msg);
void slurm_free_assoc_mgr_info_request_msg(assoc_mgr_info_request_msg_t *msg);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_CONTROLLER_H */
