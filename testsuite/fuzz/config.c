/* slurm.conf, then after each NUL the next file that is read: an Include, gres.conf, cgroup.conf.
 */
#include "config/config.h"

#include "fuzz.h"

static void check_setting(const char *key, const char *value, void *context)
{
	REQUIRE(key[0] && value);
}

static bool loads(const uint8_t *data, size_t size, enum config_scope scope)
{
	struct config_source source = { .file = "/nonexistent/slurm.conf" };
	struct error err = { 0 };

	fuzz_set_files(data, size);

	AUTO(config) config = config_load(&source, scope, &err);

	REQUIRE(config || err.text[0]);
	if (!config || scope == CONFIG_CLIENT)
		return config;
	config_walk_settings(config, check_setting, NULL);
	VEC_FOREACH (node, &config->nodes)
		REQUIRE(config_find_node(config, node->name) == node - config->nodes.items);
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	bool for_client = loads(data, size, CONFIG_CLIENT);

	/* Commands must be able to reach any controller that can start. */
	REQUIRE(!loads(data, size, CONFIG_DAEMON) || for_client);
	return 0;
}
