#include "rpc/history_messages.h"

#define RECORD struct history_item
static const struct field history_item_fields[] = {
	NESTED(1, run, past_run), NESTED(2, terms, terms), FIELD(3, only_for_steps),
	FIELD(4, key_arrival),	  FIELD(5, key_task),	   NESTED(6, step, stint),
};
#undef RECORD
DEFINE_RECORD(history_item);

#define RECORD struct history_page
static const struct field history_page_fields[] = {
	FIELD(1, now),
	NESTED(2, ids, registry),
	LIST(3, items, history_item),
	FIELD(4, shows_actors),
};
#undef RECORD
DEFINE_RECORD(history_page);

DEFINE_MESSAGE(list_history, 550, &history_filter_record, &history_page_record, .repeatable = true);

#define RECORD struct amendment
static const struct field amendment_fields[] = {
	FIELD(1, arrival),	 FIELD(2, job_id),
	FIELD(3, restart_count), OPTIONAL(4, derived_status),
	FIELD(5, comment),	 FIELD(6, admin_comment),
	FIELD(7, extra),	 FIELD(8, wckey),
};
#undef RECORD
DEFINE_RECORD(amendment);

#define RECORD struct amendments
static const struct field amendments_fields[] = {
	LIST(1, items, amendment),
	FIELD(2, commits),
};
#undef RECORD
DEFINE_RECORD(amendments);

DEFINE_MESSAGE(amend_history, 551, &amendments_record, .repeatable = true);

#define RECORD struct annal
static const struct field annal_fields[] = {
	FIELD(1, id),	  FIELD(2, time),
	FIELD(3, name),	  FIELD(4, cpus),
	FIELD(5, state),  OPTIONAL(6, reason_uid),
	FIELD(7, reason), NESTED(8, reservation, reservation),
};
#undef RECORD
DEFINE_RECORD(annal);

#define RECORD struct annals_query
static const struct field annals_query_fields[] = {
	FIELD(1, of_reservations),
	FIELD(2, first_id),
};
#undef RECORD
DEFINE_RECORD(annals_query);

#define RECORD struct annals_page
static const struct field annals_page_fields[] = {
	LIST(1, annals, annal),
};
#undef RECORD
DEFINE_RECORD(annals_page);

DEFINE_MESSAGE(list_annals, 552, &annals_query_record, &annals_page_record, .repeatable = true);
