/* salloc, and `spur alloc`: hold an allocation while a command runs here. */
#include <signal.h>
#include <slurm/spur.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/users.h"
#include "common/allocation.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/job_environment.h"
#include "common/plugin_options.h"
#include "salloc/session.h"

/* Unless told, the bell rings after a wait this long. */
enum { BELL_AFTER_S = 10 };

struct settings {
	struct job_options job; /* first, as job_options.h requires */
	bool no_shell, bell, no_bell;
	int kill_signal;
};

static void settings_clear(struct settings *settings)
{
	job_options_clear(&settings->job);
}

static int set_kill_signal(void *context, const struct option_row *row, const char *value)
{
	struct settings *settings = context;

	settings->kill_signal = isatty(STDIN_FILENO) ? SIGHUP : SIGTERM;
	if (!text_is_empty(value) && !signal_parse(value, &settings->kill_signal))
		return job_option_invalid(row);
	return 0;
}

#define FLAG(member) .apply = option_set_flag, .offset = offsetof(struct settings, member)
static const struct option_row rows[] = {
	{ "no-shell", .help = "run nothing, and leave the job for srun --jobid", FLAG(no_shell) },
	{ "kill-command", 'K', "[SIGNAL]", "signal the command if the job ends first",
	  .apply = set_kill_signal, .variable = "KILL_CMD" },
	{ "bell", .help = "ring when the job starts", FLAG(bell), .variable = "BELL" },
	{ "no-bell", .help = "do not ring, even after a long wait", FLAG(no_bell),
	  .variable = "NO_BELL" },
};

static const struct option_variable variables[] = {
	{ "SLURM_CLUSTERS", "clusters" },
	{ "SLURM_HINT", "hint" },
};

static const struct job_command command = {
	.table = { rows, ARRAY_SIZE(rows), .command = FOR_SALLOC, .operands = "[COMMAND [ARG...]]",
		   .summary = "Hold an allocation while a command, or your shell, runs here.",
		   .variable_prefix = "SALLOC_" },
	variables,
	ARRAY_SIZE(variables),
};

/* Returns the place of the command in argv. */
static int read_settings(struct settings *settings, int argc, char **argv)
{
	struct job_options *job = &settings->job;

	job_options_init(job, &command);
	job_options_note_command_line(job, argc, argv);
	if (job_options_read_environment(job) < 0)
		return -1;

	int first = job_options_read_words(job, FROM_COMMAND_LINE, argc, argv);

	if (first < 0 || job_options_finish(job) < 0)
		return -1;
	if (text_equal(argv[first], ":"))
		return job_options_fail(job, "heterogeneous jobs are not supported");
	if (settings->no_shell && argv[first])
		return job_options_fail(job, "--no-shell runs no command, so not \"%s\"",
					argv[first]);
	if (text_is_empty(job->desc.name))
		job->desc.name = settings->no_shell ? "no-shell" : "interactive";
	return first;
}

static char *usual_shell(struct job_options *job)
{
	SCOPED(user) user = { 0 };
	struct error err;

	if (user_by_id(&user, getuid(), &err) < 0 || text_is_empty(user.shell))
		return (char *)text_or(getenv("SHELL"), "/bin/sh");
	return job_options_keep(job, TAKE(user.shell));
}

/* Before the wait, so that a wrong folder costs no time. The job's folder is then this one. */
static int enter_folder(struct job_options *job)
{
	const char *folder = TAKE(job->desc.work_dir);

	if (folder && chdir(folder) < 0)
		return job_options_fail(job, "chdir(%s): %s", folder, strerror(errno));
	return 0;
}

/* Returns the job's id, or 0. */
static uint32_t obtain(struct settings *settings)
{
	time_t asked = time(NULL);
	resource_allocation_response_msg_t *allocation = allocation_obtain(&settings->job);

	if (!allocation)
		return 0;

	uint32_t job_id = allocation->step_id.job_id;

	slurm_free_resource_allocation_response_msg(allocation);
	if (!settings->job.quiet)
		cli_note("Granted job allocation %u", job_id);
	if (!settings->no_bell && (settings->bell || time(NULL) - asked > BELL_AFTER_S) &&
	    isatty(STDOUT_FILENO) && isatty(STDERR_FILENO))
		fputc('\a', stderr);
	return job_id;
}

static int run_session(struct session *session, struct strings *environment)
{
	environment_settle(environment);
	VEC_MUST_ADD(environment, NULL);

	AUTO_FREE char **described =
		spur_allocation_environment(session->job_id, environment->items);

	if (!described)
		return cli_error("cannot read job %u: %s", session->job_id, spur_last_error().text);
	session->environment = described;
	return session_run(session);
}

static void relinquish(const struct session *session, bool quiet)
{
	slurm_step_id_t id = { .job_id = session->job_id,
			       .step_id = NO_VAL,
			       .step_het_comp = NO_VAL };

	if (session->revoked)
		return;
	if (!quiet)
		cli_note("Relinquishing job allocation %u", id.job_id);
	if (slurm_complete_job(&id, session->status) < 0 && errno != ESLURM_ALREADY_DONE)
		cli_error("Unable to clean up job allocation %u: %s", id.job_id,
			  spur_last_error().text);
}

/* As in Slurm, the signals by which a person ends a session are no failure. */
static int exit_status_of(int status)
{
	if (WIFEXITED(status))
		return WEXITSTATUS(status);

	int number = WTERMSIG(status);

	return number != SIGHUP && number != SIGINT && number != SIGQUIT && number != SIGKILL;
}

static int run_alloc(int argc, char **argv, const struct dialect *dialect)
{
	SCOPED(plugin_options) plugins = { 0 };
	SCOPED(settings) settings = { 0 };
	SCOPED(strings) environment = { 0 };
	struct job_options *job = &settings.job;

	if (plugin_options_open(&plugins, false) < 0)
		return job_error_status();

	int first = read_settings(&settings, argc, argv);

	if (first < 0 || job_environment_add_exported(job, &environment) < 0)
		return job->exit_status;
	job_environment_add_submission(job, &environment);

	char *shell[] = { argv[first] ? NULL : usual_shell(job), NULL };
	struct session session = { .argv = argv[first] ? argv + first : shell,
				   .revoke_signal = settings.kill_signal };

	if (enter_folder(job) < 0 || !(session.job_id = obtain(&settings)))
		return job->exit_status;
	if (settings.no_shell)
		return 0;
	if (run_session(&session, &environment) < 0)
		session.status = W_EXITCODE(job_error_status(), 0);
	relinquish(&session, job->quiet);
	return exit_status_of(session.status);
}
DEFINE_COMMAND(alloc, .slurm_name = "salloc", .summary = "hold an allocation while a command runs",
	       .run = run_alloc);
