/* Slurm has a pending reason for each limit and each sort of TRES. limits.h declares this. */
#include "base/text.h"
#include "controller/limits.h"

/* The last stands for any other, and for a limit that is on no TRES. */
static const char *const sorts[] = { "cpu", "mem",  "energy",	"billing", "gres/",
				     "bb/", "node", "license/", "" };

#define ON_NODES(before, after)                                                                    \
	before##CPU##after, before##MEM##after, before##ENERGY##after, before##BILLING##after,     \
		before##GRES##after, before##BB##after
#define BY_SORT(before, after)                                                                     \
	{                                                                                          \
		ON_NODES(before, after), before##NODE##after, before##LIC##after,                  \
			before##UNK##after                                                         \
	}
#define PER_NODE(before)                                                                           \
	{                                                                                          \
		ON_NODES(before, _PER_NODE), before##UNK_PER_NODE, before##UNK_PER_NODE,           \
			before##UNK_PER_NODE                                                       \
	}
#define ONLY(reason)                                                                               \
	{                                                                                          \
		[ARRAY_SIZE(sorts) - 1] = (reason)                                                 \
	}

static const struct {
	uint16_t of_qos[ARRAY_SIZE(sorts)], of_assoc[ARRAY_SIZE(sorts)];
} reasons[CAP_KIND_COUNT] = {
	[CAP_GRP_JOBS] = { ONLY(WAIT_QOS_GRP_JOB), ONLY(WAIT_ASSOC_GRP_JOB) },
	/* These hold back only a job's age, so nobody is shown their reasons. */
	[CAP_GRP_JOBS_ACCRUE] = { ONLY(WAIT_QOS_JOB_LIMIT), ONLY(WAIT_ASSOC_JOB_LIMIT) },
	[CAP_JOBS_ACCRUE_PA] = { ONLY(WAIT_QOS_JOB_LIMIT), ONLY(WAIT_ASSOC_JOB_LIMIT) },
	[CAP_JOBS_ACCRUE_PU] = { ONLY(WAIT_QOS_JOB_LIMIT), ONLY(WAIT_ASSOC_JOB_LIMIT) },

	[CAP_GRP_SUBMIT_JOBS] = { ONLY(WAIT_QOS_GRP_SUB_JOB), ONLY(WAIT_ASSOC_GRP_SUB_JOB) },
	[CAP_GRP_TRES] = { BY_SORT(WAIT_QOS_GRP_, ), BY_SORT(WAIT_ASSOC_GRP_, ) },
	[CAP_GRP_TRES_MINS] = { BY_SORT(WAIT_QOS_GRP_, _MIN), BY_SORT(WAIT_ASSOC_GRP_, _MIN) },
	[CAP_GRP_TRES_RUN_MINS] = { BY_SORT(WAIT_QOS_GRP_, _RUN_MIN),
				    BY_SORT(WAIT_ASSOC_GRP_, _RUN_MIN) },
	[CAP_GRP_WALL] = { ONLY(WAIT_QOS_GRP_WALL), ONLY(WAIT_ASSOC_GRP_WALL) },
	[CAP_JOBS_PA] = { ONLY(WAIT_QOS_MAX_JOB_PER_ACCT) },
	[CAP_JOBS_PU] = { ONLY(WAIT_QOS_MAX_JOB_PER_USER), ONLY(WAIT_ASSOC_MAX_JOBS) },
	[CAP_SUBMIT_JOBS_PA] = { ONLY(WAIT_QOS_MAX_SUB_JOB_PER_ACCT) },
	[CAP_SUBMIT_JOBS_PU] = { ONLY(WAIT_QOS_MAX_SUB_JOB), ONLY(WAIT_ASSOC_MAX_SUB_JOB) },
	[CAP_TRES_PA] = { BY_SORT(WAIT_QOS_MAX_, _PER_ACCT) },
	[CAP_TRES_PU] = { BY_SORT(WAIT_QOS_MAX_, _PER_USER) },
	[CAP_TRES_RUN_MINS_PA] = { BY_SORT(WAIT_QOS_MAX_, _RUN_MINS_PER_ACCT) },
	/* Slurm has no reason of its own for an association's. */
	[CAP_TRES_RUN_MINS_PU] = { BY_SORT(WAIT_QOS_MAX_, _RUN_MINS_PER_USER),
				   BY_SORT(WAIT_ASSOC_GRP_, _RUN_MIN) },
	[CAP_TRES_PJ] = { BY_SORT(WAIT_QOS_MAX_, _PER_JOB), BY_SORT(WAIT_ASSOC_MAX_, _PER_JOB) },
	[CAP_TRES_PN] = { PER_NODE(WAIT_QOS_MAX_), PER_NODE(WAIT_ASSOC_MAX_) },
	[CAP_TRES_MINS_PJ] = { BY_SORT(WAIT_QOS_MAX_, _MINS_PER_JOB),
			       BY_SORT(WAIT_ASSOC_MAX_, _MINS_PER_JOB) },
	[CAP_WALL_PJ] = { ONLY(WAIT_QOS_MAX_WALL_PER_JOB), ONLY(WAIT_ASSOC_MAX_WALL_PER_JOB) },
	[CAP_MIN_TRES_PJ] = { BY_SORT(WAIT_QOS_MIN_, ) },
};

enum job_state_reason limit_reason(enum cap_kind kind, const char *tres, bool of_qos)
{
	size_t sort = 0;

	while (sort < ARRAY_SIZE(sorts) - 1 && !text_after(text_or(tres, ""), sorts[sort]))
		sort++;
	return (of_qos ? reasons[kind].of_qos : reasons[kind].of_assoc)[sort];
}
