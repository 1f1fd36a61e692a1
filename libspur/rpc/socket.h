/* Local sockets, on which the kernel names each side. A path that begins with "@" is abstract. */
#pragma once
#include <sys/types.h>

#include "base/error.h"
#include "base/vec.h"

/* Who is at the other end. Every transport must establish it before the first frame. */
struct identity {
	uid_t uid;
	gid_t gid;
	struct numbers groups; /* supplementary */
	pid_t pid;	       /* 0 unless the peer is on this host */
	time_t expiry_time;    /* of the token that proved it, or 0 */
};

bool identity_in_group(const struct identity *who, gid_t gid);
void identity_clear(struct identity *who);

/* Each returns a descriptor that does not block and closes on exec, or -1 with errno's code. */

/* Replaces a socket file that is left over, so the caller must hold the lock that guards it. */
int socket_listen(const char *path, struct error *err);

/*
 * Anyone can take an abstract name that is free, so this refuses, with
 * ESLURM_AUTH_SOCKET_INVALID_PEER, a listener that is neither root nor `owner`.
 * It does not wait: a full backlog is EAGAIN.
 */
int socket_connect(const char *path, uid_t owner, struct error *err);

/* Fills an empty identity, which the caller clears. */
int socket_identify(int fd, struct identity *who, struct error *err);
