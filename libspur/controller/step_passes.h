/* The passes with which clients go to a job's nodes. */
#pragma once
#include "controller/jobs.h"
#include "rpc/step_messages.h"

struct pass_terms {
	enum permit_purpose purpose;
	uid_t holder;
	const struct job *job;
	const struct step *step; /* NULL for the job as a whole, or to inspect its script */
};

/* Fills an unset pass. */
void pass_issue(const struct cluster *cluster, const struct pass_terms *terms, struct pass *pass);
