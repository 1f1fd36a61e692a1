/* The calls that read the configuration for themselves, with no controller. */
#include <slurm/spur.h>

#include "api/client.h"
#include "base/last_error.h"
#include "base/text.h"
#include "config/config.h"
#include "plugin/loader.h"

char *spur_local_setting(const char *key)
{
	SCOPED(client) client = CLIENT_CLOSED;
	struct error err;
	char *value = NULL;

	if (!key)
		error_set(&err, EINVAL, "the key is NULL");
	else if (client_open_config(&client, &err) == 0)
		value = config_recall_setting(client.config, key, &err);
	if (!value)
		error_publish(&err);
	return value;
}

static int check_plugin(const struct config *config, const char *key, const char *type,
			struct error *err)
{
	AUTO(plugin) plugin = plugin_load_configured(config, type, err);

	return plugin ? 0 :
			error_wrap(err, "%s: %s",
				   config->source.file ? config->source.file : config->source.home,
				   key);
}

/* Keys and certificates are left alone, since whoever checks may not be allowed to read them. */
static int check_network_plugins(const struct config *config, struct error *err)
{
	SCOPED(strings) alternatives = { 0 };

	if (strings_split(&alternatives, config->network.auth_alt_types, ",") < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (type, &alternatives)
		if (check_plugin(config, "AuthAltTypes", *type, err) < 0)
			return -1;
	if (check_plugin(config, "AuthType", config->network.auth_type, err) < 0)
		return -1;
	return check_plugin(config, "TLSType", config->network.tls_type, err);
}

static int check_site_plugins(const struct config *config, struct error *err)
{
	const char *storage = config->accounting.storage_type;

	VEC_FOREACH (type, &config->job_submit_types)
		if (check_plugin(config, "JobSubmitPlugins", *type, err) < 0)
			return -1;
	return text_equal(storage, NO_ACCOUNTING_STORAGE) ?
		       0 :
		       check_plugin(config, "AccountingStorageType", storage, err);
}

static int check_config(const char *path, void (*note)(const char *text, void *context),
			void *context, struct error *err)
{
	SCOPED(config_source) source = { 0 };

	if (config_locate(&source, path, err) < 0)
		return -1;

	AUTO(config) config = config_load(&source, CONFIG_DAEMON, err);

	if (!config || check_plugin(config, "SelectType", config->select_type, err) < 0 ||
	    check_plugin(config, "PriorityType", config->priority_type, err) < 0 ||
	    (config_preempts(config) &&
	     check_plugin(config, "PreemptType", config->preemption.type, err) < 0) ||
	    check_site_plugins(config, err) < 0 ||
	    (!source.home && check_network_plugins(config, err) < 0))
		return -1;
	VEC_FOREACH (text, &config->notes)
		if (note)
			note(*text, context);
	return 0;
}

int spur_check_config(const char *path, void (*note)(const char *text, void *context),
		      void *context)
{
	struct error err;

	return check_config(path, note, context, &err) < 0 ? error_publish(&err) : 0;
}
