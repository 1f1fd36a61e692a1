#include <slurm/spur.h>

#include "api/result.h"
#include "config/config.h"
#include "plugin/lmdb_calls.h"
#include "store/backup.h"

static int back_up(const char *path, struct error *err)
{
	SCOPED(config_source) source = { 0 };

	if (config_locate(&source, NULL, err) < 0)
		return -1;

	AUTO(config) config = config_load(&source, CONFIG_DAEMON, err);

	if (!config || lmdb_calls_load(config->plugin_dir, err) < 0)
		return -1;
	return store_back_up(config->state_folder, path, err);
}

int spur_backup_store(const char *path)
{
	struct error err;

	return path ? result_of(back_up(path, &err), &err) : FAIL_NULL();
}
