#include "controller/events.h"

#include "base/names.h"
#include "base/text.h"
#include "controller/arrays.h"
#include "controller/history/annals.h"
#include "controller/tuning.h"

/* Takes the next number, and returns whether its event is wanted. */
static bool count_event(struct cluster *cluster)
{
	cluster->counters.last_event++;
	cluster->has_unsaved_events = true;
	return cluster->journal != NULL;
}

static struct event event_about(const struct cluster *cluster, uint32_t kind, const char *subject)
{
	return (struct event){ cluster->counters.last_event, kind, cluster->now, (char *)subject };
}

/* Jobs */

/* Never 0, which is what has been told of a new job. */
static uint16_t job_outline(const struct job *job)
{
	return 1 | job->special_exit << 1 | job->hold << 2 | job->phase << 4 | job->outcome << 8;
}

static const char *reason_of(const struct cluster *cluster, const struct job *job)
{
	if (job->phase == PHASE_PENDING && job->hold != HOLD_NONE)
		return job_reason_name(job_own_reason(job, cluster->now));
	return job->end_reason ? job_reason_name(job->end_reason) : NULL;
}

static void tell_of_job(struct cluster *cluster, const struct job *job)
{
	SCOPED(buffer) subject = { 0 };

	job_put_name(&subject, job);

	struct event event = event_about(cluster, SPUR_EVENT_JOB, buffer_text(&subject));

	event.state = job_state(job);
	event.reason = (char *)reason_of(cluster, job);
	event.job_id = job->id;
	event.array_job_id = job->task.array_id;
	event.user_id = job->needs->user_id;
	event.status = job->run ? job->run->status : 0;
	event.job_name = job->name;
	event.nodes = job->run ? job->run->nodes : NULL;
	journal_add(cluster->journal, &event);
}

struct event event_of_end(const struct cluster *cluster, const struct job *first)
{
	struct job_verdict verdict = array_verdict(cluster, first);
	struct event event =
		event_about(cluster, SPUR_EVENT_END, MUST(text_format("%u", first->id)));

	event.state = verdict.state;
	event.status = verdict.status;
	event.job_id = first->id;
	event.array_job_id = first->task.array_id;
	event.user_id = first->needs->user_id;
	return event;
}

static void note_end(struct cluster *cluster, const struct job *first)
{
	if (!first || !array_has_ended(cluster, first) || !count_event(cluster))
		return;

	SCOPED(event) event = event_of_end(cluster, first);

	journal_add(cluster->journal, &event);
}

void events_note_job(struct cluster *cluster, const struct job *job)
{
	if (EXCHANGE(entry_of(job)->told, job_outline(job)) == job_outline(job))
		return;
	tuning_trace_job(cluster, job);
	if (!count_event(cluster))
		return;
	tell_of_job(cluster, job);
	if (job->phase != PHASE_ENDED)
		return;
	note_end(cluster, job);
	if (job->task.array_id && job->task.array_id != job->id)
		note_end(cluster, job_find(cluster, job->task.array_id));
}

void events_restore_job(const struct job *job)
{
	entry_of(job)->told = job_outline(job);
}

/* Nodes */

/* Its state, were it empty: the events of jobs tell how nodes fill. */
static uint32_t host_outline(const struct cluster *cluster, const struct host *host)
{
	uint32_t state = host_state_word(cluster, host), base = state & NODE_STATE_BASE;

	if (base == NODE_STATE_MIXED || base == NODE_STATE_ALLOCATED)
		return (state & NODE_STATE_FLAGS) | NODE_STATE_IDLE;
	return state;
}

static void remember_host(const struct cluster *cluster, struct host *host)
{
	host->told.is_set = true;
	host->told.state = host_outline(cluster, host);
	must_replace(&host->told.reason, host->state.reason);
}

static bool is_news(const struct cluster *cluster, const struct host *host,
		    const struct told_host *told)
{
	return told->state != host_outline(cluster, host) ||
	       !text_equal(told->reason, host->state.reason);
}

static void tell_of_node(struct cluster *cluster, const char *name, uint32_t state, char *reason)
{
	if (!count_event(cluster))
		return;

	struct event event = event_about(cluster, SPUR_EVENT_NODE, name);

	event.state = state;
	event.reason = reason;
	journal_add(cluster->journal, &event);
}

static void tell_of_host(struct cluster *cluster, struct host *host, const struct told_host *before)
{
	annals_note_host(cluster, host, before);
	remember_host(cluster, host);
	tell_of_node(cluster, host->node.name, host_state_word(cluster, host), host->state.reason);
}

void events_note_host(struct cluster *cluster, struct host *host)
{
	if (host->told.is_set && is_news(cluster, host, &host->told))
		tell_of_host(cluster, host, &host->told);
}

void events_restore_hosts(struct cluster *cluster)
{
	HOSTS_FOREACH (host, cluster)
		remember_host(cluster, host);
}

void events_compare_hosts(struct cluster *cluster, const struct cluster *old)
{
	HOSTS_FOREACH (host, old) {
		if (host_find(cluster, host->node.name))
			continue;
		annals_note_lost_host(cluster, host);
		tell_of_node(cluster, host->node.name, NO_VAL, NULL);
	}
	HOSTS_FOREACH (host, cluster) {
		const struct host *was = host_find(old, host->node.name);

		if (!was || is_news(cluster, host, &was->told))
			tell_of_host(cluster, host, was ? &was->told : &(struct told_host){ 0 });
	}
}
