/* The factors that make up a job's priority, and the settings that govern them. */
#ifndef SLURM_API_PRIORITY_H
#define SLURM_API_PRIORITY_H

#include <slurm/api/common.h>
#include <slurm/api/list.h>

#ifdef __cplusplus
extern "C" {
#endif

/* PriorityFlags. */
#define PRIORITY_FLAGS_ACCRUE_ALWAYS     SLURM_BIT(0)
#define PRIORITY_FLAGS_MAX_TRES          SLURM_BIT(1)
#define PRIORITY_FLAGS_SIZE_RELATIVE     SLURM_BIT(2)
#define PRIORITY_FLAGS_DEPTH_OBLIVIOUS   SLURM_BIT(3)
#define PRIORITY_FLAGS_CALCULATE_RUNNING SLURM_BIT(4)
#define PRIORITY_FLAGS_FAIR_TREE         SLURM_BIT(5)
#define PRIORITY_FLAGS_INCR_ONLY         SLURM_BIT(6)
#define PRIORITY_FLAGS_NO_NORMAL_ASSOC   SLURM_BIT(7)
#define PRIORITY_FLAGS_NO_NORMAL_PART    SLURM_BIT(8)
#define PRIORITY_FLAGS_NO_NORMAL_QOS     SLURM_BIT(9)
#define PRIORITY_FLAGS_NO_NORMAL_TRES    SLURM_BIT(10)
#define PRIORITY_FLAGS_MAX_TRES_GRES     SLURM_BIT(11)

/* PriorityUsageResetPeriod. */
#define PRIORITY_RESET_NONE      0x00
#define PRIORITY_RESET_NOW       0x01
#define PRIORITY_RESET_DAILY     0x02
#define PRIORITY_RESET_WEEKLY    0x03
#define PRIORITY_RESET_MONTHLY   0x04
#define PRIORITY_RESET_QUARTERLY 0x05
#define PRIORITY_RESET_YEARLY    0x06

/* The terms of one priority. */
typedef struct {
	uint32_t nice; /* Plus NICE_OFFSET */
	double priority_age;
	double priority_assoc;
	double priority_fs; /* Fair share */
	double priority_js; /* Job size */
	double priority_part;
	double priority_qos;
	uint32_t priority_site;
	double *priority_tres;
	uint32_t tres_cnt; /* Length of priority_tres and of the two below */
	char **tres_names;
	double *tres_weights;
} priority_factors_t;

/* The priority of one job in one partition. */
typedef struct priority_factors_object {
	char *account;
	char *cluster_name;
	double direct_prio; /* If not 0, a priority that an administrator set */
	uint32_t job_id;
	char *partition;
	priority_factors_t *prio_factors;
	char *qos;
	uint32_t user_id;
} priority_factors_object_t;

/* A set of those. */
typedef struct priority_factors_response_msg {
	list_t *priority_factors_list; /* priority_factors_object_t */
} priority_factors_response_msg_t;

/* Loads the factors of the jobs that are waiting. On success, the caller releases *resp. */
int slurm_load_job_prio(priority_factors_response_msg_t **resp, uint16_t show_flags);
void slurm_free_priority_factors_response_msg(priority_factors_response_msg_t *msg);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_PRIORITY_H */
