/* All but the last few functions run in the new process, which frees nothing. */
#include "agent/task.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "agent/capsule.h"
#include "agent/contain.h"
#include "agent/environment.h"
#include "agent/plugins.h"
#include "base/file.h"
#include "base/text.h"
#include "model/label.h"
#include "model/step_env.h"

static uint32_t rank_of(const struct task_setting *setting, uint32_t local_id)
{
	return setting->permit->step->parts.items[setting->part].ranks.items[local_id];
}

static char **build_environment(const struct task_setting *setting,
				const struct task_outfit *outfit)
{
	const struct permit *permit = setting->permit;
	struct step_env_source source = {
		.job = { permit->job, permit->needs, permit->details,
			 permit->step->parts.items[setting->part].share },
		.step = permit->step,
		.part = setting->part,
		.local_id = outfit->local_id,
		.preserve = setting->spec->preserve_env,
		.more = buffer_span(&outfit->variables),
	};
	struct variables variables = { 0 };
	struct buffer block = { 0 };

	owner_fill_source(setting->owner, setting->site, &source.job);
	source.job.open_gpus = cell_gpus(setting->cell) ?: capsule_gpus(setting->capsule);
	step_env_put(&block, &source, buffer_span(&setting->spec->environment));
	buffer_append(&block, TASK_PID_BLANK, sizeof(TASK_PID_BLANK));
	mark_put(&block, setting->site->spool, setting->entry);
	variables_index(&variables, &block);
	return variables.items;
}

static struct spawn_plan plan_setting(const struct task_setting *setting,
				      const struct task_outfit *outfit)
{
	struct spawn_plan plan = {
		.cell = setting->cell,
		.local_id = outfit->local_id,
		.credentials = setting->owner->credentials,
		.inheritance.umask = S_IWGRP | S_IWOTH,
		.folder = text_or(setting->spec->folder, "/tmp"),
		.envp = build_environment(setting, outfit),
		.search = true,
	};

	setrlimit(RLIMIT_NOFILE, &setting->site->file_limit);
	inheritance_read(&plan.inheritance, buffer_span(&setting->spec->environment));
	return plan;
}

static void plan_files(const struct task_setting *setting, uint32_t rank, struct spawn_plan *plan)
{
	const struct task_spec *spec = setting->spec;
	struct pattern_values values =
		owner_pattern_values(setting->owner, setting->site, setting->permit->job);

	values.step_id = setting->permit->step->id;
	values.node_index = setting->part;
	values.task_index = rank;
	plan->input = spec->input ? MUST(file_pattern_expand(spec->input, plan->folder, &values)) :
				    NULL;
	plan->output = spec->output ?
			       MUST(file_pattern_expand(spec->output, plan->folder, &values)) :
			       NULL;
	plan->errors = spec->errors ?
			       MUST(file_pattern_expand(spec->errors, plan->folder, &values)) :
			       NULL;
	plan->append = GIVEN(spec->open_mode) ? spec->open_mode == OPEN_MODE_APPEND :
						setting->site->config->job_file_append;
}

/* Otherwise one task could empty a file that another has begun to write. */
static void pass_gate(const int gate[2])
{
	if (!gate[0])
		return;
	close(gate[1]);
	while (read(gate[0], &(char){ 0 }, 1) > 0)
		continue;
}

static _Noreturn void copy_with_labels(int from, int to, uint32_t rank, uint32_t tasks)
{
	struct labeller labeller = { .tasks = tasks };
	struct buffer out = { 0 };
	char bytes[STREAM_CHUNK_SIZE];

	for (ssize_t got = 1; got > 0; buffer_drop(&out, out.size)) {
		if ((got = read(from, bytes, sizeof(bytes))) > 0)
			label_put(&labeller, &out, rank, (struct span){ bytes, got });
		else
			label_finish(&labeller, &out);
		if (file_write_all(to, buffer_span(&out)) < 0)
			_exit(EXIT_FAILURE);
	}
	_exit(EXIT_SUCCESS);
}

/* Puts a process between a stream and its file. It is an orphan, so the task never waits for it. */
static int insert_scribe(int stream, uint32_t rank, uint32_t tasks)
{
	int ends[2], status;

	if (pipe2(ends, O_CLOEXEC) < 0)
		return -1;

	pid_t parent = fork_again();

	if (parent == 0) {
		sigset_t all;

		/* A signal for the step is not for it, and it ends when the task does. */
		sigfillset(&all);
		sigprocmask(SIG_SETMASK, &all, NULL);

		pid_t scribe = fork_again();

		if (scribe != 0)
			_exit(scribe < 0);
		dup2(ends[0], STDIN_FILENO);
		dup2(stream, STDOUT_FILENO);
		close_range(STDERR_FILENO, ~0U, 0);
		copy_with_labels(STDIN_FILENO, STDOUT_FILENO, rank, tasks);
	}
	return parent < 0 || waitpid(parent, &status, 0) < 0 || status != 0 ? -1 :
									      dup2(ends[1], stream);
}

static int label_files(const struct spawn_plan *plan, uint32_t rank, uint32_t tasks)
{
	if (plan->output && insert_scribe(STDOUT_FILENO, rank, tasks) < 0)
		return -1;
	if (!plan->errors)
		return 0;
	return text_equal(plan->errors, plan->output) ? dup2(STDOUT_FILENO, STDERR_FILENO) :
							insert_scribe(STDERR_FILENO, rank, tasks);
}

static _Noreturn void become_task(const struct task_setting *setting,
				  const struct task_outfit *outfit)
{
	const struct task_spec *spec = setting->spec;
	uint32_t rank = rank_of(setting, outfit->local_id);
	struct spawn_plan plan = plan_setting(setting, outfit);
	struct strings argv = { 0 };
	struct error err;

	plan_files(setting, rank, &plan);
	memcpy(plan.streams, outfit->streams, sizeof(plan.streams));
	memcpy(plan.kept, setting->gate, sizeof(setting->gate));
	plan.kept[2] = outfit->pmi;
	plan.capsule = setting->capsule;
	plan.terminal = spec->terminal && rank == 0;
	plan.plugins = setting->has_plugins ? PLUGINS_FOR_TASK : PLUGINS_ABSENT;
	plan.prologs[0] = setting->site->config->hooks.task_prolog;
	plan.prologs[1] = spec->prolog;
	if (spawn_enter(&plan, &err) != FAULT_NONE)
		_exit(EXIT_FAILURE);
	pass_gate(setting->gate);
	cell_report_binding(setting->cell, outfit->local_id, rank);
	if (spec->label && label_files(&plan, rank, step_tasks(setting->permit->step)) < 0) {
		spawn_say("cannot label the output of task %u: %m", rank);
	} else if (!spec->programs || programs_command(spec->programs, rank, &argv) < 0) {
		spawn_say("task %u has no command", rank);
	} else {
		VEC_MUST_ADD(&argv, NULL);
		plan.program = argv.items[0];
		plan.argv = argv.items;
		spawn_exec(&plan);
	}
	_exit(EXIT_FAILURE);
}

static _Noreturn void become_epilog(const struct task_setting *setting, uint32_t local_id,
				    const char *program)
{
	struct task_outfit outfit = { .local_id = local_id };
	struct error err;

	job_env_put_text(&outfit.variables, "SLURM_SCRIPT_CONTEXT", "epilog_task");

	struct spawn_plan plan = plan_setting(setting, &outfit);

	plan.program = program;
	plan.argv = (char *[]){ (char *)program, NULL };
	if (spawn_enter(&plan, &err) != FAULT_NONE)
		_exit(EXIT_FAILURE);
	spawn_exec(&plan);
}

pid_t task_start(const struct task_setting *setting, const struct task_outfit *outfit)
{
	pid_t pid = fork_again();

	if (pid == 0)
		become_task(setting, outfit);
	if (pid > 0 && setting->has_plugins)
		plugins_note_fork(outfit->local_id, pid);
	return pid;
}

/* Until there are tasks, plugins see the command and the environment of the node's first. */
int tasks_begin_plugins(const struct task_setting *setting, struct error *err)
{
	const struct permit *permit = setting->permit;
	struct plugins_subject subject = { setting->site,
					   setting->owner,
					   permit->job,
					   permit->needs,
					   &setting->spec->spank_env,
					   permit->step,
					   setting->part };
	SCOPED(strings) argv = { 0 };

	if (setting->spec->programs)
		programs_command(setting->spec->programs, rank_of(setting, 0), &argv);
	VEC_MUST_ADD(&argv, NULL);
	return plugins_begin(&subject, argv.items,
			     build_environment(setting, &(struct task_outfit){ 0 }), err);
}

pid_t task_start_epilog(const struct task_setting *setting, uint32_t local_id, const char *program)
{
	pid_t pid = fork_again();

	if (pid == 0)
		become_epilog(setting, local_id, program);
	return pid;
}

bool tasks_have_scribes(const struct task_spec *spec)
{
	return spec->label && (spec->output || spec->errors);
}
