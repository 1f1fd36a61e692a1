/* Expanding and compressing host lists, which needs no controller and no configuration. */
#include "base/host_file.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "common/cli.h"
#include "scontrol/scontrol.h"

int scontrol_show_hostnames(const struct session *session, const char *text)
{
	SCOPED(buffer) out = { 0 };
	struct error err;

	if (!text)
		text = text_or(getenv("SLURM_JOB_NODELIST"),
			       text_or(getenv("SPUR_JOB_NODELIST"), getenv("SLURM_NODELIST")));
	if (!text)
		return cli_error("host list is empty");

	AUTO(hostlist) hosts = hostlist_parse(text, &err);
	if (!hosts)
		return cli_error("%s", err.text);

	for (size_t i = 0; i < hostlist_count(hosts); i++) {
		text_put_escaped(&out, hostlist_at(hosts, i));
		buffer_putc(&out, '\n');
		cli_print(&out);
	}
	return 0;
}

static int print_compressed(const struct session *session, const char *text, bool sorted)
{
	SCOPED(buffer) compressed = { 0 };
	struct error err;

	if (!text)
		return cli_complain("invalid encode argument");

	AUTO(hostlist) hosts = *text == '/' ? host_file_read(text, &err) :
					      hostlist_parse(text, &err);
	if (!hosts)
		return cli_error("%s", err.text);

	if (session->dialect->hostlist_sorted)
		hostlist_sort_unique(hosts);
	else if (sorted)
		hostlist_sort(hosts);
	hostlist_put(&compressed, hosts);
	cli_say("%s", buffer_text(&compressed));
	return 0;
}

int scontrol_show_hostlist(const struct session *session, const char *text)
{
	return print_compressed(session, text, false);
}

int scontrol_show_hostlistsorted(const struct session *session, const char *text)
{
	return print_compressed(session, text, true);
}
