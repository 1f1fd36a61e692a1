/* What the web interfaces read: addresses, and descriptions of jobs. */
#include "base/address.h"
#include "property.h"
#include "spurrestd/routes.h"

static void addresses_are_read_or_refused(void **state)
{
	enum verdict { REFUSED, LOOPBACK, OPEN };
	static const struct {
		const char *text;
		enum verdict verdict;
	} cases[] = {
		{ "127.0.0.1:1", LOOPBACK },
		{ "127.8.9.10:65535", LOOPBACK },
		{ "localhost:80", LOOPBACK },
		{ "[::1]:80", LOOPBACK },
		{ "0.0.0.0:80", OPEN },
		{ "[::]:80", OPEN },
		{ "128.0.0.1:80", OPEN },
		{ "" },
		{ ":80" },
		{ "[]:80" },
		{ "::1:80" },
		{ "127.0.0.1" },
		{ "127.0.0.1:0" },
		{ "127.0.0.1:65536" },
		{ "127.0.0.1.example:80" },
		{ "[127.0.0.1]:80" },
	};

	ARRAY_FOREACH (row, cases) {
		struct address address;
		struct error err;
		enum verdict verdict = address_parse(&address, row->text, &err) < 0 ? REFUSED :
				       address_is_loopback(&address)		    ? LOOPBACK :
										      OPEN;

		if (verdict != row->verdict)
			fail_msg("\"%s\": got %d", row->text, verdict);
	}
}

static void each_form_of_a_number_is_read(void **state)
{
	static const struct {
		const char *json;
		uint32_t minutes;
	} cases[] = {
		{ "5", 5 },
		{ "\"5\"", 5 },
		{ "{\"number\": 5}", 5 },
		{ "{\"set\": true, \"infinite\": false, \"number\": 5}", 5 },
		{ "{\"set\": false, \"number\": 5}", NO_VAL },
		{ "{\"set\": false, \"infinite\": true}", INFINITE },
		{ "{}", NO_VAL },
		{ "null", NO_VAL },
	};

	ARRAY_FOREACH (row, cases) {
		json_auto_t *job = json_pack("{so}", "time_limit",
					     json_loads(row->json, JSON_DECODE_ANY, NULL));
		SCOPED(json_reader) reader = { 0 };
		job_desc_msg_t desc;
		struct error err;

		slurm_init_job_desc_msg(&desc);
		if (json_read(&reader, job, &job_inputs, &desc, &err) < 0 ||
		    desc.time_limit != row->minutes)
			fail_msg("%s: got %u", row->json, desc.time_limit);
	}
}

static void any_value_is_taken_or_refused_by_name(void **state)
{
	static const char *const values[] = {
		"0",
		"-1",
		"65534",
		"4294967294",
		"9223372036854775807",
		"-9223372036854775808",
		"1.5",
		"true",
		"false",
		"\"\"",
		"\"7\"",
		"\"2-\"",
		"\"a,,b\"",
		"\"plane=0\"",
		"\"now+1hour\"",
		"[]",
		"[1]",
		"[[]]",
		"[\"\"]",
		"[\"none\", \"user\"]",
		"[\"END\", null]",
		"{}",
		"{\"set\": true}",
		"{\"set\": 1}",
		"{\"number\": []}",
		"{\"infinite\": true}",
		"{\"x\": 1}",
	};

	ROUNDS_FOREACH (round, 20000) {
		const char *name = job_inputs.rows[random_below(job_inputs.count)].name;
		json_auto_t *job = json_pack("{so}", name,
					     json_loads(RANDOM_OF(values), JSON_DECODE_ANY, NULL));
		SCOPED(json_reader) reader = { 0 };
		struct error err = { 0 };
		job_desc_msg_t desc;

		assert_non_null(job);
		slurm_init_job_desc_msg(&desc);
		if (json_read(&reader, job, &job_inputs, &desc, &err) < 0 &&
		    (!err.code || strncmp(err.text, name, strlen(name)) != 0))
			fail_msg("round %u: %s: %s", round, name, err.text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(addresses_are_read_or_refused),
		cmocka_unit_test(each_form_of_a_number_is_read),
		cmocka_unit_test(any_value_is_taken_or_refused_by_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
