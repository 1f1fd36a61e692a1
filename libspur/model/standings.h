/*
 * What priority and preemption are decided from, as of one second. Nothing here changes once it is
 * made, so any thread may read it. controller/ranking.h makes and releases it.
 */
#pragma once
#include <slurm/spur_plugin.h>

#include "base/map.h"
#include "model/partition.h"
#include "model/registry.h"

struct part_facts {
	struct partition partition;
	struct amounts tres;
};

/* The part that only an administrator changes. */
struct policy {
	uint32_t references;
	uint64_t registry_version, layout_version;
	struct registry registry;
	struct map people; /* of struct person, by user id */
	bool enforces_associations;
	VEC(struct part_facts) parts;
	struct amounts tres; /* the whole cluster's */
	uint32_t highest_ranks[SPUR_RANK_COUNT];
	struct spur_preemption preemption;
};

struct standings {
	uint32_t references;
	time_t time;
	struct policy *policy;
	struct spur_share *shares; /* one for each of the registry's associations, or NULL */
	struct spur_share *root;
};

/* What some PREEMPT_MODE_* bits do to a victim. */
static inline enum spur_preempt_mode preempt_mode_of(uint16_t bits)
{
	if (bits & PREEMPT_MODE_SUSPEND)
		return SPUR_PREEMPT_SUSPEND;
	if (bits & PREEMPT_MODE_REQUEUE)
		return SPUR_PREEMPT_REQUEUE;
	return bits & PREEMPT_MODE_CANCEL ? SPUR_PREEMPT_CANCEL : SPUR_PREEMPT_OFF;
}
