#include "controller/history/amendments.h"

#include "controller/history/archive.h"
#include "controller/jobs.h"
#include "rpc/history_messages.h"

enum { MOST_TEXT = 64 << 10 };

struct amending {
	struct cluster *cluster;
	const struct request *request;
	struct snapshot *snapshot;
	bool applies; /* the first pass only checks */
};

static int check_caller(const struct request *request, const struct amendment *amendment,
			uint32_t owner, struct error *err)
{
	if (!request_may_touch(request, owner))
		return error_set(err, ESLURM_ACCESS_DENIED, "job %u is another user's",
				 amendment->job_id);
	if (request->role == ROLE_USER && (amendment->admin_comment || amendment->wckey))
		return error_set(err, ESLURM_ACCESS_DENIED,
				 "only an operator may change an admin comment or a wckey");
	return 0;
}

/* Job details and terms have these four in common. The copy borrows from both. */
#define AMENDED(record, amendment)                                                                 \
	({                                                                                         \
		__typeof__(*(record)) amended = *(record);                                         \
		amended.comment = (amendment)->comment ?: amended.comment;                         \
		amended.admin_comment = (amendment)->admin_comment ?: amended.admin_comment;       \
		amended.extra = (amendment)->extra ?: amended.extra;                               \
		amended.wckey = (amendment)->wckey ?: amended.wckey;                               \
		amended;                                                                           \
	})

static int amend_job(const struct amending *amending, const struct amendment *amendment,
		     struct job *job, struct error *err)
{
	struct cluster *cluster = amending->cluster;
	struct job_details details = AMENDED((struct job_details *)job->details, amendment);

	if (check_caller(amending->request, amendment, job->needs->user_id, err) < 0)
		return -1;
	if (amendment->derived_status != NO_VAL && !job->run)
		return error_set(err, EINVAL, "job %u has not run, so it has no exit code",
				 job->id);
	if (!amending->applies)
		return 0;
	if (amendment->derived_status != NO_VAL)
		job->run->derived_status = amendment->derived_status;
	job_set_details(cluster, job, details_share(cluster, &details));
	job_changed(cluster, job);
	if (job->phase == PHASE_ENDED)
		archive_amend_job(cluster, job);
	return 0;
}

static int amend_stored(const struct amending *amending, const struct amendment *amendment,
			const struct spur_stored_run *stored, struct error *err)
{
	SCOPED(past_run) run = past_run_unset();
	SCOPED(terms) terms = terms_unset();

	if (check_caller(amending->request, amendment, stored->user_id, err) < 0 ||
	    record_decode(&past_run_record, &run,
			  (struct span){ stored->own.data, stored->own.size }, err) < 0 ||
	    record_decode(&terms_record, &terms,
			  (struct span){ stored->shared.data, stored->shared.size }, err) < 0)
		return -1;

	struct terms changed = AMENDED(&terms, amendment);

	if (amendment->derived_status != NO_VAL)
		run.derived_status = amendment->derived_status;
	if (amending->applies)
		archive_amend_run(amending->cluster, stored, &run, &changed);
	return 0;
}

static bool is_named(const struct spur_stored_run *run, const struct amendment *amendment)
{
	return run->job_id == amendment->job_id && run->key.arrival == amendment->arrival &&
	       run->key.restart_count == amendment->restart_count;
}

static int find_and_amend(const struct amending *amending, const struct amendment *amendment,
			  struct error *err)
{
	const struct plugin *plugin = amending->cluster->plugins.accounting;
	const struct spur_accounting_ops *ops = plugin->ops;
	spur_cursor_t *cursor = (spur_cursor_t *)amending->snapshot;
	struct spur_run_search wanted = { &amendment->job_id, 1, .submitted_until = FOREVER };
	void *search = ops->open_search(plugin->state, cursor, &wanted);
	struct spur_stored_run run;
	int found = search ? 1 : -1;

	while (found > 0 && (found = ops->next_run(search, cursor, &run)) > 0 &&
	       !is_named(&run, amendment))
		continue;
	found = archive_check(amending->snapshot, found, err);
	if (found == 0)
		found = error_set(err, ESLURM_INVALID_JOB_ID, "history has no such run of job %u",
				  amendment->job_id);
	else if (found > 0)
		found = amend_stored(amending, amendment, &run, err);
	if (search)
		ops->close_search(search);
	return found;
}

static int amend_all(const struct amending *amending, struct error *err)
{
	VEC_FOREACH (amendment, &((const struct amendments *)amending->request->body)->items) {
		struct job *job = job_find(amending->cluster, amendment->job_id);
		bool is_current = job && job_run_key(job).arrival == amendment->arrival &&
				  job->restart_count <= amendment->restart_count;

		if (record_text_size(&amendment_record, amendment) > MOST_TEXT)
			return error_set(err, E2BIG, "one change may have %d bytes of text",
					 MOST_TEXT);
		if ((is_current ? amend_job(amending, amendment, job, err) :
				  find_and_amend(amending, amendment, err)) < 0)
			return -1;
	}
	return 0;
}

int amendments_make(struct cluster *cluster, struct store *store, struct request *request,
		    struct error *err)
{
	const struct amendments *amendments = request->body;

	if (!archive_can_amend(cluster))
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "this cluster's history cannot be changed");
	if (amendments->items.count > MOST_AMENDMENTS)
		return error_set(err, E2BIG, "one commit may change %d runs", MOST_AMENDMENTS);

	AUTO(snapshot) snapshot = snapshot_open(store, err);
	struct amending amending = { cluster, request, snapshot };

	if (!snapshot || amend_all(&amending, err) < 0)
		return -1;
	amending.applies = true;
	return amendments->commits ? amend_all(&amending, err) : 0;
}
