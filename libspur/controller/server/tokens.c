#include "base/log.h"
#include "base/users.h"
#include "controller/server/server.h"
#include "rpc/network_messages.h"

enum { DEFAULT_LIFESPAN_S = 1800 };

int token_look_up(void *body, uid_t caller, struct error *err)
{
	struct token_request *wish = body;
	SCOPED(user) user = { 0 };

	if ((wish->user ? user_by_name(&user, wish->user, err) : user_by_id(&user, caller, err)) <
	    0)
		return -1;
	must_replace(&wish->user, user.name);
	wish->user_id = user.uid;
	return 0;
}

/* Not one whom accounting has promoted may do more: a token is the power to be its user. */
static int check_wish(const struct config *config, uid_t caller, struct token_request *wish,
		      struct error *err)
{
	bool is_owner = caller == 0 || caller == config->slurm_user;
	uint32_t longest_s = is_owner ? 0 : config->network.longest_token_s;

	if (wish->lifespan_s == 0)
		wish->lifespan_s = longest_s ? MIN(longest_s, DEFAULT_LIFESPAN_S) :
					       DEFAULT_LIFESPAN_S;
	if (!is_owner && wish->user_id != caller)
		return error_set(err, ESLURM_USER_ID_MISSING,
				 "only root or SlurmUser may have another user's token");
	if (!is_owner && config->network.no_user_tokens)
		return error_set(err, ESLURM_ACCESS_DENIED,
				 "only root or SlurmUser may make tokens here");
	if (longest_s && wish->lifespan_s > longest_s)
		return error_set(err, ESLURM_INVALID_TIME_VALUE,
				 "a token may last for max_token_lifespan=%u seconds", longest_s);
	return 0;
}

int token_issue(struct client *client, struct request *request, struct error *err)
{
	const struct server *server = client->server;
	struct token_request *wish = request->body;
	struct token *token = request->reply;
	uid_t caller = request->caller->uid;

	if (!server->gate)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "a personal cluster has no port, and so takes no tokens");
	if (check_wish(server->cluster->config, caller, wish, err) < 0 ||
	    !(token->text = trust_issue_token(gate_trust(server->gate), wish->user,
					      server->cluster->now + wish->lifespan_s, err)))
		return -1;
	log_verbose("gave user %u a token for %s, for %u s", caller, wish->user, wish->lifespan_s);
	return 0;
}
