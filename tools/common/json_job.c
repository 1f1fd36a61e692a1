#include <signal.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "base/names.h"
#include "base/text.h"
#include "common/id_cache.h"
#include "common/json_fields.h"
#include "common/json_records.h"

static const struct json_flag state_flags[] = {
	{ "PENDING", JOB_PENDING, JOB_STATE_BASE },
	{ "RUNNING", JOB_RUNNING, JOB_STATE_BASE },
	{ "SUSPENDED", JOB_SUSPENDED, JOB_STATE_BASE },
	{ "COMPLETED", JOB_COMPLETE, JOB_STATE_BASE },
	{ "CANCELLED", JOB_CANCELLED, JOB_STATE_BASE },
	{ "FAILED", JOB_FAILED, JOB_STATE_BASE },
	{ "TIMEOUT", JOB_TIMEOUT, JOB_STATE_BASE },
	{ "NODE_FAIL", JOB_NODE_FAIL, JOB_STATE_BASE },
	{ "PREEMPTED", JOB_PREEMPTED, JOB_STATE_BASE },
	{ "BOOT_FAIL", JOB_BOOT_FAIL, JOB_STATE_BASE },
	{ "DEADLINE", JOB_DEADLINE, JOB_STATE_BASE },
	{ "OUT_OF_MEMORY", JOB_OOM, JOB_STATE_BASE },
	JSON_BIT("LAUNCH_FAILED", JOB_LAUNCH_FAILED),
	JSON_BIT("REQUEUED", JOB_REQUEUE),
	JSON_BIT("REQUEUE_HOLD", JOB_REQUEUE_HOLD),
	JSON_BIT("SPECIAL_EXIT", JOB_SPECIAL_EXIT),
	JSON_BIT("RESIZING", JOB_RESIZING),
	JSON_BIT("CONFIGURING", JOB_CONFIGURING),
	JSON_BIT("COMPLETING", JOB_COMPLETING),
	JSON_BIT("STOPPED", JOB_STOPPED),
	JSON_BIT("RECONFIG_FAIL", JOB_RECONFIG_FAIL),
	JSON_BIT("POWER_UP_NODE", JOB_POWER_UP_NODE),
	JSON_BIT("REVOKED", JOB_REVOKED),
	JSON_BIT("REQUEUE_FED", JOB_REQUEUE_FED),
	JSON_BIT("RESV_DEL_HOLD", JOB_RESV_DEL_HOLD),
	JSON_BIT("SIGNALING", JOB_SIGNALING),
	JSON_BIT("STAGE_OUT", JOB_STAGE_OUT),
	JSON_BIT("EXPEDITING", JOB_EXPEDITING),
	{ 0 },
};

static const struct json_flag job_flags[] = {
	JSON_BIT("KILL_INVALID_DEPENDENCY", KILL_INV_DEP),
	JSON_BIT("NO_KILL_INVALID_DEPENDENCY", NO_KILL_INV_DEP),
	JSON_BIT("GRES_BINDING_ENFORCED", GRES_ENFORCE_BIND),
	JSON_BIT("SPREAD_JOB", SPREAD_JOB),
	JSON_BIT("PREFER_MINIMUM_NODE_COUNT", USE_MIN_NODES),
	JSON_BIT("HETEROGENEOUS_JOB", HET_JOB_FLAG),
	JSON_BIT("EXACT_TASK_COUNT_REQUESTED", JOB_NTASKS_SET),
	JSON_BIT("EXACT_CPU_COUNT_REQUESTED", JOB_CPUS_SET),
	JSON_BIT("GRES_BINDING_DISABLED", GRES_DISABLE_BIND),
	JSON_BIT("JOB_WAS_RUNNING", JOB_WAS_RUNNING),
	JSON_BIT("CRON_JOB", CRON_JOB),
	JSON_BIT("EXACT_MEMORY_REQUESTED", JOB_MEM_SET),
	JSON_BIT("USING_DEFAULT_ACCOUNT", USE_DEFAULT_ACCT),
	JSON_BIT("USING_DEFAULT_PARTITION", USE_DEFAULT_PART),
	JSON_BIT("USING_DEFAULT_QOS", USE_DEFAULT_QOS),
	JSON_BIT("USING_DEFAULT_WCKEY", USE_DEFAULT_WCKEY),
	JSON_BIT("DEPENDENT", JOB_DEPENDENT),
	JSON_BIT("MAGNETIC", JOB_MAGNETIC),
	JSON_BIT("PARTITION_ASSIGNED", JOB_PART_ASSIGNED),
	JSON_BIT("BACKFILL_ATTEMPTED", BACKFILL_SCHED),
	{ 0 },
};

const struct json_flag json_mail_flags[] = {
	JSON_BIT("BEGIN", MAIL_JOB_BEGIN),
	JSON_BIT("END", MAIL_JOB_END),
	JSON_BIT("FAIL", MAIL_JOB_FAIL),
	JSON_BIT("REQUEUE", MAIL_JOB_REQUEUE),
	JSON_BIT("TIME=100%", MAIL_JOB_TIME100),
	JSON_BIT("TIME=90%", MAIL_JOB_TIME90),
	JSON_BIT("TIME=80%", MAIL_JOB_TIME80),
	JSON_BIT("TIME=50%", MAIL_JOB_TIME50),
	JSON_BIT("STAGE_OUT", MAIL_JOB_STAGE_OUT),
	JSON_BIT("ARRAY_TASKS", MAIL_ARRAY_TASKS),
	JSON_BIT("INVALID_DEPENDENCY", MAIL_INVALID_DEPEND),
	{ 0 },
};

const struct json_flag json_profile_flags[] = {
	{ "NOT_SET", ACCT_GATHER_PROFILE_NOT_SET, UINT32_MAX },
	{ "NONE", ACCT_GATHER_PROFILE_NONE, UINT32_MAX },
	JSON_BIT("ENERGY", ACCT_GATHER_PROFILE_ENERGY),
	JSON_BIT("LUSTRE", ACCT_GATHER_PROFILE_LUSTRE),
	JSON_BIT("NETWORK", ACCT_GATHER_PROFILE_NETWORK),
	JSON_BIT("TASK", ACCT_GATHER_PROFILE_TASK),
	{ 0 },
};

const struct json_flag json_shared_flags[] = {
	{ "none", JOB_SHARED_NONE, UINT16_MAX }, { "oversubscribe", JOB_SHARED_OK, UINT16_MAX },
	{ "user", JOB_SHARED_USER, UINT16_MAX }, { "mcs", JOB_SHARED_MCS, UINT16_MAX },
	{ "topo", JOB_SHARED_TOPO, UINT16_MAX }, { 0 },
};

json_t *json_make_exit_code(const void *member, const struct json_field *field)
{
	uint32_t status = *(const uint32_t *)member;
	bool is_known = status != NO_VAL, is_signal = is_known && WIFSIGNALED(status);
	int signal = WTERMSIG(status);
	const char *verdict = !is_known ? "PENDING" :
			      is_signal ? (WCOREDUMP(status) ? "CORE_DUMPED" : "SIGNALED") :
			      status	? "ERROR" :
					  "SUCCESS";
	json_t *object = MUST(json_object());

	json_put(object, "status", json_from_pieces(verdict, ""));
	json_put(object, "return_code",
		 json_from_optional(is_known && !is_signal ? WEXITSTATUS(status) : NO_VAL64));
	json_put(object, "signal.id", json_from_optional(is_signal ? (uint64_t)signal : NO_VAL64));
	json_put(object, "signal.name", json_from_text(is_signal ? sigabbrev_np(signal) : NULL));
	return object;
}

static json_t *make_core_spec(const void *member, const struct json_field *field)
{
	uint16_t count = *(const uint16_t *)member;

	return json_from_integer(count & CORE_SPEC_THREAD ? 0 : count);
}

static json_t *make_thread_spec(const void *member, const struct json_field *field)
{
	uint16_t count = *(const uint16_t *)member;

	return json_from_integer(count & CORE_SPEC_THREAD ? count & ~CORE_SPEC_THREAD : 0);
}

static json_t *make_billing(const void *member, const struct json_field *field)
{
	double billing = *(const double *)member;
	bool is_set = billing >= 0 && billing < NO_VAL;
	json_t *object = json_from_optional(is_set ? 0 : NO_VAL64);

	json_put(object, "number", json_real(is_set ? billing : 0));
	return object;
}

static json_t *make_group(const void *member, const struct json_field *field)
{
	return json_from_text(id_cache_group(*(const uint32_t *)member));
}

static json_t *make_nice(const void *member, const struct json_field *field)
{
	uint32_t nice = *(const uint32_t *)member;

	return json_from_integer(nice == NO_VAL ? 0 : (int64_t)nice - NICE_OFFSET);
}

static json_t *make_hold(const void *member, const struct json_field *field)
{
	return json_boolean(*(const uint32_t *)member == 0);
}

static json_t *make_reason(const void *member, const struct json_field *field)
{
	return json_from_text(job_reason_name(*(const uint32_t *)member));
}

static json_t *make_mail_user(const void *record, const struct json_field *field)
{
	const slurm_job_info_t *job = record;

	return json_from_text(text_or(job->mail_user, id_cache_user(job->user_id)));
}

static json_t *make_gres_detail(const void *record, const struct json_field *field)
{
	const slurm_job_info_t *job = record;
	json_t *array = MUST(json_array());

	for (uint32_t i = 0; i < job->gres_detail_cnt; i++)
		json_push(array, json_from_text(job->gres_detail_str[i]));
	return array;
}

static json_t *make_priorities(const void *record, const struct json_field *field)
{
	const slurm_job_info_t *job = record;
	json_auto_t *names = json_from_pieces(job->priority_array_names, ",");
	json_t *array = MUST(json_array());

	for (size_t i = 0; job->priority_array && i < json_array_size(names); i++)
		json_push(array, json_pack("{sOsI}", "partition", json_array_get(names, i),
					   "priority", (json_int_t)job->priority_array[i]));
	return array;
}

/* A Spur job has no name but its id, so it has no SLUID. */
static json_t *make_step_id(const void *member, const struct json_field *field)
{
	return MUST(json_pack("{sssososs}", "sluid", "", "job_id",
			      json_from_optional(*(const uint32_t *)member), "step_het_component",
			      json_from_optional(NO_VAL64), "step_id", "entire"));
}

/* The member is one of the job's three paths, so the job lies just before it. */
static json_t *make_expanded_path(const void *member, const struct json_field *field)
{
	char *pattern = *(char *const *)member;
	job_info_t *job = (job_info_t *)((const char *)member - field->offset);
	AUTO_FREE char *path =
		text_is_empty(pattern) ? NULL : MUST(slurm_expand_job_stdio_fields(pattern, job));

	return json_from_text(path);
}

#define RECORD slurm_job_info_t
static const struct json_field job_fields[] = {
	KEY_TEXT("account", account),
	KEY_OPTIONAL("accrue_time", accrue_time),
	KEY_TEXT("admin_comment", admin_comment),
	KEY_TEXT("allocating_node", alloc_node),
	KEY_OPTIONAL("array_job_id", array_job_id),
	KEY_OPTIONAL("array_task_id", array_task_id),
	KEY_OPTIONAL("array_max_tasks", array_max_tasks),
	KEY_TEXT("array_task_string", array_task_str),
	KEY_INTEGER("association_id", assoc_id),
	KEY_TEXT("batch_features", batch_features),
	KEY_BOOLEAN("batch_flag", batch_flag),
	KEY_TEXT("batch_host", batch_host),
	KEY_FLAGS("flags", bitflags, job_flags),
	KEY_TEXT("burst_buffer", burst_buffer),
	KEY_TEXT("burst_buffer_state", burst_buffer_state),
	KEY_TEXT("cluster", cluster),
	KEY_TEXT("cluster_features", cluster_features),
	KEY_TEXT("command", command),
	KEY_TEXT("comment", comment),
	KEY_TEXT("container", container),
	KEY_TEXT("container_id", container_id),
	KEY_BOOLEAN("contiguous", contiguous),
	KEY_MADE("core_spec", core_spec, make_core_spec),
	KEY_MADE("thread_spec", core_spec, make_thread_spec),
	KEY_OPTIONAL("cores_per_socket", cores_per_socket),
	KEY_MADE("billable_tres", billable_tres, make_billing),
	KEY_OPTIONAL("cpus_per_task", cpus_per_task),
	KEY_OPTIONAL("cpu_frequency_minimum", cpu_freq_min),
	KEY_OPTIONAL("cpu_frequency_maximum", cpu_freq_max),
	KEY_OPTIONAL("cpu_frequency_governor", cpu_freq_gov),
	KEY_TEXT("cpus_per_tres", cpus_per_tres),
	KEY_TEXT("cron", cronspec),
	KEY_OPTIONAL("deadline", deadline),
	KEY_OPTIONAL("delay_boot", delay_boot),
	KEY_TEXT("dependency", dependency),
	KEY_MADE("derived_exit_code", derived_ec, json_make_exit_code),
	KEY_OPTIONAL("eligible_time", eligible_time),
	KEY_OPTIONAL("end_time", end_time),
	KEY_TEXT("excluded_nodes", exc_nodes),
	KEY_MADE("exit_code", exit_code, json_make_exit_code),
	KEY_TEXT("extra", extra),
	KEY_TEXT("failed_node", failed_node),
	KEY_TEXT("features", features),
	KEY_TEXT("federation_origin", fed_origin_str),
	KEY_TEXT("federation_siblings_active", fed_siblings_active_str),
	KEY_TEXT("federation_siblings_viable", fed_siblings_viable_str),
	KEY_WHOLE("gres_detail", make_gres_detail),
	KEY_INTEGER("group_id", group_id),
	KEY_MADE("group_name", group_id, make_group),
	KEY_OPTIONAL("het_job_id", het_job_id),
	KEY_TEXT("het_job_id_set", het_job_id_set),
	KEY_OPTIONAL("het_job_offset", het_job_offset),
	KEY_INTEGER("job_id", job_id),
	KEY_WHOLE("job_resources", json_make_empty_object), /* keeps the place */
	KEY_LIST("job_size_str", job_size_str),
	KEY_FLAGS("job_state", job_state, state_flags),
	KEY_OPTIONAL("last_sched_evaluation", last_sched_eval),
	KEY_TEXT("licenses", licenses),
	KEY_TEXT("licenses_allocated", licenses_allocated),
	KEY_FLAGS("mail_type", mail_type, json_mail_flags),
	KEY_WHOLE("mail_user", make_mail_user),
	KEY_OPTIONAL("max_cpus", max_cpus),
	KEY_OPTIONAL("max_nodes", max_nodes),
	KEY_TEXT("mcs_label", mcs_label),
	KEY_TEXT("memory_per_tres", mem_per_tres),
	KEY_TEXT("name", name),
	KEY_TEXT("network", network),
	KEY_TEXT("nodes", nodes),
	KEY_MADE("nice", nice, make_nice),
	KEY_OPTIONAL("tasks_per_core", ntasks_per_core),
	KEY_OPTIONAL("tasks_per_tres", ntasks_per_tres),
	KEY_OPTIONAL("tasks_per_node", ntasks_per_node),
	KEY_OPTIONAL("tasks_per_socket", ntasks_per_socket),
	KEY_OPTIONAL("tasks_per_board", ntasks_per_board),
	KEY_OPTIONAL("cpus", num_cpus),
	KEY_OPTIONAL("node_count", num_nodes),
	KEY_OPTIONAL("tasks", num_tasks),
	KEY_TEXT("partition", partition),
	KEY_TEXT("prefer", prefer),
	KEY_MADE("memory_per_cpu", pn_min_memory, json_make_memory_per_cpu),
	KEY_MADE("memory_per_node", pn_min_memory, json_make_memory_per_node),
	KEY_OPTIONAL("minimum_cpus_per_node", pn_min_cpus),
	KEY_OPTIONAL("minimum_tmp_disk_per_node", pn_min_tmp_disk),
	KEY_WHOLE("power.flags", json_make_empty_array),
	KEY_OPTIONAL("preempt_time", preempt_time),
	KEY_OPTIONAL("preemptable_time", preemptable_time),
	KEY_OPTIONAL("pre_sus_time", pre_sus_time),
	KEY_MADE("hold", priority, make_hold),
	KEY_OPTIONAL("priority", priority),
	KEY_WHOLE("priority_by_partition", make_priorities),
	KEY_FLAGS("profile", profile, json_profile_flags),
	KEY_TEXT("qos", qos),
	KEY_BOOLEAN("reboot", reboot),
	KEY_TEXT("required_nodes", req_nodes),
	KEY_INTEGER("required_switches", req_switch),
	KEY_BOOLEAN("requeue", requeue),
	KEY_OPTIONAL("resize_time", resize_time),
	KEY_INTEGER("restart_cnt", restart_cnt),
	KEY_TEXT("resv_name", resv_name),
	KEY_TEXT("scheduled_nodes", sched_nodes),
	KEY_INTEGER("segment_size", segment_size),
	KEY_TEXT("selinux_context", selinux_context),
	KEY_FLAGS("shared", shared, json_shared_flags),
	KEY_MADE("step_id", job_id, make_step_id),
	KEY_INTEGER("sockets_per_board", sockets_per_board),
	KEY_OPTIONAL("sockets_per_node", sockets_per_node),
	KEY_OPTIONAL("start_time", start_time),
	KEY_TEXT("state_description", state_desc),
	KEY_MADE("state_reason", state_reason, make_reason),
	KEY_TEXT("standard_input", std_in),
	KEY_TEXT("standard_output", std_out),
	KEY_TEXT("standard_error", std_err),
	KEY_MADE("stdin_expanded", std_in, make_expanded_path),
	KEY_MADE("stdout_expanded", std_out, make_expanded_path),
	KEY_MADE("stderr_expanded", std_err, make_expanded_path),
	KEY_OPTIONAL("submit_time", submit_time),
	KEY_TEXT("submit_line", submit_line),
	KEY_OPTIONAL("suspend_time", suspend_time),
	KEY_TEXT("system_comment", system_comment),
	KEY_OPTIONAL("time_limit", time_limit),
	KEY_OPTIONAL("time_minimum", time_min),
	KEY_OPTIONAL("threads_per_core", threads_per_core),
	KEY_TEXT("tres_bind", tres_bind),
	KEY_TEXT("tres_freq", tres_freq),
	KEY_TEXT("tres_per_job", tres_per_job),
	KEY_TEXT("tres_per_node", tres_per_node),
	KEY_TEXT("tres_per_socket", tres_per_socket),
	KEY_TEXT("tres_per_task", tres_per_task),
	KEY_TEXT("tres_req_str", tres_req_str),
	KEY_TEXT("tres_alloc_str", tres_alloc_str),
	KEY_INTEGER("user_id", user_id),
	KEY_MADE("user_name", user_id, json_make_user),
	KEY_INTEGER("maximum_switch_wait_time", wait4switch),
	KEY_TEXT("wckey", wckey),
	KEY_TEXT("current_working_directory", work_dir),
};
#undef RECORD

json_t *json_from_job(const spur_job_info_t *job, struct json_cluster *cluster)
{
	json_t *object = JSON_FROM_FIELDS(job_fields, &job->slurm);

	json_put(object, "job_resources", json_from_job_resources(job, cluster));
	return object;
}
