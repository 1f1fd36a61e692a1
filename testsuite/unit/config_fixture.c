#include "config_fixture.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <libgen.h>

#include "base/file.h"
#include "base/text.h"

char *fixture_folder;

int fixture_set_up(void **state)
{
	AUTO_FREE char *path = text_format("%s/spur-XXXXXX", text_or(getenv("TMPDIR"), "/tmp"));

	fixture_folder = mkdtemp(path) ? realpath(path, NULL) : NULL;
	return fixture_folder ? chdir(fixture_folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
	return where->level > 0 ? remove(path) : 0;
}

static int empty_folder(void)
{
	return nftw(fixture_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int fixture_tear_down(void **state)
{
	int status = empty_folder() | chdir("/") | rmdir(fixture_folder);

	free(TAKE(fixture_folder));
	return status;
}

void fixture_write(const char *name, const char *text)
{
	AUTO_FREE char *path = text_format("%s/%s", fixture_folder, name);
	AUTO_FREE char *copy = strdup(path);

	assert_int_equal(file_make_folders(dirname(copy), 0700), 0);
	/* Truncating a file makes some file systems flush it. */
	unlink(path);

	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT, 0600);

	assert_int_equal(file_write_all(fd, (struct span){ text, strlen(text) }), 0);
}

static void put_setting(const char *key, const char *value, void *out)
{
	buffer_printf(out, "%s=%s\n", key, value);
}

/* Every field has a blank on each side. */
static void put_record(struct buffer *out, const struct record_type *type, const void *record)
{
	FIELDS_FOREACH (field, type) {
		if (field->type == FIELD_STRING && field_is_set(field, record))
			buffer_printf(out, " %s=%s", field->name,
				      *(char **)field_member(field, record));
		else if (field->type <= FIELD_OPTIONAL && field_is_set(field, record))
			buffer_printf(out, " %s=%" PRIu64, field->name,
				      field_number(field, record));
	}
	buffer_puts(out, " \n");
}

static void put_config(struct buffer *out, const struct config *config, enum config_scope scope)
{
	buffer_printf(out, "socket %s of %u\n", config->socket_path, config->slurm_user);
	if (scope == CONFIG_CLIENT)
		return;
	config_walk_settings(config, put_setting, out);
	VEC_FOREACH (node, &config->nodes) {
		buffer_puts(out, "node");
		put_record(out, &node_record, node);
		VEC_FOREACH (device, &node->devices) {
			buffer_printf(out, "device %s", node->name);
			put_record(out, &device_record, device);
		}
	}
	VEC_FOREACH (partition, &config->partitions) {
		buffer_puts(out, "partition");
		put_record(out, &partition_record, partition);
	}
	VEC_FOREACH (note, &config->notes)
		buffer_printf(out, "note %s\n", *note);
}

void fixture_describe(struct buffer *out, bool personal, enum config_scope scope)
{
	AUTO_FREE char *folder = text_format("%s/", fixture_folder);
	AUTO_FREE char *file = text_format("%sslurm.conf", folder);
	struct config_source source = { personal ? NULL : file, personal ? fixture_folder : NULL };
	SCOPED(buffer) whole = { 0 };
	struct error err;
	AUTO(config) config = config_load(&source, scope, &err);

	if (config)
		put_config(&whole, config, scope);
	else
		buffer_printf(&whole, "refused %s\n", err.text);

	const char *rest = buffer_text(&whole);

	for (const char *found; (found = strstr(rest, folder)); rest = found + strlen(folder))
		buffer_append(out, rest, found - rest);
	buffer_puts(out, rest);
}

static bool has_match(const struct strings *lines, const char *pattern)
{
	SCOPED(buffer) quoted = { 0 };

	for (; *pattern; pattern++)
		buffer_printf(&quoted, "%s%c", strchr("[?\\", *pattern) ? "\\" : "", *pattern);
	VEC_FOREACH (line, lines)
		if (fnmatch(quoted.data, *line, 0) == 0)
			return true;
	return false;
}

static void write_case(const struct config_case *row)
{
	AUTO_FREE char *text =
		text_format("%s%s", row->bare || row->personal ? "" : "ClusterName=c\n", row->text);

	assert_int_equal(empty_folder(), 0);
	fixture_write("slurm.conf", text);
	ARRAY_FOREACH (file, row->files)
		if (file->name)
			fixture_write(file->name, file->text);
}

void fixture_check(const struct config_case *row)
{
	SCOPED(buffer) description = { 0 };
	SCOPED(strings) lines = { 0 };
	SCOPED(strings) patterns = { 0 };

	write_case(row);
	fixture_describe(&description, row->personal, CONFIG_DAEMON);
	strings_split(&lines, description.data, "\n");
	strings_split(&patterns, row->wanted, "\n");
	if (!text_after(row->wanted, "refused"))
		strings_add(&patterns, "!refused *");
	VEC_FOREACH (pattern, &patterns) {
		bool unwanted = **pattern == '!';

		if (has_match(&lines, *pattern + unwanted) == unwanted) {
			fputs(description.data, stderr);
			fail_msg("\"%.300s\" does not give \"%s\"", row->text, *pattern);
		}
	}
}
