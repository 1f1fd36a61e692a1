/* sattach joins the streams of a step. `spur attach` opens a terminal in a job, or shows its
 * output. */
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/options.h"
#include "common/step_lookup.h"
#include "sattach/follow_file.h"
#include "srun/settings.h"
#include "srun/vigil.h"

struct attach_settings {
	uint32_t input_task, output_task, error_task;
	bool label, layout, quiet, pty, output_only;
	const char *stream;
	int verbosity;
};

static int set_task(void *settings, const struct option_row *row, const char *value)
{
	uint64_t task;

	if (!text_to_number(value, MAX_VAL, &task))
		return cli_error("--%s takes a task's rank, and not \"%s\"", row->name, value);
	*(uint32_t *)option_member(settings, row) = task;
	return 0;
}

#define SETS(apply_, member) .apply = (apply_), .offset = offsetof(struct attach_settings, member)
static const struct option_row rows[] = {
	{ "input-filter", 0, "RANK", "send input to this task alone", SETS(set_task, input_task) },
	{ "output-filter", 0, "RANK", "show this task's output alone",
	  SETS(set_task, output_task) },
	{ "error-filter", 0, "RANK", "show this task's errors alone", SETS(set_task, error_task) },
	{ "label", 'l', NULL, "put the task's rank before each line",
	  SETS(option_set_flag, label) },
	{ "layout", .help = "print which tasks run where, and exit",
	  SETS(option_set_flag, layout) },
	{ "pty", .help = "send input to the first task, whose terminal it is",
	  SETS(option_set_flag, pty) },
	{ "output-only", .help = "show the job's output, and send nothing",
	  SETS(option_set_flag, output_only) },
	{ "output", 0, "stdout|stderr", "the stream that --output-only shows",
	  SETS(option_set_text, stream) },
	{ "quiet", 'Q', NULL, "print only errors", SETS(option_set_flag, quiet) },
	{ "verbose", 'v', NULL, NULL, SETS(option_count, verbosity) },
};

static const struct option_table table = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.operands = "JOB[.STEP]",
	.summary = "As sattach, join a step's streams. As `spur attach`, open a terminal in a job.",
};

static int refuse_step(int code)
{
	cli_error("Could not get job step info: %s", slurm_strerror(code));
	return EXIT_FAILURE;
}

static void print_layout(const spur_step_info_t *info)
{
	const slurm_step_layout_t *layout = info->layout;
	SCOPED(buffer) out = { 0 };

	buffer_printf(&out, "Job step layout:\n\t%u tasks, %u nodes (%s)\n\n", layout->task_cnt,
		      layout->node_cnt, layout->node_list);
	for (uint32_t node = 0; node < layout->node_cnt; node++) {
		buffer_printf(&out, "\tNode %u (%s), %u task(s): ", node, info->nodes[node],
			      layout->tasks[node]);
		for (uint32_t i = 0; i < layout->tasks[node]; i++)
			buffer_printf(&out, "%u ", layout->tids[node][i]);
		buffer_putc(&out, '\n');
	}
	cli_print(&out);
}

static int join_streams(slurm_step_ctx_t *step, const struct attach_settings *settings)
{
	const uint32_t filters[] = { settings->input_task, settings->output_task,
				     settings->error_task };
	slurm_step_launch_params_t params;
	slurm_step_io_fds_t *fds = &params.local_fds;

	ARRAY_FOREACH (rank, filters)
		if (*rank != INFINITE && *rank >= spur_step_info(step)->layout->task_cnt)
			return -cli_error("the step has no task %u", *rank);
	slurm_step_launch_params_t_init(&params);
	params.labelio = settings->label;
	params.pty = settings->pty;
	fds->input.taskid = settings->input_task;
	fds->out.taskid = settings->output_task;
	fds->err.taskid = settings->error_task;
	if (settings->output_only) {
		bool errors = text_equal(settings->stream, "stderr");

		fds->input.fd = -1;
		fds->out.fd = errors ? -1 : STDOUT_FILENO;
		fds->err.fd = errors ? STDOUT_FILENO : -1;
	}
	vigil_catch_signals();
	return vigil_keep(step, &params,
			  &(struct vigil_rules){ settings->quiet, .onlooker = true });
}

static int attach_to_step(slurm_step_id_t id, const struct attach_settings *settings)
{
	slurm_step_ctx_t *step = spur_step_find(&id);
	int status = 0;

	if (!step) {
		status = refuse_step(spur_last_error().code);
		cli_explain();
	} else if (settings->layout) {
		print_layout(spur_step_info(step));
	} else {
		status = join_streams(step, settings);
	}
	spur_step_free(step);
	return status;
}

/* A job with no script has only the output of its steps. */
static int show_output(const struct step_lookup *job, const struct attach_settings *settings)
{
	const char *path = text_equal(settings->stream, "stderr") ? job->errors : job->output;
	slurm_step_id_t id = job->id;

	if (job->is_batch && path)
		return -follow_file(path, id.job_id);
	id.step_id = id.step_id == NO_VAL ? 0 : id.step_id;
	return attach_to_step(id, settings);
}

static int open_terminal(const struct step_lookup *job)
{
	AUTO_FREE char *job_id = MUST(text_format("--jobid=%u", job->id.job_id));
	/* An image need not have the user's own. */
	char *shell = (char *)text_or(job->has_container ? NULL : getenv("SHELL"), "/bin/sh");
	char *argv[] = { "srun",       job_id,
			 "--overlap",  "--nodes=1",
			 "--ntasks=1", "--job-name=attach",
			 "--nodelist", job->first_node,
			 "--pty",      shell,
			 NULL };

	return srun_run(ARRAY_SIZE(argv) - 1, argv);
}

static int check_settings(const struct attach_settings *settings, int operands)
{
	if (operands != 1)
		return cli_error("name one job or step, such as 12.0");
	if (settings->stream && !text_equal(settings->stream, "stdout") &&
	    !text_equal(settings->stream, "stderr"))
		return cli_error("--output takes stdout or stderr, and not \"%s\"",
				 settings->stream);
	if (settings->stream && !settings->output_only)
		return cli_error("--output needs --output-only");
	return 0;
}

static int run_attach(int argc, char **argv, const struct dialect *dialect)
{
	struct attach_settings settings = { INFINITE, INFINITE, INFINITE };
	SCOPED(step_lookup) job = { 0 };
	int first = options_parse(&table, argc, argv, &settings), code;

	if (first < 0 || check_settings(&settings, argc - first) < 0)
		return EXIT_FAILURE;
	if ((code = step_look_up(&job, argv[first])) != 0)
		return refuse_step(code);
	if (settings.layout || (!dialect->attach_opens_terminal && !settings.output_only)) {
		if (job.id.step_id == NO_VAL)
			return -cli_error(
				"name a step, such as %s.0; `spur attach %s` opens a terminal in the job",
				argv[first], argv[first]);
		return attach_to_step(job.id, &settings);
	}
	if (job.job_state != JOB_RUNNING)
		return -cli_error("job %u is not running: it is %s", job.id.job_id,
				  job_state_name(job.job_state));
	return settings.output_only ? show_output(&job, &settings) : open_terminal(&job);
}
DEFINE_COMMAND(attach, .slurm_name = "sattach", .summary = "open a terminal in a running job",
	       .run = run_attach);
