#include "base/log.h"

#include <fcntl.h>
#include <stdio.h>
#include <syslog.h>
#include <time.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"

enum { LONGEST_MESSAGE = 2048 };

static struct {
	int fd, level;
	bool echo;
} sink = { .fd = -1, .level = LOG_LEVEL_ERROR, .echo = true };

int log_open(const char *path, int level, bool echo, struct error *err)
{
	if (path) {
		AUTO_CLOSE int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);

		if (fd < 0)
			return error_errno(err, "cannot open the log %s", path);
		/* Keep the number, which another thread may be about to write to. */
		if (sink.fd < 0)
			sink.fd = TAKE_FD(fd);
		else
			dup3(fd, sink.fd, O_CLOEXEC);
	}
	sink.level = level;
	sink.echo = echo;
	return 0;
}

int log_descriptor(void)
{
	return sink.fd;
}

void log_stop_echo(void)
{
	sink.echo = false;
}

static void put_time(struct buffer *line)
{
	struct timespec now;
	struct tm local;
	char text[32];

	clock_gettime(CLOCK_REALTIME, &now);
	strftime(text, sizeof(text), "%FT%T", localtime_r(&now.tv_sec, &local));
	buffer_printf(line, "[%s.%03ld] ", text, now.tv_nsec / 1000000);
}

void log_write(enum log_level level, const char *format, ...)
{
	if ((int)level > sink.level)
		return;

	SCOPED(buffer) line = { 0 };
	char message[LONGEST_MESSAGE];
	bool to_syslog = sink.fd < 0 && !sink.echo;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);

	if (!to_syslog)
		put_time(&line);
	buffer_puts(&line, level == LOG_LEVEL_ERROR ? "error: " : "");
	text_put_escaped(&line, message);
	buffer_putc(&line, '\n');

	if (to_syslog)
		syslog(LOG_DAEMON | (level == LOG_LEVEL_ERROR ? LOG_ERR : LOG_INFO), "%s",
		       buffer_text(&line));
	if (sink.fd >= 0)
		file_write_all(sink.fd, buffer_span(&line));
	if (sink.echo)
		file_write_all(STDERR_FILENO, buffer_span(&line));
}

bool log_quota_take(struct log_quota *quota)
{
	enum { LINES = 100, PERIOD_S = 60 };
	time_t now = time(NULL);

	if (now < quota->since || now - quota->since >= PERIOD_S)
		*quota = (struct log_quota){ now };
	if (++quota->taken == LINES + 1)
		log_error("leaving out more lines like the last for up to a minute");
	return quota->taken <= LINES;
}
