#include "certificate.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <string.h>

int fault_from_openssl(struct spur_fault *fault, const char *what)
{
	const char *reason = ERR_reason_error_string(ERR_peek_error());

	snprintf(fault->text, sizeof(fault->text), "%s%s%s", what, reason ? ": " : "",
		 reason ? reason : "");
	ERR_clear_error();
	return -1;
}

/* A certificate is trusted by a pin or by a credential, so it needs no real name and no end. */
static bool fill_and_sign(X509 *certificate, EVP_PKEY *key)
{
	X509_NAME *name = X509_get_subject_name(certificate);

	return X509_set_version(certificate, X509_VERSION_3) &&
	       ASN1_INTEGER_set(X509_get_serialNumber(certificate), time(NULL)) &&
	       X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"spur",
					  -1, -1, 0) &&
	       X509_set_issuer_name(certificate, name) &&
	       X509_gmtime_adj(X509_getm_notBefore(certificate), 0) &&
	       ASN1_TIME_set_string_X509(X509_getm_notAfter(certificate), "99991231235959Z") &&
	       X509_set_pubkey(certificate, key) && X509_sign(certificate, key, EVP_sha256());
}

/* Empties the memory into a string. */
static char *take_text(BIO *memory)
{
	char *data;
	long size = BIO_get_mem_data(memory, &data);
	char *text = strndup(data, size);

	(void)BIO_reset(memory);
	return text;
}

int certificate_make(void *state, char **certificate, char **key, struct spur_fault *fault)
{
	EVP_PKEY *new_key = EVP_EC_gen("P-256");
	X509 *new_certificate = X509_new();
	BIO *memory = BIO_new(BIO_s_mem());

	*certificate = *key = NULL;
	if (new_key && new_certificate && memory && fill_and_sign(new_certificate, new_key) &&
	    PEM_write_bio_X509(memory, new_certificate) && (*certificate = take_text(memory)) &&
	    PEM_write_bio_PrivateKey(memory, new_key, NULL, NULL, 0, NULL, NULL))
		*key = take_text(memory);
	BIO_free(memory);
	X509_free(new_certificate);
	EVP_PKEY_free(new_key);
	if (*key)
		return 0;
	free(*certificate);
	*certificate = NULL;
	return fault_from_openssl(fault, "cannot make a certificate");
}

/* In place of OpenSSL's own, which would ask on the terminal. */
static int no_password(char *room, int size, int writing, void *context)
{
	return -1;
}

STACK_OF(X509) * certificates_read(const char *text)
{
	BIO *memory = BIO_new_mem_buf(text, -1);
	STACK_OF(X509) *all = sk_X509_new_null();
	X509 *next;

	while (memory && all && (next = PEM_read_bio_X509(memory, NULL, no_password, NULL)))
		if (!sk_X509_push(all, next))
			X509_free(next);
	BIO_free(memory);
	/* The end of the text counts as an error. */
	ERR_clear_error();
	if (sk_X509_num(all) > 0)
		return all;
	sk_X509_free(all);
	return NULL;
}

EVP_PKEY *key_read(const char *text)
{
	BIO *memory = BIO_new_mem_buf(text, -1);
	EVP_PKEY *key = memory ? PEM_read_bio_PrivateKey(memory, NULL, no_password, NULL) : NULL;

	BIO_free(memory);
	return key;
}
