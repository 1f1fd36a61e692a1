/* A run and its steps in Slurm's v0.0.44 schema. */
#include "base/cleanup.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "common/id_cache.h"
#include "common/json_fields.h"
#include "common/json_records.h"
#include "sacct/sacct.h"

enum { MILLION = 1000000 };

#define MAKER(name) static json_t *name(const void *member, const struct json_field *field)

static const struct stint_row *row_of(const void *member, const struct json_field *field)
{
	return (const void *)((const char *)member - field->offset);
}

MAKER(make_no_text)
{
	return json_from_text(NULL);
}

MAKER(make_unset)
{
	return json_from_optional(NO_VAL64);
}

MAKER(make_group)
{
	return json_from_text(id_cache_group(*(const uint32_t *)member));
}

MAKER(make_state)
{
	return json_from_pieces(stint_state_name(*(const uint32_t *)member), "");
}

MAKER(make_reason)
{
	spur_end_reason_t reason = *(const spur_end_reason_t *)member;

	return json_from_text(spur_end_reason_name(reason ?: SPUR_END_NORMAL));
}

MAKER(make_nodes)
{
	return json_from_text(text_or(*(const char *const *)member, "None assigned"));
}

MAKER(make_node_names)
{
	struct error err;
	AUTO(hostlist) nodes = hostlist_parse(*(const char *const *)member, &err);
	json_t *names = MUST(json_array());

	for (size_t i = 0; nodes && i < hostlist_count(nodes); i++)
		json_push(names, json_from_text(hostlist_at(nodes, i)));
	return names;
}

MAKER(make_expanded)
{
	AUTO_FREE char *path =
		run_expand_path(&row_of(member, field)->run, *(const char *const *)member);

	return json_from_text(path);
}

MAKER(make_wait)
{
	return json_from_optional(rank_wait(member, NULL));
}

MAKER(make_is_held)
{
	const struct stint_row *row = member;

	return json_boolean(row->stint.state == JOB_PENDING && !row->run.eligible_time);
}

MAKER(make_step_id)
{
	const struct stint_row *row = member;
	SCOPED(buffer) id = { 0 };

	stint_put_id(&id, &row->run, row->stint.step_id, true);
	return json_from_text(id.data);
}

MAKER(make_layout)
{
	return json_from_text(stint_layout_name(member));
}

MAKER(make_preempt_mode)
{
	SCOPED(buffer) mode = { 0 };

	if (((const struct stint_row *)member)->run.preempted_by)
		put_preempt_mode(&mode, member, NULL);
	return json_from_text(mode.data);
}

static json_t *json_from_tres(const char *name, uint32_t id, uint64_t count)
{
	AUTO_FREE char *type = MUST(strndup(name, strcspn(name, "/")));
	json_t *tres = MUST(json_object());

	json_put(tres, "type", json_from_text(type));
	json_put(tres, "name", json_from_text(text_after(name + strlen(type), "/")));
	json_put(tres, "id", json_from_integer(id));
	json_put(tres, "count", json_from_integer(count));
	return tres;
}

MAKER(make_tres)
{
	json_t *list = MUST(json_array());

	for (const spur_tres_t *tres = *(const spur_tres_t *const *)member; tres->name; tres++)
		json_push(list, json_from_tres(tres->name, tres->id, tres->count));
	return list;
}

/* The schema calls what tasks take in "requested", and what they write "consumed". */
static void put_usage_of(json_t *step, const char *statistic, unsigned traits,
			 const spur_stint_t *stint)
{
	static const struct {
		const char *name;
		uint32_t id;
		unsigned measure;
	} items[] = {
		{ "cpu", 1, OF_CPU },
		{ "mem", 2, OF_MEMORY },
		{ "fs/disk", 6, OF_READS },
		{ "fs/disk", 6, OF_WRITES },
	};
	json_t *intake = MUST(json_array()), *output = MUST(json_array());
	AUTO_FREE char *intake_path = MUST(text_format("tres.requested.%s", statistic));
	AUTO_FREE char *output_path = MUST(text_format("tres.consumed.%s", statistic));
	uint64_t value;

	ARRAY_FOREACH (item, items)
		if (usage_measure(stint, traits | item->measure, &value))
			json_push(item->measure & OF_INTAKE ? intake : output,
				  json_from_tres(item->name, item->id, value));
	json_put(step, intake_path, intake);
	json_put(step, output_path, output);
}

static void put_cpu_time(json_t *object, const char *path, uint64_t us)
{
	json_t *time = MUST(json_object());

	json_put(time, "seconds", json_from_integer(us / MILLION));
	json_put(time, "microseconds", json_from_integer(us % MILLION));
	json_put(object, path, time);
}

static void put_cpu_times(json_t *object, const spur_stint_t *stint)
{
	const spur_usage_t *usage = stint->usage ?: &(spur_usage_t){ 0 };

	put_cpu_time(object, "time.system", usage->system_us);
	put_cpu_time(object, "time.total", usage->system_us + usage->user_us);
	put_cpu_time(object, "time.user", usage->user_us);
}

#define RECORD struct stint_row
#define KEY_NO_TEXT(path) KEY_WHOLE(path, make_no_text)
#define KEY_ZERO(path) KEY_WHOLE(path, json_make_zero)
#define KEY_UNSET(path) KEY_WHOLE(path, make_unset)

static const struct json_field step_fields[] = {
	KEY_INTEGER("time.elapsed", stint.elapsed_s),
	KEY_OPTIONAL("time.end", stint.end_time),
	KEY_OPTIONAL("time.start", stint.start_time),
	KEY_INTEGER("time.suspended", stint.suspended_s),
	KEY_OPTIONAL("time.limit", stint.time_limit),
	KEY_MADE("exit_code", stint.status, json_make_exit_code),
	KEY_INTEGER("nodes.count", stint.node_count),
	KEY_TEXT("nodes.range", stint.nodes),
	KEY_MADE("nodes.list", stint.nodes, make_node_names),
	KEY_INTEGER("tasks.count", stint.tasks),
	KEY_NO_TEXT("pid"),
	KEY_UNSET("CPU.requested_frequency.min"),
	KEY_UNSET("CPU.requested_frequency.max"),
	KEY_NO_TEXT("CPU.governor"),
	KEY_NO_TEXT("kill_request_user"),
	KEY_MADE("state", stint.state, make_state),
	KEY_ZERO("statistics.CPU.actual_frequency"),
	KEY_UNSET("statistics.energy.consumed"),
	KEY_WHOLE("step.id", make_step_id),
	KEY_TEXT("step.name", stint.name),
	KEY_NO_TEXT("step.stderr"),
	KEY_NO_TEXT("step.stdin"),
	KEY_NO_TEXT("step.stdout"),
	KEY_NO_TEXT("step.stderr_expanded"),
	KEY_NO_TEXT("step.stdin_expanded"),
	KEY_NO_TEXT("step.stdout_expanded"),
	KEY_MADE("task.distribution", stint, make_layout),
	KEY_MADE("tres.allocated", stint.tres, make_tres),
};

MAKER(make_steps)
{
	struct stint_row row = *(const struct stint_row *)member;
	json_t *steps = MUST(json_array());

	for (uint32_t i = 0; i < row.run.step_count; i++) {
		row.stint = *row.run.steps[i];

		json_t *step = JSON_FROM_FIELDS(step_fields, &row);

		put_cpu_times(step, &row.stint);
		put_usage_of(step, "max", AS_MOST, &row.stint);
		put_usage_of(step, "min", AS_LEAST, &row.stint);
		put_usage_of(step, "average", AS_MEAN, &row.stint);
		put_usage_of(step, "total", 0, &row.stint);
		json_push(steps, step);
	}
	return steps;
}

static const struct json_field run_fields[] = {
	KEY_TEXT("account", run.account),
	KEY_TEXT("comment.administrator", run.admin_comment),
	KEY_TEXT("comment.job", run.comment),
	KEY_NO_TEXT("comment.system"),
	KEY_INTEGER("allocation_nodes", stint.node_count),
	KEY_INTEGER("array.job_id", run.array_id),
	KEY_INTEGER("array.limits.max.running.tasks", run.array_throttle),
	KEY_OPTIONAL("array.task_id", run.array_index),
	KEY_TEXT("array.task", run.array_tasks),
	KEY_TEXT("association.account", run.account),
	KEY_TEXT("association.cluster", run.cluster),
	KEY_NO_TEXT("association.partition"),
	KEY_MADE("association.user", run.user_id, json_make_user),
	KEY_INTEGER("association.id", run.assoc_id),
	KEY_NO_TEXT("block"),
	KEY_TEXT("cluster", run.cluster),
	KEY_TEXT("constraints", run.constraints),
	KEY_NO_TEXT("container"),
	KEY_MADE("derived_exit_code", run.derived_status, json_make_exit_code),
	KEY_INTEGER("time.elapsed", stint.elapsed_s),
	KEY_INTEGER("time.eligible", run.eligible_time),
	KEY_INTEGER("time.end", stint.end_time),
	KEY_WHOLE("time.planned", make_wait),
	KEY_INTEGER("time.start", stint.start_time),
	KEY_INTEGER("time.submission", run.submit_time),
	KEY_INTEGER("time.suspended", stint.suspended_s),
	KEY_OPTIONAL("time.limit", stint.time_limit),
	KEY_MADE("exit_code", stint.status, json_make_exit_code),
	KEY_TEXT("extra", run.extra),
	KEY_NO_TEXT("failed_node"),
	KEY_WHOLE("flags", json_make_empty_array),
	KEY_MADE("group", run.group_id, make_group),
	KEY_ZERO("het.job_id"),
	KEY_UNSET("het.job_offset"),
	KEY_INTEGER("job_id", run.job_id),
	KEY_TEXT("name", stint.name),
	KEY_TEXT("licenses", run.licenses),
	KEY_NO_TEXT("mcs.label"),
	KEY_MADE("nodes", stint.nodes, make_nodes),
	KEY_TEXT("partition", run.partition),
	KEY_WHOLE("hold", make_is_held),
	KEY_OPTIONAL("priority", run.priority),
	KEY_TEXT("qos", run.qos),
	KEY_NO_TEXT("qosreq"),
	KEY_INTEGER("required.CPUs", run.requested_cpus),
	KEY_MADE("required.memory_per_cpu", run.requested_memory, json_make_memory_per_cpu),
	KEY_MADE("required.memory_per_node", run.requested_memory, json_make_memory_per_node),
	KEY_MADE("kill_request_user", run.cancelled_by, json_make_user),
	KEY_INTEGER("restart_cnt", run.restart_count),
	KEY_ZERO("reservation.id"),
	KEY_TEXT("reservation.name", run.reservation),
	KEY_TEXT("reservation.requested", run.reservation),
	KEY_NO_TEXT("script"),
	KEY_ZERO("segment_size"),
	KEY_MADE("stdin_expanded", run.std_in, make_expanded),
	KEY_MADE("stdout_expanded", run.std_out, make_expanded),
	KEY_MADE("stderr_expanded", run.std_err, make_expanded),
	KEY_TEXT("stdout", run.std_out),
	KEY_TEXT("stderr", run.std_err),
	KEY_TEXT("stdin", run.std_in),
	KEY_MADE("state.current", stint.state, make_state),
	KEY_MADE("state.reason", run.end_reason, make_reason),
	KEY_WHOLE("steps", make_steps),
	KEY_TEXT("submit_line", stint.submit_line),
	KEY_MADE("tres.allocated", stint.tres, make_tres),
	KEY_MADE("tres.requested", run.requested, make_tres),
	KEY_NO_TEXT("used_gres"),
	KEY_MADE("user", run.user_id, json_make_user),
	KEY_TEXT("wckey.wckey", run.wckey),
	KEY_WHOLE("wckey.flags", json_make_empty_array),
	KEY_TEXT("working_directory", stint.work_dir),

	/* Spur's own. */
	KEY_TEXT("state.reason_detail", run.end_detail),
	KEY_MADE("state.ended_by", run.ended_by, json_make_user),
	KEY_INTEGER("preemption.by", run.preempted_by),
	KEY_WHOLE("preemption.mode", make_preempt_mode),
	KEY_TEXT("preemption.qos", run.preempt_qos),
	KEY_BOOLEAN("borrowed", run.borrowed),
};

json_t *json_from_run(const spur_run_t *run)
{
	struct stint_row row = { *run, *run->whole };
	json_t *object = JSON_FROM_FIELDS(run_fields, &row);

	put_cpu_times(object, run->whole);
	return object;
}
