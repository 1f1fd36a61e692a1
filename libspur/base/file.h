/* Whole files and folders. Each function returns 0, or -1 with errno set. */
#pragma once
#include <sys/types.h>

#include "base/buffer.h"

int file_write_all(int fd, struct span data);

/* Appends all that is left of fd. Past `limit` bytes it fails with EFBIG, at once if it can. */
int file_read_all(int fd, size_t limit, struct buffer *out);
int file_read(const char *path, size_t limit, struct buffer *out);

/* Like mkdir -p. */
int file_make_folders(const char *path, mode_t mode);
