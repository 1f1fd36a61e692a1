#include "top/picture.h"

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"

/* Past this many, listing every job is the cheaper. */
enum { MOST_STALE = 4096 };

static void job_line_clear(struct job_line *job)
{
	free(job->label);
	free(job->name);
	free(job->partition);
	free(job->where);
}

static void forget_nodes(struct picture *picture)
{
	VEC_FOREACH (node, &picture->nodes)
		free(node->name);
	vec_release(&picture->nodes);
	picture->cpus = picture->memory_mb = picture->gpus = (struct use){ 0 };
}

void picture_clear(struct picture *picture)
{
	forget_nodes(picture);
	VEC_FOREACH (job, &picture->jobs)
		job_line_clear(job);
	vec_release(&picture->jobs);
	numbers_clear(&picture->stale);
	free(picture->cluster);
	free(picture->trouble);
}

void picture_doubt(struct picture *picture, uint32_t family)
{
	if (picture->stale.count == MOST_STALE)
		picture->is_loaded = false;
	else
		VEC_MUST_ADD(&picture->stale, family);
}

void picture_hear(struct picture *picture, const spur_event_t *event)
{
	if (event->kind == SPUR_EVENT_JOB)
		picture_doubt(picture, event->array_job_id ?: event->job_id);
	else if (event->kind == SPUR_EVENT_BEHIND)
		picture->is_loaded = false;
}

/* Jobs */

static char *label_of(const slurm_job_info_t *job)
{
	if (job->array_task_str)
		return text_format("%u_[%s]", job->array_job_id, job->array_task_str);
	if (job->array_task_id != NO_VAL)
		return text_format("%u_%u", job->array_job_id, job->array_task_id);
	return text_format("%u", job->job_id);
}

static int add_job(const spur_job_info_t *info, void *fresh)
{
	const slurm_job_info_t *job = &info->slurm;
	time_t zero_time = job->suspend_time ? job->suspend_time - job->pre_sus_time :
					       job->start_time;

	VEC_MUST_ADD(&((struct picture *)fresh)->jobs,
		     (struct job_line){
			     .id = job->job_id,
			     .family = job->array_job_id ?: job->job_id,
			     .state = job->job_state,
			     .user_id = job->user_id,
			     .cpus = job->num_cpus,
			     .zero_time = zero_time,
			     .used_s = job->job_state == JOB_SUSPENDED ? job->pre_sus_time :
				       job->job_state & JOB_COMPLETING ? job->end_time - zero_time :
									 0,
			     .label = MUST(label_of(job)),
			     .name = must_strdup(text_or(job->name, "")),
			     .partition = must_strdup(text_or(job->partition, "")),
			     .where = job->job_state != JOB_PENDING && job->nodes ?
					      must_strdup(job->nodes) :
					      MUST(text_format("(%s)",
							       job_reason_name(job->state_reason))),
		     });
	return 0;
}

/* With no families, all. */
static int fetch_jobs(struct picture *fresh, const struct numbers *families)
{
	static const uint32_t states[] = { JOB_PENDING, JOB_RUNNING, JOB_SUSPENDED,
					   JOB_COMPLETING };
	SCOPED(strings) names = { 0 };

	VEC_FOREACH (family, families)
		VEC_MUST_ADD(&names, MUST(text_format("%u", *family)));

	spur_job_filter_t filter = { (const char *const *)names.items, names.count,
				     .states = states, .state_count = ARRAY_SIZE(states),
				     .show_flags = SHOW_ALL };

	return spur_walk_jobs(&filter, add_job, fresh) == 0 || errno == ESLURM_INVALID_JOB_ID ? 0 :
												-1;
}

static int compare_ids(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static int compare_jobs(const void *left, const void *right)
{
	const struct job_line *a = left, *b = right;

	return COMPARE(a->state == JOB_PENDING, b->state == JOB_PENDING) ?:
		       COMPARE(a->family, b->family)			 ?:
									   COMPARE(a->id, b->id);
}

static int refresh_jobs(struct picture *picture)
{
	SCOPED(picture) fresh = { 0 };
	struct numbers *stale = &picture->stale;

	if (!picture->is_loaded)
		stale->count = 0;
	else if (stale->count == 0)
		return 0;
	numbers_sort_unique(stale);
	if (fetch_jobs(&fresh, stale) < 0)
		return -1;
	VEC_FOREACH (job, &picture->jobs)
		if (picture->is_loaded && !bsearch(&job->family, stale->items, stale->count,
						   sizeof(uint32_t), compare_ids))
			VEC_MUST_ADD(&fresh.jobs, TAKE(*job));
	VEC_SORT(&fresh.jobs, compare_jobs);
	picture->jobs = EXCHANGE(fresh.jobs, picture->jobs);
	picture->is_loaded = true;
	stale->count = 0;
	return 0;
}

/* Nodes */

static uint64_t gpus_in(const char *tres)
{
	static const char key[] = "gres/gpu=";
	const char *at = strstr(text_or(tres, ""), key);

	return at ? strtoull(at + strlen(key), NULL, 10) : 0;
}

static void add_use(struct use *sum, uint64_t used, uint64_t total)
{
	sum->used += used;
	sum->total += total;
}

static int refresh_nodes(struct picture *picture)
{
	node_info_msg_t *nodes;

	/* Under PrivateData=nodes there is still a queue to show. */
	if (slurm_load_node(0, &nodes, SHOW_ALL | SHOW_MIXED) != 0)
		return errno == ESLURM_ACCESS_DENIED ? 0 : -1;
	forget_nodes(picture);
	for (const node_info_t *node = nodes->node_array;
	     node < nodes->node_array + nodes->record_count; node++) {
		if (!node->name)
			continue;
		VEC_MUST_ADD(&picture->nodes,
			     (struct node_line){ must_strdup(node->name),
						 node->node_state,
						 { node->alloc_cpus, node->cpus_efctv } });
		add_use(&picture->cpus, node->alloc_cpus, node->cpus_efctv);
		add_use(&picture->memory_mb, node->alloc_memory, node->real_memory);
		add_use(&picture->gpus, gpus_in(node->alloc_tres_fmt_str),
			gpus_in(node->tres_fmt_str));
	}
	slurm_free_node_info_msg(nodes);
	return 0;
}

void picture_refresh(struct picture *picture)
{
	spur_cluster_status_t status;
	/* Unlike a listing, this does not wait for a controller that is away. */
	bool is_known = spur_cluster_status(&status) == 0;

	free(TAKE(picture->trouble));
	if (is_known && !status.running) {
		picture->trouble =
			must_strdup("The controller is away. This is the last that it said.");
	} else if (!is_known || refresh_jobs(picture) < 0 || refresh_nodes(picture) < 0) {
		picture->trouble = must_strdup(spur_last_error().text);
	} else {
		picture->running = status.jobs_running;
		picture->pending = status.jobs_pending;
	}
}
