#include "controller/history/inquiry.h"

#include <slurm/spur.h>

#include "base/text.h"
#include "controller/accounts.h"
#include "controller/history/archive.h"
#include "controller/history/bearers.h"
#include "controller/history/keepsakes.h"
#include "controller/history/live.h"
#include "controller/parts.h"
#include "controller/steps.h"
#include "rpc/history_messages.h"

enum { PAGE_BYTES = 192 << 10, MOST_JOBS_FOR_A_PAGE = 20000 };

/* A run on its way to the client. */
struct finding {
	struct spur_run_key key;
	struct past_run *run; /* NULL if there is none */
	struct terms *terms;
	struct digest terms_id; /* unset for a live job's */
	struct run_choice choice;
	bool is_live;
};

struct inquiry {
	struct history_filter filter;
	struct hostlist *nodes;
	bool is_empty;

	/* Copied from the cluster, since other threads read them. */
	const struct plugin *plugin;
	struct history_page heading;
	struct strings billing; /* a partition's name, and then its weights */
	uint16_t billing_flags, kept;
	uint32_t caller_id;

	struct numbers job_ids;
	struct bearers bearers; /* empty unless only the last job of each id is wanted */
	struct strings accounts;
	struct spur_run_search wanted;
	void *search;
	struct finding ended; /* the plugin's next */
	struct live_jobs live;
	struct spur_run_key done; /* the last job that has been dealt with */

	struct snapshot *snapshot;
	struct buffer page, *frames;
	struct digest sent_terms;
};

static const struct spur_accounting_ops *ops_of(const struct inquiry *inquiry)
{
	return inquiry->plugin->ops;
}

static void finding_clear(struct finding *finding)
{
	past_run_free(finding->run);
	terms_free(finding->terms);
	numbers_clear(&finding->choice.step_ids);
	*finding = (struct finding){ 0 };
}

/* Opening */

static void keep_to_user(struct inquiry *inquiry, uint32_t user_id)
{
	struct numbers *users = &inquiry->filter.user_ids;

	inquiry->is_empty = users->count && !numbers_contain(users, user_id);
	numbers_clear(users);
	VEC_MUST_ADD(users, user_id);
}

static void copy_names(struct inquiry *inquiry, const struct cluster *cluster)
{
	const struct registry *registry = registry_of(cluster);
	struct registry *ids = inquiry->heading.ids = MUST(record_new(&registry_record));

	VEC_FOREACH (tres, &registry->tres)
		VEC_MUST_ADD(&ids->tres, (struct tres_id){ tres->id, must_strdup(tres->name) });
	VEC_FOREACH (qos, &registry->qoses)
		VEC_MUST_ADD(&ids->qoses, (struct qos){ qos->id, must_strdup(qos->name) });
	VEC_FOREACH (part, &cluster->parts) {
		const struct partition *partition = &(*part)->partition;

		if (!partition->billing_weights_str)
			continue;
		must_succeed(strings_add(&inquiry->billing, partition->name));
		must_succeed(strings_add(&inquiry->billing, partition->billing_weights_str));
	}
	inquiry->billing_flags = cluster->config->accounting.priority_flags;
}

static void plan_search(struct inquiry *inquiry)
{
	const struct history_filter *filter = &inquiry->filter;

	VEC_FOREACH (selector, &filter->jobs)
		VEC_MUST_ADD(&inquiry->job_ids, selector->id);
	numbers_sort_unique(&inquiry->job_ids);
	must_succeed(strings_split(&inquiry->accounts, filter->accounts, ","));
	inquiry->wanted = (struct spur_run_search){
		.job_ids = inquiry->job_ids.items,
		.job_id_count = inquiry->job_ids.count,
		.user_ids = filter->user_ids.items,
		.user_count = filter->user_ids.count,
		.accounts = (const char *const *)inquiry->accounts.items,
		.account_count = inquiry->accounts.count,
		.ended_from = filter->start_time,
		.submitted_until = filter->end_time ?: FOREVER,
	};
}

struct inquiry *inquiry_open(const struct cluster *cluster, struct request *request,
			     struct error *err)
{
	if (!cluster->plugins.accounting) {
		error_set(err, ESLURM_NOT_SUPPORTED, "Slurm accounting storage is disabled");
		return NULL;
	}

	AUTO(inquiry) inquiry = MUST_NEW(struct inquiry);
	struct history_filter *filter = &inquiry->filter;

	*filter = EXCHANGE(*(struct history_filter *)request->body, history_filter_unset());
	inquiry->heading.shows_actors = request->role > ROLE_USER;
	inquiry->plugin = cluster->plugins.accounting;
	inquiry->heading.now = cluster->now;
	inquiry->kept = cluster->config->accounting.kept;
	inquiry->caller_id = request->caller->uid;
	if (history_filter_prepare(filter, &inquiry->nodes, err) < 0)
		return NULL;
	if (request_is_barred(cluster, request, PRIVATE_DATA_JOBS) ||
	    (filter->flags & SPUR_HISTORY_USAGE &&
	     request_is_barred(cluster, request, PRIVATE_DATA_USAGE)))
		keep_to_user(inquiry, request->caller->uid);
	if (cluster->config->accounting.omitted & OMIT_STEPS)
		filter->flags |= SPUR_HISTORY_NO_STEPS;
	copy_names(inquiry, cluster);
	plan_search(inquiry);
	live_jobs_init(&inquiry->live, cluster, filter);
	return TAKE(inquiry);
}

void inquiry_close(struct inquiry *inquiry)
{
	if (!inquiry)
		return;
	if (inquiry->search)
		ops_of(inquiry)->close_search(inquiry->search);
	history_filter_clear(&inquiry->filter);
	hostlist_free(inquiry->nodes);
	history_page_clear(&inquiry->heading);
	strings_clear(&inquiry->billing);
	numbers_clear(&inquiry->job_ids);
	bearers_clear(&inquiry->bearers);
	strings_clear(&inquiry->accounts);
	finding_clear(&inquiry->ended);
	live_jobs_clear(&inquiry->live);
	buffer_clear(&inquiry->page);
	free(inquiry);
}

/* Sending */

static void end_frame(struct inquiry *inquiry, bool more)
{
	inquiry->frames->failed |= inquiry->page.failed;
	frame_put_encoded(inquiry->frames, msg_list_history.id, more ? FRAME_MORE : 0,
			  buffer_span(&inquiry->page));
	buffer_resize(&inquiry->page, 0);
}

static void put_item(struct inquiry *inquiry, struct history_item item)
{
	if (inquiry->page.size >= 2 * (size_t)PAGE_BYTES)
		end_frame(inquiry, true);
	record_encode(&history_page_record, &(struct history_page){ .items = { &item, 1 } },
		      &inquiry->page);
}

static bool is_chosen(const struct finding *finding, uint32_t step_id)
{
	return finding->choice.is_whole || numbers_contain(&finding->choice.step_ids, step_id);
}

static int put_ended_steps(struct inquiry *inquiry, const struct finding *finding,
			   struct error *err)
{
	struct spur_bytes bytes;

	for (uint32_t id = 0;; id++) {
		SCOPED(stint) step = stint_unset();
		int found = ops_of(inquiry)->find_step(inquiry->plugin->state,
						       (spur_cursor_t *)inquiry->snapshot,
						       &finding->key, &id, &bytes);

		if (found <= 0)
			return archive_check(inquiry->snapshot, found, err);
		if (record_decode(&stint_record, &step, (struct span){ bytes.data, bytes.size },
				  err) < 0)
			return -1;
		if (is_chosen(finding, id))
			put_item(inquiry, (struct history_item){ .step = &step });
	}
}

static int put_running_steps(struct inquiry *inquiry, const struct finding *finding,
			     struct error *err)
{
	const struct job *job = &inquiry->live.job;
	struct span name, value;

	for (bool found = snapshot_seek(inquiry->snapshot, key_of_step(job->id, 0), &name, &value);
	     found; found = snapshot_next(inquiry->snapshot, &name, &value)) {
		SCOPED(step) step = step_unset();
		SCOPED(stint) stint = stint_unset();

		if (record_decode(&step_record, &step, value, err) < 0)
			return -1;
		if (step.job_id != job->id)
			break;
		stint_describe_step(&stint, &step, job, inquiry->heading.now);
		if (is_chosen(finding, step.id))
			put_item(inquiry, (struct history_item){ .step = &stint });
	}
	return snapshot_check(inquiry->snapshot, err);
}

/* Slurm's State names whoever cancelled a job, so the owner and root are no secret. */
static void hide_actor(struct past_run *run, const struct terms *terms)
{
	if (run->ended_by != 0 && run->ended_by != terms->user_id)
		run->ended_by = NO_VAL;
}

static bool was_sent_before(const struct history_filter *filter, const struct spur_run_key *key)
{
	struct spur_run_key last = { filter->after_arrival, filter->after_task };
	int order = run_key_compare_jobs(key, &last);

	return order < 0 || (order == 0 && (!(filter->flags & SPUR_HISTORY_EVERY_RUN) ||
					    key->restart_count <= filter->after_restart_count));
}

/* They may hold secrets, so only their owner and operators are given them. */
static int fetch_keepsakes(const struct inquiry *inquiry, struct terms *terms, struct error *err)
{
	bool may_read = inquiry->heading.shows_actors || inquiry->caller_id == terms->user_id;

	return keepsakes_fetch(inquiry->snapshot, terms, may_read ? inquiry->filter.flags : 0, err);
}

static int put_finding(struct inquiry *inquiry, struct finding *finding, struct error *err)
{
	struct past_run *run = finding->run;
	bool has_steps = !(inquiry->filter.flags & SPUR_HISTORY_NO_STEPS);

	if (!run || was_sent_before(&inquiry->filter, &finding->key))
		return 0;

	bool has_same_terms = digest_is_set(&finding->terms_id) &&
			      digest_equal(&finding->terms_id, &inquiry->sent_terms);

	if (!inquiry->heading.shows_actors)
		hide_actor(run, finding->terms);
	if (!has_steps || !is_chosen(finding, SLURM_BATCH_SCRIPT))
		stint_free(TAKE(run->script));
	inquiry->sent_terms = finding->terms_id;
	if (!has_same_terms && fetch_keepsakes(inquiry, finding->terms, err) < 0)
		return -1;
	put_item(inquiry, (struct history_item){ run, has_same_terms ? NULL : finding->terms,
						 has_steps && !finding->choice.is_whole,
						 finding->key.arrival, finding->key.task });
	if (!has_steps || !run->whole->start_time)
		return 0;
	if (put_ended_steps(inquiry, finding, err) < 0)
		return -1;
	return finding->is_live ? put_running_steps(inquiry, finding, err) : 0;
}

/* Of one job's runs that match, `last` keeps the latest. Takes over the finding. */
static int weigh(struct inquiry *inquiry, struct finding *last, struct finding fresh,
		 struct error *err)
{
	const struct history_filter *filter = &inquiry->filter;
	SCOPED(finding) finding = fresh;

	if (bearers_supersede(&inquiry->bearers, finding.run) ||
	    !history_filter_choose(filter, finding.run, &finding.choice) ||
	    !history_filter_matches(filter, inquiry->nodes, finding.run, finding.terms,
				    inquiry->heading.now))
		return 0;
	finding = EXCHANGE(*last, finding);
	return filter->flags & SPUR_HISTORY_EVERY_RUN ? put_finding(inquiry, &finding, err) : 0;
}

/* The two sources */

static struct finding finding_new(struct spur_run_key key)
{
	return (struct finding){ key, MUST(record_new(&past_run_record)),
				 MUST(record_new(&terms_record)) };
}

static int fetch_ended(struct inquiry *inquiry, struct error *err)
{
	struct finding *ended = &inquiry->ended;
	struct spur_stored_run stored;
	int found = ops_of(inquiry)->next_run(inquiry->search, (spur_cursor_t *)inquiry->snapshot,
					      &stored);

	if (found <= 0)
		return archive_check(inquiry->snapshot, found, err);
	*ended = finding_new(stored.key);
	memcpy(&ended->terms_id, stored.shared_id, sizeof(ended->terms_id));
	if (record_decode(&past_run_record, ended->run,
			  (struct span){ stored.own.data, stored.own.size }, err) < 0 ||
	    record_decode(&terms_record, ended->terms,
			  (struct span){ stored.shared.data, stored.shared.size }, err) < 0)
		return -1;
	return ended->run->whole ? 0 : archive_check(inquiry->snapshot, -1, err);
}

static const char *weights_of(const struct inquiry *inquiry, const struct job *job)
{
	const char *names = job->run ? job->run->partition : job->needs->partition;

	for (size_t i = 0; i < inquiry->billing.count; i += 2) {
		const char *rest = text_after(names, inquiry->billing.items[i]);

		if (rest && (!*rest || *rest == ','))
			return inquiry->billing.items[i + 1];
	}
	return NULL;
}

/* With `is_next`, the wait that follows the run of a job that is being requeued. */
static int weigh_live(struct inquiry *inquiry, struct finding *last, bool is_next,
		      struct error *err)
{
	struct job job = inquiry->live.job;
	struct finding finding = finding_new(job_run_key(&job));

	if (is_next) {
		finding.key.restart_count++;
		job.run = NULL;
		past_run_describe_next(finding.run, &job);
	} else {
		finding.is_live = true;
		past_run_describe(finding.run, &job, inquiry->heading.now);
	}
	terms_describe(finding.terms, &job, weights_of(inquiry, &job), inquiry->billing_flags);
	keepsakes_name(finding.terms, job.details, inquiry->kept);
	return weigh(inquiry, last, finding, err);
}

static bool is_of_job(const struct spur_run_key *key, const struct spur_run_key *job)
{
	return key && run_key_compare_jobs(key, job) == 0;
}

/* Sends what matches of one job's runs. A job that has just ended may be in both sources. */
static int read_job(struct inquiry *inquiry, struct spur_run_key key, struct error *err)
{
	const struct job *job = &inquiry->live.job;
	SCOPED(finding) last = { 0 };
	uint32_t runs = 0;
	int found = 0;

	while (inquiry->ended.run && is_of_job(&inquiry->ended.key, &key)) {
		runs = inquiry->ended.key.restart_count + 1;
		if (weigh(inquiry, &last, TAKE(inquiry->ended), err) < 0 ||
		    fetch_ended(inquiry, err) < 0)
			return -1;
	}
	if (is_of_job(live_jobs_peek(&inquiry->live), &key))
		found = live_jobs_take(&inquiry->live, inquiry->snapshot, err);
	if (found < 0 ||
	    (found && job->restart_count >= runs && weigh_live(inquiry, &last, false, err) < 0) ||
	    (found && job->phase == PHASE_REQUEUEING && weigh_live(inquiry, &last, true, err) < 0))
		return -1;
	inquiry->done = key;
	return put_finding(inquiry, &last, err);
}

static const struct spur_run_key *next_key(const struct inquiry *inquiry)
{
	const struct spur_run_key *live = live_jobs_peek(&inquiry->live);
	const struct spur_run_key *ended = inquiry->ended.run ? &inquiry->ended.key : NULL;

	return !live || (ended && run_key_compare_jobs(ended, live) < 0) ? ended : live;
}

static int open_search(struct inquiry *inquiry, struct error *err)
{
	inquiry->search = ops_of(inquiry)->open_search(
		inquiry->plugin->state, (spur_cursor_t *)inquiry->snapshot, &inquiry->wanted);
	return archive_check(inquiry->snapshot, inquiry->search ? 0 : -1, err);
}

/* A pass that decodes nothing. */
static int find_bearers(struct inquiry *inquiry, struct error *err)
{
	spur_cursor_t *cursor = (spur_cursor_t *)inquiry->snapshot;
	struct spur_stored_run run;
	int found;

	if (open_search(inquiry, err) < 0)
		return -1;
	bearers_init(&inquiry->bearers, &inquiry->job_ids);
	while ((found = ops_of(inquiry)->next_run(inquiry->search, cursor, &run)) > 0) {
		bearers_note(&inquiry->bearers, run.job_id, run.key.arrival);
		bearers_note(&inquiry->bearers, run.array_id, run.key.arrival);
	}
	ops_of(inquiry)->close_search(TAKE(inquiry->search));
	VEC_FOREACH (job, &inquiry->live.queue)
		bearers_note(&inquiry->bearers, job->id, job->key.arrival);
	return archive_check(inquiry->snapshot, found, err);
}

static int begin(struct inquiry *inquiry, struct error *err)
{
	bool wants_last = inquiry->job_ids.count &&
			  !(inquiry->filter.flags & SPUR_HISTORY_EVERY_RUN);

	record_encode(&history_page_record, &inquiry->heading, &inquiry->page);
	if ((wants_last && find_bearers(inquiry, err) < 0) || open_search(inquiry, err) < 0)
		return -1;
	return fetch_ended(inquiry, err);
}

/* Returns 1 if there is more, 0 or -1. */
static int fill_page(struct inquiry *inquiry, struct error *err)
{
	const struct spur_run_key *key;

	if (inquiry->is_empty)
		return 0;
	if (live_jobs_catch_up(&inquiry->live, inquiry->snapshot, &inquiry->done, err) < 0 ||
	    (!inquiry->search && begin(inquiry, err) < 0))
		return -1;
	for (int left = MOST_JOBS_FOR_A_PAGE; (key = next_key(inquiry)); left--) {
		if (left == 0 || inquiry->frames->size + inquiry->page.size >= PAGE_BYTES)
			return 1;
		if (read_job(inquiry, *key, err) < 0)
			return -1;
	}
	return 0;
}

bool inquiry_read_page(struct inquiry *inquiry, struct store *store, struct buffer *frames)
{
	struct error err;
	AUTO(snapshot) snapshot = inquiry->snapshot = snapshot_open(store, &err);

	inquiry->frames = frames;

	int more = snapshot ? fill_page(inquiry, &err) : -1;

	if (more < 0)
		frame_put_refusal(frames, msg_list_history.id, &err);
	else
		end_frame(inquiry, more);
	return more > 0;
}
