/* The rules by which two ends of a TLS connection come to believe each other. */
#include <stdio.h>

#include "base/text.h"
#include "base/users.h"
#include "rpc/fork_guard.h"
#include "rpc/trust_private.h"

/* A node signs a token for each connection. This allows for clocks that differ. */
enum { NODE_TOKEN_LIFE_S = 300 };

#define RECORD struct greeting
static const struct field greeting_fields[] = {
	FIELD(1, party),
	FIELD(2, auth_type),
	FIELD(3, credential),
};
#undef RECORD
DEFINE_RECORD(greeting);

#define REFUSE(err, ...) error_set(err, SLURM_PROTOCOL_AUTHENTICATION_ERROR, __VA_ARGS__)

static const char *const party_names[] = {
	[PARTY_USER] = "user",
	[PARTY_NODE] = "node",
	[PARTY_CONTROLLER] = "controller",
};

static char *issue(const struct trust *trust, const struct method *method,
		   const struct spur_claim *claim, struct error *err)
{
	const struct spur_auth_ops *ops = method->plugin->ops;
	struct spur_fault fault = { "" };
	char *credential = ops->issue(method->plugin->state, &trust->settings, claim, &fault);

	if (!credential)
		REFUSE(err, "%s", fault.text);
	return credential;
}

static int verify(const struct trust *trust, const struct method *method,
		  const struct greeting *greeting, struct spur_claim *claim, struct error *err)
{
	const struct spur_auth_ops *ops = method->plugin->ops;
	struct spur_fault fault = { "" };

	if (text_is_empty(greeting->credential))
		return REFUSE(err, "there was no credential");
	if (ops->verify(method->plugin->state, &trust->settings, greeting->credential, claim,
			&fault) < 0)
		return REFUSE(err, "%s", fault.text);
	return 0;
}

/* Bound credentials */

/* The role keeps an impostor from answering a caller with the caller's own credential. */
static struct spur_claim claim_for(enum party party, const uint8_t *binding)
{
	struct spur_claim claim = { 0 };
	char *end = claim.purpose;

	end += snprintf(end, sizeof(claim.purpose), "spur %s ", party_names[party]);
	for (size_t i = 0; i < SPUR_TLS_BINDING_SIZE; i++)
		end += snprintf(end, sizeof("ff"), "%02x", binding[i]);
	return claim;
}

static char *issue_bound(const struct trust *trust, const struct method *method,
			 const uint8_t *binding, uid_t reader, struct error *err)
{
	struct spur_claim claim = claim_for(trust->self, binding);

	claim.reader = reader;
	return issue(trust, method, &claim, err);
}

static int verify_bound(const struct trust *trust, const struct method *method,
			const uint8_t *binding, const struct greeting *greeting,
			struct identity *who, struct error *err)
{
	struct spur_claim claim = { 0 }, expected = claim_for(greeting->party, binding);

	if (verify(trust, method, greeting, &claim, err) < 0)
		return -1;
	if (!text_equal(claim.purpose, expected.purpose))
		return REFUSE(err,
			      "the credential of user %u was made for another connection or role",
			      claim.uid);
	*who = (struct identity){ .uid = claim.uid, .gid = claim.gid };
	return 0;
}

/* Tokens */

char *trust_issue_token(const struct trust *trust, const char *user, time_t expiry_time,
			struct error *err)
{
	GUARD_AGAINST_FORK();
	const struct method *method = trust_bearer_method(trust);
	struct spur_claim claim = { .expiry_time = expiry_time };
	size_t length = snprintf(claim.user, sizeof(claim.user), "%s", user);

	if (method && length < sizeof(claim.user))
		return issue(trust, method, &claim, err);
	error_set(err, ESLURM_AUTH_UNABLE_TO_GENERATE_TOKEN, "%s",
		  method ? "the user's name is too long" :
			   "this cluster takes no tokens: add AuthAltTypes=auth/jwt");
	return NULL;
}

static char *own_token(const struct trust *trust, struct error *err)
{
	AUTO_FREE char *text = trust->token ? strdup(trust->token) : user_name_of(geteuid());

	if (!text)
		error_code(err, ENOMEM);
	if (!text || trust->token)
		return TAKE(text);
	return trust_issue_token(trust, text, time(NULL) + NODE_TOKEN_LIFE_S, err);
}

static int read_token(const struct trust *trust, const struct method *method,
		      const struct greeting *greeting, struct spur_claim *claim, struct error *err)
{
	GUARD_AGAINST_FORK();

	return verify(trust, method, greeting, claim, err);
}

static int verify_token(const struct trust *trust, const struct method *method,
			const struct greeting *greeting, struct identity *who, struct error *err)
{
	struct spur_claim claim = { 0 };
	SCOPED(user) user = { 0 };

	if (read_token(trust, method, greeting, &claim, err) < 0)
		return -1;
	if (user_by_name(&user, claim.user, err) < 0)
		return REFUSE(err, "the token's user, %s, is unknown here", claim.user);
	*who = (struct identity){ user.uid, user.gid, .expiry_time = claim.expiry_time };
	return 0;
}

/* Roles */

static int check_party(const struct trust *trust, enum party party, uid_t uid, struct error *err)
{
	if (party == PARTY_USER || uid == 0 || uid == trust->slurm_user ||
	    (party == PARTY_NODE && uid == trust->slurmd_user))
		return 0;
	return REFUSE(err, "user %u posed as a %s, which only root or %s may be", uid,
		      party_names[party], party == PARTY_NODE ? "SlurmdUser" : "SlurmUser");
}

/* No credential carries them. A user who has no account here has none. */
static int add_groups(struct identity *who, struct error *err)
{
	SCOPED(user) user = { 0 };

	if (user_by_id(&user, who->uid, err) < 0)
		return err->code == ESLURM_USER_ID_UNKNOWN ? 0 : -1;
	return user_groups(&user, &who->groups, err);
}

static const struct method *find_method(const struct trust *trust, const char *type)
{
	VEC_FOREACH (method, &trust->methods)
		if (text_equal(method->type, type))
			return method;
	return NULL;
}

/* The turns */

int trust_greet(const struct trust *trust, const uint8_t *binding, struct greeting *call,
		struct error *err)
{
	const struct method *method = &trust->methods.items[0];
	uid_t reader = trust->peer == PARTY_NODE ? trust->slurmd_user : trust->slurm_user;

	call->party = trust->self;
	if (!(call->auth_type = strdup(method->type)))
		return error_code(err, ENOMEM);
	call->credential = method_is_bearer(method) ?
				   own_token(trust, err) :
				   issue_bound(trust, method, binding, reader, err);
	return call->credential ? 0 : -1;
}

int trust_answer(const struct trust *trust, const uint8_t *binding, const struct greeting *call,
		 struct identity *caller, struct greeting *answer, struct error *err)
{
	const struct method *method = find_method(trust, call->auth_type);

	if (!method)
		return REFUSE(err, "\"%.40s\" is not among its AuthType and AuthAltTypes",
			      text_or(call->auth_type, ""));
	if (call->party >= ARRAY_SIZE(party_names))
		return REFUSE(err, "the caller has an unknown role");
	if ((method_is_bearer(method) ?
		     verify_token(trust, method, call, caller, err) :
		     verify_bound(trust, method, binding, call, caller, err)) < 0 ||
	    check_party(trust, call->party, caller->uid, err) < 0)
		return -1;
	if (trust->self == PARTY_CONTROLLER && call->party == PARTY_USER &&
	    add_groups(caller, err) < 0)
		return -1;
	answer->party = trust->self;
	if (method_is_bearer(method))
		return 0;
	return (answer->credential = issue_bound(trust, method, binding, caller->uid, err)) ? 0 :
											      -1;
}

int trust_check_answer(const struct trust *trust, const uint8_t *binding,
		       const struct greeting *answer, struct identity *daemon, struct error *err)
{
	const struct method *method = &trust->methods.items[0];

	if (answer->party != trust->peer)
		return REFUSE(err, "it is not a %s", party_names[trust->peer]);
	if (method_is_bearer(method)) {
		/* Its certificate has vouched for it. */
		daemon->uid = trust->peer == PARTY_NODE ? trust->slurmd_user : trust->slurm_user;
		return 0;
	}
	if (verify_bound(trust, method, binding, answer, daemon, err) < 0)
		return -1;
	return check_party(trust, trust->peer, daemon->uid, err);
}
