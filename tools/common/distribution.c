#include "common/distribution.h"

#include "base/cleanup.h"
#include "base/text.h"
#include "base/vec.h"

/* The place of a word among the methods, which is its hex digit in a task_dist; or -1. */
static int method_number(const char *word, const char *const *methods, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (strcasecmp(word, methods[i]) == 0)
			return (int)i;
	return -1;
}

/* "block:cyclic:fcyclic". A "*" is block across nodes, cyclic across sockets, then the same. */
static bool parse_methods(char *text, uint32_t *layout)
{
	static const char *const across_nodes[] = { "*", "cyclic", "block", "arbitrary" };
	static const char *const within_node[] = { "*", "cyclic", "block", "fcyclic" };
	int method = method_number(strsep(&text, ":"), across_nodes, ARRAY_SIZE(across_nodes));
	int usual = SLURM_DIST_CYCLIC;

	if (method < 0 || (method == SLURM_DIST_ARBITRARY && text))
		return false;
	*layout = method ? method : SLURM_DIST_BLOCK;
	for (int shift = 4; text && shift <= 8; shift += 4) {
		method = method_number(strsep(&text, ":"), within_node, ARRAY_SIZE(within_node));
		if (method < 0)
			return false;
		usual = method ? method : usual;
		*layout |= usual << shift;
	}
	return !text;
}

static bool parse_plane(const char *size, job_desc_msg_t *desc)
{
	uint64_t number;

	if (*size && *size != '=')
		return false;
	size = *size ? size + 1 : text_or(getenv("SLURM_DIST_PLANESIZE"), "");
	if (!text_to_number(size, NO_VAL16 - 1, &number) || !number)
		return false;
	desc->task_dist = SLURM_DIST_PLANE;
	desc->plane_size = number;
	return true;
}

enum distribution_verdict distribution_parse(const char *text, job_desc_msg_t *desc)
{
	SCOPED(strings) parts = { 0 };
	uint32_t packing = 0;

	must_succeed(strings_split(&parts, text, ","));
	desc->task_dist = SLURM_DIST_BLOCK;
	desc->plane_size = NO_VAL16;
	VEC_FOREACH (part, &parts) {
		const char *plane = text_after_nocase(*part, "plane");

		if (strcasecmp(*part, "pack") == 0)
			packing = SLURM_DIST_PACK_NODES;
		else if (strcasecmp(*part, "nopack") == 0)
			packing = SLURM_DIST_NO_PACK_NODES;
		else if (!(plane ? parse_plane(plane, desc) :
				   parse_methods(*part, &desc->task_dist)))
			return plane ? DISTRIBUTION_BAD_PLANE : DISTRIBUTION_BAD;
	}
	desc->task_dist |= packing;
	return parts.count ? DISTRIBUTION_GOOD : DISTRIBUTION_BAD;
}
