#include "rpc/account_messages.h"

#define RECORD struct transaction
static const struct field transaction_fields[] = {
	LIST(1, edits, edit),
	FIELD(2, first_new),
	FIELD(3, commits),
};
#undef RECORD
DEFINE_RECORD(transaction);

#define RECORD struct edit_report
static const struct field edit_report_fields[] = { FIELD(1, names), FIELD(2, assocs) };
#undef RECORD
DEFINE_RECORD(edit_report);

#define RECORD struct meter_reading
static const struct field meter_reading_fields[] = {
	FIELD(1, tres),
	FIELD(2, held),
	FIELD(3, spent_s),
	FIELD(4, booked_s),
};
#undef RECORD
DEFINE_RECORD(meter_reading);

#define RECORD struct ledger_reading
static const struct field ledger_reading_fields[] = {
	FIELD(1, qos_id),    FIELD(2, assoc_id), OPTIONAL(3, user_id),		 FIELD(4, jobs),
	FIELD(5, submitted), FIELD(6, wall_s),	 LIST(7, meters, meter_reading), FIELD(8, accruing),
};
#undef RECORD
DEFINE_RECORD(ledger_reading);

#define RECORD struct usage_report
static const struct field usage_report_fields[] = {
	NESTED(1, registry, registry),
	LIST(2, ledgers, ledger_reading),
};
#undef RECORD
DEFINE_RECORD(usage_report);

#define RECORD struct audit_entry
static const struct field audit_entry_fields[] = {
	FIELD(1, id),	   FIELD(2, time),   FIELD(3, actor_id), FIELD(4, action),
	FIELD(5, outcome), FIELD(6, entity), FIELD(7, names),	 FIELD(8, info),
};
#undef RECORD
DEFINE_RECORD(audit_entry);

#define RECORD struct audit_query
static const struct field audit_query_fields[] = {
	FIELD(1, start_time), FIELD(2, end_time), FIELD(3, actor_ids),
	FIELD(4, actions),    FIELD(5, outcomes), FIELD(6, ids),
	FIELD(7, entities),   FIELD(8, names),	  FIELD(9, limit),
};
#undef RECORD
DEFINE_RECORD(audit_query);

#define RECORD struct audit_listing
static const struct field audit_listing_fields[] = { LIST(1, entries, audit_entry) };
#undef RECORD
DEFINE_RECORD(audit_listing);

DEFINE_MESSAGE(read_registry, 500, &transaction_record, &registry_record, .repeatable = true);
DEFINE_MESSAGE(edit_registry, 501, &transaction_record, &edit_report_record);
DEFINE_MESSAGE(read_usage, 502, NULL, &usage_report_record, .repeatable = true);
DEFINE_MESSAGE(list_audit, 503, &audit_query_record, &audit_listing_record, .repeatable = true);
