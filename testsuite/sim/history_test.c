/* What history says of each run, how it finds runs, and what it costs. */
#include "base/names.h"
#include "base/text.h"
#include "controller/agents.h"
#include "controller/history/archive.h"
#include "controller/history/inquiry.h"
#include "controller/history/keepsakes.h"
#include "rig.h"
#include "rpc/history_messages.h"

#define NODES "NodeName=n[1-2] CPUs=2 RealMemory=1000\n"
#define TWO_NODES NODES "PartitionName=main Nodes=ALL Default=YES\n"
#define WIDE "NodeName=n1 CPUs=64 RealMemory=64000\nPartitionName=main Nodes=ALL Default=YES\n"

struct reading {
	struct inquiry *inquiry;
	VEC(struct history_item) runs; /* each with terms of its own */
};

static void reading_clear(struct reading *reading)
{
	inquiry_close(reading->inquiry);
	VEC_FOREACH (item, &reading->runs)
		history_item_clear(item);
	vec_release(&reading->runs);
}

static struct reading reading_open(struct rig *rig, uint32_t user, struct history_filter filter)
{
	AUTO(history_filter) copy = MUST(record_copy(&history_filter_record, &filter));
	struct identity caller = { .uid = user };
	struct request request = { &caller, role_of(rig_cluster(rig), user), .body = copy };
	struct error err;

	return (struct reading){ MUST(inquiry_open(rig_cluster(rig), &request, &err)) };
}

static void keep_runs(struct reading *reading, struct history_page *page)
{
	VEC_FOREACH (item, &page->items) {
		if (!item->terms)
			item->terms = MUST(record_copy(
				&terms_record, reading->runs.items[reading->runs.count - 1].terms));
		VEC_MUST_ADD(&reading->runs, TAKE(*item));
	}
}

/* Returns whether there is more. */
static bool read_page(struct reading *reading, struct rig *rig)
{
	SCOPED(buffer) frames = { 0 };
	bool more = inquiry_read_page(reading->inquiry, rig->store, &frames);
	struct frame frame;
	struct error err;

	while (frames.size) {
		SCOPED(history_page) page = history_page_unset();
		ssize_t size = frame_parse(&frame, buffer_span(&frames), &err);

		if (size <= 0 || frame_decode(&frame, &history_page_record, &page, &err) < 0)
			fail_msg("%s", err.text);
		keep_runs(reading, &page);
		buffer_drop(&frames, size);
	}
	return more;
}

static struct reading read_all(struct rig *rig, uint32_t user, struct history_filter filter)
{
	struct reading reading = reading_open(rig, user, filter);

	while (read_page(&reading, rig))
		continue;
	return reading;
}

static void put_run(struct buffer *out, const struct past_run *run)
{
	buffer_printf(out, "%u %s %s", run->job_id, job_state_name(run->whole->state),
		      spur_end_reason_name(run->end_reason));
	if (run->ended_by != NO_VAL)
		buffer_printf(out, " by %u", run->ended_by);
	if (run->end_detail)
		buffer_printf(out, " (%s)", run->end_detail);
	buffer_putc(out, '\n');
}

static void put_history(struct buffer *out, struct rig *rig, uint32_t user, uint32_t flags)
{
	SCOPED(reading) reading = read_all(rig, user, (struct history_filter){ .flags = flags });

	VEC_FOREACH (item, &reading.runs)
		put_run(out, item->run);
}

static void each_end_has_its_reason(void **state)
{
	AUTO(rig) rig =
		rig_new(WIDE "MinJobAge=10\nDependencyParameters=kill_invalid_depend", true);

	SUBMIT(rig, .seconds = 5);
	SUBMIT(rig, .seconds = 5, .exit_code = 3);
	SUBMIT(rig, .minutes = 1);
	SUBMIT(rig, .hold = true, .minutes = 1, .deadline = RIG_START + 100);
	SUBMIT(rig, .dependency = "afterok:2");
	rig_act_on(rig, ALICE, SUBMIT(rig), VERB_SIGNAL);
	rig_act_on(rig, ROOT, SUBMIT(rig, .hold = true), VERB_SIGNAL);
	rig_act_on(rig, ALICE, SUBMIT(rig), VERB_REQUEUE);
	rig_pass(rig, HOUR_S);
	rig_restart(rig);
	ASSERT_PUTS("1 COMPLETED None\n"
		    "2 FAILED NonZeroExitCode\n"
		    "3 TIMEOUT TimeLimit\n"
		    "4 DEADLINE DeadLine\n"
		    "5 CANCELLED SystemCancel (a dependency can never be met)\n"
		    "6 CANCELLED UserCancel by 2001\n"
		    "7 CANCELLED AdminCancel by 0\n"
		    "8 REQUEUED Requeued by 2001\n"
		    "8 RUNNING N/A\n",
		    put_history, rig, ROOT, SPUR_HISTORY_EVERY_RUN);
}

static void a_lost_node_ends_one_run_and_not_the_job(void **state)
{
	AUTO(rig) rig = rig_new(TWO_NODES, true);

	SUBMIT(rig, .seconds = 1000);
	host_lose_jobs(rig_cluster(rig), &rig_cluster(rig)->hosts[0], "n1 is on fire");
	rig_pass(rig, DAY_S);
	ASSERT_PUTS("1 NODE_FAIL NodeDown (n1 is on fire)\n1 COMPLETED None\n", put_history, rig,
		    ROOT, SPUR_HISTORY_EVERY_RUN);
	ASSERT_PUTS("1 COMPLETED None\n", put_history, rig, ROOT, 0);
}

static void a_silent_node_is_named(void **state)
{
	AUTO(rig) rig = rig_new(TWO_NODES "SlurmdTimeout=0\nCompletingTimeout=50", true);

	SUBMIT(rig, .nodes = 2, .seconds = 5);
	agent_depart(rig_cluster(rig), &rig_cluster(rig)->hosts[1], 0);
	rig_pass(rig, HOUR_S);
	ASSERT_PUTS("1 FAILED CompletingTimeout (no completion reported by n2)\n", put_history, rig,
		    ROOT, 0);
}

static void put_first_job(struct buffer *out, struct rig *rig, uint32_t flags)
{
	struct history_filter filter = { { &(struct run_selector){ 1, .step_id = NO_VAL }, 1 },
					 .flags = flags };
	SCOPED(reading) reading = read_all(rig, ROOT, filter);

	VEC_FOREACH (item, &reading.runs)
		put_run(out, item->run);
}

static void an_id_means_the_last_job_that_bore_it(void **state)
{
	AUTO(rig) rig = rig_new(WIDE "MaxJobId=2\nMinJobAge=10", true);

	SUBMIT(rig, .seconds = 1, .exit_code = 1);
	SUBMIT(rig, .seconds = 1);
	rig_pass(rig, HOUR_S);
	assert_int_equal(SUBMIT(rig, .seconds = 1), 1);
	ASSERT_PUTS("1 RUNNING N/A\n", put_first_job, rig, 0);
	rig_pass(rig, HOUR_S);
	ASSERT_PUTS("1 COMPLETED None\n", put_first_job, rig, 0);
	ASSERT_PUTS("1 FAILED NonZeroExitCode\n1 COMPLETED None\n", put_first_job, rig,
		    SPUR_HISTORY_EVERY_RUN);
}

static void a_preempted_run_names_its_preemptor(void **state)
{
	AUTO(rig) rig = rig_new(NODES "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\n"
				      "PartitionName=low Nodes=ALL Default=YES\n"
				      "PartitionName=high Nodes=ALL PriorityTier=9",
				true);

	SUBMIT(rig, .nodes = 2, .exclusive = true, .seconds = 1000);
	job_find(rig_cluster(rig), 1)->run->is_borrowed = true;
	job_changed(rig_cluster(rig), job_find(rig_cluster(rig), 1));
	SUBMIT(rig, .partition = "high", .seconds = 10);
	rig_pass(rig, DAY_S);

	SCOPED(reading) all =
		read_all(rig, ROOT, (struct history_filter){ .flags = SPUR_HISTORY_EVERY_RUN });
	const struct past_run *first = all.runs.items[0].run;

	assert_int_equal(all.runs.count, 3);
	ASSERT_PUTS("1 PREEMPTED Preempted (preempted by job 2 (QOS normal))\n", put_run, first);
	assert_int_equal(first->preempted_by, 2);
	assert_int_equal(first->preempt_mode, PREEMPT_MODE_REQUEUE);
	assert_string_equal(first->preempt_qos, "normal");
	assert_true(first->is_borrowed);
	assert_int_equal(all.runs.items[1].run->preempted_by, 0);
	assert_false(all.runs.items[1].run->is_borrowed);
}

static void private_data_hides_other_users(void **state)
{
	AUTO(rig) rig = rig_new(WIDE "PrivateData=usage", true);
	AUTO(rig) closed = rig_new(WIDE "PrivateData=jobs", true);

	SUBMIT(rig, .user = BOB);
	ASSERT_PUTS("1 RUNNING N/A\n", put_history, rig, ALICE, 0);
	ASSERT_PUTS("", put_history, rig, ALICE, SPUR_HISTORY_USAGE);
	SUBMIT(closed, .user = BOB, .seconds = 1);
	SUBMIT(closed, .user = ALICE, .seconds = 1);
	SUBMIT(closed, .user = BOB);
	rig_pass(closed, 10);
	ASSERT_PUTS("2 COMPLETED None\n", put_history, closed, ALICE, 0);
}

static void moving_a_job_to_the_top_keeps_its_history(void **state)
{
	AUTO(rig) rig = rig_new(TWO_NODES, true);
	struct job_filter second = { .jobs = { &(struct job_selector){ 2 }, 1 } };

	rig_act_on(rig, ALICE, SUBMIT(rig, .nodes = 2, .exclusive = true), VERB_REQUEUE);
	SUBMIT(rig, .nodes = 2, .exclusive = true, .begin_time = RIG_START + DAY_S);
	assert_int_equal(rig_ask(rig, &msg_top_jobs, &second), 0);
	assert_int_equal(job_find(rig_cluster(rig), 2)->order, 1);
	ASSERT_PUTS("1 PENDING N/A\n2 PENDING N/A\n", put_history, rig, ROOT, 0);
}

/* Some days of jobs and arrays, of which the last have not ended. */
static void run_a_mixture(struct rig *rig, int count)
{
	static const char *const accounts[] = { NULL, "lab", "Shop" };

	for (int i = 0; i < count; i++) {
		int64_t id = SUBMIT(rig, .user = ALICE + random_below(3),
				    .account = RANDOM_OF(accounts), .hold = !random_below(20),
				    .array = random_below(10) ? NULL : "0-4",
				    .seconds = 1 + random_below(random_below(5) ? 100 : 2 * DAY_S));

		if (!random_below(8))
			rig_act_on(rig, ROOT, 1 + random_below(id),
				   random_below(2) ? VERB_SIGNAL : VERB_REQUEUE);
		rig_pass(rig, random_below(HOUR_S));
	}
}

static bool is_selected(const struct history_filter *filter, const struct history_item *item)
{
	const struct past_run *run = item->run;
	uint32_t id = filter->jobs.count ? filter->jobs.items->id : 0;

	return (!id || id == run->job_id || id == run->task.array_id) &&
	       history_filter_matches(filter, NULL, run, item->terms, FOREVER);
}

static void check_search(struct rig *rig, const struct reading *all, struct history_filter filter)
{
	SCOPED(reading) some = read_all(rig, ROOT, filter);
	SCOPED(buffer) expected = { 0 }, found = { 0 };

	VEC_FOREACH (item, &all->runs)
		if (is_selected(&filter, item))
			put_run(&expected, item->run);
	VEC_FOREACH (item, &some.runs)
		put_run(&found, item->run);
	assert_string_equal(buffer_text(&found), buffer_text(&expected));
}

static void an_index_finds_what_a_full_listing_has(void **state)
{
	AUTO(rig) rig = rig_new(WIDE, true);

	seed_round(0);
	run_a_mixture(rig, 200);

	SCOPED(reading) all =
		read_all(rig, ROOT, (struct history_filter){ .flags = SPUR_HISTORY_EVERY_RUN });

	assert_true(all.runs.count > 200);
	ROUNDS_FOREACH (round, 400) {
		struct run_selector job = { 1 + random_below(300), .step_id = NO_VAL };
		uint32_t user = ALICE + random_below(3);
		time_t start = RIG_START + random_below(5 * DAY_S);

		check_search(rig, &all,
			     (struct history_filter){
				     .jobs = { &job, !random_below(3) },
				     .user_ids = { &user, !random_below(3) },
				     .accounts = random_below(3) ? NULL : "shop",
				     .start_time = random_below(2) ? start : 0,
				     .end_time = random_below(2) ? start + random_below(DAY_S) : 0,
				     .flags = SPUR_HISTORY_EVERY_RUN });
	}
}

static void tasks_that_move_between_pages_are_listed_once(void **state)
{
	enum { TASKS = 3000, AT_ONCE = 500 };
	AUTO(rig) rig = rig_new("NodeName=n1 CPUs=500 RealMemory=64000\nMaxArraySize=10000\n"
				"PartitionName=main Nodes=ALL Default=YES",
				true);
	AUTO_FREE char *name = MUST(text_format("%0900d", 0));
	uint32_t next = 0, pages = 0;

	SUBMIT(rig, .array = "0-2999", .seconds = 10, .name = name);

	SCOPED(reading) reading = reading_open(rig, ROOT, (struct history_filter){ 0 });

	for (; read_page(&reading, rig); pages++)
		rig_pass(rig, pages % 4 == 0 ? 10 : 0);
	VEC_FOREACH (item, &reading.runs) {
		assert_int_equal(past_run_key(item->run).task, next);
		next += indexes_count(&item->run->tasks) ?: 1;
	}
	assert_int_equal(next, TASKS);
	assert_true(pages > 2 && reading.runs.count > AT_ONCE + 1);
}

static int count_row(void *count, struct span name, struct span value, struct error *err)
{
	++*(size_t *)count;
	return SCAN_ON;
}

static size_t count_rows(struct rig *rig, enum store_table table)
{
	struct error err;
	AUTO(snapshot) snapshot = snapshot_open(rig->store, &err);
	size_t count = 0;

	snapshot_scan(snapshot, key_of_table(table), count_row, &count, &err);
	return count;
}

/* Returns how many batches it took. */
static int purge(struct rig *rig, time_t before)
{
	struct error err;

	for (int batches = 1;; batches++) {
		SCOPED(batch) batch = { 0 };
		int more = archive_purge(rig->regime->plugins.accounting, rig->store, before,
					 &batch, &err);

		if (more < 0 || store_commit(rig->store, &batch, &err) < 0)
			fail_msg("%s", err.text);
		if (!more)
			return batches;
	}
}

static size_t count_keepsakes_after_purge(struct rig *rig, time_t before)
{
	struct digests stale = { 0 };
	struct error err;

	if (keepsakes_find_stale(rig->store, before, &stale, &err) < 0)
		fail_msg("%s", err.text);
	keepsakes_drop(rig_cluster(rig), &stale);
	vec_release(&stale);
	rig_pass(rig, 1);
	return count_rows(rig, TABLE_KEEPSAKES);
}

static void a_kept_script_goes_with_the_last_run_that_had_it(void **state)
{
	AUTO(rig) rig = rig_new(WIDE "AccountingStoreFlags=job_script", true);
	time_t later = RIG_START + 3 * (time_t)DAY_S;

	SUBMIT(rig, .seconds = 1);
	rig_pass(rig, HOUR_S);
	assert_int_equal(count_keepsakes_after_purge(rig, RIG_START + HOUR_S), 1);

	SUBMIT(rig, .seconds = 1, .begin_time = RIG_START + 2 * (time_t)HOUR_S);
	rig_pass(rig, 1);
	rig_restart(rig);
	assert_int_equal(count_keepsakes_after_purge(rig, later), 1);
	rig_pass(rig, 2 * (time_t)HOUR_S);
	assert_int_equal(count_keepsakes_after_purge(rig, later), 0);
	assert_int_equal(count_rows(rig, TABLE_KEEPSAKE_ENDS), 0);
}

static void purging_takes_whole_days_and_leaves_nothing(void **state)
{
	AUTO(rig) rig = rig_new(WIDE "MaxArraySize=10000", true);
	struct history_filter recent = { .start_time = RIG_START + 2 * (time_t)DAY_S,
					 .flags = SPUR_HISTORY_EVERY_RUN };

	seed_round(0);
	SUBMIT(rig, .array = "1-6000", .seconds = 1);
	rig_pass(rig, HOUR_S);
	run_a_mixture(rig, 150);

	SCOPED(reading) before = read_all(rig, ROOT, recent);

	assert_true(purge(rig, recent.start_time + HOUR_S) > 1);
	check_search(rig, &before, (struct history_filter){ .flags = SPUR_HISTORY_EVERY_RUN });
	assert_true(count_rows(rig, TABLE_HISTORY) > 0);
	purge(rig, FOREVER);
	assert_int_equal(count_rows(rig, TABLE_HISTORY), 0);
}

static size_t history_changes;

static void count_changes(struct rig *rig, const struct effects *effects)
{
	struct change change;

	for (size_t cursor = 0; batch_next(&effects->batch, &cursor, &change);)
		history_changes += change.key.data[0] == TABLE_HISTORY;
}

static void most_jobs_cost_one_row_and_only_at_their_end(void **state)
{
	AUTO(rig) rig = rig_new(WIDE, true);

	SUBMIT(rig, .seconds = 10);
	rig_pass(rig, 10);
	rig->check = count_changes;
	for (int i = 0; i < 50; i++)
		SUBMIT(rig, .seconds = 10);
	assert_int_equal(history_changes, 0);
	rig_pass(rig, 10);
	assert_int_equal(history_changes, 50);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_end_has_its_reason),
		cmocka_unit_test(a_lost_node_ends_one_run_and_not_the_job),
		cmocka_unit_test(a_silent_node_is_named),
		cmocka_unit_test(an_id_means_the_last_job_that_bore_it),
		cmocka_unit_test(a_preempted_run_names_its_preemptor),
		cmocka_unit_test(private_data_hides_other_users),
		cmocka_unit_test(moving_a_job_to_the_top_keeps_its_history),
		cmocka_unit_test(an_index_finds_what_a_full_listing_has),
		cmocka_unit_test(tasks_that_move_between_pages_are_listed_once),
		cmocka_unit_test(a_kept_script_goes_with_the_last_run_that_had_it),
		cmocka_unit_test(purging_takes_whole_days_and_leaves_nothing),
		cmocka_unit_test(most_jobs_cost_one_row_and_only_at_their_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
