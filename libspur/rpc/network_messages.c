#include "rpc/network_messages.h"

#include "rpc/trust.h"

DEFINE_MESSAGE(greet, 450, .body = &greeting_record, .reply = &greeting_record);
DEFINE_MESSAGE(heartbeat, 451);
DEFINE_MESSAGE(heartbeat_echo, 452);
DEFINE_MESSAGE(fetch_token, 453, .body = &token_request_record, .reply = &token_record,
	       .repeatable = true);

#define RECORD struct token_request
static const struct field token_request_fields[] = {
	FIELD(1, user),
	FIELD(2, lifespan_s),
};
#undef RECORD
DEFINE_RECORD(token_request);

#define RECORD struct token
static const struct field token_fields[] = {
	FIELD(1, text),
};
#undef RECORD
DEFINE_RECORD(token);
