#include "agent/owner.h"

#include "base/text.h"
#include "base/times.h"

enum { OWNER_CACHE_S = 10 };

/* A user with no entry in the database still runs jobs. */
static int look_up(struct user *user, struct numbers *groups, const struct job_needs *needs,
		   struct error *err)
{
	if (user_by_id(user, needs->user_id, err) < 0) {
		if (err->code != ESLURM_USER_ID_UNKNOWN)
			return -1;
		*user = (struct user){ .uid = needs->user_id,
				       .name = MUST(text_format("%u", needs->user_id)) };
	} else if (geteuid() == 0 && user_groups(user, groups, err) < 0) {
		return -1;
	}
	must_succeed(numbers_add(groups, needs->group_id));
	numbers_sort_unique(groups);
	return 0;
}

/* A supervisor's next job is most often the same user's. */
static const struct owner *find_cached(const struct job_needs *needs, struct error *err)
{
	static struct owner last;
	static struct numbers groups;
	static uint64_t expiry_us;
	uint64_t now_us = clock_monotonic_us();

	if (now_us < expiry_us && last.credentials.uid == needs->user_id &&
	    last.credentials.gid == needs->group_id)
		return &last;
	user_clear(&last.user);
	numbers_clear(&groups);
	last = (struct owner){ .credentials = { needs->user_id, needs->group_id, &groups } };
	expiry_us = 0;
	if (look_up(&last.user, &groups, needs, err) < 0)
		return NULL;
	expiry_us = now_us + OWNER_CACHE_S * UINT64_C(1000000);
	return &last;
}

const struct owner *owner_find(const struct site *site, const struct job_needs *needs,
			       struct error *err)
{
	uid_t own = geteuid();

	if (own == 0 || own == needs->user_id)
		return find_cached(needs, err);
	error_set(err, EPERM, "the agent of %s runs as user %u, so it cannot run a job of user %u",
		  site->node->name, own, needs->user_id);
	return NULL;
}

struct pattern_values owner_pattern_values(const struct owner *owner, const struct site *site,
					   const struct job *job)
{
	struct pattern_values values = file_pattern_values_of(job);

	values.user_name = owner->user.name;
	values.node_name = site->node->name;
	return values;
}

void owner_fill_source(const struct owner *owner, const struct site *site,
		       struct job_env_source *source)
{
	source->node = site->node;
	source->user_name = owner->user.name;
	source->cluster_name = site->config->cluster_name;
	source->config_file = site->config->source.file;
	source->personal_home = site->config->source.home;
}
