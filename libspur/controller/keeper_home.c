#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/must.h"
#include "base/text.h"
#include "controller/keeper.h"
#include "plugin/hardware.h"
#include "rpc/rendezvous.h"

enum { IDLE_EXIT_S = 300, PCI_VENDOR_NVIDIA = 0x10de };

#define LOCAL_LINK "local"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

/* File systems whose shared mappings and locks LMDB cannot rely on. */
static const uint32_t remote_file_systems[] = {
	NFS_SUPER_MAGIC,  AFS_SUPER_MAGIC,  AFS_FS_MAGIC, CEPH_SUPER_MAGIC,  CIFS_SUPER_MAGIC,
	SMB2_SUPER_MAGIC, FUSE_SUPER_MAGIC, V9FS_MAGIC,	  OCFS2_SUPER_MAGIC, 0x01161970, /* GFS2 */
	0x0bd00bd0, /* Lustre */
	0x18031977, /* WekaFS */
	0x19830326, /* BeeGFS */
	0x47504653, /* GPFS */
	0xaad7aaea, /* PanFS */
};

char *home_file(const char *home, const char *name)
{
	return MUST(text_format("%s/%s", home, name));
}

int home_prepare(const char *home, struct error *err)
{
	struct stat status;

	if (strstr(home, "%n") || strstr(home, "%h"))
		return error_set(
			err, EINVAL,
			"an agent would expand the %%n or %%h in %s: set SPUR_HOME to another "
			"folder",
			home);
	if (file_make_folders(home, S_IRWXU) < 0 || stat(home, &status) < 0)
		return error_errno(err, "cannot make %s", home);
	if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid())
		return error_set(err, EACCES,
				 "%s is not a folder of user %u: set SPUR_HOME to one that is",
				 home, geteuid());

	/* Debian gives each user a group of their own, and may let that group write. */
	bool shared_group = status.st_gid != status.st_uid;

	if (status.st_mode & (S_IWOTH | (shared_group ? S_IWGRP : 0)))
		return error_set(err, EACCES, "other users can write to %s: run chmod 700 on it",
				 home);
	return 0;
}

static int make_private_folder(const char *folder, struct error *err)
{
	if (mkdir(folder, S_IRWXU) < 0 && errno != EEXIST)
		return error_errno(err, "cannot make %s", folder);
	return rendezvous_check_folder(folder, err);
}

int home_hold_socket_folder(const char *socket_path, struct error *err)
{
	AUTO_FREE char *copy = must_strdup(socket_path);
	const char *folder = dirname(copy);

	if (make_private_folder(folder, err) < 0)
		return -1;

	AUTO_CLOSE int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return error_errno(err, "cannot open %s", folder);
	/* systemd-tmpfiles passes over a folder that is locked. */
	flock(fd, LOCK_SH | LOCK_NB);
	return TAKE_FD(fd);
}

static bool is_remote(const char *path)
{
	struct statfs system;

	ARRAY_FOREACH (type, remote_file_systems)
		if (statfs(path, &system) == 0 && (uint32_t)system.f_type == *type)
			return true;
	return false;
}

/*
 * A folder under /var/tmp that stands in for a remote home. A link in the home remembers it, so
 * that removing the home starts the cluster afresh, as it does for any other.
 */
static int link_local_folder(const char *home, struct error *err)
{
	AUTO_FREE char *parent = MUST(text_format("/var/tmp/spur-%u", geteuid()));
	AUTO_FREE char *link = home_file(home, LOCAL_LINK);
	char folder[PATH_MAX] = "";

	if (make_private_folder(parent, err) < 0)
		return -1;
	if (readlink(link, folder, sizeof(folder) - 1) < 0) {
		snprintf(folder, sizeof(folder), "%s/XXXXXX", parent);
		if (!mkdtemp(folder) || symlink(folder, link) < 0)
			return error_errno(err, "cannot link %s to a folder in %s", link, parent);
	}
	return make_private_folder(folder, err);
}

/*
 * The folder of the store and the agents' spools. It is relative to the home, whose own path may
 * have characters that slurm.conf cannot hold.
 */
static const char *prepare_data_folder(const char *home, struct error *err)
{
	bool remote = is_remote(home);
	const char *name = remote ? LOCAL_LINK "/data" : "data";
	AUTO_FREE char *folder = home_file(home, name);

	if (remote && link_local_folder(home, err) < 0)
		return NULL;
	return make_private_folder(folder, err) == 0 ? name : NULL;
}

/* What the generated files say. */
struct machine {
	const char *name, *data_folder;
	struct spur_hardware hardware;
	uint64_t memory_per_cpu_mb;
};

/* A job cannot say which make of GPU it needs, and beside NVIDIA's any other is built in. */
static void keep_one_make_of_gpu(struct spur_hardware *hardware)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < hardware->gpu_count; i++)
		if (hardware->gpus[i].pci_vendor == PCI_VENDOR_NVIDIA)
			hardware->gpus[kept++] = hardware->gpus[i];
	if (kept > 0)
		hardware->gpu_count = kept;
}

static void put_settings(struct buffer *out, const struct machine *machine)
{
	const char *data = machine->data_folder;

	buffer_printf(out,
		      "# Spur writes this file at each start. Put your changes in slurm.conf.\n"
		      "ClusterName=personal\n"
		      "SlurmctldHost=%s\n"
		      "StateSaveLocation=%s/store\n"
		      "SlurmctldPidFile=%s/controller.pid\n"
		      "SlurmdSpoolDir=%s/spool.%%n\n"
		      "SlurmdPidFile=%s/agent.%%n.pid\n"
		      "IdleExit=%d\n"
		      "SelectTypeParameters=CR_CPU_Memory\n"
		      "DefMemPerCPU=%" PRIu64 "\n"
		      "SchedulerParameters=requeue_delay=0\n"
		      "SlurmdParameters=config_overrides\n"
		      "ReturnToService=2\n"
		      "GresTypes=gpu\n",
		      machine->name, data, data, data, data, IDLE_EXIT_S,
		      machine->memory_per_cpu_mb);
	hardware_put_node_line(out, machine->name, &machine->hardware);
	buffer_puts(out, "\nPartitionName=main Nodes=ALL Default=YES\n");
}

static void put_gpus(struct buffer *out, const struct machine *machine)
{
	const struct spur_hardware *hardware = &machine->hardware;

	buffer_puts(out, "# Spur writes this file at each start. A gres.conf takes its place.\n");
	for (const struct spur_gpu *gpu = hardware->gpus;
	     gpu < hardware->gpus + hardware->gpu_count; gpu++)
		buffer_printf(out, "NodeName=%s Name=gpu File=%s Flags=%s_gpu_env\n", machine->name,
			      gpu->device_file,
			      gpu->pci_vendor == PCI_VENDOR_NVIDIA ? "nvidia" : "amd");
}

/* Clients read these files too, so each appears whole. */
static int generate(const char *home, const char *name,
		    void (*put)(struct buffer *out, const struct machine *machine),
		    const struct machine *machine, struct error *err)
{
	AUTO_FREE char *path = home_file(home, name);
	AUTO_FREE char *draft = MUST(text_format("%s.new", path));
	AUTO_CLOSE int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	SCOPED(buffer) text = { 0 };

	put(&text, machine);
	if (text.failed)
		must_fail();
	if (fd < 0 || file_write_all(fd, buffer_span(&text)) < 0 || rename(draft, path) < 0)
		return error_errno(err, "cannot write %s", path);
	return 0;
}

static struct config *generate_and_load(const struct config_source *source,
					const struct machine *machine, struct error *err)
{
	if (generate(source->home, "generated-gres.conf", put_gpus, machine, err) < 0 ||
	    generate(source->home, "generated.conf", put_settings, machine, err) < 0)
		return NULL;
	return config_load(source, CONFIG_DAEMON, err);
}

/* The most that a job can be given by default without leaving some node's CPUs unusable. */
static uint64_t fair_memory_per_cpu_mb(const struct config *config)
{
	uint64_t least_mb = UINT64_MAX;

	VEC_FOREACH (node, &config->nodes)
		least_mb = MIN(least_mb, (node->real_memory - node->mem_spec_limit) / node->cpus);
	return MAX(least_mb, 1);
}

static const char *node_name(struct utsname *system)
{
	char *name = system->nodename;

	uname(system);
	*strchrnul(name, '.') = '\0';
	return *name && !name[strspn(name, NAME_CHARACTERS)] ? name : "localhost";
}

struct config *home_configure(const struct config_source *source, struct error *err)
{
	const char *data_folder = prepare_data_folder(source->home, err);
	struct utsname system;
	struct machine machine = { node_name(&system), data_folder, .memory_per_cpu_mb = 1 };

	if (!data_folder || hardware_probe(NULL, &machine.hardware, err) < 0)
		return NULL;
	keep_one_make_of_gpu(&machine.hardware);

	/* The default memory depends on the nodes, which the owner's file may change. */
	AUTO(config) draft = generate_and_load(source, &machine, err);

	if (!draft)
		return NULL;
	machine.memory_per_cpu_mb = fair_memory_per_cpu_mb(draft);
	return generate_and_load(source, &machine, err);
}
