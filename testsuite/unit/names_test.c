#include "base/names.h"

#include <signal.h>
#include <slurm/slurm.h>

#include "base/text.h"
#include "base/users.h"
#include "property.h"

static void job_states_are_read_as_written(void **state)
{
	for (uint32_t base = 0; base < JOB_END; base++) {
		uint32_t by_name = NO_VAL, by_code = NO_VAL;

		job_state_parse(job_state_name(base), &by_name);
		job_state_parse(job_state_code(base), &by_code);
		assert_int_equal(by_name, base);
		assert_int_equal(by_code, base);
	}
	assert_false(job_state_parse("", &(uint32_t){ 0 }));
	assert_string_equal(job_state_name(JOB_END), "?");
}

static void a_flag_outranks_the_base_state(void **state)
{
	uint32_t leaving = JOB_PENDING | JOB_SPECIAL_EXIT | JOB_COMPLETING, wanted;

	assert_string_equal(job_state_name(leaving), "COMPLETING");
	assert_string_equal(job_state_code(leaving & ~JOB_COMPLETING), "SE");
	assert_true(job_state_parse("cg", &wanted));
	assert_true(job_state_matches(leaving, wanted));
	assert_true(job_state_matches(leaving, JOB_PENDING));
	assert_false(job_state_matches(JOB_PENDING, wanted));
	assert_false(job_state_matches(leaving, JOB_RUNNING));
}

static void every_reason_has_a_name(void **state)
{
	const char *nameless = job_reason_name(REASON_END);

	for (uint32_t reason = 0; reason < REASON_END; reason++) {
		bool defunct = reason == DEFUNCT_WAIT_34 || reason == DEFUNCT_WAIT_76 ||
			       reason == DEFUNCT_WAIT_77;

		if (text_equal(job_reason_name(reason), nameless) != defunct)
			fail_msg("reason %u", reason);
	}
	assert_string_equal(job_reason_name(WAIT_NODE_NOT_AVAIL), "ReqNodeNotAvail");
}

static void node_states_have_a_word_and_a_mark(void **state)
{
#define STATE(name) NODE_STATE_##name
	static const struct {
		uint32_t state;
		const char *name, *code, *complete;
	} cases[] = {
		{ STATE(IDLE), "IDLE", "idle", "IDLE" },
		{ STATE(UNKNOWN) | STATE(NO_RESPOND), "UNKNOWN*", "unk*",
		  "UNKNOWN+NOT_RESPONDING" },
		{ STATE(DOWN) | STATE(DRAIN), "DRAINED", "drain", "DOWN+DRAIN" },
		{ STATE(MIXED) | STATE(DRAIN) | STATE(NO_RESPOND), "DRAINING*", "drng*",
		  "MIXED+DRAIN+NOT_RESPONDING" },
		{ STATE(IDLE) | STATE(DRAIN) | STATE(COMPLETING), "DRAINING", "drng",
		  "IDLE+COMPLETING+DRAIN" },
		{ STATE(ALLOCATED) | STATE(COMPLETING), "ALLOCATED+", "alloc+",
		  "ALLOCATED+COMPLETING" },
		{ STATE(IDLE) | STATE(COMPLETING), "COMPLETING", "comp", "IDLE+COMPLETING" },
		{ STATE(IDLE) | STATE(PLANNED), "PLANNED", "plnd", "IDLE+PLANNED" },
		{ STATE(MIXED) | STATE(PLANNED), "MIXED-", "mix-", "MIXED+PLANNED" },
		{ STATE(IDLE) | STATE(RES), "RESERVED", "resv", "IDLE+RESERVED" },
		{ STATE(IDLE) | STATE(RES) | STATE(MAINT), "MAINT", "maint",
		  "IDLE+MAINTENANCE+RESERVED" },
		{ STATE(MIXED) | STATE(MAINT), "MIXED$", "mix$", "MIXED+MAINTENANCE" },
		{ STATE(IDLE) | STATE(POWERED_DOWN), "IDLE~", "idle~", "IDLE+POWERED_DOWN" },
		{ STATE(DOWN) | STATE(INVALID_REG), "INVAL", "inval", "DOWN+INVALID_REG" },
		{ NODE_STATE_BASE, "UNKNOWN", "unk", "UNKNOWN" },
	};
#undef STATE

	ARRAY_FOREACH (row, cases) {
		ASSERT_PUTS(row->complete, node_state_put_complete, row->state);
		assert_string_equal(node_state_name(row->state), row->name);
		assert_string_equal(node_state_code(row->state), row->code);
	}
}

static void partition_settings_are_read_as_written(void **state)
{
	static const char *const shares[][2] = {
		{ "no", "NO" },
		{ "Exclusive", "EXCLUSIVE" },
		{ "YES", "YES:4" },
		{ "yes:2", "YES:2" },
		{ "FORCE", "FORCE:4" },
		{ "FORCE:1", "FORCE:1" },
		{ "YES:0" },
		{ "FORCE:" },
		{ "FORCE:32768" },
		{ "YES2" },
		{ "NO:2" },
		{ "" },
	};
	uint16_t value;

	ARRAY_FOREACH (row, shares) {
		if (oversubscribe_parse((*row)[0], &value) != ((*row)[1] != NULL))
			fail_msg("\"%s\"", (*row)[0]);
		if ((*row)[1])
			ASSERT_PUTS((*row)[1], oversubscribe_put, value);
	}
	assert_true(partition_state_parse("drain", &value));
	assert_int_equal(value, PARTITION_DRAIN);
	assert_string_equal(partition_state_name(PARTITION_DOWN), "DOWN");
	assert_false(partition_state_parse("open", &value));
}

static void reads_signals(void **state)
{
	static const struct {
		const char *text;
		int signal;
	} cases[] = {
		{ "USR1", SIGUSR1 }, { "sigterm", SIGTERM }, { "9", SIGKILL },
		{ "0", 0 },	     { "SIG", -1 },	     { "", -1 },
		{ "1000", -1 },	     { "-9", -1 },
	};

	ARRAY_FOREACH (row, cases) {
		int signal = -1;

		if (signal_parse(row->text, &signal) != (row->signal >= 0) || signal != row->signal)
			fail_msg("\"%s\": got %d", row->text, signal);
	}
}

static void finds_root(void **state)
{
	SCOPED(user) by_id = { 0 }, by_name = { 0 };
	SCOPED(numbers) groups = { 0 };
	AUTO_FREE char *user = user_name_of(0), *group = group_name_of(0);
	struct error err;
	gid_t gid = 1;

	assert_int_equal(user_by_id(&by_id, 0, &err), 0);
	assert_string_equal(by_id.name, user);
	assert_int_equal(user_by_name(&by_name, user, &err), 0);
	assert_string_equal(by_name.home, by_id.home);
	assert_int_equal(user_groups(&by_id, &groups, &err), 0);
	assert_true(numbers_contain(&groups, by_id.gid));
	assert_int_equal(group_parse(group, &gid, &err), 0);
	assert_int_equal(gid, 0);
}

static void a_number_needs_no_entry(void **state)
{
	AUTO_FREE char *user = user_name_of(3999999999), *group = group_name_of(3999999999);
	SCOPED(user) missing = { 0 };
	struct error err;
	uid_t id;

	assert_string_equal(user, "3999999999");
	assert_string_equal(group, "3999999999");
	assert_int_equal(user_parse(user, &id, &err), 0);
	assert_int_equal(user_by_id(&missing, id, &err), -1);
	assert_int_equal(err.code, ESLURM_USER_ID_UNKNOWN);
	assert_int_equal(user_parse("4294967295", &id, &err), -1);
	assert_int_equal(group_parse("no such group", &id, &err), -1);
	assert_int_equal(err.code, ESLURM_GROUP_ID_UNKNOWN);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(job_states_are_read_as_written),
		cmocka_unit_test(a_flag_outranks_the_base_state),
		cmocka_unit_test(every_reason_has_a_name),
		cmocka_unit_test(node_states_have_a_word_and_a_mark),
		cmocka_unit_test(partition_settings_are_read_as_written),
		cmocka_unit_test(reads_signals),
		cmocka_unit_test(finds_root),
		cmocka_unit_test(a_number_needs_no_entry),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
