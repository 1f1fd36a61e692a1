/* The log functions of spank.h, which any program may call. */
#include <stdio.h>

#include "base/text.h"
#include "plugin/stack.h"

static stack_voice *chosen_voice;
static int most_level = LOG_LEVEL_INFO;

void stack_set_voice(stack_voice *voice, int level)
{
	chosen_voice = voice;
	most_level = level;
}

void stack_put_line(struct buffer *out, const char *name, int level, const char *line)
{
	if (level != LOG_LEVEL_USER)
		buffer_printf(out, "%s: %s", name, level == LOG_LEVEL_ERROR ? "error: " : "");
	text_put_escaped(out, line);
	buffer_putc(out, '\n');
}

static void print_line(int level, const char *line)
{
	SCOPED(buffer) out = { 0 };

	stack_put_line(&out, program_invocation_short_name, level, line);
	fputs(buffer_text(&out), stderr);
}

__attribute__((format(printf, 2, 0))) static void say(int level, const char *format,
						      va_list arguments)
{
	SCOPED(buffer) text = { 0 };
	int saved = errno;

	if (level <= most_level)
		buffer_vprintf(&text, format, arguments);
	for (char *rest = text.data; !text_is_empty(rest);)
		(chosen_voice ?: print_line)(level, strsep(&rest, "\n"));
	errno = saved;
}

#define DEFINE_LOG_FUNCTION(name, level)                                                           \
	void name(const char *format, ...)                                                         \
	{                                                                                          \
		va_list arguments;                                                                 \
                                                                                                   \
		va_start(arguments, format);                                                       \
		say(level, format, arguments);                                                     \
		va_end(arguments);                                                                 \
	}

DEFINE_LOG_FUNCTION(slurm_spank_log, LOG_LEVEL_USER)
DEFINE_LOG_FUNCTION(slurm_error, LOG_LEVEL_ERROR)
DEFINE_LOG_FUNCTION(slurm_info, LOG_LEVEL_INFO)
DEFINE_LOG_FUNCTION(slurm_verbose, LOG_LEVEL_VERBOSE)
DEFINE_LOG_FUNCTION(slurm_debug, LOG_LEVEL_DEBUG)
DEFINE_LOG_FUNCTION(slurm_debug2, LOG_LEVEL_DEBUG + 1)
DEFINE_LOG_FUNCTION(slurm_debug3, LOG_LEVEL_DEBUG + 2)
