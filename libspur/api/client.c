#include "api/client.h"

#include <fcntl.h>
#include <pthread.h>
#include <slurm/spur_compat.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

#include "api/personal.h"
#include "base/text.h"
#include "rpc/dial.h"

/* An idle connection keeps an input buffer up to this size. */
enum { LARGEST_IDLE_BUFFER = 64 << 10 };

/* The variables that decide which cluster is meant, and how it is reached. */
static const char *const variable_names[] = { "SPUR_CONF", "SPUR_HOME", "SLURM_CONF",
					      "SPUR_TRANSPORT", "SLURM_JWT" };

/* A call that is under way holds a reference, so another thread may replace it meanwhile. */
struct loaded_config {
	atomic_uint references;
	struct config *config;
	uint32_t leader; /* the controller that last served a call; guarded by the mutex */
	char *variables[ARRAY_SIZE(variable_names)];
	struct trust *trusts[PARTY_CONTROLLER + 1]; /* guarded by the mutex */
};

static struct {
	pthread_mutex_t mutex;
	int cancel_state;		      /* of the thread that holds the mutex */
	char *chosen_path;		      /* by slurm_init */
	struct loaded_config *loaded, *shown; /* the second lends its strings to slurm_conf */
	struct client idle; /* only its connection, which leads to the cluster of `loaded` */
} kept = { .mutex = PTHREAD_MUTEX_INITIALIZER, .idle.channel.fd = -1 };

static void lock(void)
{
	int cancel_state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_mutex_lock(&kept.mutex);
	kept.cancel_state = cancel_state;
}

static void unlock(void)
{
	int cancel_state = kept.cancel_state;

	pthread_mutex_unlock(&kept.mutex);
	pthread_setcancelstate(cancel_state, NULL);
}

/* The connection */

static int credentials_read(struct credentials *who)
{
	int count = getgroups(0, NULL);

	numbers_clear(&who->groups);
	*who = (struct credentials){ .pid = getpid(), .uid = geteuid(), .gid = getegid() };
	if (count <= 0)
		return count;
	if (!(who->groups.items = calloc(count, sizeof(gid_t))) ||
	    (count = getgroups(count, who->groups.items)) < 0)
		return -1;
	who->groups.count = who->groups.capacity = count;
	return 0;
}

static bool credentials_are_current(const struct credentials *then)
{
	struct credentials now = { 0 };
	bool same = credentials_read(&now) == 0 && now.pid == then->pid && now.uid == then->uid &&
		    now.gid == then->gid && now.groups.count == then->groups.count;

	for (size_t i = 0; same && i < now.groups.count; i++)
		same = now.groups.items[i] == then->groups.items[i];
	numbers_clear(&now.groups);
	return same;
}

/* The host may have closed the descriptor, and opened something of its own under that number. */
static bool owns_descriptor(const struct client *client)
{
	struct stat status;

	return client->channel.fd >= 0 && fstat(client->channel.fd, &status) == 0 &&
	       status.st_dev == client->socket_device && status.st_ino == client->socket_inode;
}

/* Had a request been sent, the network could not tell whether it had been read. */
static bool has_ended(const struct channel *idle)
{
	return idle->tls && poll(&(struct pollfd){ .fd = idle->fd, .events = POLLIN }, 1, 0) != 0;
}

static void disconnect(struct client *client)
{
	if (!owns_descriptor(client))
		client->channel.fd = -1;
	channel_clear(&client->channel);
	numbers_clear(&client->connected_as.groups);
}

static void move_connection(struct client *to, struct client *from)
{
	to->channel = EXCHANGE(from->channel, (struct channel){ .fd = -1 });
	to->connected_as = TAKE(from->connected_as);
	to->socket_device = from->socket_device;
	to->socket_inode = from->socket_inode;
}

struct trust *client_trust(const struct client *client, enum party daemon, struct error *err)
{
	struct trust **kept_trust = &client->loaded->trusts[daemon];

	lock();

	struct trust *trust = *kept_trust ?
				      *kept_trust :
				      trust_for_calling(client->config, PARTY_USER, daemon, err);

	*kept_trust = trust;
	unlock();
	return trust;
}

static int dial_network(struct client *client, uint64_t deadline_us, struct error *err)
{
	struct trust *trust = client_trust(client, PARTY_CONTROLLER, err);

	if (!trust)
		return -1;

	struct dialling dialling = { dial_controller(client->config, client->controller, trust),
				     CONNECTION_CLOSED };

	if (!dialling.handshake)
		return error_code(err, ENOMEM);
	dial_all(&dialling, 1, deadline_us);
	client->channel.tls = dialling.connection.tls;
	if (dialling.connection.fd >= 0)
		return dialling.connection.fd;
	*err = dialling.err;
	if (err->code == SLURM_COMMUNICATIONS_CONNECTION_ERROR)
		error_recode(err, SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR);
	return dial_blame_controller(client->config, client->controller, err);
}

/* Returns a descriptor, and gives the channel the TLS session if there is one. */
static int dial(struct client *client, bool may_start, uint64_t deadline_us, struct error *err)
{
	const struct config *config = client->config;
	bool personal = config->source.home;

	if (personal && dial_is_forced(config, err) < 0)
		return -1;

	int fd = personal ? personal_connect(config, may_start, err) :
			    dial_controller_locally(config, client->controller, PARTY_USER, err);

	if (fd == DIAL_ELSEWHERE)
		return dial_network(client, deadline_us, err);
	if (fd >= 0)
		return fd;
	if (err->code == EAGAIN)
		return error_set(err, SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR,
				 "the controller on %s is not taking connections; try again later",
				 config->socket_path);
	if (!personal && (err->code == ECONNREFUSED || err->code == ENOENT))
		return error_set(
			err, SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR,
			"no controller of %s listens on %s; start spurctld on this machine",
			config->source.file, config->socket_path);
	if (personal && !may_start && err->code == ECONNREFUSED)
		return error_recode(err, SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR);
	return -1;
}

int client_connect(struct client *client, bool may_start, uint64_t deadline_us, struct error *err)
{
	struct stat status;

	disconnect(client);
	if (credentials_read(&client->connected_as) < 0)
		return error_errno(err, "cannot read this process's groups");

	AUTO_CLOSE int fd = dial(client, may_start, deadline_us, err);

	if (fd < 0)
		return -1;

	/* A host that has closed a standard stream must not print into the connection. */
	AUTO_CLOSE int safe_fd = fd > STDERR_FILENO ? TAKE_FD(fd) :
						      fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	if (safe_fd < 0 || fstat(safe_fd, &status) < 0)
		return error_errno(err, "cannot keep a connection");
	client->socket_device = status.st_dev;
	client->socket_inode = status.st_ino;
	client->channel.fd = TAKE_FD(safe_fd);
	return 0;
}

/* The configuration */

static void loaded_config_release(struct loaded_config *loaded)
{
	if (!loaded || --loaded->references > 0)
		return;
	config_free(loaded->config);
	ARRAY_FOREACH (trust, loaded->trusts)
		trust_release(*trust);
	ARRAY_FOREACH (value, loaded->variables)
		free(*value);
	free(loaded);
}
DEFINE_CLEANUP(loaded_config, loaded_config_release);

static struct loaded_config *loaded_config_read(const char *path, struct error *err)
{
	SCOPED(config_source) source = { 0 };
	AUTO(loaded_config) loaded = calloc(1, sizeof(*loaded));

	if (!loaded) {
		error_code(err, ENOMEM);
		return NULL;
	}
	loaded->references = 1;
	/* A copy that fails only has the next call load the configuration again. */
	for (size_t i = 0; i < ARRAY_SIZE(variable_names); i++)
		loaded->variables[i] = strdup(text_or(getenv(variable_names[i]), ""));
	if (config_locate(&source, path, err) < 0 ||
	    !(loaded->config = config_load(&source, CONFIG_CLIENT, err)))
		return NULL;
	return TAKE(loaded);
}

static bool loaded_config_is_current(const struct loaded_config *loaded)
{
	for (size_t i = 0; loaded && i < ARRAY_SIZE(variable_names); i++)
		if (!text_equal(loaded->variables[i], getenv(variable_names[i])))
			return false;
	return loaded != NULL;
}

static void forget_cluster(void)
{
	disconnect(&kept.idle);
	loaded_config_release(TAKE(kept.loaded));
}

static int borrow(struct client *client, bool with_connection, struct error *err)
{
	lock();
	if (!loaded_config_is_current(kept.loaded)) {
		forget_cluster();
		kept.loaded = loaded_config_read(kept.chosen_path, err);
	}
	if (kept.loaded) {
		kept.loaded->references++;
		client->loaded = kept.loaded;
		client->config = kept.loaded->config;
		client->controller = kept.loaded->leader;
		if (with_connection)
			move_connection(client, &kept.idle);
	}
	unlock();
	return client->config ? 0 : -1;
}

slurmdb_cluster_rec_t *working_cluster_rec;

int client_check_cluster(const struct client *client, const slurmdb_cluster_rec_t *cluster,
			 struct error *err)
{
	if (!cluster || text_equal(cluster->name, client->config->cluster_name))
		return 0;
	return error_set(err, ESLURM_NOT_SUPPORTED, "Spur reaches only %s, and not %.100s",
			 client->config->cluster_name,
			 text_or(cluster->name, "a cluster with no name"));
}

int client_open(struct client *client, struct error *err)
{
	if (borrow(client, true, err) < 0 ||
	    client_check_cluster(client, working_cluster_rec, err) < 0)
		return -1;
	if (!owns_descriptor(client) || !credentials_are_current(&client->connected_as) ||
	    has_ended(&client->channel))
		disconnect(client);
	return 0;
}

int client_open_config(struct client *client, struct error *err)
{
	return borrow(client, false, err);
}

void client_clear(struct client *client)
{
	int saved = errno;
	struct channel *channel = &client->channel;

	if (channel->fd >= 0 && !client->is_pinned && channel->consumed == channel->input.size) {
		if (channel->input.capacity > LARGEST_IDLE_BUFFER) {
			buffer_clear(&channel->input);
			channel->consumed = 0;
		}
		lock();
		if (kept.loaded == client->loaded && kept.idle.channel.fd < 0) {
			kept.loaded->leader = client->controller;
			move_connection(&kept.idle, client);
		}
		unlock();
	}
	disconnect(client);
	loaded_config_release(client->loaded);
	*client = CLIENT_CLOSED;
	errno = saved;
}

char *client_cluster_name(struct error *err)
{
	SCOPED(client) client = CLIENT_CLOSED;

	if (borrow(&client, false, err) < 0)
		return NULL;

	char *name = strdup(client.config->cluster_name);

	if (!name)
		error_code(err, ENOMEM);
	return name;
}

/* The process */

slurm_conf_t slurm_conf;

static slurm_conf_t outline_of(const struct config *config)
{
	return (slurm_conf_t){
		.authtype = config->network.auth_type,
		.cluster_name = config->cluster_name,
		.control_addr = config->controller_addresses.items,
		.control_cnt = config->controller_hosts.count,
		.control_machine = config->controller_hosts.items,
		.msg_timeout = config->message_timeout_s,
		.plugindir = config->plugin_dir,
		.slurm_conf = config->source.file,
		.slurm_user_id = config->slurm_user,
		.slurmctld_port = config->controller_port,
		.slurmctld_port_count = 1,
		.slurmd_user_id = config->slurmd_user,
	};
}

/* Needs the lock. It takes over a reference, or NULL. */
static void show_config(struct loaded_config *loaded)
{
	slurm_conf = loaded ? outline_of(loaded->config) : (slurm_conf_t){ 0 };
	loaded_config_release(EXCHANGE(kept.shown, loaded));
}

void slurm_init(const char *conf_path)
{
	struct error reported_by_next_call;

	lock();
	forget_cluster();
	free(kept.chosen_path);
	kept.chosen_path = conf_path ? strdup(conf_path) : NULL;
	if ((kept.loaded = loaded_config_read(kept.chosen_path, &reported_by_next_call)))
		kept.loaded->references++;
	show_config(kept.loaded);
	unlock();
}

void slurm_fini(void)
{
	lock();
	forget_cluster();
	free(TAKE(kept.chosen_path));
	show_config(NULL);
	unlock();
}

/* By now a host that uses OpenSSL itself may have shut it down, so nothing of TLS is freed. */
__attribute__((destructor)) static void unload(void)
{
	lock();

	bool has_tls = kept.loaded &&
		       (kept.loaded->trusts[PARTY_CONTROLLER] || kept.loaded->trusts[PARTY_NODE]);

	unlock();
	if (!has_tls)
		slurm_fini();
}

long slurm_api_version(void)
{
	return SLURM_VERSION_NUMBER;
}

/* A child that goes on to drop its privileges must not hold a connection that has them. */
static void unlock_in_child(void)
{
	int saved = errno;

	disconnect(&kept.idle);
	unlock();
	errno = saved;
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(lock, unlock, unlock_in_child);
}
