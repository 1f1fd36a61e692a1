/* The global keys as `scontrol show config` words them. */
#include <ctype.h>
#include <slurm/slurm_version.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "config/globals.h"

typedef void visitor(const char *key, const char *value, void *context);

static void show_controllers(const struct config *config, visitor *visit, void *context)
{
	for (uint32_t i = 0; i < config->controller_hosts.count; i++) {
		const char *host = config->controller_hosts.items[i];
		const char *address = config->controller_addresses.items[i];
		SCOPED(buffer) value = { 0 };
		char key[32];

		snprintf(key, sizeof(key), "SlurmctldHost[%u]", i);
		buffer_puts(&value, host);
		if (!text_equal(host, address))
			buffer_printf(&value, "(%s)", address);
		visit(key, buffer_text(&value), context);
	}
}

static void put_as_written(struct buffer *out, const struct config *config, const struct key *key)
{
	const char *written = config->written[key - global_keys];

	if (!text_is_empty(written))
		buffer_puts(out, written);
	else if (!key->fallback)
		buffer_puts(out, "(null)");
	else
		buffer_append(out, key->fallback, strcspn(key->fallback, ","));
}

void setting_show(const struct config *config, const struct key *key, visitor *visit, void *context)
{
	SCOPED(buffer) value = { 0 };

	if (key->hidden || key->class == KEY_OBSOLETE || key->class == KEY_ALIAS)
		return;
	if (key->type == &controller_value)
		show_controllers(config, visit, context);
	else if (key->type && key->type->show)
		key->type->show(&value, key, config);
	else
		put_as_written(&value, config, key);
	if (!value.size)
		return;
	if (key->unit && isdigit((unsigned char)value.data[value.size - 1]))
		buffer_printf(&value, " %s", key->unit);
	visit(key->name, buffer_text(&value), context);
}

/* What no key sets. */
static void show_facts(const struct config *config, visitor *visit, void *context)
{
	char version[32];

	snprintf(version, sizeof(version), "%d.%02d.%d", SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER),
		 SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER),
		 SLURM_VERSION_MICRO(SLURM_VERSION_NUMBER));
	visit("SLURM_CONF", text_or(config->source.file, "(null)"), context);
	visit("SLURM_VERSION", version, context);
}

void config_walk_settings(const struct config *config, visitor *visit, void *context)
{
	KEYS_FOREACH (key, global_keys) {
		if (text_equal(key->name, "SlurmctldAddr"))
			show_facts(config, visit, context);
		setting_show(config, key, visit, context);
	}
}

void config_walk_cgroup_settings(const struct config *config, visitor *visit, void *context)
{
	KEYS_FOREACH (key, cgroup_keys)
		if (key->class == KEY_USED &&
		    (key->type != &limit_value || key_number(key, config) != INFINITE16))
			setting_show(config, key, visit, context);
}
