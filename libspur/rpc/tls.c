#include "rpc/tls.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "rpc/fork_guard.h"

enum { LARGEST_FILE = 1 << 20 };

struct tls_context {
	atomic_uint references;
	struct plugin *plugin;
	const struct spur_tls_ops *ops;
	spur_tls_context_t *handle;
};

struct tls {
	struct tls_context *context;
	spur_tls_session_t *session;
};

/* A certificate and its key, as PEM text. */
struct pem {
	char *certificate, *key;
};

static void pem_clear(struct pem *pem)
{
	free(pem->certificate);
	free(pem->key);
}

/* Files */

int secret_read(const char *path, struct buffer *secret, struct error *err)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0 || file_read_all(fd, LARGEST_FILE, secret) < 0)
		return error_errno(err, "cannot read the key %s", path);
	if (status.st_mode & (S_IROTH | S_IWOTH))
		return error_set(err, EACCES,
				 "the key %s is open to every user: run chmod 600 on it", path);
	return 0;
}

/* `key_file` may be NULL. */
static int pem_read(struct pem *pem, const char *certificate_file, const char *key_file,
		    struct error *err)
{
	SCOPED(buffer) certificate = { 0 };
	SCOPED(buffer) key = { 0 };

	if (file_read(certificate_file, LARGEST_FILE, &certificate) < 0)
		return error_errno(err, "cannot read the certificate %s", certificate_file);
	if (key_file && secret_read(key_file, &key, err) < 0)
		return -1;
	if (!(pem->certificate = strdup(buffer_text(&certificate))) ||
	    (key_file && !(pem->key = strdup(buffer_text(&key)))))
		return error_code(err, ENOMEM);
	return 0;
}

/* The file appears whole or not at all. */
static int save(const char *path, const char *text, mode_t mode, struct error *err)
{
	AUTO_FREE char *draft = text_format("%s.XXXXXX", path);
	AUTO_CLOSE int fd = draft ? mkostemp(draft, O_CLOEXEC) : -1;

	if (fd >= 0 && file_write_all(fd, (struct span){ text, strlen(text) }) == 0 &&
	    fchmod(fd, mode) == 0 && fsync(fd) == 0 && rename(draft, path) == 0)
		return 0;
	error_errno(err, "cannot write %s", path);
	if (fd >= 0)
		unlink(draft);
	return -1;
}

/* Contexts */

void tls_context_release(struct tls_context *context)
{
	if (!context || --context->references > 0)
		return;

	GUARD_AGAINST_FORK();

	if (context->handle)
		context->ops->context_free(context->handle);
	plugin_unload(context->plugin);
	free(context);
}

static struct tls_context *load(const struct config *config, struct error *err)
{
	GUARD_AGAINST_FORK();
	AUTO(plugin) plugin = plugin_load(config->plugin_dir, config->network.tls_type, err);
	struct tls_context *context = plugin ? calloc(1, sizeof(*context)) : NULL;

	if (plugin && !context)
		error_code(err, ENOMEM);
	if (!context)
		return NULL;
	context->references = 1;
	context->ops = plugin->ops;
	context->plugin = TAKE(plugin);
	return context;
}

static int pem_make(struct pem *pem, const struct tls_context *context, struct error *err)
{
	GUARD_AGAINST_FORK();
	struct spur_fault fault = { "" };

	if (context->ops->make_certificate(context->plugin->state, &pem->certificate, &pem->key,
					   &fault) < 0)
		return error_set(err, ESLURM_PLUGIN_INIT_FAILED, "%s", fault.text);
	return 0;
}

static int use(struct tls_context *context, const struct pem *pem, const char *file,
	       struct error *err)
{
	GUARD_AGAINST_FORK();
	struct spur_fault fault = { "" };

	context->handle = context->ops->context_new(context->plugin->state, pem->certificate,
						    pem->key, &fault);
	if (context->handle)
		return 0;
	error_set(err, ESLURM_PLUGIN_INIT_FAILED, "%s", fault.text);
	return file ? error_wrap(err, "%s", file) : -1;
}

static int pem_obtain(struct pem *pem, const struct tls_context *context,
		      const struct certificate_files *files, bool may_create, struct error *err)
{
	if (!files->certificate)
		return pem_make(pem, context, err);
	if (!may_create || access(files->certificate, F_OK) == 0)
		return pem_read(pem, files->certificate, files->key, err);
	if (pem_make(pem, context, err) < 0 || save(files->key, pem->key, 0600, err) < 0)
		return -1;
	return save(files->certificate, pem->certificate, 0644, err);
}

struct tls_context *tls_context_for_server(const struct config *config,
					   const struct certificate_files *files, bool may_create,
					   struct error *err)
{
	AUTO(tls_context) context = load(config, err);
	SCOPED(pem) pem = { 0 };

	if (!context || pem_obtain(&pem, context, files, may_create, err) < 0 ||
	    use(context, &pem, files->certificate, err) < 0)
		return NULL;
	return TAKE(context);
}

struct tls_context *tls_context_for_client(const struct config *config, const char *pinned_file,
					   struct error *err)
{
	AUTO(tls_context) context = load(config, err);
	SCOPED(pem) pem = { 0 };

	if (!context || (pinned_file && pem_read(&pem, pinned_file, NULL, err) < 0) ||
	    use(context, &pem, pinned_file, err) < 0)
		return NULL;
	return TAKE(context);
}

/* Sessions */

struct tls *tls_new(struct tls_context *context)
{
	GUARD_AGAINST_FORK();
	AUTO_FREE struct tls *tls = malloc(sizeof(*tls));

	if (!tls || !(tls->session = context->ops->session_new(context->handle)))
		return NULL;
	context->references++;
	tls->context = context;
	return TAKE(tls);
}

static void end_session(struct tls *tls)
{
	GUARD_AGAINST_FORK();

	tls->context->ops->session_free(tls->session);
}

void tls_free(struct tls *tls)
{
	if (!tls)
		return;
	end_session(tls);
	tls_context_release(tls->context);
	free(tls);
}

int tls_handshake(struct tls *tls, int fd, uint8_t binding[SPUR_TLS_BINDING_SIZE],
		  struct error *err)
{
	GUARD_AGAINST_FORK();
	struct spur_fault fault = { "" };
	int events = tls->context->ops->handshake(tls->session, fd, binding, &fault);

	if (events >= 0)
		return events;
	return *fault.text ? error_set(err, SLURM_PROTOCOL_AUTHENTICATION_ERROR, "%s", fault.text) :
			     error_code(err, EPIPE);
}

ssize_t tls_send(struct tls *tls, int fd, const void *data, size_t size)
{
	if (!tls)
		return send(fd, data, size, MSG_NOSIGNAL);

	GUARD_AGAINST_FORK();

	return tls->context->ops->send(tls->session, fd, data, size);
}

ssize_t tls_receive(struct tls *tls, int fd, void *room, size_t size)
{
	if (!tls)
		return recv(fd, room, size, 0);

	GUARD_AGAINST_FORK();

	return tls->context->ops->receive(tls->session, fd, room, size);
}
