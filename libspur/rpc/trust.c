#include "base/text.h"
#include "rpc/fork_guard.h"
#include "rpc/trust_private.h"

/* The only type that $SLURM_JWT can be. */
static const char token_type[] = "auth/jwt";

struct trust *trust_retain(struct trust *trust)
{
	trust->references++;
	return trust;
}

static void unload_methods(struct trust *trust)
{
	GUARD_AGAINST_FORK();

	VEC_FOREACH (method, &trust->methods) {
		plugin_unload(method->plugin);
		free(method->type);
	}
	vec_release(&trust->methods);
}

void trust_release(struct trust *trust)
{
	if (!trust || --trust->references > 0)
		return;
	unload_methods(trust);
	tls_context_release(trust->tls);
	strings_clear(&trust->texts);
	buffer_clear(&trust->key);
	free(trust->token);
	free(trust);
}

struct tls_context *trust_tls(const struct trust *trust)
{
	return trust->tls;
}

const struct method *trust_bearer_method(const struct trust *trust)
{
	VEC_FOREACH (method, &trust->methods)
		if (method_is_bearer(method))
			return method;
	return NULL;
}

/* The parts */

static bool keep(struct trust *trust, const char **setting, const char *text)
{
	if (text && strings_add(&trust->texts, text) < 0)
		return false;
	*setting = text ? trust->texts.items[trust->texts.count - 1] : NULL;
	return true;
}

static struct trust *trust_new(const struct config *config, enum party self, struct error *err)
{
	AUTO(trust) trust = malloc(sizeof(*trust));

	if (trust)
		*trust = (struct trust){ 1, self, .slurm_user = config->slurm_user,
					 .slurmd_user = config->slurmd_user,
					 .settings.ttl_s = config->network.credential_ttl_s };
	if (trust && keep(trust, &trust->settings.info, config_written(config, "AuthInfo")) &&
	    keep(trust, &trust->settings.socket, config->network.munge_socket) &&
	    keep(trust, &trust->settings.user_claim, config->network.user_claim))
		return TAKE(trust);
	error_code(err, ENOMEM);
	return NULL;
}

static int add_method(struct trust *trust, const struct config *config, const char *type,
		      struct error *err)
{
	GUARD_AGAINST_FORK();
	struct method *method = VEC_PUSH(&trust->methods);

	if (!method || !(method->type = strdup(type)))
		return error_code(err, ENOMEM);
	if (trust->token)
		return 0;
	if (!text_after(type, "auth/"))
		return error_set(err, EINVAL, "AuthAltTypes has %s, which is not auth/NAME", type);
	return (method->plugin = plugin_load(config->plugin_dir, type, err)) ? 0 : -1;
}

/* The caller frees the result: the given path, or else that of a file in StateSaveLocation. */
static char *path_or_state(const struct config *config, const char *path, const char *name)
{
	return path ? strdup(path) : text_format("%s/%s", config->state_folder, name);
}

static int read_key(struct trust *trust, const struct config *config, struct error *err)
{
	AUTO_FREE char *path = path_or_state(config, config->network.jwt_key_file, "jwt_hs256.key");

	if (!path)
		return error_code(err, ENOMEM);
	if (secret_read(path, &trust->key, err) < 0)
		return -1;
	trust->settings.key = trust->key.data;
	trust->settings.key_size = trust->key.size;

	/* Whether the plugin will take the key is best learnt now. */
	AUTO_FREE char *trial = trust_issue_token(trust, "nobody", 1, err);

	return trial ? 0 : error_wrap(err, "%s", path);
}

static const struct certificate_files *files_of(const struct config *config, enum party daemon)
{
	return daemon == PARTY_NODE ? &config->network.agent_files :
				      &config->network.controller_files;
}

static int refuse_unpinned_node(struct error *err)
{
	return error_set(err, EINVAL,
			 "with tokens as AuthType, nodes need a certificate for srun to pin: set "
			 "TLSParameters=slurmd_cert_file=,slurmd_cert_key_file=");
}

/* Calling */

static int pin(struct trust *trust, const struct config *config, struct error *err)
{
	const char *named = files_of(config, trust->peer)->certificate;
	AUTO_FREE char *path = path_or_state(config, named, "ctld_cert.pem");

	if (!named && trust->peer == PARTY_NODE)
		return refuse_unpinned_node(err);
	if (!path)
		return error_code(err, ENOMEM);
	if (!(trust->tls = tls_context_for_client(config, path, err)))
		return error_wrap(err, "a token goes only to a pinned certificate");
	return 0;
}

static int prepare_to_call(struct trust *trust, const struct config *config, struct error *err)
{
	const struct network_settings *network = &config->network;
	const char *token = trust->self == PARTY_USER ? getenv("SLURM_JWT") : NULL;
	bool only_tokens = text_equal(network->auth_type, token_type);

	/* AuthAltTypes is for the controller alone. */
	if (token && *token && (only_tokens || trust->peer == PARTY_CONTROLLER)) {
		if (!only_tokens && !text_list_has(network->auth_alt_types, token_type))
			return error_set(
				err, EINVAL,
				"SLURM_JWT is set, but this cluster takes no tokens: unset "
				"it, or add AuthAltTypes=auth/jwt");
		if (!(trust->token = strdup(token)))
			return error_code(err, ENOMEM);
	}
	if (add_method(trust, config, trust->token ? token_type : network->auth_type, err) < 0)
		return -1;
	if (!trust_bearer_method(trust))
		return (trust->tls = tls_context_for_client(config, NULL, err)) ? 0 : -1;
	if (trust->self == PARTY_USER && !trust->token)
		return error_set(
			err, EINVAL,
			"this cluster needs a token in SLURM_JWT: run scontrol token on %s",
			config->controller_hosts.items[0]);
	return trust->token || read_key(trust, config, err) == 0 ? pin(trust, config, err) : -1;
}

struct trust *trust_for_calling(const struct config *config, enum party self, enum party peer,
				struct error *err)
{
	AUTO(trust) trust = trust_new(config, self, err);

	if (!trust)
		return NULL;
	trust->peer = peer;
	if (prepare_to_call(trust, config, err) == 0)
		return TAKE(trust);
	error_recode(err, SLURM_PROTOCOL_AUTHENTICATION_ERROR);
	return NULL;
}

/* Answering */

static int add_methods(struct trust *trust, const struct config *config, struct error *err)
{
	SCOPED(strings) types = { 0 };

	if (strings_add(&types, config->network.auth_type) < 0 ||
	    (trust->self == PARTY_CONTROLLER &&
	     strings_split(&types, config->network.auth_alt_types, ",") < 0))
		return error_code(err, ENOMEM);
	VEC_FOREACH (type, &types)
		if (add_method(trust, config, *type, err) < 0)
			return -1;
	return trust_bearer_method(trust) ? read_key(trust, config, err) : 0;
}

/* A certificate that may be pinned must last, so a controller keeps the one that it makes. */
static int load_certificate(struct trust *trust, const struct config *config, struct error *err)
{
	const struct certificate_files *named = files_of(config, trust->self);
	AUTO_FREE char *certificate = path_or_state(config, named->certificate, "ctld_cert.pem");
	AUTO_FREE char *key = path_or_state(config, named->key, "ctld_cert_key.pem");
	struct certificate_files lasting = { certificate, key }, fleeting = { 0 };
	bool is_pinned = trust_bearer_method(trust);

	if (is_pinned && trust->self == PARTY_NODE && (!named->certificate || !named->key))
		return refuse_unpinned_node(err);
	if (!certificate || !key)
		return error_code(err, ENOMEM);
	trust->tls = tls_context_for_server(config, is_pinned ? &lasting : &fleeting,
					    !named->certificate && !named->key, err);
	return trust->tls ? 0 : -1;
}

struct trust *trust_for_answering(const struct config *config, enum party self, struct error *err)
{
	AUTO(trust) trust = trust_new(config, self, err);

	if (!trust || add_methods(trust, config, err) < 0 ||
	    load_certificate(trust, config, err) < 0)
		return NULL;
	return TAKE(trust);
}
