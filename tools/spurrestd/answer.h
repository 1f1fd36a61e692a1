/*
 * The process that answers one request. It is a client of the library like any command, with the
 * caller's token in $SLURM_JWT, so the controller alone decides what the caller may see and do.
 *
 * It writes the three digits of an HTTP status. After 100 it reads the body to its end, and writes
 * another. Then comes the document, and one that comes without a status is a 200.
 */
#pragma once

#define ANSWER_OPTION "--answer"
enum { ANSWER_STATUS_SIZE = 3 };

/* The places of its arguments. A header that was not sent is "". */
enum {
	ARGUMENT_METHOD = 2,
	ARGUMENT_PATH,
	ARGUMENT_PEER,
	ARGUMENT_USER,
	ARGUMENT_LENGTH,
	ARGUMENT_QUERY, /* names and values in turn, up to a NULL */
};

void answer_request(char **arguments);
