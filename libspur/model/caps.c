#include "model/caps.h"

#include "base/text.h"

#define RECORD struct cap
static const struct field cap_fields[] = { FIELD(1, kind), FIELD(2, tres), FIELD(3, value) };
#undef RECORD
DEFINE_RECORD(cap);

const struct cap_type cap_types[CAP_KIND_COUNT] = {
	[CAP_GRP_JOBS] = { "GrpJobs", "GrpJobs", SCOPE_GROUP },
	[CAP_GRP_JOBS_ACCRUE] = { "GrpJobsAccrue", "GrpJobsAccrue", SCOPE_GROUP },
	[CAP_GRP_SUBMIT_JOBS] = { "GrpSubmitJobs", "GrpSubmitJobs", SCOPE_GROUP },
	[CAP_GRP_TRES] = { "GrpTRES", "GrpTRES", SCOPE_GROUP, true },
	[CAP_GRP_TRES_MINS] = { "GrpTRESMins", "GrpTRESMins", SCOPE_GROUP, true, .is_timed = true },
	[CAP_GRP_TRES_RUN_MINS] = { "GrpTRESRunMins", "GrpTRESRunMins", SCOPE_GROUP, true,
				    .is_timed = true },
	[CAP_GRP_WALL] = { "GrpWall", "GrpWall", SCOPE_GROUP, .is_timed = true },
	[CAP_JOBS_PA] = { "MaxJobsPA", NULL, SCOPE_ACCOUNT },
	[CAP_JOBS_PU] = { "MaxJobsPU", "MaxJobs", SCOPE_USER },
	[CAP_JOBS_ACCRUE_PA] = { "MaxJobsAccruePA", NULL, SCOPE_ACCOUNT },
	[CAP_JOBS_ACCRUE_PU] = { "MaxJobsAccruePU", "MaxJobsAccrue", SCOPE_USER },
	[CAP_SUBMIT_JOBS_PA] = { "MaxSubmitJobsPA", NULL, SCOPE_ACCOUNT },
	[CAP_SUBMIT_JOBS_PU] = { "MaxSubmitJobsPU", "MaxSubmitJobs", SCOPE_USER },
	[CAP_TRES_PA] = { "MaxTRESPA", NULL, SCOPE_ACCOUNT, true },
	[CAP_TRES_PU] = { "MaxTRESPU", NULL, SCOPE_USER, true },
	[CAP_TRES_RUN_MINS_PA] = { "MaxTRESRunMinsPA", NULL, SCOPE_ACCOUNT, true,
				   .is_timed = true },
	[CAP_TRES_RUN_MINS_PU] = { "MaxTRESRunMinsPU", "MaxTRESRunMins", SCOPE_USER, true,
				   .is_timed = true },
	[CAP_TRES_PJ] = { "MaxTRESPJ", "MaxTRESPJ", SCOPE_JOB, true },
	[CAP_TRES_PN] = { "MaxTRESPN", "MaxTRESPN", SCOPE_JOB, true },
	[CAP_TRES_MINS_PJ] = { "MaxTRESMinsPJ", "MaxTRESMinsPJ", SCOPE_JOB, true },
	[CAP_WALL_PJ] = { "MaxWallPJ", "MaxWallPJ", SCOPE_JOB },
	[CAP_MIN_TRES_PJ] = { "MinTRESPJ", NULL, SCOPE_JOB, true },
	[CAP_MIN_PRIORITY] = { "MinPrioThresh", "MinPrioThresh", SCOPE_JOB },
};

uint64_t caps_get(const struct caps *caps, enum cap_kind kind, const char *tres)
{
	VEC_FOREACH (cap, caps)
		if (cap->kind == kind && text_equal(cap->tres, tres))
			return cap->value;
	return NO_CAP;
}

int caps_append(struct caps *caps, enum cap_kind kind, const char *tres, uint64_t value)
{
	SCOPED(cap) cap = { kind, tres ? strdup(tres) : NULL, value };
	struct cap *place = cap.tres || !tres ? VEC_PUSH(caps) : NULL;

	if (!place)
		return -1;
	*place = TAKE(cap);
	return 0;
}

static int compare_caps(const void *a, const void *b)
{
	const struct cap *first = a, *second = b;

	return first->kind != second->kind ? COMPARE(first->kind, second->kind) :
					     tres_name_compare(first->tres, second->tres);
}

int caps_apply(struct caps *caps, const struct caps *changes)
{
	VEC_FOREACH (change, changes) {
		for (size_t i = caps->count; i-- > 0;) {
			struct cap *cap = &caps->items[i];

			if (cap->kind != change->kind ||
			    (change->tres && !text_equal(cap->tres, change->tres)))
				continue;
			cap_clear(cap);
			VEC_REMOVE(caps, i);
		}
		if (change->value != NO_CAP &&
		    caps_append(caps, change->kind, change->tres, change->value) < 0)
			return -1;
	}
	VEC_SORT(caps, compare_caps);
	return 0;
}

void caps_clear(struct caps *caps)
{
	VEC_FOREACH (cap, caps)
		cap_clear(cap);
	vec_release(caps);
}
