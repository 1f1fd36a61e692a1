/* A job's description, for a submission or an update. The library refuses what Spur lacks. */
#include "base/text.h"
#include "common/distribution.h"
#include "common/json_records.h"
#include "spurrestd/routes.h"

static const struct json_flag request_flags[] = {
	JSON_BIT("KILL_INVALID_DEPENDENCY", KILL_INV_DEP),
	JSON_BIT("NO_KILL_INVALID_DEPENDENCY", NO_KILL_INV_DEP),
	JSON_BIT("GRES_BINDING_DISABLED", GRES_DISABLE_BIND),
	JSON_BIT("SPREAD_JOB", SPREAD_JOB),
	JSON_BIT("PREFER_MINIMUM_NODE_COUNT", USE_MIN_NODES),
	JSON_BIT("EXACT_TASK_COUNT_REQUESTED", JOB_NTASKS_SET),
	JSON_BIT("EXACT_CPU_COUNT_REQUESTED", JOB_CPUS_SET),
	JSON_BIT("EXACT_MEMORY_REQUESTED", JOB_MEM_SET),
	{ 0 },
};

static const struct json_flag open_modes[] = {
	{ "APPEND", OPEN_MODE_APPEND, UINT8_MAX },
	{ "TRUNCATE", OPEN_MODE_TRUNCATE, UINT8_MAX },
	{ 0 },
};

const struct json_flag signal_flags[] = {
	JSON_BIT("BATCH_JOB", KILL_JOB_BATCH),
	JSON_BIT("ARRAY_TASK", KILL_ARRAY_TASK),
	JSON_BIT("FULL_STEPS_ONLY", KILL_STEPS_ONLY),
	JSON_BIT("FULL_JOB", KILL_FULL_JOB),
	JSON_BIT("HURRY", KILL_HURRY),
	JSON_BIT("NO_SIBLING_JOBS", KILL_NO_SIBS),
	JSON_BIT("RESERVATION_JOB", KILL_JOB_RESV),
	JSON_BIT("VERBOSE", KILL_JOBS_VERBOSE),
	{ 0 },
};

static int read_memory(const struct json_slot *slot, struct error *err)
{
	job_desc_msg_t *desc = slot->record;
	uint64_t size_mb;

	if (json_slot_optional(slot, UINT32_MAX, &size_mb, err) < 0)
		return -1;
	if (size_mb == NO_VAL64)
		return 0;
	if (desc->pn_min_memory != NO_VAL64)
		return json_slot_expect(err, "only one of memory_per_cpu and memory_per_node");
	desc->pn_min_memory = size_mb == INFINITE64 ? 0 : size_mb | slot->input->bits;
	return 0;
}
static const struct input_type memory_input = { read_memory, OPTIONAL_SCHEMA };

static int read_nice(const struct json_slot *slot, struct error *err)
{
	enum { MOST_NICE = NICE_OFFSET - 3 };
	json_int_t nice = json_integer_value(slot->value);

	if (!json_is_integer(slot->value) || nice < -MOST_NICE || nice > MOST_NICE)
		return json_slot_expect(err, "a whole number from -2147483645 to 2147483645");
	*(uint32_t *)slot->member = NICE_OFFSET + nice;
	return 0;
}
static const struct input_type nice_input = { read_nice, INTEGER_SCHEMA };

/* It follows "priority" in the table, which a hold overrides and a release does not. */
static int read_hold(const struct json_slot *slot, struct error *err)
{
	uint32_t *priority = slot->member;

	if (!json_is_boolean(slot->value))
		return json_slot_expect(err, "true or false");
	if (json_is_true(slot->value))
		*priority = 0;
	else if (*priority == NO_VAL)
		*priority = INFINITE;
	return 0;
}
static const struct input_type hold_input = { read_hold, BOOLEAN_SCHEMA };

static int read_node_range(const struct json_slot *slot, struct error *err)
{
	job_desc_msg_t *desc = slot->record;
	const char *rest = json_string_value(slot->value);
	uint64_t least, most;

	if (!rest) {
		int status = integer_input.read(slot, err);

		desc->max_nodes = desc->min_nodes;
		return status;
	}
	if (!text_scan_number(&rest, INT32_MAX, &least) ||
	    (*rest && (*rest != '-' || !text_to_number(rest + 1, INT32_MAX, &most))))
		return json_slot_expect(err, "a count of nodes, such as \"2\" or \"2-4\"");
	desc->min_nodes = least;
	desc->max_nodes = *rest ? most : least;
	return 0;
}
static const struct input_type node_range_input = { read_node_range, STRING_SCHEMA };

static int read_distribution(const struct json_slot *slot, struct error *err)
{
	job_desc_msg_t *desc = slot->record;
	const char *text = text_or(json_string_value(slot->value), "");

	if (strcasecmp(text, "plane") == 0 && desc->plane_size != NO_VAL16)
		desc->task_dist = SLURM_DIST_PLANE;
	else if (distribution_parse(text, desc) != DISTRIBUTION_GOOD)
		return json_slot_expect(err,
					"a distribution, such as \"block:cyclic\" or \"plane=2\"");
	return 0;
}
static const struct input_type distribution_input = { read_distribution, STRING_SCHEMA };

#define RECORD job_desc_msg_t
static const struct json_input job_rows[] = {
	INPUT("account", text, account),
	INPUT("account_gather_frequency", text, acctg_freq),
	INPUT("admin_comment", text, admin_comment),
	INPUT_LIST("argv", strings, argv, argc),
	INPUT("array", text, array_inx),
	INPUT("batch_features", text, batch_features),
	INPUT("begin_time", time, begin_time),
	INPUT("burst_buffer", text, burst_buffer),
	INPUT("cluster_constraint", text, cluster_features),
	INPUT("clusters", text, clusters),
	INPUT("comment", text, comment),
	INPUT("constraints", text, features),
	INPUT("container", text, container),
	INPUT("container_id", text, container_id),
	INPUT("contiguous", boolean, contiguous),
	INPUT("cpu_binding", text, cpu_bind),
	INPUT("cpus_per_task", integer, cpus_per_task),
	INPUT("cpus_per_tres", text, cpus_per_tres),
	INPUT("current_working_directory", text, work_dir),
	INPUT("deadline", time, deadline),
	INPUT("dependency", text, dependency),
	INPUT("distribution_plane_size", optional, plane_size),
	INPUT("distribution", distribution, task_dist),
	INPUT("end_time", time, end_time),
	INPUT_LIST("environment", strings, environment, env_size),
	INPUT("excluded_nodes", joined, exc_nodes),
	INPUT("extra", text, extra),
	INPUT("flags", flags, bitflags, .flags = request_flags),
	INPUT("group_id", group, group_id),
	INPUT("immediate", boolean, immediate),
	INPUT("job_id", integer, step_id.job_id),
	INPUT("kill_on_node_fail", boolean, kill_on_node_fail),
	INPUT("kill_warning_delay", optional, warn_time),
	INPUT("kill_warning_flags", flags, warn_flags, .flags = signal_flags),
	INPUT("kill_warning_signal", signal, warn_signal),
	INPUT("licenses", text, licenses),
	INPUT("mail_type", flags, mail_type, .flags = json_mail_flags),
	INPUT("mail_user", text, mail_user),
	INPUT("maximum_cpus", integer, max_cpus),
	INPUT("mcs_label", text, mcs_label),
	INPUT("memory_binding", text, mem_bind),
	INPUT("memory_per_cpu", memory, pn_min_memory, .bits = MEM_PER_CPU),
	INPUT("memory_per_node", memory, pn_min_memory),
	INPUT("memory_per_tres", text, mem_per_tres),
	INPUT("minimum_boards_per_node", integer, boards_per_node),
	INPUT("minimum_cpus", integer, min_cpus),
	INPUT("minimum_cpus_per_node", integer, pn_min_cpus),
	INPUT("name", text, name),
	INPUT("network", text, network),
	INPUT("nice", nice, nice),
	INPUT("nodes", node_range, min_nodes),
	INPUT("minimum_nodes", integer, min_nodes),
	INPUT("maximum_nodes", integer, max_nodes),
	INPUT("ntasks_per_tres", integer, ntasks_per_tres),
	INPUT("open_mode", flags, open_mode, .flags = open_modes),
	INPUT("overcommit", boolean, overcommit),
	INPUT("partition", text, partition),
	INPUT("prefer", text, prefer),
	INPUT("priority", optional, priority),
	INPUT("hold", hold, priority),
	INPUT("profile", flags, profile, .flags = json_profile_flags),
	INPUT("qos", text, qos),
	INPUT("requeue", boolean, requeue),
	INPUT("required_nodes", joined, req_nodes),
	INPUT("reservation", text, reservation),
	INPUT("script", text, script),
	INPUT("selinux_context", text, selinux_context),
	INPUT("shared", flags, shared, .flags = json_shared_flags),
	INPUT("sockets_per_node", integer, sockets_per_node),
	INPUT_LIST("spank_environment", strings, spank_job_env, spank_job_env_size),
	INPUT("standard_error", text, std_err),
	INPUT("standard_input", text, std_in),
	INPUT("standard_output", text, std_out),
	INPUT("tasks", integer, num_tasks),
	INPUT("tasks_per_core", integer, ntasks_per_core),
	INPUT("tasks_per_node", integer, ntasks_per_node),
	INPUT("tasks_per_socket", integer, ntasks_per_socket),
	INPUT("temporary_disk_per_node", integer, pn_min_tmp_disk),
	INPUT("threads_per_core", integer, threads_per_core),
	INPUT("time_limit", optional, time_limit),
	INPUT("time_minimum", optional, time_min),
	INPUT("tres_bind", text, tres_bind),
	INPUT("tres_freq", text, tres_freq),
	INPUT("tres_per_job", text, tres_per_job),
	INPUT("tres_per_node", text, tres_per_node),
	INPUT("tres_per_socket", text, tres_per_socket),
	INPUT("tres_per_task", text, tres_per_task),
	INPUT("user_id", user, user_id),
	INPUT("wait_all_nodes", boolean, wait_all_nodes),
	INPUT("wckey", text, wckey),

	INPUT_REFUSED("allocation_node_list"),
	INPUT_REFUSED("allocation_node_port"),
	INPUT_REFUSED("core_specification"),
	INPUT_REFUSED("cpu_binding_flags"),
	INPUT_REFUSED("cpu_frequency"),
	INPUT_REFUSED("crontab"),
	INPUT_REFUSED("delay_boot"),
	INPUT_REFUSED("hetjob_group"),
	INPUT_REFUSED("memory_binding_type"),
	INPUT_REFUSED("minimum_sockets_per_board"),
	INPUT_REFUSED("oom_kill_step"),
	INPUT_REFUSED("power_flags"),
	INPUT_REFUSED("reboot"),
	INPUT_REFUSED("required_switches"),
	INPUT_REFUSED("reserve_ports"),
	INPUT_REFUSED("rlimits"),
	INPUT_REFUSED("segment_size"),
	INPUT_REFUSED("site_factor"),
	INPUT_REFUSED("step_id"),
	INPUT_REFUSED("tasks_per_board"),
	INPUT_REFUSED("thread_specification"),
	INPUT_REFUSED("wait_for_switch"),
	INPUT_REFUSED("x11"),
	INPUT_REFUSED("x11_magic_cookie"),
	INPUT_REFUSED("x11_target_host"),
	INPUT_REFUSED("x11_target_port"),
};
#undef RECORD

const struct json_inputs job_inputs = INPUTS("job_desc_msg", job_rows);
