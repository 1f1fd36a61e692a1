#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "agent/capsule/keeper.h"
#include "base/file.h"

#define RECORD struct charter
static const struct field charter_fields[] = {
	NESTED(1, container, container),
	FIELD(2, environment),
	FIELD(3, script),
	FIELD(4, devices),
	FIELD(5, folder),
	FIELD(6, site_folder),
	FIELD(7, stage),
};
#undef RECORD
DEFINE_RECORD(charter);

#define RECORD struct welcome
static const struct field welcome_fields[] = {
	FIELD(1, failure),
	NESTED(2, label, image_label),
	FIELD(3, site_environment),
};
#undef RECORD
DEFINE_RECORD(welcome);

int memo_write(const struct record_type *type, const void *record)
{
	AUTO_CLOSE int fd = memfd_create(type->name, MFD_CLOEXEC);
	SCOPED(buffer) bytes = { 0 };

	record_encode(type, record, &bytes);
	return fd < 0 || bytes.failed || file_write_all(fd, buffer_span(&bytes)) < 0 ? -1 :
										       TAKE_FD(fd);
}

int memo_read(int fd, const struct record_type *type, void *record, struct error *err)
{
	SCOPED(buffer) bytes = { 0 };
	struct stat status;

	if (fstat(fd, &status) < 0 || !buffer_reserve(&bytes, status.st_size) ||
	    pread(fd, bytes.data, status.st_size, 0) != status.st_size)
		return error_errno(err, "cannot read a container's %s", type->name);
	buffer_resize(&bytes, status.st_size);
	return record_decode(type, record, buffer_span(&bytes), err);
}
