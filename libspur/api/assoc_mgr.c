/* The registry with its usage at this moment, as `scontrol show assoc_mgr` prints it. */
#include "api/call.h"
#include "api/db.h"
#include "api/result.h"
#include "base/text.h"

#define NEW(exchange, type, count) ((type *)exchange_got(exchange, calloc(count, sizeof(type))))

/* Every array is in the order of the registry's TRES. */
struct gauges {
	uint64_t *held, *booked_s;
	long double *spent_s;
	long double usage;
};

static struct gauges export_meters(struct exchange *exchange, const struct ledger_reading *reading)
{
	const struct registry *registry = &exchange->registry;
	struct gauges gauges = { NEW(exchange, uint64_t, registry->tres.count),
				 NEW(exchange, uint64_t, registry->tres.count),
				 NEW(exchange, long double, registry->tres.count) };

	for (uint32_t i = 0; i < registry->tres.count && !exchange->failed; i++) {
		VEC_FOREACH (meter, &reading->meters) {
			if (!text_equal(meter->tres, registry->tres.items[i].name))
				continue;
			gauges.held[i] = meter->held;
			gauges.booked_s[i] = (uint64_t)meter->booked_s;
			gauges.spent_s[i] = meter->spent_s;
			if (text_equal(meter->tres, "billing"))
				gauges.usage = meter->spent_s;
		}
	}
	return gauges;
}

static void export_cap_arrays(struct exchange *exchange, void *rec, const struct caps *caps,
			      bool of_qos)
{
	const struct registry *registry = &exchange->registry;

	for (enum cap_kind kind = 0; kind < CAP_KIND_COUNT; kind++) {
		struct tres_limit *limit = cap_place_in(rec, kind, of_qos);

		if (!limit || !cap_types[kind].is_per_tres)
			continue;
		limit->counts = NEW(exchange, uint64_t, registry->tres.count);
		for (uint32_t i = 0; limit->counts && i < registry->tres.count; i++)
			limit->counts[i] = caps_get(caps, kind, registry->tres.items[i].name);
	}
}

static int compare_readings(const void *a, const void *b)
{
	const struct ledger_reading *first = a, *second = b;

	if (first->qos_id != second->qos_id)
		return COMPARE(first->qos_id, second->qos_id);
	if (first->assoc_id != second->assoc_id)
		return COMPARE(first->assoc_id, second->assoc_id);
	return COMPARE(first->user_id, second->user_id);
}

static const struct ledger_reading *find_total(const struct usage_report *report, uint32_t qos_id,
					       uint32_t assoc_id)
{
	static const struct ledger_reading nothing;
	const struct ledger_reading key = { qos_id, assoc_id, NO_VAL };
	const struct ledger_reading *found =
		report->ledgers.count ? bsearch(&key, report->ledgers.items, report->ledgers.count,
						sizeof(key), compare_readings) :
					NULL;

	return found ? found : &nothing;
}

/* Associations */

static slurmdb_assoc_rec_t *export_used_assoc(struct exchange *exchange,
					      const struct usage_report *report,
					      const struct assoc *assoc)
{
	const struct ledger_reading *reading = find_total(report, 0, assoc->id);
	slurmdb_assoc_rec_t *rec = export_assoc(exchange, assoc, 0);
	SCOPED(assoc) resolved = assoc_unset();

	if (!rec || !(rec->usage = NEW(exchange, slurmdb_assoc_usage_t, 1)))
		return rec;

	struct gauges gauges = export_meters(exchange, reading);

	*rec->usage = (slurmdb_assoc_usage_t){
		.accrue_cnt = reading->accruing,
		.grp_used_tres = gauges.held,
		.grp_used_tres_run_secs = gauges.booked_s,
		.grp_used_wall = reading->wall_s,
		.tres_cnt = exchange->registry.tres.count,
		.usage_raw = gauges.usage,
		.usage_tres_raw = gauges.spent_s,
		.used_jobs = reading->jobs,
		.used_submit_jobs = reading->submitted,
	};
	exchange_check(exchange, assoc_resolve(&resolved, &exchange->registry, assoc));
	export_cap_arrays(exchange, rec, &resolved.caps, false);
	return rec;
}

/* Those that were asked for, and the accounts above them, whose limits bind them too. */
static void export_used_assocs(struct exchange *exchange, list_t *list,
			       const struct usage_report *report, const struct criteria *where)
{
	const struct registry *registry = &exchange->registry;
	AUTO_FREE bool *is_shown = NEW(exchange, bool, registry->assocs.count + 1);

	if (!is_shown || !list)
		return;
	VEC_FOREACH (assoc, &registry->assocs)
		if (criteria_match_assoc(where, registry, assoc))
			for (const struct assoc *each = assoc; each;
			     each = assoc_parent(registry, each))
				is_shown[each - registry->assocs.items] = true;
	VEC_FOREACH (assoc, &registry->assocs)
		if (is_shown[assoc - registry->assocs.items])
			exchange_append(exchange, list, export_used_assoc(exchange, report, assoc),
					slurmdb_destroy_assoc_rec);
	slurm_list_sort(list, assoc_rec_compare);
}

/* QOS */

static const char *account_of(const struct registry *registry, uint32_t assoc_id)
{
	VEC_FOREACH (assoc, &registry->assocs)
		if (assoc->id == assoc_id)
			return assoc->account;
	return NULL;
}

static void add_used_limits(struct exchange *exchange, slurmdb_qos_usage_t *usage,
			    const struct ledger_reading *reading)
{
	slurmdb_used_limits_t *used = NEW(exchange, slurmdb_used_limits_t, 1);

	if (!used)
		return;

	struct gauges gauges = export_meters(exchange, reading);

	free(gauges.spent_s);
	*used = (slurmdb_used_limits_t){
		.accrue_cnt = reading->accruing,
		.acct = reading->assoc_id ?
				exchange_strdup(exchange, account_of(&exchange->registry,
								     reading->assoc_id)) :
				NULL,
		.jobs = reading->jobs,
		.submit_jobs = reading->submitted,
		.tres = gauges.held,
		.tres_run_secs = gauges.booked_s,
		.uid = reading->user_id,
	};
	exchange_append(exchange,
			reading->assoc_id ? usage->acct_limit_list : usage->user_limit_list, used,
			slurmdb_destroy_used_limits);
}

static slurmdb_qos_rec_t *export_used_qos(struct exchange *exchange,
					  const struct usage_report *report, const struct qos *qos)
{
	const struct ledger_reading *total = find_total(report, qos->id, 0);
	slurmdb_qos_rec_t *rec = export_qos(exchange, qos);

	if (!rec || !(rec->usage = NEW(exchange, slurmdb_qos_usage_t, 1)))
		return rec;

	struct gauges gauges = export_meters(exchange, total);

	*rec->usage = (slurmdb_qos_usage_t){
		.accrue_cnt = total->accruing,
		.acct_limit_list =
			exchange_got(exchange, slurm_list_create(slurmdb_destroy_used_limits)),
		.grp_used_jobs = total->jobs,
		.grp_used_submit_jobs = total->submitted,
		.grp_used_tres = gauges.held,
		.grp_used_tres_run_secs = gauges.booked_s,
		.grp_used_wall = total->wall_s,
		.tres_cnt = exchange->registry.tres.count,
		.usage_raw = gauges.usage,
		.usage_tres_raw = gauges.spent_s,
		.user_limit_list =
			exchange_got(exchange, slurm_list_create(slurmdb_destroy_used_limits)),
	};
	export_cap_arrays(exchange, rec, &qos->caps, true);
	VEC_FOREACH (reading, &report->ledgers)
		if (reading->qos_id == qos->id && reading != total)
			add_used_limits(exchange, rec->usage, reading);
	return rec;
}

/* The call */

static void fill(struct exchange *exchange, assoc_mgr_info_msg_t *msg,
		 const struct usage_report *report, const assoc_mgr_info_request_msg_t *req)
{
	const struct registry *registry = &exchange->registry;
	SCOPED(criteria) of_assocs = criteria_unset();
	SCOPED(criteria) of_qoses = criteria_unset();

	import_names(exchange, &of_assocs.accounts, req->acct_list, true);
	import_names(exchange, &of_assocs.users, req->user_list, false);
	import_names(exchange, &of_qoses.qoses, req->qos_list, true);
	msg->assoc_list = exchange_got(exchange, slurm_list_create(slurmdb_destroy_assoc_rec));
	msg->qos_list = exchange_got(exchange, slurm_list_create(slurmdb_destroy_qos_rec));
	msg->user_list = exchange_got(exchange, slurm_list_create(slurmdb_destroy_user_rec));
	msg->tres_names = NEW(exchange, char *, registry->tres.count);
	for (; msg->tres_names && msg->tres_cnt < registry->tres.count; msg->tres_cnt++)
		msg->tres_names[msg->tres_cnt] =
			exchange_strdup(exchange, registry->tres.items[msg->tres_cnt].name);

	if (req->flags & ASSOC_MGR_INFO_FLAG_ASSOC)
		export_used_assocs(exchange, msg->assoc_list, report, &of_assocs);
	VEC_FOREACH (qos, &registry->qoses)
		if ((req->flags & ASSOC_MGR_INFO_FLAG_QOS) && criteria_match_qos(&of_qoses, qos))
			exchange_append(exchange, msg->qos_list,
					export_used_qos(exchange, report, qos),
					slurmdb_destroy_qos_rec);
	VEC_FOREACH (person, &registry->people)
		if ((req->flags & ASSOC_MGR_INFO_FLAG_USERS) &&
		    criteria_match_person(&of_assocs, registry, person))
			exchange_append(exchange, msg->user_list,
					export_user(exchange, person, false),
					slurmdb_destroy_user_rec);
}

int slurm_load_assoc_mgr_info(assoc_mgr_info_request_msg_t *req, assoc_mgr_info_msg_t **resp)
{
	SCOPED(exchange) exchange = { .has_registry = true };
	SCOPED(usage_report) report = usage_report_unset();

	if (!req || !resp)
		return FAIL_NULL();
	*resp = NULL;
	if (call_simply(&msg_read_usage, NULL, &report, &exchange.err) < 0)
		return error_publish(&exchange.err);
	if (report.registry)
		exchange.registry = TAKE(*report.registry);
	VEC_SORT(&report.ledgers, compare_readings);

	assoc_mgr_info_msg_t *msg = NEW(&exchange, assoc_mgr_info_msg_t, 1);

	if (msg)
		fill(&exchange, msg, &report, req);
	if (exchange.failed) {
		slurm_free_assoc_mgr_info_msg(msg);
		return error_publish(&exchange.err);
	}
	*resp = msg;
	return 0;
}

void slurm_free_assoc_mgr_info_msg(assoc_mgr_info_msg_t *msg)
{
	if (!msg)
		return;
	slurm_list_destroy(msg->assoc_list);
	slurm_list_destroy(msg->qos_list);
	slurm_list_destroy(msg->user_list);
	for (uint32_t i = 0; i < msg->tres_cnt; i++)
		free(msg->tres_names[i]);
	free(msg->tres_names);
	free(msg);
}

void slurm_free_assoc_mgr_info_request_members(assoc_mgr_info_request_msg_t *msg)
{
	if (!msg)
		return;
	slurm_list_destroy(TAKE(msg->acct_list));
	slurm_list_destroy(TAKE(msg->qos_list));
	slurm_list_destroy(TAKE(msg->user_list));
}

void slurm_free_assoc_mgr_info_request_msg(assoc_mgr_info_request_msg_t *msg)
{
	slurm_free_assoc_mgr_info_request_members(msg);
	free(msg);
}
