/* Matches what one node declares in slurm.conf with its lines of gres.conf. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "config/gres.h"

enum { EVERY_VARIABLE = DEVICE_ENV_NVIDIA | DEVICE_ENV_AMD | DEVICE_ENV_INTEL | DEVICE_ENV_OPENCL };

/* A device file of gres.conf. */
struct offer {
	const struct gres_line *gres;
	const char *file;
	uint32_t index;
	uint8_t environment;
	bool taken;
};

struct matching {
	struct loader *loader;
	struct node *node;
	const struct gres_lines *lines;
	struct declared declared;
	VEC(struct offer) offers; /* by name, then by file */
	uint32_t next_gpu_index;
	bool detects;
};

static void matching_clear(struct matching *matching)
{
	declared_clear(&matching->declared);
	vec_release(&matching->offers);
}

static bool is_gpu(const char *name)
{
	return text_equal(name, "gpu");
}

static bool is_shard(const char *name)
{
	return text_equal(name, "shard");
}

/* A side that gives no type agrees with any. */
static bool line_backs(const struct gres_line *gres, const struct device *wanted)
{
	return text_equal(gres->name, wanted->name) &&
	       (!gres->type || !wanted->type || strcasecmp(gres->type, wanted->type) == 0);
}

static int collect_offers(struct matching *matching, struct error *err)
{
	/* A GPU line without such flags keeps those of the one before. */
	uint8_t environment = EVERY_VARIABLE;

	VEC_FOREACH (line, matching->lines) {
		const struct gres_line *gres = *line;

		if (is_gpu(gres->name) && (gres->environment || gres->no_environment))
			environment = gres->environment;
		if (is_shard(gres->name))
			continue;
		for (size_t i = 0; i < hostlist_count(gres->files); i++) {
			struct offer *offer = VEC_PUSH(&matching->offers);

			if (!offer)
				return error_code(err, ENOMEM);
			*offer = (struct offer){ gres, hostlist_at(gres->files, i),
						 .environment = is_gpu(gres->name) ? environment :
										     0 };
		}
	}
	return 0;
}

static int compare_offers(const void *a, const void *b)
{
	const struct offer *first = a, *second = b;
	int order = strcmp(first->gres->name, second->gres->name);

	order = order ? order : hostname_compare(first->file, second->file);
	return order ? order : COMPARE(first->gres, second->gres);
}

/*
 * Files are numbered in order. Nothing hides the other GPUs from a job, so /dev/nvidia2 must be
 * number 2 even if the files before it are left out.
 */
static int number_offers(struct matching *matching, struct error *err)
{
	VEC_SORT(&matching->offers, compare_offers);
	VEC_FOREACH (offer, &matching->offers) {
		const char *digits = text_after(offer->file, "/dev/nvidia");
		bool follows = offer > matching->offers.items &&
			       text_equal(offer[-1].gres->name, offer->gres->name);
		uint64_t number = 0;

		if (follows && text_equal(offer[-1].file, offer->file))
			return place_refuse(err, &offer->gres->line->place,
					    "%.100s is listed twice for %s: remove one",
					    offer->file, matching->node->name);
		offer->index = follows ? offer[-1].index + 1 : 0;
		if (digits && text_to_number(digits, CONFIG_MOST_NODE_DEVICES, &number))
			offer->index = MAX(offer->index, (uint32_t)number);
		if (is_gpu(offer->gres->name))
			matching->next_gpu_index = offer->index + 1;
	}
	return 0;
}

/* A node's own AutoDetect outranks that of the whole file. */
static bool lines_detect(const struct gres_lines *lines)
{
	const struct gres_line *deciding = NULL;

	VEC_FOREACH (line, lines)
		if ((*line)->detects != NO_VAL8 &&
		    (!deciding || (*line)->nodes || !deciding->nodes))
			deciding = *line;
	return deciding && deciding->detects;
}

/* Copies a device whose texts are borrowed. */
static int add_device(struct node *node, const struct device *model, struct error *err)
{
	struct device *device = VEC_PUSH(&node->devices);

	if (device)
		*device = device_unset();
	return !device || record_merge(&device_record, device, model) < 0 ?
		       error_code(err, ENOMEM) :
		       0;
}

static struct device part_of(const struct device *wanted, uint64_t count, uint32_t index)
{
	struct device part = *wanted;

	part.count = count;
	part.index = index;
	part.gpu_slot = NO_VAL;
	return part;
}

static int report_shortfall(struct matching *matching, const struct device *wanted, uint64_t found,
			    struct error *err)
{
	if (found >= wanted->count)
		return 0;

	AUTO_FREE char *reason = text_format(
		"gres/%s%s%s count too low (%" PRIu64 " < %" PRIu64 "): %s in gres.conf",
		wanted->name, wanted->type ? ":" : "", text_or(wanted->type, ""), found,
		wanted->count,
		is_gpu(wanted->name) ? "each GPU needs a File=" : "correct its Count= or File=");

	if (!reason)
		return error_code(err, ENOMEM);
	return node_start_as(matching->node, NODE_STATE_DRAIN, reason, err);
}

static int add_count(struct matching *matching, const struct device *wanted, struct error *err)
{
	uint64_t count = 0;
	bool listed = false;

	VEC_FOREACH (line, matching->lines) {
		if (line_backs(*line, wanted)) {
			count += (*line)->count == NO_VAL64 ? wanted->count : (*line)->count;
			listed = true;
		}
	}

	struct device device =
		part_of(wanted, listed ? MIN(count, wanted->count) : wanted->count, NO_VAL);

	if (device.count && add_device(matching->node, &device, err) < 0)
		return -1;
	return report_shortfall(matching, wanted, device.count, err);
}

static int add_files(struct matching *matching, const struct device *wanted, struct error *err)
{
	uint64_t found = 0;

	VEC_FOREACH (offer, &matching->offers) {
		if (offer->taken || found == wanted->count || !line_backs(offer->gres, wanted))
			continue;

		struct device device = part_of(wanted, 1, offer->index);

		device.type = (char *)text_or(wanted->type, offer->gres->type);
		device.file = (char *)offer->file;
		device.environment = offer->environment;
		offer->taken = true;
		found++;
		if (add_device(matching->node, &device, err) < 0)
			return -1;
	}
	for (; found < wanted->count && is_gpu(wanted->name) && matching->detects; found++) {
		struct device device = part_of(wanted, 1, matching->next_gpu_index++);

		device.environment = EVERY_VARIABLE;
		if (add_device(matching->node, &device, err) < 0)
			return -1;
	}
	return report_shortfall(matching, wanted, found, err);
}

static bool needs_files(const struct matching *matching, const struct device *wanted)
{
	bool needed = is_gpu(wanted->name);

	VEC_FOREACH (line, matching->lines) {
		if (text_equal((*line)->name, wanted->name) && hostlist_count((*line)->files))
			return true;
		if (line_backs(*line, wanted) && (*line)->count_only)
			needed = false;
	}
	return needed;
}

static bool can_hold(const struct device *gpu, const struct device *shards)
{
	return is_gpu(gpu->name) && gpu->index != NO_VAL &&
	       (!shards->type || !gpu->type || text_equal(shards->type, gpu->type));
}

/* The share of `total` that falls to one of `count`, where the last get the remainder. */
static uint64_t even_share(uint64_t total, size_t count, size_t position)
{
	return total / count + (position >= count - total % count);
}

/* The shards that File= lines give one GPU. NO_VAL64 if no line gives shards by file. */
static uint64_t shards_by_file(const struct matching *matching, const struct device *wanted,
			       const char *file)
{
	uint64_t shards = NO_VAL64;

	VEC_FOREACH (line, matching->lines) {
		const struct gres_line *gres = *line;
		size_t file_count = hostlist_count(gres->files);

		if (!line_backs(gres, wanted) || !file_count || gres->count == NO_VAL64)
			continue;

		ssize_t position = file ? hostlist_find(gres->files, file) : -1;

		if (position >= 0)
			return even_share(gres->count, file_count, position);
		shards = 0;
	}
	return shards;
}

static uint64_t shards_in_all(const struct matching *matching, const struct device *wanted)
{
	uint64_t total = 0;

	VEC_FOREACH (line, matching->lines)
		if (line_backs(*line, wanted) && (*line)->count != NO_VAL64)
			total += (*line)->count;
	return total ? MIN(total, wanted->count) : wanted->count;
}

static int add_shards(struct matching *matching, const struct device *wanted, struct error *err)
{
	struct node *node = matching->node;
	uint64_t total = shards_in_all(matching, wanted), found = 0;
	uint32_t slots = node->devices.count, gpus = 0, position = 0;

	VEC_FOREACH (device, &node->devices)
		gpus += can_hold(device, wanted);
	for (uint32_t slot = 0; gpus && slot < slots; slot++) {
		const struct device *gpu = &node->devices.items[slot];

		if (!can_hold(gpu, wanted))
			continue;

		uint64_t count = shards_by_file(matching, wanted, gpu->file);

		if (count == NO_VAL64)
			count = even_share(total, gpus, position++);

		struct device shards =
			part_of(wanted, MIN(count, wanted->count - found), gpu->index);

		shards.gpu_slot = slot;
		shards.file = gpu->file;
		shards.environment = gpu->environment;
		found += shards.count;
		if (shards.count && add_device(node, &shards, err) < 0)
			return -1;
	}
	return report_shortfall(matching, wanted, found, err);
}

static int compare_devices(const void *a, const void *b)
{
	const struct device *first = a, *second = b;
	int order = strcmp(first->name, second->name);

	order = order ? order : strcmp(text_or(first->type, ""), text_or(second->type, ""));
	return order ? order : COMPARE(first->index, second->index);
}

static int add_devices(struct matching *matching, struct error *err)
{
	/* An item with a type chooses first, since one without takes whatever is left. */
	for (int typed = 1; typed >= 0; typed--)
		VEC_FOREACH (wanted, &matching->declared)
			if (!is_shard(wanted->name) && (wanted->type != NULL) == typed &&
			    (needs_files(matching, wanted) ? add_files :
							     add_count)(matching, wanted, err) < 0)
				return -1;
	VEC_SORT(&matching->node->devices, compare_devices);
	VEC_FOREACH (wanted, &matching->declared)
		if (is_shard(wanted->name) && add_shards(matching, wanted, err) < 0)
			return -1;
	return 0;
}

static bool is_in_excess(const struct matching *matching, const struct gres_line *gres)
{
	uint64_t declared = 0;

	VEC_FOREACH (offer, &matching->offers)
		if (offer->gres == gres && !offer->taken)
			return true;
	VEC_FOREACH (wanted, &matching->declared)
		declared += line_backs(gres, wanted) ? wanted->count : 0;
	return !declared || (gres->count != NO_VAL64 && gres->count > declared);
}

/* A line for every node is not meant for those that declare nothing. */
static void note_excess(const struct matching *matching)
{
	VEC_FOREACH (line, matching->lines) {
		const struct gres_line *gres = *line;

		if (gres->name && (gres->nodes || matching->declared.count) &&
		    is_in_excess(matching, gres))
			place_note(
				&matching->loader->config->notes, &gres->line->place,
				"more %.60s is listed than a node's Gres declares: the excess is not used",
				gres->name);
	}
}

int devices_build(struct loader *loader, struct node *node, const struct gres_lines *lines,
		  struct error *err)
{
	SCOPED(matching) matching = { loader, node, lines, .detects = lines_detect(lines) };

	if (text_is_empty(node->gres))
		free(TAKE(node->gres));
	if (declared_parse(&matching.declared, node->gres, err) < 0 ||
	    collect_offers(&matching, err) < 0)
		return -1;
	if (MAX(matching.offers.count, lines->count) > CONFIG_MOST_NODE_DEVICES)
		return place_refuse(err, &lines->items[lines->count - 1]->line->place,
				    "%s may have at most %d lines, and as many device files",
				    node->name, CONFIG_MOST_NODE_DEVICES);
	if (number_offers(&matching, err) < 0 || add_devices(&matching, err) < 0)
		return -1;
	note_excess(&matching);
	return 0;
}
