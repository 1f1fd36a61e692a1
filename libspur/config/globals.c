/* Gives each global key its value: that of the last line that sets it, or else its default. */
#include "config/globals.h"

#include <string.h>

#include "base/text.h"

static const char *const record_keys[] = { "NodeName", "PartitionName", "NodeSet", "DownNodes" };

bool key_opens_record(const char *text)
{
	ARRAY_FOREACH (key, record_keys) {
		const char *rest = text_after_nocase(text, *key);

		if (rest && strchr("= \t", *rest))
			return true;
	}
	return false;
}

const char *config_written(const struct config *config, const char *key)
{
	return config->written[key_find(global_keys, key) - global_keys];
}

static bool is_global(const struct line *line)
{
	/* `slurmd -C` prints UpTime under its node line, and people paste both. */
	return !key_opens_record(line->pairs.items[0].key) && !line_opens_with(line, "UpTime");
}

static const struct key *key_of_line(const struct line *line, struct error *err)
{
	const struct pair *pairs = line->pairs.items;
	const char *name = pairs[0].key;

	if (!key_find(global_keys, name) && key_find(node_keys, name)) {
		place_refuse(err, &line->place,
			     "%s belongs on a NodeName line: end the line above with \\", name);
		return NULL;
	}

	const struct key *key =
		key_require(global_keys, name, "a key of slurm.conf", &line->place, err);

	if (!key || line->pairs.count == 1)
		return key;
	place_refuse(err, &line->place, "%s must be alone on its line: move %.60s to the next",
		     key->name, pairs[1].key);
	return NULL;
}

static bool is_wanted(const struct loader *loader, const struct key *key)
{
	if (key->shared_only && loader->config->source.home)
		return false;
	return loader->only ? key == loader->only : loader->scope == CONFIG_DAEMON || key->client;
}

/* Fills `last`, which has a slot for each key. */
static int find_last_lines(struct loader *loader, const struct line **last, struct error *err)
{
	struct strings *notes = &loader->config->notes;

	VEC_FOREACH (line, &loader->document.lines) {
		if (!is_global(line))
			continue;

		const struct key *key = key_of_line(line, err);

		if (!key)
			return -1;

		const struct line *earlier = EXCHANGE(last[key - global_keys], line);

		if (earlier && !earlier->generated && !key->repeats)
			place_note(notes, &line->place, "%s is set more than once: the last counts",
				   key->name);
		if (key->shared_only && loader->config->source.home && !line->generated)
			place_note(notes, &line->place,
				   "%s is not used: a personal cluster decides it", key->name);
	}
	return 0;
}

static int assign_defaults(struct loader *loader, const struct line **last, struct error *err)
{
	struct config *config = loader->config;
	const struct place place = { .file = "the defaults" };

	KEYS_FOREACH (key, global_keys) {
		const char *value = config->source.home && key->personal ? key->personal :
									   key->fallback;
		struct assignment assignment = { loader, &place, key, value, config };

		if (key->class == KEY_USED && value && !last[key - global_keys] &&
		    is_wanted(loader, key) && key_assign(&assignment, err) < 0)
			return -1;
	}
	return 0;
}

/* In the file's order, since keys such as DefMemPerCPU and DefMemPerNode replace each other. */
static int assign_lines(struct loader *loader, const struct line **last, struct error *err)
{
	VEC_FOREACH (line, &loader->document.lines) {
		const struct pair *pair = &line->pairs.items[0];
		const struct key *key = is_global(line) ? key_find(global_keys, pair->key) : NULL;
		struct assignment assignment = { loader, &line->place, key, pair->value,
						 loader->config };

		if (!key || (last[key - global_keys] != line && !key->repeats))
			continue;

		char **written = &loader->config->written[key - global_keys];

		free(EXCHANGE(*written, strdup(pair->value)));
		if (!*written)
			return error_code(err, ENOMEM);
		if (is_wanted(loader, key) && key_assign(&assignment, err) < 0)
			return -1;
	}
	return 0;
}

static int add_controller(struct config *config, const char *host, const char *address)
{
	if (!host)
		return 0;
	if (strings_add(&config->controller_hosts, host) < 0)
		return -1;
	return strings_add(&config->controller_addresses, text_or(address, host));
}

/* Without a SlurmctldHost, the keys that it replaced name the controllers. */
static int add_old_style_controllers(struct config *config)
{
	if (add_controller(config, text_or(config_written(config, "ControlMachine"), "localhost"),
			   config_written(config, "ControlAddr")) < 0)
		return -1;
	return add_controller(config, config_written(config, "BackupController"),
			      config_written(config, "BackupAddr"));
}

static int finish_for_clients(struct config *config, struct error *err)
{
	if (!config->cluster_name)
		return error_set(err, EINVAL, "%s: ClusterName is missing: add ClusterName=NAME",
				 config->source.file);
	if (!config->socket_path)
		config->socket_path =
			text_format("@spur/%s/%u", config->cluster_name, config->controller_port);
	return config->socket_path ? 0 : error_code(err, ENOMEM);
}

/* NULL if RestAddr has all that it needs. */
static const char *lack_for_rest(const struct config *config)
{
	const struct certificate_files *files = &config->web.rest_files;

	if (!text_equal(config->network.auth_type, "auth/jwt") &&
	    !text_list_has(config->network.auth_alt_types, "auth/jwt"))
		return "tokens: add AuthAltTypes=auth/jwt";
	if (files->certificate ? !files->key :
				 files->key || !address_is_loopback(&config->web.rest))
		return "TLS, unless it is on loopback: set both of TLSParameters=restd_cert_file=,restd_cert_key_file=";
	return NULL;
}

static int finish_for_daemons(struct config *config, const struct line **last, struct error *err)
{
	const struct line *first_id = last[key_find(global_keys, "FirstJobId") - global_keys];

	if (config->first_job_id > config->max_job_id)
		return place_refuse(err, &first_id->place,
				    "FirstJobId is above MaxJobId=%u: lower it",
				    config->max_job_id);
	if (config->web.rest.port && lack_for_rest(config))
		return place_refuse(err,
				    &last[key_find(global_keys, "RestAddr") - global_keys]->place,
				    "RestAddr needs %s", lack_for_rest(config));
	if (config->preemption.mode && !config_preempts(config))
		return place_refuse(
			err, &last[key_find(global_keys, "PreemptMode") - global_keys]->place,
			"PreemptMode needs a PreemptType: add one, or remove it");
	if (__builtin_popcount(config->contain.binding & ~CPU_BIND_VERBOSE) > 1)
		return place_refuse(
			err, &last[key_find(global_keys, "TaskPluginParam") - global_keys]->place,
			"TaskPluginParam takes one of None, Threads, Cores and Sockets");
	if (!(config->select_type_param &
	      (SELECT_CPU | SELECT_CORE | SELECT_SOCKET | SELECT_MEMORY)))
		config->select_type_param |= SELECT_CORE | SELECT_MEMORY;
	return 0;
}

int globals_load(struct loader *loader, struct error *err)
{
	struct config *config = loader->config;
	AUTO_FREE const struct line **last = calloc(global_key_count, sizeof(struct line *));

	config->written = calloc(global_key_count, sizeof(*config->written));
	if (!last || !config->written)
		return error_code(err, ENOMEM);
	config->scheduler = (struct scheduler_settings){ .queue_depth = 100,
							 .requeue_delay_s = 120,
							 .bf_max_job_test = 500,
							 .bf_window_minutes = 24 * 60 };
	config->preemption.loan_exempt_s = 60;
	if (find_last_lines(loader, last, err) < 0 || assign_defaults(loader, last, err) < 0 ||
	    assign_lines(loader, last, err) < 0)
		return -1;
	if (!config->controller_hosts.count && add_old_style_controllers(config) < 0)
		return error_code(err, ENOMEM);
	if (!loader->only && finish_for_clients(config, err) < 0)
		return -1;
	return loader->scope == CONFIG_DAEMON ? finish_for_daemons(config, last, err) : 0;
}
