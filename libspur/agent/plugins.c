#include "agent/plugins.h"

#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/indexes.h"
#include "base/text.h"
#include "plugin/stack.h"

#define OWN_MOUNTS "/proc/self/ns/mnt"

enum { MOST_NEWS_BYTES = STREAM_CHUNK_SIZE / 2, EVERY_LEVEL = 9 };

static struct {
	struct buffer news;
	bool has_streams; /* this is a task, whose standard error is the place for news */
	bool has_failed;
	int gate[2];	  /* a pipe, whose end lets the tasks go on */
	int first_mounts; /* the mount namespace, as it was before any plugin ran */
} remote;

/* What plugins say */

static void say_in_log(int level, const char *line)
{
	log_write(level == LOG_LEVEL_USER ? LOG_LEVEL_INFO : level, "%s", line);
}

static void print_news(void)
{
	SCOPED(buffer) news = plugins_take_news();

	file_write_all(STDERR_FILENO, buffer_span(&news));
}

static void say_to_job(int level, const char *line)
{
	say_in_log(level, line);
	if (level <= LOG_LEVEL_ERROR && remote.news.size < MOST_NEWS_BYTES)
		stack_put_line(&remote.news, "slurmstepd", level, line);
	if (remote.has_streams)
		print_news();
}

struct buffer plugins_take_news(void)
{
	return TAKE(remote.news);
}

static void note_failure(const struct error *err)
{
	slurm_error("%s", err->text);
	remote.has_failed = true;
}

static void call(enum stack_hook hook)
{
	struct error err;

	if (!remote.has_failed && stack_call(hook, &err) < 0)
		note_failure(&err);
}

/* The agent */

bool plugins_are_configured(const struct config *config)
{
	AUTO_FREE char *path = MUST(plugstack_path(config));

	return access(path, F_OK) == 0;
}

int plugins_agent_begin(const struct config *config, struct error *err)
{
	stack_set_voice(say_in_log, EVERY_LEVEL);
	return stack_load_configured(config, S_CTX_SLURMD, err) < 0 ? -1 :
								      stack_call(HOOK_INIT, err);
}

void plugins_agent_end(void)
{
	stack_notify(HOOK_SLURMD_EXIT);
	stack_unload();
}

/* Describing the job */

static char *cores_of(const char *cpu_ids, const struct node *node)
{
	SCOPED(indexes) threads = { 0 };
	SCOPED(indexes) cores = { 0 };
	SCOPED(buffer) text = { 0 };
	uint32_t per_core = MAX(node->cpus / (node->sockets * node->cores), 1);
	struct error ignored;

	if (!text_is_empty(cpu_ids))
		indexes_parse(&threads, cpu_ids, &ignored);
	INDEXES_FOREACH (thread, &threads)
		if (!indexes_have(&cores, thread / per_core))
			must_succeed(indexes_append(&cores, thread / per_core));
	indexes_put(&text, &cores, false);
	return must_strdup(buffer_text(&text));
}

static struct numbers copy_numbers(const struct numbers *numbers)
{
	struct numbers copy = { 0 };

	VEC_FOREACH (number, numbers)
		VEC_MUST_ADD(&copy, *number);
	return copy;
}

static struct stack_job describe_step(const struct plugins_subject *subject)
{
	const struct job *job = subject->job;
	const struct step *step = subject->step;
	const struct share *first = &job->run->shares.items[0];
	struct step_part script = { .ranks = { &(uint32_t){ 0 }, 1 }, .cpus = first->cpus };
	const struct step_part *part = step ? &step->parts.items[subject->part] : &script;
	const struct share *share = first + part->share;
	uint16_t cpus_per_task = step ? step->needs->cpus_per_task : subject->needs->cpus_per_task;

	return (struct stack_job){
		.reach = REACH_NODE,
		.uid = subject->needs->user_id,
		.gid = subject->needs->group_id,
		.job_id = job->id,
		.step_id = step ? step->id : SLURM_BATCH_SCRIPT,
		.node_count = step ? step->parts.count : job->run->shares.count,
		.task_count = step ? step_tasks(step) : 1,
		.node_id = subject->part,
		.cpus_per_task = GIVEN_OR(cpus_per_task, 1),
		.restart_count = job->restart_count,
		.array_id = job->task.array_id ?: job->id,
		.array_index = job->task.array_id ? job->task.index : NO_VAL,
		.cpus = part->cpus,
		.ranks = copy_numbers(&part->ranks),
		.pids = { MUST_NEW_ARRAY(uint32_t, part->ranks.count), part->ranks.count },
		.groups = copy_numbers(subject->owner->credentials.groups),
		.job_cores = cores_of(share->cpu_ids, subject->site->node),
		.step_cores = cores_of(part->cpu_ids ?: share->cpu_ids, subject->site->node),
		.job_memory_mb = share->memory_mb,
		.step_memory_mb = part->memory_mb ?: share->memory_mb,
	};
}

static void set_argv(char *const *argv)
{
	strings_clear(&the_stack.job.argv);
	for (; *argv; argv++)
		must_succeed(strings_add(&the_stack.job.argv, *argv));
}

static void choose_task(uint32_t local_id)
{
	struct stack_job *job = &the_stack.job;

	job->reach = REACH_TASK;
	job->local_id = (int)local_id;
	job->rank = job->ranks.items[local_id];
	job->pid = (pid_t)job->pids.items[local_id];
}

static int load(const struct plugins_subject *subject, spank_context_t context, struct error *err)
{
	if (stack_load_configured(subject->site->config, context, err) < 0)
		return -1;
	VEC_FOREACH (variable, subject->control)
		stack_add_control(*variable);
	return 0;
}

/* The supervisor */

static int call_as_user(enum stack_hook hook, const struct credentials *who, struct error *err)
{
	if (geteuid() != 0)
		return stack_call(hook, err);

	int count = getgroups(0, NULL), status;
	AUTO_FREE gid_t *groups = MUST_NEW_ARRAY(gid_t, MAX(count, 0));
	gid_t gid = getegid();

	if (getgroups(count, groups) < 0 || setgroups(who->groups->count, who->groups->items) < 0 ||
	    setegid(who->gid) < 0 || seteuid(who->uid) < 0)
		status = error_errno(err, "cannot act as user %u", who->uid);
	else
		status = stack_call(hook, err);
	if (seteuid(0) < 0 || setegid(gid) < 0 || setgroups(count, groups) < 0)
		abort();
	return status;
}

int plugins_begin(const struct plugins_subject *subject, char *const *argv, char *const *envp,
		  struct error *err)
{
	stack_set_voice(say_to_job, EVERY_LEVEL);
	if (load(subject, S_CTX_REMOTE, err) < 0)
		return -1;
	the_stack.job = describe_step(subject);
	set_argv(argv);
	stack_set_environment(envp);
	remote.first_mounts = open(OWN_MOUNTS, O_RDONLY | O_CLOEXEC);

	int status = stack_call(HOOK_INIT, err);

	if (status < 0 && err->code == ESPANK_NODE_FAILURE)
		return -1;
	if (status < 0 || stack_replay_options(err) < 0 ||
	    stack_call(HOOK_INIT_POST_OPT, err) < 0 ||
	    call_as_user(HOOK_USER_INIT, &subject->owner->credentials, err) < 0)
		note_failure(err);
	return pipe2(remote.gate, O_CLOEXEC) < 0 ? error_errno(err, "cannot make a pipe") : 0;
}

void plugins_note_fork(uint32_t local_id, pid_t pid)
{
	struct error err;

	/* The first task has a copy, and prints it ahead of its own output. */
	if (local_id == 0)
		buffer_clear(&remote.news);
	the_stack.job.pids.items[local_id] = pid;
	choose_task(local_id);
	if (!remote.has_failed && stack_call(HOOK_TASK_POST_FORK, &err) < 0) {
		slurm_error("%s", err.text);
		kill(pid, SIGKILL);
	}
}

void plugins_release_tasks(void)
{
	close(remote.gate[0]);
	close(remote.gate[1]);
}

void plugins_note_exit(uint32_t local_id, int status)
{
	choose_task(local_id);
	the_stack.job.status = status;
	if (!remote.has_failed)
		stack_notify(HOOK_TASK_EXIT);
}

/* Epilog comes next, and must not see the mounts that a plugin made for the job. */
static void restore_mounts(void)
{
	struct stat first, present;

	if (fstat(remote.first_mounts, &first) == 0 && stat(OWN_MOUNTS, &present) == 0 &&
	    first.st_ino != present.st_ino && setns(remote.first_mounts, CLONE_NEWNS) < 0)
		log_error("cannot leave the mount namespace of job %u: %m", the_stack.job.job_id);
}

void plugins_end(void)
{
	the_stack.job.reach = REACH_NODE;
	stack_notify(HOOK_EXIT);
	restore_mounts();
}

/* A new process */

void plugins_task_privileged(const struct spawn_plan *plan)
{
	log_stop_echo();
	close(remote.gate[1]);
	while (read(remote.gate[0], &(char){ 0 }, 1) > 0)
		continue;
	if (plan->local_id > 0)
		buffer_clear(&remote.news);
	the_stack.job.pids.items[plan->local_id] = getpid();
	choose_task(plan->local_id);
	stack_set_environment(plan->envp);
	call(HOOK_TASK_INIT_PRIVILEGED);
}

static void prepare_task(struct spawn_plan *plan)
{
	struct strings *command = &the_stack.prefix;

	remote.has_streams = true;
	print_news();
	set_argv(plan->argv);
	stack_set_environment(plan->envp);
	call(HOOK_TASK_INIT);
	fflush(NULL);
	if (remote.has_failed)
		_exit(EXIT_FAILURE);
	plan->envp = strings_as_array(&the_stack.environment);
	if (command->count == 0)
		return;
	for (char **word = plan->argv; *word; word++)
		VEC_MUST_ADD(command, *word);
	plan->argv = strings_as_array(command);
	plan->program = plan->argv[0];
	plan->search = true;
	plan->interpreter = NULL;
}

static _Noreturn void run_job_hook(const struct plugins_subject *subject, enum stack_hook hook)
{
	struct error err;

	stack_set_voice(say_in_log, EVERY_LEVEL);

	int status = load(subject, S_CTX_JOB_SCRIPT, &err);

	the_stack.job = (struct stack_job){ REACH_JOB, subject->needs->user_id,
					    subject->needs->group_id, subject->job->id };
	if (status == 0 && stack_call(hook, &err) == 0)
		_exit(EXIT_SUCCESS);
	log_error("job %u: %s", subject->job->id, err.text);
	_exit(EXIT_FAILURE);
}

void plugins_before_exec(struct spawn_plan *plan)
{
	environ = plan->envp;
	if (plan->plugins == PLUGINS_FOR_TASK)
		prepare_task(plan);
	else
		run_job_hook(plan->subject, plan->plugins == PLUGINS_AS_PROLOG ? HOOK_JOB_PROLOG :
										 HOOK_JOB_EPILOG);
}
