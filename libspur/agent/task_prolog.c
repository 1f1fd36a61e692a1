#include "agent/task_prolog.h"

#include <fcntl.h>
#include <slurm/spur.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/must.h"
#include "base/text.h"

/* The rest of the line, if it begins with the word. */
static char *after_word(char *line, const char *word)
{
	char *rest = (char *)text_after(line + strspn(line, " \t"), word);

	return rest && (*rest == ' ' || *rest == '\t') ? rest + strspn(rest, " \t") : NULL;
}

static char *first_word(char *text)
{
	text[strcspn(text, " \t")] = '\0';
	return text;
}

static void obey(char *line)
{
	char *value, *rest;

	if ((rest = after_word(line, "print"))) {
		dprintf(STDOUT_FILENO, "%s\n", rest);
	} else if ((rest = after_word(line, "unset"))) {
		unsetenv(first_word(rest));
	} else if ((rest = after_word(line, "export")) && (value = strchr(rest, '='))) {
		*value++ = '\0';
		setenv(first_word(rest), value, true);
	}
}

/* Its output goes to a file, so that a child that it leaves behind holds nothing up. */
static int run(const char *path, int output, struct error *err)
{
	posix_spawn_file_actions_t actions;
	pid_t child;
	int status;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	setenv("SLURM_SCRIPT_CONTEXT", "prolog_task", true);
	status = posix_spawn(&child, path, &actions, NULL, (char *[]){ (char *)path, NULL },
			     environ);
	unsetenv("SLURM_SCRIPT_CONTEXT");
	posix_spawn_file_actions_destroy(&actions);

	errno = status;
	if (status != 0 || waitpid(child, &status, 0) < 0)
		return error_errno(err, "cannot run the task prolog %.300s", path);
	if (status != 0)
		return error_set(err, ESLURMD_PROLOG_FAILED, "TaskProlog failed status=%d",
				 WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
	return 0;
}

int task_prolog_run(const char *path, struct error *err)
{
	AUTO_CLOSE int output = memfd_create("prolog", MFD_CLOEXEC);
	SCOPED(buffer) text = { 0 };

	if (output < 0)
		return error_errno(err, "cannot make a file for the task prolog");
	if (run(path, output, err) < 0)
		return -1;
	if (lseek(output, 0, SEEK_SET) < 0 ||
	    file_read_all(output, SPUR_MAX_ENVIRONMENT_SIZE, &text) < 0)
		return error_errno(err, "cannot read what the task prolog %.300s printed", path);
	for (char *rest = text.data; rest;)
		obey(strsep(&rest, "\n"));
	return 0;
}
