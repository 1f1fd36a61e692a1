#include "sbatch/request.h"

#include <strings.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/job_options_values.h"
#include "sbatch/script_options.h"

#define OWN(function, member) .apply = (function), .offset = offsetof(struct request, member)

static const struct option_row rows[] = {
	{ "wrap", 0, "COMMAND", "run this shell command, and no script",
	  OWN(option_set_text, wrap) },
	{ "array", 'a', "INDEXES", "submit an array, such as 0-99%10",
	  OWN(option_set_text, job.desc.array_inx), .variable = "ARRAY_INX" },
	{ "parsable", .help = "print only the job's id", OWN(option_set_flag, parsable) },
	{ "wait", 'W', NULL, "wait for the job, and exit with its status",
	  OWN(option_set_flag, wait), .variable = "WAIT" },
	{ "requeue", .help = "let the job be started again", JOB_OPTION_SETS(desc.requeue, 1),
	  .variable = "REQUEUE" },
	{ "no-requeue", .help = "never start the job again", JOB_OPTION_SETS(desc.requeue, 0),
	  .variable = "NO_REQUEUE" },
	{ "kill-on-invalid-dep", 0, "yes|no", "cancel the job if its dependency cannot be met",
	  JOB_OPTION_ONE_OF(desc.bitflags, { "yes", KILL_INV_DEP, NO_KILL_INV_DEP },
			    { "no", NO_KILL_INV_DEP, KILL_INV_DEP }) },
	{ "export-file", 0, "FILE|FD", "add NAME=VALUE pairs that end in NUL",
	  OWN(option_set_text, export_file) },
	{ "get-user-env", 0, "[IGNORED]", "add the variables of a login on the node",
	  OWN(option_set_flag, login_environment), .variable = "GET_USER_ENV" },
	{ "ignore-pbs", .help = "skip #PBS and #BSUB lines", OWN(option_set_flag, ignore_pbs),
	  .variable = "IGNORE_PBS" },
	{ "batch", 0, "FEATURES", .apply = job_option_refuse, .variable = "BATCH",
	  .data = "the script runs on the job's first node" },
};

static const struct option_variable variables[] = {
	{ "SLURM_CLUSTERS", "clusters" },  { "SLURM_HINT", "hint" },
	{ "SBATCH_JOB_NAME", "job-name" }, { "SBATCH_EXPORT", "export" },
	{ "SBATCH_INPUT", "input" },	   { "SBATCH_OUTPUT", "output" },
	{ "SBATCH_ERROR", "error" },
};

static const struct job_command command = {
	.table = { rows, ARRAY_SIZE(rows), .command = FOR_SBATCH, .operands = "[SCRIPT [ARG...]]",
		   .summary = "Queue a script, which is standard input unless a file is named.",
		   .more_help =
			   "An option may also stand on a #SBATCH line at the top of the script.\n",
		   .variable_prefix = "SBATCH_" },
	variables,
	ARRAY_SIZE(variables),
};

void request_clear(struct request *request)
{
	job_options_clear(&request->job);
	script_clear(&request->script);
	strings_clear(&request->environment);
	vec_release(&request->arguments);
}

/* The environment, and then the command line, which beats it. */
static int read_invocation(struct request *request, int argc, char **argv)
{
	if (job_options_read_environment(&request->job) < 0)
		return -1;
	return job_options_read_words(&request->job, FROM_COMMAND_LINE, argc, argv);
}

static int load_script(struct request *request, const struct request *invocation, char **operands)
{
	if (text_equal(operands[0], ":"))
		return job_options_fail(&request->job, "heterogeneous jobs are not supported");
	if (invocation->wrap && operands[0])
		return job_options_fail(&request->job,
					"Script arguments not permitted with --wrap option");
	if (invocation->wrap) {
		script_wrap(&request->script, invocation->wrap);
		return 0;
	}
	if (script_read(&request->script, operands[0], invocation->job.desc.work_dir) < 0) {
		request->job.exit_status = job_error_status();
		return -1;
	}
	for (char **operand = operands; *operand; operand++)
		VEC_MUST_ADD(&request->arguments,
			     operand == operands ? request->script.path : *operand);
	return 0;
}

/* The script is the weakest source, but only the stronger ones can say where it is. */
static int read_script(struct request *request, int argc, char **argv)
{
	SCOPED(request) invocation = { 0 };

	job_options_init(&invocation.job, &command);

	/* The words first, so that --help works whatever the environment holds. */
	int first = job_options_read_words(&invocation.job, FROM_COMMAND_LINE, argc, argv);

	if (first < 0 || job_options_read_environment(&invocation.job) < 0) {
		request->job.exit_status = invocation.job.exit_status;
		return -1;
	}
	request->job.quiet = invocation.job.quiet;
	if (load_script(request, &invocation, argv + first) < 0 ||
	    script_options_read(&request->job, &request->script) < 0)
		return -1;
	if (request->wrap)
		return job_options_fail(&request->job, "--wrap cannot be a directive");
	if (invocation.ignore_pbs || request->ignore_pbs)
		return 0;
	return script_options_read_foreign(&request->job, &request->script);
}

static void describe_script(struct request *request)
{
	job_desc_msg_t *desc = &request->job.desc;
	char **const files[] = { &desc->std_in, &desc->std_out, &desc->std_err };
	const char *path = request->script.path;

	desc->script = request->script.text.data;
	desc->argv = request->arguments.items;
	desc->argc = request->arguments.count;
	if (text_is_empty(desc->name))
		desc->name = path ? basename(path) : request->wrap ? "wrap" : "sbatch";
	ARRAY_FOREACH (file, files)
		if (**file && strcasecmp(**file, "none") == 0)
			**file = "/dev/null";
}

int request_read(struct request *request, int argc, char **argv)
{
	job_options_init(&request->job, &command);
	job_options_note_command_line(&request->job, argc, argv);
	if (read_script(request, argc, argv) < 0 || read_invocation(request, argc, argv) < 0 ||
	    job_options_finish(&request->job) < 0)
		return -1;
	describe_script(request);
	return request_build_environment(request);
}
