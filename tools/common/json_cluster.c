/* Nodes, partitions, reservations and licenses. */
#include "base/cleanup.h"
#include "base/must.h"
#include "base/names.h"
#include "base/text.h"
#include "common/json_fields.h"
#include "common/json_records.h"

json_t *json_from_node_state(uint32_t state)
{
	SCOPED(buffer) words = { 0 };

	if (state == NO_VAL)
		buffer_puts(&words, "INVALID");
	else
		node_state_put_complete(&words, state);
	return json_from_pieces(buffer_text(&words), "+");
}

static json_t *make_node_state(const void *member, const struct json_field *field)
{
	return json_from_node_state(*(const uint32_t *)member);
}

#define RECORD acct_gather_energy_t
static const struct json_field energy_fields[] = {
	KEY_INTEGER("average_watts", ave_watts),
	KEY_INTEGER("base_consumed_energy", base_consumed_energy),
	KEY_INTEGER("consumed_energy", consumed_energy),
	KEY_OPTIONAL("current_watts", current_watts),
	KEY_INTEGER("previous_consumed_energy", previous_consumed_energy),
	KEY_INTEGER("last_collected", poll_time),
};
#undef RECORD

static json_t *make_energy(const void *record, const struct json_field *field)
{
	static const acct_gather_energy_t no_reading;
	const node_info_t *node = record;

	return JSON_FROM_FIELDS(energy_fields, node->energy ?: &no_reading);
}

static json_t *make_drained_gres(const void *record, const struct json_field *field)
{
	return json_from_text(text_or(((const node_info_t *)record)->gres_drain, "N/A"));
}

static json_t *make_idle_cpus(const void *record, const struct json_field *field)
{
	const node_info_t *node = record;

	return json_from_integer(MAX(node->cpus_efctv - node->alloc_cpus, 0));
}

static json_t *make_reason_user(const void *record, const struct json_field *field)
{
	const node_info_t *node = record;

	return text_is_empty(node->reason) ? json_from_text("") :
					     json_make_user(&node->reason_uid, field);
}

static json_t *make_reason_uid(const void *record, const struct json_field *field)
{
	const node_info_t *node = record;

	return text_is_empty(node->reason) || node->reason_uid == NO_VAL ?
		       json_null() :
		       json_from_integer(node->reason_uid);
}

static const struct json_flag cert_flags[] = { JSON_BIT("TOKEN_SET", NODE_CERT_TOKEN_SET), { 0 } };

#define RECORD node_info_t
static const struct json_field node_fields[] = {
	KEY_TEXT("architecture", arch),
	KEY_TEXT("burstbuffer_network_address", bcast_address),
	KEY_INTEGER("boards", boards),
	KEY_OPTIONAL("boot_time", boot_time),
	KEY_OPTIONAL("tls_cert_last_renewal", cert_last_renewal),
	KEY_FLAGS("cert_flags", cert_flags, cert_flags),
	KEY_TEXT("cluster_name", cluster_name),
	KEY_INTEGER("cores", cores),
	KEY_INTEGER("specialized_cores", core_spec_cnt),
	KEY_INTEGER("cpu_binding", cpu_bind),
	KEY_INTEGER("cpu_load", cpu_load),
	KEY_OPTIONAL("free_mem", free_mem),
	KEY_INTEGER("cpus", cpus),
	KEY_INTEGER("effective_cpus", cpus_efctv),
	KEY_TEXT("specialized_cpus", cpu_spec_list),
	KEY_WHOLE("energy", make_energy),
	KEY_WHOLE("external_sensors", json_make_empty_object),
	KEY_TEXT("extra", extra),
	KEY_WHOLE("power", json_make_empty_object),
	KEY_LIST("features", features),
	KEY_LIST("active_features", features_act),
	KEY_TEXT("gpu_spec", gpu_spec),
	KEY_TEXT("gres", gres),
	KEY_WHOLE("gres_drained", make_drained_gres),
	KEY_TEXT("gres_used", gres_used),
	KEY_TEXT("instance_id", instance_id),
	KEY_TEXT("instance_type", instance_type),
	KEY_OPTIONAL("last_busy", last_busy),
	KEY_TEXT("mcs_label", mcs_label),
	KEY_INTEGER("specialized_memory", mem_spec_limit),
	KEY_TEXT("name", name),
	KEY_MADE("next_state_after_reboot", next_state, make_node_state),
	KEY_TEXT("address", node_addr),
	KEY_TEXT("hostname", node_hostname),
	KEY_MADE("state", node_state, make_node_state),
	KEY_TEXT("operating_system", os),
	KEY_MADE("owner", owner, json_make_user),
	KEY_LIST("partitions", partitions),
	KEY_INTEGER("port", port),
	KEY_INTEGER("real_memory", real_memory),
	KEY_INTEGER("res_cores_per_gpu", res_cores_per_gpu),
	KEY_TEXT("comment", comment),
	KEY_TEXT("reason", reason),
	KEY_OPTIONAL("reason_changed_at", reason_time),
	KEY_WHOLE("reason_set_by_user", make_reason_user),
	KEY_WHOLE("reason_uid", make_reason_uid),
	KEY_INTEGER("reason_time", reason_time),
	KEY_OPTIONAL("resume_after", resume_after),
	KEY_TEXT("reservation", resv_name),
	KEY_INTEGER("alloc_memory", alloc_memory),
	KEY_INTEGER("alloc_cpus", alloc_cpus),
	KEY_WHOLE("alloc_idle_cpus", make_idle_cpus),
	KEY_TEXT("tres_used", alloc_tres_fmt_str),
	KEY_WHOLE("tres_weighted", json_make_zero),
	KEY_OPTIONAL("slurmd_start_time", slurmd_start_time),
	KEY_INTEGER("sockets", sockets),
	KEY_INTEGER("threads", threads),
	KEY_INTEGER("temporary_disk", tmp_disk),
	KEY_INTEGER("weight", weight),
	KEY_TEXT("topology", topology_str),
	KEY_TEXT("tres", tres_fmt_str),
	KEY_TEXT("version", version),
};
#undef RECORD

json_t *json_from_node(const node_info_t *node)
{
	return JSON_FROM_FIELDS(node_fields, node);
}

static const struct json_flag select_flags[] = {
	JSON_BIT("CPU", SELECT_CPU),
	JSON_BIT("SOCKET", SELECT_SOCKET),
	JSON_BIT("CORE", SELECT_CORE),
	JSON_BIT("BOARD", SELECT_BOARD),
	JSON_BIT("MEMORY", SELECT_MEMORY),
	JSON_BIT("ONE_TASK_PER_CORE", SELECT_ONE_TASK_PER_CORE),
	JSON_BIT("PACK_NODES", SELECT_PACK_NODES),
	JSON_BIT("CORE_DEFAULT_DIST_BLOCK", SELECT_CORE_DEFAULT_DIST_BLOCK),
	JSON_BIT("LLN", SELECT_LLN),
	JSON_BIT("LINEAR", SELECT_LINEAR),
	{ 0 },
};

json_t *json_from_select_type(uint16_t select_type)
{
	return json_from_flags(select_type, select_flags);
}

static json_t *make_share_count(const void *member, const struct json_field *field)
{
	return json_from_integer(*(const uint16_t *)member & ~SHARED_FORCE);
}

static json_t *make_partition_state(const void *member, const struct json_field *field)
{
	return json_from_pieces(partition_state_name(*(const uint16_t *)member), "");
}

static const struct json_flag share_flags[] = { JSON_BIT("force", SHARED_FORCE), { 0 } };

#define RECORD partition_info_t
static const struct json_field partition_fields[] = {
	KEY_TEXT("nodes.allowed_allocation", allow_alloc_nodes),
	KEY_TEXT("nodes.configured", nodes),
	KEY_INTEGER("nodes.total", total_nodes),
	KEY_TEXT("accounts.allowed", allow_accounts),
	KEY_TEXT("accounts.deny", deny_accounts),
	KEY_TEXT("groups.allowed", allow_groups),
	KEY_TEXT("qos.allowed", allow_qos),
	KEY_TEXT("qos.deny", deny_qos),
	KEY_TEXT("qos.assigned", qos_char),
	KEY_TEXT("alternate", alternate),
	KEY_TEXT("tres.billing_weights", billing_weights_str),
	KEY_TEXT("tres.configured", tres_fmt_str),
	KEY_TEXT("cluster", cluster_name),
	KEY_FLAGS("select_type", cr_type, select_flags),
	KEY_INTEGER("cpus.task_binding", cpu_bind),
	KEY_INTEGER("cpus.total", total_cpus),
	KEY_INTEGER("defaults.memory_per_cpu", def_mem_per_cpu),
	KEY_MADE("defaults.partition_memory_per_cpu", def_mem_per_cpu, json_make_memory_per_cpu),
	KEY_MADE("defaults.partition_memory_per_node", def_mem_per_cpu, json_make_memory_per_node),
	KEY_OPTIONAL("defaults.time", default_time),
	KEY_TEXT("defaults.job", job_defaults_str),
	KEY_INTEGER("grace_time", grace_time),
	KEY_OPTIONAL("maximums.cpus_per_node", max_cpus_per_node),
	KEY_OPTIONAL("maximums.cpus_per_socket", max_cpus_per_socket),
	KEY_INTEGER("maximums.memory_per_cpu", max_mem_per_cpu),
	KEY_MADE("maximums.partition_memory_per_cpu", max_mem_per_cpu, json_make_memory_per_cpu),
	KEY_MADE("maximums.partition_memory_per_node", max_mem_per_cpu, json_make_memory_per_node),
	KEY_OPTIONAL("maximums.nodes", max_nodes),
	KEY_INTEGER("maximums.shares", max_share),
	KEY_MADE("maximums.oversubscribe.jobs", max_share, make_share_count),
	KEY_FLAGS("maximums.oversubscribe.flags", max_share, share_flags),
	KEY_OPTIONAL("maximums.time", max_time),
	KEY_OPTIONAL("maximums.over_time_limit", over_time_limit),
	KEY_INTEGER("minimums.nodes", min_nodes),
	KEY_TEXT("name", name),
	KEY_TEXT("node_sets", nodesets),
	KEY_INTEGER("priority.job_factor", priority_job_factor),
	KEY_INTEGER("priority.tier", priority_tier),
	KEY_OPTIONAL("timeouts.resume", resume_timeout),
	KEY_OPTIONAL("timeouts.suspend", suspend_timeout),
	KEY_TEXT("topology", topology_name),
	KEY_MADE("partition.state", state_up, make_partition_state),
	KEY_OPTIONAL("suspend_time", suspend_time),
};
#undef RECORD

json_t *json_from_partition(const partition_info_t *partition)
{
	return JSON_FROM_FIELDS(partition_fields, partition);
}

static const struct json_flag reservation_flags[] = {
	JSON_BIT("MAINT", RESERVE_FLAG_MAINT),
	JSON_BIT("DAILY", RESERVE_FLAG_DAILY),
	JSON_BIT("WEEKLY", RESERVE_FLAG_WEEKLY),
	JSON_BIT("IGNORE_JOBS", RESERVE_FLAG_IGN_JOBS),
	JSON_BIT("ANY_NODES", RESERVE_FLAG_ANY_NODES),
	JSON_BIT("STATIC", RESERVE_FLAG_STATIC),
	JSON_BIT("PART_NODES", RESERVE_FLAG_PART_NODES),
	JSON_BIT("OVERLAP", RESERVE_FLAG_OVERLAP),
	JSON_BIT("SPEC_NODES", RESERVE_FLAG_SPEC_NODES),
	JSON_BIT("TIME_FLOAT", RESERVE_FLAG_TIME_FLOAT),
	JSON_BIT("REPLACE", RESERVE_FLAG_REPLACE),
	JSON_BIT("ALL_NODES", RESERVE_FLAG_ALL_NODES),
	JSON_BIT("PURGE_COMP", RESERVE_FLAG_PURGE_COMP),
	JSON_BIT("WEEKDAY", RESERVE_FLAG_WEEKDAY),
	JSON_BIT("WEEKEND", RESERVE_FLAG_WEEKEND),
	JSON_BIT("FLEX", RESERVE_FLAG_FLEX),
	JSON_BIT("NO_HOLD_JOBS_AFTER_END", RESERVE_FLAG_NO_HOLD_JOBS),
	JSON_BIT("REPLACE_DOWN", RESERVE_FLAG_REPLACE_DOWN),
	JSON_BIT("MAGNETIC", RESERVE_FLAG_MAGNETIC),
	JSON_BIT("HOURLY", RESERVE_FLAG_HOURLY),
	JSON_BIT("USER_DELETE", RESERVE_FLAG_USER_DEL),
	{ 0 },
};

static json_t *make_reserved_cores(const void *record, const struct json_field *field)
{
	const reserve_info_t *reservation = record;
	json_t *array = MUST(json_array());

	for (uint32_t i = 0; i < reservation->core_spec_cnt; i++) {
		const resv_core_spec_t *cores = &reservation->core_spec[i];

		json_push(array, json_pack("{soso}", "node", json_from_text(cores->node_name),
					   "core", json_from_text(cores->core_id)));
	}
	return array;
}

#define RECORD reserve_info_t
static const struct json_field reservation_fields[] = {
	KEY_TEXT("accounts", accounts),
	KEY_TEXT("burst_buffer", burst_buffer),
	KEY_INTEGER("core_count", core_cnt),
	KEY_WHOLE("core_specializations", make_reserved_cores),
	KEY_OPTIONAL("end_time", end_time),
	KEY_TEXT("features", features),
	KEY_FLAGS("flags", flags, reservation_flags),
	KEY_TEXT("groups", groups),
	KEY_TEXT("licenses", licenses),
	KEY_INTEGER("max_start_delay", max_start_delay),
	KEY_TEXT("name", name),
	KEY_INTEGER("node_count", node_cnt),
	KEY_TEXT("node_list", node_list),
	KEY_TEXT("partition", partition),
	KEY_OPTIONAL("purge_completed.time", purge_comp_time),
	KEY_OPTIONAL("start_time", start_time),
	KEY_TEXT("tres", tres_str),
	KEY_TEXT("users", users),
};
#undef RECORD

json_t *json_from_reservation(const reserve_info_t *reservation)
{
	return JSON_FROM_FIELDS(reservation_fields, reservation);
}

#define RECORD slurm_license_info_t
static const struct json_field license_fields[] = {
	KEY_TEXT("LicenseName", name),
	KEY_INTEGER("Total", total),
	KEY_INTEGER("Used", in_use),
	KEY_INTEGER("Free", available),
	KEY_BOOLEAN("Remote", remote),
	KEY_INTEGER("Reserved", reserved),
	KEY_INTEGER("LastConsumed", last_consumed),
	KEY_INTEGER("LastDeficit", last_deficit),
	KEY_INTEGER("LastUpdate", last_update),
	KEY_TEXT("Nodes", nodes),
};
#undef RECORD

json_t *json_from_license(const slurm_license_info_t *license)
{
	return JSON_FROM_FIELDS(license_fields, license);
}
