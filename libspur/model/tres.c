#include "model/tres.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

#define RECORD struct tres
static const struct field tres_fields[] = {
	FIELD(1, name),
	FIELD(2, type),
	FIELD(3, count),
};
#undef RECORD
DEFINE_RECORD(tres);

#define RECORD struct tres_list
static const struct field tres_list_fields[] = {
	LIST(1, all, tres),
};
#undef RECORD
DEFINE_RECORD(tres_list);

enum { MOST_ITEMS = 256 };

/* Low enough that no product with a count of tasks or nodes overflows. */
static const uint64_t largest_count = UINT64_C(1) << 42;

int tres_list_add(struct tres_list *list, const char *name, const char *type, uint64_t count)
{
	VEC_FOREACH (item, &list->all) {
		if (text_equal(item->name, name) && text_equal(item->type, type)) {
			item->count += count;
			return 0;
		}
	}

	SCOPED(tres) item = { strdup(text_or(name, "")), type ? strdup(type) : NULL, count };
	struct tres *place = item.name && (item.type || !type) ? VEC_PUSH(&list->all) : NULL;

	if (!place)
		return -1;
	*place = TAKE(item);
	return 0;
}

static bool parse_count(const char *text, uint64_t *count)
{
	static const char units[] = "KMGT";
	uint64_t number;

	if (!text_scan_number(&text, largest_count, &number))
		return false;

	const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : NULL;
	unsigned shift = unit ? 10 * (1 + unit - units) : 0;

	if (text[unit != NULL] || number > largest_count >> shift)
		return false;
	*count = number << shift;
	return true;
}

static int parse_item(struct tres_list *list, char *item, struct error *err)
{
	char *name = item + (text_after(item, "gres/") || text_after(item, "gres:") ? 5 : 0);
	char *equals = strchr(name, '='), *last = equals ? equals : strrchr(name, ':');
	uint64_t count = 1;

	if (last && parse_count(last + 1, &count))
		*last = '\0';
	else if (equals)
		return error_set(err, EINVAL, "\"%.40s\" is not a count", equals + 1);

	char *type = strchr(name, ':');

	if (!*name || type == name || (type && (!type[1] || strchr(type + 1, ':'))))
		return error_set(err, EINVAL, "\"%.80s\" is not NAME[:TYPE][:COUNT]", name);
	if (type)
		*type++ = '\0';
	return tres_list_add(list, name, type, count) < 0 ? error_code(err, ENOMEM) : 0;
}

int tres_list_parse(struct tres_list *list, const char *text, struct error *err)
{
	SCOPED(strings) items = { 0 };

	if (strings_split(&items, text, ",") < 0)
		return error_code(err, ENOMEM);
	if (items.count > MOST_ITEMS)
		return error_set(err, EINVAL, "a list may name at most %d resources", MOST_ITEMS);
	VEC_FOREACH (item, &items)
		if (strcasecmp(*item, "none") != 0 && parse_item(list, *item, err) < 0)
			return -1;
	return 0;
}

uint64_t tres_list_count(const struct tres_list *list, const char *name)
{
	uint64_t count = 0;

	VEC_FOREACH (item, &list->all)
		if (text_equal(item->name, name))
			count += item->count;
	return count;
}

static uint64_t count_in(const char *text, const char *name)
{
	SCOPED(tres_list) list = { 0 };
	struct error ignored;

	tres_list_parse(&list, text, &ignored);
	return tres_list_count(&list, name);
}

static void add_scaled(struct tres_list *total, const char *text, uint64_t factor)
{
	SCOPED(tres_list) list = { 0 };
	struct error ignored;

	tres_list_parse(&list, text, &ignored);
	VEC_FOREACH (item, &list.all)
		if (!text_equal(item->name, "cpu"))
			tres_list_add(total, item->name, item->type, item->count * factor);
}

void tres_list_add_requested(struct tres_list *total, const struct job_needs *needs, uint32_t nodes,
			     uint32_t tasks)
{
	add_scaled(total, needs->tres_per_task, tasks);
	add_scaled(total, needs->tres_per_socket,
		   (uint64_t)nodes * GIVEN_OR(needs->sockets_per_node, 1));
	/* A count for the job and one for each node describe the same GPUs. */
	if (total->all.count == 0 || !needs->tres_per_job)
		add_scaled(total, needs->tres_per_job, 1);

	SCOPED(tres_list) on_nodes = { 0 };

	add_scaled(&on_nodes, needs->tres_per_node, nodes);
	VEC_FOREACH (item, &on_nodes.all)
		if (!text_equal(item->name, "gpu") || tres_list_count(total, "gpu") == 0)
			tres_list_add(total, item->name, item->type, item->count);
}

struct job_size job_size_of(const struct job_needs *needs, uint32_t nodes)
{
	struct job_size size = {
		.nodes = MAX(nodes, GIVEN_OR(needs->min_nodes, 1)),
		.cpus_per_task = GIVEN_OR(needs->cpus_per_task, 1),
	};
	SCOPED(tres_list) gres = { 0 };

	size.tasks = GIVEN_OR(needs->num_tasks, size.nodes * GIVEN_OR(needs->ntasks_per_node, 1));
	tres_list_add_requested(&gres, needs, size.nodes, size.tasks);
	size.gpus = tres_list_count(&gres, "gpu");
	if (GIVEN(needs->ntasks_per_tres) && !GIVEN(needs->num_tasks))
		size.tasks = MAX(size.tasks, size.gpus * needs->ntasks_per_tres);

	size.cpus = (GIVEN(needs->overcommit) ? size.nodes : size.tasks) * size.cpus_per_task;
	size.cpus = MAX(size.cpus, size.nodes * GIVEN_OR(needs->pn_min_cpus, 1));
	size.cpus = MAX(size.cpus, GIVEN_OR(needs->min_cpus, 1));
	size.cpus = MAX(size.cpus, size.gpus * count_in(needs->cpus_per_tres, "gpu"));

	if (needs->pn_min_memory == NO_VAL64)
		size.memory_mb = size.gpus * count_in(needs->mem_per_tres, "gpu");
	else if (needs->pn_min_memory & MEM_PER_CPU)
		size.memory_mb = (needs->pn_min_memory & ~MEM_PER_CPU) * size.cpus;
	else
		size.memory_mb = needs->pn_min_memory * size.nodes;
	return size;
}

void tres_put_gres(struct buffer *out, const struct tres_list *list)
{
	VEC_FOREACH (item, &list->all) {
		const struct tres *first = list->all.items;

		while (!text_equal(first->name, item->name))
			first++;
		if (first == item)
			buffer_printf(out, ",gres/%s=%" PRIu64, item->name,
				      tres_list_count(list, item->name));
	}
}

void tres_put_requested(struct buffer *out, const struct job_needs *needs, uint32_t nodes,
			uint32_t billing)
{
	struct job_size size = job_size_of(needs, nodes);
	SCOPED(tres_list) gres = { 0 };

	tres_list_add_requested(&gres, needs, size.nodes, size.tasks);
	buffer_printf(out, "cpu=%u", size.cpus);
	if (size.memory_mb) {
		buffer_puts(out, ",mem=");
		text_put_megabytes(out, size.memory_mb);
	}
	buffer_printf(out, ",node=%u", size.nodes);
	if (billing)
		buffer_printf(out, ",billing=%u", billing);
	tres_put_gres(out, &gres);
}
