/* What trust.c builds and greeting.c uses. */
#pragma once
#include <stdatomic.h>

#include "rpc/trust.h"

struct method {
	char *type;
	struct plugin *plugin; /* NULL for a user who brings a token */
};

struct trust {
	atomic_uint references;
	enum party self, peer; /* the peer is known only to a caller */
	struct tls_context *tls;
	VEC(struct method) methods; /* a caller has one */
	char *token;
	uid_t slurm_user, slurmd_user;

	struct spur_auth_settings settings;
	struct strings texts; /* that the settings point to */
	struct buffer key;
};

static inline bool method_is_bearer(const struct method *method)
{
	return !method->plugin || ((const struct spur_auth_ops *)method->plugin->ops)->bearer;
}

/* NULL if it has none that deals in tokens. */
const struct method *trust_bearer_method(const struct trust *trust);
