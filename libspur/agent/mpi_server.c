/* This all runs in a process of its own, which frees nothing. */
#include "agent/mpi_server.h"

#include <ftw.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "agent/contain.h"
#include "base/file.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "plugin/loader.h"
#include "rpc/channel.h"

struct spur_mpi_link {
	pthread_mutex_t mutex;
	struct channel channel; /* for sending only */
};

struct server {
	struct spur_mpi_link link;
	struct spur_mpi_step step;
	const struct spur_mpi_ops *ops; /* NULL until the plugin is open */
	void *state;
};

static void tell_supervisor(spur_mpi_link_t *link, const struct message *message, const void *body)
{
	struct error ignored;

	pthread_mutex_lock(&link->mutex);
	channel_send(&link->channel, message, body, &ignored);
	pthread_mutex_unlock(&link->mutex);
}

bool spur_mpi_send(spur_mpi_link_t *link, uint32_t node, struct spur_bytes message)
{
	if (message.size > SPUR_MPI_LONGEST_MESSAGE)
		return false;
	tell_supervisor(
		link, &msg_mpi_mail,
		&(struct chunk){ .rank = node, .bytes = { (char *)message.data, message.size } });
	return true;
}

void spur_mpi_abort(spur_mpi_link_t *link, uint32_t rank, int status)
{
	tell_supervisor(link, &msg_tasks_aborted,
			&(struct task_news){ .ranks = { &rank, 1 }, .status = status });
}

/* Beginning */

static void describe_step(struct server *server, const struct task_setting *setting)
{
	const struct step *step = setting->permit->step;
	const struct run *run = setting->permit->job->run;
	struct spur_mpi_node *nodes = MUST_NEW_ARRAY(struct spur_mpi_node, step->parts.count);

	for (uint32_t i = 0; i < step->parts.count; i++) {
		const struct step_part *part = &step->parts.items[i];

		nodes[i] = (struct spur_mpi_node){ run->shares.items[part->share].node,
						   part->ranks.items, part->ranks.count };
	}
	server->step = (struct spur_mpi_step){
		.name = MUST(text_format("spur.%u.%u.%016" PRIx64, step->job_id, step->id,
					 setting->spec->mpi_secret)),
		.nodes = nodes,
		.node_count = step->parts.count,
		.own_node = setting->part,
		.task_count = step_tasks(step),
		.link = &server->link,
	};
}

static int prepare_task(struct server *server, uint32_t rank, struct spur_fault *fault)
{
	SCOPED(buffer) block = { 0 };
	char **variables = server->ops->prepare_task(server->state, rank, fault);

	if (!variables)
		return -1;
	for (char **variable = variables; *variable; variable++)
		buffer_append(&block, *variable, strlen(*variable) + 1);
	tell_supervisor(&server->link, &msg_mpi_variables, &(struct chunk){ .bytes = block });
	return 0;
}

static int open_plugin(struct server *server, const struct plugin *plugin, struct spur_fault *fault)
{
	const struct spur_mpi_node *node = &server->step.nodes[server->step.own_node];
	const struct spur_mpi_ops *ops = plugin->ops;

	if (ops->open(plugin->state, &server->step, fault) < 0)
		return -1;
	server->ops = ops;
	server->state = plugin->state;
	for (uint32_t i = 0; i < node->rank_count; i++)
		if (prepare_task(server, node->ranks[i], fault) < 0)
			return -1;
	return 0;
}

static int begin(struct server *server, const char *type, const struct task_setting *setting,
		 struct error *err)
{
	static char folder[] = "/tmp/spur-mpi.XXXXXX";
	const struct plugin *plugin = plugin_load_configured(setting->site->config, type, err);
	struct spur_fault fault = { 0 };

	if (!plugin || cell_join(setting->cell, err) < 0)
		return -1;
	if (credentials_assume(&setting->owner->credentials) < 0)
		return error_errno(err, "cannot become user %u", setting->owner->credentials.uid);
	if (!(server->step.folder = mkdtemp(folder)))
		return error_errno(err, "cannot make a folder in /tmp for %s", type);
	if (open_plugin(server, plugin, &fault) < 0)
		return error_set(err, SLURM_MPI_PLUGIN_PRELAUNCH_SETUP_FAILED, "%s: %.255s", type,
				 fault.text);
	return 0;
}

/* Serving */

static int hear(struct server *server, struct channel *channel, struct error *err)
{
	SCOPED(chunk) mail = chunk_unset();
	SCOPED(task_news) exits = task_news_unset();
	struct frame frame;

	if (channel_receive(channel, &frame, err) < 0)
		return -1;
	if (frame.id == msg_mpi_mail.id && frame_decode(&frame, &chunk_record, &mail, err) == 0 &&
	    mail.rank < server->step.node_count)
		server->ops->receive(server->state, mail.rank,
				     (struct spur_bytes){ mail.bytes.data, mail.bytes.size });
	if (frame.id == msg_tasks_exited.id &&
	    frame_decode(&frame, &task_news_record, &exits, err) == 0)
		VEC_FOREACH (rank, &exits.ranks)
			server->ops->task_exited(server->state, *rank, (int)exits.status);
	return 0;
}

/* Ending */

static void refuse(int fd, const struct error *why)
{
	SCOPED(buffer) frame = { 0 };

	frame_put_refusal(&frame, msg_mpi_variables.id, why);
	file_write_all(fd, buffer_span(&frame));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	remove(path);
	return 0;
}

static void clear_up(const struct server *server)
{
	sigset_t overdue;

	sigemptyset(&overdue);
	sigaddset(&overdue, SIGALRM);
	pthread_sigmask(SIG_UNBLOCK, &overdue, NULL);
	alarm(MPI_SERVER_GRACE_S);
	if (server->ops)
		server->ops->close(server->state);
	if (server->step.folder)
		nftw(server->step.folder, remove_entry, 16, FTW_DEPTH | FTW_MOUNT | FTW_PHYS);
}

void mpi_server_main(const char *plugin_name, const struct task_setting *setting, int fd)
{
	struct server server = { .link = { PTHREAD_MUTEX_INITIALIZER, { .fd = fd } } };
	struct channel input = { .fd = fd };
	struct error err;

	descriptors_keep_only(&fd, 1);
	prctl(PR_SET_NAME, "spur-mpi");
	describe_step(&server, setting);
	if (begin(&server, MUST(text_format("mpi/%s", plugin_name)), setting, &err) < 0)
		refuse(fd, &err);
	else
		while (hear(&server, &input, &err) == 0)
			continue;
	clear_up(&server);
	_exit(EXIT_SUCCESS);
}
