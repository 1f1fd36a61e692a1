#include "image/catalog.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"
#include "image/places.h"
#include "image/reference.h"
#include "image/utility.h"

#define SQUASHFS_MAGIC "hsqs"

int image_find_stored(const char *text, struct path *image, struct error *err)
{
	struct path file, folder;

	if (image_file_name(text, &file, err) < 0)
		return -1;
	for (int rank = 0; rank < PLACE_COUNT; rank++) {
		if (!place_at(PLACE_OF_IMAGES, rank, &folder))
			continue;
		*image = path_of("%s/%s", folder.text, file.text);
		if (access(image->text, R_OK) == 0)
			return 0;
	}
	return error_set(err, ENOENT,
			 "there is no image \"%.200s\": `spur image import` fetches one, and "
			 "`spur image list` shows those that are here",
			 text);
}

int image_find(const char *text, struct path *image, struct error *err)
{
	bool is_file = text_equal(strrchr(text, '.'), IMAGE_SUFFIX);
	bool is_path = *text == '/' || *text == '.' || (is_file && strchr(text, '/'));

	if ((is_path || is_file) && realpath(text, image->text))
		return 0;
	return is_path ? error_errno(err, "cannot find the image %.300s", text) :
			 image_find_stored(text, image, err);
}

int image_open(const char *path, struct error *err)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	char magic[sizeof(SQUASHFS_MAGIC)] = "";

	if (fd < 0)
		return error_errno(err, "cannot open the image %.300s", path);
	if (pread(fd, magic, sizeof(magic) - 1, 0) < 0 || !text_equal(magic, SQUASHFS_MAGIC))
		return error_set(err, EMEDIUMTYPE,
				 "%.300s is not a squashfs image: `spur image import` makes one",
				 path);
	return TAKE_FD(fd);
}

static int put_in_place(const char *packed, const char *image, struct error *err)
{
	AUTO_CLOSE int fd = open(packed, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || fsync(fd) < 0 || rename(packed, image) < 0)
		return error_errno(err, "cannot write %.300s", image);
	return 0;
}

int image_pack(const char *tree, bool borrowed, const struct claim *claim, const char *image,
	       int progress, struct error *err)
{
	struct path packed = path_of("%s/packed", claim->work.text);
	struct utility packer = {
		WORDS_OF("mksquashfs", tree, packed.text, "-comp", "zstd", "-Xcompression-level",
			 "3", "-all-root", "-no-xattrs", "-noappend", "-exit-on-error", "-quiet",
			 "-mem", "256M", "-action", "chmod(ug-s)@type(f)", "-action",
			 "exclude@type(b) || type(c)", isatty(progress) ? NULL : "-no-progress"),
		.progress = progress,
		.kept = claim->lock,
		.guise = borrowed ? GUISE_ROOT : GUISE_NONE,
	};

	progress_say(progress, "Packing %s", image);
	return utility_run(&packer, err) < 0 ? -1 : put_in_place(packed.text, image, err);
}

void progress_say(int fd, const char *format, ...)
{
	SCOPED(buffer) text = { 0 };
	SCOPED(buffer) line = { 0 };
	va_list arguments;

	if (fd < 0)
		return;
	va_start(arguments, format);
	buffer_vprintf(&text, format, arguments);
	va_end(arguments);
	text_put_escaped(&line, buffer_text(&text));
	buffer_putc(&line, '\n');
	file_write_all(fd, buffer_span(&line));
}
