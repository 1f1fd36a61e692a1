/* The file is written under another name first, so it appears whole or not at all. */
#include "agent/broadcast.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "agent/owner.h"
#include "base/file.h"
#include "base/text.h"
#include "rpc/conduit.h"

static int take_data(struct channel *sender, int fd, struct error *err)
{
	for (;;) {
		SCOPED(chunk) chunk = chunk_unset();
		struct frame frame;

		if (channel_receive(sender, &frame, err) < 0 ||
		    frame_decode(&frame, &chunk_record, &chunk, err) < 0)
			return -1;
		if (frame.id != msg_file_data.id)
			return error_code(err, SLURM_UNEXPECTED_MSG_ERROR);
		if (chunk.bytes.size == 0)
			return 0;
		if (file_write_all(fd, buffer_span(&chunk.bytes)) < 0)
			return error_code(err, errno);
	}
}

/* Unlike a rename, a link refuses to replace a file on any file system. */
static int put_in_place(const struct file_spec *file, int fd, const char *draft)
{
	const struct timespec times[] = { { file->access_time, 0 }, { file->modify_time, 0 } };
	mode_t mode = file->mode & (file->preserve ? 0777 : 0777 & ~umask(0));

	if (fchmod(fd, mode) < 0 || (file->preserve && futimens(fd, times) < 0) || close(fd) < 0)
		return -1;
	return file->replace ? rename(draft, file->path) : link(draft, file->path);
}

static int store(const struct file_spec *file, struct channel *sender, struct error *err)
{
	if (!file->path || file->path[0] != '/')
		return error_set(err, EINVAL, "the destination is not an absolute path");
	if (!file->replace && faccessat(AT_FDCWD, file->path, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
		return error_code(err, EEXIST);

	int folder_length = (int)(strrchr(file->path, '/') - file->path);
	AUTO_FREE char *draft = MUST(text_format("%.*s/.sbcast.XXXXXX", folder_length, file->path));
	int fd = mkstemp(draft), status = -1;

	if (fd < 0)
		return error_code(err, errno);
	if (channel_send(sender, &msg_file_stored, NULL, err) == 0 &&
	    take_data(sender, fd, err) == 0)
		status = put_in_place(file, fd, draft) < 0 ? error_code(err, errno) : 0;
	unlink(draft);
	return status;
}

static int receive(const struct site *site, const struct permit *permit,
		   const struct file_spec *file, struct channel *sender, struct error *err)
{
	const struct owner *owner = owner_find(site, permit->needs, err);

	if (!owner)
		return -1;
	if (credentials_assume(&owner->credentials) < 0)
		return error_errno(err, "cannot become user %u", owner->credentials.uid);
	return store(file, sender, err);
}

int broadcast_receive(const struct site *site, const struct permit *permit,
		      const struct file_spec *file, int fd, struct error *err)
{
	pid_t child = fork_deaf();

	if (child != 0)
		return child < 0 ? error_errno(err, "cannot start a process") : 0;

	struct conduit sender = CONDUIT_ON(fd);

	descriptors_keep_only(&fd, 1);
	if (receive(site, permit, file, &sender.channel, err) < 0)
		frame_put_refusal(&sender.output, msg_file_stored.id, err);
	else
		frame_put(&sender.output, msg_file_stored.id, 0, NULL, NULL);
	conduit_flush(&sender);
	_exit(EXIT_SUCCESS);
}
