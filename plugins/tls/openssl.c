/* tls/openssl: TLS 1.3, with no resumption and no certificate authorities. */
#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "certificate.h"

struct spur_tls_context {
	SSL_CTX *ssl;
	BIO_METHOD *socket_method;
	STACK_OF(X509) * certificates; /* a server's own, or those that a client has pinned */
	bool serves;
};

struct spur_tls_session {
	SSL *ssl;
	const struct spur_tls_context *context;
	int fd; /* of the call that is under way */
};

/* The socket. OpenSSL's own method calls write(2), which raises SIGPIPE. */

static int socket_write(BIO *bio, const char *data, int size)
{
	const struct spur_tls_session *session = BIO_get_data(bio);
	ssize_t sent = send(session->fd, data, size, MSG_NOSIGNAL);

	BIO_clear_retry_flags(bio);
	if (sent < 0 && errno == EAGAIN)
		BIO_set_retry_write(bio);
	return (int)sent;
}

static int socket_read(BIO *bio, char *room, int size)
{
	const struct spur_tls_session *session = BIO_get_data(bio);
	ssize_t got = recv(session->fd, room, size, 0);

	BIO_clear_retry_flags(bio);
	if (got < 0 && errno == EAGAIN)
		BIO_set_retry_read(bio);
	return (int)got;
}

static long socket_control(BIO *bio, int command, long number, void *pointer)
{
	return command == BIO_CTRL_FLUSH;
}

/* Contexts */

static void context_free(struct spur_tls_context *context)
{
	if (!context)
		return;
	SSL_CTX_free(context->ssl);
	BIO_meth_free(context->socket_method);
	sk_X509_pop_free(context->certificates, X509_free);
	free(context);
}

static bool configure(struct spur_tls_context *context)
{
	SSL_CTX *ssl = context->ssl = SSL_CTX_new(TLS_method());
	BIO_METHOD *method = context->socket_method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "socket");

	if (!ssl || !method)
		return false;
	/* A peer that streams key updates must not be able to keep a read from returning. */
	SSL_CTX_clear_mode(ssl, SSL_MODE_AUTO_RETRY);
	SSL_CTX_set_mode(ssl, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
				      SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
	SSL_CTX_set_session_cache_mode(ssl, SSL_SESS_CACHE_OFF);
	return SSL_CTX_set_min_proto_version(ssl, TLS1_3_VERSION) &&
	       SSL_CTX_set_num_tickets(ssl, 0) && BIO_meth_set_write(method, socket_write) &&
	       BIO_meth_set_read(method, socket_read) && BIO_meth_set_ctrl(method, socket_control);
}

static bool use_key(struct spur_tls_context *context, const char *text)
{
	EVP_PKEY *key = key_read(text);
	bool fits = key &&
		    SSL_CTX_use_cert_and_key(context->ssl, sk_X509_value(context->certificates, 0),
					     key, NULL, true);

	EVP_PKEY_free(key);
	return fits;
}

/* Takes the place of the search for an authority. The handshake proves who has the key. */
static int check_pin(X509_STORE_CTX *store, void *argument)
{
	const struct spur_tls_context *context = argument;
	const X509 *offered = X509_STORE_CTX_get0_cert(store);

	for (int i = 0; i < sk_X509_num(context->certificates); i++)
		if (X509_cmp(offered, sk_X509_value(context->certificates, i)) == 0)
			return true;
	X509_STORE_CTX_set_error(store, X509_V_ERR_CERT_UNTRUSTED);
	return !context->certificates;
}

static int fill_context(struct spur_tls_context *context, const char *certificates, const char *key,
			struct spur_fault *fault)
{
	if (!context || !configure(context))
		return fault_from_openssl(fault, "cannot set up TLS");
	if (certificates && !(context->certificates = certificates_read(certificates)))
		return fault_from_openssl(fault, "it holds no certificate in PEM form");
	if (key && !use_key(context, key))
		return fault_from_openssl(fault, "cannot use the certificate's key");
	context->serves = key;
	SSL_CTX_set_verify(context->ssl, key ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, NULL);
	SSL_CTX_set_cert_verify_callback(context->ssl, check_pin, context);
	return 0;
}

static struct spur_tls_context *context_new(void *state, const char *certificates, const char *key,
					    struct spur_fault *fault)
{
	struct spur_tls_context *context = calloc(1, sizeof(*context));

	if (fill_context(context, certificates, key, fault) == 0)
		return context;
	context_free(context);
	return NULL;
}

/* Sessions */

static void session_free(struct spur_tls_session *session)
{
	if (session)
		SSL_free(session->ssl);
	free(session);
}

static struct spur_tls_session *session_new(struct spur_tls_context *context)
{
	struct spur_tls_session *session = calloc(1, sizeof(*session));
	BIO *bio = NULL;

	if (!session || !(session->ssl = SSL_new(context->ssl)) ||
	    !(bio = BIO_new(context->socket_method))) {
		session_free(session);
		return NULL;
	}
	session->context = context;
	BIO_set_data(bio, session);
	SSL_set_bio(session->ssl, bio, bio);
	(context->serves ? SSL_set_accept_state : SSL_set_connect_state)(session->ssl);
	return session;
}

/* SSL_get_error takes any error that the thread has on record for the call's own. */
static SSL *begin_call(struct spur_tls_session *session, int fd)
{
	session->fd = fd;
	ERR_clear_error();
	return session->ssl;
}

static int export_binding(SSL *ssl, uint8_t *binding, struct spur_fault *fault)
{
	static const char label[] = "EXPORTER-Channel-Binding";

	if (SSL_export_keying_material(ssl, binding, SPUR_TLS_BINDING_SIZE, label, strlen(label),
				       NULL, 0, false) <= 0)
		return fault_from_openssl(fault, "cannot bind to the connection");
	return 0;
}

static int handshake(struct spur_tls_session *session, int fd,
		     uint8_t binding[SPUR_TLS_BINDING_SIZE], struct spur_fault *fault)
{
	SSL *ssl = begin_call(session, fd);

	switch (SSL_get_error(ssl, SSL_do_handshake(ssl))) {
	case SSL_ERROR_NONE:
		return export_binding(ssl, binding, fault);
	case SSL_ERROR_WANT_READ:
		return POLLIN;
	case SSL_ERROR_WANT_WRITE:
		return POLLOUT;
	case SSL_ERROR_SSL:
		if (ERR_GET_REASON(ERR_peek_error()) != SSL_R_CERTIFICATE_VERIFY_FAILED)
			return fault_from_openssl(fault, "the TLS handshake failed");
		ERR_clear_error();
		return fault_from_openssl(fault, "its certificate is not the pinned one");
	default:
		return -1;
	}
}

/* The result of a read or a write, as the system call would give it. */
static ssize_t as_system_call(SSL *ssl, int succeeded, size_t count)
{
	int error = SSL_get_error(ssl, succeeded);

	if (error == SSL_ERROR_NONE)
		return (ssize_t)count;
	ERR_clear_error();
	errno = error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE ? EAGAIN : EPIPE;
	return -1;
}

static ssize_t send_some(struct spur_tls_session *session, int fd, const void *data, size_t size)
{
	size_t count = 0;
	int succeeded = SSL_write_ex(begin_call(session, fd), data, size, &count);

	return as_system_call(session->ssl, succeeded, count);
}

static ssize_t receive_some(struct spur_tls_session *session, int fd, void *room, size_t size)
{
	size_t count = 0;
	int succeeded = SSL_read_ex(begin_call(session, fd), room, size, &count);

	return as_system_call(session->ssl, succeeded, count);
}

/* A program may call the library from an exit handler, which OpenSSL's own could precede. */
static int start(void **state)
{
	return OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT, NULL) ? 0 : ENOMEM;
}

static const struct spur_tls_ops ops = {
	.size = sizeof(ops),
	.make_certificate = certificate_make,
	.context_new = context_new,
	.context_free = context_free,
	.session_new = session_new,
	.session_free = session_free,
	.handshake = handshake,
	.send = send_some,
	.receive = receive_some,
};

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "tls",
	.name = "openssl",
	.ops = &ops,
	.start = start,
};
