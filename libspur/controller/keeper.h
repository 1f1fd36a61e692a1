/*
 * The keeper: the process that runs a personal cluster's daemons, one for each home.
 *
 *	keeper.c		becomes that one process, and says when the cluster is up
 *	keeper_process.c	sheds what it inherited from the program that called first
 *	keeper_home.c		makes the folders and the configuration
 *	keeper_daemons.c	starts, restarts and stops the daemons
 */
#pragma once
#include <signal.h>

#include "config/config.h"

/* Resets descriptors, signals, limits, umask and environment, and sets $SPUR_HOME to `home`. */
void keeper_reset_process(const char *home);

/*
 * Asks the user's systemd, if `bus` is there, for a scope, so that the cluster does not end with
 * the terminal or service that started it. Without one the cluster runs all the same.
 */
void keeper_enter_scope(const char *bus);

/* The path of the user's D-Bus socket, which the caller frees. Call it before the reset. */
char *keeper_user_bus(void);

/* Makes the home if it is missing, and refuses one that another user could change. */
int home_prepare(const char *home, struct error *err);

/* Makes or checks the socket's folder, and returns a descriptor that keeps cleaners off it. */
int home_hold_socket_folder(const char *socket_path, struct error *err);

/* Writes the generated files, and loads them with the owner's. The caller owns the result. */
struct config *home_configure(const struct config_source *source, struct error *err);

/* The path of a file in the home, which the caller frees. */
char *home_file(const char *home, const char *name);

struct daemon {
	const char *program, *log_name;
	const char *node; /* an agent's; NULL for the controller */
	pid_t pid;	  /* 0 while it is not running */
	off_t log_start;  /* where this run's lines begin */
	uint32_t quick_deaths;
	uint64_t start_us; /* when it started or, while it is not running, when it will */
};

struct daemons {
	VEC_MEMBERS(struct daemon); /* the controller, then an agent for each node */
	const struct config *config;
};

/* Lists the daemons that a configuration, which is borrowed, calls for. None is started. */
int daemons_plan(struct daemons *daemons, const struct config *config, struct error *err);

int daemon_start(const struct daemons *daemons, struct daemon *daemon, struct error *err);

/* A daemon that has ended, with its wait(2) status, or NULL if there is none. */
struct daemon *daemons_reap(struct daemons *daemons, int *status);

/* Words a daemon's end as a failure, with its last complaint if it made one. Returns -1. */
int daemon_explain_end(const struct daemons *daemons, const struct daemon *daemon, int status,
		       struct error *err);

/* Sets a time for an ended daemon to start again. False if it has died too often to be worth it. */
bool daemon_schedule_restart(struct daemon *daemon);

/* Stops those that run, and waits for them. */
void daemons_clear(struct daemons *daemons);
