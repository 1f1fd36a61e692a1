/* Job ids wrap, so several jobs may have borne one. This finds the last for each of some ids. */
#pragma once
#include "model/history.h"

struct bearer {
	uint32_t id;
	uint64_t arrival;
};

/* All zero has no ids. */
struct bearers {
	VEC_MEMBERS(struct bearer);
};

/* The ids rise. */
void bearers_init(struct bearers *bearers, const struct numbers *ids);
void bearers_clear(struct bearers *bearers);

/* An id that is not among them is passed over. */
void bearers_note(struct bearers *bearers, uint32_t id, uint64_t arrival);

/* Whether the run has any of the ids, and a later job has borne each that it has. */
bool bearers_supersede(const struct bearers *bearers, const struct past_run *run);
