/*
 * Threads that do chores for a loop. Each kind of chore has a crew of its own, unlike in libuv's
 * one pool, so that a munged or a directory that hangs holds up no listing.
 */
#pragma once
#include <sys/queue.h>
#include <uv.h>

struct chore {
	void (*work)(struct chore *chore); /* on one of the crew's threads */
	void (*done)(struct chore *chore); /* on the loop, afterwards */
	STAILQ_ENTRY(chore) place;
};

struct crew;

enum { LARGEST_CREW = 8 };

/* Threads are started as they are needed, up to `size`. */
struct crew *crew_new(uv_loop_t *loop, unsigned size);
uv_loop_t *crew_loop(const struct crew *crew);

/* The chore is borrowed until it is done. */
void crew_submit(struct crew *crew, struct chore *chore);

/* Accepts NULL. The loop runs on until the chores in hand are done, and then frees it. */
void crew_close(struct crew *crew);
