/* Whether the cluster takes a job with these needs, when it is submitted or changed. */
#pragma once
#include "controller/jobs.h"
#include "controller/requests/request.h"

struct admission {
	struct line *line; /* a reference, for the caller to give to a job or release */
	uint32_t node_estimate;
	char warning[400]; /* empty if there is none */
};

/*
 * Fills in the defaults that `needs` lacks, and checks them for a job that is like `job` in all
 * else. A failure leaves no reference.
 */
int admit(struct admission *admission, struct cluster *cluster, const struct request *request,
	  struct job_needs *needs, const struct job *job, struct error *err);

/* Unsets each empty string of a record, so that "" and NULL make one line. */
void drop_empty_strings(const struct record_type *type, void *record);

/* Unsets the details that only the controller may set, but for the array's throttle. */
void drop_derived_details(struct job_details *details);

int check_nice(const struct request *request, uint32_t nice, struct error *err);

/* entitlement.c: the steps of `admit` that accounting decides. */

/* Fills in the account and the QOS, once the partition is known. */
void entitlement_fill(const struct cluster *cluster, struct job_needs *needs);
int entitlement_check(const struct cluster *cluster, const struct request *request,
		      const struct demand *demand, struct error *err);
/* `job` is as it was before. Under `warns`, one that could never start gets a warning. */
int entitlement_check_limits(struct admission *admission, const struct cluster *cluster,
			     const struct job *job, bool warns, struct error *err);
