#include "rpc/socket.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/cleanup.h"

struct address {
	struct sockaddr_un local;
	socklen_t size;
};

bool identity_in_group(const struct identity *who, gid_t gid)
{
	return who->gid == gid || numbers_contain(&who->groups, gid);
}

void identity_clear(struct identity *who)
{
	numbers_clear(&who->groups);
}

static int open_socket(struct address *address, const char *path, struct error *err)
{
	size_t length = strlen(path);

	*address = (struct address){ { .sun_family = AF_UNIX },
				     offsetof(struct sockaddr_un, sun_path) + length };
	if (length >= sizeof(address->local.sun_path))
		return error_set(err, ENAMETOOLONG, "the socket's name is too long: %s", path);
	memcpy(address->local.sun_path, path, length);
	if (path[0] == '@')
		address->local.sun_path[0] = '\0';

	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	return fd < 0 ? error_errno(err, "cannot make a socket") : fd;
}

int socket_listen(const char *path, struct error *err)
{
	struct address address;
	AUTO_CLOSE int fd = open_socket(&address, path, err);

	if (fd < 0)
		return -1;
	if (path[0] != '@')
		unlink(path);
	if (bind(fd, (struct sockaddr *)&address.local, address.size) < 0 ||
	    listen(fd, SOMAXCONN) < 0)
		return error_errno(err, "cannot listen on %s", path);
	return TAKE_FD(fd);
}

static int read_credentials(int fd, struct ucred *peer, struct error *err)
{
	socklen_t size = sizeof(*peer);

	if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, peer, &size) < 0)
		return error_errno(err, "cannot identify the peer");
	return 0;
}

int socket_connect(const char *path, uid_t owner, struct error *err)
{
	struct address address;
	struct ucred peer;
	AUTO_CLOSE int fd = open_socket(&address, path, err);

	if (fd < 0)
		return -1;
	if (connect(fd, (struct sockaddr *)&address.local, address.size) < 0)
		return error_errno(err, "cannot connect to %s", path);
	if (read_credentials(fd, &peer, err) < 0)
		return -1;
	if (peer.uid != 0 && peer.uid != owner)
		return error_set(err, ESLURM_AUTH_SOCKET_INVALID_PEER,
				 "%s is served by user %u, and not by root or user %u", path,
				 peer.uid, owner);
	return TAKE_FD(fd);
}

int socket_identify(int fd, struct identity *who, struct error *err)
{
	struct ucred peer;
	socklen_t size = 0;

	if (read_credentials(fd, &peer, err) < 0)
		return -1;
	*who = (struct identity){ .uid = peer.uid, .gid = peer.gid, .pid = peer.pid };

	/* Given no room, the kernel says how much is needed, or succeeds if there are no groups. */
	if (getsockopt(fd, SOL_SOCKET, SO_PEERGROUPS, NULL, &size) == 0)
		return 0;
	if (errno != ERANGE || !(who->groups.items = malloc(size)) ||
	    getsockopt(fd, SOL_SOCKET, SO_PEERGROUPS, who->groups.items, &size) < 0)
		return error_errno(err, "cannot read the peer's groups");
	who->groups.count = who->groups.capacity = size / sizeof(gid_t);
	return 0;
}
