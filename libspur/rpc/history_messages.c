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
