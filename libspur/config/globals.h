/* What the table of global keys is made from. */
#pragma once
#include "config/loader.h"
#include "config/values.h"

/* Values that only a global key has. */
extern const struct value_type cluster_name_value, controller_value, port_value, user_value;
extern const struct value_type plugin_value; /* KIND/NAME, of the same kind as the default */
extern const struct value_type age_value;    /* in hours, or 0 for NONE */
extern const struct value_type plugin_dir_value, scheduler_type_value, mail_program_value;
extern const struct value_type licenses_value, resource_limits_value, idle_exit_value;
extern const struct value_type job_comment_value, tres_names_value, enforcement_value;
extern const struct value_type auth_type_value, tls_type_value, address_value;
extern const struct value_type job_submit_value, mpi_value, sample_interval_value;
extern const struct value_type plugin_bits_value; /* a list of the key's `choices` */
extern const struct value_type programs_value;	  /* adds a path to a struct strings */

/* The words of the keys that take a list. */
extern const struct key accounting_enforce_words[], dependency_words[], job_gather_words[];
extern const struct key launch_words[], preempt_words[], private_data_words[], prolog_words[];
extern const struct key scheduler_words[], select_words[], slurmctld_words[], slurmd_words[];
extern const struct key idle_fill_words[], priority_flag_words[], task_plugin_words[];
extern const struct key auth_alt_words[], auth_info_words[], communication_words[], tls_words[];
extern const struct key health_check_words[], metrics_words[];

extern const struct choice log_level_choices[], part_limit_choices[], reset_period_choices[];

/* What Spur lacks, as the refusals of several keys name it. */
#define LACK_RESERVATION_HOOKS "prologs and epilogs of reservations"
#define LACK_POWER_SAVING "power saving"
#define LACK_TOPOLOGY "placement by network topology"
#define LACK_BINDING "a binding for each node or partition (TaskPluginParam sets one for all)"
#define LACK_FREQUENCIES "setting clock frequencies"

/* Why several keys are accepted and not used. */
#define WHY_ACCOUNTING "the controller keeps accounts and history in its own store"
#define WHY_OWN_CERTIFICATES "each daemon makes its own certificate, or reads TLSParameters' files"
#define WHY_GATHERING "Spur measures only the CPU time, resident memory and I/O of steps"
#define WHY_NO_POWER_SAVING "there is no power saving"
#define WHY_AS_WRITTEN "sockets and cores are as hwloc names them"
#define WHY_SPECIALISED "nothing is bound to the specialised cores, which are a node's last"
