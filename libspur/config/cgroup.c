/* cgroup.conf. Spur makes no cgroups, so the file is read only to refuse what it would promise. */
#include "config/loader.h"

#define LACK_CGROUPS "confining jobs with cgroups"
#define WHY_NO_CGROUPS "Spur makes no cgroups"

const struct key cgroup_keys[] = {
	OBSOLETE("AllowedDevicesFile"),
	OBSOLETE("AllowedKmemSpace"),
	UNUSED("AllowedRAMSpace", WHY_NO_CGROUPS),
	UNUSED("AllowedSwapSpace", WHY_NO_CGROUPS),
	OBSOLETE("CgroupAutomount"),
	UNUSED("CgroupMountpoint", WHY_NO_CGROUPS),
	UNUSED("CgroupPlugin", WHY_NO_CGROUPS),
	OBSOLETE("CgroupReleaseAgentDir"),
	UNUSED("CgroupSlice", WHY_NO_CGROUPS),
	REFUSED("ConstrainCores", LACK_CGROUPS, ONLY_NO),
	REFUSED("ConstrainDevices", LACK_CGROUPS, ONLY_NO),
	OBSOLETE("ConstrainKmemSpace"),
	REFUSED("ConstrainRAMSpace", LACK_CGROUPS, ONLY_NO),
	REFUSED("ConstrainSwapSpace", LACK_CGROUPS, ONLY_NO),
	UNUSED("EnableControllers", WHY_NO_CGROUPS),
	UNUSED("EnableExtraControllers", WHY_NO_CGROUPS),
	UNUSED("IgnoreSystemd", WHY_NO_CGROUPS),
	UNUSED("IgnoreSystemdOnFailure", WHY_NO_CGROUPS),
	OBSOLETE("MaxKmemPercent"),
	UNUSED("MaxRAMPercent", WHY_NO_CGROUPS),
	UNUSED("MaxSwapPercent", WHY_NO_CGROUPS),
	UNUSED("MemorySwappiness", WHY_NO_CGROUPS),
	OBSOLETE("MinKmemSpace"),
	UNUSED("MinRAMSpace", WHY_NO_CGROUPS),
	UNUSED("SignalChildrenProcesses", WHY_NO_CGROUPS),
	UNUSED("SystemdTimeout", WHY_NO_CGROUPS),
	OBSOLETE("TaskAffinity"),
	END_OF_KEYS,
};

int cgroup_check(struct loader *loader, struct error *err)
{
	SCOPED(document) document = loader_new_document(loader);

	if (document_read_optional(&document, "cgroup.conf", err) < 0)
		return -1;
	VEC_FOREACH (line, &document.lines)
		if (keys_assign_line(loader, cgroup_keys, "a key of cgroup.conf", line, NULL, err) <
		    0)
			return -1;
	return 0;
}
