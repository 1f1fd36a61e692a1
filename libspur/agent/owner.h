/* The user whose job a node runs. */
#pragma once
#include "agent/spawn.h"
#include "agent/supervisor.h"
#include "base/users.h"
#include "model/file_pattern.h"
#include "model/job_env.h"

struct owner {
	struct user user;
	struct credentials credentials;
};

/* Borrowed until the next call. Fails if this agent cannot become that user. */
const struct owner *owner_find(const struct site *site, const struct job_needs *needs,
			       struct error *err);

/* What a file name pattern stands for in the owner's batch script on this node. */
struct pattern_values owner_pattern_values(const struct owner *owner, const struct site *site,
					   const struct job *job);

/* Completes a source that has the job's own members. */
void owner_fill_source(const struct owner *owner, const struct site *site,
		       struct job_env_source *source);
