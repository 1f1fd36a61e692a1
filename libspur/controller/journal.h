/* The latest events, ready to be sent. Its numbers have no gaps, and the oldest make room. */
#pragma once
#include "rpc/watch_messages.h"

enum { JOURNAL_MOST_EVENTS = 65536, JOURNAL_MOST_BYTES = 16 << 20 };

/* What a watcher's filter reads of an event, and then the encoded record. */
struct journal_entry {
	uint32_t kind, job_id, array_job_id, user_id;
	uint32_t size;
	char encoded[];
};

struct journal;

struct journal *journal_new(void);
void journal_free(struct journal *journal);
DEFINE_CLEANUP(journal, journal_free);

/* An event that does not follow the last one replaces all that are there. */
void journal_add(struct journal *journal, const struct event *event);

/* NULL if it is not there. It is borrowed until the journal changes. */
const struct journal_entry *journal_at(const struct journal *journal, uint64_t sequence);

/* Drops the events after that one. */
void journal_cut(struct journal *journal, uint64_t sequence);
