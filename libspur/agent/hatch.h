/* Passing an open descriptor to another process, over a datagram socket. Nothing here allocates. */
#pragma once
#include "base/buffer.h"

/* Sends a copy of fd with a note, to `path` or, if that is NULL, to the socket's peer. */
int hatch_pass(int hatch, const char *path, int fd, struct span note);

/* Returns the next descriptor, and its note, which must have that size. -1 if none waits. */
int hatch_take(int hatch, void *note, size_t size);

/* A socket that does not block, bound to the path if there is one. -1 with errno set on failure. */
int hatch_open(const char *path);
