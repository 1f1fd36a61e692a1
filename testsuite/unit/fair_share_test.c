/* The fair-share algorithms. Fair Tree's figures are those that Slurm 25.11 gives for this tree. */
#include "priority/fair_share.h"

#include <math.h>

#include "property.h"

#define PARENT UINT32_MAX

/* A parent comes before its children. Only a user has a factor. */
struct row {
	const char *name;
	int parent;
	uint32_t shares;
	double usage, factor;
};

static const struct row site[] = {
	{ "root", -1, 1, 6500 },
	{ "root's own", 0, 1, 0, 11 / 11.0 },
	{ "premium", 0, 750, 4000 },
	{ "mattech", 2, 100, 3000 },
	{ "alice, who ties with bob", 3, 100, 500, 8 / 11.0 },
	{ "bob", 3, 100, 500, 8 / 11.0 },
	{ "carol, so nobody is seventh", 3, 200, 2000, 6 / 11.0 },
	{ "optics", 2, 100, 1000 },
	{ "dave", 7, 100, 250, 9 / 11.0 },
	{ "erin, who stands as her account does", 7, PARENT, 750, 10 / 11.0 },
	{ "standard", 0, 250, 2500 },
	{ "students", 10, 100, 1000 },
	{ "alice the student", 11, 100, 900, 4 / 11.0 },
	{ "bob the student", 11, 1, 100, 3 / 11.0 },
	{ "carol the student, below all of premium", 11, 100, 0, 5 / 11.0 },
	{ "visitors", 10, 50, 1500 },
	{ "dave the visitor", 15, 100, 1500, 2 / 11.0 },
	{ "erin the visitor, with no shares", 15, 0, 0, 1 / 11.0 },
};

static void plant(struct spur_share *tree, const struct row *rows, size_t count)
{
	for (size_t i = count; i-- > 0;) {
		struct spur_share *share = &tree[i];

		share->is_user = rows[i].factor > 0;
		share->uses_parent = rows[i].shares == PARENT;
		share->shares = share->uses_parent ? 0 : rows[i].shares;
		share->usage = rows[i].usage;
		if (rows[i].parent >= 0) {
			share->parent = &tree[rows[i].parent];
			share->next_sibling = EXCHANGE(share->parent->first_child, share);
		}
	}
}

static void check_factors(const struct spur_share *tree, const struct row *rows, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (tree[i].is_user && fabs(tree[i].factor - rows[i].factor) > 1e-6)
			fail_msg("%s: got %f", rows[i].name, tree[i].factor);
}

static void fair_tree_ranks_depth_first(void **state)
{
	struct spur_share tree[ARRAY_SIZE(site)] = { 0 };

	plant(tree, site, ARRAY_SIZE(site));
	assert_int_equal(weigh_fair_tree(tree), 0);
	check_factors(tree, site, ARRAY_SIZE(site));
	assert_float_equal(tree[2].level, 1.217532, 1e-6);
	assert_float_equal(tree[9].norm_shares, 0.5, 1e-6);
}

static void classic_halves_for_each_share_used(void **state)
{
	static const struct row flat[] = {
		{ "root", -1, 1, 400 },
		{ "idle", 0, 1, 0, 1 },
		{ "on target", 0, 2, 200, 0.5 },
		{ "twice over", 0, 1, 200, 0.25 },
	};
	struct spur_share tree[ARRAY_SIZE(flat)] = { 0 };

	plant(tree, flat, ARRAY_SIZE(flat));
	weigh_classic(tree, false, 1);
	check_factors(tree, flat, ARRAY_SIZE(flat));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(fair_tree_ranks_depth_first),
		cmocka_unit_test(classic_halves_for_each_share_used),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
