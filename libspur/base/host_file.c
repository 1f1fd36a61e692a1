#include "base/host_file.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

enum { MOST_HOST_FILE_BYTES = 16 << 20 };

/* An item is a host list, and may end in "*N" to repeat it. */
static int add_hosts(struct hostlist *hosts, char *item, struct error *err)
{
	const char *names = strsep(&item, "*");
	uint64_t repeats = 1;

	if (item && !text_to_number(item, HOSTLIST_MOST_HOSTS, &repeats))
		return error_set(err, EINVAL, "\"%.40s\" is no count of repeats", item);
	while (*names && repeats-- > 0) {
		if (hostlist_append(hosts, names, err) < 0)
			return -1;
		if (hostlist_count(hosts) > HOSTLIST_MOST_HOSTS)
			return error_set(err, E2BIG, "it names over %d nodes", HOSTLIST_MOST_HOSTS);
	}
	return 0;
}

static int read_hosts(struct hostlist *hosts, const char *path, struct error *err)
{
	SCOPED(buffer) file = { 0 };

	if (file_read(path, MOST_HOST_FILE_BYTES, &file) < 0)
		return error_code(err, errno);
	for (char *line, *rest = file.data; (line = strsep(&rest, "\n"));) {
		line[strcspn(line, "#")] = '\0';
		for (char *item; (item = strsep(&line, " \t\r"));)
			if (add_hosts(hosts, item, err) < 0)
				return -1;
	}
	return hostlist_count(hosts) ? 0 : error_set(err, EINVAL, "it names no node");
}

struct hostlist *host_file_read(const char *path, struct error *err)
{
	AUTO(hostlist) hosts = hostlist_parse(NULL, err);

	if (hosts && read_hosts(hosts, path, err) == 0)
		return TAKE(hosts);
	error_wrap(err, "cannot use the node file %s", path);
	return NULL;
}
