/* The network topology. */
#ifndef SLURM_API_TOPOLOGY_H
#define SLURM_API_TOPOLOGY_H

#include <slurm/api/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A switch. */
typedef struct topo_info {
	uint16_t level; /* 0 for a leaf */
	uint32_t link_speed;
	char *name;
	char *nodes;    /* All the nodes beneath it */
	char *switches; /* Its direct children */
} topo_info_t;

/* The topology to load. */
typedef struct topo_info_request_msg {
	char *name;
} topo_info_request_msg_t;

/* A topology. */
typedef struct topo_info_response_msg {
	void *topo_info; /* Opaque */
} topo_info_response_msg_t;

/* The configuration of every topology, as text. */
typedef struct topo_config_response_msg {
	char *config;
} topo_config_response_msg_t;

/* Loads the topology named, or with NULL the default. On success, the caller releases *resp. */
int slurm_load_topo(topo_info_response_msg_t **resp, char *name);
void slurm_free_topo_info_msg(topo_info_response_msg_t *msg);

/* Loads the configuration. On success, the caller releases *resp. */
int slurm_load_topo_config(topo_config_response_msg_t **resp);
void slurm_free_topo_config_msg(topo_config_response_msg_t *msg);

/* Releases a request and its name. */
void slurm_free_topo_request_msg(topo_info_request_msg_t *msg);

/* Prints as "scontrol show topology" does. node_list and unit narrow it, unless NULL. */
void slurm_print_topo_info_msg(FILE *out, topo_info_response_msg_t *msg, char *node_list,
                               char *unit, int one_liner);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_API_TOPOLOGY_H */
