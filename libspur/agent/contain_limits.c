/* The limits of a cgroup on CPUs, memory and devices, as each version wants them written. */
#include <fcntl.h>
#include <inttypes.h>
#include <linux/bpf.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include "agent/contain_cgroups.h"
#include "base/file.h"
#include "base/masks.h"
#include "base/text.h"

/* CPUs */

static int inherit(const char *folder, const char *file, struct error *err)
{
	AUTO_FREE char *path = MUST(text_format("%s/../%s", folder, file));
	SCOPED(buffer) text = { 0 };

	if (file_read(path, 1 << 16, &text) < 0)
		return error_errno(err, "cannot read %.300s", path);
	return cgroup_write(folder, file, buffer_text(&text), err);
}

/* Under version 1, a new cpuset has no CPUs and no memory until it is given some. */
static int limit_cpus(bool unified, const char *folder, const struct cgroup_limits *limits,
		      struct error *err)
{
	SCOPED(buffer) list = { 0 };

	if (!unified && inherit(folder, "cpuset.mems", err) < 0)
		return -1;
	if (!limits)
		return unified ? 0 : inherit(folder, "cpuset.cpus", err);
	MASK_FOREACH (cpu, &limits->cpus)
		buffer_printf(&list, "%s%u", list.size ? "," : "", cpu);
	return cgroup_write(folder, "cpuset.cpus", buffer_text(&list), err);
}

/* Memory */

/* Nothing is over an exbibyte, so that any sum of two fits. */
static uint64_t percent_in_bytes(uint64_t megabytes, double percent)
{
	return (uint64_t)MIN((double)megabytes * (1 << 20) * percent / 100, 0x1p60);
}

struct memory_limits memory_limits_of(const struct contain_settings *settings,
				      uint64_t allocated_mb, uint64_t node_mb)
{
	uint64_t basis_mb = allocated_mb ?: node_mb;
	uint64_t least = percent_in_bytes(settings->least_ram_mb, 100);
	uint64_t most_ram = percent_in_bytes(node_mb, settings->most_ram_percent);
	uint64_t most_swap = percent_in_bytes(node_mb, settings->most_swap_percent);
	bool scales = allocated_mb && settings->constraints & CONSTRAIN_RAM;
	uint64_t ram = percent_in_bytes(basis_mb, scales ? settings->ram_percent : 100);
	uint64_t swap = MIN(percent_in_bytes(basis_mb, settings->swap_percent), most_swap);

	ram = MAX(MIN(ram, most_ram), least);
	/* Where only swap is constrained, a job may have the sum of the two in either. */
	if (!(settings->constraints & CONSTRAIN_RAM))
		ram += TAKE(swap);
	return (struct memory_limits){ MIN(percent_in_bytes(basis_mb, 100), ram), ram, swap };
}

static int write_number(const char *folder, const char *file, uint64_t number, struct error *err)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, number);
	return cgroup_write(folder, file, text, err);
}

static int limit_memory(const struct cgroup_roots *roots, const char *folder,
			const struct memory_limits *limits, struct error *err)
{
	const struct contain_settings *settings = &roots->site->config->contain;
	bool v2 = roots->unified, swap = settings->constraints & CONSTRAIN_SWAP;
	const struct {
		bool applies;
		const char *file;
		uint64_t value;
	} rows[] = {
		{ v2, "memory.max", limits->ram },
		{ v2 && swap, "memory.swap.max", limits->swap },
		{ !v2, "memory.limit_in_bytes", limits->ram },
		{ !v2, "memory.soft_limit_in_bytes", limits->allocated },
		{ !v2 && swap, "memory.memsw.limit_in_bytes", limits->ram + limits->swap },
		{ !v2 && swap && settings->swappiness != INFINITE16, "memory.swappiness",
		  settings->swappiness },
	};

	ARRAY_FOREACH (row, rows)
		if (row->applies && write_number(folder, row->file, row->value, err) < 0)
			return -1;
	return 0;
}

int cgroup_limit(const struct cgroup_roots *roots, enum controller controller, const char *folder,
		 const struct cgroup_limits *limits, struct error *err)
{
	if (controller == CGROUP_CPUSET)
		return limit_cpus(roots->unified, folder, limits, err);
	if (controller != CGROUP_MEMORY)
		return 0;
	if (limits)
		return limit_memory(roots, folder, &limits->memory, err);
	/* Before Linux 5.11, a job's limit would otherwise not cover its steps. */
	return roots->unified ? 0 : cgroup_write(folder, "memory.use_hierarchy", "1", err);
}

/* Devices */

struct device_number {
	bool is_block;
	uint32_t major, minor;
};

struct device_numbers {
	VEC_MEMBERS(struct device_number);
};

static int deny_by_list(const char *folder, const struct device_numbers *devices, struct error *err)
{
	VEC_FOREACH (device, devices) {
		char rule[40];

		snprintf(rule, sizeof(rule), "%c %u:%u rwm", device->is_block ? 'b' : 'c',
			 device->major, device->minor);
		if (cgroup_write(folder, "devices.deny", rule, err) < 0)
			return -1;
	}
	return 0;
}

struct filter {
	VEC_MEMBERS(struct bpf_insn);
};

enum { VERDICT = BPF_REG_0, QUESTION = BPF_REG_1, TYPE, MAJOR, MINOR };

static void emit(struct filter *filter, uint8_t code, uint8_t target, int16_t offset, int32_t value)
{
	uint8_t source = BPF_CLASS(code) == BPF_LDX ? QUESTION : 0;

	VEC_MUST_ADD(filter, (struct bpf_insn){ code, target, source, offset, value });
}

static void emit_verdict(struct filter *filter, bool allowed)
{
	emit(filter, BPF_ALU64 | BPF_MOV | BPF_K, VERDICT, 0, allowed);
	emit(filter, BPF_JMP | BPF_EXIT, 0, 0, 0);
}

static void compile(struct filter *filter, const struct device_numbers *devices)
{
	const uint8_t load = BPF_LDX | BPF_MEM | BPF_W, skip_unless = BPF_JMP | BPF_JNE | BPF_K;

	emit(filter, load, TYPE, offsetof(struct bpf_cgroup_dev_ctx, access_type), 0);
	emit(filter, BPF_ALU | BPF_AND | BPF_K, TYPE, 0, 0xffff);
	emit(filter, load, MAJOR, offsetof(struct bpf_cgroup_dev_ctx, major), 0);
	emit(filter, load, MINOR, offsetof(struct bpf_cgroup_dev_ctx, minor), 0);
	VEC_FOREACH (device, devices) {
		emit(filter, skip_unless, TYPE, 4,
		     device->is_block ? BPF_DEVCG_DEV_BLOCK : BPF_DEVCG_DEV_CHAR);
		emit(filter, skip_unless, MAJOR, 3, (int32_t)device->major);
		emit(filter, skip_unless, MINOR, 2, (int32_t)device->minor);
		emit_verdict(filter, false);
	}
	emit_verdict(filter, true);
}

/* Version 2 has no list, and asks a BPF program instead. That lasts as long as the cgroup. */
static int deny_by_filter(const char *folder, const struct device_numbers *devices,
			  struct error *err)
{
	__attribute__((cleanup(vec_release))) struct filter filter = { 0 };
	union bpf_attr load, attach;

	compile(&filter, devices);
	memset(&load, 0, sizeof(load));
	load.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
	load.insns = (uintptr_t)filter.items;
	load.insn_cnt = filter.count;
	load.license = (uintptr_t) "";

	AUTO_CLOSE int cgroup = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	AUTO_CLOSE int program = (int)syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));

	memset(&attach, 0, sizeof(attach));
	attach.target_fd = cgroup;
	attach.attach_bpf_fd = program;
	attach.attach_type = BPF_CGROUP_DEVICE;
	attach.attach_flags = BPF_F_ALLOW_MULTI;
	if (program < 0 || syscall(SYS_bpf, BPF_PROG_ATTACH, &attach, sizeof(attach)) < 0)
		return error_errno(err, "cannot filter the devices of %.300s", folder);
	return 0;
}

int cgroup_deny_devices(const struct cgroup_roots *roots, const char *folder,
			const struct strings *files, struct error *err)
{
	__attribute__((cleanup(vec_release))) struct device_numbers devices = { 0 };
	struct stat status;

	VEC_FOREACH (file, files) {
		if (stat(*file, &status) < 0)
			return error_errno(err, "cannot find the device %.300s", *file);
		if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
			VEC_MUST_ADD(&devices, (struct device_number){ S_ISBLK(status.st_mode),
								       major(status.st_rdev),
								       minor(status.st_rdev) });
	}
	if (devices.count == 0)
		return 0;
	return (roots->unified ? deny_by_filter : deny_by_list)(folder, &devices, err);
}
