#include "fair_share.h"

#include <math.h>
#include <stdlib.h>

#define CHILDREN_FOREACH(child, share)                                                             \
	for (struct spur_share *child = (share)->first_child; child; child = child->next_sibling)

/* The next in a walk that meets each parent before its children. */
static struct spur_share *next_in_tree(struct spur_share *share)
{
	if (share->first_child)
		return share->first_child;
	while (share && !share->next_sibling)
		share = share->parent;
	return share ? share->next_sibling : NULL;
}

/* An account with Fairshare=parent is no level: its children compete among its siblings. */
static bool is_see_through(const struct spur_share *share)
{
	return share->uses_parent && !share->is_user && share->parent;
}

static double shares_beneath(const struct spur_share *account)
{
	double sum = 0;

	CHILDREN_FOREACH(child, account)
	sum += is_see_through(child) ? shares_beneath(child) : child->shares;
	return sum;
}

static double divide(double part, double whole)
{
	return whole > 0 ? part / whole : 0;
}

/* What one level of the tree is weighed against. */
struct level {
	const struct spur_share *account;
	double shares;
	void (*weigh)(struct spur_share *share, const struct level *level);
};

static void weigh_children(const struct spur_share *holder, const struct level *level)
{
	CHILDREN_FOREACH(child, holder)
	{
		level->weigh(child, level);
		weigh_children(child, is_see_through(child) ?
					      level :
					      &(struct level){ child, shares_beneath(child),
							       level->weigh });
	}
}

/* Fair Tree */

static void weigh_among_siblings(struct spur_share *share, const struct level *level)
{
	share->norm_shares = share->uses_parent ? level->account->norm_shares :
						  divide(share->shares, level->shares);
	share->effective_usage = divide(share->usage, level->account->usage);
	if (share->uses_parent || (share->shares > 0 && share->effective_usage == 0))
		share->level = INFINITY;
	else
		share->level = divide(share->norm_shares, share->effective_usage);
}

struct ranking {
	size_t users, left, rank;
	struct spur_share **top; /* of a stack on which each share is put once */
};

static int by_falling_level(const void *a, const void *b)
{
	double first = (*(struct spur_share *const *)a)->level,
	       second = (*(struct spur_share *const *)b)->level;

	return (first < second) - (first > second);
}

static void push_children(struct ranking *ranking, const struct spur_share *account)
{
	CHILDREN_FOREACH(child, account)
	{
		if (is_see_through(child))
			push_children(ranking, child);
		else
			*ranking->top++ = child;
	}
}

/*
 * Ranks all that is on the stack from `next` up. Users that tie have one rank, which the best user
 * of an account that ties with them has too. Accounts that tie pool their children.
 */
static void rank_siblings(struct ranking *ranking, struct spur_share **next, bool ties_with_last)
{
	struct spur_share **end = ranking->top;

	qsort(next, end - next, sizeof(struct spur_share *), by_falling_level);
	for (; next < end; ties_with_last = false) {
		struct spur_share **children = ranking->top;

		if (!ties_with_last)
			ranking->rank = ranking->left;
		for (double level = (*next)->level; next < end && (*next)->level == level; next++) {
			push_children(ranking, *next);
			if (!(*next)->is_user)
				continue;
			(*next)->factor = (double)ranking->rank / (double)ranking->users;
			ranking->left--;
			ties_with_last = true;
		}
		rank_siblings(ranking, children, ties_with_last);
	}
}

int weigh_fair_tree(struct spur_share *root)
{
	struct ranking ranking = { 0 };
	size_t count = 1;

	for (struct spur_share *share = root->first_child; share;
	     share = next_in_tree(share), count++)
		ranking.left = ranking.users += share->is_user;

	struct spur_share **stack = ranking.top = calloc(count, sizeof(struct spur_share *));

	if (!stack)
		return -1;
	root->effective_usage = 1;
	weigh_children(root, &(struct level){ root, shares_beneath(root), weigh_among_siblings });
	push_children(&ranking, root);
	rank_siblings(&ranking, stack, false);
	free(stack);
	return 0;
}

/* The classic algorithm. Until the end, `factor` is the fraction of all usage. */

static void weigh_against_whole(struct spur_share *share, const struct level *level)
{
	const struct spur_share *parent = level->account;
	double portion = share->uses_parent ? 1 : divide(share->shares, level->shares);

	share->norm_shares = parent->norm_shares * portion;
	share->factor = parent->factor * divide(share->usage, parent->usage);
	/* Each bears some of what its siblings have used. */
	share->effective_usage = share->factor;
	if (parent->parent)
		share->effective_usage += (parent->effective_usage - share->factor) * portion;
}

/* The parent's ratio of usage to shares, adjusted less by one's own the further off the parent is.
 */
static void weigh_obliviously(struct spur_share *share, const struct level *level)
{
	const struct spur_share *parent = level->account;

	weigh_against_whole(share, level);
	if (!parent->parent || share->uses_parent)
		return;

	double inherited = divide(parent->effective_usage, parent->norm_shares);
	double own =
		divide(divide(share->usage, parent->usage), divide(share->shares, level->shares));
	double exponent = 1;

	if (inherited > 0 && own > 0 && log(inherited) * log(own) <= 0)
		exponent = 1 / (1 + pow(5 * log(inherited), 2));
	share->effective_usage = inherited * pow(own, exponent) * share->norm_shares;
}

void weigh_classic(struct spur_share *root, bool depth_oblivious, double dampening)
{
	root->norm_shares = root->effective_usage = root->factor = 1;
	weigh_children(
		root, &(struct level){ root, shares_beneath(root),
				       depth_oblivious ? weigh_obliviously : weigh_against_whole });
	for (struct spur_share *share = root; share; share = next_in_tree(share))
		share->factor = share->norm_shares > 0 ?
					exp2(-share->effective_usage / share->norm_shares /
					     fmax(1, dampening)) :
					0;
}
