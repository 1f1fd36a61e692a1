/*
 * auth/jwt: JSON Web Tokens with Slurm's claims, signed with HS256. libjwt checks the signature
 * alone, and by whatever algorithm the token names, so everything else is checked here.
 */
#include <jwt.h>
#include <slurm/spur_plugin.h>
#include <stdio.h>
#include <string.h>

/* With an empty key libjwt checks nothing, and a short one can be guessed. */
enum { SHORTEST_KEY = 16 };

static const char short_key[] = "the JWT key is shorter than 16 bytes";

static int fail(struct spur_fault *fault, const char *text)
{
	snprintf(fault->text, sizeof(fault->text), "%s", text);
	return -1;
}

static const char *user_of(jwt_t *token, const struct spur_auth_settings *settings)
{
	const char *names[] = { settings->user_claim, "sun", "username" };
	const char *user = NULL;

	for (size_t i = 0; !user && i < sizeof(names) / sizeof(names[0]); i++)
		user = names[i] ? jwt_get_grant(token, names[i]) : NULL;
	return user;
}

static int read_claim(jwt_t *token, const struct spur_auth_settings *settings,
		      struct spur_claim *claim, struct spur_fault *fault)
{
	const char *user = user_of(token, settings);
	time_t now = time(NULL);

	claim->expiry_time = jwt_get_grant_int(token, "exp");
	if (jwt_get_alg(token) != JWT_ALG_HS256)
		return fail(fault, "the token is not signed with HS256");
	if (claim->expiry_time <= 0)
		return fail(fault, "the token has no expiry time");
	if (claim->expiry_time <= now)
		return fail(fault, "the token has expired: get another with scontrol token");
	if (jwt_get_grant_int(token, "nbf") > now)
		return fail(fault, "the token is not valid yet");
	if (!user || !*user || strlen(user) >= sizeof(claim->user))
		return fail(fault, "the token names no user");
	snprintf(claim->user, sizeof(claim->user), "%s", user);
	return 0;
}

static int verify(void *state, const struct spur_auth_settings *settings, const char *credential,
		  struct spur_claim *claim, struct spur_fault *fault)
{
	const char *last_dot = strrchr(credential, '.');
	jwt_t *token = NULL;

	if (settings->key_size < SHORTEST_KEY)
		return fail(fault, short_key);
	if (last_dot && !last_dot[1])
		return fail(fault, "the token is not signed");
	if (jwt_decode(&token, credential, settings->key, (int)settings->key_size) != 0)
		return fail(fault, "the token is malformed, or was signed with another key");

	int status = read_claim(token, settings, claim, fault);

	jwt_free(token);
	return status;
}

static char *issue(void *state, const struct spur_auth_settings *settings,
		   const struct spur_claim *claim, struct spur_fault *fault)
{
	jwt_t *token = NULL;
	char *text = NULL;

	if (settings->key_size >= SHORTEST_KEY && jwt_new(&token) == 0 &&
	    jwt_add_grant_int(token, "iat", time(NULL)) == 0 &&
	    jwt_add_grant_int(token, "exp", claim->expiry_time) == 0 &&
	    jwt_add_grant(token, "sun", claim->user) == 0 &&
	    jwt_set_alg(token, JWT_ALG_HS256, settings->key, (int)settings->key_size) == 0)
		text = jwt_encode_str(token);
	if (!text)
		fail(fault, settings->key_size < SHORTEST_KEY ? short_key : "cannot make a token");
	jwt_free(token);
	return text;
}

static const struct spur_auth_ops ops = {
	.size = sizeof(ops),
	.verify = verify,
	.issue = issue,
	.bearer = true,
};

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "auth",
	.name = "jwt",
	.ops = &ops,
};
