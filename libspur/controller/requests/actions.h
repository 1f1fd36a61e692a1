/* One verb of msg_act_on_jobs, applied to one record. */
#pragma once
#include "controller/jobs.h"
#include "controller/requests/request.h"
#include "rpc/job_messages.h"

struct act {
	struct cluster *cluster;
	const struct request *request;
	const struct job_action *action;
	struct job *job;
	const struct indexes *tasks; /* those of a group that are meant, or NULL for all */
};

/* The record for exactly the tasks that are meant. Call it once all else has been checked. */
struct job *act_carve(const struct act *act);

/* update.c */
int update_prepare(struct job_changes *changes, struct error *err);
int update_apply(const struct act *act, struct error *err);
