#include "agent/status.h"

#include <slurm/spur.h>
#include <sys/utsname.h>

#include "agent/processes.h"
#include "base/text.h"

static bool may_see(const struct config *config, uid_t asker, const struct spool_entry *entry)
{
	return !(config->private_data & PRIVATE_DATA_JOBS) || asker == entry->user_id ||
	       asker == 0 || asker == config->slurm_user;
}

static void put_step(struct buffer *out, const struct spool_entry *entry)
{
	buffer_printf(out, "%s%u.", out->size ? ", " : "", entry->run.job_id);
	if (entry->step_id == SLURM_BATCH_SCRIPT)
		buffer_puts(out, "batch");
	else
		buffer_printf(out, "%u", entry->step_id);
}

static void describe_steps(struct agent_status *status, const struct site *site, uid_t asker,
			   pid_t process)
{
	SCOPED(numbers) ancestors = ancestors_list(process);
	SCOPED(buffer) steps = { 0 };
	struct spool_entry entry;

	for (uint32_t slot = 0; spool_read(site->spool, slot, &entry) == 0; slot++) {
		if ((entry.stage != STAGE_STARTING && entry.stage != STAGE_RUNNING) ||
		    !may_see(site->config, asker, &entry))
			continue;
		put_step(&steps, &entry);
		if (numbers_contain(&ancestors, entry.supervisor))
			status->job_id = entry.run.job_id;
	}
	status->step_list = must_strdup(text_or(steps.data, "NONE"));
}

void status_describe(struct agent_status *status, const struct site *site,
		     const struct agent_facts *facts, uid_t asker, pid_t process)
{
	const struct spur_hardware *hardware = &facts->hardware;
	const char *log = text_or(facts->log_path, site->config->agent_log_file);
	struct utsname machine = { 0 };

	uname(&machine);
	*status = (struct agent_status){
		.booted = facts->start_time,
		.last_slurmctld_msg = facts->heard_time,
		.slurmd_debug = site->config->agent_log_level + facts->verbosity,
		.actual_cpus = hardware->sockets * hardware->cores_per_socket *
			       hardware->threads_per_core,
		.actual_sockets = hardware->sockets,
		.actual_cores = hardware->cores_per_socket,
		.actual_threads = hardware->threads_per_core,
		.actual_real_mem = hardware->memory_mb,
		.pid = getpid(),
		.hostname = must_strdup(machine.nodename),
		.slurmd_logfile = log ? MUST(config_node_path(log, site->node)) : NULL,
		.version = must_strdup(spur_version()),
	};
	describe_steps(status, site, asker, process);
}
