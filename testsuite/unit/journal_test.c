/* The journal of events: what it keeps, and what makes room. */
#include "controller/journal.h"
#include "property.h"

static void add(struct journal *journal, uint64_t sequence, char *name)
{
	journal_add(journal, &(struct event){ sequence, SPUR_EVENT_JOB, .job_id = sequence,
					      .job_name = name });
}

static void assert_holds(const struct journal *journal, uint64_t first, uint64_t last)
{
	assert_null(journal_at(journal, first - 1));
	assert_null(journal_at(journal, last + 1));
	for (uint64_t sequence = first; sequence <= last; sequence++) {
		const struct journal_entry *entry = journal_at(journal, sequence);
		SCOPED(event) event = event_unset();
		struct error err;

		assert_non_null(entry);
		assert_int_equal(entry->job_id, sequence);
		assert_int_equal(record_decode(&event_record, &event,
					       (struct span){ entry->encoded, entry->size }, &err),
				 0);
		assert_int_equal(event.sequence, sequence);
	}
}

static void the_oldest_make_room(void **state)
{
	AUTO(journal) journal = journal_new();

	for (uint64_t sequence = 1; sequence <= JOURNAL_MOST_EVENTS + 10; sequence++)
		add(journal, sequence, NULL);
	assert_holds(journal, 11, JOURNAL_MOST_EVENTS + 10);
}

static void large_events_make_room_sooner(void **state)
{
	AUTO(journal) journal = journal_new();
	SCOPED(buffer) name = { 0 };

	buffer_repeat(&name, 'x', JOURNAL_MOST_BYTES / 4);
	for (uint64_t sequence = 1; sequence <= 10; sequence++)
		add(journal, sequence, name.data);
	assert_holds(journal, 8, 10);
}

static void a_gap_drops_what_came_before(void **state)
{
	AUTO(journal) journal = journal_new();

	add(journal, 5, NULL);
	add(journal, 7, NULL);
	assert_null(journal_at(journal, 5));
	assert_holds(journal, 7, 7);
}

static void numbers_that_were_cut_are_used_again(void **state)
{
	AUTO(journal) journal = journal_new();

	for (uint64_t sequence = 1; sequence <= 5; sequence++)
		add(journal, sequence, NULL);
	journal_cut(journal, 3);
	assert_holds(journal, 1, 3);
	add(journal, 4, NULL);
	assert_holds(journal, 1, 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_oldest_make_room),
		cmocka_unit_test(large_events_make_room_sooner),
		cmocka_unit_test(a_gap_drops_what_came_before),
		cmocka_unit_test(numbers_that_were_cut_are_used_again),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
