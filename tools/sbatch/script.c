#include "sbatch/script.h"

#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"
#include "base/vec.h"
#include "common/cli.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Takes over a path, and returns it as one that begins at the root, without "./". */
static char *made_absolute(char *path)
{
	if (*path == '/')
		return path;

	AUTO_FREE char *relative = path;
	AUTO_FREE char *here = getcwd(NULL, 0);

	if (!here)
		return TAKE(relative);
	return MUST(text_format("%s/%s", here[1] ? here : "", text_after(path, "./") ?: path));
}

static char *locate(const char *name, const char *folder)
{
	SCOPED(strings) folders = { 0 };

	if (*name == '/')
		return must_strdup(name);
	if (folder)
		must_succeed(strings_add(&folders, folder));
	must_succeed(strings_add(&folders, "."));
	if (*name != '.')
		must_succeed(strings_split(&folders, getenv("PATH"), ":"));
	VEC_FOREACH (candidate, &folders) {
		AUTO_FREE char *path =
			MUST(text_format("%s/%s", *candidate, text_after(name, "./") ?: name));

		if (access(path, F_OK) == 0)
			return made_absolute(TAKE(path));
	}
	return must_strdup(name);
}

static int refuse_unreadable(const struct script *script)
{
	int code = errno;

	if (code == EFBIG)
		return cli_error("%s is over the limit of %d MiB for a batch script", script->name,
				 SPUR_MAX_SCRIPT_SIZE >> 20);
	cli_error("Unable to open file %s", script->name);
	cli_hint("%s", strerror(code));
	return -1;
}

static unsigned line_of(const struct script *script, const char *place)
{
	unsigned line = 1;

	for (const char *at = script->text.data; at < place; at++)
		line += *at == '\n';
	return line;
}

static int refuse_first_line(const struct script *script)
{
	const char *text = script->text.data;
	const char *late = strstr(text, "\n#!");

	cli_error("This does not look like a batch script.  The first");
	cli_error("line must start with #! followed by the path to an interpreter.");
	cli_error("For instance: #!/bin/sh");
	if (text_after(text, BYTE_ORDER_MARK))
		cli_error("%s:1: it begins with a byte order mark (U+FEFF): save it without one",
			  script->name);
	else if (text_after(text, "\xff\xfe") || text_after(text, "\xfe\xff"))
		cli_error("%s:1: it begins with the byte order mark of UTF-16: save it as UTF-8",
			  script->name);
	else if (late)
		cli_hint("%s:%u: move this #! line to the top", script->name,
			 line_of(script, late + 1));
	return -1;
}

static int check(const struct script *script)
{
	const char *text = buffer_text(&script->text);
	const char *nul = memchr(text, '\0', script->text.size);
	const char *dos_break = strstr(text, "\r\n");

	if (script->text.size == 0)
		return cli_error("Batch script is empty!");
	if (strspn(text, " \t\n\r\v\f") == script->text.size)
		return cli_error("Batch script contains only whitespace!");
	if (!text_after(text, "#!"))
		return refuse_first_line(script);
	if (nul) {
		cli_error("The Slurm controller does not allow scripts that");
		cli_error("contain a NULL character '\\0'.");
		cli_hint("%s:%u: remove the NUL byte", script->name, line_of(script, nul));
		return -1;
	}
	if (dos_break) {
		cli_error("Batch script contains DOS line breaks (\\r\\n)");
		cli_error("instead of expected UNIX line breaks (\\n).");
		cli_hint("%s:%u: convert the file with dos2unix", script->name,
			 line_of(script, dos_break));
		return -1;
	}
	/* The whole script would be its #! line, and every directive would be lost. */
	if (text[strcspn(text, "\r\n")] == '\r')
		return cli_error("%s:1: the line ends in a carriage return (\\r): convert the file "
				 "with mac2unix",
				 script->name);
	return 0;
}

int script_read(struct script *script, const char *name, const char *folder)
{
	int status;

	script->name = name ?: "stdin";
	if (name) {
		script->path = locate(name, folder);
		status = file_read(script->path, SPUR_MAX_SCRIPT_SIZE, &script->text);
	} else {
		if (isatty(STDIN_FILENO))
			cli_hint("reading the script from the terminal: end it with Ctrl-D");
		status = file_read_all(STDIN_FILENO, SPUR_MAX_SCRIPT_SIZE, &script->text);
	}
	return status < 0 ? refuse_unreadable(script) : check(script);
}

void script_wrap(struct script *script, const char *command)
{
	script->name = "--wrap";
	buffer_printf(&script->text,
		      "#!/bin/sh\n# This script was created by sbatch --wrap.\n\n%s\n", command);
	must_succeed(script->text.failed ? -1 : 0);
}

void script_clear(struct script *script)
{
	buffer_clear(&script->text);
	free(script->path);
}
