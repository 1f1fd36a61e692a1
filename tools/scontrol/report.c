/* The sentences in which scontrol says how a request went. */
#include <slurm/slurm_errno.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "scontrol/scontrol.h"

int scontrol_fail(const char *what, ...)
{
	const char *cause = slurm_strerror(errno);
	SCOPED(buffer) text = { 0 };
	va_list arguments;

	va_start(arguments, what);
	buffer_vprintf(&text, what, arguments);
	va_end(arguments);
	cli_complain("%s: %s", buffer_text(&text), cause);
	return cli_explain();
}

int scontrol_fail_to_load(const struct session *session, const char *what)
{
	return session->quiet ? -1 : scontrol_fail("%s error", what);
}

int scontrol_not_found(const struct session *session, const char *kind, const char *name)
{
	scontrol_inform(session, "%s %s not found", kind, name);
	return -1;
}

int scontrol_refuse(const char *what, const char *name)
{
	return cli_error("%s %s is not supported", what, name);
}

int scontrol_inform(const struct session *session, const char *format, ...)
{
	SCOPED(buffer) text = { 0 };
	va_list arguments;

	if (session->quiet)
		return 0;
	va_start(arguments, format);
	buffer_vprintf(&text, format, arguments);
	va_end(arguments);
	cli_say("%s", buffer_text(&text));
	return 0;
}
