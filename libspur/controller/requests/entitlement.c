/* The part of admission that accounting decides. admission.h declares it. */
#include <ctype.h>
#include <slurm/spur.h>

#include "base/names.h"
#include "base/text.h"
#include "controller/limits.h"
#include "controller/parts.h"
#include "controller/requests/admission.h"

static bool enforces(const struct cluster *cluster, uint16_t what)
{
	return cluster->config->accounting.enforce & what;
}

/* The registry's names are in lower case. Any other name is left as it is. */
static void match_case(const struct registry *registry, char **name, bool is_qos)
{
	AUTO_FREE char *lower = must_strdup(*name);

	for (char *next = lower; next && *next; next++)
		*next = tolower((unsigned char)*next);
	if (lower && (is_qos ? (void *)qos_find(registry, lower) : account_find(registry, lower)))
		must_replace(name, lower);
}

static const char *default_qos(const struct cluster *cluster, const struct assoc *assoc)
{
	const struct registry *registry = registry_of(cluster);
	const struct qos *qos = qos_by_id(registry, assoc_default_qos_id(registry, assoc));
	uint32_t choices = 0;

	if (qos)
		return qos->name;
	VEC_FOREACH (each, &registry->qoses)
		if (assoc_allows_qos(registry, assoc, each->id) && ++choices)
			qos = each;
	return choices == 1 ? qos->name : NORMAL_QOS;
}

void entitlement_fill(const struct cluster *cluster, struct job_needs *needs)
{
	match_case(registry_of(cluster), &needs->account, false);
	match_case(registry_of(cluster), &needs->qos, true);

	const struct assoc *assoc = charge_of(cluster, needs, NULL).assoc;

	/* A cluster that nobody has given accounts shows none on its jobs, as Slurm's does. */
	if (!cluster->accounts->is_stored && !cluster->accounts->is_declared &&
	    !enforces(cluster, ENFORCE_ASSOCIATIONS))
		return;
	if (assoc && !needs->account)
		needs->account = must_strdup(assoc->account);
	if (!needs->qos)
		needs->qos = must_strdup(assoc ? default_qos(cluster, assoc) : NORMAL_QOS);
}

static int check_assoc(const struct cluster *cluster, const struct demand *demand,
		       const struct venue *venue, struct error *err)
{
	const struct person *person = person_of(cluster, demand->needs->user_id);
	const struct assoc *assoc = venue->charge.assoc;

	if (assoc && assoc->partition && demand->venues.count > 1)
		return error_code(err, ESLURM_PARTITION_ASSOC);
	if (assoc || !enforces(cluster, ENFORCE_ASSOCIATIONS))
		return 0;
	if (!person)
		return error_set(err, ESLURM_INVALID_ACCOUNT, "accounting does not know user %u",
				 demand->needs->user_id);
	return error_set(
		err, ESLURM_INVALID_ACCOUNT,
		"%s has no association with the account %s for the partition %s", person->name,
		text_or(demand->needs->account, text_or(person->default_account, "(none)")),
		venue->part->partition.name);
}

static int check_qos(const struct cluster *cluster, const struct request *request,
		     const struct job_needs *needs, const struct charge *charge, struct error *err)
{
	const struct qos *qos = charge->qos;

	if (qos && (qos->flags & QOS_FLAG_REQ_RESV) && !needs->reservation)
		return error_set(err, ESLURM_INVALID_QOS, "a job under %s must name a reservation",
				 qos->name);
	if (!enforces(cluster, ENFORCE_QOS))
		return 0;
	if (!qos)
		return error_set(err, ESLURM_INVALID_QOS, "there is no QOS %.100s", needs->qos);
	if (request->role == ROLE_USER &&
	    !assoc_allows_qos(registry_of(cluster), charge->assoc, qos->id))
		return error_set(err, ESLURM_INVALID_QOS,
				 "%s may not use the QOS %s in this account and partition",
				 charge->assoc->user, qos->name);
	return 0;
}

int entitlement_check(const struct cluster *cluster, const struct request *request,
		      const struct demand *demand, struct error *err)
{
	VEC_FOREACH (venue, &demand->venues)
		if (check_assoc(cluster, demand, venue, err) < 0 ||
		    check_qos(cluster, request, demand->needs, &venue->charge, err) < 0)
			return -1;
	return 0;
}

static int refuse(const struct limit *limit, struct error *err)
{
	return error_set_as_slurm(err, ESLURM_ACCOUNTING_POLICY, "%s",
				  job_reason_name(limit->reason));
}

static bool denies(const struct demand *demand)
{
	VEC_FOREACH (venue, &demand->venues) {
		const struct qos *both[] = { venue->charge.qos, venue->charge.part_qos };

		ARRAY_FOREACH (qos, both)
			if (*qos && ((*qos)->flags & QOS_FLAG_DENY_LIMIT))
				return true;
	}
	return false;
}

static void warn(struct admission *admission, const struct limit *limit)
{
	SCOPED(buffer) text = { 0 };

	limit_put(&text, limit);
	snprintf(admission->warning, sizeof(admission->warning),
		 "this job can never start as it is: it is %s %s, and will wait as %s",
		 limit->kind == CAP_MIN_TRES_PJ ? "under" : "over", buffer_text(&text),
		 job_reason_name(limit->reason));
}

int entitlement_check_limits(struct admission *admission, const struct cluster *cluster,
			     const struct job *job, bool warns, struct error *err)
{
	const struct demand *demand = line_demand(cluster, admission->line);
	const struct ledger_list *counted = job->id ? &line_of(job)->ledgers : NULL;
	struct limit limit;

	VEC_FOREACH (venue, &demand->venues) {
		limit = limits_check_submission(cluster, &(struct bid){ demand, venue },
						job_task_count(job), counted);
		if (limit.reason)
			return refuse(&limit, err);
	}
	limit = limits_check_line(cluster, admission->line);
	if (limit.is_hopeless && denies(demand))
		return refuse(&limit, err);
	if (limit.is_hopeless && warns)
		warn(admission, &limit);
	return 0;
}
