/* NULL, and arguments that are wrong or too large. */
#include <signal.h>

#include "harness.h"

static void null_is_einval_in_calls_about_jobs(void)
{
	job_desc_msg_t job = job_running(SLEEPER);
	submit_response_msg_t *answer;
	job_array_resp_msg_t *resp;
	kill_jobs_resp_msg_t *killed;

	FAILS(slurm_suspend2(NULL, &resp), EINVAL);
	FAILS(slurm_suspend2("1", NULL), EINVAL);
	FAILS(slurm_resume2(NULL, &resp), EINVAL);
	FAILS(slurm_resume2("1", NULL), EINVAL);
	FAILS(slurm_requeue2(NULL, 0, &resp), EINVAL);
	FAILS(slurm_requeue2("1", 0, NULL), EINVAL);
	FAILS(slurm_submit_batch_job(NULL, &answer), EINVAL);
	FAILS(slurm_submit_batch_job(&job, NULL), EINVAL);
	FAILS(slurm_job_will_run(NULL), EINVAL);
	FAILS(slurm_allocate_resources(&job, NULL), EINVAL);
	FAILS(slurm_allocation_lookup(1, NULL), EINVAL);
	FAILS(slurm_complete_job(NULL, 0), EINVAL);
	FAILS(slurm_kill_job2(NULL, SIGKILL, 0, NULL), EINVAL);
	FAILS(slurm_kill_jobs(NULL, &killed), EINVAL);
	FAILS(slurm_notify_job(1, NULL), EINVAL);
	FAILS(slurm_update_job(NULL), EINVAL);
	FAILS(slurm_top_job(NULL), EINVAL);
	FAILS(slurm_load_jobs(0, NULL, 0), EINVAL);
	FAILS(slurm_load_job_user(NULL, 0, 0), EINVAL);
	FAILS(slurm_load_job_state(1, NULL, NULL), EINVAL);
	FAILS(slurm_job_batch_script(NULL, 1), EINVAL);
	FAILS(slurm_get_end_time(1, NULL), EINVAL);
	FAILS(spur_walk_jobs(NULL, NULL, NULL), EINVAL);
	CHECK(!slurm_allocate_resources_blocking(NULL, 0, NULL) && errno == EINVAL);
	CHECK(slurm_load_job(NULL, 1, 0) == EINVAL);
	CHECK(slurm_update_job2(&job, NULL) == EINVAL);
}

static void null_is_einval_in_calls_about_the_cluster(void)
{
	node_info_msg_t *nodes;

	FAILS(slurm_load_node(0, NULL, 0), EINVAL);
	FAILS(slurm_load_node_single(&nodes, NULL, 0), EINVAL);
	FAILS(slurm_update_node(NULL), EINVAL);
	FAILS(slurm_delete_node(NULL), EINVAL);
	FAILS(slurm_load_partitions(0, NULL, 0), EINVAL);
	FAILS(slurm_create_partition(NULL), EINVAL);
	FAILS(slurm_update_partition(NULL), EINVAL);
	FAILS(slurm_delete_partition(NULL), EINVAL);
	FAILS(slurm_load_reservations(0, NULL), EINVAL);
	FAILS(slurm_update_reservation(NULL), EINVAL);
	FAILS(slurm_delete_reservation(NULL), EINVAL);
	FAILS(slurm_load_licenses(0, NULL, 0), EINVAL);
	FAILS(slurm_get_statistics(NULL, NULL), EINVAL);
	FAILS(slurm_hostlist_count(NULL), EINVAL);
	FAILS(spur_walk_settings(NULL, NULL), EINVAL);
	FAILS(spur_cluster_status(NULL), EINVAL);
	CHECK(!slurm_create_reservation(NULL) && errno == EINVAL);
	CHECK(!spur_local_setting(NULL) && errno == EINVAL);
	CHECK(!slurm_list_pop(NULL) && !slurm_list_next(NULL) && errno == EINVAL);
}

/* It passes by returning. */
static void freeing_or_initialising_null_does_not_crash(void)
{
	slurm_free_job_array_resp(NULL);
	slurm_free_job_info_msg(NULL);
	slurm_free_job_state_response_msg(NULL);
	slurm_free_kill_jobs_response_msg(NULL);
	slurm_free_license_info_msg(NULL);
	slurm_free_node_info_msg(NULL);
	slurm_free_partition_info_msg(NULL);
	slurm_free_reservation_info_msg(NULL);
	slurm_free_resource_allocation_response_msg(NULL);
	slurm_free_stats_response_msg(NULL);
	slurm_free_submit_response_response_msg(NULL);
	slurm_hostlist_destroy(NULL);
	slurm_list_destroy(NULL);
	slurm_list_iterator_destroy(NULL);
	slurm_init_job_desc_msg(NULL);
	slurm_init_part_desc_msg(NULL);
	slurm_init_resv_desc_msg(NULL);
	slurm_init_update_node_msg(NULL);
}

/* Changes one member of a good job, and expects a code and a word of the sentence. */
#define REFUSES(member, value, code, word)                                                         \
	do {                                                                                       \
		job_desc_msg_t job = job_running(SLEEPER);                                         \
		submit_response_msg_t *answer;                                                     \
		job.member = (value);                                                              \
		FAILS(slurm_submit_batch_job(&job, &answer), code);                                \
		CHECK(!answer && strstr(spur_last_error().text, word));                            \
	} while (0)

static void a_wrong_job_is_refused_with_the_cause(void)
{
	REFUSES(script, NULL, ESLURM_JOB_SCRIPT_MISSING, "script");
	REFUSES(environment, NULL, EINVAL, "environment");
	REFUSES(argc, 2, EINVAL, "argv");
	REFUSES(burst_buffer, "capacity=1G", ESLURM_NOT_SUPPORTED, "burst_buffer");
	REFUSES(partition, "nowhere", ESLURM_INVALID_PARTITION_NAME, "partition");
}

static void the_limit_on_a_script_is_exact(void)
{
	char *script = calloc(SPUR_MAX_SCRIPT_SIZE + 2, 1);
	static const char start[] = "#!/bin/sh\nexit 7\n";
	uint32_t state, status;

	CHECK(script);
	memset(script, '\n', SPUR_MAX_SCRIPT_SIZE + 1);
	memcpy(script, start, sizeof(start) - 1);
	REFUSES(script, script, ESLURM_PATHNAME_TOO_LONG, "16 MiB");
	REFUSES(environment, &script, ESLURM_PATHNAME_TOO_LONG, "8 MiB");
	REFUSES(comment, script, ESLURM_PATHNAME_TOO_LONG, "4 MiB");
	script[SPUR_MAX_SCRIPT_SIZE] = '\0';
	SUCCEEDS(spur_wait_job(job_submit(job_running(script)), 60, &state, &status));
	CHECK(state == JOB_FAILED && WEXITSTATUS(status) == 7);
	free(script);
}

const struct test tests[] = {
	TEST(null_is_einval_in_calls_about_jobs),
	TEST(null_is_einval_in_calls_about_the_cluster),
	TEST(freeing_or_initialising_null_does_not_crash),
	TEST(a_wrong_job_is_refused_with_the_cause),
	TEST(the_limit_on_a_script_is_exact),
	{ 0 },
};
