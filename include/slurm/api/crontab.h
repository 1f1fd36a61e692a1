/* Each user's table of recurring jobs. */
#ifndef SLURM_API_CRONTAB_H
#define SLURM_API_CRONTAB_H

#include <slurm/api/common.h>
#include <slurm/api/list.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What came of installing a crontab. */
typedef struct {
	char *err_msg;
	char *failed_lines; /* The numbers of the lines that were refused */
	uint32_t *jobids;
	uint32_t jobids_count;
	char *job_submit_user_msg;
	uint32_t return_code;
} crontab_update_response_msg_t;

/* Fetches a user's crontab and the numbers of its disabled lines. The caller frees both. */
int slurm_request_crontab(uid_t uid, char **crontab, char **disabled_lines);

/*
 * Replaces a user's crontab; jobs has a job_desc_msg_t for each entry. The caller owns the result,
 * and looks in its return_code for a refusal.
 */
crontab_update_response_msg_t *slurm_update_crontab(uid_t uid, gid_t gid, char *crontab,
                                                    list_t *jobs);

/* Removes a user's crontab and its jobs. */
int slurm_remove_crontab(uid_t uid, gid_t gid);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_CRONTAB_H */
