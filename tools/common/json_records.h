/* The API's records in Slurm's v0.0.44 schema. The caller owns each result, which is not NULL. */
#pragma once
#include <jansson.h>
#include <slurm/spur.h>

#include "common/json_fields.h"

/* What a job's record does not say about the cluster that runs it. */
struct json_cluster {
	uint16_t select_type; /* SELECT_CORE and the like */
	/* For the layout of a node's cores. It may return NULL. */
	const node_info_t *(*find_node)(struct json_cluster *cluster, const char *name);
};

/* job_resources is null unless the job was loaded with SHOW_DETAIL. */
json_t *json_from_job(const spur_job_info_t *job, struct json_cluster *cluster);
json_t *json_from_job_resources(const spur_job_info_t *job, struct json_cluster *cluster);

extern const struct json_flag json_mail_flags[], json_profile_flags[], json_shared_flags[];

/* For `make`, from a wait(2) status or NO_VAL. */
json_maker_t json_make_exit_code;

json_t *json_from_node(const node_info_t *node);
json_t *json_from_node_state(uint32_t state);
json_t *json_from_partition(const partition_info_t *partition);
json_t *json_from_select_type(uint16_t select_type);
json_t *json_from_reservation(const reserve_info_t *reservation);
json_t *json_from_license(const slurm_license_info_t *license);
json_t *json_from_statistics(const stats_info_response_msg_t *statistics);
json_t *json_from_ping(const spur_controller_info_t *controller);
