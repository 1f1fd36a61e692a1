#include "base/file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cleanup.h"

enum { READ_SIZE = 4000 };

int file_write_all(int fd, struct span data)
{
	for (size_t done = 0; done < data.size;) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, data.data + done, data.size - done));

		if (written < 0)
			return -1;
		done += written;
	}
	return 0;
}

static int too_big(void)
{
	errno = EFBIG;
	return -1;
}

int file_read_all(int fd, size_t limit, struct buffer *out)
{
	struct stat status;

	if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size > limit)
		return too_big();
	for (size_t start = out->size; out->size - start <= limit;) {
		char *room = buffer_reserve(out, READ_SIZE);

		if (!room)
			return -1;

		ssize_t got = TEMP_FAILURE_RETRY(read(fd, room, out->capacity - out->size - 1));

		if (got <= 0)
			return (int)got;
		buffer_resize(out, out->size + got);
	}
	return too_big();
}

int file_read(const char *path, size_t limit, struct buffer *out)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? -1 : file_read_all(fd, limit, out);
}

int file_make_folders(const char *path, mode_t mode)
{
	if (mkdir(path, mode) == 0 || errno == EEXIST)
		return 0;

	const char *slash = strrchr(path, '/');

	if (errno != ENOENT || !slash || slash == path)
		return -1;

	AUTO_FREE char *parent = strndup(path, slash - path);

	if (!parent || file_make_folders(parent, mode) < 0)
		return -1;
	return mkdir(path, mode) == 0 || errno == EEXIST ? 0 : -1;
}
