/* A daemon's log. Until log_open, errors go to standard error and the rest nowhere. */
#pragma once
#include <time.h>

#include "base/error.h"

/* Numbered as SlurmctldDebug numbers them. */
enum log_level { LOG_LEVEL_ERROR = 2, LOG_LEVEL_INFO, LOG_LEVEL_VERBOSE, LOG_LEVEL_DEBUG };
enum { LOG_LEVEL_MOST = 9 };

/*
 * Appends to the file at path or, if path is NULL, to syslog. With `echo`, lines go to standard
 * error too, and then never to syslog. Call it again to reopen a rotated file.
 */
int log_open(const char *path, int level, bool echo, struct error *err);

/* The open file, or -1: a child that closes its descriptors should spare this one. */
int log_descriptor(void);

/* For a child whose standard error is to be someone else's. */
void log_stop_echo(void);

/* Any thread may log. Control characters are escaped, so a line is always one line. */
void log_write(enum log_level level, const char *format, ...) PRINTF_LIKE(2);

/* Keeps lines that anyone can provoke from filling the disk. All zero is fresh. */
struct log_quota {
	time_t since;
	unsigned taken;
};

/* Whether another line may be written: 100 may in a minute. The log tells of those left out. */
bool log_quota_take(struct log_quota *quota);

#define log_error(...) log_write(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_info(...) log_write(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_verbose(...) log_write(LOG_LEVEL_VERBOSE, __VA_ARGS__)
#define log_debug(...) log_write(LOG_LEVEL_DEBUG, __VA_ARGS__)
