/* A batch script, from a file, from standard input or from --wrap. */
#pragma once
#include "base/buffer.h"

struct script {
	struct buffer text;
	char *path;	  /* in full; NULL unless it came from a file */
	const char *name; /* for messages: the file as it was typed, or "stdin" */
};

/*
 * Reads and checks a file, which is looked for in `folder` if that is not NULL, then here, then on
 * $PATH. A NULL name is standard input. On failure the complaint has been printed.
 */
int script_read(struct script *script, const char *name, const char *folder);
void script_wrap(struct script *script, const char *command);
void script_clear(struct script *script);
