/* The tree of shares and usage, as sshare shows it. */
#include "base/text.h"
#include "base/times.h"
#include "controller/ledgers.h"
#include "controller/ranking.h"
#include "controller/requests/handlers.h"
#include "rpc/priority_messages.h"

/* "cpu=12,mem=0,...", with each TRES that is tracked. */
static char *describe_minutes(const struct cluster *cluster, const struct ledger *ledger,
			      double (*seconds_of)(const struct spending *, const char *, time_t))
{
	struct buffer text = { 0 };

	VEC_FOREACH (tres, &registry_of(cluster)->tres)
		buffer_printf(
			&text, "%s%s=%" PRIu64, text.size ? "," : "", tres->name,
			(uint64_t)MAX(0, seconds_of(&ledger->spending, tres->name, cluster->now) /
						 MINUTE_S));
	return MUST(buffer_take_text(&text));
}

static char *describe_limits(const struct assoc *assoc)
{
	struct buffer text = { 0 };

	VEC_FOREACH (cap, &assoc->caps)
		if (cap->kind == CAP_GRP_TRES_MINS)
			buffer_printf(&text, "%s%s=%" PRIu64, text.size ? "," : "", cap->tres,
				      cap->value);
	return MUST(buffer_take_text(&text));
}

static bool may_see(const struct cluster *cluster, const struct request *request,
		    const struct assoc *assoc)
{
	const struct person *person = person_of(cluster, request->caller->uid);
	const struct registry *registry = registry_of(cluster);

	if (!request_is_barred(cluster, request, PRIVATE_DATA_USAGE))
		return true;
	if (!person)
		return false;
	return person_coordinates(registry, person->name, assoc->account) ||
	       (assoc->user ? text_equal(assoc->user, person->name) :
			      !!assoc_find_any(registry, assoc->account, person->name));
}

static void list_tree(struct cluster *cluster, struct request *request,
		      const struct spur_share *share, uint32_t depth)
{
	const struct standings *standings = cluster_shares(cluster);
	const struct assoc *assoc = &registry_of(cluster)->assocs.items[share - standings->shares];
	const struct ledger *ledger = assoc_ledger(cluster, assoc);
	struct share_list *list = request->reply;

	if (may_see(cluster, request, assoc))
		VEC_MUST_ADD(
			&list->all,
			(struct listed_share){
				.id = assoc->id,
				.depth = depth,
				.account = must_strdup(assoc->account),
				.user = must_strdup(assoc->user),
				.partition = must_strdup(assoc->partition),
				.shares = assoc->shares,
				.usage = share->usage,
				.norm_shares = share->norm_shares,
				.norm_usage = share->usage > 0 ?
						      share->usage / standings->root->usage :
						      0,
				.effective_usage = share->effective_usage,
				.level = share->level,
				.factor = share->factor,
				.tres_limits = describe_limits(assoc),
				.tres_used = describe_minutes(cluster, ledger, spending_spent_s),
				.tres_booked = describe_minutes(cluster, ledger, spending_booked_s),
			});
	for (const struct spur_share *child = share->first_child; child;
	     child = child->next_sibling)
		list_tree(cluster, request, child, depth + 1);
}

int handle_list_shares(struct cluster *cluster, struct request *request, struct error *err)
{
	list_tree(cluster, request, cluster_shares(cluster)->root, 0);
	return 0;
}
