/* The messages that open and watch over a connection, and the request for a token. */
#pragma once
#include "rpc/message.h"

/* The first frame each way on a network connection: see trust.h. */
extern const struct message msg_greet;

/* Empty notices between the controller and an agent, which are heartbeat.c's own. */
extern const struct message msg_heartbeat, msg_heartbeat_echo;

struct token_request {
	char *user;	     /* NULL for the caller */
	uint32_t lifespan_s; /* 0 for the default */
	uint32_t user_id;    /* the controller looks it up */
};
DECLARE_RECORD(token_request);

struct token {
	char *text;
};
DECLARE_RECORD(token);

extern const struct message msg_fetch_token; /* token_request, token */
