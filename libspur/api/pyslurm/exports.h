/* PySlurm declares these for itself, so no installed header does. */
#pragma once
#include <slurm/slurmdb.h>

/* environments.c. An environment ends with NULL, and it and its strings are malloc's. */

char **slurm_env_array_create(void);
void slurm_env_array_free(char **environment);
void slurm_env_array_merge(char ***environment, const char **more);
/* Returns 1, or 0 on failure. */
int slurm_env_array_overwrite(char ***environment, const char *name, const char *value);
/* Appends those names of a comma-separated text that the list lacks, and returns how many. */
int slurm_addto_char_list_with_case(list_t *list, char *names, bool lower);

/* raw_messages.c */

struct raw_message {
	char gap_1[192];
	void *data;
	char gap_2[26];
	uint16_t msg_type;
	char gap_3[212];
};

void slurm_msg_t_init(struct raw_message *message);
/* The one request that it knows asks for a job's script. The caller frees the reply's data. */
int slurm_send_recv_controller_msg(struct raw_message *request, struct raw_message *reply,
				   slurmdb_cluster_rec_t *cluster);
void slurm_free_return_code_msg(void *data);

/* samples.c */

jobacctinfo_t *jobacctinfo_create(void *owner);
void jobacctinfo_destroy(void *sample);
void jobacctinfo_aggregate(jobacctinfo_t *total, jobacctinfo_t *more);
/* The members for means get sums, which the caller divides by its count of tasks. */
void jobacctinfo_2_stats(slurmdb_stats_t *stats, jobacctinfo_t *sample);

/* A list of slurmdb_tres_rec_t that is kept for the caller, who posts it under the lock. */
extern list_t *assoc_mgr_tres_list;
void assoc_mgr_lock(void *locks);
void assoc_mgr_unlock(void *locks);
int assoc_mgr_post_tres_list(list_t *tres);

/* words.c. The caller frees these, which are NULL if no bit is set. */

char *debug_flags2str(uint64_t flags);
char *health_check_node_state_str(uint32_t states);
char *job_defaults_str(list_t *defaults);
char *priority_flags_string(uint16_t flags);
char *prolog_flags2str(uint16_t flags);
char *reconfig_flags2str(uint16_t flags);

/* These last at least until the thread's next call. */

char *log_num2string(uint16_t level);
char *parse_part_enforce_type_2str(uint16_t enforcement);
char *select_type_param_string(uint16_t flags);

void private_data_string(uint16_t flags, char *buf, int size);
/* buf has room for 256 bytes. */
void slurm_sprint_cpu_bind_type(char *buf, cpu_bind_type_t type);

int debug_str2flags(const char *text, uint64_t *flags);
/* NO_VAL16 if there is no such level. */
uint16_t log_string2num(const char *text);
