/*
 * Creating and deleting nodes. So much is indexed by node that the cluster is not edited: a change
 * is stored, and the cluster is then built anew over a configuration that has the added nodes.
 */
#include "base/log.h"
#include "base/text.h"
#include "controller/bookings.h"
#include "controller/hosts.h"
#include "controller/server/server.h"

static void node_additions_clear(struct node_additions *additions)
{
	vec_release(&additions->nodes);
}

/* Earlier requests of this round count. */
static struct regime *latest_regime(const struct server *server)
{
	return server->next_regime ? server->next_regime : server->regime;
}

static struct node_additions additions_of(const struct config *config)
{
	struct node_additions additions = { 0 };

	VEC_FOREACH (node, &config->nodes)
		if (config_node_is_added(config, node->name))
			VEC_MUST_ADD(&additions.nodes, node);
	return additions;
}

static struct regime *extend(struct regime *regime, const struct node_additions *additions,
			     struct error *err)
{
	if (!regime->config->base && !additions->nodes.count && !additions->line)
		return regime_retain(regime);
	return regime_new(config_extend(regime->config, additions, err), err);
}

struct regime *added_nodes_carry(const struct server *server, struct regime *successor,
				 struct error *err)
{
	SCOPED(node_additions) additions = additions_of(latest_regime(server)->config);

	return extend(successor, &additions, err);
}

/* Restoring */

static int read_row(void *context, struct span name, struct span value, struct error *err)
{
	struct node_additions *additions = context;
	struct node *node = MUST(record_new(&node_record));

	VEC_MUST_ADD(&additions->nodes, node);
	if (record_decode(&node_record, node, value, err) < 0)
		return -1;
	return node->name ? SCAN_ON : error_set(err, EIO, "a stored node has no name");
}

int added_nodes_restore(struct server *server, struct error *err)
{
	AUTO(snapshot) snapshot = snapshot_open(server->store, err);
	SCOPED(node_additions) additions = { 0 };
	struct regime *regime = NULL;

	if (snapshot && snapshot_scan(snapshot, key_of_table(TABLE_ADDED_NODES), read_row,
				      &additions, err) >= 0)
		regime = extend(server->regime, &additions, err);
	VEC_FOREACH (node, &additions.nodes)
		record_free(&node_record, (struct node *)*node);
	if (!regime)
		return error_wrap(err, "cannot restore the nodes that were created with scontrol");
	regime_release(EXCHANGE(server->regime, regime));
	return 0;
}

/* Creating */

int added_nodes_create(struct client *client, struct request *request, struct error *err)
{
	struct server *server = client->server;
	struct batch *batch = &server->cluster->effects.batch;
	const struct config *before = latest_regime(server)->config;
	SCOPED(node_additions) additions = additions_of(before);

	additions.line = text_or(((const struct node *)request->body)->extra, "");

	AUTO(regime) regime = extend(latest_regime(server), &additions, err);

	if (!regime)
		return error_recode(err, err->code == EEXIST ? ESLURM_NODE_ALREADY_EXISTS : EINVAL);
	VEC_FOREACH (node, &regime->config->nodes) {
		if (config_find_node(before, node->name) >= 0)
			continue;
		batch_put_record(batch, key_of_name(TABLE_ADDED_NODES, node->name), &node_record,
				 node);
		/* An earlier node of that name may have left its state behind. */
		batch_delete(batch, key_of_name(TABLE_HOSTS, node->name));
		log_info("user %u created node %s", request->caller->uid, node->name);
	}
	regime_release(EXCHANGE(server->next_regime, regime_retain(regime)));
	return 0;
}

/* Deleting */

static int check_deletable(const struct cluster *cluster, const struct host *host,
			   struct error *err)
{
	const char *name = host->node.name;

	if (!config_node_is_added(cluster->config, name))
		return error_set(err, ESLURM_INVALID_NODE_STATE,
				 "%s is in slurm.conf: remove it there, and reconfigure", name);
	if (host->holds.count)
		return error_set(err, ESLURM_NODES_BUSY, "%s has jobs", name);
	VEC_FOREACH (booking, &cluster->bookings)
		if (bitmap_has((*booking)->hosts, host->index))
			return error_set(err, ESLURM_NODES_BUSY, "%s is in the reservation %s",
					 name, (*booking)->reservation.name);
	return 0;
}

static struct regime *regime_without(const struct server *server, const struct bitmap *doomed,
				     struct error *err)
{
	SCOPED(node_additions) all = additions_of(latest_regime(server)->config);
	SCOPED(node_additions) kept = { 0 };

	VEC_FOREACH (node, &all.nodes) {
		const struct host *host = host_find(server->cluster, (*node)->name);

		if (!host || !bitmap_has(doomed, host->index))
			VEC_MUST_ADD(&kept.nodes, *node);
	}
	return extend(latest_regime(server), &kept, err);
}

int added_nodes_delete(struct client *client, struct request *request, struct error *err)
{
	struct server *server = client->server;
	struct cluster *cluster = server->cluster;
	AUTO(bitmap) doomed = hosts_parse(cluster, ((const struct node *)request->body)->name, err);

	if (!doomed)
		return -1;
	BITMAP_FOREACH (i, doomed)
		if (check_deletable(cluster, &cluster->hosts[i], err) < 0)
			return -1;

	AUTO(regime) regime = regime_without(server, doomed, err);

	if (!regime)
		return -1;
	BITMAP_FOREACH (i, doomed) {
		const char *name = cluster->hosts[i].node.name;

		/* Nothing may start there in what is left of this round. */
		host_drain(cluster, &cluster->hosts[i], "deleted", request->caller->uid);
		batch_delete(&cluster->effects.batch, key_of_name(TABLE_ADDED_NODES, name));
		batch_delete(&cluster->effects.batch, key_of_name(TABLE_HOSTS, name));
	}
	regime_release(EXCHANGE(server->next_regime, regime_retain(regime)));
	return 0;
}
