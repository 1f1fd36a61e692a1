/* Submitting, reading, changing and ending jobs, on nodes n1 and n2 of four CPUs each. */
#include <signal.h>

#include "harness.h"

static bool same(const char *a, const char *b)
{
	return a && strcmp(a, b) == 0;
}

static void a_job_gets_its_arguments_environment_and_files(void)
{
	job_desc_msg_t job = job_running("#!/bin/sh\nprintf %s \"$1|$WORD|$NOT_PASSED\"\n");
	char path[4096], output[64] = "";
	job_info_msg_t *jobs;

	setenv("NOT_PASSED", "passed", true);
	job.name = "a b";
	job.std_out = "made/%x.out";
	job.argv = (char *[]){ "script", "$one; two" };
	job.argc = 2;
	job.environment = (char *[]){ "WORD=x=y" };

	uint32_t id = job_submit(job);

	SUCCEEDS(spur_wait_job(id, 30, NULL, NULL));
	SUCCEEDS(slurm_load_job(&jobs, id, 0));
	slurm_get_job_stdout(path, sizeof(path), jobs->job_array);
	slurm_free_job_info_msg(jobs);
	CHECK(path[0] == '/' && strstr(path, "/made/a b.out"));

	FILE *file = fopen(path, "r");

	CHECK(file && same(fgets(output, sizeof(output), file), "$one; two|x=y|"));
	fclose(file);
}

static int count_until_two(const spur_job_info_t *job, void *count)
{
	return ++*(int *)count == 2;
}

static void a_walk_filters_and_can_be_stopped(void)
{
	spur_job_filter_t pending = { .states = (uint32_t[]){ JOB_PENDING }, .state_count = 1 };
	int count = 0;

	job_start(job_running(SLEEPER));
	job_submit_held();
	SUCCEEDS(spur_walk_jobs(&pending, count_until_two, &count));
	CHECK(count == 1);
	job_submit_held();
	FAILS(spur_walk_jobs(&pending, count_until_two, &count), ECANCELED);
	CHECK(count == 2);
	SUCCEEDS(slurm_ping(0));
}

static void polling_misses_no_change(void)
{
	uint32_t id = job_submit_held();
	job_info_msg_t *before, *after;

	SUCCEEDS(slurm_load_jobs(0, &before, 0));
	/* Most likely within the second of the listing. */
	SUCCEEDS(slurm_kill_job(id, SIGKILL, 0));
	SUCCEEDS(slurm_load_jobs(before->last_update, &after, 0));
	slurm_free_job_info_msg(before);
	FAILS(slurm_load_jobs(time(NULL) + 60, &before, 0), SLURM_NO_CHANGE_IN_DATA);
	slurm_free_job_info_msg(after);
}

static void an_update_changes_only_what_is_set(void)
{
	uint32_t id = job_submit_held();
	job_desc_msg_t change;

	slurm_init_job_desc_msg(&change);
	change.step_id.job_id = id;
	change.time_limit = 7;
	SUCCEEDS(slurm_update_job(&change));
	CHECK(job_load(id).time_limit == 7 && job_load(id).priority == 0);
	change.time_limit = NO_VAL;
	change.priority = INFINITE;
	SUCCEEDS(slurm_update_job(&change));
	AWAIT(job_load(id).job_state == JOB_RUNNING);
	CHECK(job_load(id).time_limit == 7 && slurm_get_rem_time(id) <= 7 * 60);
}

static void a_signal_reaches_the_script(void)
{
	uint32_t id = job_start(job_running(
		"#!/bin/sh\ntrap 'exit 9' USR1\necho >up\nwhile sleep 0.05; do :; done\n"));
	uint32_t state, status;

	AWAIT(file_size("up"));
	SUCCEEDS(slurm_kill_job(id, SIGUSR1, KILL_JOB_BATCH));
	SUCCEEDS(spur_wait_job(id, 30, &state, &status));
	CHECK(state == JOB_FAILED && WEXITSTATUS(status) == 9);
	FAILS(slurm_kill_job(id, SIGKILL, 0), ESLURM_ALREADY_DONE);
}

static uint32_t waiting_id;

static void note_waiting(slurm_step_id_t *step_id)
{
	waiting_id = step_id->job_id;
}

static void an_allocation_holds_its_nodes_until_it_is_completed(void)
{
	job_desc_msg_t job = job_running(NULL);

	job.min_nodes = 2;
	job.shared = JOB_SHARED_NONE;

	resource_allocation_response_msg_t *held =
		slurm_allocate_resources_blocking(&job, 30, NULL);

	CHECK(held && same(held->node_list, "n[1-2]") && held->num_cpu_groups == 1);
	CHECK(held->cpus_per_node[0] == 4 && held->cpu_count_reps[0] == 2);
	CHECK(!slurm_allocate_resources_blocking(&job, 1, note_waiting) && errno == ETIMEDOUT);
	CHECK(job_load(waiting_id).job_state == JOB_CANCELLED);

	uint32_t next = job_submit(job_running(SLEEPER));

	SUCCEEDS(slurm_complete_job(&held->step_id, 0));
	AWAIT(job_load(next).job_state == JOB_RUNNING);
	AWAIT(job_load(held->step_id.job_id).job_state == JOB_COMPLETE);
	slurm_free_resource_allocation_response_msg(held);
}

static void a_partition_points_at_its_nodes(void)
{
	partition_info_msg_t *partitions;
	node_info_msg_t *nodes;

	SUCCEEDS(slurm_load_partitions(0, &partitions, 0));
	SUCCEEDS(slurm_load_node(0, &nodes, 0));
	CHECK(partitions->record_count == 1 && nodes->record_count == 2);

	const int32_t *range = partitions->partition_array[0].node_inx;

	CHECK(range[0] == 0 && range[1] == 1 && range[2] == -1);
	CHECK(same(nodes->node_array[1].name, "n2") && nodes->node_array[1].cpus == 4);
	slurm_free_partition_info_msg(partitions);
	slurm_free_node_info_msg(nodes);
}

const struct test tests[] = {
	TEST(a_job_gets_its_arguments_environment_and_files),
	TEST(a_walk_filters_and_can_be_stopped),
	TEST(polling_misses_no_change),
	TEST(an_update_changes_only_what_is_set),
	TEST(a_signal_reaches_the_script),
	TEST(an_allocation_holds_its_nodes_until_it_is_completed),
	TEST(a_partition_points_at_its_nodes),
	{ 0 },
};
