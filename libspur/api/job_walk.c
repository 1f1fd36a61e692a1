#include "api/job_walk.h"

#include <string.h>

#include "api/call.h"
#include "api/client.h"
#include "api/job_view.h"
#include "api/result.h"
#include "base/map.h"

/* Needs or details that later jobs of the listing may point to. */
struct known_spec {
	struct listed_spec spec;
	struct job_template *template; /* for needs */
};

struct reader {
	struct job_walk *walk;
	struct map needs, details;
	struct job_view view;
	struct view_setting setting;
	bool restarted;		/* the listing has begun again since the last page */
	uint32_t last_id;	/* of the jobs visited */
	uint32_t skip_until_id; /* these were visited before it began again */
};

static void known_spec_free(struct known_spec *known)
{
	if (!known)
		return;
	if (known->template)
		job_template_clear(known->template);
	free(known->template);
	listed_spec_clear(&known->spec);
	free(known);
}
DEFINE_CLEANUP(known_spec, known_spec_free);

static void forget_specs(struct map *specs)
{
	MAP_FOREACH (struct known_spec, known, specs)
		known_spec_free(known);
	map_clear(specs);
}

static void reader_clear(struct reader *reader)
{
	forget_specs(&reader->needs);
	forget_specs(&reader->details);
	job_view_clear(&reader->view);
	free(reader->setting.cluster);
}

/* Takes the spec from its page. -1 if out of memory. */
static int learn_spec(struct reader *reader, struct listed_spec *spec)
{
	struct map *specs = spec->needs ? &reader->needs : &reader->details;

	if ((!spec->needs && !spec->details) || map_get(specs, &spec->id))
		return 0;

	AUTO(known_spec) known = calloc(1, sizeof(*known));

	if (!known || (spec->needs && !(known->template = calloc(1, sizeof(*known->template)))))
		return -1;
	known->spec = TAKE(*spec);
	if (map_add(specs, known) < 0)
		return -1;
	known = NULL;
	return 0;
}

static int read_job(struct reader *reader, struct listed_job *listed, struct error *err)
{
	struct job *job = listed->job;
	struct known_spec *needs = job ? map_get(&reader->needs, &job->needs_id) : NULL;
	struct known_spec *details = job ? map_get(&reader->details, &job->details_id) : NULL;

	if (!needs || !details || !job_is_valid(job))
		return error_set(err, SLURM_UNEXPECTED_MSG_ERROR,
				 "the controller listed a job that is not whole");
	if (job->id <= reader->skip_until_id)
		return 0;
	reader->last_id = job->id;
	job->needs = needs->spec.needs;
	job->details = details->spec.details;
	if (job_view_fill(&reader->view, listed, needs->template, &reader->setting) < 0)
		return error_code(err, ENOMEM);
	return reader->walk->visit(&reader->view.info, job, reader->walk->context, err);
}

static int read_page(void *reply, void *context, struct error *err)
{
	struct job_page *page = reply;
	struct reader *reader = context;
	struct job_walk *walk = reader->walk;

	if (TAKE(reader->restarted))
		reader->skip_until_id = reader->last_id;
	if (page->fresh) {
		forget_specs(&reader->needs);
		forget_specs(&reader->details);
	}
	/* After a restart, the jobs already visited are only as new as the first listing. */
	if (!walk->last_update)
		walk->last_update = page->last_update;
	walk->last_backfill = MAX(walk->last_backfill, page->last_backfill);
	reader->setting.last_scheduled = MAX(reader->setting.last_scheduled, page->last_scheduled);

	VEC_FOREACH (spec, &page->specs)
		if (learn_spec(reader, spec) < 0)
			return error_code(err, ENOMEM);
	VEC_FOREACH (listed, &page->jobs)
		if (read_job(reader, listed, err) < 0)
			return -1;
	return 0;
}

int job_walk_run(struct job_walk *walk, const struct job_filter *filter, struct error *err)
{
	SCOPED(job_page) page = job_page_unset();
	SCOPED(reader) reader = {
		.walk = walk,
		.needs = MAP_BY(struct known_spec, spec.id),
		.details = MAP_BY(struct known_spec, spec.id),
		.setting = { .cluster = client_cluster_name(err),
			     .now = time(NULL),
			     .with_shares = filter->show_flags & SHOW_DETAIL },
	};
	struct call call = { .message = &msg_list_jobs,
			     .body = filter,
			     .reply = &page,
			     .repeat = &reader.restarted,
			     .take_reply = read_page,
			     .context = &reader };

	return reader.setting.cluster ? call_make(&call, err) : -1;
}

int job_filter_add(struct job_filter *filter, const char *text, struct error *err)
{
	struct job_selector *selector = VEC_PUSH(&filter->jobs);

	return selector ? job_selector_parse(selector, text, err) : error_code(err, ENOMEM);
}

/* The public walk */

struct visitor {
	spur_job_visitor_t *visit;
	void *context;
};

static int pass_on(const spur_job_info_t *info, const struct job *job, void *context,
		   struct error *err)
{
	const struct visitor *visitor = context;

	return visitor->visit(info, visitor->context) == 0 ? 0 : error_code(err, ECANCELED);
}

/* All but `jobs`, borrowed. */
static struct job_filter borrow_filter(const spur_job_filter_t *wanted)
{
	return (struct job_filter){
		.user_ids = { (uint32_t *)wanted->user_ids, wanted->user_count },
		.states = { (uint32_t *)wanted->states, wanted->state_count },
		.names = (char *)wanted->names,
		.partitions = (char *)wanted->partitions,
		.accounts = (char *)wanted->accounts,
		.qos = (char *)wanted->qos,
		.reservations = (char *)wanted->reservations,
		.wckeys = (char *)wanted->wckeys,
		.licenses = (char *)wanted->licenses,
		.nodes = (char *)wanted->nodes,
		.show_flags = wanted->show_flags,
		.ignores_case = wanted->ignores_case,
	};
}

int spur_walk_jobs(const spur_job_filter_t *filter, spur_job_visitor_t *visit, void *context)
{
	static const spur_job_filter_t everything;
	struct job_walk walk = { .visit = pass_on, .context = &(struct visitor){ visit, context } };
	SCOPED(job_filter) named = job_filter_unset();
	struct error err;

	if (!filter)
		filter = &everything;
	if (!visit || (filter->job_count && !filter->jobs) ||
	    (filter->user_count && !filter->user_ids) || (filter->state_count && !filter->states))
		return FAIL_NULL();
	for (uint32_t i = 0; i < filter->job_count; i++)
		if (job_filter_add(&named, filter->jobs[i], &err) < 0)
			return error_publish(&err);

	struct job_filter request = borrow_filter(filter);

	request.jobs = named.jobs;
	return result_of(job_walk_run(&walk, &request, &err), &err);
}
