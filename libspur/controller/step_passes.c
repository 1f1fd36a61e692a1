#include "controller/step_passes.h"

#include "base/text.h"

static void add_route(const struct cluster *cluster, struct pass *pass, const char *node,
		      const struct whole_digest *hash)
{
	const struct host *host = host_find(cluster, node);
	struct node_route route = { .node = must_strdup(node) };

	/* An agent that has never connected has no key, and nothing to serve. */
	if (host && digest_is_set(&host->key)) {
		route.address =
			must_strdup(text_or(host->node.node_addr, host->node.node_hostname));
		route.port = host->port;
		route.seal = permit_seal(&host->key, hash);
	}
	VEC_MUST_ADD(&pass->routes, route);
}

void pass_issue(const struct cluster *cluster, const struct pass_terms *terms, struct pass *pass)
{
	const struct job *job = terms->job;
	const struct permit permit = {
		.purpose = terms->purpose,
		.holder = terms->holder,
		.expiry_time = cluster->now + PERMIT_LIFE_S,
		.job = (struct job *)job,
		.needs = (struct job_needs *)job->needs,
		.details = (struct job_details *)job->details,
		.step = (struct step *)terms->step,
	};

	record_encode(&permit_record, &permit, &pass->permit);
	must_succeed(pass->permit.failed ? -1 : 0);

	struct whole_digest hash = digest_whole(buffer_span(&pass->permit));
	const struct share *shares = job->run->shares.items;

	if (terms->step) {
		VEC_FOREACH (part, &terms->step->parts)
			add_route(cluster, pass, shares[part->share].node, &hash);
		return;
	}
	VEC_FOREACH (share, &job->run->shares)
		if (terms->purpose == PERMIT_BROADCAST ? !share->released : share == shares)
			add_route(cluster, pass, share->node, &hash);
}
