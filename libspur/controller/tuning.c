#include "controller/tuning.h"

#include "base/log.h"
#include "base/names.h"
#include "base/text.h"
#include "config/flag_words.h"
#include "config/globals.h"

void tuning_init(struct cluster *cluster)
{
	const struct config *config = cluster->config;

	cluster->tuning = (struct tuning){ .log_level = config->controller_log_level,
					   .dampening = config->priority.dampening,
					   .logs_starts = config->logs_starts };
	words_parse(debug_flag_words, config_written(config, "DebugFlags"),
		    &cluster->tuning.debug_flags);
}

void tuning_carry_over(struct cluster *cluster, const struct cluster *old)
{
	struct error accepted_before;

	if (old->tuning.dampening != cluster->tuning.dampening)
		tuning_set_dampening(cluster, old->tuning.dampening, &accepted_before);
	cluster->tuning = old->tuning;
}

int tuning_set_dampening(struct cluster *cluster, uint32_t factor, struct error *err)
{
	const struct plugin *plugin = cluster->plugins.priority;
	AUTO_FREE char *value = MUST(text_format("%u", factor));
	struct spur_fault fault = { 0 };

	if (plugin->descriptor->configure &&
	    plugin->descriptor->configure(plugin->state, "FairShareDampeningFactor", value,
					  &fault) < 0)
		return error_set(err, EINVAL, "%.255s", fault.text);
	cluster->tuning.dampening = factor;
	return 0;
}

void tuning_walk_settings(const struct tuning *tuning,
			  void (*visit)(const char *key, const char *value, void *context),
			  void *context)
{
	AUTO_FREE char *dampening = MUST(text_format("%u", tuning->dampening));
	SCOPED(buffer) flags = { 0 };

	words_put(&flags, debug_flag_words, tuning->debug_flags);
	visit("DebugFlags", text_or(flags.data, "(null)"), context);
	visit("FairShareDampeningFactor", dampening, context);
	visit("SlurmctldDebug", choice_name(log_level_choices, tuning->log_level), context);
	visit("SlurmSchedLogLevel", tuning->logs_starts ? "1" : "0", context);
}

void tuning_log_job(const struct cluster *cluster, const struct job *job)
{
	if (cluster->tuning.logs_starts && job->phase == PHASE_RUNNING && !job->run->suspend_time)
		log_info("sched: job %u starts in %s with %u CPUs of %s, at priority %u", job->id,
			 job->run->partition, run_cpus(job->run), job->run->nodes,
			 job->run->priority);
	if (cluster->tuning.debug_flags & DEBUG_FLAG_TRACE_JOBS)
		log_info("job %u is %s", job->id, job_state_name(job_state(job)));
}
