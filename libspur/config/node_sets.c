/* NodeSet lines, and the lists of nodes in which their names may stand. */
#include <string.h>

#include "base/text.h"
#include "config/loader.h"
#include "config/values.h"

/* Borrowed from the line. */
struct node_set_line {
	const char *nodes, *feature;
};

#define TARGET struct node_set_line
const struct key node_set_keys[] = {
	USED("Feature", borrowed, feature),
	ALIAS("Features", "Feature"),
	USED("Nodes", borrowed, nodes),
	READ("NodeSet", later),
	END_OF_KEYS,
};
#undef TARGET

static const struct named_nodes *find_set(const struct loader *loader, const char *name)
{
	VEC_FOREACH (set, &loader->node_sets)
		if (text_equal(set->name, name))
			return set;
	return NULL;
}

/* `chosen` has a slot for each node. */
static int choose_group(struct loader *loader, const char *name, bool *chosen, struct error *err)
{
	size_t node_count = loader->config->nodes.count;

	if (strcasecmp(name, "ALL") == 0) {
		memset(chosen, true, node_count);
		return loader_spend(loader, node_count, err);
	}

	const struct named_nodes *set = find_set(loader, name);

	if (!set)
		return error_set(err, EINVAL,
				 "there is no node or node set %.60s: define it, or take it out",
				 name);
	VEC_FOREACH (index, &set->indexes)
		chosen[*index] = true;
	return loader_spend(loader, set->indexes.count + (set - loader->node_sets.items), err);
}

static int choose(struct loader *loader, const char *text, bool *chosen, struct error *err)
{
	const struct config *config = loader->config;
	AUTO(hostlist) names = loader_expand(loader, text, err);
	ssize_t index = -1;

	for (size_t i = 0; names && i < hostlist_count(names); i++) {
		const char *name = hostlist_at(names, i);

		/* Most names follow their neighbour, which saves the search. */
		if (++index == config->nodes.count ||
		    strcmp(config->nodes.items[index].name, name) != 0)
			index = config_find_node(config, name);
		if (index >= 0)
			chosen[index] = true;
		else if (choose_group(loader, name, chosen, err) < 0)
			return -1;
	}
	return names ? 0 : -1;
}

static int select_nodes(struct loader *loader, const struct node_set_line *fields,
			struct numbers *indexes, struct error *err)
{
	const struct config *config = loader->config;
	AUTO_FREE bool *chosen = calloc(config->nodes.count + 1, sizeof(*chosen));

	if (!chosen)
		return error_code(err, ENOMEM);
	/* A pass over the flags costs a small part of what a name does. */
	if (loader_spend(loader, config->nodes.count / (fields->feature ? 1 : 64), err) < 0 ||
	    choose(loader, fields->nodes, chosen, err) < 0)
		return -1;
	for (uint32_t i = 0; i < config->nodes.count; i++)
		if ((chosen[i] || (fields->feature && text_list_has(config->nodes.items[i].features,
								    fields->feature))) &&
		    numbers_add(indexes, i) < 0)
			return error_code(err, ENOMEM);
	return 0;
}

int nodes_select(struct loader *loader, const char *text, struct numbers *indexes,
		 struct error *err)
{
	return select_nodes(loader, &(struct node_set_line){ .nodes = text }, indexes, err);
}

static int add_set(struct loader *loader, const char *name, const struct node_set_line *fields,
		   struct error *err)
{
	SCOPED(numbers) indexes = { 0 };

	if (value_check_name(name, "-_.", err) < 0)
		return -1;
	if (find_set(loader, name) || config_find_node(loader->config, name) >= 0 ||
	    strcasecmp(name, "ALL") == 0)
		return error_set(err, EINVAL, "the name is taken: choose another");
	if (loader->node_sets.count == CONFIG_MOST_NODE_SETS)
		return error_set(err, EINVAL, "there may be at most %d node sets",
				 CONFIG_MOST_NODE_SETS);
	if (fields->feature && strpbrk(fields->feature, ",&|"))
		return error_set(err, EINVAL, "Feature takes one name: make a set for each");
	if (select_nodes(loader, fields, &indexes, err) < 0)
		return -1;

	struct named_nodes *set = VEC_PUSH(&loader->node_sets);

	if (!set)
		return error_code(err, ENOMEM);
	*set = (struct named_nodes){ name, TAKE(indexes) };
	return 0;
}

int node_sets_load(struct loader *loader, struct error *err)
{
	VEC_FOREACH (line, &loader->document.lines) {
		struct node_set_line fields = { 0 };

		if (!line_opens_with(line, "NodeSet"))
			continue;
		if (keys_assign_line(loader, node_set_keys, "a field of a node set", line, &fields,
				     err) < 0)
			return -1;
		if (add_set(loader, line->pairs.items[0].value, &fields, err) < 0)
			return line_blame(line, err);
	}
	return 0;
}
