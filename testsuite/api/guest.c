/* The library in a host that has threads, forks, handles signals and closes descriptors. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "harness.h"

enum { WORKERS = 8, ROUNDS = 25, MOST_DESCRIPTORS = 256 };

/* Every answer, and every failure, must be the caller's own. */
static void *work(void *unused)
{
	for (uint32_t round = 0; round < ROUNDS; round++) {
		job_desc_msg_t job = job_running(SLEEPER);

		job.priority = 0;
		job.time_limit = 1 + (uint32_t)gettid() % 1000 * ROUNDS + round;

		uint32_t id = job_submit(job);

		CHECK(job_load(id).time_limit == job.time_limit);
		FAILS(slurm_suspend(id), ESLURM_JOB_PENDING);
		SUCCEEDS(slurm_kill_job(id, SIGKILL, 0));
		FAILS(slurm_suspend(id), ESLURM_ALREADY_DONE);
	}
	return NULL;
}

static void threads_get_their_own_answers(void)
{
	pthread_t threads[WORKERS];

	for (int i = 0; i < WORKERS; i++)
		SUCCEEDS(pthread_create(&threads[i], NULL, work, NULL));
	for (int i = 0; i < ROUNDS; i++) {
		slurm_init(NULL);
		SUCCEEDS(slurm_ping(0));
		slurm_fini();
	}
	for (int i = 0; i < WORKERS; i++)
		SUCCEEDS(pthread_join(threads[i], NULL));
}

/* The calls that keep something between them, or answer in static memory. */
static void *read_everything(void *shared_list)
{
	for (int round = 0; round < ROUNDS / 5; round++) {
		void *db = slurmdb_connection_get(NULL);
		list_t *lists[] = { slurmdb_jobs_get(db, NULL), slurmdb_qos_get(db, NULL),
				    slurmdb_events_get(db, NULL),
				    slurmdb_report_user_top_usage(db, NULL, true) };
		stats_info_response_msg_t *statistics;
		slurmd_status_t *status;
		node_info_msg_t *nodes;
		slurm_conf_t *conf;
		uint16_t mode = gettid() % 2 ? PREEMPT_MODE_CANCEL : PREEMPT_MODE_REQUEUE;
		const char *mode_name = slurm_preempt_mode_string(mode);

		SUCCEEDS(slurm_get_statistics(&statistics, &(stats_info_request_msg_t){ 0 }));
		CHECK(*rpc_num2string(statistics->rpc_type_id[0]));
		SUCCEEDS(slurm_load_ctl_conf(0, &conf));
		SUCCEEDS(slurm_load_slurmd_status(&status));
		SUCCEEDS(slurm_load_node(0, &nodes, 0));
		slurm_list_append(shared_list, slurm_sprint_node_table(nodes->node_array, 1));
		CHECK(slurm_preempt_mode_num(mode_name) == mode);
		for (size_t i = 0; i < sizeof(lists) / sizeof(*lists); i++) {
			CHECK(lists[i]);
			slurm_list_destroy(lists[i]);
		}
		slurm_free_node_info_msg(nodes);
		slurm_free_slurmd_status(status);
		slurm_free_ctl_conf(conf);
		slurm_free_stats_response_msg(statistics);
		slurmdb_connection_close(&db);
	}
	return NULL;
}

static void threads_read_at_once(void)
{
	list_t *texts = slurm_list_create(free);
	pthread_t threads[WORKERS];

	for (int i = 0; i < WORKERS; i++)
		SUCCEEDS(pthread_create(&threads[i], NULL, read_everything, texts));
	for (int i = 0; i < WORKERS; i++)
		SUCCEEDS(pthread_join(threads[i], NULL));
	CHECK(slurm_list_count(texts) == WORKERS * (ROUNDS / 5));
	slurm_list_destroy(texts);
}

static void reap_children(int count)
{
	for (int status; count > 0; count--)
		CHECK(wait(&status) > 0 && status == 0);
}

static void children_share_no_connection_with_their_parent(void)
{
	SUCCEEDS(slurm_ping(0));
	for (int i = 0; i < WORKERS; i++) {
		if (fork() == 0) {
			work(NULL);
			_exit(EXIT_SUCCESS);
		}
	}
	work(NULL);
	reap_children(WORKERS);
}

#ifndef __SANITIZE_ADDRESS__ /* Its allocator can be left locked in the child. */
static void *ping_until(void *done)
{
	while (!*(atomic_bool *)done) {
		SUCCEEDS(slurm_ping(0));
		slurm_fini();
	}
	return NULL;
}

static void a_fork_may_come_while_another_thread_calls(void)
{
	atomic_bool done = false;
	pthread_t thread;

	SUCCEEDS(pthread_create(&thread, NULL, ping_until, &done));
	for (int i = 0; i < 4 * ROUNDS; i++) {
		if (fork() == 0) {
			alarm(60);
			_exit(slurm_ping(0) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
		}
		reap_children(1);
	}
	done = true;
	SUCCEEDS(pthread_join(thread, NULL));
}
#endif

/* What the library must leave as it found it. */
struct surroundings {
	int descriptors, inherited_descriptors, handled_signals, blocked_signals;
};

static struct surroundings look_around(void)
{
	struct surroundings seen = { 0 };
	struct sigaction action;
	sigset_t blocked;

	for (int fd = 0; fd < MOST_DESCRIPTORS; fd++) {
		seen.descriptors += fcntl(fd, F_GETFD) >= 0;
		seen.inherited_descriptors += fcntl(fd, F_GETFD) == 0;
	}
	sigprocmask(SIG_BLOCK, NULL, &blocked);
	for (int number = 1; number < NSIG; number++) {
		seen.handled_signals += !sigaction(number, NULL, &action) && action.sa_handler;
		seen.blocked_signals += sigismember(&blocked, number) == 1;
	}
	return seen;
}

static void it_leaves_no_descriptor_handler_or_child(void)
{
	struct surroundings before = look_around();

	work(NULL);
	CHECK(look_around().inherited_descriptors == before.inherited_descriptors);
	slurm_fini();

	struct surroundings after = look_around();

	CHECK(memcmp(&before, &after, sizeof(before)) == 0);
	CHECK(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

static void a_host_may_close_and_reuse_every_descriptor(void)
{
	close(STDIN_FILENO);
	close(STDOUT_FILENO);
	SUCCEEDS(slurm_ping(0));
	CHECK(fcntl(STDIN_FILENO, F_GETFD) < 0 && fcntl(STDOUT_FILENO, F_GETFD) < 0);
	closefrom(STDERR_FILENO + 1);
	for (int fd = 0; fd < 8;)
		CHECK((fd = open("mine", O_WRONLY | O_CREAT, 0600)) >= 0);
	SUCCEEDS(slurm_ping(0));
	slurm_fini();
	CHECK(file_size("mine") == 0 && look_around().descriptors == 9);
}

static void do_nothing(int number)
{
}

static void signals_do_not_fail_a_call(void)
{
	struct timeval often = { .tv_usec = 500 };

	signal(SIGCHLD, SIG_IGN);
	SUCCEEDS(sigaction(SIGALRM, &(struct sigaction){ .sa_handler = do_nothing }, NULL));
	SUCCEEDS(setitimer(ITIMER_REAL, &(struct itimerval){ often, often }, NULL));
	work(NULL);
	FAILS(spur_wait_job(job_submit_held(), 1, NULL, NULL), ETIMEDOUT);
	SUCCEEDS(setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL));
	signal(SIGCHLD, SIG_DFL);
}

static void a_call_after_a_stop_starts_the_cluster_again(void)
{
	uint32_t id = job_submit_held();
	spur_cluster_status_t status;

	SUCCEEDS(spur_cluster_stop());
	CHECK(spur_cluster_status(&status) == 0 && status.personal && !status.running);
	FAILS(slurm_suspend(id), ESLURM_JOB_PENDING);
	CHECK(spur_cluster_status(&status) == 0 && status.running && status.jobs_pending == 1);
}

const struct test tests[] = {
	TEST(threads_get_their_own_answers),
	TEST(threads_read_at_once),
	TEST(children_share_no_connection_with_their_parent),
#ifndef __SANITIZE_ADDRESS__
	TEST(a_fork_may_come_while_another_thread_calls),
#endif
	TEST(it_leaves_no_descriptor_handler_or_child),
	TEST(a_host_may_close_and_reuse_every_descriptor),
	TEST(signals_do_not_fail_a_call),
	TEST(a_call_after_a_stop_starts_the_cluster_again),
	{ 0 },
};
