/* The library's thread reports on the tasks, and posts events as signals do. The main thread acts.
 */
#include "srun/vigil.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <termios.h>

#include "base/indexes.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/job_environment.h"

/* An event is one of these, or a signal's number. */
enum { EVENT_FINISHED = NSIG, EVENT_FIRST_EXIT, EVENT_FIRST_FAILURE };

enum { SECOND_US = 1000000, LAST_WORDS_S = 2 };

enum task_state { TASK_STARTING, TASK_RUNNING, TASK_EXITED, TASK_FAILED, TASK_STATE_COUNT };

/* Neither a signal handler nor Slurm's callbacks are given a context. */
static struct {
	int events[2];
	slurm_step_ctx_t *step;
	const spur_step_info_t *info;
	const struct vigil_rules *rules;
	_Atomic uint8_t *states; /* by rank */
	uint32_t *node_of;	 /* by rank */
	bool sends_input, has_exit, has_failure;

	struct termios modes;
	atomic_bool is_raw;

	uint64_t interrupt_us, wait_until_us, give_up_us;
	bool interrupted;
} vigil;

static void post(int event)
{
	int saved = errno;

	if (write(vigil.events[1], &(uint8_t){ event }, 1) < 0)
		errno = saved;
}

void vigil_catch_signals(void)
{
	static const int signals[] = {
		SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM
	};
	struct sigaction hangup;

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_RDWR);
	must_succeed(pipe2(vigil.events, O_CLOEXEC));
	sigaction(SIGHUP, NULL, &hangup);
	ARRAY_FOREACH (number, signals)
		if (*number != SIGHUP || hangup.sa_handler != SIG_IGN)
			sigaction(*number, &(struct sigaction){ .sa_handler = post }, NULL);
}

/* The terminal */

static void take_terminal(void)
{
	if (!vigil.info->has_terminal || tcgetattr(STDIN_FILENO, &vigil.modes) < 0)
		return;

	struct termios raw = vigil.modes;

	cfmakeraw(&raw);
	tcsetattr(STDIN_FILENO, TCSANOW, &raw);
	vigil.is_raw = true;
	sigaction(SIGWINCH, &(struct sigaction){ .sa_handler = post }, NULL);
	spur_step_resize(vigil.step);
}

static void give_back_terminal(void)
{
	if (atomic_exchange(&vigil.is_raw, false))
		tcsetattr(STDIN_FILENO, TCSANOW, &vigil.modes);
}

/* News, on the library's thread */

/* The caller frees the result: "task 3" or "tasks 0-2,5". */
static char *name_tasks(struct numbers *ranks)
{
	SCOPED(indexes) set = { 0 };
	struct buffer text = { 0 };

	numbers_sort_unique(ranks);
	VEC_FOREACH (rank, ranks)
		must_succeed(indexes_append(&set, *rank));
	buffer_puts(&text, ranks->count == 1 ? "task " : "tasks ");
	indexes_put(&text, &set, false);
	return MUST(buffer_take_text(&text));
}

static void on_start(launch_tasks_response_msg_t *start)
{
	for (uint32_t i = 0; i < start->count_of_pids; i++)
		vigil.states[start->task_ids[i]] = TASK_RUNNING;
	if (start->count_of_pids && start->task_ids[0] == 0 && vigil.sends_input)
		take_terminal();
}

static void report_failure(const task_exit_msg_t *exits)
{
	const char *node = vigil.info->nodes[vigil.node_of[exits->task_id_list[0]]];
	AUTO_FREE char *tasks =
		name_tasks(&(struct numbers){ exits->task_id_list, .count = exits->num_tasks });
	int status = (int)exits->return_code;

	if (status == SPUR_STATUS_OOM)
		cli_error("%s: %s: Out Of Memory", node, tasks);
	else if (WIFEXITED(status))
		cli_error("%s: %s: Exited with exit code %d", node, tasks, WEXITSTATUS(status));
	else if (WTERMSIG(status) != SIGPIPE)
		cli_error("%s: %s: %s%s", node, tasks, strsignal(WTERMSIG(status)),
			  WCOREDUMP(status) ? " (core dumped)" : "");
}

static void on_exits(task_exit_msg_t *exits)
{
	for (uint32_t i = 0; i < exits->num_tasks; i++) {
		vigil.states[exits->task_id_list[i]] = exits->return_code ? TASK_FAILED :
									    TASK_EXITED;
		if (exits->task_id_list[i] == 0)
			give_back_terminal();
	}
	if (exits->return_code)
		report_failure(exits);
	if (exits->return_code && !EXCHANGE(vigil.has_failure, true))
		post(EVENT_FIRST_FAILURE);
	if (!EXCHANGE(vigil.has_exit, true))
		post(EVENT_FIRST_EXIT);
}

static void on_stopping(int signal)
{
	give_back_terminal();
	if (!vigil.rules->quiet && !vigil.has_failure)
		cli_note("Job step aborted: Waiting up to %u seconds for job step to finish.",
			 vigil.info->kill_wait_s + LAST_WORDS_S);
}

static void on_failure(const char *text)
{
	give_back_terminal();
	cli_error("%s", text);
}

static void on_complete(srun_job_complete_msg_t *id)
{
	post(EVENT_FINISHED);
}

/* Acting, on the main thread */

#define NOTE(...) (vigil.rules->quiet ? (void)0 : cli_note(__VA_ARGS__))
#define STEP_ID vigil.info->step_id.job_id, vigil.info->step_id.step_id

/* Returns how many have yet to end. */
static uint32_t survey_tasks(bool aloud)
{
	static const char *const names[] = { "unknown", "running", "exited", "exited abnormally" };
	uint32_t left = 0;

	for (enum task_state state = 0; state < TASK_STATE_COUNT; state++) {
		SCOPED(numbers) ranks = { 0 };

		for (uint32_t rank = 0; rank < vigil.info->layout->task_cnt; rank++)
			if (vigil.states[rank] == state)
				VEC_MUST_ADD(&ranks, rank);
		left += state <= TASK_RUNNING ? ranks.count : 0;

		AUTO_FREE char *tasks = aloud && ranks.count ? name_tasks(&ranks) : NULL;

		if (tasks)
			NOTE("StepId=%u.%u %s: %s", STEP_ID, tasks, names[state]);
	}
	return left;
}

static void terminate_step(void)
{
	if (survey_tasks(false) == 0)
		return;
	NOTE("Terminating StepId=%u.%u", STEP_ID);
	spur_step_stop(vigil.step);
}

/* If nobody reads the output, the step's end is never heard of. */
static void force_end(bool at_once)
{
	NOTE("forcing job termination");
	if (at_once)
		slurm_step_launch_fwd_signal(vigil.step, SIGKILL);
	else
		spur_step_stop(vigil.step);
	if (!vigil.give_up_us)
		vigil.give_up_us = clock_monotonic_us() +
				   (uint64_t)(vigil.info->kill_wait_s + 2 * LAST_WORDS_S) *
					   SECOND_US;
}

static void interrupt(void)
{
	uint64_t now_us = clock_monotonic_us();
	bool again = now_us - EXCHANGE(vigil.interrupt_us, now_us) < SECOND_US;

	if (vigil.rules->quit_on_interrupt ||
	    (vigil.interrupted && (again || !vigil.rules->disable_status))) {
		force_end(vigil.interrupted);
		vigil.interrupted = true;
	} else if (again || vigil.rules->disable_status) {
		NOTE("sending Ctrl-C to StepId=%u.%u", STEP_ID);
		slurm_step_launch_fwd_signal(vigil.step, SIGINT);
		vigil.interrupted = true;
	} else {
		NOTE("interrupt (one more within 1 sec to abort)");
		survey_tasks(true);
	}
}

/* Returns whether to go on. */
static bool act(int event)
{
	if (event == EVENT_FIRST_FAILURE && vigil.rules->kill_on_bad_exit)
		terminate_step();
	else if (event == EVENT_FIRST_EXIT && vigil.rules->wait_s)
		vigil.wait_until_us = clock_monotonic_us() +
				      (uint64_t)vigil.rules->wait_s * SECOND_US;
	else if (event == SIGWINCH)
		spur_step_resize(vigil.step);
	else if (event >= NSIG)
		return event != EVENT_FINISHED;
	else if (vigil.rules->onlooker)
		return false;
	else if (event == SIGINT)
		interrupt();
	else if (event == SIGHUP || event == SIGQUIT || event == SIGTERM)
		force_end(false);
	else
		slurm_step_launch_fwd_signal(vigil.step, event);
	return true;
}

/* Returns the next event, or 0 if a time has come. */
static int await_event(void)
{
	uint64_t until_us = vigil.give_up_us ?: vigil.wait_until_us;
	struct pollfd source = { vigil.events[0], POLLIN, 0 };
	uint8_t event = 0;
	int ready = TEMP_FAILURE_RETRY(poll(&source, 1, clock_timeout_ms(until_us)));

	return ready > 0 && read(source.fd, &event, 1) == 1 ? event : 0;
}

/* Returns the event that ended it, or 0. */
static int follow(void)
{
	for (;;) {
		int event = await_event();

		if (event ? !act(event) : vigil.give_up_us != 0)
			return event;
		if (event)
			continue;
		vigil.wait_until_us = 0;
		NOTE("First task exited %us ago", vigil.rules->wait_s);
		survey_tasks(true);
		terminate_step();
	}
}

static int exit_status_of(const spur_step_info_t *info)
{
	int status = (int)info->status;

	if (status == SPUR_STATUS_OOM)
		return EXIT_FAILURE;
	if (WIFSIGNALED(status))
		return 128 + WTERMSIG(status);
	return WEXITSTATUS(status) ?: info->error_code != 0;
}

int vigil_keep(slurm_step_ctx_t *step, const slurm_step_launch_params_t *params,
	       const struct vigil_rules *rules)
{
	static const slurm_step_launch_callbacks_t callbacks = {
		.step_complete = on_complete,
		.step_signal = on_stopping,
		.task_start = on_start,
		.task_finish = on_exits,
	};
	const slurm_step_layout_t *layout = spur_step_info(step)->layout;

	vigil.step = step;
	vigil.info = spur_step_info(step);
	vigil.rules = rules;
	vigil.sends_input = params->local_fds.input.fd >= 0;
	vigil.states = MUST_NEW_ARRAY(_Atomic uint8_t, layout->task_cnt);
	vigil.node_of = MUST_NEW_ARRAY(uint32_t, layout->task_cnt);
	for (uint32_t node = 0; node < layout->node_cnt; node++)
		for (uint32_t i = 0; i < layout->tasks[node]; i++)
			vigil.node_of[layout->tids[node][i]] = node;
	signal(SIGPIPE, SIG_IGN);
	allow_many_files();
	spur_step_on_failure(step, on_failure);
	if (slurm_step_launch(step, params, &callbacks) < 0) {
		cli_error("Application launch failed: %s", spur_last_error().text);
		return EXIT_FAILURE;
	}

	int last = follow();

	give_back_terminal();
	if (last == EVENT_FINISHED)
		return exit_status_of(vigil.info);
	/* The library's thread may be stuck in a write, so there is no waiting for it. */
	if (last == 0)
		cli_error("Timed out waiting for job step to complete");
	_exit(last ? 128 + last : EXIT_FAILURE);
}
