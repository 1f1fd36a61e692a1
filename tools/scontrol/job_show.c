/* scontrol show job: the layout of a job's record. */
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/job_ids.h"
#include "common/json_print.h"
#include "scontrol/job_values.h"

#define NULL_TEXT .unset = "(null)"
#define UNKNOWN_TIME .unset = "Unknown", .spur_unset = "N/A"
#define BY_SLURM .when = SHOWN_BY_SLURM
#define BY_SPUR .when = SHOWN_BY_SPUR

#define SHEET_RECORD spur_job_info_t
static const struct sheet_key upper_keys[] = {
	SHEET_KEY("JobId", slurm.job_id),
	SHEET_AS("ArrayJobId", slurm.array_job_id, sheet_put_positive_u32),
	SHEET_DERIVED("ArrayTaskId", job_value_array_tasks),
	SHEET_AS("ArrayTaskThrottle", slurm.array_max_tasks, sheet_put_positive_u32),
	SHEET_KEY("JobName", slurm.name, NULL_TEXT),
	SHEET_LINE,
	SHEET_AS("UserId", slurm.user_id, job_value_user),
	SHEET_AS("GroupId", slurm.group_id, job_value_group),
	SHEET_KEY("MCS_label", slurm.mcs_label, .unset = "N/A"),
	SHEET_LINE,
	SHEET_KEY("Priority", slurm.priority, .unset = "0"),
	SHEET_AS("Nice", slurm.nice, job_value_nice),
	SHEET_KEY("Account", slurm.account, NULL_TEXT),
	SHEET_KEY("QOS", slurm.qos, NULL_TEXT),
	SHEET_KEY("WCKey", slurm.wckey),
	SHEET_LINE,
	SHEET_AS("JobState", slurm.job_state, job_value_state),
	SHEET_DERIVED("Reason", job_value_reason_as_word, BY_SLURM),
	SHEET_DERIVED("Reason", job_value_reason, BY_SPUR),
	SHEET_KEY("Dependency", slurm.dependency, NULL_TEXT),
	SHEET_LINE,
	SHEET_KEY("Requeue", slurm.requeue),
	SHEET_KEY("Restarts", slurm.restart_cnt),
	SHEET_KEY("BatchFlag", slurm.batch_flag),
	SHEET_FIXED("Reboot", "0"),
	SHEET_AS("ExitCode", slurm.exit_code, job_value_exit_code),
	SHEET_LINE,
	SHEET_AS("DerivedExitCode", slurm.derived_ec, job_value_exit_code, .when = SHOWN_IN_DETAIL),
	SHEET_LINE,
	SHEET_DERIVED("PreemptedBy", job_value_preemptor),
	SHEET_DERIVED("PreemptMode", job_value_preempt_mode),
	SHEET_KEY("PreemptQOS", preempt_qos),
	SHEET_LINE,
	SHEET_DERIVED("SuspendedBy", job_value_suspender),
	SHEET_DERIVED("LastRequeue", job_value_last_requeue),
	SHEET_LINE,
	SHEET_DERIVED("RunTime", job_value_run_time),
	SHEET_AS("TimeLimit", slurm.time_limit, sheet_put_minutes, .unset = "Partition_Limit",
		 .spur_unset = "UNLIMITED"),
	SHEET_AS("TimeMin", slurm.time_min, job_value_least_time, .unset = "N/A"),
	SHEET_LINE,
	SHEET_KEY("SubmitTime", slurm.submit_time, UNKNOWN_TIME),
	SHEET_KEY("EligibleTime", slurm.eligible_time, UNKNOWN_TIME),
	SHEET_LINE,
	SHEET_KEY("AccrueTime", slurm.accrue_time, UNKNOWN_TIME),
	SHEET_LINE,
	SHEET_KEY("StartTime", slurm.start_time, UNKNOWN_TIME),
	SHEET_DERIVED("EndTime", job_value_end_time, UNKNOWN_TIME),
	SHEET_KEY("Deadline", slurm.deadline, .unset = "N/A"),
	SHEET_LINE,
	SHEET_KEY("SuspendTime", slurm.suspend_time, .unset = "None"),
	SHEET_AS("SecsPreSuspend", slurm.pre_sus_time, job_value_second_count),
	SHEET_KEY("LastSchedEval", slurm.last_sched_eval, UNKNOWN_TIME),
	SHEET_AS("Scheduler", slurm.bitflags, job_value_scheduler),
	SHEET_LINE,
	SHEET_KEY("Partition", slurm.partition, NULL_TEXT),
	SHEET_DERIVED("AllocNode:Sid", job_value_origin),
	SHEET_LINE,
	SHEET_KEY("ReqNodeList", slurm.req_nodes, NULL_TEXT),
	SHEET_KEY("ExcNodeList", slurm.exc_nodes, NULL_TEXT),
	SHEET_LINE,
	SHEET_KEY("NodeList", slurm.nodes, .unset = "", .spur_unset = "(null)"),
	SHEET_KEY("SchedNodeList", slurm.sched_nodes),
	SHEET_LINE,
	SHEET_KEY("BatchHost", slurm.batch_host),
	SHEET_LINE,
	SHEET_DERIVED("NumNodes", job_value_node_count),
	SHEET_KEY("NumCPUs", slurm.num_cpus),
	SHEET_KEY("NumTasks", slurm.num_tasks, .unset = "N/A"),
	SHEET_KEY("CPUs/Task", slurm.cpus_per_task, .unset = "N/A"),
	SHEET_DERIVED("ReqB:S:C:T", job_value_shape),
	SHEET_LINE,
	SHEET_KEY("ReqTRES", slurm.tres_req_str, NULL_TEXT, BY_SLURM),
	SHEET_AS("ReqTRES", slurm.tres_req_str, job_value_tres_in_megabytes, NULL_TEXT, BY_SPUR),
	SHEET_LINE,
	SHEET_KEY("AllocTRES", slurm.tres_alloc_str, NULL_TEXT, BY_SLURM),
	SHEET_AS("AllocTRES", slurm.tres_alloc_str, job_value_tres_in_megabytes, NULL_TEXT,
		 BY_SPUR),
	SHEET_LINE,
	SHEET_KEY("Socks/Node", slurm.sockets_per_node, .unset = "*"),
	SHEET_DERIVED("NtasksPerN:B:S:C", job_value_task_density),
	SHEET_KEY("CoreSpec", slurm.core_spec, .unset = "*"),
	SHEET_LINE,
};

static const struct sheet_key gres_keys[] = {
	SHEET_AS("JOB_GRES", slurm.tres_alloc_str, job_value_gres, NULL_TEXT),
	SHEET_LINE,
};

static const struct sheet_key lower_keys[] = {
	SHEET_KEY("MinCPUsNode", slurm.pn_min_cpus),
	SHEET_AS("MinMemoryNode", slurm.pn_min_memory, job_value_node_memory, BY_SLURM),
	SHEET_AS("MinMemoryCPU", slurm.pn_min_memory, job_value_cpu_memory, BY_SLURM),
	SHEET_AS("MinMemoryNode", slurm.pn_min_memory, job_value_node_megabytes, BY_SPUR),
	SHEET_AS("MinMemoryCPU", slurm.pn_min_memory, job_value_cpu_megabytes, BY_SPUR),
	SHEET_AS("MinTmpDiskNode", slurm.pn_min_tmp_disk, job_value_disk),
	SHEET_LINE,
	SHEET_KEY("Features", slurm.features, NULL_TEXT),
	SHEET_FIXED("DelayBoot", "00:00:00"),
	SHEET_LINE,
	SHEET_KEY("Prefer", slurm.prefer),
	SHEET_LINE,
	SHEET_KEY("Reservation", slurm.resv_name),
	SHEET_LINE,
	SHEET_AS("OverSubscribe", slurm.shared, job_value_sharing),
	SHEET_AS("Exclusive", slurm.shared, job_value_exclusive),
	SHEET_KEY("Contiguous", slurm.contiguous),
	SHEET_KEY("Licenses", slurm.licenses, NULL_TEXT),
	SHEET_KEY("LicensesAlloc", slurm.licenses_allocated, NULL_TEXT),
	SHEET_KEY("Network", slurm.network, NULL_TEXT),
	SHEET_LINE,
	SHEET_KEY("Command", slurm.command, NULL_TEXT, BY_SLURM),
	SHEET_KEY("Command", first_command, NULL_TEXT, BY_SPUR),
	SHEET_LINE,
	SHEET_KEY("SubmitLine", slurm.submit_line, NULL_TEXT),
	SHEET_LINE,
	SHEET_KEY("WorkDir", slurm.work_dir, NULL_TEXT),
	SHEET_LINE,
	SHEET_KEY("AdminComment", slurm.admin_comment),
	SHEET_LINE,
	SHEET_KEY("Comment", slurm.comment),
	SHEET_LINE,
	SHEET_KEY("Extra", slurm.extra),
	SHEET_LINE,
	SHEET_DERIVED("StdErr", job_value_error_path, .spur_unset = "(null)"),
	SHEET_LINE,
	SHEET_DERIVED("StdIn", job_value_input_path),
	SHEET_LINE,
	SHEET_DERIVED("StdOut", job_value_output_path, .spur_unset = "(null)"),
	SHEET_LINE,
	SHEET_KEY("Container", slurm.container),
	SHEET_LINE,
	SHEET_KEY("CpusPerTres", slurm.cpus_per_tres),
	SHEET_LINE,
	SHEET_KEY("MemPerTres", slurm.mem_per_tres),
	SHEET_LINE,
	SHEET_KEY("TresPerJob", slurm.tres_per_job),
	SHEET_LINE,
	SHEET_KEY("TresPerNode", slurm.tres_per_node),
	SHEET_LINE,
	SHEET_KEY("TresPerSocket", slurm.tres_per_socket),
	SHEET_LINE,
	SHEET_KEY("TresPerTask", slurm.tres_per_task),
	SHEET_LINE,
	SHEET_DERIVED("MailUser", job_value_mail_user),
	SHEET_AS("MailType", slurm.mail_type, job_value_mail_types),
	SHEET_LINE,
	SHEET_KEY("ReasonDetail", end_detail),
};
#undef SHEET_RECORD

#define SHEET_RECORD spur_job_share_t
static const struct sheet_key share_keys[] = {
	SHEET_KEY("  Nodes", node),
	SHEET_KEY("CPU_IDs", cpu_ids, .unset = ""),
	SHEET_KEY("Mem", memory_mb),
	SHEET_KEY("GRES", gres, .unset = ""),
	SHEET_LINE,
};
#undef SHEET_RECORD

static int print_job(const spur_job_info_t *job, void *context)
{
	struct sheet *sheet = context;

	SHEET_ADD(sheet, upper_keys, job);
	if (job->share_count)
		SHEET_ADD(sheet, gres_keys, job);
	for (uint32_t i = 0; i < job->share_count; i++)
		SHEET_ADD(sheet, share_keys, &job->shares[i]);
	SHEET_ADD(sheet, lower_keys, job);
	sheet_print(sheet);
	return 0;
}

static int refuse_id(const struct session *session, const char *id)
{
	const char *sentence = slurm_strerror(ESLURM_INVALID_JOB_ID);

	if (session->dialect->show_own_values)
		return cli_complain("%s: %s", sentence, id);
	return cli_complain("scontrol_print_job error: %s", sentence);
}

static int print_jobs(const struct session *session, const spur_job_filter_t *filter,
		      const char *list)
{
	SCOPED(sheet) sheet = sheet_for(session);
	int status = session->json ? json_print_jobs(filter) :
				     spur_walk_jobs(filter, print_job, &sheet);

	if (status < 0 && errno == ESLURM_INVALID_JOB_ID && session->dialect->show_own_values)
		return cli_complain("Job %s not found", list);
	if (status < 0)
		return scontrol_fail_to_load(session, "slurm_load_jobs");
	if (session->json || sheet.has_records)
		return 0;
	return list ? scontrol_not_found(session, "Job", list) :
		      scontrol_inform(session, "No jobs in the system");
}

int scontrol_show_jobs(const struct session *session, const char *list)
{
	SCOPED(strings) ids = { 0 };

	if (list)
		bracketed_list_split(&ids, list);
	VEC_FOREACH (id, &ids)
		if (!job_id_is_valid(*id))
			return refuse_id(session, *id);

	spur_job_filter_t filter = {
		.jobs = (const char *const *)ids.items,
		.job_count = ids.count,
		.show_flags = scontrol_show_flags(session) | (list ? SHOW_ALL : 0) |
			      (session->json ? SHOW_DETAIL : 0),
	};

	return print_jobs(session, &filter, list);
}
