#include "spurd/dynamic.h"

#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/vec.h"

/* The keys that describe processors must agree, so they all come from one place. */
static bool describes_processors(const char *keys)
{
	static const char *const marks[] = { "CPUs=",	  "Procs=",	"Boards=", "Sockets=",
					     "PerBoard=", "PerSocket=", "PerCore=" };

	ARRAY_FOREACH (mark, marks)
		if (strcasestr(keys, *mark))
			return true;
	return false;
}

static bool is_overridden(const char *pair, const char *keys)
{
	AUTO_FREE char *key = MUST(strndup(pair, strcspn(pair, "=") + 1));

	return describes_processors(pair) ? describes_processors(keys) : !!strcasestr(keys, key);
}

/* `machine` is the words of spur_describe_machine, of which the first is its NodeName. */
static int create(const char *name, const struct strings *machine, const char *keys)
{
	SCOPED(buffer) line = { 0 };
	update_node_msg_t request;

	buffer_printf(&line, "NodeName=%s", name);
	for (uint32_t i = 1; i < machine->count; i++)
		if (!is_overridden(machine->items[i], keys))
			buffer_printf(&line, " %s", machine->items[i]);
	buffer_printf(&line, " %s", keys);
	slurm_init_update_node_msg(&request);
	request.extra = MUST(line.failed ? NULL : line.data);
	return slurm_create_node(&request) < 0 && errno != ESLURM_NODE_ALREADY_EXISTS ? -1 : 0;
}

/* What the agent checks the machine against, and gives to jobs. */
static char *line_for(const node_info_t *node)
{
	return MUST(text_format("NodeName=%s NodeHostname=%s CPUs=%u Boards=%u SocketsPerBoard=%u "
				"CoresPerSocket=%u ThreadsPerCore=%u RealMemory=%" PRIu64
				" TmpDisk=%u Gres=\"%s\"",
				node->name, node->node_hostname, node->cpus, node->boards,
				node->sockets / MAX(node->boards, 1), node->cores, node->threads,
				node->real_memory, node->tmp_disk, text_or(node->gres, "")));
}

int dynamic_node_join(struct dynamic_node *node, const char *name, const char *keys)
{
	AUTO_FREE char *description = spur_describe_machine();
	SCOPED(strings) machine = { 0 };
	node_info_msg_t *msg;

	if (!description)
		return -1;
	must_succeed(strings_split(&machine, description, " "));
	node->name = must_strdup(name ? name : text_after(machine.items[0], "NodeName="));
	if (create(node->name, &machine, text_or(keys, "")) < 0 ||
	    slurm_load_node_single(&msg, node->name, SHOW_ALL | SHOW_FUTURE) < 0)
		return -1;
	if (msg->record_count && msg->node_array->node_state & NODE_STATE_DYNAMIC_NORM)
		node->line = line_for(msg->node_array);
	slurm_free_node_info_msg(msg);
	return 0;
}

void dynamic_node_clear(struct dynamic_node *node)
{
	free(node->name);
	free(node->line);
}
