/* Changing what history says of jobs. Like the registry's changes, these wait for a commit. */
#include "api/call.h"
#include "api/db.h"
#include "api/result.h"
#include "base/text.h"
#include "base/times.h"

static struct amendment amendment_of(const slurmdb_job_rec_t *run, const slurmdb_job_rec_t *changes)
{
	return (struct amendment){ run->db_index,	run->jobid,	     run->restart_cnt,
				   changes->derived_ec, changes->derived_es, changes->admin_comment,
				   changes->extra,	changes->wckey };
}

static void check_request(struct exchange *exchange, const slurmdb_job_cond_t *cond,
			  const slurmdb_job_rec_t *changes)
{
	if (!exchange->db_conn)
		exchange_fail(exchange, ESLURM_DB_CONNECTION_INVALID, "there is no connection");
	else if (!cond || !changes || slurm_list_is_empty(cond->step_list))
		exchange_fail(exchange, EINVAL, "name the jobs to change in step_list");
	else if (changes->system_comment || changes->tres_alloc_str)
		exchange_fail(exchange, ESLURM_NOT_SUPPORTED,
			      "changing a job's system_comment or tres_alloc_str is not supported");
	else if (changes->derived_ec == NO_VAL && !changes->derived_es && !changes->admin_comment &&
		 !changes->extra && !changes->wckey)
		exchange_fail(exchange, SLURM_NO_CHANGE_IN_DATA, "nothing is to be changed");
}

/* A run has one amendment at most. Only the first `earlier` can be of the same run. */
static void add(struct exchange *exchange, struct amendments *all, uint32_t earlier,
		const struct amendment *fresh)
{
	struct amendment *place = NULL;

	for (uint32_t i = 0; !place && i < earlier; i++)
		if (all->items.items[i].arrival == fresh->arrival &&
		    all->items.items[i].job_id == fresh->job_id &&
		    all->items.items[i].restart_count == fresh->restart_count)
			place = &all->items.items[i];
	if (!place && (place = exchange_got(exchange, VEC_PUSH(&all->items))))
		*place = amendment_unset();
	if (place)
		exchange_check(exchange, record_merge(&amendment_record, place, fresh));
}

static char *describe(const slurmdb_job_rec_t *run)
{
	struct buffer text = { 0 };

	buffer_printf(&text, "%u submitted at ", run->jobid);
	date_put(&text, run->submit);
	return buffer_take_text(&text);
}

/* The connection takes the amendments only once the controller has found them fit. */
static void propose(struct exchange *exchange, list_t *runs, const slurmdb_job_rec_t *changes,
		    list_t *names)
{
	struct amendments *pending = db_amendments(exchange->db_conn);
	SCOPED(amendments) all = amendments_unset();

	exchange_check(exchange, record_merge(&amendments_record, &all, pending));
	LIST_EACH (slurmdb_job_rec_t, run, runs) {
		struct amendment fresh = amendment_of(run, changes);

		add(exchange, &all, exchange->failed ? 0 : pending->items.count, &fresh);
		exchange_append(exchange, names, describe(run), free);
	}
	if (exchange->failed)
		return;
	exchange->failed = call_simply(&msg_amend_history, &all, NULL, &exchange->err) < 0;
	if (!exchange->failed)
		all = EXCHANGE(*pending, all);
}

list_t *slurmdb_job_modify(void *db_conn, slurmdb_job_cond_t *job_cond, slurmdb_job_rec_t *job)
{
	SCOPED(exchange) exchange = { db_conn };

	check_request(&exchange, job_cond, job);
	if (exchange.failed)
		return exchange_return(&exchange, NULL);

	list_t *names = slurm_list_create(free), *runs = slurmdb_jobs_get(db_conn, job_cond);

	if (!runs)
		exchange_fail_as_last(&exchange);
	else if (slurm_list_is_empty(runs))
		exchange_fail(&exchange, SLURM_NO_CHANGE_IN_DATA, "history has no such job");
	else
		propose(&exchange, runs, job, names);
	slurm_list_destroy(runs);
	return exchange_return(&exchange, names);
}
