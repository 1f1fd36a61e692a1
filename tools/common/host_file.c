#include "common/host_file.h"

#include "base/file.h"
#include "base/vec.h"

enum { LARGEST_FILE = 64 << 20 };

static int append_hosts(struct hostlist *hosts, const char *path, struct error *err)
{
	SCOPED(buffer) text = { 0 };
	SCOPED(strings) lines = { 0 };

	if (file_read(path, LARGEST_FILE, &text) < 0)
		return error_errno(err, "cannot read %s", path);
	if (strlen(buffer_text(&text)) != text.size)
		return error_set(err, EINVAL, "%s is not a text file", path);
	must_succeed(strings_split(&lines, buffer_text(&text), "\r\n"));
	VEC_FOREACH (line, &lines) {
		*strchrnul(*line, '#') = '\0';
		if (hostlist_append(hosts, *line, err) < 0)
			return error_wrap(err, "%s", path);
	}
	return 0;
}

struct hostlist *host_file_read(const char *path, struct error *err)
{
	AUTO(hostlist) hosts = MUST(hostlist_parse(NULL, err));

	return append_hosts(hosts, path, err) < 0 ? NULL : TAKE(hosts);
}
