/* Generic resources: what a node's Gres field declares, and what gres.conf says stands behind it.
 */
#pragma once
#include "config/loader.h"

/* A line of gres.conf. The texts are borrowed from its document. */
struct gres_line {
	const struct line *line;
	const char *nodes, *name, *type, *file_list;
	struct hostlist *files; /* never NULL once the line is read */
	uint64_t count;		/* NO_VAL64 if it gives none */
	uint8_t environment;	/* enum device_environment */
	bool no_environment, count_only;
	uint8_t detects; /* AutoDetect: 1, 0 for off, or NO_VAL8 */
};

/* The lines that apply to one node, in the file's order. */
struct gres_lines {
	VEC_MEMBERS(const struct gres_line *);
};

/* The items of a Gres field, as devices that have only a name, a type, a count and `unlimited`. */
struct declared {
	VEC_MEMBERS(struct device);
};

int declared_parse(struct declared *declared, const char *text, struct error *err);
void declared_clear(struct declared *declared);

/* Checks a Gres field, keeps it, and adds its names to GresTypes. */
extern const struct value_type gres_value;

/* Fills a node's devices, and drains it if the lines back less than it declares. */
int devices_build(struct loader *loader, struct node *node, const struct gres_lines *lines,
		  struct error *err);
