/* Slurm's host lists: base's, behind a lock. */
#include <pthread.h>
#include <slurm/spur_compat.h>
#include <string.h>

#include "api/result.h"
#include "base/host_file.h"
#include "base/text.h"

/* What a hostlist_t points to. */
struct guarded {
	pthread_mutex_t mutex;
	struct hostlist *hosts;
};

static struct guarded *guarded_lock(hostlist_t *handle)
{
	struct guarded *list = (struct guarded *)handle;

	if (list)
		pthread_mutex_lock(&list->mutex);
	else
		FAIL_SAYING(EINVAL, "the host list is NULL");
	return list;
}

static void guarded_unlock(struct guarded *list)
{
	if (list)
		pthread_mutex_unlock(&list->mutex);
}
DEFINE_CLEANUP(guarded, guarded_unlock);

hostlist_t *slurm_hostlist_create(const char *text)
{
	struct error err;
	AUTO(hostlist) hosts = hostlist_parse(text, &err);
	struct guarded *list = hosts ? malloc(sizeof(*list)) : NULL;

	if (!hosts)
		error_publish(&err);
	else if (!list)
		FAIL(ENOMEM);
	else
		*list = (struct guarded){ PTHREAD_MUTEX_INITIALIZER, TAKE(hosts) };
	return (hostlist_t *)list;
}

void slurm_hostlist_destroy(hostlist_t *hosts)
{
	struct guarded *list = (struct guarded *)hosts;

	if (list)
		hostlist_free(list->hosts);
	free(list);
}

int slurm_hostlist_count(hostlist_t *hosts)
{
	AUTO(guarded) list = guarded_lock(hosts);

	return list ? (int)hostlist_count(list->hosts) : -1;
}

int slurm_hostlist_find(hostlist_t *hosts, const char *hostname)
{
	AUTO(guarded) list = guarded_lock(hosts);

	return list && hostname ? (int)hostlist_find(list->hosts, hostname) : FAIL_NULL();
}

int slurm_hostlist_push(hostlist_t *hosts, const char *text)
{
	AUTO(guarded) list = guarded_lock(hosts);
	struct error err;

	if (!list || !text)
		return 0;

	size_t before = hostlist_count(list->hosts);

	if (hostlist_append(list->hosts, text, &err) < 0)
		error_publish(&err);
	return (int)(hostlist_count(list->hosts) - before);
}

int slurm_hostlist_push_host(hostlist_t *hosts, const char *host)
{
	AUTO(guarded) list = guarded_lock(hosts);

	return list && !text_is_empty(host) && hostlist_append_name(list->hosts, host) == 0;
}

char *slurm_hostlist_shift(hostlist_t *hosts)
{
	AUTO(guarded) list = guarded_lock(hosts);

	return list ? hostlist_shift(list->hosts) : NULL;
}

void slurm_hostlist_uniq(hostlist_t *hosts)
{
	AUTO(guarded) list = guarded_lock(hosts);

	if (list)
		hostlist_sort_unique(list->hosts);
}

char *slurm_hostlist_ranged_string_xmalloc(hostlist_t *hosts)
{
	AUTO(guarded) list = guarded_lock(hosts);
	SCOPED(buffer) text = { 0 };

	if (!list)
		return NULL;
	hostlist_put(&text, list->hosts);
	return buffer_take_text(&text);
}

ssize_t slurm_hostlist_ranged_string(hostlist_t *hosts, size_t size, char *buf)
{
	if (!hosts || !buf)
		return FAIL_NULL();

	AUTO_FREE char *text = slurm_hostlist_ranged_string_xmalloc(hosts);

	if (!text)
		return FAIL(ENOMEM);

	size_t length = snprintf(buf, size, "%s", text);

	return length < size ? (ssize_t)length : FAIL(ERANGE);
}

char *slurm_hostlist_deranged_string_xmalloc(hostlist_t *hosts)
{
	AUTO(guarded) list = guarded_lock(hosts);
	SCOPED(buffer) text = { 0 };

	if (!list)
		return NULL;
	for (size_t i = 0; i < hostlist_count(list->hosts); i++)
		buffer_printf(&text, "%s%s", i ? "," : "", hostlist_at(list->hosts, i));
	return buffer_take_text(&text);
}

char *slurm_read_hostfile(const char *filename, int count)
{
	struct buffer text = { 0 };
	struct error err;

	if (!filename) {
		FAIL_NULL();
		return NULL;
	}

	AUTO(hostlist) hosts = host_file_read(filename, &err);
	size_t found = hosts ? hostlist_count(hosts) : 0;
	size_t wanted = count == (int)NO_VAL ? found : (size_t)MAX(count, 0);

	if (!hosts || wanted == 0 || wanted > found) {
		if (hosts)
			error_set(&err, EINVAL, "%.200s names %zu nodes, and %d are wanted",
				  filename, found, count);
		error_publish(&err);
		return NULL;
	}

	AUTO_FREE const char **names = calloc(wanted, sizeof(*names));

	if (!names)
		return NULL;
	for (size_t i = 0; i < wanted; i++)
		names[i] = hostlist_at(hosts, i);
	hostlist_put_names(&text, names, wanted);
	return buffer_take_text(&text);
}
