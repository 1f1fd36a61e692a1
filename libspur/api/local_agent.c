/* Asking the agent of this machine. */
#include <limits.h>

#include "api/call.h"
#include "api/client.h"
#include "api/members.h"
#include "api/result.h"
#include "base/text.h"
#include "base/times.h"
#include "rpc/cluster_messages.h"
#include "rpc/dial.h"
#include "rpc/step_messages.h"
#include "rpc/task_messages.h"

struct search {
	struct client client;
	struct agent_question question;
	struct agent_status status; /* of the last agent that answered */
	bool has_answer;
};

static void search_clear(struct search *search)
{
	client_clear(&search->client);
	agent_status_clear(&search->status);
}

/* A node whose agent is not on this machine is passed over. */
static int ask(struct search *search, const char *node, struct error *err)
{
	const struct config *config = search->client.config;
	AUTO_FREE char *path = route_local_socket(config, node);
	SCOPED(channel) channel = {
		.fd = path ? socket_connect(path, config->slurmd_user, err) :
			     error_code(err, ENOMEM),
		.deadline_us = clock_deadline_us(config->message_timeout_s),
	};
	struct frame frame;

	if (channel.fd < 0)
		return err->code == ECONNREFUSED || err->code == ENOENT ? 0 : -1;
	agent_status_clear(&search->status);
	if (channel_send(&channel, &msg_agent_status, &search->question, err) < 0 ||
	    channel_receive(&channel, &frame, err) < 0 ||
	    frame_decode(&frame, &agent_status_record, &search->status, err) < 0)
		return -1;
	search->has_answer = true;
	return 0;
}

static bool is_over(const struct search *search)
{
	return search->has_answer && (!search->question.pid || search->status.job_id);
}

/* One machine can serve several nodes, under any names. */
static int ask_each_node(struct search *search, struct error *err)
{
	SCOPED(inventory) inventory = inventory_unset();

	if (call_simply(&msg_list_nodes, &(struct query){ .show_flags = SHOW_ALL }, &inventory,
			err) < 0)
		return -1;
	VEC_FOREACH (node, &inventory.nodes)
		if (node->name && !is_over(search) && ask(search, node->name, err) < 0)
			return -1;
	return 0;
}

static int search_run(struct search *search, struct error *err)
{
	char host[HOST_NAME_MAX + 1] = "";

	gethostname(host, sizeof(host) - 1);
	host[strcspn(host, ".")] = '\0';
	if (client_open_config(&search->client, err) < 0 ||
	    ask(search, text_or(getenv("SLURMD_NODENAME"), host), err) < 0 ||
	    (!search->has_answer && ask_each_node(search, err) < 0))
		return -1;
	return search->has_answer ? 0 :
				    error_set(err, SLURM_COMMUNICATIONS_CONNECTION_ERROR,
					      "no agent of the cluster runs on this machine");
}

int slurm_pid2jobid(pid_t pid, uint32_t *job_id)
{
	SCOPED(search) search = { CLIENT_CLOSED, { MAX(pid, 0) } };
	struct error err;

	if (!job_id)
		return FAIL_NULL();
	if (search_run(&search, &err) < 0)
		return error_publish(&err);
	if (!search.status.job_id)
		return FAIL_SAYING(ESLURM_INVALID_JOB_ID, "process %d belongs to no job", pid);
	*job_id = search.status.job_id;
	return 0;
}

#define PUBLIC slurmd_status_t
#define MODEL struct agent_status
static const struct member status_rows[] = {
	COPIED(booted),		COPIED(last_slurmctld_msg), COPIED(slurmd_debug),
	COPIED(actual_cpus),	COPIED(actual_sockets),	    COPIED(actual_cores),
	COPIED(actual_threads), COPIED(actual_real_mem),    COPIED(pid),
	COPIED(hostname),	COPIED(slurmd_logfile),	    COPIED(step_list),
	COPIED(version),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(status, slurmd_status_t);

int slurm_load_slurmd_status(slurmd_status_t **status)
{
	SCOPED(search) search = { CLIENT_CLOSED };
	struct error err;

	if (!status)
		return FAIL_NULL();
	*status = NULL;
	if (search_run(&search, &err) < 0)
		return error_publish(&err);
	if (!(*status = malloc(sizeof(**status))))
		return FAIL(ENOMEM);
	members_take(&status_members, *status, &search.status);
	(*status)->actual_boards = 1;
	return 0;
}

void slurm_free_slurmd_status(slurmd_status_t *status)
{
	if (status)
		members_free(&status_members, status);
	free(status);
}
