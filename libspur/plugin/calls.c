#include <pthread.h>

#include "plugin/lmdb_calls.h"
#include "plugin/loader.h"
#include "plugin/uv_calls.h"

const struct lmdb_calls *lmdb;
const struct uv_calls *uv;

int lmdb_calls_load(const char *plugin_dir, struct error *err)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct plugin *kept;

	pthread_mutex_lock(&lock);
	if (!kept && (kept = plugin_load(plugin_dir, "store/lmdb", err)))
		lmdb = kept->ops;

	int status = kept ? 0 : -1;

	pthread_mutex_unlock(&lock);
	return status;
}

int uv_calls_load(const char *plugin_dir, struct error *err)
{
	static struct plugin *kept;

	if (!kept && (kept = plugin_load(plugin_dir, "loop/libuv", err)))
		uv = kept->ops;
	return kept ? 0 : -1;
}
