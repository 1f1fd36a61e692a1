#include "image/label.h"

#include <fcntl.h>

#include "base/file.h"
#include "image/utility.h"

enum { LARGEST_LABEL = 8 << 20 };

#define RECORD struct image_label
static const struct field image_label_fields[] = {
	FIELD(1, manifest),
	FIELD(2, workdir),
	FIELD(3, environment),
};
#undef RECORD
DEFINE_RECORD(image_label);

int image_label_write(const struct image_label *label, const char *root, struct error *err)
{
	struct path path = path_of("%s/" IMAGE_LABEL_FILE, root);
	SCOPED(buffer) bytes = { 0 };

	record_encode(&image_label_record, label, &bytes);
	if (bytes.failed)
		return error_code(err, ENOMEM);
	if (utility_remove_tree(path.text, err) < 0)
		return -1;

	AUTO_CLOSE int fd = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);

	if (fd < 0 || file_write_all(fd, buffer_span(&bytes)) < 0)
		return error_errno(err, "cannot write %.300s", path.text);
	return 0;
}

int image_label_read(struct image_label *label, int root, struct error *err)
{
	AUTO_CLOSE int fd =
		openat(root, IMAGE_LABEL_FILE, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	SCOPED(buffer) bytes = { 0 };

	if (fd < 0 && errno == ENOENT)
		return 0;
	if (fd < 0 || file_read_all(fd, LARGEST_LABEL, &bytes) < 0)
		return error_errno(err, "cannot read the image's /" IMAGE_LABEL_FILE);
	if (record_decode(&image_label_record, label, buffer_span(&bytes), err) < 0)
		return error_wrap(err, "the image's /" IMAGE_LABEL_FILE " is damaged");
	return 0;
}

int image_label_read_packed(struct image_label *label, const char *image, struct error *err)
{
	SCOPED(buffer) bytes = { 0 };

	if (utility_run(&(struct utility){ WORDS_OF("unsquashfs", "-cat", image, IMAGE_LABEL_FILE),
					   .printed = &bytes },
			err) < 0)
		return -1;
	return record_decode(&image_label_record, label, buffer_span(&bytes), err);
}
