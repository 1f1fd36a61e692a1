/* cgroup.conf, and the keys of slurm.conf that say how nodes contain jobs. */
#include "base/text.h"
#include "config/globals.h"

#define TARGET struct config
#define WHY_OWN_CGROUP "Spur's cgroups lie beneath the one that spurd is started in"
#define WHY_OWN_CONTROLLERS "Spur enables just the controllers that it needs"

static int refuse_choice(const struct assignment *assignment, const char *kind, struct error *err)
{
	SCOPED(buffer) names = { 0 };

	for (const struct choice *choice = assignment->key->choices; choice->name; choice++)
		buffer_printf(&names, "%s%s/%s", names.size ? ", " : "", kind, choice->name);
	return error_set(err, EINVAL, "Spur has only %s", buffer_text(&names));
}

/* The key's text is the kind of plugin, which a name may leave out. */
static int read_plugins(const struct assignment *assignment, struct error *err)
{
	const struct key *key = assignment->key;
	SCOPED(strings) names = { 0 };
	uint64_t bits = 0;

	if (strings_split(&names, assignment->value, ", \t") < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (name, &names) {
		const char *rest = text_after(*name, key->text);
		const char *bare = rest && *rest == '/' ? rest + 1 : *name;
		const struct choice *choice = key->choices;

		while (choice->name && !text_equal(choice->name, bare))
			choice++;
		if (!choice->name)
			return refuse_choice(assignment, key->text, err);
		bits |= choice->value;
	}
	key_set_number(key, assignment->target, bits);
	return 0;
}

const struct value_type plugin_bits_value = { read_plugins, NULL };

static const struct choice versions[] = {
	{ "autodetect", CGROUPS_AS_MOUNTED },
	{ "cgroup/v1", CGROUPS_V1 },
	{ "cgroup/v2", CGROUPS_V2 },
	{ "disabled", CGROUPS_DISABLED },
	{ NULL, 0 },
};

const struct key cgroup_keys[] = {
	OBSOLETE("AllowedDevicesFile"),
	OBSOLETE("AllowedKmemSpace"),
	USED("AllowedRAMSpace", real, contain.ram_percent, .most = 10000, .fallback = "100"),
	USED("AllowedSwapSpace", real, contain.swap_percent, .most = 10000),
	OBSOLETE("CgroupAutomount"),
	USED("CgroupMountpoint", path, contain.mountpoint, .fallback = "/sys/fs/cgroup"),
	USED("CgroupPlugin", choice, contain.version, .choices = versions),
	OBSOLETE("CgroupReleaseAgentDir"),
	UNUSED("CgroupSlice", WHY_OWN_CGROUP),
	USED("ConstrainCores", yes_no, contain.constraints, .bits = CONSTRAIN_CORES),
	USED("ConstrainDevices", yes_no, contain.constraints, .bits = CONSTRAIN_DEVICES),
	OBSOLETE("ConstrainKmemSpace"),
	USED("ConstrainRAMSpace", yes_no, contain.constraints, .bits = CONSTRAIN_RAM),
	USED("ConstrainSwapSpace", yes_no, contain.constraints, .bits = CONSTRAIN_SWAP),
	UNUSED("EnableControllers", WHY_OWN_CONTROLLERS),
	UNUSED("EnableExtraControllers", WHY_OWN_CONTROLLERS),
	UNUSED("IgnoreSystemd", WHY_OWN_CGROUP),
	UNUSED("IgnoreSystemdOnFailure", WHY_OWN_CGROUP),
	OBSOLETE("MaxKmemPercent"),
	USED("MaxRAMPercent", real, contain.most_ram_percent, .most = 100, .fallback = "100"),
	USED("MaxSwapPercent", real, contain.most_swap_percent, .most = 100, .fallback = "100"),
	USED("MemorySwappiness", limit, contain.swappiness, .most = 100, .fallback = "UNLIMITED"),
	OBSOLETE("MinKmemSpace"),
	USED("MinRAMSpace", megabytes, contain.least_ram_mb, .fallback = "30"),
	UNUSED("SignalChildrenProcesses", "a signal for a step reaches all its processes"),
	UNUSED("SystemdTimeout", WHY_OWN_CGROUP),
	OBSOLETE("TaskAffinity"),
	END_OF_KEYS,
};

static int assign_defaults(struct loader *loader, struct error *err)
{
	const struct place place = { .file = "the defaults" };

	KEYS_FOREACH (key, cgroup_keys) {
		struct assignment assignment = { loader, &place, key, key->fallback,
						 loader->config };

		if (key->fallback && key_assign(&assignment, err) < 0)
			return -1;
	}
	return 0;
}

static int reconcile(struct config *config, const struct place *place, struct error *err)
{
	struct contain_settings *contain = &config->contain;

	if (contain->constraints && !(contain->task_plugins & TASK_CGROUP)) {
		place_note(&config->notes, place,
			   "cgroup.conf constrains nothing: add task/cgroup to TaskPlugin");
		contain->constraints = 0;
	}
	if (contain->version == CGROUPS_DISABLED && (contain->constraints || contain->tracks))
		return place_refuse(
			err, place,
			"CgroupPlugin=disabled rules out proctrack/cgroup and the Constrain keys: remove one or the other");
	return 0;
}

int cgroup_load(struct loader *loader, struct error *err)
{
	SCOPED(document) document = loader_new_document(loader);

	if (assign_defaults(loader, err) < 0 ||
	    document_read_optional(&document, "cgroup.conf", err) < 0)
		return -1;
	VEC_FOREACH (line, &document.lines)
		if (keys_assign_line(loader, cgroup_keys, "a key of cgroup.conf", line,
				     loader->config, err) < 0)
			return -1;
	return document.lines.count ? reconcile(loader->config, &document.lines.items->place, err) :
				      0;
}
