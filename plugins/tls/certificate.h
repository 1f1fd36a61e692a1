/* Certificates and keys, to and from PEM text. */
#pragma once
#include <openssl/x509.h>
#include <slurm/spur_plugin.h>

/* Words the thread's first OpenSSL error as "WHAT: reason", and forgets them all. Returns -1. */
int fault_from_openssl(struct spur_fault *fault, const char *what);

int certificate_make(void *state, char **certificate, char **key, struct spur_fault *fault);

/* The caller owns each result. NULL if the text holds none. */
STACK_OF(X509) * certificates_read(const char *text);
EVP_PKEY *key_read(const char *text);
