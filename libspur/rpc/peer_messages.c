#include "rpc/peer_messages.h"

DEFINE_MESSAGE(peer_hello, 900, .body = &peer_hello_record, .reply = &peer_hello_record);
DEFINE_MESSAGE(peer_message, 901, .body = &peer_message_record);
DEFINE_MESSAGE(store_page, 902, .body = &store_page_record);

#define RECORD struct peer_hello
static const struct field peer_hello_fields[] = {
	FIELD(1, host),
	FIELD(2, id),
	FIELD(3, is_new),
};
#undef RECORD
DEFINE_RECORD(peer_hello);

#define RECORD struct log_entry
static const struct field log_entry_fields[] = {
	FIELD(1, term),
	FIELD(2, type),
	FIELD(3, data),
};
#undef RECORD
DEFINE_RECORD(log_entry);

#define RECORD struct seat
static const struct field seat_fields[] = {
	FIELD(1, id),
	FIELD(2, address),
	FIELD(3, role),
};
#undef RECORD
DEFINE_RECORD(seat);

#define RECORD struct log_base
static const struct field log_base_fields[] = {
	FIELD(1, index),
	FIELD(2, term),
	FIELD(3, seats_index),
	LIST(4, seats, seat),
};
#undef RECORD
DEFINE_RECORD(log_base);

#define RECORD struct peer_message
static const struct field peer_message_fields[] = {
	FIELD(1, type),
	FIELD(2, term),
	FIELD(3, index),
	FIELD(4, index_term),
	FIELD(5, commit_index),
	FIELD(6, rejected_index),
	FIELD(7, grants),
	FIELD(8, disrupts),
	FIELD(9, pre_vote),
	LIST(10, entries, log_entry),
	NESTED(11, base, log_base),
};
#undef RECORD
DEFINE_RECORD(peer_message);

#define RECORD struct store_page
static const struct field store_page_fields[] = {
	FIELD(1, is_first),
	FIELD(2, changes),
};
#undef RECORD
DEFINE_RECORD(store_page);
