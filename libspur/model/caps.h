/* The limits that an association or a QOS sets. Both keep theirs in one kind of list. */
#pragma once
#include "model/amounts.h"

/*
 * Stored: add only at the end. Times are in minutes. PA is for each account, PU each user, PJ each
 * job and PN each node. An association's MaxJobs, MaxSubmitJobs, MaxJobsAccrue and MaxTRESRunMins
 * are the PU kinds.
 */
enum cap_kind {
	CAP_GRP_JOBS,
	CAP_GRP_JOBS_ACCRUE,
	CAP_GRP_SUBMIT_JOBS,
	CAP_GRP_TRES,
	CAP_GRP_TRES_MINS,
	CAP_GRP_TRES_RUN_MINS,
	CAP_GRP_WALL,
	CAP_JOBS_PA,
	CAP_JOBS_PU,
	CAP_JOBS_ACCRUE_PA,
	CAP_JOBS_ACCRUE_PU,
	CAP_SUBMIT_JOBS_PA,
	CAP_SUBMIT_JOBS_PU,
	CAP_TRES_PA,
	CAP_TRES_PU,
	CAP_TRES_RUN_MINS_PA,
	CAP_TRES_RUN_MINS_PU,
	CAP_TRES_PJ,
	CAP_TRES_PN,
	CAP_TRES_MINS_PJ,
	CAP_WALL_PJ,
	CAP_MIN_TRES_PJ,
	CAP_MIN_PRIORITY,
	CAP_KIND_COUNT
};

/* Whose jobs a limit adds up. */
enum cap_scope { SCOPE_GROUP, SCOPE_ACCOUNT, SCOPE_USER, SCOPE_JOB };

struct cap_type {
	const char *qos_name, *assoc_name; /* as in sacctmgr; NULL if associations lack it */
	enum cap_scope scope;		   /* associations inherit all but SCOPE_GROUP */
	bool is_per_tres;
	bool is_timed; /* what counts against it changes as time passes */
};
extern const struct cap_type cap_types[CAP_KIND_COUNT];

/* No limit. In a change, it lifts one. */
#define NO_CAP UINT64_MAX

struct cap {
	uint8_t kind; /* enum cap_kind */
	char *tres;   /* NULL unless the kind is per TRES. In a change, NULL lifts every TRES's. */
	uint64_t value;
};
DECLARE_RECORD(cap);

struct caps {
	VEC_MEMBERS(struct cap);
};

uint64_t caps_get(const struct caps *caps, enum cap_kind kind, const char *tres);

/* Each returns 0, or -1 if out of memory. The first is for building a change. */
int caps_append(struct caps *caps, enum cap_kind kind, const char *tres, uint64_t value);
int caps_apply(struct caps *caps, const struct caps *changes);

void caps_clear(struct caps *caps);
