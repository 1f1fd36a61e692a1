#include "srun/settings.h"

#include <stdio.h>

#include "base/cleanup.h"
#include "base/hostlist.h"
#include "base/names.h"
#include "base/text.h"
#include "common/cli.h"

/* With no value, it is 1. */
static int set_number(void *settings, const struct option_row *row, const char *value)
{
	uint64_t number = 1;

	if (!text_is_empty(value) && !text_to_number(value, MAX_VAL, &number))
		return job_option_invalid(row);
	*(uint32_t *)option_member(settings, row) = number;
	return 0;
}

static int set_broadcast(void *context, const struct option_row *row, const char *value)
{
	struct settings *settings = context;

	settings->broadcast = true;
	settings->broadcast_path = value;
	return 0;
}

static void add_mpi_name(const spur_plugin_info_t *plugin, void *names)
{
	const char *name = text_after(plugin->type, "mpi/");

	if (name)
		must_succeed(strings_add(names, name));
}

static int set_mpi(void *context, const struct option_row *row, const char *value)
{
	struct settings *settings = context;
	SCOPED(strings) names = { 0 };

	settings->mpi = mpi_name_of(value);
	must_succeed(strings_split(&names, "none,pmi2", ","));
	if (!strings_contain(&names, text_or(settings->mpi, "")) &&
	    spur_walk_plugins(0, add_mpi_name, &names) < 0)
		return job_options_fail(&settings->job, "%s", spur_last_error().text);
	if (text_equal(value, "list")) {
		puts("MPI plugin types are...");
		VEC_FOREACH (name, &names)
			printf("\t%s\n", *name);
		exit(cli_finish(0));
	}
	if (settings->mpi && strings_contain(&names, settings->mpi))
		return 0;
	return job_options_fail(&settings->job,
				"Invalid MPI type '%s', --mpi=list for acceptable types", value);
}

/* clang-format off */
#define AT(function, member) .apply = (function), .offset = offsetof(struct settings, member)
#define FLAG(member) AT(option_set_flag, member)
#define TEXT(member) AT(option_set_text, member)
#define REFUSED(why) .apply = job_option_refuse, .data = (why)

static const struct option_row rows[] = {
	{ "jobid", 0, "ID", "run in this job, and make none", AT(set_number, job_id) },
	{ "exact", .help = "take only the CPUs that the tasks need", FLAG(exact), .variable = "EXACT" },
	{ "overlap", .help = "share everything with other steps", FLAG(overlap), .variable = "OVERLAP" },
	{ "external-launcher", .help = "overlap, for a program that starts tasks itself",
	  FLAG(external_launcher) },
	{ "relative", 'r', "N", "pass over the job's first N nodes", AT(set_number, relative) },
	{ "cpu-bind", 0, "TYPE", "bind each task to CPUs; \"help\" lists the types",
	  TEXT(cpu_bind), .variable = "CPU_BIND" },
	{ "cpu_bind", 0, "TYPE", NULL, TEXT(cpu_bind) },

	{ "label", 'l', NULL, "put the task's rank before each line", FLAG(label), .variable = "LABELIO" },
	{ "unbuffered", 'u', NULL, "pass output on as it is written",
	  FLAG(unbuffered), .variable = "UNBUFFEREDIO" },
	{ "pty", .help = "give the first task a terminal", FLAG(pty) },
	{ "multi-prog", .help = "the command is a file that gives each rank its own", FLAG(multi_prog) },
	{ "mpi", 0, "TYPE", "serve pmix, pmi2 (and PMI-1) or none",
	  .apply = set_mpi, .variable = "MPI_TYPE" },
	{ "preserve-env", 'E', NULL, "keep SLURM_NNODES and SLURM_NTASKS as they are", FLAG(preserve_env) },
	{ "bcast", 0, "[PATH]", "copy the program to the nodes first",
	  .apply = set_broadcast, .variable = "BCAST" },
	{ "prolog", 0, "PROGRAM", "run this here before the step", TEXT(prolog), .variable = "PROLOG" },
	{ "epilog", 0, "PROGRAM", "run this here after the step", TEXT(epilog), .variable = "EPILOG" },
	{ "task-prolog", 0, "PROGRAM", "run this before each task",
	  TEXT(task_prolog), .variable = "TASK_PROLOG" },
	{ "task-epilog", 0, "PROGRAM", "run this after each task",
	  TEXT(task_epilog), .variable = "TASK_EPILOG" },

	{ "kill-on-bad-exit", 'K', "[0|1]", "end every task if one fails",
	  AT(set_number, kill_on_bad_exit), .variable = "KILL_BAD_EXIT" },
	{ "wait", 'W', "SECONDS", "end every task this long after the first has",
	  AT(set_number, wait_s), .variable = "WAIT" },
	{ "disable-status", 'X', NULL, "pass Ctrl-C on to the tasks at once",
	  FLAG(disable_status), .variable = "DISABLE_STATUS" },
	{ "quit-on-interrupt", .help = "end the step at the first Ctrl-C", FLAG(quit_on_interrupt) },

	/* These only tune Slurm's way of launching. */
	{ "compress", 0, "[TYPE]", .apply = option_ignore },
	{ "msg-timeout", 0, "SECONDS", .apply = option_ignore },
	{ "slurmd-debug", 0, "LEVEL", .apply = option_ignore },
	{ "threads", 'T', "N", .apply = option_ignore },

	{ "accel-bind", 0, "OPTIONS", REFUSED("Spur binds no task to a device by distance") },
	{ "bcast-exclude", 0, "PATHS", REFUSED("Spur sends no libraries") },
	{ "het-group", 0, "GROUPS", REFUSED("Spur has no heterogeneous jobs") },
	{ "no-allocate", 'Z', REFUSED("every step needs a job") },
	{ "send-libs", 0, "[yes|no]", REFUSED("Spur sends no libraries") },
	{ "wait-for-children", REFUSED("what a task leaves behind ends with the step") },
};
/* clang-format on */

static const struct option_variable variables[] = {
	{ "SLURM_JOBID", "jobid" },
	{ "SLURM_JOB_ID", "jobid" },
	{ "SLURM_JOB_NAME", "job-name" },
	{ "SLURM_NNODES", "nodes" },
	{ "SLURM_JOB_NUM_NODES", "nodes" },
	{ "SLURM_NPROCS", "ntasks" },
	{ "SLURM_NTASKS", "ntasks" },
	{ "SLURM_NTASKS_PER_NODE", "ntasks-per-node" },
	{ "SLURM_CPUS_PER_TASK", "cpus-per-task" },
	{ "SRUN_CPUS_PER_TASK", "cpus-per-task" },
	{ "SLURM_DEPENDENCY", "dependency" },
	{ "SLURM_EXPORT_ENV", "export" },
	{ "SRUN_EXPORT_ENV", "export" },
	{ "SLURM_REMOTE_CWD", "chdir" },
	{ "SLURM_WORKING_DIR", "chdir" },
	{ "SLURM_STDINMODE", "input" },
	{ "SLURM_STDOUTMODE", "output" },
	{ "SLURM_STDERRMODE", "error" },
	{ "SRUN_INPUT", "input" },
	{ "SRUN_OUTPUT", "output" },
	{ "SRUN_ERROR", "error" },
};

static const struct job_command command = {
	.table = { rows, ARRAY_SIZE(rows), .command = FOR_SRUN, .operands = "COMMAND [ARG...]",
		   .summary =
			   "Run a command as parallel tasks: in the present job, or in a new one.",
		   .variable_prefix = "SLURM_" },
	variables,
	ARRAY_SIZE(variables),
};

static bool is_inherited(const struct settings *settings, const char *option)
{
	return job_options_source(&settings->job, option) == FROM_ENVIRONMENT;
}

static bool is_typed(const struct settings *settings, const char *option)
{
	return job_options_source(&settings->job, option) == FROM_COMMAND_LINE;
}

/* A step in a job. The variables that describe the job are defaults, which yield to the options. */

static void forget_shape(struct settings *settings)
{
	job_desc_msg_t *desc = &settings->job.desc;

	if (is_inherited(settings, "nodes"))
		desc->min_nodes = desc->max_nodes = NO_VAL;
	if (is_inherited(settings, "ntasks"))
		desc->num_tasks = NO_VAL;
	if (is_inherited(settings, "ntasks-per-node"))
		desc->ntasks_per_node = NO_VAL16;
	if (is_inherited(settings, "cpus-per-task"))
		desc->cpus_per_task = NO_VAL16;
}

static void reconcile_counts(struct settings *settings)
{
	job_desc_msg_t *desc = &settings->job.desc;
	bool per_node = desc->ntasks_per_node != NO_VAL16;

	if (is_inherited(settings, "ntasks") && per_node &&
	    (is_typed(settings, "ntasks-per-node") || is_typed(settings, "nodes")))
		desc->num_tasks = NO_VAL;
	if (is_inherited(settings, "ntasks-per-node") && desc->num_tasks != NO_VAL &&
	    desc->num_tasks > (uint64_t)desc->ntasks_per_node * desc->max_nodes)
		desc->ntasks_per_node = NO_VAL16;
	if (!is_inherited(settings, "nodes"))
		return;
	if (desc->exc_nodes || settings->relative)
		desc->min_nodes = desc->max_nodes = NO_VAL;
	else if (desc->num_tasks != NO_VAL)
		desc->min_nodes = NO_VAL;
}

/* Taken for the step, all of the job's memory or GPUs would keep every other step waiting. */
static void share_what_is_inherited(struct settings *settings)
{
	struct job_options *job = &settings->job;
	bool own_devices = is_typed(settings, "gres") || is_typed(settings, "gpus") ||
			   is_typed(settings, "gpus-per-node") || settings->external_launcher;

	if (is_inherited(settings, "gres"))
		job->gres = NULL;
	if (is_inherited(settings, "gpus"))
		job->gpus = NULL;
	if (is_inherited(settings, "gpus-per-node"))
		job->gpus_per_node = NULL;
	if (own_devices && is_inherited(settings, "gpus-per-task"))
		job->gpus_per_task = NULL;
	if (own_devices && is_inherited(settings, "tres-per-task"))
		job->tres_per_task = "";
	if (is_inherited(settings, "job-name"))
		job->desc.name = NULL;
}

/* For a container, -w names all of the step's nodes, and not only those that it must have. */
static int keep_to_named_nodes(struct settings *settings)
{
	struct job_options *job = &settings->job;
	bool in_container = job->container.image || job->container.name ||
			    getenv("SLURM_CONTAINER_CWD");
	struct error ignored;

	if (!in_container || !is_typed(settings, "nodelist") || !is_inherited(settings, "nodes") ||
	    strchr(job->desc.req_nodes, '/') || is_typed(settings, "distribution"))
		return 0;

	AUTO(hostlist) hosts = hostlist_parse(job->desc.req_nodes, &ignored);

	if (!hosts)
		return 0;
	return job_options_set(job, FROM_COMMAND_LINE, "nodes",
			       job_options_keep(job, text_format("%zu", hostlist_count(hosts))));
}

static int adapt_to_job(struct settings *settings)
{
	static const char *const for_jobs_only[] = { "cpus-per-gpu", "gpus-per-socket",
						     "mem-per-gpu", "ntasks-per-gpu",
						     "ntasks-per-socket" };
	uint64_t present = 0;

	settings->job.is_step = true;
	ARRAY_FOREACH (option, for_jobs_only)
		if (is_typed(settings, *option))
			return job_options_fail(
				&settings->job,
				"--%s is not supported for a step of an existing job", *option);
	text_to_number(text_or(getenv("SLURM_JOB_ID"), ""), MAX_VAL, &present);
	if (present && present != settings->job_id)
		forget_shape(settings);
	else if (keep_to_named_nodes(settings) < 0)
		return -1;
	reconcile_counts(settings);
	share_what_is_inherited(settings);
	return 0;
}

/* Binding */

/* Whether a list such as "verbose,none" asks for no binding. */
static bool binds_nothing(const char *method)
{
	SCOPED(strings) words = { 0 };

	must_succeed(strings_split(&words, method, ","));
	VEC_FOREACH (word, &words)
		if (!text_list_has("q,quiet,v,verbose,no,none", *word))
			return false;
	return true;
}

static int check_binding(struct settings *settings)
{
	struct job_options *job = &settings->job;

	if (!binds_nothing(job->gpu_bind) || !text_is_empty(job->tres_bind))
		return job_options_fail(
			job,
			"--gpu-bind and --tres-bind are not supported: --gpus-per-task gives each task GPUs of its own");
	if (binding_read_cpus(&settings->cpu_binding, job, settings->cpu_bind) < 0 ||
	    binding_read_memory(&settings->memory_binding, job, job->mem_bind) < 0)
		return -1;
	binding_warn_if_unsupported(&settings->cpu_binding, &settings->memory_binding);
	return 0;
}

uint32_t settings_step_flags(const struct settings *settings)
{
	const job_desc_msg_t *desc = &settings->job.desc;
	bool exact = settings->exact || desc->cpus_per_task != NO_VAL16 ||
		     (settings->job_id && desc->shared == JOB_SHARED_NONE);

	return (exact ? 0 : SSF_WHOLE) | (settings->overlap ? SSF_OVERLAP_FORCE : SSF_EXCLUSIVE) |
	       (settings->external_launcher ? SSF_EXT_LAUNCHER : 0) |
	       (desc->overcommit == 1 ? SSF_OVERCOMMIT : 0) |
	       (desc->kill_on_node_fail == 0 ? SSF_NO_KILL : 0) |
	       (settings->job.gpu_bind ? SSF_GRES_ALLOW_TASK_SHARING : 0);
}

/* The whole */

static int check_combination(struct settings *settings)
{
	struct job_options *job = &settings->job;

	if (settings->overlap && is_typed(settings, "exclusive") && settings->job_id)
		return job_options_fail(job, "--exclusive and --overlap are mutually exclusive");
	if (settings->pty && (settings->input || settings->output || settings->errors))
		return job_options_fail(
			job, "--pty cannot be combined with --input, --output or --error");
	if (settings->broadcast && settings->multi_prog)
		return job_options_fail(job, "--bcast cannot be combined with --multi-prog");
	if (settings->relative && !settings->job_id)
		return job_options_fail(job,
					"--relative option invalid for job allocation request");
	for (int i = 0; i < settings->command_length; i++)
		if (text_equal(settings->command[i], ":"))
			return job_options_fail(job, "heterogeneous jobs are not supported");
	return 0;
}

static int settle_folder(struct job_options *job)
{
	const char *folder = job->desc.work_dir;

	if (folder && *folder == '/')
		return 0;

	AUTO_FREE char *here = getcwd(NULL, 0);

	if (!here)
		return job_options_fail(job, "cannot find the working directory: %m");
	job->desc.work_dir =
		job_options_keep(job, folder ? text_format("%s/%s", here, folder) : TAKE(here));
	return 0;
}

int settings_read(struct settings *settings, int argc, char **argv)
{
	struct job_options *job = &settings->job;

	job_options_init(job, &command);
	settings->kill_on_bad_exit = settings->wait_s = NO_VAL;
	job_options_note_command_line(job, argc, argv);

	int first = job_options_read_environment(job) < 0 ?
			    -1 :
			    job_options_read_words(job, FROM_COMMAND_LINE, argc, argv);

	if (first < 0 || (settings->job_id && adapt_to_job(settings) < 0) ||
	    job_options_finish(job) < 0 || check_binding(settings) < 0)
		return -1;
	settings->command = argv + first;
	settings->command_length = argc - first;
	if (first == argc && !job->test_only) {
		cli_note("fatal: No command given to execute.");
		job->exit_status = 1;
		return -1;
	}
	if (text_is_empty(job->desc.name))
		job->desc.name = basename(argv[first] ?: "srun");
	if (settings->job_id && !is_typed(settings, "mem") && !is_typed(settings, "mem-per-cpu"))
		job->desc.pn_min_memory = NO_VAL64;
	if (settings->job_id && is_typed(settings, "gres") && !job->desc.tres_per_node)
		job->desc.tres_per_node = "none";
	settings->input = TAKE(job->desc.std_in);
	settings->output = TAKE(job->desc.std_out);
	settings->errors = TAKE(job->desc.std_err);
	return check_combination(settings) < 0 ? -1 : settle_folder(job);
}

void settings_clear(struct settings *settings)
{
	job_options_clear(&settings->job);
}
