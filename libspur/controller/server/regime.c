#include "controller/server/regime.h"

#include "base/text.h"
#include "plugin/lmdb_calls.h"

struct regime *regime_load(const struct config_source *source, struct error *err)
{
	return regime_new(config_load(source, CONFIG_DAEMON, err), err);
}

struct regime *regime_new(struct config *config, struct error *err)
{
	AUTO(regime) regime = regime_retain(MUST_NEW(struct regime));

	regime->config = config;
	if (!config || lmdb_calls_load(config->plugin_dir, err) < 0 ||
	    !(regime->plugins.select = plugin_load_configured(config, config->select_type, err)) ||
	    !(regime->plugins.priority =
		      plugin_load_configured(config, config->priority_type, err)))
		return NULL;
	if (config_preempts(config) && !(regime->plugins.preempt = plugin_load_configured(
						 config, config->preemption.type, err)))
		return NULL;
	if (!(config->accounting.omitted & OMIT_JOBS) &&
	    !text_equal(config->accounting.storage_type, NO_ACCOUNTING_STORAGE) &&
	    !(regime->plugins.accounting =
		      plugin_load_configured(config, config->accounting.storage_type, err)))
		return NULL;
	VEC_FOREACH (type, &config->job_submit_types) {
		struct plugin *plugin = plugin_load_configured(config, *type, err);

		if (!plugin)
			return NULL;
		VEC_MUST_ADD(&regime->plugins.job_submit, plugin);
	}
	return TAKE(regime);
}

struct regime *regime_retain(struct regime *regime)
{
	regime->references++;
	return regime;
}

void regime_release(struct regime *regime)
{
	if (!regime || --regime->references > 0)
		return;
	plugin_unload(regime->plugins.accounting);
	plugin_unload(regime->plugins.select);
	plugin_unload(regime->plugins.priority);
	plugin_unload(regime->plugins.preempt);
	VEC_FOREACH (plugin, &regime->plugins.job_submit)
		plugin_unload(*plugin);
	vec_release(&regime->plugins.job_submit);
	config_free(regime->config);
	free(regime);
}

static bool has_same_controllers(const struct config *was, const struct config *is)
{
	AUTO_FREE char *old_hosts = MUST(strings_join(&was->controller_hosts, ","));
	AUTO_FREE char *new_hosts = MUST(strings_join(&is->controller_hosts, ","));

	return text_equal(old_hosts, new_hosts);
}

int regime_check_successor(const struct regime *old, const struct regime *new, struct error *err)
{
	const struct config *was = old->config, *is = new->config;
	const struct {
		const char *keys;
		bool are_kept;
	} fixed[] = {
		{ "StateSaveLocation", text_equal(was->state_folder, is->state_folder) },
		{ "ClusterName or SlurmctldPort", text_equal(was->socket_path, is->socket_path) },
		{ "NoCtldInAddrAny",
		  was->network.controller_on_own_address == is->network.controller_on_own_address },
		{ "SlurmctldHost", has_same_controllers(was, is) },
		{ "SlurmUser", was->slurm_user == is->slurm_user },
		{ "MetricsAddr", text_equal(config_written(was, "MetricsAddr"),
					    config_written(is, "MetricsAddr")) },
		{ "RestAddr",
		  text_equal(config_written(was, "RestAddr"), config_written(is, "RestAddr")) },
		{ "restd_cert_file",
		  text_equal(was->web.rest_files.certificate, is->web.rest_files.certificate) },
	};

	ARRAY_FOREACH (row, fixed)
		if (!row->are_kept)
			return error_set(err, ESLURM_NEED_RESTART, "a change of %s needs a restart",
					 row->keys);
	return 0;
}
