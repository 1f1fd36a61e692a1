#include "controller/history/archive.h"

#include "controller/accounts.h"
#include "controller/history/keepsakes.h"
#include "controller/parts.h"
#include "plugin/job_handle.h"

void archive_reset(struct cluster *cluster)
{
	const struct plugin *plugin = cluster->plugins.accounting;

	if (plugin)
		((const struct spur_accounting_ops *)plugin->ops)->reset(plugin->state);
}

static struct spur_bytes encode(struct buffer *out, const struct record_type *type,
				const void *record)
{
	record_encode(type, record, out);
	must_succeed(out->failed ? -1 : 0);
	return (struct spur_bytes){ out->data, out->size };
}

static void describe_terms(struct terms *terms, const struct cluster *cluster,
			   const struct job *job)
{
	const char *names = job->run ? job->run->partition : job->needs->partition;
	AUTO_FREE char *name = MUST(strndup(names, strcspn(names, ",")));
	const struct part *part = part_find(cluster, name);
	const struct assoc *assoc = job->run ? NULL : job_charge(cluster, job).assoc;

	terms_describe(terms, job, part ? part->partition.billing_weights_str : NULL,
		       cluster->config->accounting.priority_flags);
	if (assoc)
		terms->assoc_id = assoc->id;
	keepsakes_name(terms, job->details, cluster->config->accounting.kept);
}

/* Completes `stored`, and hands it over as new if there is a job, or else as amended. */
static void hand_over(struct cluster *cluster, struct spur_stored_run stored,
		      const struct past_run *run, const struct terms *terms, const struct job *job)
{
	const struct plugin *plugin = cluster->plugins.accounting;
	const struct spur_accounting_ops *ops = plugin->ops;
	spur_batch_t *batch = (spur_batch_t *)&cluster->effects.batch;
	SCOPED(buffer) own = { 0 }, shared = { 0 };

	stored.user_id = terms->user_id;
	stored.account = terms->account;
	stored.own = encode(&own, &past_run_record, run);
	stored.shared = encode(&shared, &terms_record, terms);

	struct digest id = digest_of(buffer_span(&shared));

	memcpy(stored.shared_id, &id, sizeof(id));
	if (job)
		ops->put_run(plugin->state, batch, &stored, JOB_HANDLE(job, NULL));
	else
		ops->amend_run(plugin->state, batch, &stored);
}

static void put_job(struct cluster *cluster, const struct job *job, bool is_new)
{
	SCOPED(past_run) run = past_run_unset();
	SCOPED(terms) terms = terms_unset();
	struct spur_stored_run stored = { job_run_key(job), job->id, job->task.array_id,
					  .submit_time = job->submit_time,
					  .end_time = job->end_time };

	past_run_describe(&run, job, cluster->now);
	describe_terms(&terms, cluster, job);
	keepsakes_note_end(cluster, &terms);
	hand_over(cluster, stored, &run, &terms, is_new ? job : NULL);
}

void archive_run(struct cluster *cluster, const struct job *job)
{
	if (cluster->plugins.accounting)
		put_job(cluster, job, true);
}

bool archive_can_amend(const struct cluster *cluster)
{
	const struct plugin *plugin = cluster->plugins.accounting;
	const struct spur_accounting_ops *ops = plugin ? plugin->ops : NULL;

	return ops && ops->size > offsetof(struct spur_accounting_ops, amend_run) && ops->amend_run;
}

void archive_amend_job(struct cluster *cluster, const struct job *job)
{
	put_job(cluster, job, false);
}

void archive_amend_run(struct cluster *cluster, const struct spur_stored_run *stored,
		       const struct past_run *run, const struct terms *terms)
{
	hand_over(cluster, *stored, run, terms, NULL);
}

void archive_step(struct cluster *cluster, const struct job *job, const struct step *step)
{
	const struct plugin *plugin = cluster->plugins.accounting;

	if (!plugin || cluster->config->accounting.omitted & OMIT_STEPS)
		return;

	const struct spur_accounting_ops *ops = plugin->ops;
	struct spur_run_key key = job_run_key(job);
	SCOPED(stint) stint = stint_unset();
	SCOPED(buffer) bytes = { 0 };

	stint_describe_step(&stint, step, job, cluster->now);
	ops->put_step(plugin->state, (spur_batch_t *)&cluster->effects.batch, &key, step->id,
		      encode(&bytes, &stint_record, &stint));
}

int archive_check(struct snapshot *snapshot, int status, struct error *err)
{
	if (snapshot_check(snapshot, err) < 0)
		return -1;
	return status < 0 ? error_set(err, EIO, "the accounting plugin cannot read its history") :
			    status;
}

int archive_purge(const struct plugin *plugin, struct store *store, time_t before,
		  struct batch *batch, struct error *err)
{
	const struct spur_accounting_ops *ops = plugin->ops;
	AUTO(snapshot) snapshot = snapshot_open(store, err);

	if (!snapshot)
		return -1;
	return archive_check(
		snapshot,
		ops->purge(plugin->state, (spur_cursor_t *)snapshot, before, (spur_batch_t *)batch),
		err);
}
