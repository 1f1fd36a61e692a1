/* spur top: becomes spur-top, which lies beside this program. */
#include <libgen.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"

static int run_top(int argc, char **argv, const struct dialect *dialect)
{
	AUTO_FREE char *self = realpath("/proc/self/exe", NULL);
	AUTO_FREE char *path = self ? MUST(text_format("%s/spur-top", dirname(self))) : NULL;

	if (path)
		execv(path, argv);
	cli_error("cannot run %s: %m", text_or(path, "spur-top"));
	return EXIT_FAILURE;
}
DEFINE_COMMAND(top, .summary = "show the nodes and the queue, live", .run = run_top);
