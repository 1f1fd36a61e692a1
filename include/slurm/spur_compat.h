/*
 * Functions that Slurm's library exports and none of its headers declares. Programs written for
 * Slurm declare the ones that they need themselves, so slurm.h leaves this file out.
 * See slurm_xfree(3) and slurm_job_state_string(3).
 */
#ifndef SPUR_COMPAT_H
#define SPUR_COMPAT_H

#include <slurm/slurm.h>
#include <slurm/slurmdb.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What slurm_init read: the cluster's name, its controllers, its users and little else. */
extern slurm_conf_t slurm_conf;

/* An item of the lists of settings in slurm_conf_t, and of slurm_ctl_conf_2_key_pairs. */
typedef struct {
	char *name, *value;
} config_key_pair_t;

/* Memory. All of it is malloc's, and each function that frees accepts NULL. */

/* Always zeroed. On failure it returns NULL, whatever may_fail says. The rest is unused. */
void *slurm_xcalloc(size_t count, size_t size, bool clear, bool may_fail, const char *file,
		    int line, const char *function);
/* Frees *pointer and sets it to NULL. */
void slurm_xfree(void **pointer);
/* Fit to be a list's ListDelF. */
void slurm_xfree_ptr(void *pointer);

/* Free the answers of slurm_kill_jobs, slurm_job_will_run2 and slurm_get_statistics. */
void slurm_free_kill_jobs_response_msg(kill_jobs_resp_msg_t *msg);
void slurm_free_will_run_response_msg(void *msg);
void slurm_free_stats_response_msg(stats_info_response_msg_t *msg);

/* Free a record that is on the heap, and all that it points to. */
void slurm_free_job_desc_msg(job_desc_msg_t *desc);
void slurm_free_job_info(job_info_t *job);
void slurm_free_resv_desc_msg(resv_desc_msg_t *desc);
void slurm_free_update_node_msg(update_node_msg_t *desc);
void slurm_free_update_step_msg(step_update_request_msg_t *desc);

/* Free what a record points to, but not the record. */
void slurm_free_job_step_info_members(job_step_info_t *step);
void slurm_free_node_info_members(node_info_t *node);
void slurm_free_partition_info_members(partition_info_t *partition);
void slurm_free_reserve_info_members(reserve_info_t *reservation);

/* Names. These results are static. */

char *slurm_job_state_string(uint32_t state);
const char *slurm_job_state_reason_string(enum job_state_reason reason);
char *slurm_job_share_string(uint16_t shared);
char *slurm_node_state_string(uint32_t state);
/* It lasts until the thread calls it again. */
const char *slurm_preempt_mode_string(uint16_t mode);
/* The name of a request type that slurm_get_statistics has listed, or else its number. */
const char *rpc_num2string(uint16_t type);

/* NO_VAL16 if the text is no PreemptMode. */
uint16_t slurm_preempt_mode_num(const char *text);
/* Writes slurm_conf_t's accounting_storage_enforce as words. */
void slurm_accounting_enforce_string(uint16_t enforce, char *buf, int size);

/* The caller frees these. */

/* "IDLE+DRAIN": the base state and each flag. */
char *slurm_node_state_string_complete(uint32_t state);
/* Every name, with commas and no brackets. */
char *slurm_hostlist_deranged_string_xmalloc(hostlist_t *hosts);

/* History */

/* A record with nothing set and no steps, for slurmdb_destroy_job_rec. */
slurmdb_job_rec_t *slurmdb_create_job_rec(void);
/* Fills in the window that sacct takes if it is given none. */
void slurmdb_job_cond_def_start_end(slurmdb_job_cond_t *cond);
/* The same for sreport, whose default is yesterday. Both times become whole hours. */
int slurmdb_report_set_start_end_time(time_t *start, time_t *end);
/* Appends a slurm_selected_step_t for each of "12,13_4,14.batch". Returns how many, or -1. */
int slurm_addto_step_list(list_t *list, char *names);

/* For a text such as "1=4,2=1000": one id's count or INFINITE64, and a copy with each divided. */
uint64_t slurmdb_find_tres_count_in_string(char *text, int wanted);
char *slurmdb_ave_tres_usage(char *text, int tasks);

/* Times */

/* Write a date as the commands do, or a duration as "[D-]HH:MM:SS" or "UNLIMITED". */
void slurm_make_time_str(time_t *when, char *buf, int size);
void slurm_secs2time_str(time_t seconds, char *buf, int size);
void slurm_mins2time_str(uint32_t minutes, char *buf, int size);

/* Read what sbatch --time takes. INFINITE is no limit, and NO_VAL a mistake. */
int slurm_time_str2secs(const char *text);
int slurm_time_str2mins(const char *text);

/* Reads what sbatch --begin takes; 0 if it is wrong. With `past`, "16:00" is the latest such. */
time_t slurm_parse_time(const char *text, int past);

/* Bitmaps, such as a job's array_bitmap. A bit past the end is clear, and cannot be set. */

bitstr_t *slurm_bit_alloc(bitoff_t size);
/* Frees *bits and sets it to NULL. */
void slurm_bit_free(bitstr_t **bits);
void slurm_bit_set(bitstr_t *bits, bitoff_t bit);
int slurm_bit_test(bitstr_t *bits, bitoff_t bit);
/* Writes the set bits as "0-3,7", and returns buf. */
char *slurm_bit_fmt(char *buf, int32_t size, bitstr_t *bits);

#ifdef __cplusplus
}
#endif

#endif
