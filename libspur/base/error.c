#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Works on a copy, so that the arguments and the cause may point into *err. */
static void compose(struct error *err, int code, const char *cause, const char *format,
		    va_list arguments)
{
	struct error fresh = { .code = code };

	vsnprintf(fresh.text, sizeof(fresh.text), format, arguments);
	if (cause) {
		size_t used = strlen(fresh.text);

		snprintf(fresh.text + used, sizeof(fresh.text) - used, ": %s", cause);
	}
	*err = fresh;
}

#define COMPOSE(err, code, cause, format)                                                          \
	do {                                                                                       \
		va_list arguments;                                                                 \
		va_start(arguments, format);                                                       \
		compose(err, code, cause, format, arguments);                                      \
		va_end(arguments);                                                                 \
	} while (0)

int error_set(struct error *err, int code, const char *format, ...)
{
	COMPOSE(err, code, NULL, format);
	return -1;
}

int error_set_as_slurm(struct error *err, int code, const char *format, ...)
{
	COMPOSE(err, code, NULL, format);
	err->in_slurm = true;
	return -1;
}

int error_code(struct error *err, int code)
{
	return error_set(err, code, "%s", slurm_strerror(code));
}

int error_errno(struct error *err, const char *format, ...)
{
	int code = errno;

	COMPOSE(err, code, slurm_strerror(code), format);
	return -1;
}

int error_wrap(struct error *err, const char *format, ...)
{
	COMPOSE(err, err->code, err->text, format);
	return -1;
}

int error_recode(struct error *err, int code)
{
	err->code = code;
	return -1;
}
