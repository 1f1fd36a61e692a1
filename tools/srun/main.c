/* srun, and `spur run`: run a command as the tasks of a step. */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/allocation.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/job_environment.h"
#include "common/plugin_options.h"
#include "srun/settings.h"
#include "srun/streams.h"
#include "srun/vigil.h"

/* Making the step */

static void report_refusal(const struct settings *settings, uint32_t job_id)
{
	int code = spur_last_error().code;

	if (code == EINTR) {
		cli_note("Cancelled pending job step");
		return;
	}
	if (settings->job_id && (code == ESLURM_INVALID_JOB_ID || code == ESLURM_ALREADY_DONE)) {
		if (code == ESLURM_ALREADY_DONE)
			cli_error("Slurm job %u has expired", job_id);
		else
			cli_error("Unable to confirm allocation for job %u: %s", job_id,
				  slurm_strerror(code));
		cli_note("Check SLURM_JOB_ID environment variable. Expired or invalid job %u",
			 job_id);
		return;
	}
	cli_error("Unable to create step for job %u: %s", job_id, slurm_strerror(code));
	cli_explain();
}

static slurm_step_ctx_t *create_in_job(const struct settings *settings)
{
	const struct job_options *job = &settings->job;
	spur_step_options_t options = { settings->job_id, settings_step_flags(settings),
					.relative = settings->relative };
	slurm_step_ctx_t *step = spur_step_create(&job->desc, &options);
	int code = step ? 0 : spur_last_error().code;
	bool aloud = code == ESLURM_NODES_BUSY && !job->quiet;

	if ((code == ESLURM_NODES_BUSY || code == ESLURM_PROLOG_RUNNING) && job->immediate_s != 1) {
		if (aloud)
			cli_note("Job %u step creation temporarily disabled, retrying (%s)",
				 options.job_id, slurm_strerror(code));
		options.wait_s = job->immediate_s ?: INFINITE;
		step = spur_step_create(&job->desc, &options);
		if (step && aloud)
			cli_note("Step created for StepId=%u.%u", options.job_id,
				 spur_step_info(step)->step_id.step_id);
	}
	if (!step)
		report_refusal(settings, options.job_id);
	return step;
}

/* The job holds all that was asked for, so the step need only say how its tasks lie. */
static slurm_step_ctx_t *create_with_job(const struct settings *settings, slurm_step_id_t job_id)
{
	spur_step_options_t options = { job_id.job_id, settings_step_flags(settings),
					.wait_s = INFINITE, .ends_job = true };
	job_desc_msg_t desc = settings->job.desc;

	desc.time_limit = NO_VAL;
	desc.pn_min_memory = NO_VAL64;
	desc.exc_nodes = desc.tres_per_job = desc.tres_per_node = NULL;
	if ((desc.task_dist & SLURM_DIST_STATE_BASE) != SLURM_DIST_ARBITRARY)
		desc.req_nodes = NULL;
	if (settings->job.desc.tres_per_job || settings->job.desc.tres_per_node)
		desc.tres_per_task = NULL;

	slurm_step_ctx_t *step = spur_step_create(&desc, &options);

	if (!step) {
		report_refusal(settings, job_id.job_id);
		slurm_complete_job(&job_id, NO_VAL);
	}
	return step;
}

/* NULL has set the exit status. */
static slurm_step_ctx_t *create_step(struct settings *settings)
{
	/* In case srun is killed while the job waits. */
	settings->job.desc.bitflags |= SPUR_JOB_EXPECTS_STEP;

	resource_allocation_response_msg_t *allocation =
		settings->job_id ? NULL : allocation_obtain(&settings->job);

	if (!settings->job_id && !allocation)
		return NULL;
	vigil_catch_signals();

	slurm_step_ctx_t *step = allocation ? create_with_job(settings, allocation->step_id) :
					      create_in_job(settings);

	slurm_free_resource_allocation_response_msg(allocation);
	settings->job.exit_status = job_error_status();
	return step;
}

/* What happens here, around the step */

static const char *unless_none(const char *program)
{
	return text_is_empty(program) || strcasecmp(program, "none") == 0 ? NULL : program;
}

/* It is given the step's command as its arguments. As in Slurm, its failure stops nothing. */
static void run_hook(const struct settings *settings, const spur_step_info_t *info,
		     const char *program, const char *context)
{
	SCOPED(strings) environment = { 0 };
	SCOPED_VEC(char *) argv = { 0 };
	pid_t child;
	int status;

	if (!unless_none(program))
		return;
	for (char **variable = environ; *variable; variable++)
		must_succeed(strings_add(&environment, *variable));
	environment_set(&environment, "SLURM_SCRIPT_CONTEXT", context);
	environment_set(&environment, "SLURM_STEP_NODELIST", info->layout->node_list);
	VEC_MUST_ADD(&environment, MUST(text_format("SLURM_JOB_ID=%u", info->step_id.job_id)));
	VEC_MUST_ADD(&environment, MUST(text_format("SLURM_STEP_ID=%u", info->step_id.step_id)));
	environment_settle(&environment);
	VEC_MUST_ADD(&environment, NULL);
	VEC_MUST_ADD(&argv, (char *)program);
	for (int i = 0; i <= settings->command_length; i++)
		VEC_MUST_ADD(&argv, settings->command[i]);

	if ((status = posix_spawnp(&child, program, NULL, NULL, argv.items, environment.items)) !=
	    0)
		cli_error("cannot run %s: %s", program, strerror(status));
	else if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) > 0 && status != 0)
		cli_error("%s failed: status=%d:%d", program, WEXITSTATUS(status),
			  WTERMSIG(status));
}

static int open_program(const char *name)
{
	SCOPED(strings) folders = { 0 };

	must_succeed(strings_split(&folders, strchr(name, '/') ? NULL : getenv("PATH"), ":"));
	VEC_FOREACH (folder, &folders) {
		AUTO_FREE char *path = MUST(text_format("%s/%s", *folder, name));

		if (access(path, X_OK) == 0)
			return open(path, O_RDONLY | O_CLOEXEC);
	}
	return open(name, O_RDONLY | O_CLOEXEC);
}

/* A path that ends in a slash is a folder for the copy. */
static int broadcast_program(struct settings *settings, const spur_step_info_t *info)
{
	const char *path = text_or(settings->broadcast_path, "./");
	AUTO_CLOSE int fd = open_program(settings->command[0]);
	struct buffer copy = { 0 };

	if (*path != '/')
		buffer_printf(&copy, "%s/", settings->job.desc.work_dir);
	buffer_puts(&copy, text_after(path, "./") ?: path);
	if (path[strlen(path) - 1] == '/')
		buffer_printf(&copy, "slurm_bcast_%u.%u", info->step_id.job_id,
			      info->step_id.step_id);

	char *name = job_options_keep(&settings->job, buffer_take_text(&copy));

	allow_many_files();
	if (fd < 0)
		return cli_error("Can't open `%s`: %m", settings->command[0]);
	if (spur_broadcast_file(&info->step_id, NULL, fd, name,
				SPUR_BROADCAST_REPLACE | SPUR_BROADCAST_PRESERVE) < 0)
		return cli_error("%s", spur_last_error().text);
	settings->command[0] = name;
	return 0;
}

/* Launching */

/* For an srun that was called from inside a container, --chdir names a folder there. */
static void follow_chdir_inside(struct job_options *job, struct strings *environment)
{
	const char *inside = getenv("SLURM_CONTAINER_CWD");
	const char *folder = inside ? job_options_value(job, "chdir") : NULL;

	if (!folder)
		return;

	AUTO_FREE char *beneath = MUST(text_format("%s/%s", inside, folder));
	char *here = access(job->desc.work_dir, F_OK) < 0 ? getcwd(NULL, 0) : NULL;

	environment_set(environment, "SLURM_CONTAINER_CWD", *folder == '/' ? folder : beneath);
	if (here)
		job->desc.work_dir = job_options_keep(job, here);
}

static int gather_environment(struct settings *settings, struct strings *environment)
{
	if (job_environment_add_exported(&settings->job, environment) < 0 ||
	    job_environment_add_limits(&settings->job, environment) < 0)
		return -1;
	if (!settings->job_id)
		job_environment_add_submission(&settings->job, environment);
	if (settings->pty && getenv("TERM"))
		environment_set(environment, "TERM", getenv("TERM"));
	follow_chdir_inside(&settings->job, environment);
	environment_settle(environment);
	return 0;
}

/* They may change this process's environment, and so that of the tasks. */
static int consult_plugins(struct settings *settings, struct strings *environment,
			   const slurm_step_ctx_t *step)
{
	if (spur_spank_launch(step, settings->command) < 0)
		return cli_error("%s", spur_last_error().text);
	strings_clear(environment);
	return gather_environment(settings, environment);
}

static void describe_tasks(const struct settings *settings, const struct strings *environment,
			   slurm_step_launch_params_t *params)
{
	uint8_t open_mode = settings->job.desc.open_mode;

	slurm_step_launch_params_t_init(params);
	params->argc = settings->command_length;
	params->argv = settings->command;
	params->envc = environment->count;
	params->env = environment->items;
	params->cwd = settings->job.desc.work_dir;
	params->container = settings->job_id ? settings->job.desc.container : NULL;
	params->labelio = settings->label && !settings->pty;
	params->buffered_stdio = !settings->unbuffered;
	params->pty = settings->pty;
	params->multi_prog = settings->multi_prog;
	params->preserve_env = settings->preserve_env;
	params->mpi_plugin_name = (char *)settings->mpi;
	params->spank_job_env = spur_spank_job_env(&params->spank_job_env_size);
	params->task_prolog = (char *)unless_none(settings->task_prolog);
	params->task_epilog = (char *)unless_none(settings->task_epilog);
	params->cpu_bind_type = settings->cpu_binding.type;
	params->cpu_bind = settings->cpu_binding.list;
	params->mem_bind_type = settings->memory_binding.type;
	params->mem_bind = settings->memory_binding.list;
	params->open_mode = open_mode == NO_VAL8 ? 0 : open_mode;
}

static int launch(struct settings *settings, const struct strings *environment,
		  slurm_step_ctx_t *step)
{
	const spur_step_info_t *info = spur_step_info(step);
	slurm_step_launch_params_t params;
	struct vigil_rules rules = {
		.quiet = settings->job.quiet,
		.kill_on_bad_exit = settings->kill_on_bad_exit == NO_VAL ?
					    info->kill_on_bad_exit :
					    settings->kill_on_bad_exit,
		.wait_s = settings->wait_s == NO_VAL ? info->wait_time_s : settings->wait_s,
		.disable_status = settings->disable_status,
		.quit_on_interrupt = settings->quit_on_interrupt,
	};

	describe_tasks(settings, environment, &params);
	if (streams_arrange(settings, step, &params) < 0)
		return job_error_status();
	run_hook(settings, info, settings->prolog ?: info->prolog, "prolog_srun");
	if (settings->broadcast && broadcast_program(settings, info) < 0)
		return job_error_status();
	if (settings->job.verbosity)
		cli_note("launching StepId=%u.%u on %s, %u tasks", info->step_id.job_id,
			 info->step_id.step_id, info->layout->node_list, info->layout->task_cnt);

	int status = vigil_keep(step, &params, &rules);

	run_hook(settings, info, settings->epilog ?: info->epilog, "epilog_srun");
	return status;
}

int srun_run(int argc, char **argv)
{
	SCOPED(plugin_options) plugins = { 0 };
	SCOPED(settings) settings = { 0 };
	SCOPED(strings) environment = { 0 };
	slurm_step_ctx_t *step;

	if (plugin_options_open(&plugins, true) < 0)
		return job_error_status();
	if (settings_read(&settings, argc, argv) < 0)
		return settings.job.exit_status;
	if (settings.job.test_only)
		return submission_test(&settings.job);
	if (gather_environment(&settings, &environment) < 0 || !(step = create_step(&settings)))
		return settings.job.exit_status;

	int status = plugins.is_open && consult_plugins(&settings, &environment, step) < 0 ?
			     job_error_status() :
			     launch(&settings, &environment, step);

	spur_step_free(step);
	return status;
}

static int run_run(int argc, char **argv, const struct dialect *dialect)
{
	return srun_run(argc, argv);
}
DEFINE_COMMAND(run, .slurm_name = "srun", .summary = "run a command as parallel tasks",
	       .run = run_run);
