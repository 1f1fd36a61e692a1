/*
 * What the library keeps for its host between calls: the configuration, and one idle connection.
 * Any thread may call these, in the child of a fork too.
 */
#pragma once
#include <slurm/slurmdb.h>

#include "config/config.h"
#include "rpc/channel.h"
#include "rpc/trust.h"

/* The process as the kernel describes it to a peer. */
struct credentials {
	pid_t pid;
	uid_t uid;
	gid_t gid;
	struct numbers groups;
};

/* One call's way to the controller. */
struct client {
	const struct config *config;
	struct channel channel; /* its fd is -1 while there is no connection */
	uint32_t controller;	/* the index of the one to call */
	bool is_pinned;		/* to that one, whether or not it leads */

	/* The rest is client.c's. */
	struct loaded_config *loaded;
	struct credentials connected_as;
	dev_t socket_device;
	ino_t socket_inode;
};

#define CLIENT_CLOSED ((struct client){ .channel.fd = -1 })

/* Gives a closed client the configuration, and the idle connection if it is fit to be used. */
int client_open(struct client *client, struct error *err);

/* The same without the connection, for a client that only goes to nodes. */
int client_open_config(struct client *client, struct error *err);

/* Accepts NULL and the record of the client's own cluster. Any other is ESLURM_NOT_SUPPORTED. */
int client_check_cluster(const struct client *client, const slurmdb_cluster_rec_t *cluster,
			 struct error *err);

/*
 * Makes one attempt. SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR means that a later one may
 * succeed. With may_start, a personal cluster is started if need be.
 */
int client_connect(struct client *client, bool may_start, uint64_t deadline_us, struct error *err);

/* For network connections to that daemon. It is made at first use, and lasts as the client does. */
struct trust *client_trust(const struct client *client, enum party daemon, struct error *err);

/* Keeps the connection for the next call, so close first one that is not between requests. */
void client_clear(struct client *client);

/* The caller frees the result. */
char *client_cluster_name(struct error *err);
