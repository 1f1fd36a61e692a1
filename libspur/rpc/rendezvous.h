/*
 * Where a personal cluster's clients and its keeper meet: the controller's socket, and two files
 * in the home. Every release must agree on these, so that one can replace another.
 */
#pragma once
#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"

/* The keeper holds a record lock on this file for as long as it lives. */
#define RENDEZVOUS_PID_FILE "keeper.pid"
/* A symbolic link whose text is the cluster's release. It is made once the nodes are up. */
#define RENDEZVOUS_RELEASE_LINK "release"

enum rendezvous_release { RELEASE_NONE, RELEASE_OURS, RELEASE_OTHER };

enum rendezvous_release rendezvous_release(const char *home);

/* Refuses, with EACCES, all but a real folder that is the caller's and closed to everyone else. */
int rendezvous_check_folder(const char *folder, struct error *err);

/* Connects through a socket's folder that passes that check. ECONNREFUSED if nobody listens. */
int rendezvous_connect(const char *socket_path, struct error *err);

/*
 * Who has locked a pid file: 0 for nobody, and -1 for a process that has no id here. Never ask
 * about your own, since closing the file would unlock it.
 */
pid_t rendezvous_holder(const char *pid_file);

/* The short sleep of one who waits for a daemon to come or go. */
void rendezvous_pause(void);
