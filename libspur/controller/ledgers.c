#include "controller/ledgers.h"

#include "base/text.h"
#include "base/times.h"
#include "controller/accrual.h"
#include "controller/budgets.h"
#include "controller/gates.h"

#define RECORD struct ledger_row
static const struct field ledger_row_fields[] = {
	FIELD(1, kind),
	FIELD(2, id),
	NESTED(3, spending, spending),
};
#undef RECORD
DEFINE_RECORD(ledger_row);

/* Finding */

static struct ledger *find(const struct cluster *cluster, struct ledger_key key)
{
	return map_get(&cluster->ledgers->all, &key);
}

static struct ledger *find_or_add(const struct cluster *cluster, struct ledger_key key)
{
	struct ledger *ledger = find(cluster, key);

	if (!ledger) {
		ledger = MUST_NEW(struct ledger);
		ledger->key = key;
		ledger->unaged = accrual_heap();
		ledger->hosts = ledger->borrowed_hosts = MAP_BY(struct host_use, index);
		must_succeed(map_add(&cluster->ledgers->all, ledger));
	}
	return ledger;
}

struct ledger *assoc_ledger(const struct cluster *cluster, const struct assoc *assoc)
{
	return assoc ? find(cluster, (struct ledger_key){ LEDGER_ASSOC, assoc->id }) : NULL;
}

struct ledger *qos_ledger(const struct cluster *cluster, const struct qos *qos)
{
	return qos ? find(cluster, (struct ledger_key){ LEDGER_QOS, qos->id }) : NULL;
}

struct ledger *scope_ledger(const struct cluster *cluster, const struct qos *qos,
			    enum cap_scope scope, uint32_t user_id, const struct assoc *assoc)
{
	struct ledger_key key = { LEDGER_QOS_USER, qos->id, user_id };
	const struct assoc *account = NULL;

	if (scope == SCOPE_ACCOUNT) {
		if (!assoc)
			return NULL;
		account = assoc_ledger(cluster, assoc)->parent->assoc;
		key = (struct ledger_key){ LEDGER_QOS_ACCOUNT, qos->id, account->id };
	} else if (scope != SCOPE_USER) {
		return qos_ledger(cluster, qos);
	}

	struct ledger *ledger = find_or_add(cluster, key);

	ledger->qos = qos;
	ledger->assoc = account;
	return ledger;
}

bool ledger_list_has(const struct ledger_list *list, const struct ledger *ledger)
{
	VEC_FOREACH (other, list)
		if (*other == ledger)
			return true;
	return false;
}

static void gather(struct ledger_list *list, struct ledger *ledger)
{
	if (ledger && !ledger_list_has(list, ledger))
		VEC_MUST_ADD(list, ledger);
}

void ledgers_gather(struct ledger_list *list, const struct cluster *cluster,
		    const struct charge *charge, uint32_t user_id)
{
	const struct qos *both[] = { charge->qos, charge->part_qos };

	for (struct ledger *each = assoc_ledger(cluster, charge->assoc); each; each = each->parent)
		gather(list, each);
	ARRAY_FOREACH (qos, both)
		for (enum cap_scope scope = SCOPE_GROUP; *qos && scope <= SCOPE_USER; scope++)
			gather(list, scope_ledger(cluster, *qos, scope, user_id, charge->assoc));
}

/* Reading */

static bool is_stored(const struct ledger *ledger)
{
	return ledger->key.kind == LEDGER_ASSOC || ledger->key.kind == LEDGER_QOS;
}

static time_t window_of(const struct cluster *cluster, const struct ledger *ledger)
{
	return ledger->key.kind == LEDGER_QOS ?
		       (time_t)cluster->config->accounting.wall_window_days * DAY_S :
		       0;
}

uint64_t ledger_held(const struct ledger *ledger, const char *tres)
{
	return text_equal(tres, "node") ? ledger->hosts.count :
					  spending_meter(&ledger->spending, tres)->held;
}

double ledger_wall_s(const struct cluster *cluster, const struct ledger *ledger, time_t now)
{
	time_t window_s = window_of(cluster, ledger);

	return window_s ? spending_wall_within_s(&ledger->spending, window_s, now) :
			  spending_spent_s(&ledger->spending, METER_WALL, now);
}

time_t time_when(const struct cluster *cluster,
		 bool (*holds)(const struct cluster *cluster, const void *context, time_t when),
		 const void *context)
{
	time_t before = 0, after = 1;

	for (; !holds(cluster, context, cluster->now + after); after *= 2) {
		if (after > INT32_MAX)
			return FOREVER;
		before = after;
	}
	while (before + 1 < after) {
		time_t middle = before + (after - before) / 2;

		*(holds(cluster, context, cluster->now + middle) ? &after : &before) = middle;
	}
	return cluster->now + after;
}

static bool decays(const struct ledger *ledger)
{
	return !ledger->qos || !(ledger->qos->flags & QOS_FLAG_NO_DECAY);
}

static uint32_t half_life_of(const struct cluster *cluster, const struct ledger *ledger)
{
	uint64_t minutes = cluster->config->accounting.half_life_minutes;

	return decays(ledger) && minutes != INFINITE ? MIN(minutes * MINUTE_S, INFINITE) : 0;
}

void ledger_open(struct cluster *cluster, struct ledger *ledger)
{
	spending_read(&ledger->spending, window_of(cluster, ledger), cluster->now);
	ledger->spending.half_life_s = half_life_of(cluster, ledger);
	budgets_watch(cluster, ledger);
	cluster->ledgers->version++;
	if (is_stored(ledger))
		heap_put(&cluster->ledgers->unsaved, ledger);
}

/* Adds what `ledger` has spent, times `sign`, to each association from `above` upwards. */
static void carry(struct cluster *cluster, const struct ledger *ledger, struct ledger *above,
		  int sign)
{
	for (; above; above = above->parent) {
		ledger_open(cluster, above);
		VEC_FOREACH (meter, &ledger->spending.meters) {
			struct meter *total = spending_edit_meter(&above->spending, meter->tres);
			double part_s =
				spending_spent_s(&ledger->spending, meter->tres, cluster->now);

			total->spent_s = MAX(total->spent_s + sign * part_s, 0);
		}
	}
}

static void reset_tree(struct cluster *cluster, struct ledger *ledger)
{
	ledger_open(cluster, ledger);
	spending_reset(&ledger->spending);
	VEC_FOREACH (child, &ledger->children)
		reset_tree(cluster, *child);
}

void ledger_set_usage(struct cluster *cluster, struct ledger *ledger, double usage)
{
	carry(cluster, ledger, ledger->parent, -1);
	reset_tree(cluster, ledger);
	spending_edit_meter(&ledger->spending, "billing")->spent_s = usage;
	carry(cluster, ledger, ledger->parent, 1);
	cluster_rearrange(cluster);
}

/* Following the registry */

static struct store_key key_of_ledger(const struct ledger *ledger)
{
	char name[16];

	snprintf(name, sizeof(name), "%c%u", ledger->key.kind == LEDGER_QOS ? 'q' : 'a',
		 ledger->key.id);
	return key_of_name(TABLE_USAGE, name);
}

static void ledger_free(struct ledger *ledger)
{
	vec_release(&ledger->children);
	vec_release(&ledger->gates);
	heap_clear(&ledger->unaged);
	map_free_objects(&ledger->hosts);
	map_free_objects(&ledger->borrowed_hosts);
	spending_clear(&ledger->spending);
	free(ledger);
}

static void attach_records(struct cluster *cluster)
{
	const struct registry *registry = registry_of(cluster);

	MAP_FOREACH (struct ledger, ledger, &cluster->ledgers->all) {
		accrual_recall(cluster, ledger);
		ledger->assoc = NULL;
		ledger->qos = NULL;
		ledger->children.count = 0;
	}
	VEC_FOREACH (assoc, &registry->assocs)
		find_or_add(cluster, (struct ledger_key){ LEDGER_ASSOC, assoc->id })->assoc = assoc;
	VEC_FOREACH (qos, &registry->qoses)
		find_or_add(cluster, (struct ledger_key){ LEDGER_QOS, qos->id })->qos = qos;
}

/* An account that moves takes its usage along. All leave first, so that no chain is a loop. */
static void link_tree(struct cluster *cluster)
{
	const struct registry *registry = registry_of(cluster);

	VEC_FOREACH (assoc, &registry->assocs) {
		struct ledger *ledger = assoc_ledger(cluster, assoc);

		if (ledger->parent != assoc_ledger(cluster, assoc_parent(registry, assoc)))
			carry(cluster, ledger, TAKE(ledger->parent), -1);
	}
	VEC_FOREACH (assoc, &registry->assocs) {
		struct ledger *ledger = assoc_ledger(cluster, assoc);
		struct ledger *parent = assoc_ledger(cluster, assoc_parent(registry, assoc));

		if (!parent) {
			cluster->ledgers->root = ledger;
			continue;
		}
		VEC_MUST_ADD(&parent->children, ledger);
		if (!EXCHANGE(ledger->parent, parent) && ledger->spending.meters.count > 0)
			carry(cluster, ledger, parent, 1);
	}
}

/* What a removed association has spent stays with those that were above it. */
static void drop_orphans(struct cluster *cluster)
{
	SCOPED_VEC(struct ledger *) orphans = { 0 };

	MAP_FOREACH (struct ledger, ledger, &cluster->ledgers->all)
		if (!ledger->assoc && !ledger->qos)
			VEC_MUST_ADD(&orphans, ledger);
	VEC_FOREACH (orphan, &orphans) {
		if (is_stored(*orphan))
			batch_delete(&cluster->effects.batch, key_of_ledger(*orphan));
		heap_remove(&cluster->ledgers->budgets, *orphan);
		heap_remove(&cluster->ledgers->unsaved, *orphan);
		map_remove(&cluster->ledgers->all, *orphan);
		ledger_free(*orphan);
	}
}

void ledgers_rebuild(struct cluster *cluster)
{
	gates_drop_all(cluster);
	stakes_withdraw_all(cluster);
	attach_records(cluster);
	link_tree(cluster);
	drop_orphans(cluster);
	MAP_FOREACH (struct ledger, ledger, &cluster->ledgers->all)
		if (ledger->spending.meters.count > 0 &&
		    ledger->spending.half_life_s != half_life_of(cluster, ledger))
			ledger_open(cluster, ledger);
	stakes_deposit_all(cluster);
	cluster->ledgers->version++;
}

/* PriorityUsageResetPeriod */

/* The start, in local time, of the period that has `when` in it or of one `ahead` of that. */
static time_t period_start(uint16_t period, time_t when, int ahead)
{
	static const int months[] = { [PRIORITY_RESET_MONTHLY] = 1,
				      [PRIORITY_RESET_QUARTERLY] = 3,
				      [PRIORITY_RESET_YEARLY] = 12 };
	struct tm now, start = { .tm_isdst = -1, .tm_mday = 1 };

	localtime_r(&when, &now);
	start.tm_year = now.tm_year;
	start.tm_mon = now.tm_mon;
	if (period == PRIORITY_RESET_DAILY)
		start.tm_mday = now.tm_mday + ahead;
	else if (period == PRIORITY_RESET_WEEKLY)
		start.tm_mday = now.tm_mday - now.tm_wday + 7 * ahead;
	else
		start.tm_mon += months[period] * ahead - now.tm_mon % months[period];
	return mktime(&start);
}

static void plan_reset(struct cluster *cluster)
{
	uint16_t period = cluster->config->accounting.reset_period;

	cluster->ledgers->reset_time =
		period > PRIORITY_RESET_NOW ? period_start(period, cluster->now, 1) : FOREVER;
}

static void reset_all(struct cluster *cluster)
{
	reset_tree(cluster, cluster->ledgers->root);
	VEC_FOREACH (qos, &registry_of(cluster)->qoses)
		if (decays(qos_ledger(cluster, qos)))
			reset_tree(cluster, qos_ledger(cluster, qos));
	plan_reset(cluster);
	cluster_rearrange(cluster);
}

void ledgers_run_timers(struct cluster *cluster)
{
	if (cluster->now >= cluster->ledgers->reset_time)
		reset_all(cluster);
	budgets_run_timers(cluster);
	gates_run_timers(cluster);
	accrual_run(cluster);
}

time_t ledgers_next_time(const struct cluster *cluster)
{
	if (accrual_is_due(cluster))
		return cluster->now;
	return MIN(cluster->ledgers->reset_time,
		   MIN(budgets_next_time(cluster), gates_next_time(cluster)));
}

/* Storing */

void ledgers_save(struct cluster *cluster)
{
	HEAP_FOREACH (struct ledger, ledger, &cluster->ledgers->unsaved) {
		struct ledger_row row = { ledger->key.kind, ledger->key.id, &ledger->spending };

		batch_put_record(&cluster->effects.batch, key_of_ledger(ledger), &ledger_row_record,
				 &row);
		heap_remove(&cluster->ledgers->unsaved, ledger);
	}
}

void ledger_restore(struct cluster *cluster, struct ledger_row *row)
{
	struct ledger *ledger = find(cluster, (struct ledger_key){ row->kind, row->id });
	uint16_t period = cluster->config->accounting.reset_period;

	if (!ledger || !row->spending)
		return;
	ledger->spending = EXCHANGE(*row->spending, ledger->spending);
	if (period == PRIORITY_RESET_NONE || !decays(ledger))
		return;

	/* A reset may have fallen due while the controller was away. */
	time_t reset_time = period == PRIORITY_RESET_NOW ? cluster->now :
							   period_start(period, cluster->now, 0);

	if (ledger->spending.read_time < reset_time) {
		spending_read(&ledger->spending, window_of(cluster, ledger), reset_time);
		spending_reset(&ledger->spending);
		heap_put(&cluster->ledgers->unsaved, ledger);
	}
}

void ledgers_init(struct cluster *cluster)
{
	struct ledgers *ledgers = cluster->ledgers = MUST_NEW(struct ledgers);

	ledgers->all = MAP_BY(struct ledger, key);
	ledgers->stakes = SET_OF(struct stake, place);
	ledgers->loans = SET_OF(struct stake, loan_place);
	ledgers->unsaved = SET_OF(struct ledger, unsaved_place);
	ledgers->budgets = HEAP_OF(struct ledger, budget_place, budget_ends_before);
	ledgers->unjudged = accrual_heap();
	ledgers->with_turns = SET_OF(struct ledger, turns_place);
	gates_init(cluster);
	plan_reset(cluster);
	ledgers_rebuild(cluster);
}

void ledgers_destroy(struct cluster *cluster)
{
	struct ledgers *ledgers = cluster->ledgers;

	heap_clear(&ledgers->budgets);
	heap_clear(&ledgers->unsaved);
	heap_clear(&ledgers->unjudged);
	heap_clear(&ledgers->with_turns);
	gates_destroy(cluster);
	while (ledgers->stakes.count > 0)
		stake_free(ledgers->stakes.items[--ledgers->stakes.count]);
	MAP_FOREACH (struct ledger, ledger, &ledgers->all)
		ledger_free(ledger);
	heap_clear(&ledgers->stakes);
	heap_clear(&ledgers->loans);
	map_clear(&ledgers->all);
	free(ledgers);
}
