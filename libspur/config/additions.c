/* Nodes that were created while the cluster ran, and that slurm.conf does not name. */
#include <strings.h>

#include "base/text.h"
#include "config/loader.h"

static int compare_nodes(const void *a, const void *b)
{
	return hostname_compare(((const struct node *)a)->name, ((const struct node *)b)->name);
}

static int refuse_repeat(const char *name, struct error *err)
{
	return error_set(err, EEXIST, "there is a node %s already", name);
}

static int check_new_line(struct loader *loader, const struct line *line, struct error *err)
{
	const char *list = line->pairs.items[0].value;

	if (!line_opens_with(line, "NodeName") || strcasecmp(list, "DEFAULT") == 0)
		return error_set(err, EINVAL, "begin with NodeName= and the new nodes' names");

	AUTO(hostlist) names = loader_expand(loader, list, err);

	for (size_t i = 0; names && i < hostlist_count(names); i++)
		if (config_find_node(loader->config->base, hostlist_at(names, i)) >= 0)
			return refuse_repeat(hostlist_at(names, i), err);
	return names ? 0 : -1;
}

int additions_read(struct loader *loader, struct error *err)
{
	const struct config *base = loader->config->base;
	struct document *document = &loader->document;

	*document = loader_new_document(loader);
	VEC_FOREACH (note, &base->notes)
		if (strings_add(document->notes, *note) < 0)
			return error_code(err, ENOMEM);
	if (document_borrow(document, base->document, err) < 0)
		return -1;
	if (!loader->additions->line)
		return 0;
	if (document_read_line(document, "the new node", loader->additions->line, err) < 0)
		return -1;
	return check_new_line(loader, &document->lines.items[document->lines.count - 1], err);
}

/* Its devices are worked out afresh, as every node's are. */
static int add_copy(struct config *config, const struct node *node, struct error *err)
{
	struct node plain = *node, *copy = VEC_PUSH(&config->nodes);

	if (!copy)
		return error_code(err, ENOMEM);
	memset(&plain.devices, 0, sizeof(plain.devices));
	*copy = node_unset();
	return record_merge(&node_record, copy, &plain) < 0 ? error_code(err, ENOMEM) : 0;
}

int additions_load(struct loader *loader, struct error *err)
{
	struct config *config = loader->config;

	if (!loader->additions)
		return 0;
	VEC_FOREACH (node, &loader->additions->nodes)
		if (config_find_node(config->base, (*node)->name) < 0 &&
		    add_copy(config, *node, err) < 0)
			return -1;
	if (config->nodes.count > CONFIG_MOST_NODES)
		return error_set(err, EINVAL, "a cluster may have at most %d nodes",
				 CONFIG_MOST_NODES);
	VEC_SORT(&config->nodes, compare_nodes);
	for (uint32_t i = 1; i < config->nodes.count; i++)
		if (text_equal(config->nodes.items[i - 1].name, config->nodes.items[i].name))
			return refuse_repeat(config->nodes.items[i].name, err);
	return 0;
}

bool config_node_is_added(const struct config *config, const char *name)
{
	return config->base && config_find_node(config->base, name) < 0 &&
	       config_find_node(config, name) >= 0;
}
