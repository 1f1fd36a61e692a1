/*
 * The site's job_submit plugins, which see a new job or an update before the controller judges it.
 * They may change it, and a refusal carries the plugin's own sentence.
 */
#pragma once
#include "controller/requests/request.h"
#include "rpc/job_messages.h"

static inline bool cluster_screens(const struct cluster *cluster)
{
	return cluster->plugins.job_submit.count > 0;
}

/* Appends a line for each thing that the plugins tell the user. */
int screen_submission(const struct cluster *cluster, const struct request *request,
		      struct submission *submission, struct buffer *advice, struct error *err);

int screen_changes(const struct cluster *cluster, const struct request *request,
		   const struct job *job, struct job_changes *changes, struct error *err);
