/*
 * What a process needs to make network connections to one kind of peer, or to answer them: a TLS
 * context, and the plugins that make and check credentials. It never changes, keeps nothing of
 * the configuration, and may be used by any thread.
 *
 * A bound credential (MUNGE) holds its sender's role and a value that only this TLS connection
 * has, so it is worthless elsewhere, and both sides send one. A bearer token (JWT) is sent by the
 * caller alone, to a certificate that it has pinned.
 */
#pragma once
#include "rpc/socket.h"
#include "rpc/tls.h"

enum party { PARTY_USER, PARTY_NODE, PARTY_CONTROLLER };

/* What each side says first. */
struct greeting {
	uint8_t party;
	char *auth_type;
	char *credential; /* NULL in the answer to a token */
};
DECLARE_RECORD(greeting);

struct trust;

/* The caller owns each result. A user's is that of $SLURM_JWT, if it is set. */
struct trust *trust_for_calling(const struct config *config, enum party self, enum party peer,
				struct error *err);
struct trust *trust_for_answering(const struct config *config, enum party self, struct error *err);

struct trust *trust_retain(struct trust *trust);
void trust_release(struct trust *trust);
DEFINE_CLEANUP(trust, trust_release);

struct tls_context *trust_tls(const struct trust *trust);

/*
 * The three turns of a greeting. Each fills what is empty, may wait on munged or the name
 * service, and fails with SLURM_PROTOCOL_AUTHENTICATION_ERROR.
 */
int trust_greet(const struct trust *trust, const uint8_t *binding, struct greeting *call,
		struct error *err);
int trust_answer(const struct trust *trust, const uint8_t *binding, const struct greeting *call,
		 struct identity *caller, struct greeting *answer, struct error *err);
int trust_check_answer(const struct trust *trust, const uint8_t *binding,
		       const struct greeting *answer, struct identity *daemon, struct error *err);

/* A bearer token, which the caller frees. It does not wait. */
char *trust_issue_token(const struct trust *trust, const char *user, time_t expiry_time,
			struct error *err);
