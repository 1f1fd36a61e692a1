/* Everything that sacct and sstat can say about a run or a step. */
#include "base/cleanup.h"
#include "base/text.h"
#include "common/columns_report.h"
#include "sacct/stint_row.h"

static bool applies_to(const struct stint_row *row, const struct column *column)
{
	if (row_is_step(row))
		return !(column->traits & FOR_JOBS);
	return !(column->traits & FOR_STEPS) || row->sheet->sums_steps;
}

/* Lets a column's function be called only for the kind of row that its traits allow. */
#define GUARDED(name, putter)                                                                      \
	static void name(struct buffer *out, const void *row, const struct column *column)         \
	{                                                                                          \
		if (applies_to(row, column))                                                       \
			putter(out, row, column);                                                  \
	}

GUARDED(own_text, column_put_text)
GUARDED(own_number, column_put_number)
GUARDED(own_user, column_put_user)
GUARDED(own_rank, column_put_rank)
GUARDED(own_ranked_duration, put_ranked_duration)
GUARDED(own_group, put_group)
GUARDED(own_path, put_path)
GUARDED(own_layout, put_layout)
GUARDED(own_tres, put_tres)
GUARDED(own_memory, put_requested_memory)
GUARDED(own_derived_exit_code, put_derived_exit_code)
GUARDED(own_reason, put_reason)
GUARDED(own_ended_by, put_ended_by)
GUARDED(own_preempted_by, put_preempted_by)
GUARDED(own_preempt_mode, put_preempt_mode)
GUARDED(own_borrowed, put_borrowed)
GUARDED(own_usage, put_usage)
GUARDED(own_usage_list, put_usage_list)

/* A step was submitted, and became eligible, when it started. */
static void put_job_date(struct buffer *out, const void *data, const struct column *column)
{
	const struct stint_row *row = data;

	(row_is_step(row) ? put_start : column_put_date)(out, row, column);
}

/* clang-format off */
#define FIELD(name, width_, ...) { 0, name, name, __VA_ARGS__, .width = (width_) }
#define AT(member)               COLUMN_MEMBER(struct stint_row, member)
#define JOBS(putter, ...)        .put = putter, .traits = FOR_JOBS, ##__VA_ARGS__
#define TEXT(member)             TEXT_OR(member, "")
#define TEXT_OR(member, none)    .put = column_put_text, AT(member), .absent = (none)
#define NUMBER(member)           .put = column_put_number, AT(member)
#define JOB_TEXT(member)         JOBS(own_text, AT(run.member), .absent = "")
#define JOB_NUMBER(member)       JOBS(own_number, AT(run.member))
#define COMPUTED(ranker)         .put = column_put_rank, .rank = ranker
#define USAGE(traits_)           .put = own_usage, .traits = (traits_) | FOR_STEPS
#define USAGES(traits_)          .put = own_usage_list, .traits = (traits_) | FOR_STEPS
#define CPU_USED(traits_)        .put = put_cpu_used, .traits = (traits_)
/* Slurm has the field, and Spur records nothing for it. */
#define EMPTY                    .put = put_nothing

#define EXTREME(name, width, place_width, putter, traits) \
	FIELD(name, width, putter(traits)), \
	FIELD(name "Node", place_width, putter((traits) | AT_NODE)), \
	FIELD(name "Task", place_width, putter((traits) | AT_TASK))

/* In this order, since a name that is cut short means the first that begins so. */
static const struct column columns[] = {
	FIELD("Account",           10, TEXT(run.account)),
	FIELD("AdminComment",      15, JOB_TEXT(admin_comment)),
	FIELD("AllocCPUS",         10, NUMBER(stint.cpus)),
	FIELD("AllocNodes",        10, NUMBER(stint.node_count)),
	FIELD("AllocTRES",         10, .put = put_tres, AT(stint.tres)),
	FIELD("AssocID",            7, NUMBER(run.assoc_id)),
	FIELD("AveCPU",            10, USAGE(OF_CPU | AS_MEAN)),
	FIELD("AveCPUFreq",        10, EMPTY),
	FIELD("AveDiskRead",       14, USAGE(OF_READS | AS_MEAN)),
	FIELD("AveDiskWrite",      14, USAGE(OF_WRITES | AS_MEAN)),
	FIELD("AvePages",          10, EMPTY),
	FIELD("AveRSS",            10, USAGE(OF_MEMORY | AS_MEAN)),
	FIELD("AveVMSize",         10, EMPTY),
	FIELD("BlockID",           16, EMPTY),
	FIELD("Borrowed",           8, JOBS(own_borrowed)),
	FIELD("Cluster",           10, TEXT(run.cluster)),
	FIELD("Comment",           14, JOB_TEXT(comment)),
	FIELD("Constraints",       19, JOB_TEXT(constraints)),
	FIELD("ConsumedEnergy",    14, EMPTY),
	FIELD("ConsumedEnergyRaw", 17, EMPTY),
	FIELD("Container",         19, EMPTY),
	FIELD("CPUTime",           10, .put = put_ranked_duration, .rank = rank_cpu_time),
	FIELD("CPUTimeRAW",        10, COMPUTED(rank_cpu_time)),
	FIELD("DBIndex",          -10, NUMBER(run.serial)),
	FIELD("DerivedExitCode",   15, JOBS(own_derived_exit_code)),
	FIELD("Elapsed",           10, .put = put_duration, AT(stint.elapsed_s)),
	FIELD("ElapsedRaw",        10, NUMBER(stint.elapsed_s)),
	FIELD("Eligible",          19, .put = put_job_date, AT(run.eligible_time), .absent = "Unknown"),
	FIELD("End",               19, .put = column_put_date, AT(stint.end_time), .absent = "Unknown"),
	FIELD("EndedBy",            9, JOBS(own_ended_by)),
	FIELD("ExitCode",           8, .put = put_exit_code),
	FIELD("Extra",             14, JOB_TEXT(extra)),
	FIELD("FailedNode",        10, EMPTY),
	FIELD("Flags",             19, EMPTY),
	FIELD("GID",                6, JOB_NUMBER(group_id)),
	FIELD("GPUAlloc",           8, COMPUTED(rank_gpus)),
	FIELD("Group",              9, JOBS(own_group)),
	FIELD("JobID",            -12, .put = put_id),
	FIELD("JobIDRaw",         -12, .put = put_raw_id),
	FIELD("JobName",           10, TEXT(stint.name)),
	FIELD("Layout",             9, .put = own_layout, .traits = FOR_STEPS),
	FIELD("Licenses",          10, JOB_TEXT(licenses)),
	EXTREME("MaxDiskRead",     12, 15, USAGE, OF_READS | AS_MOST),
	EXTREME("MaxDiskWrite",    12, 16, USAGE, OF_WRITES | AS_MOST),
	FIELD("MaxPages",           8, EMPTY),
	FIELD("MaxPagesNode",      12, EMPTY),
	FIELD("MaxPagesTask",      14, EMPTY),
	EXTREME("MaxRSS",          10, 10, USAGE, OF_MEMORY | AS_MOST),
	FIELD("MaxVMSize",         10, EMPTY),
	FIELD("MaxVMSizeNode",     14, EMPTY),
	FIELD("MaxVMSizeTask",     14, EMPTY),
	FIELD("McsLabel",          12, EMPTY),
	FIELD("MemAlloc",          10, .put = put_memory),
	EXTREME("MinCPU",          10, 10, USAGE, OF_CPU | AS_LEAST),
	FIELD("NCPUS",             10, NUMBER(stint.cpus)),
	FIELD("NNodes",             8, COMPUTED(rank_nodes)),
	FIELD("NodeList",          15, TEXT_OR(stint.nodes, "None assigned")),
	FIELD("NTasks",             8, .put = own_number, AT(stint.tasks), .traits = FOR_STEPS),
	FIELD("Partition",         10, JOB_TEXT(partition)),
	FIELD("Planned",           10, JOBS(own_ranked_duration, .rank = rank_wait)),
	FIELD("PlannedCPU",        10, JOBS(own_ranked_duration, .rank = rank_cpu_wait)),
	FIELD("PlannedCPURAW",     10, JOBS(own_rank, .rank = rank_cpu_wait)),
	FIELD("PreemptedBy",       11, JOBS(own_preempted_by)),
	FIELD("PreemptMode",       11, JOBS(own_preempt_mode)),
	FIELD("PreemptQOS",        10, JOBS(own_text, AT(run.preempt_qos), .absent = "N/A")),
	FIELD("Priority",          10, JOB_NUMBER(priority)),
	FIELD("QOS",               10, JOB_TEXT(qos)),
	FIELD("QOSRAW",             6, JOB_NUMBER(qos_id)),
	FIELD("QOSREQ",            10, EMPTY),
	FIELD("Reason",            22, JOBS(own_reason)),
	FIELD("ReasonDetail",     -50, JOB_TEXT(end_detail)),
	FIELD("ReqCPUFreq",        10, EMPTY),
	FIELD("ReqCPUFreqGov",     13, EMPTY),
	FIELD("ReqCPUFreqMax",     13, EMPTY),
	FIELD("ReqCPUFreqMin",     13, EMPTY),
	FIELD("ReqCPUS",            8, COMPUTED(rank_cpus)),
	FIELD("ReqMem",            10, JOBS(own_memory)),
	FIELD("ReqNodes",           8, COMPUTED(rank_requested_nodes)),
	FIELD("ReqReservation",    20, JOB_TEXT(reservation)),
	FIELD("ReqTRES",           10, JOBS(own_tres, AT(run.requested))),
	FIELD("Reservation",       20, JOB_TEXT(reservation)),
	FIELD("ReservationId",      8, EMPTY),
	FIELD("Restarts",           8, JOB_NUMBER(restart_count)),
	FIELD("SegmentSize",       11, EMPTY),
	FIELD("Start",             19, .put = put_start),
	FIELD("State",             10, .put = put_state),
	FIELD("StdErr",            20, JOBS(own_path, AT(run.std_err))),
	FIELD("StdIn",             20, JOBS(own_path, AT(run.std_in))),
	FIELD("StdOut",            20, JOBS(own_path, AT(run.std_out))),
	FIELD("Submit",            19, .put = put_job_date, AT(run.submit_time), .absent = "Unknown"),
	FIELD("SubmitLine",        20, TEXT(stint.submit_line)),
	FIELD("Suspended",         10, .put = put_duration, AT(stint.suspended_s)),
	FIELD("SystemComment",     15, EMPTY),
	FIELD("SystemCPU",         10, CPU_USED(IN_KERNEL)),
	FIELD("Timelimit",         10, .put = put_time_limit),
	FIELD("TimelimitRaw",      10, .put = put_raw_time_limit),
	FIELD("TotalCPU",          10, CPU_USED(IN_USER_MODE | IN_KERNEL)),
	FIELD("TRESUsageInAve",    14, USAGES(OF_INTAKE | AS_MEAN)),
	EXTREME("TRESUsageInMax",  14, 18, USAGES, OF_INTAKE | AS_MOST),
	EXTREME("TRESUsageInMin",  14, 18, USAGES, OF_INTAKE | AS_LEAST),
	FIELD("TRESUsageInTot",    14, USAGES(OF_INTAKE)),
	FIELD("TRESUsageOutAve",   15, USAGES(OF_WRITES | AS_MEAN)),
	EXTREME("TRESUsageOutMax", 15, 19, USAGES, OF_WRITES | AS_MOST),
	EXTREME("TRESUsageOutMin", 15, 19, USAGES, OF_WRITES | AS_LEAST),
	FIELD("TRESUsageOutTot",   15, USAGES(OF_WRITES)),
	FIELD("UID",                6, JOB_NUMBER(user_id)),
	FIELD("User",               9, JOBS(own_user, AT(run.user_id))),
	FIELD("UserCPU",           10, CPU_USED(IN_USER_MODE)),
	FIELD("WCKey",             10, JOB_TEXT(wckey)),
	FIELD("WCKeyID",           10, EMPTY),
	FIELD("WorkDir",           20, TEXT(stint.work_dir)),
};

/* Names from older releases. */
static const struct column other_names[] = {
	{ 0, "Name", "JobName", TEXT(stint.name), .width = 10 },
	FIELD("Reserved",          10, JOBS(own_ranked_duration, .rank = rank_wait)),
	FIELD("ResvCPU",           10, JOBS(own_ranked_duration, .rank = rank_cpu_wait)),
	FIELD("ResvCPURAW",        10, JOBS(own_rank, .rank = rank_cpu_wait)),
};

static const struct column live_only[] = {
	FIELD("Nodelist",          20, TEXT(stint.nodes)),
	FIELD("Pids",              20, .put = put_pids),
};
/* clang-format on */

static const struct column_table older_columns = { "job", other_names, ARRAY_SIZE(other_names) };
const struct column_table history_columns = { "job", columns, ARRAY_SIZE(columns), &older_columns };
const struct column_table live_columns = { "step", live_only, ARRAY_SIZE(live_only),
					   &history_columns };

int stint_columns_parse(struct sheet_of_stints *sheet, const char *format)
{
	SCOPED(strings) items = { 0 };
	int status = 0;

	must_succeed(strings_split(&items, format, ", "));
	for (size_t i = 0; i < items.count && status == 0; i++) {
		if (strcasecmp(items.items[i], "all") != 0) {
			status = ruled_parse(&sheet->ruled, sheet->columns, items.items[i]);
			continue;
		}
		ARRAY_FOREACH (column, columns)
			ruled_parse(&sheet->ruled, sheet->columns, column->name);
	}
	return status;
}

int stint_columns_list(void *settings, const struct option_row *row, const char *value)
{
	enum { PER_LINE = 4 };
	bool is_live = ((struct sheet_of_stints *)settings)->columns == &live_columns;
	struct buffer text = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(columns) + is_live; i++)
		buffer_printf(&text, "%s%-19s",
			      i % PER_LINE ? " " :
			      i		   ? "\n" :
					     "",
			      i < ARRAY_SIZE(columns) ? columns[i].name : "Pids");
	report_answer(&text);
}
