#include "base/log.h"
#include "base/text.h"
#include "controller/agents.h"
#include "controller/history/amendments.h"
#include "controller/history/annals.h"
#include "controller/registry/audit.h"
#include "controller/requests/handlers.h"
#include "controller/server/server.h"
#include "controller/server/watchers.h"
#include "rpc/history_messages.h"
#include "rpc/job_messages.h"
#include "rpc/network_messages.h"
#include "rpc/watch_messages.h"

static int control_hello(struct client *client, struct request *request, struct error *err)
{
	struct cluster *cluster = client->server->cluster;
	const struct config *config = cluster->config;
	const struct hello *hello = request->body;
	struct host *host = hello->node ? host_find(cluster, hello->node->name) : NULL;
	uid_t caller = request->caller->uid;

	if (caller != 0 && caller != config->slurm_user && caller != config->slurmd_user)
		return error_set(err, ESLURM_USER_ID_MISSING,
				 "only root or SlurmdUser may serve a node");
	if (client->server->replica && hello->term > client->server->term)
		return error_code(err, ESLURM_IN_STANDBY_MODE);
	if (!host)
		return error_set(
			err, ESLURM_INVALID_NODE_NAME,
			"it is not in the controller's configuration: run scontrol reconfigure");

	struct client *earlier = client_find(client->server, host->session);

	if (earlier)
		link_close(earlier->link);
	client->node = must_strdup(host->node.name);
	client->heartbeat = heartbeat_start(&client->server->loop, client->link, config);
	agent_arrive(cluster, host, client->session, hello);
	*(struct mandate *)request->reply = roll_call_mandate(client->server);
	/* So that no launch leaves before a majority has agreed that this one still leads. */
	if (client->server->replica)
		host_save(cluster, host);
	return 0;
}

/* On a network the repeat may overtake the first attempt, which must then count as the repeat. */
static void recognise_repeat(struct server *server, struct submission *submission)
{
	enum { MOST_REMEMBERED = 1024 };

	VEC_FOREACH (token, &server->repeated_tokens) {
		if (*token == submission->token) {
			submission->repeat = true;
			return;
		}
	}
	if (!submission->repeat)
		return;
	if (server->repeated_tokens.count == MOST_REMEMBERED)
		VEC_REMOVE(&server->repeated_tokens, 0);
	VEC_MUST_ADD(&server->repeated_tokens, submission->token);
}

/* Only a submission is turned away for want of room: all else must go on, so that jobs can end. */
static int control_submit(struct client *client, struct request *request, struct error *err)
{
	if (store_check_room(client->server->store, err) < 0)
		return -1;
	recognise_repeat(client->server, request->body);
	return handle_submit(client->server->cluster, request, err);
}

static int control_list_audit(struct client *client, struct request *request, struct error *err)
{
	return audit_list(client->server->store, request->body, request->reply, err);
}

static int control_list_annals(struct client *client, struct request *request, struct error *err)
{
	return annals_list(client->server->cluster, client->server->store, request, err);
}

static int control_amend_history(struct client *client, struct request *request, struct error *err)
{
	return amendments_make(client->server->cluster, client->server->store, request, err);
}

static int control_job_script(struct client *client, struct request *request, struct error *err)
{
	const struct job *job = job_find(client->server->cluster,
					 ((const struct job_question *)request->body)->job_id);
	struct span script;

	if (!job)
		return error_code(err, ESLURM_INVALID_JOB_ID);
	if (!request_may_touch(request, job->needs->user_id))
		return error_code(err, ESLURM_USER_ID_MISSING);
	if (!job_details_are_batch(job->details))
		return error_code(err, ESLURM_JOB_SCRIPT_MISSING);

	AUTO(snapshot) snapshot = snapshot_open(client->server->store, err);

	if (!snapshot || snapshot_get(snapshot, key_of_digest(TABLE_BLOBS, &job->details->script),
				      &script, err) < 0)
		return -1;
	buffer_append(&((struct job_script *)request->reply)->text, script.data, script.size);
	return 0;
}

static int control_reconfigure(struct client *client, struct request *request, struct error *err)
{
	return server_reconfigure(client->server, err);
}

static int control_set_log_level(struct client *client, struct request *request, struct error *err)
{
	uint32_t level = MIN(((const struct control *)request->body)->log_level, LOG_LEVEL_MOST);

	if (server_open_log(client->server, (int)level, err) < 0)
		return -1;
	client->server->cluster->tuning.log_level = level;
	cluster_touch(client->server->cluster);
	return 0;
}

static const struct control_route controls[] = {
	{ &msg_hello, control_hello },
	{ &msg_submit, control_submit },
	{ &msg_list_jobs, stream_jobs },
	{ &msg_list_audit, control_list_audit, ROLE_OPERATOR },
	{ &msg_list_history, stream_history },
	{ &msg_amend_history, control_amend_history, .takes_turns = true },
	{ &msg_list_annals, control_list_annals },
	{ &msg_watch, watcher_add },
	{ &msg_job_script, control_job_script },
	{ &msg_fetch_token, token_issue, .look_up = token_look_up },
	{ &msg_create_node, added_nodes_create, ROLE_ADMINISTRATOR },
	{ &msg_delete_node, added_nodes_delete, ROLE_ADMINISTRATOR },
	{ &msg_reconfigure, control_reconfigure, ROLE_ADMINISTRATOR },
	{ &msg_shutdown, roll_call_shut_down, ROLE_ADMINISTRATOR, .is_for_followers_too = true },
	{ &msg_ping, succession_answer_ping, .is_for_followers_too = true },
	{ &msg_peer_hello, succession_admit_peer, .is_for_followers_too = true },
	{ &msg_take_over, succession_name_heir, ROLE_ADMINISTRATOR },
	{ &msg_set_log_level, control_set_log_level, ROLE_ADMINISTRATOR },
};

const struct control_route *control_find(uint16_t message_id)
{
	ARRAY_FOREACH (control, controls)
		if (control->message->id == message_id)
			return control;
	return NULL;
}
