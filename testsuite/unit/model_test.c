/* The model's small languages, and the job's state machine. */
#include <slurm/slurm.h>

#include "base/text.h"
#include "model/dependency.h"
#include "model/job.h"
#include "model/lifecycle.h"
#include "model/tres.h"
#include "property.h"

/* A text, and how it is written back, or NULL if it is refused. */
struct example {
	const char *text, *written;
};

/* Reads a text and writes it back. Returns 0, or the code of the refusal. */
typedef int rewriter_t(struct buffer *out, const char *text);

static void check_examples(rewriter_t *rewrite, int refusal, const struct example *examples,
			   size_t count)
{
	for (const struct example *row = examples; row < examples + count; row++) {
		SCOPED(buffer) written = { 0 };
		int code = rewrite(&written, row->text);

		if (code != (row->written ? 0 : refusal) || !text_equal(written.data, row->written))
			fail_msg("\"%s\": got \"%s\", error %d", row->text, buffer_text(&written),
				 code);
	}
}

/* Any text is refused, or is written back in a form that reads as itself. */
static void check_random_texts(rewriter_t *rewrite, int refusal, const char *const *pieces,
			       size_t count)
{
	unsigned accepted = 0;

	ROUNDS_FOREACH (round, 20000) {
		SCOPED(buffer) text = { 0 }, written = { 0 };

		do
			buffer_puts(&text, pieces[random_below(count)]);
		while (random_below(4));

		int code = rewrite(&written, text.data);
		struct example again = { code ? text.data : buffer_text(&written),
					 code ? NULL : buffer_text(&written) };

		check_examples(rewrite, refusal, &again, 1);
		accepted += code == 0;
	}
	assert_true(accepted > 500);
}

static int rewrite_dependencies(struct buffer *out, const char *text)
{
	SCOPED(dependencies) list = dependencies_unset();
	struct error err;

	if (dependencies_parse(&list, text, &err) < 0)
		return err.code;
	dependencies_put(out, &list);
	return 0;
}

static void reads_dependencies(void **state)
{
	static const struct example examples[] = {
		{ "", "" },
		{ "12", "afterany:12(unfulfilled)" },
		{ "AfterOK:1:2_3", "afterok:1(unfulfilled),afterok:2_3(unfulfilled)" },
		{ "after:1+5?singleton", "after:1+5(unfulfilled)?singleton(unfulfilled)" },
		{ "aftercorr:7_*", "aftercorr:7(unfulfilled)" },
		{ .text = "afterok" },
		{ .text = "afterok:" },
		{ .text = "afterok:0" },
		{ .text = "afterok:1x" },
		{ .text = "afterok:1+5" },
		{ .text = "afterok:4294967296" },
		{ .text = "afterwards:1" },
		{ .text = "after:1,after:2?after:3" },
	};
	static const char *const pieces[] = { "after:1", "afterok:2", "singleton", ":3",
					      "_4",	 "_*",	      "+5",	   ",",
					      "?",	 "(failed)",  "0" };

	check_examples(rewrite_dependencies, ESLURM_DEPENDENCY, examples, ARRAY_SIZE(examples));
	check_random_texts(rewrite_dependencies, ESLURM_DEPENDENCY, pieces, ARRAY_SIZE(pieces));
}

static void dependencies_have_a_limit(void **state)
{
	SCOPED(buffer) text = { 0 }, written = { 0 };

	buffer_puts(&text, "afterok");
	for (int id = 1; id <= MOST_DEPENDENCIES; id++)
		buffer_printf(&text, ":%d", id);
	assert_int_equal(rewrite_dependencies(&written, text.data), 0);
	buffer_puts(&text, ":1");
	assert_int_equal(rewrite_dependencies(&written, text.data), ESLURM_DEPENDENCY);
}

static void alternatives_fail_only_together(void **state)
{
	struct dependency terms[] = { { .failed = true }, { .failed = false } };
	struct dependencies list = { .terms = { terms, 2, 2 } };

	assert_true(dependencies_failed(&list));
	list.any = true;
	assert_false(dependencies_failed(&list));
	terms[1].failed = true;
	assert_true(dependencies_failed(&list));
}

static int rewrite_tres(struct buffer *out, const char *text)
{
	SCOPED(tres_list) list = { 0 };
	struct error err;

	if (tres_list_parse(&list, text, &err) < 0)
		return err.code;
	VEC_FOREACH (item, &list.all)
		buffer_printf(out, "%sgres/%s%s%s=%" PRIu64, out->size ? "," : "", item->name,
			      item->type ? ":" : "", text_or(item->type, ""), item->count);
	return 0;
}

static void reads_resources(void **state)
{
	static const struct example examples[] = {
		{ "none", "" },
		{ "gpu", "gres/gpu=1" },
		{ "gres:gpu:a100", "gres/gpu:a100=1" },
		{ "gpu:a100:2,gpu:1,gres/gpu:a100=3", "gres/gpu:a100=5,gres/gpu=1" },
		{ "gpu:1080ti", "gres/gpu:1080ti=1" },
		{ "bandwidth:2k", "gres/bandwidth=2048" },
		{ .text = ":2" },
		{ .text = "gpu:" },
		{ .text = "gpu=two" },
		{ .text = "gpu:a:b:2" },
		{ .text = "gpu=99999999999999" },
	};
	static const char *const pieces[] = { "gpu", "gres/", ":a100", ":", ":2", "=3", "k", "," };

	check_examples(rewrite_tres, EINVAL, examples, ARRAY_SIZE(examples));
	check_random_texts(rewrite_tres, EINVAL, pieces, ARRAY_SIZE(pieces));
}

static void totals_what_a_job_asks_for(void **state)
{
	struct job_needs needs = job_needs_unset();

	ASSERT_PUTS("cpu=1,node=1,billing=1", tres_put_requested, &needs, 1, 1);
	needs.min_nodes = 2;
	needs.ntasks_per_node = 2;
	needs.cpus_per_task = 2;
	needs.pn_min_memory = 512 | MEM_PER_CPU;
	needs.tres_per_node = "gres/gpu:a100:2,gres/nic";
	ASSERT_PUTS("cpu=8,mem=4G,node=2,billing=8,gres/gpu=4,gres/nic=2", tres_put_requested,
		    &needs, 0, 8);
}

static int rewrite_selector(struct buffer *out, const char *text)
{
	SCOPED(job_selector) selector = job_selector_unset();
	struct error err;

	if (job_selector_parse(&selector, text, &err) < 0)
		return err.code;
	buffer_printf(out, "%u", selector.id);
	if (selector.tasks.count) {
		buffer_puts(out, "_[");
		indexes_put(out, &selector.tasks, true);
		buffer_putc(out, ']');
	}
	return 0;
}

static void reads_job_selectors(void **state)
{
	static const struct example examples[] = {
		{ "12", "12" },		{ "12_3", "12_[3]" },	  { "12_[5,3-4]", "12_[3-5]" },
		{ .text = "" },		{ .text = "0" },	  { .text = "-1" },
		{ .text = "12x" },	{ .text = "12_" },	  { .text = "12_[3" },
		{ .text = "12_[5-3]" }, { .text = "4294967296" },
	};
	static const char *const pieces[] = { "12", "7_", "_", "[",	  "]",
					      "-",  ",",  "3", "[1-9:4]", "*" };

	check_examples(rewrite_selector, ESLURM_INVALID_JOB_ID, examples, ARRAY_SIZE(examples));
	check_random_texts(rewrite_selector, ESLURM_INVALID_JOB_ID, pieces, ARRAY_SIZE(pieces));
}

static int refusal_of(enum job_phase phase, enum job_event event)
{
	struct error err;

	return lifecycle_check(phase, event, &err) < 0 ? err.code : 0;
}

static void refusals_are_those_of_the_manual(void **state)
{
	static const struct {
		enum job_phase phase;
		enum job_event event;
		int code;
	} cases[] = {
		{ PHASE_PENDING, EVENT_SUSPEND, ESLURM_JOB_PENDING },
		{ PHASE_PENDING, EVENT_RESUME, ESLURM_JOB_PENDING },
		{ PHASE_PENDING, EVENT_REQUEUE, 0 },
		{ PHASE_RUNNING, EVENT_SUSPEND, 0 },
		{ PHASE_RUNNING, EVENT_RESUME, ESLURM_DISABLED },
		{ PHASE_SUSPENDED, EVENT_SUSPEND, ESLURM_DISABLED },
		{ PHASE_SUSPENDED, EVENT_RESUME, 0 },
		{ PHASE_ENDED, EVENT_SUSPEND, ESLURM_ALREADY_DONE },
		{ PHASE_ENDED, EVENT_END, ESLURM_ALREADY_DONE },
		{ PHASE_ENDED, EVENT_REQUEUE, 0 },
	};

	ARRAY_FOREACH (row, cases)
		if (refusal_of(row->phase, row->event) != row->code)
			fail_msg("event %d in phase %d", row->event, row->phase);
}

/* A job holds nodes from a start until they are cleared, whatever happens between. */
static void no_history_starts_a_job_twice(void **state)
{
	ROUNDS_FOREACH (round, 2000) {
		enum job_phase phase = PHASE_PENDING;
		int runs_held = 0;

		for (int step = 0; step < 30; step++) {
			enum job_event event = random_below(EVENT_COUNT);

			if (refusal_of(phase, event))
				continue;
			phase = lifecycle_next(phase, event);
			runs_held += (event == EVENT_START) - (event == EVENT_CLEARED);
			assert_int_equal(runs_held, phase != PHASE_PENDING && phase != PHASE_ENDED);
		}
	}
}

static void a_job_can_be_ended_in_any_phase(void **state)
{
	for (enum job_phase start = 0; start < PHASE_COUNT; start++) {
		enum job_phase phase = start;

		if (!refusal_of(phase, EVENT_END))
			phase = lifecycle_next(phase, EVENT_END);
		if (!refusal_of(phase, EVENT_CLEARED))
			phase = lifecycle_next(phase, EVENT_CLEARED);
		assert_int_equal(phase, PHASE_ENDED);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_dependencies),
		cmocka_unit_test(dependencies_have_a_limit),
		cmocka_unit_test(alternatives_fail_only_together),
		cmocka_unit_test(reads_resources),
		cmocka_unit_test(totals_what_a_job_asks_for),
		cmocka_unit_test(reads_job_selectors),
		cmocka_unit_test(refusals_are_those_of_the_manual),
		cmocka_unit_test(no_history_starts_a_job_twice),
		cmocka_unit_test(a_job_can_be_ended_in_any_phase),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
