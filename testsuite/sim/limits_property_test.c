/*
 * Under random limits, jobs and mishaps, no job starts over a limit and none is forgotten. The
 * totals here come from the runs alone, and share no code with the ledgers.
 */
#include "base/text.h"
#include "controller/gates.h"
#include "controller/queue.h"
#include "policy.h"

enum { USERS = 6, MOST_JOBS = 256, MOST_RULES = 8, STEPS = 120 };

static const char config[] =
	"NodeName=n[1-3] Sockets=1 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=8000\n"
	"NodeName=n[4-5] CPUs=4 RealMemory=4000\n"
	"PartitionName=main Nodes=ALL Default=YES\n"
	"PartitionName=side Nodes=n[3-5] PriorityTier=2\n"
	"DefMemPerCPU=200\nMinJobAge=10000000\nAccountingStorageEnforce=limits,qos\n";

static const char *const accounts[] = { "a0", "a1", "a2" }, *const tiers[] = { "t0", "t0", "t1" };

/* Each measure is set on QOS or on associations, never both, so that no rule hides another. */
static const struct shape {
	enum cap_kind kind;
	const char *tres;
	uint32_t least, most;
	bool on_qos;
} shapes[] = {
	{ CAP_GRP_JOBS, NULL, 1, 5 },
	{ CAP_GRP_TRES, "cpu", 4, 16 },
	{ CAP_GRP_TRES, "node", 1, 3 },
	{ CAP_GRP_TRES_RUN_MINS, "cpu", 60, 300 },
	{ CAP_GRP_TRES, "mem", 1000, 4000, true },
	{ CAP_JOBS_PU, NULL, 1, 3, true },
	{ CAP_JOBS_PA, NULL, 1, 4, true },
	{ CAP_TRES_PU, "cpu", 3, 12, true },
	{ CAP_TRES_PA, "node", 1, 3, true },
	{ CAP_TRES_PJ, "cpu", 3, 8, true },
	{ CAP_WALL_PJ, NULL, 10, 30, true },
};

static struct {
	struct rule {
		const struct shape *shape;
		const char *owner;
		uint64_t value;
	} rules[MOST_RULES];
	uint32_t rule_count;
	uint16_t runs_seen[MOST_JOBS * 8];
	unsigned round, starts;
} world;

static const char *account_of(const struct job *job)
{
	return accounts[(job->needs->user_id - ALICE) % ARRAY_SIZE(accounts)];
}

static bool is_under(const struct job *job, const char *owner)
{
	const char *qos = text_after(owner, "qos:");

	if (qos)
		return text_equal(job->needs->qos, qos);
	return text_equal(owner, ROOT_ACCOUNT) || text_equal(owner, account_of(job)) ||
	       text_equal(owner, tiers[(job->needs->user_id - ALICE) % ARRAY_SIZE(accounts)]);
}

static bool counts_with(const struct rule *rule, const struct job *job, const struct job *other)
{
	enum cap_scope scope = cap_types[rule->shape->kind].scope;

	return (other->phase == PHASE_RUNNING || other->phase == PHASE_SUSPENDED) &&
	       is_under(other, rule->owner) && (scope != SCOPE_JOB || other == job) &&
	       (scope != SCOPE_USER || other->needs->user_id == job->needs->user_id) &&
	       (scope != SCOPE_ACCOUNT || account_of(other) == account_of(job));
}

static double amount_of(const struct shape *shape, const struct job *job, time_t now)
{
	const struct run *run = job->run;
	time_t used_s = job->phase == PHASE_SUSPENDED ? run->earlier_s : run_used_s(run, now);

	if (shape->kind == CAP_WALL_PJ)
		return run->time_limit;
	if (shape->kind == CAP_GRP_TRES_RUN_MINS)
		return run_cpus(run) * (run->time_limit - (double)used_s / MINUTE_S);
	return !shape->tres		      ? 1 :
	       text_equal(shape->tres, "cpu") ? run_cpus(run) :
						run_memory_mb(run);
}

static double total_for(const struct cluster *cluster, const struct rule *rule,
			const struct job *job)
{
	unsigned nodes = 0;
	double total = 0;

	MAP_FOREACH (struct job, other, &cluster->jobs) {
		if (!counts_with(rule, job, other))
			continue;
		total += amount_of(rule->shape, other, cluster->now);
		VEC_FOREACH (share, &other->run->shares)
			nodes |= 1 << (share->node[1] - '0');
	}
	return text_equal(rule->shape->tres, "node") ? __builtin_popcount(nodes) : total;
}

static void check_starts(struct rig *rig, const struct effects *effects)
{
	const struct cluster *cluster = rig_cluster(rig);

	MAP_FOREACH (struct job, job, &cluster->jobs) {
		if (job->phase != PHASE_RUNNING ||
		    EXCHANGE(world.runs_seen[job->id], job->restart_count + 1) > job->restart_count)
			continue;
		world.starts++;
		for (const struct rule *rule = world.rules; rule < world.rules + world.rule_count;
		     rule++)
			if (is_under(job, rule->owner) &&
			    total_for(cluster, rule, job) > rule->value + 1e-6)
				fail_msg("round %u: job %u started over %s %s=%" PRIu64 " of %s",
					 world.round, job->id,
					 cap_types[rule->shape->kind].qos_name,
					 text_or(rule->shape->tres, ""), rule->value, rule->owner);
	}
}

/* A line at a shut gate must still be held, or a wake-up has been lost. */
static void check_gates(struct cluster *cluster)
{
	HEAP_FOREACH (struct line, line, &cluster->queue->parked)
		if (line->gate && !line->gate->is_loose && !line->gate->open_place &&
		    !limits_check_line(cluster, line).reason)
			fail_msg("round %u: a line waits at a gate for nothing", world.round);
}

static void add_rule(struct rig *rig)
{
	static const char *const of_qos[] = { "qos:normal", "qos:other" };
	static const char *const of_assoc[] = { ROOT_ACCOUNT, "t0", "t1", "a0", "a1" };
	const struct shape *shape = &RANDOM_OF(shapes);
	struct rule rule = { shape, shape->on_qos ? RANDOM_OF(of_qos) : RANDOM_OF(of_assoc),
			     shape->least + random_below(shape->most - shape->least + 1) };
	struct rule *place = world.rules;

	while (place < world.rules + world.rule_count &&
	       (place->shape != shape || place->owner != rule.owner))
		place++;
	if (place == world.rules + MOST_RULES)
		return;
	world.rule_count += place == world.rules + world.rule_count;
	*place = rule;
	policy_set_cap(rig, rule.owner, shape->kind, shape->tres, rule.value);
}

static void submit(struct rig *rig)
{
	static const char *const partitions[] = { "main", "main", "side", "main,side" };
	static const char *const qoses[] = { "normal", "other" };
	struct wish wish = {
		.user = ALICE + random_below(USERS),
		.nodes = random_below(4) == 0 ? 2 : 0,
		.cpus_per_task = 1 + random_below(3),
		.minutes = 5 + 5 * random_below(5),
		.least_minutes = random_below(8) == 0 ? 5 : 0,
		.seconds = 1 + random_below(30 * MINUTE_S),
		.partition = RANDOM_OF(partitions),
		.qos = RANDOM_OF(qoses),
		.array = random_below(8) == 0 ? "1-4" : NULL,
		.exclusive = random_below(10) == 0,
	};

	assert_true(rig_submit(rig, wish) > 0);
}

static void take_step(struct rig *rig)
{
	static const enum job_verb verbs[] = { VERB_SIGNAL, VERB_REQUEUE, VERB_SUSPEND,
					       VERB_RESUME };
	uint32_t dice = random_below(100);

	if (dice < 55)
		submit(rig);
	else if (dice < 85)
		rig_pass(rig, random_below(5 * MINUTE_S));
	else if (dice < 95)
		rig_act_on(rig, ROOT, 1 + random_below(rig_cluster(rig)->counters.last_job_id + 1),
			   RANDOM_OF(verbs));
	else if (dice < 98)
		add_rule(rig);
	else
		rig_restart(rig);
	check_gates(rig_cluster(rig));
}

/* Once all else has ended, what still waits must be over a limit even so. */
static void drain(struct rig *rig)
{
	for (uint32_t id = 1; id <= rig_cluster(rig)->counters.last_job_id; id++)
		rig_act_on(rig, ROOT, id, VERB_RESUME);
	rig_pass(rig, 3 * DAY_S);

	struct cluster *cluster = rig_cluster(rig);

	assert_int_equal(cluster->jobs_in_phase[PHASE_RUNNING], 0);
	assert_int_equal(cluster->ledgers->root->jobs + cluster->ledgers->root->hosts.count, 0);
	assert_int_equal(cluster->ledgers->root->submitted, cluster->jobs_in_phase[PHASE_PENDING]);
	MAP_FOREACH (struct line, line, &cluster->lines)
		if (line->waiting.count > 0 && !(line->gate && line->gate->is_loose) &&
		    !limits_check_line(cluster, line).is_hopeless)
			fail_msg("round %u: a line was left waiting", world.round);
}

static void no_job_starts_over_a_limit(void **state)
{
	unsigned starts = 0;

	ROUNDS_FOREACH (round, 40) {
		AUTO(rig) rig = rig_new(config, true);

		world = (__typeof__(world)){ .round = round };
		for (uint32_t i = 0; i < USERS; i++)
			policy_add_user(rig, ALICE + i, accounts[i % 3], tiers[i % 3]);
		policy_add_qos(rig, "other", 0);
		for (int i = 0; i < 4; i++)
			add_rule(rig);
		rig->check = check_starts;
		for (int i = 0; i < STEPS; i++)
			take_step(rig);
		drain(rig);
		starts += world.starts;
	}
	assert_true(starts > 1000);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(no_job_starts_over_a_limit) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
