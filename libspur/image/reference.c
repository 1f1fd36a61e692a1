#include "image/reference.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "model/container.h"

static const struct scheme {
	const char *prefix, *transport;
	bool is_file;
} schemes[] = {
	{ "docker://", "docker://" },
	{ "dockerd://", "docker-daemon:" },
	{ "podman://", PODMAN_TRANSPORT },
	{ "docker-archive:", "docker-archive:", true },
	{ "oci-archive:", "oci-archive:", true },
	{ "oci:", "oci:", true },
};

static const char *const archive_suffixes[] = { ".tar", ".tar.gz", ".tgz" };

static bool cut_suffix(char *text, const char *suffix)
{
	size_t length = strlen(text), cut = strlen(suffix);

	if (length <= cut || strcmp(text + length - cut, suffix) != 0)
		return false;
	text[length - cut] = '\0';
	return true;
}

static bool cut_archive_suffix(char *text)
{
	ARRAY_FOREACH (suffix, archive_suffixes)
		if (cut_suffix(text, *suffix))
			return true;
	return false;
}

static void replace_all(char *text, char from, char to)
{
	while ((text = strchr(text, from)))
		*text++ = to;
}

/* "/a/app.tar" is "app", and "/a/layout:v1" is "layout:v1". Docker's archives hold whole names. */
static struct path name_of_file(const char *location)
{
	const char *tag = strchrnul(location, ':');
	struct path file = path_of("%.*s", (int)(tag - location), location);

	while (cut_suffix(file.text, "/"))
		continue;
	cut_archive_suffix(file.text);
	return strchr(tag, '/') || strrchr(tag, ':') > tag ?
		       path_of("%s", tag + 1) :
		       path_of("%s%s", basename(file.text), tag);
}

static struct scheme scheme_of(const char *text)
{
	struct path copy = path_of("%s", text);

	ARRAY_FOREACH (scheme, schemes)
		if (text_after(text, scheme->prefix))
			return *scheme;
	if (*text == '/' || *text == '.' || cut_archive_suffix(copy.text))
		return (struct scheme){ "", NULL, true };
	return (struct scheme){ "", "docker://" };
}

int reference_parse(struct reference *reference, const char *text, struct error *err)
{
	struct scheme scheme = scheme_of(text);
	const char *location = text + strlen(scheme.prefix);

	if (!*location || strstr(location, "://"))
		return error_set(
			err, EINVAL,
			"\"%.200s\" is no image: name one in a registry, in an archive, or "
			"after dockerd:// or podman://",
			text);

	bool needs_tag = !scheme.is_file && !strpbrk(basename(location), ":@") &&
			 text_equal(scheme.prefix, "dockerd://");

	reference->transport = scheme.transport;
	reference->is_file = scheme.is_file;
	reference->location = path_of("%s%s", location, needs_tag ? ":latest" : "");
	reference->name = scheme.is_file ? name_of_file(location) : path_of("%s", location);
	cut_suffix(reference->name.text, ":latest");
	return 0;
}

static bool is_fit(const char *name)
{
	if (!isalnum((unsigned char)*name) || strlen(name) > CONTAINER_LONGEST_NAME)
		return false;
	for (; *name; name++)
		if (!isalnum((unsigned char)*name) && !strchr("._-:@/+", *name))
			return false;
	return true;
}

int image_file_name(const char *text, struct path *file, struct error *err)
{
	struct reference reference;

	if (reference_parse(&reference, text, err) < 0)
		return -1;
	if (!is_fit(reference.name.text))
		return error_set(
			err, EINVAL,
			"\"%.200s\" cannot name an image: use up to %d letters, digits and "
			"any of ._-:@/ and begin with a letter or a digit",
			reference.name.text, CONTAINER_LONGEST_NAME);
	cut_suffix(reference.name.text, IMAGE_SUFFIX);
	replace_all(reference.name.text, '/', '+');
	*file = path_of("%s" IMAGE_SUFFIX, reference.name.text);
	return 0;
}

bool image_name_of_file(const char *file, struct path *name)
{
	*name = path_of("%s", file);
	replace_all(name->text, '+', '/');
	return cut_suffix(name->text, IMAGE_SUFFIX) && is_fit(name->text);
}
