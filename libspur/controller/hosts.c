#include "controller/hosts.h"

#include "base/log.h"
#include "base/text.h"
#include "controller/accounts.h"
#include "controller/agents.h"
#include "controller/events.h"
#include "controller/holds.h"
#include "controller/scheduler.h"

/* An agent that is restarted, or whose controller is, comes back well within this. */
enum { RECONNECT_GRACE_S = 5 };

/* A controller whose timers are this late was stalled, and gives nodes so long to reach it. */
enum { STALL_S = 2, REPRIEVE_S = 30 };

#define RECORD struct host_state
static const struct field host_state_fields[] = {
	FIELD(1, flags),
	FIELD(2, down),
	FIELD(3, seen),
	FIELD(4, automatic),
	FIELD(5, reason),
	FIELD(6, reason_uid),
	FIELD(7, reason_time),
	FIELD(8, resume_time),
	FIELD(9, comment),
	FIELD(10, extra),
	NESTED(11, amendments, node),
	FIELD(12, basis),
};
#undef RECORD
DEFINE_RECORD(host_state);

static bool wakes_before(const void *a, const void *b)
{
	return ((const struct host *)a)->wake_time < ((const struct host *)b)->wake_time;
}

static int compare_weights(const void *a, const void *b, void *hosts)
{
	const struct host *first = (struct host *)hosts + *(const uint32_t *)a;
	const struct host *second = (struct host *)hosts + *(const uint32_t *)b;
	int order = COMPARE(first->node.weight, second->node.weight);

	return order ? order : COMPARE(first->index, second->index);
}

void hosts_sort_by_weight(struct cluster *cluster)
{
	qsort_r(cluster->hosts_by_weight, cluster->host_count, sizeof(uint32_t), compare_weights,
		cluster->hosts);
}

static void host_init(struct host *host, const struct node *node, struct host_summary *summary)
{
	host->summary = summary;
	host->node = node_unset();
	must_succeed(record_merge(&node_record, &host->node, node));
	host_init_holds(host);
}

static void host_destroy(struct host *host)
{
	host_destroy_holds(host);
	free(host->told.reason);
	host_state_clear(&host->state);
	node_clear(&host->node);
}

/* slurm.conf's State= has the last word. */
static void apply_configured_state(struct cluster *cluster, struct host *host)
{
	uint32_t state = host->node.node_state, flags = NODE_STATE_DRAIN | NODE_STATE_FAIL;

	if (state == NO_VAL)
		return;
	host->state.down |= (state & NODE_STATE_BASE) == NODE_STATE_DOWN;
	host->state.flags |= state & flags;
	if (host->state.down || host->state.flags)
		host_set_reason(cluster, host, host->node.reason, 0);
}

/* Licenses are the devices of a node that is nowhere, so they are held and planned alike. */
static struct host *license_pool_new(const struct config *config, struct host_summary *summary)
{
	struct host *pool = MUST_NEW(struct host);
	SCOPED(node) node = node_unset();

	VEC_FOREACH (license, &config->licenses.all) {
		struct device device = device_unset();

		device.name = must_strdup(license->name);
		device.type = must_strdup(license->type);
		device.count = license->count;
		VEC_MUST_ADD(&node.devices, device);
	}
	host_init(pool, &node, summary);
	pool->index = NO_VAL;
	return pool;
}

static struct digest hardware_digest(const struct node *node)
{
	struct node hardware = { .cpus = node->cpus,
				 .sockets = node->sockets,
				 .cores = node->cores,
				 .threads = node->threads,
				 .core_spec_cnt = node->core_spec_cnt,
				 .real_memory = node->real_memory,
				 .mem_spec_limit = node->mem_spec_limit,
				 .tmp_disk = node->tmp_disk,
				 .devices = node->devices };

	return record_digest(&node_record, &hardware);
}

static void find_kinds(struct cluster *cluster)
{
	struct digest next = { 0 };

	for (uint32_t i = cluster->host_count; i-- > 0;) {
		struct digest own = hardware_digest(&cluster->hosts[i].node);

		cluster->host_summaries[i].kind_end =
			digest_equal(&own, &next) ? cluster->host_summaries[i + 1].kind_end : i + 1;
		next = own;
	}
}

void hosts_init(struct cluster *cluster)
{
	uint32_t count = cluster->host_count = cluster->config->nodes.count;

	cluster->hosts = MUST_NEW_ARRAY(struct host, count);
	cluster->host_summaries = MUST_NEW_ARRAY(struct host_summary, count + 1);
	cluster->hosts_by_weight = MUST_NEW_ARRAY(uint32_t, count);
	cluster->hosts_in_service = bitmap_new(count);
	cluster->hosts_connected = bitmap_new(count);
	cluster->host_timers = HEAP_OF(struct host, timer_place, wakes_before);
	cluster->license_pool = license_pool_new(cluster->config, &cluster->host_summaries[count]);
	for (uint32_t i = 0; i < count; i++) {
		struct host *host = &cluster->hosts[i];

		host_init(host, &cluster->config->nodes.items[i], &cluster->host_summaries[i]);
		host->index = cluster->hosts_by_weight[i] = i;
		host->silent_since = host->last_busy = cluster->now;
		apply_configured_state(cluster, host);
	}
	find_kinds(cluster);
	hosts_sort_by_weight(cluster);
}

void hosts_destroy(struct cluster *cluster)
{
	HOSTS_FOREACH (host, cluster)
		host_destroy(host);
	host_destroy(cluster->license_pool);
	free(cluster->license_pool);
	free(cluster->hosts);
	free(cluster->host_summaries);
	free(cluster->hosts_by_weight);
	free(cluster->hosts_in_service);
	free(cluster->hosts_connected);
	heap_clear(&cluster->host_timers);
}

struct host *host_find(const struct cluster *cluster, const char *name)
{
	ssize_t index = name ? config_find_node(cluster->config, name) : -1;

	return index < 0 ? NULL : &cluster->hosts[index];
}

struct bitmap *hosts_parse(const struct cluster *cluster, const char *text, struct error *err)
{
	AUTO(bitmap) hosts = bitmap_new(cluster->host_count);

	if (text && strcasecmp(text, "ALL") == 0) {
		for (uint32_t i = 0; i < cluster->host_count; i++)
			bitmap_set(hosts, i, true);
		return TAKE(hosts);
	}

	AUTO(hostlist) names = hostlist_parse(text, err);

	if (!names) {
		error_recode(err, ESLURM_INVALID_NODE_NAME);
		return NULL;
	}
	for (size_t i = 0; i < hostlist_count(names); i++) {
		const struct host *host = host_find(cluster, hostlist_at(names, i));

		if (!host) {
			error_set(err, ESLURM_INVALID_NODE_NAME, "there is no node \"%s\"",
				  hostlist_at(names, i));
			return NULL;
		}
		bitmap_set(hosts, host->index, true);
	}
	return TAKE(hosts);
}

struct bitmap *hosts_parse_known(const struct cluster *cluster, const char *nodes)
{
	struct error ignored;
	AUTO(hostlist) names = hostlist_parse(nodes, &ignored);
	struct bitmap *hosts = bitmap_new(cluster->host_count);

	for (size_t i = 0; names && i < hostlist_count(names); i++) {
		const struct host *host = host_find(cluster, hostlist_at(names, i));

		if (host)
			bitmap_set(hosts, host->index, true);
	}
	return hosts;
}

struct bitmap *hosts_amend(const struct cluster *cluster, const struct bitmap *old,
			   const char *change, struct error *err)
{
	if (change && *change != '+' && *change != '-')
		return hosts_parse(cluster, change, err);

	AUTO(bitmap) hosts = old ? bitmap_copy(old) : bitmap_new(cluster->host_count);

	while (change && *change) {
		size_t length = 1;

		while (change[length] &&
		       !(change[length] == ',' && strspn(change + length + 1, "+-")))
			length++;

		AUTO_FREE char *list = MUST(strndup(change + 1, length - 1));
		AUTO(bitmap) named = hosts_parse(cluster, list, err);

		if (!named)
			return NULL;
		(*change == '+' ? bitmap_add : bitmap_subtract)(hosts, named);
		change += length + (change[length] == ',');
	}
	return TAKE(hosts);
}

char *hosts_format(const struct cluster *cluster, const struct bitmap *hosts)
{
	SCOPED_VEC(const char *) names = { 0 };
	struct buffer text = { 0 };

	BITMAP_FOREACH (i, hosts)
		VEC_MUST_ADD(&names, cluster->hosts[i].node.name);
	hostlist_put_names(&text, names.items, names.count);
	return MUST(buffer_take_text(&text));
}

void hosts_list_ranges(const struct bitmap *hosts, struct numbers *ranges)
{
	BITMAP_FOREACH (i, hosts) {
		if (i == 0 || !bitmap_has(hosts, i - 1))
			VEC_MUST_ADD(ranges, i);
		if (i + 1 == hosts->size || !bitmap_has(hosts, i + 1))
			VEC_MUST_ADD(ranges, i);
	}
}

uint32_t host_cpus_per_core(const struct host *host)
{
	return MAX(1, host->node.cpus / MAX(1, host->node.sockets * host->node.cores));
}

uint32_t host_cpus(const struct host *host)
{
	uint32_t kept = host->node.core_spec_cnt * host_cpus_per_core(host);

	return host->node.cpus - MIN(host->node.cpus, kept);
}

uint64_t host_memory_mb(const struct host *host)
{
	return host->node.real_memory - MIN(host->node.real_memory, host->node.mem_spec_limit);
}

void capacity_add(struct capacity *capacity, const struct host *host)
{
	capacity->nodes++;
	capacity->cpus += host_cpus(host);
	capacity->memory_mb += host->node.real_memory;
	VEC_FOREACH (device, &host->node.devices)
		must_succeed(
			tres_list_add(&capacity->gres, device->name, device->type, device->count));
}

char *capacity_format(const struct capacity *capacity, const struct cluster *cluster,
		      const struct part *part)
{
	SCOPED(amounts) amounts = { 0 };
	struct buffer text = { 0 };

	must_succeed(amounts_add(&amounts, "cpu", capacity->cpus));
	must_succeed(amounts_add(&amounts, "mem", capacity->memory_mb));
	must_succeed(amounts_add(&amounts, "node", part ? capacity->nodes : 0));
	VEC_FOREACH (item, &capacity->gres.all)
		must_succeed(amounts_add_gres(&amounts, item->name, item->type, item->count));
	amounts_bill(&amounts, cluster, part);
	amounts_put(&text, &amounts);
	return MUST(buffer_take_text(&text));
}

void capacity_clear(struct capacity *capacity)
{
	tres_list_clear(&capacity->gres);
}

bool host_is_responding(const struct cluster *cluster, const struct host *host)
{
	return host->session ||
	       (host->state.seen && cluster->now < host->silent_since + RECONNECT_GRACE_S);
}

bool host_is_future(const struct host *host)
{
	return !host->state.seen && host->node.node_state != NO_VAL &&
	       (host->node.node_state & NODE_STATE_BASE) == NODE_STATE_FUTURE;
}

static uint32_t base_state(const struct host *host)
{
	uint32_t busy = host_busy_cpus(host);

	if (host_is_future(host))
		return NODE_STATE_FUTURE;
	if (host->state.down)
		return NODE_STATE_DOWN;
	if (!host->state.seen)
		return NODE_STATE_UNKNOWN;
	if (busy == 0)
		return NODE_STATE_IDLE;
	return busy == host_cpus(host) ? NODE_STATE_ALLOCATED : NODE_STATE_MIXED;
}

uint32_t host_state_word(const struct cluster *cluster, const struct host *host)
{
	bool is_silent = !host_is_future(host) && !host_is_responding(cluster, host);

	return base_state(host) | host->state.flags | (is_silent ? NODE_STATE_NO_RESPOND : 0);
}

static struct digest configured_digest(const struct cluster *cluster, const struct host *host)
{
	return record_digest(&node_record, &cluster->config->nodes.items[host->index]);
}

void host_restore(struct cluster *cluster, struct host *host, struct host_state *state, bool afresh)
{
	host_state_clear(&host->state);
	host->state = TAKE(*state);
	if (host->state.amendments) {
		struct digest basis = configured_digest(cluster, host);

		if (afresh || !digest_equal(&basis, &host->state.basis)) {
			node_free(TAKE(host->state.amendments));
			host_save(cluster, host);
		} else {
			must_succeed(
				record_merge(&node_record, &host->node, host->state.amendments));
		}
	}
	apply_configured_state(cluster, host);
	host_refresh(cluster, host);
}

void host_amend(struct cluster *cluster, struct host *host, const struct node *changes)
{
	if (!host->state.amendments)
		host->state.amendments = MUST(record_new(&node_record));
	must_succeed(record_merge(&node_record, host->state.amendments, changes));
	host->state.basis = configured_digest(cluster, host);
	must_succeed(record_merge(&node_record, &host->node, host->state.amendments));
	host_save(cluster, host);
}

void host_set_reason(struct cluster *cluster, struct host *host, const char *reason, uint32_t by)
{
	must_replace(&host->state.reason, reason);
	host->state.automatic = reason && by == NO_VAL;
	host->state.reason_uid = by == NO_VAL ? 0 : by;
	host->state.reason_time = reason ? cluster->now : 0;
}

/* The controller's own reason never replaces a person's. */
static void explain(struct cluster *cluster, struct host *host, const char *reason, uint32_t by)
{
	if (reason && (by != NO_VAL || !host->state.reason || host->state.automatic))
		host_set_reason(cluster, host, reason, by);
}

void host_drain(struct cluster *cluster, struct host *host, const char *reason, uint32_t by)
{
	log_info("node %s is drained: %s", host->node.name, text_or(reason, "no reason"));
	explain(cluster, host, reason, by);
	host->state.flags |= NODE_STATE_DRAIN;
	host_save(cluster, host);
}

void host_set_down(struct cluster *cluster, struct host *host, const char *reason, uint32_t by)
{
	AUTO_FREE char *detail = MUST(text_format("%s is down: %s", host->node.name, reason));

	log_info("node %s", detail);
	explain(cluster, host, reason, by);
	host->state.down = true;
	host_save(cluster, host);
	host_lose_jobs(cluster, host, detail);
}

void host_resume(struct cluster *cluster, struct host *host)
{
	log_info("node %s is back in service", host->node.name);
	host_set_reason(cluster, host, NULL, 0);
	host->state.down = false;
	host->state.flags = 0;
	host->state.resume_time = 0;
	host_save(cluster, host);
}

void host_save(struct cluster *cluster, struct host *host)
{
	batch_put_record(&cluster->effects.batch, key_of_name(TABLE_HOSTS, host->node.name),
			 &host_state_record, &host->state);
	host_refresh(cluster, host);
}

static time_t timeout_time(const struct cluster *cluster, const struct host *host)
{
	uint32_t timeout_s = cluster->config->slurmd_timeout_s;

	if (host->session || host->state.down || !host->state.seen || timeout_s == 0)
		return FOREVER;
	return MAX(host->silent_since + timeout_s, host->reprieve_time);
}

static void set_timer(struct cluster *cluster, struct host *host)
{
	host->wake_time = timeout_time(cluster, host);
	if (!host->session && host_is_responding(cluster, host))
		host->wake_time = MIN(host->wake_time, host->silent_since + RECONNECT_GRACE_S);
	if (host->state.resume_time)
		host->wake_time = MIN(host->wake_time, host->state.resume_time);
	host->wake_time = MAX(host->wake_time, cluster->now);

	if (host->wake_time == FOREVER)
		heap_remove(&cluster->host_timers, host);
	else
		heap_put(&cluster->host_timers, host);
}

void host_refresh(struct cluster *cluster, struct host *host)
{
	bool serves = !host->state.down && !host->state.flags && host_is_responding(cluster, host);
	bool served = bitmap_has(cluster->hosts_in_service, host->index);

	bitmap_set(cluster->hosts_in_service, host->index, serves);
	bitmap_set(cluster->hosts_connected, host->index, host->session != 0);
	set_timer(cluster, host);
	events_note_host(cluster, host);
	scheduler_review(cluster, serves && !served ? REVIEW_PARKED : REVIEW_NONE);
}

void hosts_run_timers(struct cluster *cluster)
{
	while (hosts_next_time(cluster) <= cluster->now) {
		struct host *host = heap_first(&cluster->host_timers);

		if (cluster->now > host->wake_time + STALL_S)
			host->reprieve_time = cluster->now + REPRIEVE_S;
		if (host->state.resume_time && host->state.resume_time <= cluster->now)
			host_resume(cluster, host);
		if (timeout_time(cluster, host) <= cluster->now)
			host_set_down(cluster, host, "Not responding", NO_VAL);
		host_refresh(cluster, host);
	}
}

time_t hosts_next_time(const struct cluster *cluster)
{
	const struct host *first = heap_first(&cluster->host_timers);

	return first ? first->wake_time : FOREVER;
}
