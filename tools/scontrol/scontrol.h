/* What the parts of scontrol share: the state of a session, and the sub-commands. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "common/dialect.h"

/* What the options set. At the prompt, sub-commands of the same names change it. */
struct session {
	const struct dialect *dialect;
	bool all, details, future, json, oneliner, quiet;
	bool ended;
};

/* Part of a command line. */
struct words {
	char **items;
	size_t count;
};

static inline struct words words_after(struct words words, size_t skipped)
{
	return (struct words){ words.items + skipped, words.count - skipped };
}

/* Each of these three kinds of function returns 0, or prints its complaint and returns -1. */

/* The arguments follow the sub-command's name, and the table of commands has counted them. */
typedef int subcommand_fn(struct session *session, struct words arguments);
/* Prints the record that has this name or, for NULL, all of them. */
typedef int show_fn(const struct session *session, const char *name);
/* Removes what has this name. */
typedef int delete_fn(char *name);

/* commands.c: the first word names the sub-command. */
subcommand_fn scontrol_execute;
void scontrol_list_commands(struct buffer *out);

/* main.c */
subcommand_fn scontrol_help;

/* prompt.c: runs each line of standard input, and fails if any of them does. */
int scontrol_prompt(struct session *session);

/* show.c */
subcommand_fn scontrol_show;
void scontrol_list_entities(struct buffer *out);
uint16_t scontrol_show_flags(const struct session *session);

/* edit.c */
subcommand_fn scontrol_create, scontrol_update, scontrol_delete;
int scontrol_list_keys(const char *entity);

/* controller.c */
subcommand_fn scontrol_ping, scontrol_reconfigure, scontrol_setdebug, scontrol_shutdown,
	scontrol_takeover, scontrol_token;
show_fn scontrol_show_config;

/* hosts.c */
show_fn scontrol_show_hostnames, scontrol_show_hostlist, scontrol_show_hostlistsorted;

/* job_actions.c */
subcommand_fn scontrol_hold, scontrol_uhold, scontrol_release, scontrol_top;
subcommand_fn scontrol_suspend, scontrol_resume, scontrol_requeue, scontrol_requeuehold;

/* job_queries.c */
subcommand_fn scontrol_completing, scontrol_notify, scontrol_wait_job, scontrol_write;

/* job_show.c and job_update.c */
show_fn scontrol_show_jobs;
subcommand_fn scontrol_update_jobs;

/* license.c */
show_fn scontrol_show_licenses;

/* node.c */
show_fn scontrol_show_nodes, scontrol_show_aliases;
subcommand_fn scontrol_create_nodes, scontrol_update_nodes;
delete_fn scontrol_delete_nodes;

/* partition.c */
show_fn scontrol_show_partitions;
subcommand_fn scontrol_create_partition, scontrol_update_partition;
delete_fn scontrol_delete_partition;

/* reservation.c */
show_fn scontrol_show_reservations;
subcommand_fn scontrol_create_reservation, scontrol_update_reservation;
delete_fn scontrol_delete_reservation;

/* step.c */
show_fn scontrol_show_steps;
subcommand_fn scontrol_update_step;

/* report.c. Each returns -1. */

/* "WHAT: errno's sentence", after a library call has failed. */
int scontrol_fail(const char *what, ...) PRINTF_LIKE(1);
/* The same after "WHAT error: ", unless the session is quiet. */
int scontrol_fail_to_load(const struct session *session, const char *what);
/* "KIND NAME not found", which Slurm writes to standard output. */
int scontrol_not_found(const struct session *session, const char *kind, const char *name);
/* For what Slurm has and Spur lacks. */
int scontrol_refuse(const char *what, const char *name);

/* A line of standard output, unless the session is quiet. Returns 0. */
int scontrol_inform(const struct session *session, const char *format, ...) PRINTF_LIKE(2);

/* assoc_mgr.c */
int scontrol_show_assoc_mgr(const struct session *session, struct words arguments);
