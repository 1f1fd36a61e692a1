/* A node's end of sbcast. */
#pragma once
#include "agent/supervisor.h"

/* Starts a process that takes the file from a copy of the connection, as the job's user. */
int broadcast_receive(const struct site *site, const struct permit *permit,
		      const struct file_spec *file, int fd, struct error *err);
