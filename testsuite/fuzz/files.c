/*
 * Files for the parsers, so that no input makes them read the machine's. The linker sends their
 * calls here. The first file that is asked for is the input's first part, and so on.
 */
#include <glob.h>

#include "fuzz.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __wrap_file_read(const char *path, size_t limit, struct buffer *out);
int __wrap_file_read_all(int fd, size_t limit, struct buffer *out);
int __wrap_glob(const char *pattern, int flags, void *on_error, glob_t *found);

static struct span unread;

void fuzz_set_files(const uint8_t *data, size_t size)
{
	unread = (struct span){ (const char *)data, size };
}

int __wrap_file_read(const char *path, size_t limit, struct buffer *out)
{
	size_t size = unread.size ? strnlen(unread.data, unread.size) : 0;
	size_t used = MIN(size + 1, unread.size);

	if (!unread.size || size > limit) {
		errno = unread.size ? EFBIG : ENOENT;
		return -1;
	}
	buffer_append(out, unread.data, size);
	unread = (struct span){ unread.data + used, unread.size - used };
	return 0;
}

int __wrap_file_read_all(int fd, size_t limit, struct buffer *out)
{
	return __wrap_file_read(NULL, limit, out);
}

int __wrap_glob(const char *pattern, int flags, void *on_error, glob_t *found)
{
	return GLOB_NOMATCH;
}
/* NOLINTEND(bugprone-reserved-identifier) */
