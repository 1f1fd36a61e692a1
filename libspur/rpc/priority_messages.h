/* What clients ask the controller about fair share, and about why a job waits. */
#pragma once
#include "model/explanation.h"
#include "rpc/job_messages.h"

/* A member that has a namesake in spur_share_info_t has its meaning. */
struct listed_share {
	uint32_t id, depth;
	char *account, *user, *partition;
	uint32_t shares;
	double usage, norm_shares, norm_usage, effective_usage, level, factor;
	char *tres_limits, *tres_used, *tres_booked;
};
DECLARE_RECORD(listed_share);

struct share_list {
	VEC(struct listed_share) all;
};
DECLARE_RECORD(share_list);

extern const struct message msg_list_shares; /* empty, share_list */
extern const struct message msg_explain_job; /* job_selector, explanation */
