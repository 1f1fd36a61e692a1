#include "agent/batch.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "agent/environment.h"
#include "base/text.h"
#include "base/times.h"
#include "base/users.h"
#include "model/file_pattern.h"
#include "model/job_env.h"

enum { OWNER_CACHE_S = 10 };

/* With room for any process id. */
#define TASK_PID_BLANK "SLURM_TASK_PID=0000000000"

struct owner {
	struct user user;
	struct numbers groups;
	uid_t uid;
	gid_t job_gid;
	uint64_t expiry_us;
};

struct batch {
	const struct site *site;
	struct launch *launch;
	const struct user *user;
	struct credentials credentials;
	char *script_path, *mark;
	int login_output; /* where the login shell writes; -1 if none is wanted */
	bool login_started;

	/* What the latest plan borrows. */
	struct strings texts;
	struct buffer environment;
	struct variables variables;
	VEC(char *) argv;
};

/* A user with no entry in the database still runs jobs. */
static int look_up_owner(struct owner *owner, struct error *err)
{
	if (user_by_id(&owner->user, owner->uid, err) < 0) {
		if (err->code != ESLURM_USER_ID_UNKNOWN)
			return -1;
		owner->user = (struct user){ .uid = owner->uid,
					     .name = MUST(text_format("%u", owner->uid)) };
	} else if (geteuid() == 0 && user_groups(&owner->user, &owner->groups, err) < 0) {
		return -1;
	}
	must_succeed(numbers_add(&owner->groups, owner->job_gid));
	numbers_sort_unique(&owner->groups);
	return 0;
}

/* Borrowed until the next call. A supervisor's next job is most often the same user's. */
static const struct owner *find_owner(const struct job_needs *needs, struct error *err)
{
	static struct owner last;
	uint64_t now_us = clock_monotonic_us();

	if (now_us < last.expiry_us && last.uid == needs->user_id &&
	    last.job_gid == needs->group_id)
		return &last;
	user_clear(&last.user);
	numbers_clear(&last.groups);
	last = (struct owner){ .uid = needs->user_id, .job_gid = needs->group_id };
	if (look_up_owner(&last, err) < 0)
		return NULL;
	last.expiry_us = now_us + OWNER_CACHE_S * UINT64_C(1000000);
	return &last;
}

static int take_owner(struct batch *batch, struct error *err)
{
	const struct job_needs *needs = batch->launch->needs;
	uid_t own = geteuid();

	if (own != 0 && own != needs->user_id)
		return error_set(
			err, EPERM,
			"the agent of %s runs as user %u, so it cannot run a job of user %u",
			batch->site->node->name, own, needs->user_id);

	const struct owner *owner = find_owner(needs, err);

	if (!owner)
		return -1;
	batch->user = &owner->user;
	batch->credentials = (struct credentials){ owner->uid, owner->job_gid, &owner->groups };
	return 0;
}

char *batch_mark(const struct site *site, struct run_id run)
{
	return MUST(text_format(JOB_ENV_MARK "=%" PRIx64 ".%u.%u", site->spool->epoch, run.job_id,
				run.restart_count));
}

static bool wants_login(const struct batch *batch)
{
	return batch->user->home &&
	       job_env_get(buffer_span(&batch->launch->environment), "SLURM_GET_USER_ENV");
}

struct batch *batch_prepare(const struct site *site, uint64_t supervisor_id, struct launch *launch,
			    enum run_fault *fault, struct error *err)
{
	AUTO(batch) batch = MUST_NEW(struct batch);

	*batch = (struct batch){ site, launch, .login_output = -1 };
	*fault = FAULT_OF_JOB;
	if (take_owner(batch, err) < 0)
		return NULL;

	*fault = FAULT_OF_NODE;
	batch->mark =
		batch_mark(site, (struct run_id){ launch->job->id, launch->job->restart_count });
	batch->script_path = spool_put_script(site->spool, supervisor_id,
					      buffer_span(&launch->script), batch->user->uid, err);
	if (!batch->script_path)
		return NULL;
	if (wants_login(batch) && (batch->login_output = memfd_create("login", MFD_CLOEXEC)) < 0) {
		error_errno(err, "cannot make a file for the login environment");
		return NULL;
	}
	return TAKE(batch);
}

static void release_plan(struct batch *batch)
{
	strings_clear(&batch->texts);
	buffer_clear(&batch->environment);
	vec_release(&batch->variables);
	vec_release(&batch->argv);
}

void batch_release_launch(struct batch *batch)
{
	release_plan(batch);
	launch_free(TAKE(batch->launch));
	cleanup_descriptor(&(int){ TAKE_FD(batch->login_output) });
}

void batch_free(struct batch *batch)
{
	if (!batch)
		return;
	batch_release_launch(batch);
	free(batch->script_path);
	free(batch->mark);
	free(batch);
}

const struct credentials *batch_credentials(const struct batch *batch)
{
	return &batch->credentials;
}

/* Takes over a text that the plan borrows. */
static char *keep(struct batch *batch, char *text)
{
	VEC_MUST_ADD(&batch->texts, MUST(text));
	return text;
}

static void plan_login(struct batch *batch, struct spawn_plan *plan)
{
	const char *shell = text_or(batch->user->shell, "/bin/sh");

	/* The dash is how login(1) asks any shell to read its profile. */
	VEC_MUST_ADD(&batch->argv, keep(batch, text_format("-%s", basename(shell))));
	VEC_MUST_ADD(&batch->argv, "-c");
	VEC_MUST_ADD(&batch->argv, LOGIN_COMMAND);
	login_put_basics(&batch->environment, batch->user);
	variables_index(&batch->variables, &batch->environment);

	plan->program = shell;
	plan->folder = batch->user->home;
	plan->input = plan->errors = "/dev/null";
	plan->output_fd = batch->login_output;
}

static const char *expand_path(struct batch *batch, const char *pattern)
{
	const struct launch *launch = batch->launch;
	const struct pattern_values values = {
		.job_id = launch->job->id,
		.array_id = launch->job->task.array_id,
		.array_index = launch->job->task.index,
		.step_id = SLURM_BATCH_SCRIPT,
		.restart_count = launch->job->restart_count,
		.job_name = launch->job->name,
		.user_name = batch->user->name,
		.node_name = batch->site->node->name,
	};

	return keep(batch, file_pattern_expand(pattern, text_or(launch->details->work_dir, "/tmp"),
					       &values));
}

static void plan_files(struct batch *batch, struct spawn_plan *plan)
{
	const struct job_details *details = batch->launch->details;
	const char *usual_output = file_pattern_default(batch->launch->job->task.array_id);

	plan->folder = text_or(details->work_dir, "/tmp");
	plan->input = expand_path(batch, text_or(details->std_in, "/dev/null"));
	plan->output = expand_path(batch, text_or(details->std_out, usual_output));
	plan->errors = text_is_empty(details->std_err) ? plan->output :
							 expand_path(batch, details->std_err);
	plan->append = GIVEN(details->open_mode) ? details->open_mode == OPEN_MODE_APPEND :
						   batch->site->config->job_file_append;
}

static void build_environment(struct batch *batch)
{
	const struct launch *launch = batch->launch;
	const struct config *config = batch->site->config;
	struct span submitted = buffer_span(&launch->environment);
	SCOPED(buffer) with_login = { 0 };
	struct job_env_source source = {
		.job = launch->job,
		.needs = launch->needs,
		.details = launch->details,
		.share = launch->share,
		.devices = launch->devices.items,
		.node = batch->site->node,
		.user_name = batch->user->name,
		.cluster_name = config->cluster_name,
		.config_file = config->source.file,
		.personal_home = config->source.home,
	};

	if (batch->login_output >= 0) {
		login_merge(&with_login, batch->login_output, batch->user, submitted);
		submitted = buffer_span(&with_login);
	}
	job_env_put(&batch->environment, &source, submitted);
	buffer_append(&batch->environment, TASK_PID_BLANK, sizeof(TASK_PID_BLANK));
	variables_index(&batch->variables, &batch->environment);
}

static const char *find_interpreter(struct batch *batch)
{
	const char *line = text_after(buffer_text(&batch->launch->script), "#!");

	if (!line)
		return NULL;
	line += strspn(line, " \t");
	return keep(batch, strndup(line, strcspn(line, " \t\n")));
}

static void plan_script(struct batch *batch, struct spawn_plan *plan)
{
	const struct strings *arguments = &batch->launch->details->argv;

	VEC_MUST_ADD(&batch->argv, batch->script_path);
	for (uint32_t i = 1; i < arguments->count; i++)
		VEC_MUST_ADD(&batch->argv, arguments->items[i]);
	plan->program = batch->script_path;
	plan->interpreter = find_interpreter(batch);
	plan_files(batch, plan);
	build_environment(batch);
	inheritance_read(&plan->inheritance, buffer_span(&batch->launch->environment));
}

enum batch_process batch_plan_next(struct batch *batch, struct spawn_plan *plan)
{
	bool login = batch->login_output >= 0 && !EXCHANGE(batch->login_started, true);

	release_plan(batch);
	plan->credentials = batch->credentials;
	plan->inheritance = (struct inheritance){ .umask = S_IWGRP | S_IWOTH };
	if (login)
		plan_login(batch, plan);
	else
		plan_script(batch, plan);

	VEC_MUST_ADD(&batch->argv, NULL);
	VEC_MUST_ADD(&batch->variables, batch->mark);
	VEC_MUST_ADD(&batch->variables, NULL);
	plan->argv = batch->argv.items;
	plan->envp = batch->variables.items;
	return login ? BATCH_LOGIN : BATCH_SCRIPT;
}
