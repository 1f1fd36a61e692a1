#include "config/plugstack.h"

#include <glob.h>

#include "base/file.h"
#include "base/text.h"

struct reader {
	struct plugstack *stack;
	unsigned depth, files;
};

static int read_file(struct reader *reader, const char *path, struct error *err);

/* The caller frees the result. */
static char *beside(const char *file, const char *name)
{
	return text_format("%.*s%s", *name == '/' ? 0 : (int)(basename(file) - file), file, name);
}

char *plugstack_path(const struct config *config)
{
	if (config->source.home)
		return text_format("%s/plugstack.conf", config->source.home);
	return beside(config->source.file, text_or(config->plugstack_file, "plugstack.conf"));
}

static int include(struct reader *reader, const char *from, const char *name, struct error *err)
{
	AUTO_FREE char *pattern = beside(from, name);
	glob_t found = { 0 };
	int status = 0;

	if (reader->depth >= CONFIG_MOST_INCLUDE_DEPTH || reader->files >= CONFIG_MOST_FILES)
		return error_set(err, EINVAL, "includes may go %d deep, and to %d files",
				 CONFIG_MOST_INCLUDE_DEPTH, CONFIG_MOST_FILES);
	if (!pattern || glob(pattern, 0, NULL, &found) == GLOB_NOSPACE)
		status = error_code(err, ENOMEM);
	reader->depth++;
	for (size_t i = 0; status == 0 && i < found.gl_pathc; i++)
		status = read_file(reader, found.gl_pathv[i], err);
	reader->depth--;
	globfree(&found);
	return status;
}

static int read_line(struct reader *reader, const char *path, unsigned number, char *text,
		     struct error *err)
{
	SCOPED(strings) words = { 0 };

	if (strings_split(&words, strsep(&text, "#"), " \t\r") < 0)
		return error_code(err, ENOMEM);
	if (words.count == 0)
		return 0;

	AUTO_FREE char *keyword = words.items[0];
	bool is_required = strcasecmp(keyword, "required") == 0;

	VEC_REMOVE(&words, 0);
	if (strcasecmp(keyword, "include") == 0 && words.count == 1)
		return include(reader, path, words.items[0], err);
	if (words.count == 0 || (!is_required && strcasecmp(keyword, "optional") != 0))
		return error_set(
			err, EINVAL,
			"%s:%u: expected required or optional and a plugin, or include and a pattern",
			path, number);

	struct plugstack_line *line = VEC_PUSH(reader->stack);

	if (!line)
		return error_code(err, ENOMEM);
	*line = (struct plugstack_line){ is_required, TAKE(words) };
	return 0;
}

static int read_file(struct reader *reader, const char *path, struct error *err)
{
	SCOPED(buffer) text = { 0 };
	unsigned number = 0;

	reader->files++;
	if (file_read(path, CONFIG_MOST_BYTES, &text) < 0)
		return errno == ENOENT ? 0 : error_errno(err, "cannot read %s", path);
	for (char *rest = text.data; rest;)
		if (read_line(reader, path, ++number, strsep(&rest, "\n"), err) < 0)
			return -1;
	return 0;
}

int plugstack_read(struct plugstack *stack, const char *path, struct error *err)
{
	return read_file(&(struct reader){ stack }, path, err);
}

void plugstack_clear(struct plugstack *stack)
{
	VEC_FOREACH (line, stack)
		strings_clear(&line->words);
	vec_release(stack);
}
