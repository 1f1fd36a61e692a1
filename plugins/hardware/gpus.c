/* Debian's hwloc has no backend for NVML or RSMI, so GPUs are known by PCI class and driver. */
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/macros.h"
#include "probe.h"

enum { PCI_CLASS_DISPLAY = 0x03, PCI_CLASS_ACCELERATOR = 0x12 };

/* The N of /dev/nvidiaN, or -1. */
static int nvidia_number(const char *root, const char *bus_id)
{
	char path[PATH_MAX], line[256];
	int number = -1;

	snprintf(path, sizeof(path), "%s/proc/driver/nvidia/gpus/%s/information", root, bus_id);

	FILE *information = fopen(path, "re");

	if (!information)
		return -1;
	while (number < 0 && fgets(line, sizeof(line), information))
		sscanf(line, "Device Minor: %4d", &number);
	fclose(information);
	return number;
}

/* The N of /dev/dri/renderDN, or -1. */
static int render_node_number(const char *root, const char *bus_id)
{
	char path[PATH_MAX];
	int number = -1;

	snprintf(path, sizeof(path), "%s/sys/bus/pci/devices/%s/drm", root, bus_id);

	DIR *folder = opendir(path);

	if (!folder)
		return -1;
	for (const struct dirent *entry; number < 0 && (entry = readdir(folder));)
		sscanf(entry->d_name, "renderD%4d", &number);
	closedir(folder);
	return number;
}

static const struct vendor {
	uint16_t pci_id;
	const char *control_file; /* without which none of its GPUs can compute */
	const char *device_stem;
	int (*device_number)(const char *root, const char *bus_id);
} vendors[] = {
	{ 0x10de, "/dev/nvidiactl", "/dev/nvidia", nvidia_number },
	{ 0x1002, "/dev/kfd", "/dev/dri/renderD", render_node_number },
};

static bool may_open(const char *root, const char *file)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s%s", root, file);
	return access(path, R_OK | W_OK) == 0;
}

bool gpus_may_exist(const char *root)
{
	ARRAY_FOREACH (vendor, vendors)
		if (may_open(root, vendor->control_file))
			return true;
	return false;
}

static const struct vendor *vendor_of_gpu(const struct hwloc_pcidev_attr_s *device)
{
	int class = device->class_id >> 8;

	ARRAY_FOREACH (vendor, vendors)
		if (vendor->pci_id == device->vendor_id &&
		    (class == PCI_CLASS_DISPLAY || class == PCI_CLASS_ACCELERATOR))
			return vendor;
	return NULL;
}

static bool describe_gpu(const struct hwloc_pcidev_attr_s *device, const char *root,
			 struct spur_gpu *gpu)
{
	const struct vendor *vendor = vendor_of_gpu(device);
	char bus_id[32];

	if (!vendor || !may_open(root, vendor->control_file))
		return false;
	snprintf(bus_id, sizeof(bus_id), "%04x:%02x:%02x.%x", device->domain, device->bus,
		 device->dev, device->func);

	int number = vendor->device_number(root, bus_id);

	gpu->pci_vendor = vendor->pci_id;
	snprintf(gpu->device_file, sizeof(gpu->device_file), "%s%d", vendor->device_stem, number);
	return number >= 0 && may_open(root, gpu->device_file);
}

void gpus_find(hwloc_topology_t topology, const char *root, struct spur_hardware *hardware)
{
	struct spur_gpu gpu;

	for (hwloc_obj_t device = NULL; (device = hwloc_get_next_pcidev(topology, device));)
		if (hardware->gpu_count < SPUR_MAX_GPUS &&
		    describe_gpu(&device->attr->pcidev, root, &gpu))
			hardware->gpus[hardware->gpu_count++] = gpu;
}
