/* The words that Slurm uses for its states, reasons and flags. Every result is static. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

/* "PENDING" and "PD". A flag such as JOB_COMPLETING or JOB_SPECIAL_EXIT outranks the base state. */
const char *job_state_name(uint32_t state);
const char *job_state_code(uint32_t state);
/* Reads either form in any case. The result is a base state or one flag. */
bool job_state_parse(const char *text, uint32_t *state);
/* Whether a filter for `wanted`, a result of job_state_parse, selects a job in `state`. */
bool job_state_matches(uint32_t state, uint32_t wanted);

/* An enum job_state_reason as squeue's %r prints it. */
const char *job_reason_name(uint32_t reason);

/* "MIXED", "DRAINING*" and "mix", "drng*": one word and a mark, as sinfo chooses them. */
const char *node_state_name(uint32_t state);
const char *node_state_code(uint32_t state);
/* "IDLE+DRAIN": the base state and each flag. */
void node_state_put_complete(struct buffer *out, uint32_t state);

/* "UP", "DOWN", "DRAIN" or "INACTIVE". Parsing ignores case. */
const char *partition_state_name(uint16_t state_up);
bool partition_state_parse(const char *text, uint16_t *state_up);

/* A partition's max_share as OverSubscribe writes it: "NO", "EXCLUSIVE", "YES:4", "FORCE:2". */
void oversubscribe_put(struct buffer *out, uint16_t max_share);
bool oversubscribe_parse(const char *text, uint16_t *max_share);

/* PREEMPT_MODE_* bits as PreemptMode writes them: "OFF", "REQUEUE", "GANG,SUSPEND". */
void preempt_mode_put(struct buffer *out, uint16_t mode);
bool preempt_mode_parse(const char *text, uint16_t *mode);
/* What was done to a victim: "Requeue", "Cancel", "Suspend" or "". */
const char *preempt_mode_word(uint16_t mode);

/* "USR1", "SIGUSR1", "usr1" or "10". */
bool signal_parse(const char *text, int *signal);

/* Whether it could follow "KIND/". */
bool is_plugin_name(const char *name);

/* "pmix" for "mpi/pmix_v4", and so on. NULL if it could be no type's name. */
const char *mpi_name_of(const char *type);
