#include "base/hostlist.h"

#include "base/text.h"
#include "property.h"

static struct hostlist *parse(const char *text)
{
	struct error err;
	struct hostlist *hosts = hostlist_parse(text, &err);

	if (!hosts)
		fail_msg("\"%s\": %s", text, err.text);
	return hosts;
}

static void put_each(struct buffer *out, const struct hostlist *hosts)
{
	for (size_t i = 0; i < hostlist_count(hosts); i++)
		buffer_printf(out, "%s%s", i ? " " : "", hostlist_at(hosts, i));
}

static void expands_and_folds(void **state)
{
	static const struct {
		const char *text, *names, *folded;
	} cases[] = {
		{ NULL, "", "" },
		{ " ,\n", "", "" },
		{ "login", "login", "login" },
		{ "n[7]", "n7", "n7" },
		{ "n1,n2,n3,n7", "n1 n2 n3 n7", "n[1-3,7]" },
		{ "n[8-11]", "n8 n9 n10 n11", "n[8-11]" },
		{ "n[098-100,5]", "n098 n099 n100 n5", "n[098-100,5]" },
		{ "n9,n010", "n9 n010", "n[9,010]" },
		{ "n3,n1,n3", "n3 n1 n3", "n[3,1,3]" },
		{ "r[1-2]n[1-2]", "r1n1 r1n2 r2n1 r2n2", "r1n[1-2],r2n[1-2]" },
		{ "n[1-2]-ib", "n1-ib n2-ib", "n1-ib,n2-ib" },
		{ "b2 a1\nb1\tb", "b2 a1 b1 b", "b2,a1,b1,b" },
		{ "[1-2]", "1 2", "[1-2]" },
		{ "n99999999999999999999,n99999999999999999998",
		  "n99999999999999999999 n99999999999999999998",
		  "n99[999999999999999999,999999999999999998]" },
	};

	ARRAY_FOREACH (row, cases) {
		AUTO(hostlist) hosts = parse(row->text);

		ASSERT_PUTS(row->names, put_each, hosts);
		ASSERT_PUTS(row->folded, hostlist_put, hosts);
		assert_null(hostlist_at(hosts, hostlist_count(hosts)));
	}
}

static void a_refusal_changes_nothing(void **state)
{
	static const char *const cases[] = {
		"n[1-",
		"n[",
		"n[]",
		"n[1,]",
		"n[1, 2]",
		"n]2-3[",
		"n[3-1]",
		"n[1-x]",
		"n[[1]]",
		"good,n[1",
		"n[1-99999999999]",
		"n[0-99999999999999999999999]",
		"n[0-1048576]",
		"a[1-1048576],b",
		"a[1-65536]b[1-65536]c[1-65536]d[1-65536]",
	};
	AUTO(hostlist) hosts = parse("kept");

	ARRAY_FOREACH (text, cases) {
		struct error err = { 0 };

		if (hostlist_append(hosts, *text, &err) == 0 || err.code != EINVAL)
			fail_msg("\"%s\": error %d", *text, err.code);
		ASSERT_PUTS("kept", put_each, hosts);
	}
}

static void limits_are_exact(void **state)
{
	AUTO(hostlist) most = parse("n[1-1024]x[1-1024]");
	AUTO_FREE char *fits = text_format("%0*d[9-10]", HOSTLIST_LONGEST_NAME - 2, 0);
	AUTO_FREE char *too_long = text_format("n%s", fits);
	AUTO_FREE char *too_wide = text_format("[%0*d]", 1000, 1);
	AUTO(hostlist) longest = parse(fits);
	struct error err;

	assert_int_equal(hostlist_count(most), HOSTLIST_MOST_HOSTS);
	assert_int_equal(strlen(hostlist_at(longest, 1)), HOSTLIST_LONGEST_NAME);
	assert_null(hostlist_parse(too_long, &err));
	assert_null(hostlist_parse(too_wide, &err));
}

static void sorts_as_people_do(void **state)
{
	AUTO(hostlist) hosts = parse("n01,n1,n10,n9,n010,n,n-a1,na,n1a,n09,n1,r10n1,r9n2");

	hostlist_sort(hosts);
	ASSERT_PUTS("n n1 n1 n1a n9 n01 n09 n10 n010 n-a1 na r9n2 r10n1", put_each, hosts);
}

static void shifting_leaves_a_whole_list(void **state)
{
	AUTO(hostlist) hosts = parse("z,n[3,1,3,2]");
	AUTO_FREE char *first = hostlist_shift(hosts);

	assert_string_equal(first, "z");
	assert_int_equal(hostlist_find(hosts, "z"), -1);
	assert_int_equal(hostlist_find(hosts, "n1"), 1);
	assert_int_equal(hostlist_append_name(hosts, "a"), 0);
	hostlist_sort_unique(hosts);
	ASSERT_PUTS("a,n[1-3]", hostlist_put, hosts);
	while (hostlist_count(hosts) > 0)
		free(hostlist_shift(hosts));
	assert_null(hostlist_shift(hosts));
}

static void whatever_parses_survives_folding(void **state)
{
	static const char *const pieces[] = {
		"n", "n", "g-", "0", "1",     "9",	 "10",	  ",",
		",", " ", "[",	"]", "[1-3]", "[08-11]", "[9,0]", "-"
	};

	ROUNDS_FOREACH (round, 5000) {
		SCOPED(buffer) text = { 0 };
		SCOPED(buffer) names = { 0 };
		SCOPED(buffer) folded = { 0 };
		struct error err;

		PUT_RANDOM_PIECES(&text, pieces, 8);

		AUTO(hostlist) hosts = hostlist_parse(buffer_text(&text), &err);

		if (!hosts)
			continue;
		put_each(&names, hosts);
		hostlist_put(&folded, hosts);

		AUTO(hostlist) again = parse(buffer_text(&folded));

		ASSERT_PUTS(buffer_text(&names), put_each, again);
	}
}

static void the_order_is_total(void **state)
{
	static const char *const pieces[] = { "n", "-", "0", "1", "9", "\xc3\xa9" };

	ROUNDS_FOREACH (round, 20000) {
		SCOPED(buffer) first = { 0 }, second = { 0 }, third = { 0 };

		PUT_RANDOM_PIECES(&first, pieces, 4);
		PUT_RANDOM_PIECES(&second, pieces, 4);
		PUT_RANDOM_PIECES(&third, pieces, 4);

		const char *a = buffer_text(&first), *b = buffer_text(&second),
			   *c = buffer_text(&third);

		if (hostname_compare(a, b) != -hostname_compare(b, a) ||
		    (hostname_compare(a, b) == 0) != text_equal(a, b) ||
		    (hostname_compare(a, b) < 0 && hostname_compare(b, c) < 0 &&
		     hostname_compare(a, c) >= 0))
			fail_msg("\"%s\", \"%s\" and \"%s\"", a, b, c);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(expands_and_folds),
		cmocka_unit_test(a_refusal_changes_nothing),
		cmocka_unit_test(limits_are_exact),
		cmocka_unit_test(sorts_as_people_do),
		cmocka_unit_test(shifting_leaves_a_whole_list),
		cmocka_unit_test(whatever_parses_survives_folding),
		cmocka_unit_test(the_order_is_total),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
