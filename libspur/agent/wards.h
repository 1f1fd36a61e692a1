/*
 * The entries of the spool that a supervisor is at work on, as the agent follows them: through its
 * own restart, and through the supervisor's death.
 */
#pragma once
#include <uv.h>

#include "agent/supervisor.h"

struct wards;
struct ward;

/* What each is given is borrowed for the call. */
struct ward_events {
	void (*progressed)(void *owner, struct spool_entry *entry);
	/* Before either of these, the ward has been freed. */
	void (*ended)(void *owner, const struct run_end *end);
	void (*never_began)(void *owner);
};

/* The site is borrowed. */
struct wards *wards_new(uv_loop_t *loop, const struct site *site, const struct ward_events *events);
/* Frees every ward, and leaves its processes running. The loop must run once more. */
void wards_close(struct wards *wards);

/* For when the site has changed. */
void wards_renew(struct wards *wards);

/* Writes the entry, and gives the work to a supervisor. `launcher` is a connection, or -1. */
struct ward *ward_begin(struct wards *wards, void *owner, struct spool_entry *entry,
			const struct assignment *assignment, int launcher, struct error *err);

/* For an entry that an earlier agent left. Follow the last with wards_reach, which raises events.
 */
struct ward *ward_recall(struct wards *wards, void *owner, uint32_t slot);
int wards_reach(struct wards *wards, struct error *err);

void ward_obey(struct ward *ward, const struct order *order);

/* Gives its supervisor a copy of a client's connection. */
int ward_hand_over(struct ward *ward, int fd, enum permit_purpose purpose, struct error *err);
