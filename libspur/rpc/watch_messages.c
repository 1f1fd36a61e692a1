#include "rpc/watch_messages.h"

DEFINE_MESSAGE(watch, 600, .body = &watch_request_record, .reply = &watch_start_record,
	       .repeatable = true);
DEFINE_MESSAGE(event, 601, .body = &event_record);

#define RECORD struct watch_request
static const struct field watch_request_fields[] = {
	FIELD(1, kinds),
	FIELD(2, job_ids),
	FIELD(3, from),
};
#undef RECORD
DEFINE_RECORD(watch_request);

#define RECORD struct event
static const struct field event_fields[] = {
	FIELD(1, sequence), FIELD(2, kind),    FIELD(3, time),	    FIELD(4, subject),
	FIELD(5, state),    FIELD(6, reason),  FIELD(7, job_id),    FIELD(8, array_job_id),
	FIELD(9, user_id),  FIELD(10, status), FIELD(11, job_name), FIELD(12, nodes),
};
#undef RECORD
DEFINE_RECORD(event);

#define RECORD struct watch_start
static const struct field watch_start_fields[] = { FIELD(1, from), LIST(2, ends, event) };
#undef RECORD
DEFINE_RECORD(watch_start);
