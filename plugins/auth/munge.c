/* auth/munge: the munged of each host vouches for that host's processes. */
#include <munge.h>
#include <slurm/spur_plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct diagnosis {
	munge_err_t code;
	const char *text;
} diagnoses[] = {
	{ EMUNGE_CRED_INVALID, "the MUNGE credential was made with another key, or was altered" },
	{ EMUNGE_CRED_EXPIRED, "the MUNGE credential has expired: check the hosts' clocks" },
	{ EMUNGE_CRED_REWOUND, "the MUNGE credential is from the future: check the hosts' clocks" },
	{ EMUNGE_CRED_REPLAYED, "the MUNGE credential has been used before" },
	{ EMUNGE_CRED_UNAUTHORIZED, "the MUNGE credential is for another user to read: the daemon "
				    "does not run as the caller's SlurmUser or SlurmdUser" },
};

static void explain(struct spur_fault *fault, munge_ctx_t context, munge_err_t code)
{
	const char *detail = context ? munge_ctx_strerror(context) : NULL;

	snprintf(fault->text, sizeof(fault->text), "%s: %s",
		 code == EMUNGE_SOCKET ? "cannot reach munged" : "MUNGE",
		 detail ? detail : munge_strerror(code));
	for (size_t i = 0; i < sizeof(diagnoses) / sizeof(diagnoses[0]); i++)
		if (diagnoses[i].code == code)
			snprintf(fault->text, sizeof(fault->text), "%s", diagnoses[i].text);
}

/* The caller destroys the context, unless it is NULL, even on failure. */
static munge_err_t open_context(munge_ctx_t *context, const struct spur_auth_settings *settings)
{
	if (!(*context = munge_ctx_create()))
		return EMUNGE_NO_MEMORY;
	return settings->socket ? munge_ctx_set(*context, MUNGE_OPT_SOCKET, settings->socket) :
				  EMUNGE_SUCCESS;
}

static int close_context(munge_ctx_t context, munge_err_t code, struct spur_fault *fault)
{
	if (code != EMUNGE_SUCCESS)
		explain(fault, context, code);
	if (context)
		munge_ctx_destroy(context);
	return code == EMUNGE_SUCCESS ? 0 : -1;
}

static int verify(void *state, const struct spur_auth_settings *settings, const char *credential,
		  struct spur_claim *claim, struct spur_fault *fault)
{
	munge_ctx_t context;
	munge_err_t code = open_context(&context, settings);
	void *payload = NULL;
	int size = 0;

	if (code == EMUNGE_SUCCESS)
		code = munge_decode(credential, context, &payload, &size, &claim->uid, &claim->gid);
	/* Any other payload leaves the purpose empty, which fits no connection. */
	if (size > 0 && (size_t)size < sizeof(claim->purpose) && !memchr(payload, '\0', size))
		memcpy(claim->purpose, payload, size);
	free(payload);
	return close_context(context, code, fault);
}

static char *issue(void *state, const struct spur_auth_settings *settings,
		   const struct spur_claim *claim, struct spur_fault *fault)
{
	munge_ctx_t context;
	munge_err_t code = open_context(&context, settings);
	char *credential = NULL;

	if (code == EMUNGE_SUCCESS)
		code = munge_ctx_set(context, MUNGE_OPT_TTL, (int)settings->ttl_s);
	if (code == EMUNGE_SUCCESS)
		code = munge_ctx_set(context, MUNGE_OPT_UID_RESTRICTION, claim->reader);
	if (code == EMUNGE_SUCCESS)
		code = munge_encode(&credential, context, claim->purpose,
				    (int)strlen(claim->purpose));
	close_context(context, code, fault);
	return credential;
}

static const struct spur_auth_ops ops = { .size = sizeof(ops), .verify = verify, .issue = issue };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "auth",
	.name = "munge",
	.ops = &ops,
};
