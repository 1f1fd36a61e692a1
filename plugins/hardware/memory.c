/* In a container, hwloc reports the memory of the whole host. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/macros.h"
#include "probe.h"

/* Versions 2 and 1 of control groups. */
static const struct hierarchy {
	const char *controllers; /* as /proc/self/cgroup has them, between their colons */
	const char *mount, *limit_file;
} hierarchies[] = {
	{ "::", "/sys/fs/cgroup", "memory.max" },
	{ ":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes" },
};

static uint64_t read_limit(const char *path)
{
	FILE *file = fopen(path, "re");
	uint64_t bytes;

	if (!file)
		return UINT64_MAX;
	if (fscanf(file, "%" SCNu64, &bytes) != 1)
		bytes = UINT64_MAX; /* "max" */
	fclose(file);
	return bytes;
}

/* Cuts `group` short as it climbs. */
static uint64_t tightest_limit(const char *root, const struct hierarchy *hierarchy, char *group)
{
	uint64_t bytes = UINT64_MAX;

	for (char *end = strchrnul(group, '\n'); end; end = strrchr(group, '/')) {
		char path[PATH_MAX];

		*end = '\0';
		snprintf(path, sizeof(path), "%s%s%s/%s", root, hierarchy->mount, group,
			 hierarchy->limit_file);

		uint64_t own_bytes = read_limit(path);

		bytes = MIN(bytes, own_bytes);
	}
	return bytes;
}

uint64_t memory_limit_bytes(const char *root)
{
	char path[PATH_MAX], line[PATH_MAX];
	uint64_t bytes = UINT64_MAX;

	snprintf(path, sizeof(path), "%s/proc/self/cgroup", root);

	FILE *groups = fopen(path, "re");

	if (!groups)
		return bytes;
	while (bytes == UINT64_MAX && fgets(line, sizeof(line), groups)) {
		char *controllers = strchrnul(line, ':');

		ARRAY_FOREACH (hierarchy, hierarchies) {
			size_t length = strlen(hierarchy->controllers);

			if (strncmp(controllers, hierarchy->controllers, length) == 0)
				bytes = tightest_limit(root, hierarchy, controllers + length);
		}
	}
	fclose(groups);
	return bytes;
}
