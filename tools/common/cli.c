#include "common/cli.h"

#include <signal.h>
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "base/text.h"

const char *cli_name = "spur";

static void say(FILE *stream, const char *label, const char *format, va_list arguments)
{
	SCOPED(buffer) text = { 0 };
	SCOPED(buffer) line = { 0 };

	buffer_vprintf(&text, format, arguments);
	if (label)
		buffer_printf(&line, "%s: %s", cli_name, label);
	text_put_escaped(&line, buffer_text(&text));
	buffer_putc(&line, '\n');
	if (stream != stdout)
		fflush(stdout);
	fputs(buffer_text(&line), stream);
}

#define SAY(stream, label, format)                                                                 \
	do {                                                                                       \
		va_list arguments;                                                                 \
		va_start(arguments, format);                                                       \
		say(stream, label, format, arguments);                                             \
		va_end(arguments);                                                                 \
	} while (0)

int cli_error(const char *format, ...)
{
	SAY(stderr, "error: ", format);
	return -1;
}

void cli_note(const char *format, ...)
{
	SAY(stderr, "", format);
}

int cli_complain(const char *format, ...)
{
	SAY(stderr, NULL, format);
	return -1;
}

void cli_hint(const char *format, ...)
{
	if (isatty(STDERR_FILENO))
		SAY(stderr, "hint: ", format);
}

void cli_say(const char *format, ...)
{
	SAY(stdout, NULL, format);
}

/* Whether the code is a verdict on the request, for which Slurm's sentence is the known one. */
static bool is_verdict(int code)
{
	return code >= ESLURM_INVALID_PARTITION_NAME && code < ESLURMD_KILL_TASK_FAILED &&
	       code != ESLURM_WRITING_TO_FILE && code != ESLURM_NOT_SUPPORTED;
}

int cli_explain(void)
{
	spur_error_t error = spur_last_error();

	if (!error.code || error.in_slurm || text_equal(error.text, slurm_strerror(error.code)))
		return -1;
	if (!is_verdict(error.code))
		return cli_error("%s", error.text);
	cli_hint("%s", error.text);
	return -1;
}

static int report_lost_output(void)
{
	/* The reader has seen enough. End as quietly as if SIGPIPE were not ignored. */
	if (errno == EPIPE)
		return 128 + SIGPIPE;
	cli_error("cannot write the output: %s", slurm_strerror(errno));
	return 1;
}

void cli_print(struct buffer *out)
{
	if (out->failed)
		must_fail();
	if (fwrite(buffer_text(out), 1, out->size, stdout) != out->size)
		_exit(report_lost_output());
	buffer_resize(out, 0);
}

int cli_finish(int status)
{
	return fflush(stdout) == 0 && !ferror(stdout) ? status : report_lost_output();
}
