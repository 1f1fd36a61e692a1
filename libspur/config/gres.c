/* A node's Gres field, and the lines of gres.conf. */
#include "config/gres.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "config/globals.h"

enum { MOST_GRES_TYPES_BYTES = 4096 };

struct gres_file {
	struct document document;
	VEC(struct gres_line) lines;
	struct gres_lines *by_node;
	size_t node_count;
};

static void gres_file_clear(struct gres_file *file)
{
	for (size_t i = 0; file->by_node && i < file->node_count; i++)
		vec_release(&file->by_node[i]);
	free(file->by_node);
	VEC_FOREACH (line, &file->lines)
		hostlist_free(line->files);
	vec_release(&file->lines);
	document_clear(&file->document);
}

void declared_clear(struct declared *declared)
{
	VEC_FOREACH (device, declared)
		device_clear(device);
	vec_release(declared);
}

static int declare(struct declared *declared, char *item, struct error *err)
{
	static const char mark[] = ":no_consume";
	char *unlimited = strcasestr(item, mark);
	SCOPED(tres_list) parsed = { 0 };

	if (unlimited)
		memmove(unlimited, unlimited + strlen(mark), strlen(unlimited + strlen(mark)) + 1);
	/* `scontrol show node` adds the sockets, as in "gpu:2(S:0)", and people paste that. */
	*strchrnul(item, '(') = '\0';
	if (tres_list_parse(&parsed, item, err) < 0)
		return -1;
	VEC_FOREACH (tres, &parsed.all) {
		struct device *device = tres->count ? VEC_PUSH(declared) : NULL;

		if (tres->count && !device)
			return error_code(err, ENOMEM);
		if (device)
			*device = (struct device){ .name = TAKE(tres->name),
						   .type = TAKE(tres->type),
						   .count = tres->count,
						   .unlimited = unlimited };
	}
	return 0;
}

int declared_parse(struct declared *declared, const char *text, struct error *err)
{
	SCOPED(strings) items = { 0 };

	if (strings_split(&items, text, ", ") < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (item, &items)
		if (declare(declared, *item, err) < 0)
			return -1;
	return 0;
}

static int check_declared(const struct declared *declared, struct error *err)
{
	uint64_t gpus = 0, shards = 0;

	VEC_FOREACH (item, declared) {
		if (value_check_name(item->name, "-_.", err) < 0 ||
		    (item->type && value_check_name(item->type, "-_.+", err) < 0))
			return -1;
		if (text_equal(item->name, "mps"))
			return error_set(err, EINVAL,
					 "Spur does not implement mps: share GPUs with shard");
		for (const struct device *other = declared->items; other < item; other++)
			if (text_equal(other->name, item->name) &&
			    text_equal(other->type, item->type))
				return error_set(err, EINVAL, "%s is there twice: add the counts",
						 item->name);
		gpus += text_equal(item->name, "gpu") ? item->count : 0;
		shards += text_equal(item->name, "shard") ? item->count : 0;
	}
	if (gpus > CONFIG_MOST_NODE_DEVICES)
		return error_set(err, EINVAL, "a node may have at most %d GPUs",
				 CONFIG_MOST_NODE_DEVICES);
	return shards && !gpus ? error_set(err, EINVAL, "shards are parts of GPUs: add gpu:COUNT") :
				 0;
}

static int add_gres_type(struct config *config, const char *name, struct error *err)
{
	const char *types = text_or(config->gres_types, "");

	if (strlen(types) > MOST_GRES_TYPES_BYTES)
		return error_set(err, EINVAL, "the names of all resources may take %d bytes",
				 MOST_GRES_TYPES_BYTES);
	if (text_list_has(types, name))
		return 0;
	free(EXCHANGE(config->gres_types, text_format("%s%s%s", types, *types ? "," : "", name)));
	return config->gres_types ? 0 : error_code(err, ENOMEM);
}

static int read_gres(const struct assignment *assignment, struct error *err)
{
	SCOPED(declared) declared = { 0 };

	if (text_value.read(assignment, err) < 0 ||
	    declared_parse(&declared, assignment->value, err) < 0 ||
	    check_declared(&declared, err) < 0)
		return -1;
	VEC_FOREACH (item, &declared)
		if (add_gres_type(assignment->loader->config, item->name, err) < 0)
			return -1;
	return declared.count ? 0 : value_store_text(assignment, strdup(""), err);
}

const struct value_type gres_value = { read_gres, NULL };

static int read_count(const struct assignment *assignment, struct error *err)
{
	AUTO_FREE char *item = text_format("count=%s", assignment->value);
	SCOPED(tres_list) parsed = { 0 };

	if (!item)
		return error_code(err, ENOMEM);
	if (tres_list_parse(&parsed, item, err) < 0 || parsed.all.count != 1)
		return error_set(err, EINVAL, "expected a number, which may end in K, M, G or T");
	key_set_number(assignment->key, assignment->target, parsed.all.items[0].count);
	return 0;
}

static const struct value_type count_value = { read_count, NULL };

static const struct choice detectors[] = {
	{ "off", 0 },	 { "nvml", 1 }, { "nvidia", 1 }, { "rsmi", 1 },
	{ "oneapi", 1 }, { "nrt", 1 },	{ NULL, 0 },
};

#define TARGET struct gres_line
static const struct key flag_words[] = {
	REFUSED("all_sharing", "sharing every GPU of a node among one job's shards"),
	USED("amd_gpu_env", flag, environment, .bits = DEVICE_ENV_AMD),
	USED("CountOnly", flag, count_only),
	REFUSED("explicit", "resources that --exclusive leaves out"),
	USED("intel_gpu_env", flag, environment, .bits = DEVICE_ENV_INTEL),
	USED("no_gpu_env", flag, no_environment),
	USED("nvidia_gpu_env", flag, environment, .bits = DEVICE_ENV_NVIDIA),
	REFUSED("one_sharing", "sharing only one GPU of a node"),
	USED("opencl_env", flag, environment, .bits = DEVICE_ENV_OPENCL),
	END_OF_KEYS,
};

const struct key gres_keys[] = {
	USED("AutoDetect", choice, detects, .choices = detectors),
	UNUSED("Cores", "CPUs are chosen without regard to devices"),
	USED("Count", count, count),
	ALIAS("CPUs", "Cores"),
	USED("File", borrowed, file_list),
	ALIAS("Files", "File"),
	READ("Flags", known_words, .words = flag_words),
	ALIAS("Link", "Links"),
	UNUSED("Links", "GPUs are chosen by number"),
	REFUSED("MultipleFiles", "devices that have several files"),
	USED("Name", borrowed, name),
	USED("NodeName", borrowed, nodes),
	USED("Type", borrowed, type),
	END_OF_KEYS,
};
#undef TARGET

static int check_line(struct loader *loader, struct gres_line *gres, struct error *err)
{
	gres->files = loader_expand(loader, gres->file_list, err);
	if (!gres->files)
		return -1;

	size_t file_count = hostlist_count(gres->files);

	if (!gres->name && (gres->detects == NO_VAL8 || gres->type || file_count))
		return error_set(err, EINVAL, "the line names no resource: add Name=");
	if (file_count > CONFIG_MOST_NODE_DEVICES)
		return error_set(err, EINVAL, "a node may have at most %d device files",
				 CONFIG_MOST_NODE_DEVICES);
	for (size_t i = 0; i < file_count; i++)
		if (hostlist_at(gres->files, i)[0] != '/')
			return error_set(err, EINVAL,
					 "File needs absolute paths, such as /dev/nvidia0");
	if (gres->no_environment && gres->environment)
		return error_set(err, EINVAL, "no_gpu_env contradicts the other Flags: remove one");
	if (file_count && gres->count != NO_VAL64 && gres->count != file_count &&
	    !text_equal(gres->name, "shard") && !text_equal(gres->name, "mps"))
		return error_set(err, EINVAL,
				 "Count is %" PRIu64 " but File names %zu: remove Count",
				 gres->count, file_count);
	return 0;
}

static int read_lines(struct loader *loader, struct gres_file *file, struct error *err)
{
	VEC_FOREACH (line, &file->document.lines) {
		struct gres_line *gres = VEC_PUSH(&file->lines);

		if (!gres)
			return error_code(err, ENOMEM);
		*gres = (struct gres_line){ .line = line, .count = NO_VAL64, .detects = NO_VAL8 };
		if (keys_assign_line(loader, gres_keys, "a key of gres.conf", line, gres, err) < 0)
			return -1;
		if (check_line(loader, gres, err) < 0)
			return line_blame(line, err);
		if (gres->detects == 1)
			place_note(&loader->config->notes, &line->place,
				   "AutoDetect probes nothing: File= lines are used, and where "
				   "there are none, slurm.conf's count of GPUs is believed");
	}
	return 0;
}

/* One file may serve several clusters, so a line may name nodes that this one lacks. */
static int give_to_nodes(struct loader *loader, struct gres_file *file,
			 const struct gres_line *gres, struct error *err)
{
	AUTO(hostlist) names = loader_expand(loader, gres->nodes, err);

	if (!names)
		return -1;

	size_t count = gres->nodes ? hostlist_count(names) : file->node_count;

	if (loader_spend(loader, count * (1 + hostlist_count(gres->files)), err) < 0)
		return -1;
	for (size_t i = 0; i < count; i++) {
		ssize_t index = gres->nodes ?
					config_find_node(loader->config, hostlist_at(names, i)) :
					(ssize_t)i;
		const struct gres_line **slot = index < 0 ? NULL : VEC_PUSH(&file->by_node[index]);

		if (slot)
			*slot = gres;
		else if (index >= 0)
			return error_code(err, ENOMEM);
	}
	return 0;
}

static int read_file(const struct loader *loader, struct document *document, struct error *err)
{
	int found = document_read_optional(document, "gres.conf", err);

	if (found == 0 && loader->config->source.home)
		return document_read_optional(document, "generated-gres.conf", err);
	return found;
}

int gres_load(struct loader *loader, struct error *err)
{
	struct config *config = loader->config;
	SCOPED(gres_file) file = { loader_new_document(loader), .node_count = config->nodes.count };
	size_t devices = 0;

	file.by_node = calloc(file.node_count + 1, sizeof(*file.by_node));
	if (!file.by_node)
		return error_code(err, ENOMEM);
	if (read_file(loader, &file.document, err) < 0 || read_lines(loader, &file, err) < 0)
		return -1;
	VEC_FOREACH (gres, &file.lines)
		if (give_to_nodes(loader, &file, gres, err) < 0)
			return line_blame(gres->line, err);
	for (size_t i = 0; i < file.node_count; i++) {
		if (devices_build(loader, &config->nodes.items[i], &file.by_node[i], err) < 0)
			return -1;
		devices += config->nodes.items[i].devices.count;
		if (devices > CONFIG_MOST_DEVICES)
			return error_set(err, EINVAL, "%s: a cluster may have at most %d devices",
					 text_or(config->source.file, config->source.home),
					 CONFIG_MOST_DEVICES);
	}
	return 0;
}
