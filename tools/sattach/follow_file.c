#include "sattach/follow_file.h"

#include <fcntl.h>
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "common/cli.h"

/* Another host writes the file, so no notice would come of a change. */
enum { LOOK_EVERY_S = 1 };

static int copy_news(int fd, const char *path)
{
	char bytes[64 << 10];
	ssize_t got;

	while ((got = read(fd, bytes, sizeof(bytes))) > 0)
		if (file_write_all(STDOUT_FILENO, (struct span){ bytes, got }) < 0)
			return cli_error("cannot write: %m");
	return got < 0 ? cli_error("cannot read %s: %m", path) : 0;
}

/* A job that has only just started may not have made its file yet. */
int follow_file(const char *path, uint32_t job_id)
{
	AUTO_CLOSE int fd = -1;

	for (bool ended = false;;
	     ended = spur_wait_job(job_id, LOOK_EVERY_S, NULL, NULL) == 0 || errno != ETIMEDOUT) {
		if (fd < 0 && (fd = open(path, O_RDONLY | O_CLOEXEC)) < 0 &&
		    (ended || errno != ENOENT))
			return cli_error("cannot open %s: %m", path);
		if (fd >= 0 && copy_news(fd, path) < 0)
			return -1;
		if (ended)
			return 0;
	}
}
