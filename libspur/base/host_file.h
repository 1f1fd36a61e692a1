/* A file of host names, which a command takes in place of a host list. */
#pragma once
#include "base/hostlist.h"

/* Its hosts, in order and with their repeats. The caller owns the result. NULL on failure. */
struct hostlist *host_file_read(const char *path, struct error *err);
