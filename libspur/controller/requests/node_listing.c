/* The nodes and the licenses, as a listing shows them. */
#include "base/text.h"
#include "controller/backfill.h"
#include "controller/bookings.h"
#include "controller/parts.h"
#include "controller/requests/handlers.h"

static const struct booking *active_booking(const struct cluster *cluster, const struct host *host)
{
	const struct booking *found = NULL;

	VEC_FOREACH (booking, &cluster->bookings)
		if ((*booking)->active && bitmap_has((*booking)->hosts, host->index) &&
		    (!found || ((*booking)->reservation.flags & RESERVE_FLAG_MAINT)))
			found = *booking;
	return found;
}

static uint32_t state_of(const struct cluster *cluster, const struct host *host,
			 const struct booking *booking)
{
	uint32_t state = host_state_word(cluster, host), base = state & NODE_STATE_BASE;

	if (config_node_is_added(cluster->config, host->node.name))
		state |= NODE_STATE_DYNAMIC_NORM;
	if (booking)
		state |= NODE_STATE_RES |
			 (booking->reservation.flags & RESERVE_FLAG_MAINT ? NODE_STATE_MAINT : 0);
	if ((base == NODE_STATE_IDLE || base == NODE_STATE_MIXED) &&
	    bitmap_has(cluster->backfill->planned_hosts, host->index))
		state |= NODE_STATE_PLANNED;
	HEAP_FOREACH (struct hold, hold, &host->holds)
		if (hold->job->run->stop_time)
			state |= NODE_STATE_COMPLETING;
	return state;
}

/* "gpu:a100:2(IDX:0-1),gpu:t4:0(IDX:N/A)" */
static char *describe_used_gres(const struct host *host)
{
	const struct device *devices = host->node.devices.items;
	struct buffer text = { 0 };

	for (size_t first = 0, next; first < host->node.devices.count; first = next) {
		SCOPED(indexes) numbers = { 0 };
		uint64_t count = 0;

		for (next = first; next < host->node.devices.count &&
				   text_equal(devices[first].name, devices[next].name) &&
				   text_equal(devices[first].type, devices[next].type);
		     next++) {
			count += host->used[AMOUNT_DEVICES + next];
			if (host->used[AMOUNT_DEVICES + next] && devices[next].index != NO_VAL)
				must_succeed(indexes_append(&numbers, devices[next].index));
		}
		buffer_printf(&text, "%s%s:%s%s%" PRIu64, first ? "," : "", devices[first].name,
			      text_or(devices[first].type, ""), devices[first].type ? ":" : "",
			      count);
		if (devices[first].index == NO_VAL)
			continue;
		buffer_puts(&text, numbers.count ? "(IDX:" : "(IDX:N/A");
		indexes_put(&text, &numbers, false);
		buffer_putc(&text, ')');
	}
	return text.size ? MUST(buffer_take_text(&text)) : NULL;
}

static char *describe_allocated(const struct host *host)
{
	SCOPED(tres_list) gres = { 0 };
	struct buffer text = { 0 };

	if (host->holds.count == 0)
		return NULL;
	for (uint32_t slot = 0; slot < host->node.devices.count; slot++)
		if (host->used[AMOUNT_DEVICES + slot])
			must_succeed(tres_list_add(&gres, host->node.devices.items[slot].name, NULL,
						   host->used[AMOUNT_DEVICES + slot]));
	buffer_printf(&text, "cpu=%u", host_busy_cpus(host));
	if (host->used[AMOUNT_MEMORY_MB]) {
		buffer_puts(&text, ",mem=");
		text_put_megabytes(&text, host->used[AMOUNT_MEMORY_MB]);
	}
	tres_put_gres(&text, &gres);
	return MUST(buffer_take_text(&text));
}

static char *describe_partitions(const struct cluster *cluster, const struct host *host)
{
	struct buffer text = { 0 };

	VEC_FOREACH (part, &cluster->parts)
		if (bitmap_has((*part)->hosts, host->index))
			buffer_printf(&text, "%s%s", text.size ? "," : "", (*part)->partition.name);
	return text.size ? MUST(buffer_take_text(&text)) : NULL;
}

static void describe(struct node *node, const struct cluster *cluster, const struct host *host)
{
	const struct booking *booking = active_booking(cluster, host);
	const struct host_state *state = &host->state;
	SCOPED(capacity) capacity = { 0 };
	struct node configured = host->node;

	configured.devices = node->devices;
	must_succeed(record_merge(&node_record, node, &configured));
	node->node_state = state_of(cluster, host, booking);
	must_replace(&node->reason, state->reason);
	node->reason_uid = state->reason ? state->reason_uid : NO_VAL;
	node->reason_time = state->reason_time;
	node->resume_after = state->resume_time;
	must_replace(&node->comment, text_or(state->comment, node->comment));
	must_replace(&node->extra, text_or(state->extra, node->extra));

	capacity_add(&capacity, host);
	node->cpus_efctv = host_cpus(host);
	node->alloc_cpus = host_busy_cpus(host);
	node->alloc_memory = host->used[AMOUNT_MEMORY_MB];
	node->tres_fmt_str = capacity_format(&capacity, cluster, NULL);
	node->alloc_tres_fmt_str = describe_allocated(host);
	node->gres_used = describe_used_gres(host);
	node->partitions = describe_partitions(cluster, host);
	node->resv_name = booking ? must_strdup(booking->reservation.name) : NULL;
	node->last_busy = host->last_busy;
}

/* A node is hidden if it has partitions, and the caller may see none of them. */
static bool is_hidden(const struct cluster *cluster, const struct request *request,
		      const struct host *host)
{
	const struct query *query = request->body;
	bool hidden = false;

	if (host_is_future(host))
		return !(query->show_flags & SHOW_FUTURE);
	if (request->role > ROLE_USER || (query->show_flags & SHOW_ALL))
		return false;
	VEC_FOREACH (part, &cluster->parts)
		if (bitmap_has((*part)->hosts, host->index) &&
		    !(hidden = part_is_hidden(*part, request->caller)))
			break;
	return hidden;
}

static void list_node(const struct cluster *cluster, const struct request *request,
		      const struct host *host)
{
	struct inventory *inventory = request->reply;
	struct node node = node_unset();

	if (!is_hidden(cluster, request, host))
		describe(&node, cluster, host);
	VEC_MUST_ADD(&inventory->nodes, node);
}

int handle_list_nodes(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct query *query = request->body;
	const struct host *named = host_find(cluster, query->name);

	if (request_is_barred(cluster, request, PRIVATE_DATA_NODES))
		return error_code(err, ESLURM_ACCESS_DENIED);
	if (inventory_open(cluster, request, err) < 0)
		return -1;
	if (named)
		list_node(cluster, request, named);
	for (uint32_t i = 0; !query->name && i < cluster->host_count; i++)
		list_node(cluster, request, &cluster->hosts[i]);
	return 0;
}

int handle_list_licenses(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct host *pool = cluster->license_pool;
	struct inventory *inventory = request->reply;

	if (inventory_open(cluster, request, err) < 0)
		return -1;
	for (uint32_t slot = 0; slot < pool->node.devices.count; slot++) {
		const struct device *license = &pool->node.devices.items[slot];

		VEC_MUST_ADD(&inventory->licenses,
			     (struct license){ must_strdup(license->name), license->count,
					       pool->used[AMOUNT_DEVICES + slot] });
	}
	return 0;
}
