/* spur exec: runs one command in a running job, and so in its container if it has one. */
#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/step_lookup.h"
#include "srun/settings.h"

enum { EXIT_USAGE = 2 };

static const struct option_table table = {
	.operands = "JOB [--] COMMAND [ARG...]",
	.summary = "Run a command on a running job's first node, inside its container.",
	.stop_at_operand = true,
};

static int run_as_step(const struct step_lookup *job, char **command)
{
	AUTO_FREE char *job_id = MUST(text_format("--jobid=%u", job->id.job_id));
	char *options[] = { "srun",	  job_id,	"--overlap",
			    "--nodes=1",  "--ntasks=1", "--job-name=exec",
			    "--mpi=none", "--nodelist", job->first_node,
			    "--" };
	SCOPED_VEC(char *) argv = { 0 };

	ARRAY_FOREACH (option, options)
		VEC_MUST_ADD(&argv, *option);
	for (; *command; command++)
		VEC_MUST_ADD(&argv, *command);
	VEC_MUST_ADD(&argv, NULL);
	return srun_run((int)argv.count - 1, argv.items);
}

static int run_exec(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(step_lookup) job = { 0 };
	int first = options_parse(&table, argc, argv, NULL), code;

	if (first < 0)
		return EXIT_USAGE;

	char **command = argv + MIN(first + 1, argc);

	command += text_equal(*command, "--");
	if (!*command) {
		cli_error("name a job and a command");
		return EXIT_USAGE;
	}
	if ((code = step_look_up(&job, argv[first])) != 0)
		return -cli_error("job %s: %s", argv[first], slurm_strerror(code));
	if (job.id.step_id != NO_VAL)
		return -cli_error("name a job, and not the step %s", argv[first]);
	if (job.job_state != JOB_RUNNING)
		return -cli_error("job %u is not running: it is %s", job.id.job_id,
				  job_state_name(job.job_state));
	return run_as_step(&job, command);
}
DEFINE_COMMAND(exec, .summary = "run a command in a running job's container", .run = run_exec);
