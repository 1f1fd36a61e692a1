/* The values and words of the keys about the network and identity. */
#include "base/text.h"
#include "config/globals.h"

#define TARGET struct config
#define WHY_ANY_FAMILY "Spur uses whichever addresses a name has"
#define WHY_PINNED "clients pin a daemon's own certificate"

static void show_text(struct buffer *out, const struct key *key, const void *target)
{
	text_value.show(out, key, target);
}

static int read_auth_type(const struct assignment *assignment, struct error *err)
{
	if (text_equal(assignment->value, "auth/none"))
		return error_set(err, EINVAL,
				 "Spur has no unauthenticated mode: remove it, since a single "
				 "machine needs no munged");
	return plugin_value.read(assignment, err);
}

const struct value_type auth_type_value = { read_auth_type, show_text };

static int read_tls_type(const struct assignment *assignment, struct error *err)
{
	struct assignment ours = *assignment;

	if (text_list_has("tls/none,tls/s2n", assignment->value)) {
		ours.value = assignment->key->fallback;
		place_note(&assignment->loader->config->notes, assignment->place,
			   "%s is read as %s: the network always carries TLS", assignment->value,
			   ours.value);
	}
	return plugin_value.read(&ours, err);
}

const struct value_type tls_type_value = { read_tls_type, show_text };

static int read_address(const struct assignment *assignment, struct error *err)
{
	struct address *address = key_member(assignment->key, assignment->target);

	*address = (struct address){ 0 };
	return strcasecmp(assignment->value, "none") == 0 ?
		       0 :
		       address_parse(address, assignment->value, err);
}

static void show_address(struct buffer *out, const struct key *key, const void *target)
{
	const struct address *address = key_member(key, target);

	if (!address->port)
		buffer_puts(out, "none");
	else if (address->socket.any.sa_family == AF_INET6)
		buffer_printf(out, "[%s]:%u", address->host, address->port);
	else
		buffer_printf(out, "%s:%u", address->host, address->port);
}

const struct value_type address_value = { read_address, show_address };

const struct key metrics_words[] = {
	USED("high_cardinality", flag, web.high_cardinality),
	UNUSED("ignore_private_data", "MetricsAddr alone decides who may read metrics"),
	END_OF_KEYS,
};

const struct key auth_alt_words[] = {
	USED("disable_token_creation", flag, network.no_user_tokens),
	REFUSED("jwks", "tokens that are signed with RS256"),
	USED("jwt_key", path, network.jwt_key_file),
	USED("max_token_lifespan", number, network.longest_token_s, .least = 1),
	USED("userclaimfield", text, network.user_claim),
	END_OF_KEYS,
};

const struct key auth_info_words[] = {
	UNUSED("cred_expire", "a step's credential has a fixed life"),
	USED("socket", path, network.munge_socket),
	USED("ttl", number, network.credential_ttl_s, .most = INT32_MAX),
	UNUSED("use_client_ids", "it is for auth/slurm"),
	END_OF_KEYS,
};

const struct key communication_words[] = {
	TUNING("block_null_hash"),
	OBSOLETE("CheckGhalQuiesce"),
	TUNING("disable_http"),
	UNUSED("DisableIPv4", WHY_ANY_FAMILY),
	UNUSED("EnableIPv6", WHY_ANY_FAMILY),
	TUNING("getnameinfo_cache_timeout"),
	TUNING("host_unreach_retry_count"),
	TUNING("keepaliveinterval"),
	TUNING("keepaliveprobes"),
	TUNING("keepalivetime"),
	UNUSED("NoAddrCache", "a name is looked up for each connection"),
	USED("NoCtldInAddrAny", flag, network.controller_on_own_address),
	USED("NoInAddrAny", flag, network.agent_on_own_address),
	END_OF_KEYS,
};

const struct key tls_words[] = {
	UNUSED("ca_cert_file", WHY_PINNED),
	USED("ctld_cert_file", path, network.controller_files.certificate),
	USED("ctld_cert_key_file", path, network.controller_files.key),
	UNUSED("load_system_certificates", WHY_PINNED),
	USED("restd_cert_file", path, web.rest_files.certificate),
	USED("restd_cert_key_file", path, web.rest_files.key),
	UNUSED("security_policy_version", "OpenSSL's own configuration chooses the ciphers"),
	USED("slurmd_cert_file", path, network.agent_files.certificate),
	USED("slurmd_cert_key_file", path, network.agent_files.key),
	END_OF_KEYS,
};
