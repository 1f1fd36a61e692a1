/* Licenses: counted resources that belong to the cluster rather than to a node. */
#ifndef SLURM_API_LICENSE_H
#define SLURM_API_LICENSE_H

#include <slurm/api/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A license and its use. */
typedef struct slurm_license_info {
	char *name;
	uint32_t total;
	uint32_t in_use;
	uint32_t available;
	uint8_t remote;         /* Defined in accounting, not in slurm.conf */
	uint32_t reserved;      /* Held by reservations */
	uint32_t last_consumed; /* In use, as its server last reported */
	uint32_t last_deficit;  /* Of those, how many no job accounts for */
	time_t last_update;
	uint8_t mode;
	char *nodes;
} slurm_license_info_t;

/* A set of licenses. */
typedef struct license_info_msg {
	time_t last_update;
	uint32_t num_lic;
	slurm_license_info_t *lic_array;
} license_info_msg_t;

/* Loads every license. On success, the caller releases *resp. */
int slurm_load_licenses(time_t update_time, license_info_msg_t **resp, uint16_t show_flags);
void slurm_free_license_info_msg(license_info_msg_t *msg);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_LICENSE_H */
