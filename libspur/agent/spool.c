#include "agent/spool.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>

#include "agent/hatch.h"
#include "base/daemon.h"
#include "base/file.h"
#include "base/text.h"
#include "rpc/socket.h"

#define SUPERVISOR_PREFIX "supervisor."
#define SUPERVISOR_FOLDER SUPERVISOR_PREFIX "%016" PRIx64
#define SOCKET_NAME "socket"
#define HATCH_NAME "hatch"
#define DOOR_NAME "door"
#define SCRIPT_NAME "slurm_script"

enum { SPOOL_FORMAT = 1, SCRIPT_MODE = 0500 };

_Static_assert(sizeof(struct spool_entry) == SPOOL_ENTRY_SIZE, "an entry must not span two pages");

struct header {
	char boot_id[40];
	uint64_t format, epoch;
};

struct name {
	char text[80];
};

static struct name name_in_folder(uint64_t id, const char *file)
{
	struct name name;

	snprintf(name.text, sizeof(name.text), SUPERVISOR_FOLDER "/%s", id, file);
	return name;
}

/* A socket's address is short, and the spool's path need not be. */
static struct name socket_address(const struct spool *spool, uint64_t id, const char *socket)
{
	struct name name;

	snprintf(name.text, sizeof(name.text), "/proc/self/fd/%d/" SUPERVISOR_FOLDER "/%s",
		 spool->folder, id, socket);
	return name;
}

static off_t slot_offset(uint32_t slot)
{
	return ((off_t)slot + 1) * SPOOL_ENTRY_SIZE;
}

static int check_whole(ssize_t moved, size_t size)
{
	if (moved >= 0 && (size_t)moved < size)
		errno = EIO;
	return (size_t)moved == size ? 0 : -1;
}

int spool_read(const struct spool *spool, uint32_t slot, struct spool_entry *entry)
{
	ssize_t got = pread(spool->runs, entry, sizeof(*entry), slot_offset(slot));

	entry->detail[sizeof(entry->detail) - 1] = '\0';
	return check_whole(got, sizeof(*entry));
}

int spool_write(const struct spool *spool, uint32_t slot, const struct spool_entry *entry)
{
	return check_whole(pwrite(spool->runs, entry, sizeof(*entry), slot_offset(slot)),
			   sizeof(*entry));
}

struct run_end spool_entry_end(struct spool_entry *entry)
{
	return (struct run_end){
		.run = entry->run,
		.step_id = entry->step_id,
		.status = entry->status,
		.cause = entry->cause,
		.fault = entry->fault,
		.detail = *entry->detail ? entry->detail : NULL,
		.usage = entry->usage.tasks ? &entry->usage : NULL,
		.epilog_failed = entry->epilog_failed,
	};
}

static int claim_folder(struct spool *spool, struct error *err)
{
	AUTO_FREE char *lock = MUST(text_format("%s/lock", spool->path));
	struct stat status;

	spool->folder = open(spool->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (spool->folder < 0 || fstat(spool->folder, &status) < 0)
		return error_errno(err, "cannot open the spool %s", spool->path);
	if ((spool->lock = daemon_claim_pid_file(lock, err)) < 0)
		return error_wrap(err, "each node needs a SlurmdSpoolDir of its own");

	/* Users must reach their scripts, but need not list the folder. */
	if (geteuid() == 0 && (status.st_mode & 0111) != 0111 &&
	    fchmod(spool->folder, status.st_mode | 0111) < 0)
		return error_errno(err, "cannot let users into the spool %s", spool->path);
	return 0;
}

/* In a new file, which no supervisor of an earlier epoch can write to. */
static int begin_epoch(struct spool *spool, struct header *header, struct error *err)
{
	if (spool->runs >= 0)
		close(spool->runs);
	unlinkat(spool->folder, "runs", 0);
	spool->runs = openat(spool->folder, "runs", O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (spool->runs < 0 || getrandom(&header->epoch, sizeof(header->epoch), 0) < 0)
		return error_errno(err, "cannot make %s/runs", spool->path);
	spool->epoch = header->epoch |= 1;
	if (file_write_all(spool->runs, (struct span){ (char *)header, sizeof(*header) }) < 0)
		return error_errno(err, "cannot write %s/runs", spool->path);
	return 0;
}

static int open_runs(struct spool *spool, struct error *err)
{
	static const char boot_id_path[] = "/proc/sys/kernel/random/boot_id";
	struct header current = { .format = SPOOL_FORMAT }, found = { 0 };
	SCOPED(buffer) boot_id = { 0 };
	struct stat status = { 0 };

	if (file_read(boot_id_path, sizeof(current.boot_id) - 1, &boot_id) < 0)
		return error_errno(err, "cannot read %s", boot_id_path);
	memcpy(current.boot_id, buffer_text(&boot_id), boot_id.size);

	spool->runs = openat(spool->folder, "runs", O_RDWR | O_CLOEXEC | O_NOFOLLOW);
	if (spool->runs < 0 && errno == ENOENT)
		return begin_epoch(spool, &current, err);
	if (spool->runs < 0 || fstat(spool->runs, &status) < 0 ||
	    read(spool->runs, &found, sizeof(found)) < 0)
		return error_errno(err, "cannot read %s/runs", spool->path);
	if (memcmp(found.boot_id, current.boot_id, sizeof(found.boot_id)) != 0 || !found.epoch)
		return begin_epoch(spool, &current, err);
	if (found.format != SPOOL_FORMAT)
		return error_set(err, EPROTO,
				 "%s/runs is from another release: remove it once no job runs here",
				 spool->path);

	spool->epoch = found.epoch;
	spool->slot_count = MAX(status.st_size / SPOOL_ENTRY_SIZE, 1) - 1;
	return 0;
}

struct spool *spool_open(const char *path, struct error *err)
{
	AUTO(spool) spool = MUST_NEW(struct spool);

	spool->folder = spool->lock = spool->runs = -1;
	if (file_make_folders(path, 0755) < 0 || !(spool->path = realpath(path, NULL))) {
		error_errno(err, "cannot make the spool %s", path);
		return NULL;
	}
	return claim_folder(spool, err) < 0 || open_runs(spool, err) < 0 ? NULL : TAKE(spool);
}

void spool_close(struct spool *spool)
{
	if (!spool)
		return;
	cleanup_descriptor(&spool->runs);
	cleanup_descriptor(&spool->lock);
	cleanup_descriptor(&spool->folder);
	free(spool->path);
	free(spool);
}

int spool_add_supervisor(const struct spool *spool, uint64_t id, struct error *err)
{
	if (mkdirat(spool->folder, name_in_folder(id, "").text, 0711) < 0)
		return error_errno(err, "cannot make a folder in the spool %s", spool->path);
	return socket_listen(socket_address(spool, id, SOCKET_NAME).text, err);
}

/* The agent's umask closes it to other users. */
int spool_add_hatch(const struct spool *spool, uint64_t id, struct error *err)
{
	int fd = hatch_open(socket_address(spool, id, HATCH_NAME).text);

	return fd < 0 ? error_errno(err, "cannot make a socket in the spool %s", spool->path) : fd;
}

int spool_hand_over(const struct spool *spool, uint64_t id, int fd, struct handover note,
		    struct error *err)
{
	AUTO_CLOSE int sender = hatch_open(NULL);

	if (sender < 0 || hatch_pass(sender, socket_address(spool, id, HATCH_NAME).text, fd,
				     (struct span){ (char *)&note, sizeof(note) }) < 0)
		return error_errno(err, "cannot hand a connection to a supervisor");
	return 0;
}

int spool_add_door(const struct spool *spool, uint64_t id, uid_t owner, struct error *err)
{
	AUTO_CLOSE int fd = socket_listen(socket_address(spool, id, DOOR_NAME).text, err);

	if (fd >= 0 && fchownat(spool->folder, name_in_folder(id, DOOR_NAME).text, owner, -1,
				AT_SYMLINK_NOFOLLOW) < 0)
		return error_errno(err, "cannot make a socket in the spool %s", spool->path);
	return TAKE_FD(fd);
}

int spool_call_door(const struct spool *spool, uint64_t id, struct error *err)
{
	AUTO_CLOSE int folder = open(spool->path, O_PATH | O_CLOEXEC);

	return socket_connect(
		socket_address(&(struct spool){ .folder = folder }, id, DOOR_NAME).text, geteuid(),
		err);
}

void spool_remove_door(const struct spool *spool, uint64_t id)
{
	unlinkat(spool->folder, name_in_folder(id, DOOR_NAME).text, 0);
}

char *spool_supervisor_path(const struct spool *spool, uint64_t id)
{
	return MUST(text_format("%s/" SUPERVISOR_FOLDER, spool->path, id));
}

void spool_remove_supervisor(const struct spool *spool, uint64_t id)
{
	unlinkat(spool->folder, name_in_folder(id, HATCH_NAME).text, 0);
	unlinkat(spool->folder, name_in_folder(id, SOCKET_NAME).text, 0);
	unlinkat(spool->folder, name_in_folder(id, SCRIPT_NAME).text, 0);
	if (unlinkat(spool->folder, name_in_folder(id, "").text, AT_REMOVEDIR) == 0)
		return;
	/* Only one that was killed while it held a container leaves this. */
	spool_remove_door(spool, id);
	unlinkat(spool->folder, name_in_folder(id, "").text, AT_REMOVEDIR);
}

int spool_call_supervisor(const struct spool *spool, uint64_t id, struct error *err)
{
	int fd = socket_connect(socket_address(spool, id, SOCKET_NAME).text, geteuid(), err);

	if (fd < 0 && (err->code == ENOENT || err->code == ECONNREFUSED))
		return error_recode(err, ESRCH);
	return fd;
}

void spool_sweep(const struct spool *spool, bool (*wanted)(uint64_t id, void *context),
		 void *context)
{
	DIR *folder = opendir(spool->path);

	if (!folder)
		return;
	for (const struct dirent *file; (file = readdir(folder));) {
		const char *digits = text_after(file->d_name, SUPERVISOR_PREFIX);
		uint64_t id = digits ? strtoull(digits, NULL, 16) : 0;

		if (digits && !wanted(id, context))
			spool_remove_supervisor(spool, id);
	}
	closedir(folder);
}

/* The last job's owner may have changed the file, or may hold a lease on it. */
static bool script_is_in_place(int folder, const char *name, struct span script, uid_t owner)
{
	AUTO_CLOSE int fd = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0 || status.st_uid != owner ||
	    status.st_mode != (S_IFREG | SCRIPT_MODE) || (size_t)status.st_size != script.size)
		return false;

	AUTO_FREE char *found = MUST_NEW_ARRAY(char, script.size);

	return check_whole(read(fd, found, script.size), script.size) == 0 &&
	       memcmp(found, script.data, script.size) == 0;
}

static int write_script(int folder, const char *name, struct span script, uid_t owner)
{
	unlinkat(folder, name, 0);

	AUTO_CLOSE int fd =
		openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, SCRIPT_MODE);

	return fd < 0 || file_write_all(fd, script) < 0 ? -1 : fchown(fd, owner, -1);
}

char *spool_put_script(const struct spool *spool, uint64_t id, struct span script, uid_t owner,
		       struct error *err)
{
	struct name name = name_in_folder(id, SCRIPT_NAME);

	/* Short jobs come in runs of one script, and making a file costs far more than a look. */
	if (!script_is_in_place(spool->folder, name.text, script, owner) &&
	    write_script(spool->folder, name.text, script, owner) < 0) {
		error_errno(err, "cannot write a script in the spool %s", spool->path);
		return NULL;
	}
	return MUST(text_format("%s/%s", spool->path, name.text));
}
