/* scontrol update JobId=... */
#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "base/users.h"
#include "common/cli.h"
#include "common/job_ids.h"
#include "common/mail_types.h"
#include "scontrol/form.h"
#include "scontrol/job_list.h"

struct job_update {
	job_desc_msg_t desc;
	char *ids;
	uint32_t user_id; /* narrows a selection by name; NO_VAL for everyone */
	int limit_sign;	  /* 1 or -1 if the time limit is a change to each job's own */
};

static bool read_user(const struct form_entry *entry)
{
	struct error err;

	return user_parse(entry->value, entry->member, &err) == 0;
}

static bool read_time_limit(const struct form_entry *entry)
{
	struct job_update *update = entry->member;
	char *text = entry->value;

	update->limit_sign = form_scan_sign(&text);
	if (!duration_parse_minutes(text, &update->desc.time_limit))
		return false;
	if (update->limit_sign)
		return update->desc.time_limit != INFINITE;
	if (update->desc.time_limit == 0)
		update->desc.time_limit = INFINITE;
	return true;
}

static bool read_nice(const struct form_entry *entry)
{
	char *text = entry->value;
	bool negative = form_scan_sign(&text) < 0;
	uint64_t amount;

	if (!text_to_number(text, NICE_OFFSET - 3, &amount))
		return false;
	*(uint32_t *)entry->member = negative ? NICE_OFFSET - amount : NICE_OFFSET + amount;
	return true;
}

/* "MIN" or "MIN-MAX". The first leaves *most alone. */
static bool parse_range(const char *text, uint32_t *least, uint32_t *most)
{
	const char *dash = strchrnul(text, '-');
	AUTO_FREE char *first = MUST(strndup(text, dash - text));
	uint64_t low, high;

	if (!form_parse_count(first, NO_VAL - 1, &low))
		return false;
	*least = low;
	if (!*dash)
		return true;
	if (!form_parse_count(dash + 1, NO_VAL - 1, &high) || high < low)
		return false;
	*most = high;
	return true;
}

static bool read_node_count(const struct form_entry *entry)
{
	job_desc_msg_t *desc = entry->member;

	if (!parse_range(entry->value, &desc->min_nodes, &desc->max_nodes))
		return false;
	if (!strchr(entry->value, '-'))
		desc->max_nodes = desc->min_nodes;
	return true;
}

static bool read_cpu_count(const struct form_entry *entry)
{
	job_desc_msg_t *desc = entry->member;

	return parse_range(entry->value, &desc->min_cpus, &desc->max_cpus);
}

static bool read_disk(const struct form_entry *entry)
{
	uint64_t megabytes;

	if (!text_to_megabytes(entry->value, &megabytes))
		return false;
	*(uint32_t *)entry->member = megabytes;
	return megabytes < NO_VAL;
}

static bool read_mail_types(const struct form_entry *entry)
{
	return mail_types_parse(entry->value, entry->member);
}

/* "gpu:2,nic" becomes "gres/gpu:2,gres/nic". */
static bool read_gres(const struct form_entry *entry)
{
	SCOPED(strings) items = { 0 };
	SCOPED(buffer) tres = { 0 };

	if (strcasecmp(entry->value, "none") != 0)
		must_succeed(strings_split(&items, entry->value, ","));
	VEC_FOREACH (item, &items)
		buffer_printf(&tres, "%sgres/%s", tres.size ? "," : "",
			      text_after(*item, "gres/")	 ?:
				      text_after(*item, "gres:") ?:
								   *item);
	*(char **)entry->member = form_keep(entry->form, strdup(buffer_text(&tres)));
	return true;
}

#define FORM_REQUEST struct job_update
static const struct form_key job_keys[] = {
	FORM_KEY("JobId", 3, ids),
	FORM_KEY("JobName", 4, desc.name),
	FORM_KEY("Name", 0, desc.name),
	FORM_AS("UserId", 0, user_id, read_user),

	FORM_KEY("Account", 0, desc.account),
	FORM_KEY("AdminComment", 0, desc.admin_comment),
	FORM_KEY("ArrayTaskThrottle", 0, desc.array_inx),
	FORM_KEY("Comment", 3, desc.comment),
	FORM_AS("Contiguous", 0, desc.contiguous, form_read_choice),
	FORM_KEY("CPUsPerTask", 0, desc.cpus_per_task),
	FORM_KEY("CpusPerTres", 0, desc.cpus_per_tres),
	FORM_KEY("Deadline", 0, desc.deadline),
	FORM_KEY("Dependency", 1, desc.dependency),
	FORM_KEY("EligibleTime", 0, desc.begin_time),
	FORM_KEY("EndTime", 0, desc.end_time),
	FORM_KEY("ExcNodeList", 0, desc.exc_nodes),
	FORM_KEY("Extra", 0, desc.extra),
	FORM_KEY("Features", 0, desc.features),
	FORM_AS("Gres", 0, desc.tres_per_node, read_gres),
	FORM_KEY("Licenses", 0, desc.licenses),
	FORM_AS("MailType", 0, desc.mail_type, read_mail_types),
	FORM_KEY("MailUser", 0, desc.mail_user),
	FORM_KEY("MemPerTres", 0, desc.mem_per_tres),
	FORM_KEY("MinCPUsNode", 0, desc.pn_min_cpus),
	FORM_AS("MinMemoryCPU", 0, desc.pn_min_memory, form_read_megabytes, .on = MEM_PER_CPU),
	FORM_AS("MinMemoryNode", 0, desc.pn_min_memory, form_read_megabytes),
	FORM_AS("MinTmpDiskNode", 0, desc.pn_min_tmp_disk, read_disk),
	FORM_AS("Nice", 0, desc.nice, read_nice, .bare = "100"),
	FORM_KEY("NodeList", 0, desc.req_nodes),
	FORM_AS("NumCPUs", 0, desc, read_cpu_count),
	FORM_AS("NumNodes", 0, desc, read_node_count),
	FORM_KEY("NumTasks", 0, desc.num_tasks),
	FORM_AS("OverSubscribe", 0, desc.shared, form_read_choice),
	FORM_KEY("Partition", 2, desc.partition),
	FORM_KEY("PartitionName", 0, desc.partition),
	FORM_KEY("Prefer", 0, desc.prefer),
	FORM_KEY("Priority", 0, desc.priority),
	FORM_KEY("QOS", 0, desc.qos),
	FORM_KEY("ReqCores", 0, desc.cores_per_socket),
	FORM_KEY("ReqNodeList", 0, desc.req_nodes),
	FORM_AS("ReqNodes", 0, desc, read_node_count),
	FORM_KEY("ReqProcs", 0, desc.num_tasks),
	FORM_KEY("ReqSockets", 0, desc.sockets_per_node),
	FORM_KEY("ReqThreads", 0, desc.threads_per_core),
	FORM_AS("Requeue", 0, desc.requeue, form_read_choice),
	FORM_KEY("ReservationName", 3, desc.reservation),
	FORM_AS("Shared", 0, desc.shared, form_read_choice),
	FORM_KEY("StartTime", 0, desc.begin_time),
	FORM_KEY("StdErr", 0, desc.std_err),
	FORM_KEY("StdIn", 0, desc.std_in),
	FORM_KEY("StdOut", 0, desc.std_out),
	FORM_KEY("TasksPerNode", 0, desc.ntasks_per_node),
	FORM_WHOLE("TimeLimit", 4, read_time_limit, .relative = true),
	FORM_AS("TimeMin", 0, desc.time_min, form_read_minutes),
	FORM_KEY("TresPerJob", 0, desc.tres_per_job),
	FORM_KEY("TresPerNode", 0, desc.tres_per_node),
	FORM_KEY("TresPerSocket", 0, desc.tres_per_socket),
	FORM_KEY("TresPerTask", 0, desc.tres_per_task),
	FORM_KEY("WCKey", 0, desc.wckey),
	FORM_KEY("WorkDir", 0, desc.work_dir),

	FORM_LACKING("BurstBuffer"),
	FORM_LACKING("ClusterFeatures"),
	FORM_LACKING("Clusters"),
	FORM_LACKING("CoreSpec"),
	FORM_LACKING("DelayBoot"),
	FORM_LACKING("MCSLabel"),
	FORM_LACKING("Reboot"),
	FORM_LACKING("ResetAccrueTime"),
	FORM_LACKING("SiteFactor"),
	FORM_LACKING("Switches"),
	FORM_LACKING("ThreadSpec"),
	FORM_LACKING("wait-for-switch"),
};
#undef FORM_REQUEST
const struct form scontrol_job_form = FORM_OF(job_keys);

/* Relative time limits */

/* Two lists in step. */
struct limits {
	struct strings ids;
	struct numbers minutes;
};

static void limits_clear(struct limits *limits)
{
	strings_clear(&limits->ids);
	numbers_clear(&limits->minutes);
}

static int add_limit(const spur_job_info_t *job, void *context)
{
	struct limits *limits = context;

	job_ids_add(&limits->ids, &job->slurm);
	must_succeed(numbers_add(&limits->minutes, job->slurm.time_limit));
	return 0;
}

static int shift_limit(const struct job_update *update, char *id, uint32_t present)
{
	job_desc_msg_t desc = update->desc;
	int64_t minutes = present + (int64_t)update->limit_sign * desc.time_limit;

	if (present >= NO_VAL)
		return cli_error("job %s has no time limit to add to or take from", id);
	if (minutes <= 0)
		return cli_error("TimeLimit decrement leaves job %s no time (%u >= %u)", id,
				 desc.time_limit, present);
	desc.time_limit = minutes < NO_VAL ? minutes : INFINITE;
	return job_apply(id, &(struct job_call){ job_call_update, .context = &desc });
}

/* The tasks of an array may have limits of their own. */
static int shift_limits(const struct job_update *update, const char *id)
{
	spur_job_filter_t filter = { .jobs = &id, .job_count = 1, .show_flags = SHOW_ALL };
	SCOPED(limits) limits = { 0 };
	int status = 0;

	if (spur_walk_jobs(&filter, add_limit, &limits) < 0)
		return job_report_failure(id);
	if (limits.ids.count == 0)
		return cli_complain("%s for job %s", slurm_strerror(ESLURM_INVALID_JOB_ID), id);
	for (uint32_t i = 0; i < limits.ids.count; i++)
		if (shift_limit(update, limits.ids.items[i], limits.minutes.items[i]) < 0)
			status = -1;
	return status;
}

/* Choosing the jobs */

static int find_by_name(struct strings *ids, const char *name, uint32_t user_id)
{
	spur_job_filter_t filter = {
		.names = name,
		.user_ids = &user_id,
		.user_count = user_id != NO_VAL,
		.states = (uint32_t[]){ JOB_PENDING, JOB_RUNNING, JOB_SUSPENDED },
		.state_count = 3,
	};

	if (job_list_find(ids, filter) < 0)
		return scontrol_fail("slurm_load_jobs error");
	return ids->count ? 0 : cli_error("No jobs with name '%s'", name);
}

int scontrol_update_jobs(struct session *session, struct words words)
{
	SCOPED(form) form = scontrol_job_form;
	SCOPED(strings) ids = { 0 };
	struct job_update update = { .user_id = NO_VAL };
	struct job_call call = { job_call_update, .context = &update.desc };
	int status = 0;

	slurm_init_job_desc_msg(&update.desc);
	if (form_fill(&form, words, &update) < 0)
		return -1;
	if (update.ids && update.user_id != NO_VAL)
		return cli_error("UserId selects jobs with JobName, and cannot be changed");
	if (words.count == (update.user_id == NO_VAL ? 1 : 2))
		return cli_complain("No changes specified");

	if (update.ids)
		bracketed_list_split(&ids, update.ids);
	else if (find_by_name(&ids, TAKE(update.desc.name), update.user_id) < 0)
		return -1;
	VEC_FOREACH (id, &ids)
		if ((update.limit_sign ? shift_limits(&update, *id) : job_apply(*id, &call)) < 0)
			status = -1;
	return status;
}
