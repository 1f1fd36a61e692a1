/* TLS, through its plugin. Any thread may use a context; a session is for one at a time. */
#pragma once
#include "config/config.h"
#include "plugin/loader.h"

struct tls_context;

/*
 * A daemon's context. With no files, its certificate is new and lives in memory. With
 * `may_create`, files that do not exist yet are made.
 */
struct tls_context *tls_context_for_server(const struct config *config,
					   const struct certificate_files *files, bool may_create,
					   struct error *err);

/* A caller's, which accepts only the certificates in that file or, given NULL, any. */
struct tls_context *tls_context_for_client(const struct config *config, const char *pinned_file,
					   struct error *err);

/* It lasts until its sessions have gone too. */
void tls_context_release(struct tls_context *context);
DEFINE_CLEANUP(tls_context, tls_context_release);

struct tls;

/* NULL if out of memory. */
struct tls *tls_new(struct tls_context *context);
void tls_free(struct tls *tls);

/* Returns what to poll for, 0 once `binding` is filled, or -1: EPIPE if the peer hung up. */
int tls_handshake(struct tls *tls, int fd, uint8_t binding[SPUR_TLS_BINDING_SIZE],
		  struct error *err);

/*
 * send(2) and recv(2), inside TLS unless `tls` is NULL. After EAGAIN, send the same bytes again,
 * with or without more behind them. Always receive into at least tls_least_room() bytes.
 */
ssize_t tls_send(struct tls *tls, int fd, const void *data, size_t size);
ssize_t tls_receive(struct tls *tls, int fd, void *room, size_t size);

/* With less, the rest of a record would wait where poll(2) does not see it. */
static inline size_t tls_least_room(const struct tls *tls)
{
	return tls ? SPUR_TLS_RECORD_SIZE : 1;
}

/* Reads a key into an empty buffer, and refuses one that every user may read or write. */
int secret_read(const char *path, struct buffer *secret, struct error *err);
