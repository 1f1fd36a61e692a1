#include "controller/journal.h"

struct journal {
	uint64_t first, end; /* it has the numbers from `first` up to, but not with, `end` */
	size_t bytes;
	struct buffer scratch;
	struct journal_entry *ring[JOURNAL_MOST_EVENTS];
};

struct journal *journal_new(void)
{
	return MUST_NEW(struct journal);
}

void journal_free(struct journal *journal)
{
	if (!journal)
		return;
	journal_cut(journal, 0);
	buffer_clear(&journal->scratch);
	free(journal);
}

static void drop(struct journal *journal, uint64_t sequence)
{
	struct journal_entry *entry = journal->ring[sequence % JOURNAL_MOST_EVENTS];

	journal->bytes -= entry->size;
	free(entry);
}

void journal_cut(struct journal *journal, uint64_t sequence)
{
	while (journal->end > journal->first && journal->end - 1 > sequence)
		drop(journal, --journal->end);
}

static struct journal_entry *entry_new(const struct event *event, struct buffer *scratch)
{
	buffer_resize(scratch, 0);
	record_encode(&event_record, event, scratch);
	if (scratch->failed)
		must_fail();

	struct journal_entry *entry = MUST(malloc(sizeof(*entry) + scratch->size));

	*entry = (struct journal_entry){ event->kind, event->job_id, event->array_job_id,
					 event->user_id, scratch->size };
	memcpy(entry->encoded, scratch->data, scratch->size);
	return entry;
}

void journal_add(struct journal *journal, const struct event *event)
{
	struct journal_entry *entry = entry_new(event, &journal->scratch);

	if (event->sequence != journal->end) {
		journal_cut(journal, 0);
		journal->first = journal->end = event->sequence;
	}
	journal->bytes += entry->size;
	while (journal->end - journal->first == JOURNAL_MOST_EVENTS ||
	       (journal->bytes > JOURNAL_MOST_BYTES && journal->first < journal->end))
		drop(journal, journal->first++);
	journal->ring[journal->end++ % JOURNAL_MOST_EVENTS] = entry;
}

const struct journal_entry *journal_at(const struct journal *journal, uint64_t sequence)
{
	if (sequence < journal->first || sequence >= journal->end)
		return NULL;
	return journal->ring[sequence % JOURNAL_MOST_EVENTS];
}
