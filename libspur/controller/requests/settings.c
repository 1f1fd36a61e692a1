/* Listing the settings, and changing the few that need no reconfiguration. */
#include <inttypes.h>

#include "base/text.h"
#include "controller/jobs.h"
#include "controller/requests/handlers.h"
#include "controller/tuning.h"

static void add_setting(const char *key, const char *value, void *list)
{
	struct setting *setting = MUST(vec_grow(list, sizeof(*setting)));

	*setting = (struct setting){ must_strdup(key), must_strdup(value) };
}

static void add_fact(struct inventory *inventory, const char *key, uint64_t number)
{
	AUTO_FREE char *value = MUST(text_format("%" PRIu64, number));

	add_setting(key, value, &inventory->facts);
}

static void amend_setting(const char *key, const char *value, void *inventory)
{
	VEC_FOREACH (setting, &((struct inventory *)inventory)->settings)
		if (text_equal(setting->key, key))
			must_replace(&setting->value, value);
}

int handle_list_settings(struct cluster *cluster, struct request *request, struct error *err)
{
	struct inventory *inventory = request->reply;

	if (inventory_open(cluster, request, err) < 0)
		return -1;
	config_walk_settings(cluster->config, add_setting, &inventory->settings);
	config_walk_cgroup_settings(cluster->config, add_setting, &inventory->cgroup_settings);
	tuning_walk_settings(&cluster->tuning, amend_setting, inventory);
	add_fact(inventory, "BOOT_TIME", cluster->start_time);
	add_fact(inventory, "DefMemPerGPU", cluster->config->def_mem_per_gpu);
	add_fact(inventory, "NEXT_JOB_ID", jobs_next_id(cluster));
	return 0;
}

int handle_set_scheduler_log(struct cluster *cluster, struct request *request, struct error *err)
{
	cluster->tuning.logs_starts = ((const struct control *)request->body)->log_level > 0;
	cluster_touch(cluster);
	return 0;
}

int handle_set_debug_flags(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct control *control = request->body;

	cluster->tuning.debug_flags &= ~control->flags_off;
	cluster->tuning.debug_flags |= control->flags_on;
	cluster_touch(cluster);
	return 0;
}

int handle_set_dampening(struct cluster *cluster, struct request *request, struct error *err)
{
	uint16_t factor = ((const struct control *)request->body)->dampening;

	if (factor == 0)
		return error_set(err, EINVAL, "a dampening factor is at least 1");
	cluster_touch(cluster);
	return tuning_set_dampening(cluster, factor, err);
}
