/* Loading: which files are read, and in what order their lines take effect. */
#include <string.h>

#include "base/digest.h"
#include "base/text.h"
#include "config/loader.h"

static int (*const daemon_steps[])(struct loader *loader, struct error *err) = {
	nodes_load,	 additions_load, node_sets_load, partitions_load,
	down_nodes_load, gres_load,	 cgroup_load,
};

int loader_spend(struct loader *loader, size_t mentions, struct error *err)
{
	loader->mentions += mentions;
	if (loader->mentions > CONFIG_MOST_MENTIONS)
		return error_set(
			err, EINVAL,
			"the configuration's lists may expand to %d names in all: shorten them",
			CONFIG_MOST_MENTIONS);
	return 0;
}

struct hostlist *loader_expand(struct loader *loader, const char *text, struct error *err)
{
	AUTO(hostlist) hosts = hostlist_parse(text, err);

	if (!hosts && err->code != ENOMEM)
		error_recode(err, EINVAL);
	return hosts && loader_spend(loader, hostlist_count(hosts), err) == 0 ? TAKE(hosts) : NULL;
}

struct document loader_new_document(const struct loader *loader)
{
	return (struct document){
		.folder = loader->folder,
		.cluster_name = loader->config->cluster_name,
		.notes = &loader->config->notes,
	};
}

static void loader_clear(struct loader *loader)
{
	VEC_FOREACH (set, &loader->node_sets)
		numbers_clear(&set->indexes);
	vec_release(&loader->node_sets);
	document_clear(&loader->document);
	free((char *)loader->folder);
	config_free(loader->config);
}

static int begin_personal(struct loader *loader, const char *home, struct error *err)
{
	struct config *config = loader->config;
	SCOPED(buffer) socket = { 0 };

	config->source.home = path_normalise(home, err);
	if (!config->source.home)
		return -1;

	struct digest digest =
		digest_of((struct span){ config->source.home, strlen(config->source.home) });

	config->slurm_user = config->slurmd_user = geteuid();
	buffer_printf(&socket, "/tmp/spur-%u/", config->slurm_user);
	for (size_t i = 0; i < 8; i++)
		buffer_printf(&socket, "%02x", digest.bytes[i]);
	config->socket_path = buffer_take_text(&socket);
	config->cluster_name = strdup("personal");
	loader->folder = strdup(config->source.home);
	return config->socket_path && config->cluster_name && loader->folder ?
		       0 :
		       error_code(err, ENOMEM);
}

static int begin_shared(struct loader *loader, const char *file, struct error *err)
{
	const char *slash = strrchr(file, '/');

	loader->config->source.file = strdup(file);
	loader->folder = slash ? strndup(file, MAX(slash - file, 1)) : strdup(".");
	return loader->config->source.file && loader->folder ? 0 : error_code(err, ENOMEM);
}

static int read_files(struct loader *loader, struct error *err)
{
	struct document *document = &loader->document;

	*document = loader_new_document(loader);
	if (loader->scope == CONFIG_CLIENT)
		document->skips = key_opens_record;
	if (loader->config->source.file)
		return document_read(document, loader->config->source.file, err);
	if (loader->scope == CONFIG_CLIENT && !loader->only)
		return 0;
	document->generated = true;
	if (document_read_optional(document, "generated.conf", err) < 0)
		return -1;
	document->generated = false;
	return document_read_optional(document, "slurm.conf", err) < 0 ? -1 : 0;
}

static int load(struct loader *loader, const struct config_source *source, struct error *err)
{
	loader->config = calloc(1, sizeof(*loader->config));
	if (!loader->config)
		return error_code(err, ENOMEM);
	if ((loader->config->base = loader->base))
		loader->base->borrowers++;
	if (source->file ? begin_shared(loader, source->file, err) < 0 :
			   begin_personal(loader, source->home, err) < 0)
		return -1;
	if ((loader->base ? additions_read : read_files)(loader, err) < 0 ||
	    globals_load(loader, err) < 0)
		return -1;
	if (loader->scope == CONFIG_DAEMON)
		ARRAY_FOREACH (step, daemon_steps)
			if ((*step)(loader, err) < 0)
				return -1;
	return 0;
}

struct config *config_load(const struct config_source *source, enum config_scope scope,
			   struct error *err)
{
	SCOPED(loader) loader = { .scope = scope };

	if (load(&loader, source, err) < 0)
		return NULL;
	if (!(loader.config->document = malloc(sizeof(loader.document)))) {
		error_code(err, ENOMEM);
		return NULL;
	}
	*loader.config->document = TAKE(loader.document);
	return TAKE(loader.config);
}

struct config *config_extend(struct config *config, const struct node_additions *additions,
			     struct error *err)
{
	SCOPED(loader) loader = { .scope = CONFIG_DAEMON,
				  .base = config->base ? config->base : config,
				  .additions = additions };

	return load(&loader, &config->source, err) < 0 ? NULL : TAKE(loader.config);
}

static void keep_first_value(const char *key, const char *value, void *context)
{
	struct buffer *kept = context;

	if (!kept->size)
		buffer_puts(kept, value);
}

static char *show_setting(const struct config *config, const struct key *key, struct error *err)
{
	SCOPED(buffer) value = { 0 };

	setting_show(config, key, keep_first_value, &value);
	keep_first_value(key->name, "(null)", &value);
	if (value.failed)
		error_code(err, ENOMEM);
	return buffer_take_text(&value);
}

char *config_read_setting(const struct config_source *source, const char *key, struct error *err)
{
	SCOPED(loader) loader = { .scope = CONFIG_CLIENT, .only = key_find(global_keys, key) };

	if (!loader.only) {
		error_set(err, EINVAL, "there is no setting %.60s", key);
		return NULL;
	}
	return load(&loader, source, err) < 0 ? NULL :
						show_setting(loader.config, loader.only, err);
}

char *config_recall_setting(const struct config *config, const char *key, struct error *err)
{
	const struct key *row = key_find(global_keys, key);

	if (row && row->client && config->source.file)
		return show_setting(config, row, err);
	return config_read_setting(&config->source, key, err);
}

static void network_settings_clear(struct network_settings *network)
{
	char *texts[] = {
		network->auth_type,
		network->auth_alt_types,
		network->tls_type,
		network->munge_socket,
		network->jwt_key_file,
		network->user_claim,
		network->controller_files.certificate,
		network->controller_files.key,
		network->agent_files.certificate,
		network->agent_files.key,
		network->controller_address,
	};

	ARRAY_FOREACH (text, texts)
		free(*text);
}

void config_free(struct config *config)
{
	if (!config || config->borrowers-- > 0)
		return;

	char *texts[] = {
		config->cluster_name,
		config->socket_path,
		config->state_folder,
		config->controller_pid_file,
		config->controller_log_file,
		config->spool_folder,
		config->agent_pid_file,
		config->agent_log_file,
		config->plugin_dir,
		config->plugstack_file,
		config->select_type,
		config->priority_type,
		config->mail_program,
		config->mail_domain,
		config->gres_types,
		config->mpi_default,
		config->propagate_limits,
		config->propagate_limits_except,
		config->accounting.tres,
		config->hooks.task_prolog,
		config->hooks.task_epilog,
		config->hooks.health_check,
		config->srun_prolog,
		config->srun_epilog,
		config->priority.tres_weights,
		config->priority.parameters,
		config->preemption.type,
		config->accounting.storage_type,
		config->contain.mountpoint,
		config->web.rest_files.certificate,
		config->web.rest_files.key,
	};

	ARRAY_FOREACH (text, texts)
		free(*text);
	for (size_t i = 0; config->written && i < global_key_count; i++)
		free(config->written[i]);
	free(config->written);
	VEC_FOREACH (node, &config->nodes)
		node_clear(node);
	vec_release(&config->nodes);
	VEC_FOREACH (partition, &config->partitions)
		partition_clear(partition);
	vec_release(&config->partitions);
	config_source_clear(&config->source);
	strings_clear(&config->controller_hosts);
	strings_clear(&config->controller_addresses);
	strings_clear(&config->notes);
	strings_clear(&config->job_submit_types);
	strings_clear(&config->hooks.prolog);
	strings_clear(&config->hooks.epilog);
	strings_clear(&config->hooks.controller_prolog);
	strings_clear(&config->hooks.controller_epilog);
	tres_list_clear(&config->licenses);
	network_settings_clear(&config->network);
	if (config->document)
		document_clear(config->document);
	free(config->document);
	config_free(config->base);
	free(config);
}

static int compare_name_to_node(const void *name, const void *node)
{
	return hostname_compare(name, ((const struct node *)node)->name);
}

ssize_t config_find_node(const struct config *config, const char *name)
{
	if (!config->nodes.count)
		return -1;

	const struct node *node = bsearch(name, config->nodes.items, config->nodes.count,
					  sizeof(*node), compare_name_to_node);

	return node ? node - config->nodes.items : -1;
}

char *config_node_path(const char *pattern, const struct node *node)
{
	SCOPED(buffer) path = { 0 };

	for (const char *at = pattern; *at; at++) {
		if (at[0] == '%' && (at[1] == 'n' || at[1] == 'h'))
			buffer_puts(&path, *++at == 'n' ? node->name : node->node_hostname);
		else
			buffer_putc(&path, *at);
	}
	return buffer_take_text(&path);
}
