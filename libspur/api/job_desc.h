/* A job_desc_msg_t in the model's terms. */
#pragma once
#include "model/job_spec.h"

/* Its strings are borrowed from the description, so it is never cleared. */
struct job_spec {
	struct job_needs needs;
	struct job_details details;
};

/* Copies the members that have namesakes, and refuses those that Spur cannot honour. */
int job_desc_convert(const job_desc_msg_t *desc, struct job_spec *spec, struct error *err);

/* Checks a spank_job_env, and makes a list that borrows it. */
int spank_env_borrow(struct strings *list, char **variables, uint32_t count, struct error *err);
