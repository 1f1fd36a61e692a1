/*
 * Amounts of trackable resources (TRES), under the names that accounting gives them: "cpu", "mem"
 * (in MiB), "node", "billing", "gres/gpu", "gres/gpu:a100" and "license/matlab".
 */
#pragma once
#include "model/tres.h"

struct amount_of {
	char *tres;
	uint64_t count;
};
DECLARE_RECORD(amount_of);

/* In the order of tres_name_compare. */
struct amounts {
	VEC(struct amount_of) all;
};
DECLARE_RECORD(amounts);

/* The TRES that every cluster tracks, in the order of their ids, which begin at 1. */
enum { FIXED_TRES_COUNT = 8 };
extern const char *const fixed_tres[FIXED_TRES_COUNT];

/* Those first, and then the others by name. */
int tres_name_compare(const char *a, const char *b);
bool tres_name_is_valid(const char *tres);
bool tres_is_megabytes(const char *tres);

/* `amounts` may be NULL. */
uint64_t amounts_count(const struct amounts *amounts, const char *tres);

/* Each adds to what is there, and returns 0, or -1 if out of memory. A count of 0 adds no item. */
int amounts_add(struct amounts *amounts, const char *tres, uint64_t count);
/* Under "gres/NAME" and, unless the type is NULL, under "gres/NAME:TYPE" too. */
int amounts_add_gres(struct amounts *amounts, const char *name, const char *type, uint64_t count);
int amounts_add_licenses(struct amounts *amounts, const char *licenses);
/* All but billing, of a job that is expected to take that many nodes. */
int amounts_add_requested(struct amounts *amounts, const struct job_needs *needs, uint32_t nodes);

/* Appends "cpu=4,mem=3G,node=1,billing=4,gres/gpu=2". */
void amounts_put(struct buffer *out, const struct amounts *amounts);

/* Whether the text is a TRESBillingWeights. Failure is EINVAL. */
int billing_check_weights(const char *weights, struct error *err);

/*
 * The one number that a partition's weights make of these amounts: the CPUs, if it has none.
 * `flags` may have PRIORITY_FLAGS_MAX_TRES or PRIORITY_FLAGS_MAX_TRES_GRES.
 */
double billing_of(const struct amounts *amounts, const char *weights, uint16_t flags);
