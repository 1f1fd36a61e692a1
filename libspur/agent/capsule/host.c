/* The supervisor's side: choosing a container, and starting and ending its keeper. */
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <slurm/spur.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "agent/capsule/state.h"
#include "agent/contain.h"
#include "agent/environment.h"
#include "agent/processes.h"
#include "base/install.h"
#include "base/text.h"
#include "model/job_env.h"

enum { SWEEP_LIMIT_MS = 60 * 1000 };

/* Choosing */

static struct capsule *capsule_new(const struct site *site, const struct spool_entry *entry,
				   const struct container *container)
{
	struct capsule *capsule = MUST_NEW(struct capsule);

	*capsule = (struct capsule){ site,	     entry,
				     container,	     .host_id = entry->supervisor_id,
				     .listener = -1, .charter = -1,
				     .keeper = -1 };
	return capsule;
}

/* At once, so that a step which comes while Prolog or a login runs finds something to wait on. */
static void listen_if_hosted(struct capsule *capsule)
{
	if (!container_has_root(capsule->container))
		error_set(&capsule->problem, EINVAL,
			  "job %u has no container to enter: give --container-image",
			  capsule->entry->run.job_id);
	else if (capsule_is_hosted(capsule))
		capsule->listener = spool_add_door(capsule->site->spool, capsule->host_id,
						   capsule->entry->user_id, &capsule->problem);
}

static bool is_made_for_step(const struct job_needs *needs, const struct job_details *details)
{
	return (needs->bitflags & SPUR_JOB_EXPECTS_STEP) && !job_details_are_batch(details);
}

bool launch_has_capsule(const struct launch *launch)
{
	return launch->details->container && !is_made_for_step(launch->needs, launch->details);
}

struct capsule *capsule_for_run(const struct site *site, const struct spool_entry *entry,
				const struct launch *launch)
{
	if (!launch_has_capsule(launch))
		return NULL;

	struct capsule *capsule = capsule_new(site, entry, launch->details->container);

	capsule->submitted = buffer_span(&launch->environment);
	capsule->script = buffer_span(&launch->script);
	capsule->folder = launch->details->work_dir;
	capsule->entrypoint = capsule->container->entrypoint;
	devices_list_held(site->node, &launch->job->run->shares.items[launch->share], NULL,
			  &capsule->devices, &capsule->gpus);
	listen_if_hosted(capsule);
	return capsule;
}

/* If the job's container is not on this node, the step makes one like it. */
static void join_host(struct capsule *capsule, const struct permit *permit)
{
	uint32_t step_id = is_made_for_step(permit->needs, permit->details) ? 0 :
									      SLURM_BATCH_SCRIPT;
	struct spool_entry entry;

	for (uint32_t slot = 0; spool_read(capsule->site->spool, slot, &entry) == 0; slot++)
		if (entry.stage >= STAGE_ASSIGNED && entry.stage < STAGE_ENDED &&
		    entry.run.job_id == capsule->entry->run.job_id &&
		    entry.run.restart_count == capsule->entry->run.restart_count &&
		    entry.step_id == step_id)
			capsule->host_id = entry.supervisor_id;
}

/* A job's own is for its script or its one step. With neither, it is for each step. */
static const char *entrypoint_of_step(const struct capsule *capsule, const struct permit *permit)
{
	if (capsule->changes && capsule->changes->entrypoint)
		return capsule->changes->entrypoint;
	if (capsule->is_inherited && (job_details_are_batch(permit->details) ||
				      is_made_for_step(permit->needs, permit->details)))
		return NULL;
	return capsule->container ? capsule->container->entrypoint : NULL;
}

struct capsule *capsule_for_step(const struct site *site, const struct spool_entry *entry,
				 const struct permit *permit, const struct task_spec *spec)
{
	if (!spec->container && !permit->details->container)
		return NULL;

	bool inherits = !container_has_root(spec->container);
	struct capsule *capsule =
		capsule_new(site, entry, inherits ? permit->details->container : spec->container);
	const struct step_part *part =
		&permit->step->parts.items[permit_find_part(permit, site->node->name)];

	capsule->changes = inherits ? spec->container : NULL;
	capsule->is_inherited = inherits && !permit->step->ends_job;
	capsule->submitted = buffer_span(&spec->environment);
	capsule->folder = spec->folder;
	capsule->entrypoint = entrypoint_of_step(capsule, permit);
	if (capsule->is_inherited)
		join_host(capsule, permit);
	devices_list_held(site->node, &permit->job->run->shares.items[part->share],
			  !inherits && step_names_devices(permit->step->needs) ? part : NULL,
			  &capsule->devices, &capsule->gpus);
	listen_if_hosted(capsule);
	return capsule;
}

const struct numbers *capsule_gpus(const struct capsule *capsule)
{
	return capsule && capsule->gpus.count ? &capsule->gpus : NULL;
}

/* The keeper */

static void put_gpus(struct buffer *block, const struct numbers *gpus)
{
	buffer_puts(block, "SPUR_HOOK_GPUS=");
	VEC_FOREACH (gpu, gpus)
		buffer_printf(block, "%s%u", gpu == gpus->items ? "" : ",", *gpu);
	buffer_putc(block, '\0');
}

static void put_environment(struct buffer *block, const struct capsule *capsule)
{
	const struct config_source *source = &capsule->site->config->source;

	job_env_put_text(block, "SPUR_IMAGE_DIR", getenv("SPUR_IMAGE_DIR"));
	job_env_put_text(block, "SPUR_CONTAINER_DIR", getenv("SPUR_CONTAINER_DIR"));
	VARIABLES_FOREACH (variable, capsule->submitted)
		if (!text_after(variable, "SPUR_CONF="))
			buffer_append(block, variable, strlen(variable) + 1);
	VEC_FOREACH (variable, &capsule->container->place)
		buffer_append(block, *variable, strlen(*variable) + 1);
	buffer_printf(block, "PATH=%s%s%s%c", text_or(getenv("PATH"), "/usr/bin:/bin"),
		      text_is_empty(job_env_get(capsule->submitted, "PATH")) ? "" : ":",
		      text_or(job_env_get(capsule->submitted, "PATH"), ""), '\0');
	job_env_put_text(block, "SPUR_CONF", source->file);
	job_env_put_text(block, "SPUR_HOME", source->home);
	job_env_put_text(block, "SLURMD_NODENAME", capsule->site->node->name);
	job_env_put_number(block, "SLURM_JOB_ID", capsule->entry->run.job_id);
	job_env_put_number(block, "SLURM_JOB_UID", capsule->entry->user_id);
	put_gpus(block, &capsule->gpus);
	mark_put(block, capsule->site->spool, capsule->entry);
}

static int write_charter(const struct capsule *capsule)
{
	const struct config_source *source = &capsule->site->config->source;
	AUTO_FREE char *config_file = must_strdup(source->file);
	AUTO_FREE char *site_folder =
		MUST(text_format("%s/container.d", source->home ?: dirname(config_file)));
	AUTO_FREE char *stage = spool_supervisor_path(capsule->site->spool, capsule->host_id);
	SCOPED(buffer) environment = { 0 };

	put_environment(&environment, capsule);
	return memo_write(&charter_record,
			  &(struct charter){ (struct container *)capsule->container,
					     environment,
					     { (char *)capsule->script.data, capsule->script.size },
					     capsule->devices,
					     (char *)capsule->folder,
					     site_folder,
					     stage });
}

/* Returns a descriptor for the process. The mark lets a later supervisor find it. */
static int run_keeper(const struct capsule *capsule, const struct cell *cell, struct error *err)
{
	AUTO_FREE char *program = install_daemon_path("spurd");
	SCOPED(buffer) mark = { 0 };
	struct spawned spawned;

	if (capsule->charter < 0 || !program)
		return error_errno(err, "cannot start the container's keeper");
	mark_put(&mark, capsule->site->spool, capsule->entry);
	spawn(&(struct spawn_plan){ .cell = cell,
				    .credentials = capsule->user,
				    .inheritance.umask = S_IWGRP | S_IWOTH,
				    .folder = "/",
				    .streams = { capsule->charter, MAX(capsule->listener, 0) },
				    .program = program,
				    .argv = (char *[]){ "spur-keeper", "--keep-container", NULL },
				    .envp = (char *[]){ mark.data, NULL } },
	      &spawned);
	if (spawned.fault != FAULT_NONE)
		*err = spawned.why;
	return spawned.pid ? pidfd_open(spawned.pid, 0) : -1;
}

bool capsule_start(struct capsule *capsule, const struct credentials *who, const struct cell *cell)
{
	if (!capsule || capsule->listener < 0)
		return false;
	capsule->user = *who;
	capsule->charter = write_charter(capsule);
	capsule->keeper = run_keeper(capsule, cell, &capsule->problem);
	close(TAKE_FD(capsule->listener));
	return capsule->keeper >= 0;
}

void capsule_dismiss(const struct capsule *capsule)
{
	if (capsule && capsule->keeper >= 0)
		pidfd_send_signal(capsule->keeper, SIGTERM, NULL, 0);
}

static void kill_descendants(void)
{
	do
		descendants_signal(SIGKILL);
	while (waitpid(-1, NULL, __WALL) > 0);
}

/* Given the same charter and no socket, a keeper only sweeps. */
static void sweep(const struct capsule *capsule)
{
	struct error ignored;

	if (lseek(capsule->charter, 0, SEEK_END) == 0)
		return;

	AUTO_CLOSE int sweeper = run_keeper(capsule, NULL, &ignored);

	if (sweeper >= 0)
		poll(&(struct pollfd){ sweeper, POLLIN }, 1, SWEEP_LIMIT_MS);
	kill_descendants();
}

void capsule_close(struct capsule *capsule)
{
	if (!capsule)
		return;
	if (capsule->charter >= 0) {
		kill_descendants();
		sweep(capsule);
	}
	if (capsule_is_hosted(capsule))
		spool_remove_door(capsule->site->spool, capsule->host_id);
	cleanup_descriptor(&capsule->listener);
	cleanup_descriptor(&capsule->charter);
	cleanup_descriptor(&capsule->keeper);
	strings_clear(&capsule->devices);
	numbers_clear(&capsule->gpus);
	free(capsule);
}
