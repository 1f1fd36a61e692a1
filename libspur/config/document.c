#include "config/document.h"

#include <ctype.h>
#include <fcntl.h>
#include <glob.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "config/config.h"

#define BLANKS " \t\v\f"

/* A file that is being cut into lines. They are rewritten in place, and only ever shrink. */
struct cursor {
	char *next;
	struct place place; /* of the latest line, which may span several of the file's */
	uint32_t lines_taken;
	bool had_comment;
};

/* What word processors and web pages put in the place of plain characters. */
static const struct {
	const char *bytes, *name, *cure;
} lookalikes[] = {
	{ "\u00a0", "a no-break space (U+00A0)", "type a plain space" },
	{ "\u200b", "a zero-width space (U+200B)", "delete it" },
	{ "\u2013", "an en dash (U+2013)", "type a hyphen" },
	{ "\u2014", "an em dash (U+2014)", "type a hyphen" },
	{ "\u2018", "a curly quote (U+2018)", "type a straight double quote" },
	{ "\u2019", "a curly quote (U+2019)", "type a straight double quote" },
	{ "\u201c", "a curly quote (U+201C)", "type a straight double quote" },
	{ "\u201d", "a curly quote (U+201D)", "type a straight double quote" },
	{ "\u202f", "a narrow no-break space (U+202F)", "type a plain space" },
	{ "\u3000", "an ideographic space (U+3000)", "type a plain space" },
	{ "\ufeff", "a byte order mark (U+FEFF)", "delete it" },
};

static int read_file(struct document *document, const char *path, unsigned depth,
		     struct error *err);

static char *skip_blanks(const char *text)
{
	return (char *)text + strspn(text, BLANKS);
}

static char *back_over_blanks(const char *start, char *end)
{
	while (end > start && strchr(BLANKS, end[-1]))
		end--;
	return end;
}

/* Moves one line of the file to `out`, less its comment, and returns the new end of `out`. */
static char *take_file_line(struct cursor *cursor, char *out)
{
	char *in = cursor->next;

	for (;;) {
		size_t plain = strcspn(in, "#\\\r\n");

		out = (char *)memmove(out, in, plain) + plain;
		in += plain;
		if (*in != '\\')
			break;
		in += in[1] == '#';
		*out++ = *in++;
	}
	cursor->had_comment = *in == '#';
	in += strcspn(in, "\r\n");
	in += in[0] == '\r' && in[1] == '\n';
	cursor->next = in + (*in != '\0');
	cursor->lines_taken++;
	return out;
}

/* The next line with its continuations joined, and no blanks at either end. */
static char *take_line(struct cursor *cursor)
{
	char *start = cursor->next, *end = start;

	cursor->place.line = cursor->lines_taken + 1;
	for (;;) {
		char *piece = end;

		end = back_over_blanks(piece, take_file_line(cursor, piece));
		if (end == piece || end[-1] != '\\')
			break;

		/* A list goes on across the break, however the lines are indented. */
		char *last = back_over_blanks(piece, --end), *first = skip_blanks(cursor->next);

		if ((last > piece && last[-1] == ',') || *first == ',') {
			end = last;
			cursor->next = first;
		}
	}
	*back_over_blanks(start, end) = '\0';
	return skip_blanks(start);
}

static int check_characters(const char *text, const struct place *place, struct error *err)
{
	for (bool quoted = false; *text; text++) {
		unsigned char byte = *text;

		quoted ^= byte == '"';
		if ((byte < ' ' && !strchr(BLANKS, byte)) || byte == 0x7f)
			return place_refuse(err, place, "delete the control character 0x%02x",
					    byte);
		if (byte < 0x80 || quoted)
			continue;
		ARRAY_FOREACH (lookalike, lookalikes)
			if (text_after(text, lookalike->bytes))
				return place_refuse(err, place, "the line has %s: %s",
						    lookalike->name, lookalike->cure);
	}
	return 0;
}

/* Ends the value that starts at *text, and moves past it. NULL if a quote is left open. */
static char *take_value(char **text)
{
	bool quoted = **text == '"';
	char *value = *text + quoted, *end = value + strcspn(value, quoted ? "\"" : BLANKS);

	if (quoted && !*end)
		return NULL;
	*text = skip_blanks(end + (*end != '\0'));
	*end = '\0';
	return value;
}

static int take_pair(struct document *document, const struct cursor *cursor, char **text,
		     struct pair *pair, bool first, struct error *err)
{
	char *key = *text, *key_end = key + strcspn(key, "=" BLANKS),
	     *equals = skip_blanks(key_end);

	if (*equals != '=' || key == key_end)
		return place_refuse(
			err, &cursor->place, "\"%.*s\" is not Key=Value: %s",
			(int)MIN(strcspn(key, BLANKS), 60), key,
			first ? "a comment begins with #" :
				"a list has no blanks, and other values with blanks need quotes");

	char *start = *text = skip_blanks(equals + 1);
	/* In "Features= Weight=3", what follows the blank is the next field. */
	bool omitted = !first && key_end == equals && start > equals + 1 && *start != '"' &&
		       start[strcspn(start, "=" BLANKS)] == '=';

	*key_end = '\0';
	if (!*start || omitted)
		return place_refuse(err, &cursor->place,
				    "%.60s has no value: give it one, or remove it", key);
	*pair = (struct pair){ key, take_value(text) };
	if (pair->value)
		return 0;
	if (!cursor->had_comment)
		return place_refuse(err, &cursor->place, "close the quote after %.60s=", key);
	place_note(document->notes, &cursor->place,
		   "# begins a comment even inside the quotes of %.60s: write \\# to keep it", key);
	pair->value = start + 1;
	*text = strchr(start, '\0');
	return 0;
}

static int add_line(struct document *document, const struct cursor *cursor, char *text,
		    struct error *err)
{
	struct line *line = VEC_PUSH(&document->lines);

	if (!line)
		return error_code(err, ENOMEM);
	*line = (struct line){ .place = cursor->place, .generated = document->generated };
	do {
		struct pair *pair = VEC_PUSH(&line->pairs);

		if (!pair)
			return error_code(err, ENOMEM);
		if (take_pair(document, cursor, &text, pair, line->pairs.count == 1, err) < 0)
			return -1;
	} while (*text);
	if (line_opens_with(line, "ClusterName"))
		document->cluster_name = line->pairs.items[0].value;
	return 0;
}

/* Appends an Include's argument, with %c expanded. False if there is no name for it yet. */
static bool put_include_name(struct buffer *out, const char *name, const char *cluster_name)
{
	for (const char *mark; (mark = strstr(name, "%c")); name = mark + 2) {
		if (!cluster_name)
			return false;
		buffer_append(out, name, mark - name);
		for (size_t i = 0; cluster_name[i] && out->size < PATH_MAX; i++)
			buffer_putc(out, (char)tolower((unsigned char)cluster_name[i]));
	}
	buffer_puts(out, name);
	return true;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* No match is no error, but a folder that is missing or closed is. */
static int read_matches(struct document *document, const char *pattern, unsigned depth,
			struct error *err)
{
	__attribute__((cleanup(globfree))) glob_t found = { 0 };
	int status = glob(pattern, GLOB_ERR | GLOB_NOSORT, NULL, &found);

	if (status == GLOB_NOMATCH)
		return 0;
	if (status != 0)
		return error_errno(err, "cannot list %s", pattern);
	/* glob would sort by the caller's locale, and clients must agree with daemons. */
	qsort(found.gl_pathv, found.gl_pathc, sizeof(*found.gl_pathv), compare_paths);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (read_file(document, found.gl_pathv[i], depth, err) < 0)
			return -1;
	return 0;
}

static int include(struct document *document, const struct place *place, char *argument,
		   unsigned depth, struct error *err)
{
	SCOPED(buffer) path = { 0 };
	const char *name = take_value(&argument);

	if (text_is_empty(name) || *argument)
		return place_refuse(err, place,
				    "Include takes one path: quote it if it has blanks");
	if (depth == CONFIG_MOST_INCLUDE_DEPTH)
		return place_refuse(
			err, place,
			"Include is nested more than %d deep: does a file include itself?",
			CONFIG_MOST_INCLUDE_DEPTH);

	bool is_pattern = strpbrk(name, "*?[");

	for (const char *at = name[0] == '/' ? "" : document->folder; *at; at++)
		buffer_printf(&path, "%s%c%s", is_pattern && strchr("*?[\\", *at) ? "\\" : "", *at,
			      at[1] ? "" : "/");
	if (!put_include_name(&path, name, document->cluster_name))
		return place_refuse(err, place, "Include uses %%c: put ClusterName above it");
	if (path.failed)
		return error_code(err, ENOMEM);
	if ((is_pattern ? read_matches : read_file)(document, path.data, depth + 1, err) == 0)
		return 0;
	/* An EINVAL names its own line, in the included file. */
	return err->code == EINVAL ? -1 : error_wrap(err, "%s:%u", place->file, place->line);
}

/* What follows the word Include, or NULL if the line is of another kind. */
static char *include_argument(const char *text)
{
	const char *rest = text_after_nocase(text, "include");

	return rest && strchr(BLANKS, *rest) ? skip_blanks(rest) : NULL;
}

static int read_lines(struct document *document, struct cursor *cursor, unsigned depth,
		      struct error *err)
{
	while (*cursor->next) {
		/* Files that were joined with cat have a byte order mark each. */
		cursor->next += text_after(cursor->next, "\ufeff") ? strlen("\ufeff") : 0;

		char *text = take_line(cursor), *argument = include_argument(text);

		if (!*text || (document->skips && document->skips(text)))
			continue;
		if (check_characters(text, &cursor->place, err) < 0)
			return -1;
		if (argument ? include(document, &cursor->place, argument, depth, err) < 0 :
			       add_line(document, cursor, text, err) < 0)
			return -1;
	}
	return 0;
}

/* Hands text, which may be NULL, to the document. NULL if out of memory. */
static char *keep(struct document *document, char *text)
{
	char **slot = text ? VEC_PUSH(&document->storage) : NULL;

	if (slot)
		return *slot = text;
	free(text);
	return NULL;
}

static int read_file(struct document *document, const char *path, unsigned depth, struct error *err)
{
	SCOPED(buffer) content = { 0 };

	if (++document->files > CONFIG_MOST_FILES)
		return error_set(err, EMFILE, "a configuration may include at most %d files",
				 CONFIG_MOST_FILES);
	if (file_read(path, CONFIG_MOST_BYTES - document->bytes, &content) < 0)
		return errno != EFBIG ?
			       error_errno(err, "cannot read %s", path) :
			       error_set(err, EFBIG,
					 "%s takes the configuration past its limit of %d MiB",
					 path, CONFIG_MOST_BYTES >> 20);
	if (content.size && memchr(content.data, '\0', content.size))
		return error_set(err, EILSEQ, "%s has NUL bytes, as UTF-16 has: save it as UTF-8",
				 path);
	document->bytes += content.size;
	buffer_putc(&content, '\n');

	struct cursor cursor = { .next = keep(document, buffer_take_text(&content)) };

	cursor.place.file = keep(document, strdup(path));
	if (!cursor.next || !cursor.place.file)
		return error_code(err, ENOMEM);
	return read_lines(document, &cursor, depth, err);
}

int document_read(struct document *document, const char *path, struct error *err)
{
	return read_file(document, path, 0, err);
}

int document_read_optional(struct document *document, const char *name, struct error *err)
{
	AUTO_FREE char *path = text_format("%s/%s", document->folder, name);

	if (!path)
		return error_code(err, ENOMEM);
	/* A link that leads nowhere is a file that was meant to be there. */
	if (faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW) < 0 && errno == ENOENT)
		return 0;
	return document_read(document, path, err) < 0 ? -1 : 1;
}

int document_read_line(struct document *document, const char *source, const char *text,
		       struct error *err)
{
	struct cursor cursor = { .place = { source, 1 } };
	char *copy = keep(document, strdup(skip_blanks(text)));

	if (!copy)
		return error_code(err, ENOMEM);
	if (!*copy || strpbrk(copy, "\r\n"))
		return place_refuse(err, &cursor.place, "expected one line of Key=Value");
	if (check_characters(copy, &cursor.place, err) < 0)
		return -1;
	return add_line(document, &cursor, copy, err);
}

int document_borrow(struct document *document, const struct document *from, struct error *err)
{
	VEC_FOREACH (original, &from->lines) {
		struct line *line = VEC_PUSH(&document->lines);

		if (!line)
			return error_code(err, ENOMEM);
		*line = (struct line){ .place = original->place, .generated = original->generated };
		VEC_FOREACH (pair, &original->pairs) {
			struct pair *copy = VEC_PUSH(&line->pairs);

			if (!copy)
				return error_code(err, ENOMEM);
			*copy = *pair;
		}
	}
	return 0;
}

void document_clear(struct document *document)
{
	VEC_FOREACH (line, &document->lines)
		vec_release(&line->pairs);
	vec_release(&document->lines);
	strings_clear(&document->storage);
}

bool line_opens_with(const struct line *line, const char *key)
{
	return strcasecmp(line->pairs.items[0].key, key) == 0;
}

bool line_has(const struct line *line, const char *key)
{
	VEC_FOREACH (pair, &line->pairs)
		if (strcasecmp(pair->key, key) == 0)
			return true;
	return false;
}

int line_blame(const struct line *line, struct error *err)
{
	return error_wrap(err, "%s:%u: %s=%.60s", line->place.file, line->place.line,
			  line->pairs.items[0].key, line->pairs.items[0].value);
}
