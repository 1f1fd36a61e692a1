#include "controller/simulator.h"

#include <signal.h>

#include "base/text.h"
#include "base/times.h"
#include "controller/agents.h"
#include "controller/backfill.h"
#include "controller/job_timers.h"
#include "controller/requests/handlers.h"
#include "controller/restore.h"
#include "controller/runs.h"
#include "rpc/job_messages.h"

/* With nothing running and nothing started for this long, the jobs that wait always will. */
enum { STALL_S = 100 * DAY_S };

/* A batch script that pretends to run. */
struct script {
	struct run_end end;
	uint32_t host_index;
	time_t exit_time; /* while it is suspended, the time that it has left */
	uint32_t place;
};

static bool exits_before(const void *a, const void *b)
{
	const struct script *first = a, *second = b;

	if (first->exit_time != second->exit_time)
		return first->exit_time < second->exit_time;
	return first->end.run.job_id < second->end.run.job_id;
}

/* The agents */

void simulator_connect(struct simulator *simulator, struct host *host)
{
	SCOPED(hello) hello = { MUST(record_new(&node_record)), .epoch = 1 };

	HEAP_FOREACH (struct hold, hold, &host->holds)
		VEC_MUST_ADD(&hello.runs, run_id_of(hold->job));
	agent_arrive(simulator->cluster, host, host->index + 1, &hello);
}

static void connect_all(struct simulator *simulator)
{
	HOSTS_FOREACH (host, simulator->cluster)
		simulator_connect(simulator, host);
}

static void report_end(struct simulator *simulator, uint32_t host_index, const struct run_end *end)
{
	report_route_find(msg_run_ended.id)
		->hear(simulator->cluster, &simulator->cluster->hosts[host_index], end);
}

static void end_script(struct simulator *simulator, struct script *script)
{
	const struct job *job = job_find(simulator->cluster, script->end.run.job_id);

	if (simulator->events->exited && job && job->run)
		simulator->events->exited(simulator->owner, job, simulator->cluster->now);
	heap_remove(&simulator->exits, script);
	map_remove(&simulator->scripts, script);
	simulator->last_exit_time = simulator->cluster->now;
	report_end(simulator, script->host_index, &script->end);
	free(script);
}

static void hear_launch(struct simulator *simulator, uint32_t host_index, struct launch *launch)
{
	struct job *job = launch->job;
	struct run_id id = run_id_of(job);

	if (launch->share != 0 || !job_details_are_batch(launch->details) ||
	    map_get(&simulator->scripts, &id))
		return;
	job->needs = launch->needs;
	job->details = launch->details;

	struct pretence pretence = simulator->events->launched(simulator->owner, job);
	struct script *script = MUST_NEW(struct script);

	*script = (struct script){ { id, pretence.status },
				   host_index,
				   simulator->cluster->now + pretence.seconds };
	must_succeed(map_add(&simulator->scripts, script));
	heap_put(&simulator->exits, script);
}

static void hear_order(struct simulator *simulator, uint32_t host_index, const struct order *order)
{
	struct script *script = map_get(&simulator->scripts, &order->run);
	time_t now = simulator->cluster->now;

	if (!script || script->host_index != host_index) {
		if (order->kind == ORDER_STOP)
			report_end(simulator, host_index, &(struct run_end){ order->run });
	} else if (order->kind == ORDER_STOP) {
		script->end.status = SIGTERM;
		end_script(simulator, script);
	} else if (order->kind == ORDER_SUSPEND && script->place) {
		heap_remove(&simulator->exits, script);
		script->exit_time -= now;
	} else if (order->kind == ORDER_RESUME && !script->place) {
		script->exit_time += now;
		heap_put(&simulator->exits, script);
	}
}

/* The server */

/* Returns whether the agents were told anything, and so may have answered. */
static bool run_round(struct simulator *simulator)
{
	SCOPED(effects) effects = cluster_take_effects(simulator->cluster);
	struct error err;

	if (simulator->store && !batch_is_empty(&effects.batch))
		must_succeed(store_commit(simulator->store, &effects.batch, &err));
	if (simulator->events->round)
		simulator->events->round(simulator->owner, &effects);
	VEC_FOREACH (notice, &effects.notices) {
		if (notice->message == &msg_launch)
			hear_launch(simulator, notice->session - 1, notice->body);
		else if (notice->message == &msg_order)
			hear_order(simulator, notice->session - 1, notice->body);
	}
	return effects.notices.count > 0;
}

static time_t next_exit_time(const struct simulator *simulator)
{
	const struct script *first = heap_first(&simulator->exits);

	return first ? first->exit_time : FOREVER;
}

static time_t next_backfill_time(const struct simulator *simulator)
{
	return backfill_is_due(simulator->cluster) ? simulator->next_backfill_time : FOREVER;
}

static void settle(struct simulator *simulator)
{
	struct cluster *cluster = simulator->cluster;

	for (bool busy = true; busy;) {
		while (next_exit_time(simulator) <= cluster->now)
			end_script(simulator, heap_first(&simulator->exits));
		cluster_advance(cluster);
		busy = run_round(simulator) || cluster_next_time(cluster) <= cluster->now;
		if (busy || next_backfill_time(simulator) > cluster->now)
			continue;
		simulator->next_backfill_time = cluster->now + simulator->backfill_period_s;
		do
			backfill_step(cluster);
		while (backfill_is_midway(cluster));
		busy = true;
	}
}

/* Some timers come round for ever, such as a daily reservation's. */
static bool is_stalled(const struct simulator *simulator)
{
	const struct cluster *cluster = simulator->cluster;

	return job_timers_next(cluster) == FOREVER &&
	       (!cluster_has_work(cluster) ||
		cluster->now > MAX(simulator->last_exit_time, cluster->start_time) + STALL_S);
}

void simulator_run_until(struct simulator *simulator, time_t time)
{
	struct cluster *cluster = simulator->cluster;

	settle(simulator);
	while (cluster->now < time) {
		time_t own = MIN(next_exit_time(simulator), next_backfill_time(simulator));
		time_t next = cluster_next_time(cluster);

		if (time == FOREVER && own == FOREVER && (next == FOREVER || is_stalled(simulator)))
			return;
		cluster->now = MIN(time, MIN(own, next));
		settle(simulator);
	}
}

int simulator_ask(struct simulator *simulator, uid_t caller, const struct message *message,
		  void *body, void *reply, struct error *err)
{
	static const struct route submit = { &msg_submit, handle_submit };
	const struct route *route = message == &msg_submit ? &submit : route_find(message->id);
	struct identity identity = { .uid = caller, .gid = caller };
	struct request request = { &identity, role_of(simulator->cluster, caller), .body = body,
				   .reply = reply };

	if (role_check(request.role, route->role, err) < 0 ||
	    (route->look_up && route->look_up(body, err) < 0))
		return -1;
	return route->handle(simulator->cluster, &request, err);
}

struct simulator *simulator_new(const struct config *config, struct plugins plugins,
				struct store *store, time_t now,
				const struct simulator_events *events, void *owner)
{
	struct simulator *simulator = MUST_NEW(struct simulator);

	*simulator = (struct simulator){ cluster_new(config, plugins, now),
					 store,
					 events,
					 owner,
					 MAP_BY(struct script, end.run),
					 HEAP_OF(struct script, place, exits_before) };
	connect_all(simulator);
	return simulator;
}

int simulator_restart(struct simulator *simulator, struct error *err)
{
	const struct cluster *old = simulator->cluster;
	AUTO(cluster) cluster = cluster_new(old->config, old->plugins, old->now);

	if (cluster_restore(cluster, simulator->store, false, err) < 0)
		return -1;
	cluster = EXCHANGE(simulator->cluster, cluster);
	connect_all(simulator);
	return 0;
}

void simulator_free(struct simulator *simulator)
{
	if (!simulator)
		return;
	cluster_free(simulator->cluster);
	heap_clear(&simulator->exits);
	map_free_objects(&simulator->scripts);
	free(simulator);
}

/* People who are not real */

static void enrol_account(struct registry *registry, const char *account, const char *user)
{
	struct assoc assoc = assoc_unset();

	assoc.id = ++registry->last_assoc_id;
	assoc.account = must_strdup(account);
	assoc.user = must_strdup(user);
	assoc.parent = user ? NULL : must_strdup(ROOT_ACCOUNT);
	assoc.shares = 1;
	VEC_MUST_ADD(&registry->assocs, assoc);
	VEC_SORT(&registry->assocs, assoc_compare);
	if (user)
		return;
	VEC_MUST_ADD(&registry->accounts, (struct account){ must_strdup(account) });
	VEC_SORT(&registry->accounts, account_compare);
}

static const struct person *enrol_person(struct registry *registry, const char *user,
					 const char *account)
{
	enum { FIRST_USER_ID = 1 << 30 };

	if (!person_find(registry, user)) {
		VEC_MUST_ADD(&registry->people,
			     (struct person){ must_strdup(user), NO_VAL,
					      .default_account = must_strdup(
						      text_or(account, ROOT_ACCOUNT)) });
		VEC_SORT(&registry->people, person_compare);
	}

	struct person *person = person_find(registry, user);

	if (person->user_id == NO_VAL)
		person->user_id = FIRST_USER_ID + ++registry->last_assoc_id;
	return person;
}

static uint32_t enrol_qos(struct registry *registry, const char *name)
{
	struct qos qos = qos_defaults();

	if (qos_find(registry, name))
		return qos_find(registry, name)->id;
	qos.id = ++registry->last_qos_id;
	qos.name = must_strdup(name);
	VEC_MUST_ADD(&registry->qoses, qos);
	return qos.id;
}

struct assoc *registry_enrol(struct registry *registry, const char *user, const char *account,
			     const char *qos)
{
	account = text_or(account, enrol_person(registry, user, account)->default_account);
	if (!account_find(registry, account))
		enrol_account(registry, account, NULL);
	if (!assoc_find_any(registry, account, user))
		enrol_account(registry, account, user);

	struct assoc *assoc = assoc_find_any(registry, account, user);

	if (qos && !assoc_allows_qos(registry, assoc, enrol_qos(registry, qos)))
		VEC_MUST_ADD(&assoc->added_qos_ids, qos_find(registry, qos)->id);
	return assoc;
}
