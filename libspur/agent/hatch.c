#include "agent/hatch.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/cleanup.h"

union descriptor_message {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(int))];
};

static struct sockaddr_un address_of(const char *path)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	if (path)
		memcpy(address.sun_path, path, strnlen(path, sizeof(address.sun_path) - 1));
	return address;
}

int hatch_pass(int hatch, const char *path, int fd, struct span note)
{
	union descriptor_message control = { .header = { .cmsg_len = CMSG_LEN(sizeof(fd)),
							 .cmsg_level = SOL_SOCKET,
							 .cmsg_type = SCM_RIGHTS } };
	struct sockaddr_un address = address_of(path);
	struct msghdr message = {
		.msg_name = path ? &address : NULL,
		.msg_namelen = path ? sizeof(address) : 0,
		.msg_iov = &(struct iovec){ (void *)note.data, note.size },
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	return sendmsg(hatch, &message, 0) < 0 ? -1 : 0;
}

int hatch_take(int hatch, void *note, size_t size)
{
	union descriptor_message control;
	struct msghdr message = { .msg_iov = &(struct iovec){ note, size },
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = sizeof(control) };
	ssize_t got = recvmsg(hatch, &message, MSG_CMSG_CLOEXEC);
	AUTO_CLOSE int fd = -1;

	if (got >= 0 && CMSG_FIRSTHDR(&message))
		memcpy(&fd, CMSG_DATA(&control.header), sizeof(fd));
	return (size_t)got == size ? TAKE_FD(fd) : -1;
}

int hatch_open(const char *path)
{
	AUTO_CLOSE int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	struct sockaddr_un address = address_of(path);

	if (fd < 0 || (path && bind(fd, (struct sockaddr *)&address, sizeof(address)) < 0))
		return -1;
	return TAKE_FD(fd);
}
