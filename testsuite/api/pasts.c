/* Changing history, the pasts of nodes and reservations, and reports. See clients.t. */
#include <signal.h>
#include <sys/wait.h>

#include "harness.h"

static slurmdb_job_cond_t *cond_for(uint32_t job_id)
{
	slurmdb_job_cond_t *cond = calloc(1, sizeof(*cond));
	char id[16];

	snprintf(id, sizeof(id), "%u", job_id);
	cond->flags = JOBCOND_FLAG_NO_TRUNC;
	CHECK(slurm_addto_step_list(cond->step_list = slurm_list_create(free), id) == 1);
	return cond;
}

/* Takes the list's only item, and destroys the list. */
static void *only(list_t *list)
{
	CHECK(slurm_list_count(list) == 1);

	void *item = slurm_list_pop(list);

	slurm_list_destroy(list);
	return item;
}

static bool has_comment(uint32_t job_id, const char *comment)
{
	slurmdb_job_cond_t *cond = cond_for(job_id);
	slurmdb_job_rec_t *job = only(slurmdb_jobs_get(NULL, cond));
	bool has = strcmp(job->derived_es ?: "", comment) == 0;

	slurmdb_destroy_job_rec(job);
	slurmdb_destroy_job_cond(cond);
	return has;
}

static int modify(void *db, uint32_t job_id, slurmdb_job_rec_t changes)
{
	slurmdb_job_cond_t *cond = cond_for(job_id);
	list_t *names = slurmdb_job_modify(db, cond, &changes);
	int code = errno;

	slurmdb_destroy_job_cond(cond);
	if (names)
		free(only(names));
	errno = code;
	return names ? 0 : -1;
}

#define CHANGES(...) ((slurmdb_job_rec_t){ .derived_ec = NO_VAL, __VA_ARGS__ })

static bool is_forgotten(uint32_t job_id)
{
	return slurm_job_node_ready(job_id) == READY_JOB_FATAL;
}

static void a_change_waits_for_its_commit_and_outlives_the_job(void)
{
	void *db = slurmdb_connection_get(NULL);
	uint32_t id = job_start(job_running(SLEEPER));

	SUCCEEDS(modify(db, id, CHANGES(.derived_es = "dropped")));
	SUCCEEDS(slurmdb_connection_commit(db, false));
	SUCCEEDS(modify(db, id, CHANGES(.derived_es = "running")));
	CHECK(has_comment(id, ""));
	SUCCEEDS(slurmdb_connection_commit(db, true));
	SUCCEEDS(slurm_kill_job(id, SIGKILL, 0));
	AWAIT(is_forgotten(id));
	CHECK(has_comment(id, "running"));

	SUCCEEDS(modify(db, id, CHANGES(.derived_es = "ended")));
	SUCCEEDS(modify(db, id, (slurmdb_job_rec_t){ .derived_ec = 7 << 8 }));
	SUCCEEDS(slurmdb_connection_commit(db, true));

	slurmdb_job_cond_t *cond = cond_for(id);
	slurmdb_job_rec_t *job = only(slurmdb_jobs_get(db, cond));

	CHECK(job->derived_ec == 7 << 8 && strcmp(job->derived_es, "ended") == 0);
	CHECK(job->state == JOB_CANCELLED && slurm_list_count(job->steps) == 1 && !job->script);
	FAILS(modify(db, id, CHANGES()), SLURM_NO_CHANGE_IN_DATA);
	FAILS(modify(db, 999999, CHANGES(.extra = "x")), SLURM_NO_CHANGE_IN_DATA);
	FAILS(modify(db, id, CHANGES(.system_comment = "x")), ESLURM_NOT_SUPPORTED);
	CHECK(!slurmdb_job_modify(db, NULL, job) && errno == EINVAL);
	if (seteuid(12345) == 0) {
		FAILS(modify(db, id, CHANGES(.derived_es = "mine")), ESLURM_ACCESS_DENIED);
		CHECK(!slurmdb_events_get(db, NULL) && errno == ESLURM_ACCESS_DENIED);
		SUCCEEDS(seteuid(0));
	}
	slurmdb_destroy_job_rec(job);
	slurmdb_destroy_job_cond(cond);
	slurmdb_connection_close(&db);
}

/* Each rewrites the run's one row, and they reach the controller at about the same time. */
static void changes_that_cross_are_all_kept(void)
{
	uint32_t id = job_submit(job_running("#!/bin/sh\n"));
	slurmdb_job_cond_t *cond = cond_for(id);

	AWAIT(is_forgotten(id));
	for (char text[] = "a"; *text <= 'z'; ++*text) {
		slurmdb_job_rec_t changes[] = { CHANGES(.derived_es = text), CHANGES(.extra = text),
						CHANGES(.admin_comment = text) };
		int gate[2], status;

		SUCCEEDS(pipe(gate));
		for (size_t i = 0; i < sizeof(changes) / sizeof(changes[0]); i++) {
			if (fork() != 0)
				continue;

			void *db = slurmdb_connection_get(NULL);

			SUCCEEDS(modify(db, id, changes[i]));
			close(gate[1]);
			CHECK(read(gate[0], &status, 1) == 0);
			_exit(slurmdb_connection_commit(db, true));
		}
		close(gate[0]);
		close(gate[1]);
		while (wait(&status) > 0)
			CHECK(status == 0);

		slurmdb_job_rec_t *job = only(slurmdb_jobs_get(NULL, cond));

		CHECK(strcmp(job->derived_es ?: "", text) == 0);
		CHECK(strcmp(job->extra ?: "", text) == 0);
		CHECK(strcmp(job->admin_comment ?: "", text) == 0);
		slurmdb_destroy_job_rec(job);
	}
	slurmdb_destroy_job_cond(cond);
}

static void set_node(uint32_t state, char *reason)
{
	update_node_msg_t change;

	slurm_init_update_node_msg(&change);
	change.node_names = "n2";
	change.node_state = state;
	change.reason = reason;
	SUCCEEDS(slurm_update_node(&change));
}

static void an_outage_is_a_period(void)
{
	slurmdb_event_cond_t open = { .cond_flags = SLURMDB_EVENT_COND_OPEN };

	set_node(NODE_STATE_DRAIN, "disk");
	set_node(NODE_RESUME, NULL);
	set_node(NODE_STATE_DRAIN, "fan");

	slurmdb_event_rec_t *fan = only(slurmdb_events_get(NULL, &open));
	list_t *all = slurmdb_events_get(NULL, NULL);
	list_t *others = slurmdb_events_get(NULL, &(slurmdb_event_cond_t){ .node_list = "n1" });
	slurmdb_event_rec_t *disk = slurm_list_pop(all);

	set_node(NODE_RESUME, NULL);
	CHECK(strcmp(fan->reason, "fan") == 0 && strcmp(fan->node_name, "n2") == 0);
	CHECK(fan->state == NODE_STATE_DRAIN && fan->reason_uid == getuid() && !fan->period_end);
	CHECK(strcmp(disk->reason, "disk") == 0 && disk->period_end >= disk->period_start);
	CHECK(slurm_list_count(all) == 1 && others && slurm_list_is_empty(others));
	slurmdb_destroy_event_rec(fan);
	slurmdb_destroy_event_rec(disk);
	slurm_list_destroy(all);
	slurm_list_destroy(others);
}

static uint32_t reservation_count(void)
{
	reserve_info_msg_t *msg;

	SUCCEEDS(slurm_load_reservations(0, &msg));

	uint32_t count = msg->record_count;

	slurm_free_reservation_info_msg(msg);
	return count;
}

static uint64_t cpu_seconds(list_t *charges)
{
	list_itr_t *cursor = slurm_list_iterator_create(charges);
	slurmdb_tres_rec_t *tres;

	while ((tres = slurm_list_next(cursor)) && strcmp(tres->type, "cpu") != 0)
		continue;
	slurm_list_iterator_destroy(cursor);
	return tres ? tres->alloc_secs : 0;
}

static void an_idle_reservation_is_purged_and_remembered(void)
{
	job_desc_msg_t job = job_running("#!/bin/sh\nexec sleep 5\n");
	resv_desc_msg_t desc;

	slurm_init_resv_desc_msg(&desc);
	desc.name = job.reservation = "class";
	desc.accounts = job.account = "root";
	desc.node_list = "n1";
	desc.duration = 60;
	desc.flags = RESERVE_FLAG_PURGE_COMP;
	desc.purge_comp_time = 4;
	free(slurm_create_reservation(&desc));

	uint32_t state;

	SUCCEEDS(spur_wait_job(job_submit(job), 60, &state, NULL));
	CHECK(state == JOB_COMPLETE);
	AWAIT(reservation_count() == 0);

	slurmdb_reservation_rec_t *past = only(
		slurmdb_reservations_get(NULL, &(slurmdb_reservation_cond_t){ .with_usage = 1 }));

	CHECK(strcmp(past->name, "class") == 0 && strcmp(past->tres_str, "1=8") == 0);
	CHECK(past->time_end >= past->time_start + 9 && past->time_end <= time(NULL));
	CHECK(cpu_seconds(past->tres_list) >= 5 && past->unused_wall > 0);
	slurmdb_destroy_reservation_rec(past);
}

/* Returns the CPU seconds that it is charged. */
static uint64_t use(char *account, uint16_t cpus)
{
	job_desc_msg_t desc = job_running("#!/bin/sh\nexec sleep 1\n");

	desc.account = account;
	desc.cpus_per_task = cpus;

	uint32_t id = job_submit(desc);
	slurmdb_job_cond_t *cond = cond_for(id);

	SUCCEEDS(spur_wait_job(id, 60, NULL, NULL));

	slurmdb_job_rec_t *job = only(slurmdb_jobs_get(NULL, cond));
	uint64_t seconds = (uint64_t)job->elapsed * cpus;

	slurmdb_destroy_job_rec(job);
	slurmdb_destroy_job_cond(cond);
	return seconds;
}

static void check_row(list_t *rows, const char *account, bool is_user, uint64_t seconds)
{
	slurmdb_report_assoc_rec_t *row = slurm_list_pop(rows);

	CHECK(row && strcmp(row->acct, account) == 0 && !row->user != is_user);
	CHECK(cpu_seconds(row->tres_list) == seconds);
	slurmdb_destroy_report_assoc_rec(row);
}

static void check_sizes(slurmdb_job_cond_t *cond, uint64_t small, uint64_t large)
{
	list_t *bounds = slurm_list_create(NULL);

	slurm_list_append(bounds, "4");

	slurmdb_report_cluster_grouping_t *cluster =
		only(slurmdb_report_job_sizes_grouped_by_account(NULL, cond, bounds, false, false));
	slurmdb_report_acct_grouping_t *row = slurm_list_pop(cluster->acct_list);

	CHECK(cluster->count == 2 && row->count == 2 && strcmp(row->acct, "science") == 0);
	for (slurmdb_report_job_grouping_t *group; (group = slurm_list_pop(row->groups));) {
		CHECK(slurm_list_count(group->jobs) == 1);
		CHECK(cpu_seconds(group->tres_list) == (group->min_size == 4 ? large : small));
		slurmdb_destroy_report_job_grouping(group);
	}
	slurmdb_destroy_report_acct_grouping(row);
	slurmdb_destroy_report_cluster_grouping(cluster);
	slurm_list_destroy(bounds);
}

static void reports_add_up_the_tree(void)
{
	slurmdb_assoc_cond_t cond = { .acct_list = slurm_list_create(NULL),
				      .usage_start = time(NULL) };
	uint64_t science = use("science", 2), physics = use("physics", 6);

	cond.usage_end = time(NULL) + 1;
	slurm_list_append(cond.acct_list, "science");

	slurmdb_report_cluster_rec_t *tree =
		only(slurmdb_report_cluster_account_by_user(NULL, &cond));
	slurmdb_report_cluster_rec_t *users =
		only(slurmdb_report_cluster_user_by_account(NULL, &cond));
	slurmdb_report_cluster_rec_t *top = only(slurmdb_report_user_top_usage(
		NULL, &(slurmdb_user_cond_t){ .assoc_cond = &cond }, true));
	slurmdb_report_user_rec_t *user = slurm_list_pop(top->user_list);

	check_row(tree->assoc_list, "science", false, science + physics);
	check_row(tree->assoc_list, "science", true, science);
	check_row(tree->assoc_list, "physics", false, physics);
	check_row(tree->assoc_list, "physics", true, physics);
	CHECK(slurm_list_is_empty(tree->assoc_list) &&
	      cpu_seconds(tree->tres_list) >= 16 * UINT64_C(3600));
	CHECK(slurm_list_count(users->user_list) == 2 && slurm_list_count(user->acct_list) == 2);
	CHECK(user->uid == getuid() && cpu_seconds(user->tres_list) == science + physics);
	check_sizes(&(slurmdb_job_cond_t){ .acct_list = cond.acct_list,
					   .usage_start = cond.usage_start,
					   .usage_end = cond.usage_end },
		    science, physics);
	slurmdb_destroy_report_user_rec(user);
	slurmdb_destroy_report_cluster_rec(top);
	slurmdb_destroy_report_cluster_rec(users);
	slurmdb_destroy_report_cluster_rec(tree);
	slurm_list_destroy(cond.acct_list);
}

const struct test tests[] = {
	TEST(a_change_waits_for_its_commit_and_outlives_the_job),
	TEST(changes_that_cross_are_all_kept),
	TEST(an_outage_is_a_period),
	TEST(an_idle_reservation_is_purged_and_remembered),
	TEST(reports_add_up_the_tree),
	{ 0 },
};
