/* The calls of history. testsuite/cli/sacct.t runs these once it has made jobs 1 to 6. */
#include <slurm/slurmdb.h>
#include <unistd.h>

#include "harness.h"

static list_t *list_of(void *item)
{
	list_t *list = slurm_list_create(NULL);

	slurm_list_append(list, item);
	return list;
}

static void a_job_comes_with_its_steps(void)
{
	slurmdb_job_cond_t cond = { .step_list = slurm_list_create(slurm_destroy_selected_step) };

	CHECK(slurm_addto_step_list(cond.step_list, "1,99_3.batch") == 2);
	FAILS(slurm_addto_step_list(cond.step_list, "1.x"), ESLURM_INVALID_JOB_ID);

	list_t *jobs = slurmdb_jobs_get(NULL, &cond);

	CHECK(jobs && slurm_list_count(jobs) == 1);

	slurmdb_job_rec_t *job = slurm_list_pop(jobs);
	const slurmdb_step_rec_t *script = job->first_step_ptr;

	CHECK(job->state == JOB_COMPLETE && job->uid == getuid() && job->derived_ec == 4 << 8);
	CHECK(strcmp(job->tres_alloc_str, "1=2,2=1536,4=1,5=2") == 0);
	CHECK(slurm_list_count(job->steps) == 3 && script->job_ptr == job);
	CHECK(script->step_id.step_id == SLURM_BATCH_SCRIPT && script->stats.tres_usage_in_max);
	slurmdb_destroy_job_rec(job);
	slurm_list_destroy(jobs);
	slurmdb_destroy_job_cond_members(&cond);
}

static void a_name_is_refused_where_a_number_belongs(void)
{
	slurmdb_job_cond_t cond = { .userid_list = list_of("alice") };

	CHECK(!slurmdb_jobs_get(NULL, &cond) && errno == EINVAL);
	slurmdb_destroy_job_cond_members(&cond);
}

static void tres_texts_are_read_and_divided(void)
{
	char *means = slurmdb_ave_tres_usage("1=9,12=1000", 2);

	CHECK(strcmp(means, "1=4,12=500") == 0);
	CHECK(slurmdb_find_tres_count_in_string(means, 12) == 500);
	CHECK(slurmdb_find_tres_count_in_string(means, 2) == INFINITE64);
	CHECK(!slurmdb_ave_tres_usage(NULL, 2) && !slurmdb_ave_tres_usage(means, 0));
	free(means);
}

static int stop_at_third(const spur_run_t *run, void *count)
{
	return ++*(int *)count == 3;
}

static void a_visitor_can_stop_the_walk(void)
{
	int count = 0;

	FAILS(spur_walk_history(NULL, stop_at_third, &count), ECANCELED);
	CHECK(count == 3);
	SUCCEEDS(spur_walk_history(NULL, stop_at_third, &count));
	CHECK(count == 9);
	FAILS(spur_walk_history(&(spur_history_filter_t){ .job_count = 1 }, stop_at_third, NULL),
	      EINVAL);
}

const struct test tests[] = {
	TEST(a_job_comes_with_its_steps),
	TEST(a_name_is_refused_where_a_number_belongs),
	TEST(tres_texts_are_read_and_divided),
	TEST(a_visitor_can_stop_the_walk),
	{ 0 },
};
