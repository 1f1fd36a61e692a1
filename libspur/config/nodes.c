/* NodeName and DownNodes lines. */
#include <string.h>

#include "base/text.h"
#include "config/globals.h"
#include "config/gres.h"

/* What a line says of each of its nodes. Here node_hostname and node_addr are host lists. */
struct node_line {
	struct node node;
	uint16_t sockets_per_board;
	char *ports;
};

struct draft {
	struct node node;
	const struct line *line;
};

struct drafts {
	VEC_MEMBERS(struct draft);
	uint32_t generated; /* they come first */
};

static void node_line_clear(struct node_line *fields)
{
	node_clear(&fields->node);
	free(TAKE(fields->ports));
}

static void drafts_clear(struct drafts *drafts)
{
	VEC_FOREACH (draft, drafts)
		node_clear(&draft->node);
	vec_release(drafts);
}

static int read_state(const struct assignment *assignment, struct error *err)
{
	if (strcasecmp(assignment->value, "CLOUD") == 0)
		return error_set(err, EINVAL, "Spur does not implement %s: remove it",
				 LACK_POWER_SAVING);
	return choice_value.read(assignment, err);
}

static int read_list(const struct assignment *assignment, struct error *err)
{
	return value_store_text(assignment, strdup(assignment->value), err);
}

static int read_features(const struct assignment *assignment, struct error *err)
{
	if (strpbrk(assignment->value, "&|*[]()"))
		return error_set(err, EINVAL,
				 "expected names joined by commas, with none of &|*[]()");
	return text_value.read(assignment, err) < 0 ? -1 : names_value.read(assignment, err);
}

static const struct value_type state_value = { read_state, NULL };
static const struct value_type list_value = { read_list, NULL };
static const struct value_type features_value = { read_features, NULL };

static const struct choice states[] = {
	{ "UNKNOWN", NO_VAL },
	{ "IDLE", NO_VAL },
	{ "UP", NO_VAL },
	{ "DOWN", NODE_STATE_DOWN },
	{ "DRAIN", NODE_STATE_DRAIN },
	{ "DRAINED", NODE_STATE_DRAIN },
	{ "FAIL", NODE_STATE_FAIL },
	{ "FAILING", NODE_STATE_FAIL },
	{ "FUTURE", NODE_STATE_FUTURE },
	{ NULL, 0 },
};

#define TARGET struct node_line
const struct key node_keys[] = {
	UNUSED("BcastAddr", "sbcast reaches a node as srun does"),
	USED("Boards", number, node.boards, .least = 1),
	USED("Comment", text, node.comment),
	USED("CoreSpecCount", number, node.core_spec_cnt),
	USED("CoresPerSocket", number, node.cores, .least = 1),
	REFUSED("CpuBind", LACK_BINDING, .fallback = "none"),
	USED("CPUs", number, node.cpus, .least = 1),
	REFUSED("CpuSpecList", "setting CPUs aside by number (CoreSpecCount counts them)"),
	USED("Extra", text, node.extra),
	ALIAS("Feature", "Features"),
	USED("Features", features, node.features),
	USED("Gres", gres, node.gres),
	USED("MemSpecLimit", megabytes, node.mem_spec_limit),
	USED("NodeAddr", list, node.node_addr),
	USED("NodeHostname", list, node.node_hostname),
	READ("NodeName", later),
	UNUSED("Parameters", "SlurmdParameters holds for every node"),
	USED("Port", list, ports),
	ALIAS("Procs", "CPUs"),
	USED("RealMemory", megabytes, node.real_memory),
	USED("Reason", text, node.reason),
	REFUSED("RestrictedCoresPerGPU", "keeping cores for GPU jobs", .fallback = "0"),
	USED("Sockets", number, node.sockets, .least = 1),
	USED("SocketsPerBoard", number, sockets_per_board, .least = 1),
	USED("State", state, node.node_state, .choices = states),
	USED("ThreadsPerCore", number, node.threads, .least = 1),
	USED("TmpDisk", megabytes, node.tmp_disk),
	REFUSED("Topology", LACK_TOPOLOGY),
	READ("UpTime", later),
	USED("Weight", number, node.weight),
	END_OF_KEYS,
};

const struct key down_nodes_keys[] = {
	READ("DownNodes", later),
	USED("Reason", text, node.reason),
	USED("State", state, node.node_state, .choices = states),
	END_OF_KEYS,
};
#undef TARGET

static bool has_shape(const struct node_line *fields)
{
	const struct node *node = &fields->node;

	return node->cpus || node->boards || node->sockets || node->cores || node->threads ||
	       fields->sockets_per_board;
}

/* Works out the counts that a line leaves unsaid. */
static int complete_shape(struct loader *loader, const struct line *line, struct node_line *fields,
			  struct error *err)
{
	struct node *node = &fields->node;

	node->boards = MAX(node->boards, 1);
	node->cores = MAX(node->cores, 1);
	node->threads = MAX(node->threads, 1);

	uint64_t socket_size = (uint64_t)node->cores * node->threads;
	uint64_t sockets = fields->sockets_per_board ?
				   (uint64_t)fields->sockets_per_board * node->boards :
			   node->sockets ? node->sockets :
					   MAX(node->cpus / socket_size, node->boards);
	uint64_t threads = sockets * socket_size;

	if (threads >= NO_VAL16)
		return error_set(err, EINVAL, "a node may have at most %u threads", NO_VAL16 - 1);
	node->sockets = (uint16_t)sockets;
	if (node->cpus == threads || node->cpus == sockets * node->cores || node->cpus == sockets)
		return 0;
	if (node->cpus)
		place_note(&loader->config->notes, &line->place,
			   "CPUs=%u of %.60s counts neither sockets, cores nor threads: %u is used",
			   node->cpus, line->pairs.items[0].value, (unsigned)threads);
	node->cpus = (uint16_t)threads;
	return 0;
}

/* One of the lists that run beside NodeName. It has an item for each node, one for all, or none. */
static struct hostlist *expand_beside(struct loader *loader, const char *key, const char *text,
				      size_t count, struct error *err)
{
	AUTO(hostlist) items = loader_expand(loader, text, err);

	if (!items) {
		error_wrap(err, "%s", key);
		return NULL;
	}
	if (hostlist_count(items) > 1 && hostlist_count(items) < count) {
		error_set(err, EINVAL,
			  "%s has %zu items for %zu nodes: give one for each, or one for all", key,
			  hostlist_count(items), count);
		return NULL;
	}
	return TAKE(items);
}

static const char *item_for(const struct hostlist *items, size_t index)
{
	return hostlist_at(items, hostlist_count(items) == 1 ? 0 : index);
}

static struct hostlist *expand_ports(struct loader *loader, const char *text, size_t count,
				     struct error *err)
{
	AUTO_FREE char *bracketed = text && !strchr(text, '[') ? text_format("[%s]", text) : NULL;

	return expand_beside(loader, "Port", text_or(bracketed, text), count, err);
}

/* The generated node that a line amends, or else a new one. */
static struct node *find_or_add(struct drafts *drafts, const struct line *line, const char *name,
				struct error *err)
{
	for (uint32_t i = 0; !line->generated && i < drafts->generated; i++)
		if (text_equal(drafts->items[i].node.name, name))
			return &drafts->items[i].node;

	struct draft *draft = VEC_PUSH(drafts);

	if (!draft) {
		error_code(err, ENOMEM);
		return NULL;
	}
	*draft = (struct draft){ node_unset(), line };
	drafts->generated += line->generated;
	return &draft->node;
}

/* `own` is the line's node with the name, host and address of one of them, all borrowed. */
static int add_node(struct drafts *drafts, const struct line *line, struct node *own,
		    const char *port, struct error *err)
{
	uint64_t number = 0;

	if (port && (!text_to_number(port, UINT16_MAX, &number) || !number))
		return error_set(err, EINVAL, "Port: expected ports from 1 to 65535");
	own->port = (uint16_t)number;
	if (strcasecmp(own->name, "ALL") == 0 || strcasecmp(own->name, "DEFAULT") == 0)
		return error_set(err, EINVAL, "%s is a keyword: choose another name", own->name);
	if (value_check_name(own->name, "-_.", err) < 0)
		return -1;

	struct node *node = find_or_add(drafts, line, own->name, err);

	if (!node)
		return -1;
	return record_merge(&node_record, node, own) < 0 ? error_code(err, ENOMEM) : 0;
}

static int add_nodes(struct loader *loader, struct drafts *drafts, const struct line *line,
		     struct node_line *fields, struct error *err)
{
	AUTO(hostlist) names = loader_expand(loader, line->pairs.items[0].value, err);
	size_t count = names ? hostlist_count(names) : 0;

	if (!names || (has_shape(fields) && complete_shape(loader, line, fields, err) < 0))
		return -1;
	if (!count)
		return error_set(err, EINVAL, "name at least one node");
	if (drafts->count + count > CONFIG_MOST_NODES)
		return error_set(err, EINVAL, "a cluster may have at most %d nodes",
				 CONFIG_MOST_NODES);

	struct node own = fields->node;
	AUTO(hostlist) hosts = expand_beside(loader, "NodeHostname", own.node_hostname, count, err);
	AUTO(hostlist) addresses =
		hosts ? expand_beside(loader, "NodeAddr", own.node_addr, count, err) : NULL;
	AUTO(hostlist) ports = addresses ? expand_ports(loader, fields->ports, count, err) : NULL;

	for (size_t i = 0; ports && i < count; i++) {
		own.name = (char *)hostlist_at(names, i);
		own.node_hostname = (char *)item_for(hosts, i);
		own.node_addr = (char *)item_for(addresses, i);
		if (add_node(drafts, line, &own, item_for(ports, i), err) < 0)
			return -1;
	}
	return ports ? 0 : -1;
}

static int read_node_line(struct loader *loader, struct drafts *drafts, const struct line *line,
			  struct node_line *defaults, struct error *err)
{
	static const char what[] = "a field of a node";
	const char *names = line->pairs.items[0].value;

	if (strcasecmp(names, "DEFAULT") == 0)
		return keys_assign_line(loader, node_keys, what, line, defaults, err);

	SCOPED(node_line) fields = { node_unset(), 0,
				     defaults->ports ? strdup(defaults->ports) : NULL };

	if ((defaults->ports && !fields.ports) ||
	    record_merge(&node_record, &fields.node, &defaults->node) < 0)
		return error_code(err, ENOMEM);
	if (!line_has(line, "Sockets"))
		fields.sockets_per_board = defaults->sockets_per_board;
	if (keys_assign_line(loader, node_keys, what, line, &fields, err) < 0)
		return -1;
	return add_nodes(loader, drafts, line, &fields, err) < 0 ? line_blame(line, err) : 0;
}

int node_start_as(struct node *node, uint32_t state, const char *reason, struct error *err)
{
	uint32_t before = node->node_state == NO_VAL ? 0 : node->node_state;

	node->node_state = state | (state & NODE_STATE_BASE ? before & NODE_STATE_FLAGS : before);
	if (node->reason || state == NODE_STATE_FUTURE)
		return 0;
	node->reason = strdup(text_or(reason, "Set in slurm.conf"));
	return node->reason ? 0 : error_code(err, ENOMEM);
}

/* False if out of memory. */
static bool copy_if_unset(char **member, const char *text)
{
	if (!*member && text)
		*member = strdup(text);
	return *member || !text;
}

static int finish_node(const struct config *config, struct node *node, struct error *err)
{
	if (!node->cpus)
		node->cpus = node->boards = node->sockets = node->cores = node->threads = 1;
	node->real_memory = MAX(node->real_memory, 1);
	node->weight = node->weight == NO_VAL ? 1 : node->weight;
	node->port = node->port ? node->port : config->agent_port;
	if (node->core_spec_cnt >= node->sockets * node->cores)
		return error_set(err, EINVAL, "CoreSpecCount leaves no core for jobs: lower it");
	if (node->mem_spec_limit >= node->real_memory)
		return error_set(err, EINVAL,
				 "MemSpecLimit leaves no RealMemory for jobs: lower it");
	if (text_is_empty(node->features))
		free(TAKE(node->features));
	if (!copy_if_unset(&node->node_hostname, node->name) ||
	    !copy_if_unset(&node->node_addr, node->node_hostname) ||
	    !copy_if_unset(&node->features_act, node->features))
		return error_code(err, ENOMEM);
	if (node->node_state != NO_VAL)
		return node_start_as(node, node->node_state, NULL, err);
	free(TAKE(node->reason));
	return 0;
}

/* Nodes of one name stay in the order of their lines. */
static int compare_drafts(const void *a, const void *b)
{
	const struct draft *first = a, *second = b;
	int order = hostname_compare(first->node.name, second->node.name);

	return order ? order : COMPARE(first->line, second->line);
}

static int adopt_drafts(struct config *config, struct drafts *drafts, struct error *err)
{
	VEC_SORT(drafts, compare_drafts);
	VEC_FOREACH (draft, drafts) {
		if (draft + 1 < drafts->items + drafts->count &&
		    text_equal(draft[0].node.name, draft[1].node.name))
			return place_refuse(err, &draft[1].line->place,
					    "the node %s is defined at %s:%u too: remove one",
					    draft->node.name, draft->line->place.file,
					    draft->line->place.line);
		if (finish_node(config, &draft->node, err) < 0)
			return line_blame(draft->line, err);

		struct node *node = VEC_PUSH(&config->nodes);

		if (!node)
			return error_code(err, ENOMEM);
		*node = TAKE(draft->node);
	}
	return 0;
}

int nodes_load(struct loader *loader, struct error *err)
{
	SCOPED(node_line) defaults = { .node = node_unset() };
	SCOPED(drafts) drafts = { 0 };

	VEC_FOREACH (line, &loader->document.lines)
		if (line_opens_with(line, "NodeName") &&
		    read_node_line(loader, &drafts, line, &defaults, err) < 0)
			return -1;
	return adopt_drafts(loader->config, &drafts, err);
}

static int read_down_nodes_line(struct loader *loader, const struct line *line, struct error *err)
{
	SCOPED(node_line) fields = { .node = node_unset() };
	SCOPED(numbers) indexes = { 0 };

	fields.node.node_state = NODE_STATE_DOWN;
	if (keys_assign_line(loader, down_nodes_keys, "a field of DownNodes", line, &fields, err) <
	    0)
		return -1;
	if (nodes_select(loader, line->pairs.items[0].value, &indexes, err) < 0)
		return line_blame(line, err);
	if (fields.node.node_state == NO_VAL)
		return 0;
	VEC_FOREACH (index, &indexes)
		if (node_start_as(&loader->config->nodes.items[*index], fields.node.node_state,
				  fields.node.reason, err) < 0)
			return -1;
	return 0;
}

int down_nodes_load(struct loader *loader, struct error *err)
{
	VEC_FOREACH (line, &loader->document.lines)
		if (line_opens_with(line, "DownNodes") &&
		    read_down_nodes_line(loader, line, err) < 0)
			return -1;
	return 0;
}
