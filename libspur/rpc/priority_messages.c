#include "rpc/priority_messages.h"

DEFINE_MESSAGE(list_shares, 230, .reply = &share_list_record, .repeatable = true);
DEFINE_MESSAGE(explain_job, 231, .body = &job_selector_record, .reply = &explanation_record,
	       .repeatable = true);

#define RECORD struct listed_share
static const struct field listed_share_fields[] = {
	FIELD(1, id),		FIELD(2, depth),
	FIELD(3, account),	FIELD(4, user),
	FIELD(5, partition),	FIELD(6, shares),
	FIELD(7, usage),	FIELD(8, norm_shares),
	FIELD(9, norm_usage),	FIELD(10, effective_usage),
	FIELD(11, level),	FIELD(12, factor),
	FIELD(13, tres_limits), FIELD(14, tres_used),
	FIELD(15, tres_booked),
};
#undef RECORD
DEFINE_RECORD(listed_share);

#define RECORD struct share_list
static const struct field share_list_fields[] = { LIST(1, all, listed_share) };
#undef RECORD
DEFINE_RECORD(share_list);
