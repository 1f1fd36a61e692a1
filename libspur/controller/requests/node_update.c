/* Changing nodes: their state, their notes and what can be amended of their description. */
#include "base/text.h"
#include "controller/hosts.h"
#include "controller/requests/handlers.h"

static bool is_out_of_service(const struct host *host)
{
	return host->state.down || host->state.flags;
}

static bool is_drained(const struct host *host)
{
	return host->state.flags & NODE_STATE_DRAIN;
}

static void set_down(struct cluster *cluster, struct host *host, const char *reason, uint32_t by)
{
	host_set_down(cluster, host,
		      text_or(reason, text_or(host->state.reason, "no reason given")), by);
}

static void set_failing(struct cluster *cluster, struct host *host, const char *reason, uint32_t by)
{
	host->state.flags |= NODE_STATE_FAIL;
}

static void undrain(struct cluster *cluster, struct host *host, const char *reason, uint32_t by)
{
	host->state.flags &= ~NODE_STATE_DRAIN;
	if (!is_out_of_service(host))
		host_resume(cluster, host);
}

static void resume(struct cluster *cluster, struct host *host, const char *reason, uint32_t by)
{
	host_resume(cluster, host);
}

static const struct state_change {
	uint32_t state;
	void (*apply)(struct cluster *cluster, struct host *host, const char *reason, uint32_t by);
	bool (*suits)(const struct host *host); /* NULL if it suits every node */
} state_changes[] = {
	{ NODE_STATE_DOWN, set_down },
	{ NODE_STATE_DRAIN, host_drain },
	{ NODE_STATE_FAIL, set_failing },
	{ NODE_STATE_UNDRAIN, undrain, is_drained },
	{ NODE_RESUME, resume, is_out_of_service },
	{ NODE_STATE_IDLE, resume },
	{ NO_VAL },
};

static const struct state_change *find_state_change(uint32_t state)
{
	ARRAY_FOREACH (change, state_changes)
		if (change->state == state)
			return change;
	return NULL;
}

static int check_amendments(const struct node *changes, const struct host *host, struct error *err)
{
	const char *available = changes->features ? changes->features : host->node.features;
	SCOPED(strings) active = { 0 };

	if (changes->gres && !text_equal(changes->gres, host->node.gres))
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "change a node's Gres in slurm.conf, and reconfigure");
	must_succeed(strings_split(&active, changes->features_act, ","));
	VEC_FOREACH (feature, &active)
		if (!text_list_has(available, *feature))
			return error_code(err, ESLURM_ACTIVE_FEATURE_NOT_SUBSET);
	return 0;
}

/* Returns whether there was anything to amend. */
static bool amend(struct cluster *cluster, struct host *host, const struct node *changes)
{
	struct node amendments = node_unset();

	amendments.weight = changes->weight;
	amendments.features = changes->features;
	amendments.features_act = changes->features_act ? changes->features_act : changes->features;
	amendments.node_addr = changes->node_addr;
	amendments.node_hostname = changes->node_hostname;
	if (amendments.weight == NO_VAL && !amendments.features_act && !amendments.node_addr &&
	    !amendments.node_hostname)
		return false;
	host_amend(cluster, host, &amendments);
	return true;
}

static void change_state(struct cluster *cluster, struct host *host, const struct node *changes,
			 uint32_t by)
{
	const struct state_change *change = find_state_change(changes->node_state);

	if (change->apply)
		change->apply(cluster, host, changes->reason, by);
	if (changes->reason && is_out_of_service(host))
		host_set_reason(cluster, host, text_or(changes->reason, NULL), by);
	if (changes->resume_after && is_out_of_service(host))
		host->state.resume_time = MAX(changes->resume_after, 0);
	if (changes->comment)
		must_replace(&host->state.comment, text_or(changes->comment, NULL));
	if (changes->extra)
		must_replace(&host->state.extra, text_or(changes->extra, NULL));
	host_save(cluster, host);
}

int handle_update_node(struct cluster *cluster, struct request *request, struct error *err)
{
	const struct node *changes = request->body;
	const struct state_change *change = find_state_change(changes->node_state);
	AUTO(bitmap) hosts = hosts_parse(cluster, changes->name, err);
	bool amended = false;

	if (!hosts)
		return -1;
	if (!change)
		return error_set(err, ESLURM_INVALID_NODE_STATE,
				 "a node can be set to DOWN, DRAIN, FAIL, UNDRAIN, RESUME or IDLE");
	BITMAP_FOREACH (i, hosts) {
		if (change->suits && !change->suits(&cluster->hosts[i]))
			return error_code(err, ESLURM_INVALID_NODE_STATE_TRANSITION);
		if (check_amendments(changes, &cluster->hosts[i], err) < 0)
			return -1;
	}

	BITMAP_FOREACH (i, hosts) {
		amended |= amend(cluster, &cluster->hosts[i], changes);
		change_state(cluster, &cluster->hosts[i], changes, request->caller->uid);
	}
	if (amended) {
		hosts_sort_by_weight(cluster);
		cluster_rearrange(cluster);
	}
	return 0;
}
