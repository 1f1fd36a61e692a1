/* What holds of every configuration: its limits, its tables, and properties of random files. */
#include <ctype.h>

#include "base/file.h"
#include "base/text.h"
#include "config/loader.h"
#include "config_fixture.h"

/* No line's meaning depends on its place. Each is a key, a value, and so on. */
static const char *const sample[][11] = {
	{ "ClusterName", "lab" },
	{ "SlurmctldHost", "head(10.0.0.1)" },
	{ "SlurmctldPort", "7000" },
	{ "SlurmUser", "77" },
	{ "DefMemPerCPU", "2G" },
	{ "SchedulerParameters", "bf_window=60,enable_user_top" },
	{ "Licenses", "a:2,b" },
	{ "NodeName", "n[08-11]", "CPUs", "4", "RealMemory", "8000", "Features", "x,y" },
	{ "NodeName", "g1", "Sockets", "2", "CoresPerSocket", "3", "Gres", "disk:4,fpga:a:2" },
	{ "NodeSet", "fast", "Feature", "y" },
	{ "DownNodes", "n09", "Reason", "fan" },
	{ "PartitionName", "a", "Nodes", "fast,g1", "Default", "YES", "MaxTime", "1-00:00:00" },
	{ "PartitionName", "b", "Nodes", "ALL", "AllowAccounts", "p,q" },
};

/* The two partitions, whose order is kept. */
enum { ORDERED_LINES = 2 };

static void put_plain_sample(struct buffer *out)
{
	ARRAY_FOREACH (line, sample)
		for (const char *const *word = *line; *word; word += 2)
			buffer_printf(out, "%s=%s%c", word[0], word[1], word[2] ? ' ' : '\n');
}

static void put_restyled_pair(struct buffer *out, const char *key, const char *value,
			      const char *line_end)
{
	static const char *const signs[] = { "=", "=", " = ", "\t=" };
	const char *quote = random_below(4) ? "" : "\"";

	for (; *key; key++)
		buffer_putc(out, (char)(random_below(2) ? toupper(*key) : tolower(*key)));
	buffer_printf(out, "%s%s", RANDOM_OF(signs), quote);
	for (; *value; value++) {
		buffer_putc(out, *value);
		if (!random_below(8))
			buffer_printf(out, "\\%s%s", line_end, *value == ',' ? "    " : "");
	}
	buffer_puts(out, quote);
}

static void put_restyled_line(struct buffer *out, const char *const *word, const char *line_end)
{
	static const char *const indents[] = { "", "", " ", "\t " };
	static const char *const tails[] = { "", "", " ", "#x=1", " # it's \"odd \\", "# \xe9" };

	buffer_puts(out, RANDOM_OF(indents));
	for (; *word; word += 2) {
		put_restyled_pair(out, word[0], word[1], line_end);
		if (word[2])
			buffer_printf(out, random_below(4) ? "\t" : " \\%s", line_end);
	}
	for (uint32_t lines = 1 + random_below(2); lines > 0; lines--)
		buffer_printf(out, "%s%s", RANDOM_OF(tails), line_end);
}

static void put_restyled_sample(struct buffer *out)
{
	static const char *const line_ends[] = { "\n", "\r\n", "\r" };
	const char *line_end = RANDOM_OF(line_ends);
	size_t unordered = ARRAY_SIZE(sample) - ORDERED_LINES;
	size_t start = random_below(unordered + 1);

	buffer_puts(out, random_below(4) ? "" : "\ufeff");
	for (size_t i = 0; i < ARRAY_SIZE(sample); i++)
		put_restyled_line(out, sample[(start + i) % ARRAY_SIZE(sample)], line_end);
}

/* The caller frees the result. */
static char *describe(const struct buffer *text, enum config_scope scope)
{
	SCOPED(buffer) description = { 0 };

	fixture_write("slurm.conf", buffer_text(text));
	fixture_describe(&description, false, scope);
	return buffer_take_text(&description);
}

static void style_and_order_change_nothing(void **state)
{
	SCOPED(buffer) plain = { 0 };

	put_plain_sample(&plain);

	AUTO_FREE char *expected = describe(&plain, CONFIG_DAEMON);

	assert_non_null(strstr(expected, "partition name=a nodes=g1,n[08-11] "));
	ROUNDS_FOREACH (round, 500) {
		SCOPED(buffer) text = { 0 };

		put_restyled_sample(&text);

		AUTO_FREE char *actual = describe(&text, CONFIG_DAEMON);

		if (!text_equal(actual, expected))
			fail_msg("round %u: %.200s from:\n%s", round, actual, text.data);
	}
}

static void damage(struct buffer *text)
{
	static const char *const pieces[] = { "",  "=", "\"", "\\", "\n", " ",	  "#",	  ",", "[",
					      "]", "-", "0",  ":",  "(",  "\xff", "9999", "%c" };
	SCOPED(buffer) damaged = { 0 };
	size_t from = random_below(text->size), to = from + random_below(4);

	buffer_append(&damaged, text->data, from);
	PUT_RANDOM_PIECES(&damaged, pieces, 2);
	buffer_puts(&damaged, text->data + MIN(to, text->size));
	damaged = EXCHANGE(*text, damaged);
}

/* A client skips most lines, and must still reach the controller that read them all. */
static void a_damaged_file_is_refused_by_place_or_read_alike_by_all(void **state)
{
	unsigned refused = 0, rounds = 3000;

	ROUNDS_FOREACH (round, rounds) {
		SCOPED(buffer) text = { 0 };

		put_plain_sample(&text);
		for (uint32_t times = 1 + random_below(3); times > 0; times--)
			damage(&text);

		AUTO_FREE char *daemon = describe(&text, CONFIG_DAEMON);
		AUTO_FREE char *client = describe(&text, CONFIG_CLIENT);

		if (text_after(daemon, "refused slurm.conf:"))
			refused++;
		else if (!text_after(daemon, "socket") || !text_after(daemon, client))
			fail_msg("round %u: %.200s and %s from:\n%s", round, daemon, client,
				 text.data);
	}
	assert_in_range(refused, 1, rounds - 1);
}

static void check_repeated(const char *before, const char *after, unsigned count,
			   const char *wanted)
{
	SCOPED(buffer) text = { 0 };

	for (unsigned i = 0; i < count; i++)
		buffer_printf(&text, "%s%u%s\n", before, i, after);
	fixture_check(&(struct config_case){ text.data, .wanted = wanted });
}

static void input_past_a_limit_is_refused(void **state)
{
	static const struct config_case cases[] = {
		{ "NodeName=n[0-131072]", .wanted = "refused slurm.conf:2: *at most 131072 nodes" },
		{ "NodeName=n[1-9999][1-9999][1-9999]", .wanted = "refused slurm.conf:2: *" },
		{ "NodeName=n Sockets=256 CoresPerSocket=256", .wanted = "refused *65533 threads" },
		{ "NodeName=n Gres=gpu:1025", .wanted = "refused *at most 1024 GPUs" },
		{ "Include /dev/zero", .wanted = "refused slurm.conf:2: *limit of 32 MiB" },
	};

	CHECK_CASES(cases);
	check_repeated("PartitionName=p", "", CONFIG_MOST_PARTITIONS, "partition name=p4095 *");
	check_repeated("PartitionName=p", "", CONFIG_MOST_PARTITIONS + 1,
		       "refused *4096 partitions");
	check_repeated("NodeSet=s", "", CONFIG_MOST_NODE_SETS + 1, "refused *4096 node sets");
	check_repeated("Include /dev/null #", "", CONFIG_MOST_FILES, "refused *4096 files");
}

static void the_manual_names_every_key(void **state)
{
	static const struct key *const tables[] = { global_keys,    node_keys, node_set_keys,
						    partition_keys, gres_keys, cgroup_keys };
	AUTO_FREE char *path = text_format("%s/man5/slurm.conf.5", getenv("SPUR_TEST_MAN"));
	SCOPED(buffer) page = { 0 };
	SCOPED(buffer) missing = { 0 };

	assert_int_equal(file_read(path, 1 << 20, &page), 0);
	ARRAY_FOREACH (table, tables)
		KEYS_FOREACH (key, *table)
			if (!strstr(page.data, key->name))
				buffer_printf(&missing, " %s", key->name);
	assert_string_equal(buffer_text(&missing), "");
}

static const char *const variables[] = { "SPUR_CONF", "SPUR_HOME", "SLURM_CONF",
					 "SLURM_CONF_SERVER", "XDG_STATE_HOME" };

static void the_first_sign_of_a_cluster_decides(void **state)
{
	static const struct {
		const char *values[ARRAY_SIZE(variables)];
		const char *found;
		bool needs_bare_machine;
	} cases[] = {
		{ { "a.conf", "home", "b.conf" }, .found = "file a.conf" },
		{ { "", "x/../home/", "b.conf" }, .found = "home home" },
		{ { NULL, NULL, "b.conf", "server" }, .found = "file b.conf" },
		{ { "gone", "home" }, .found = "cannot read gone, which $SPUR_CONF names" },
		{ { NULL, NULL, "gone" }, .found = "cannot read gone, which $SLURM_CONF names" },
		{ { [3] = "server" }, "$SLURM_CONF_SERVER suggests a configless cluster", true },
		{ { [4] = "/nowhere" }, "home /nowhere/spur/", true },
	};
	bool is_bare = access(SYSCONFDIR "/slurm.conf", F_OK) < 0 &&
		       access("/etc/slurm/slurm.conf", F_OK) < 0 && access("/run/slurm", F_OK) < 0;

	fixture_write("a.conf", "");
	fixture_write("b.conf", "");
	ARRAY_FOREACH (row, cases) {
		SCOPED(config_source) source = { 0 };
		struct error err;

		for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
			setenv(variables[i], text_or(row->values[i], ""), true);
		if (config_locate(&source, NULL, &err) == 0) {
			const char *path = text_or(source.file, source.home);
			const char *inner = text_after(path, fixture_folder);

			error_set(&err, 0, "%s %s", source.file ? "file" : "home",
				  inner ? inner + 1 : path);
		}
		if (!text_after(err.text, row->found) && (is_bare || !row->needs_bare_machine))
			fail_msg("expected %s, got %s", row->found, err.text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CONFIG_TEST(style_and_order_change_nothing),
		CONFIG_TEST(a_damaged_file_is_refused_by_place_or_read_alike_by_all),
		CONFIG_TEST(input_past_a_limit_is_refused),
		cmocka_unit_test(the_manual_names_every_key),
		CONFIG_TEST(the_first_sign_of_a_cluster_decides),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
