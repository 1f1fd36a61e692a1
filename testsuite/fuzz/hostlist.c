/* A list of hosts, which must mean the same when it is written out again, sorted or not. */
#include "base/hostlist.h"

#include "fuzz.h"

/* Longer lists reach no other code, and each takes seconds. */
enum { MOST_CHECKED = 2000 };

static void check_written_form(const struct hostlist *hosts)
{
	SCOPED(buffer) text = { 0 };
	struct error err;

	hostlist_put(&text, hosts);

	AUTO(hostlist) again = hostlist_parse(buffer_text(&text), &err);

	REQUIRE(again && hostlist_count(again) == hostlist_count(hosts));
	for (size_t i = 0; i < hostlist_count(hosts); i++)
		REQUIRE(strcmp(hostlist_at(again, i), hostlist_at(hosts, i)) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_FREE char *text = MUST(strndup((const char *)data, size));
	struct error err;
	AUTO(hostlist) hosts = hostlist_parse(text, &err);

	if (!hosts || hostlist_count(hosts) > MOST_CHECKED)
		return 0;
	check_written_form(hosts);

	AUTO(hostlist) sorted = MUST(hostlist_parse(text, &err));

	hostlist_sort_unique(sorted);
	check_written_form(sorted);
	for (size_t i = 0; i < hostlist_count(hosts); i++)
		REQUIRE(hostlist_sorted_has(sorted, hostlist_at(hosts, i)));
	return 0;
}
