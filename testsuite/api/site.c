/* The controller's settings, this machine's agent, printing, and what Spur lacks. See clients.t. */
#include <signal.h>

#include "harness.h"

static slurm_conf_t *conf_load(void)
{
	slurm_conf_t *conf;

	SUCCEEDS(slurm_load_ctl_conf(0, &conf));
	return conf;
}

static const char *value_in(list_t *pairs, const char *name)
{
	list_itr_t *cursor = slurm_list_iterator_create(pairs);
	config_key_pair_t *pair;

	while ((pair = slurm_list_next(cursor)) && strcmp(pair->name, name) != 0)
		continue;
	slurm_list_iterator_destroy(cursor);
	return pair && pair->value ? pair->value : "";
}

static void settings_fill_their_members(void)
{
	slurm_conf_t *conf = conf_load(), *again;
	job_defaults_t *gpu = slurm_list_pop(conf->job_defaults_list);

	CHECK(conf->kill_wait == 1 && conf->def_mem_per_cpu == (500 | MEM_PER_CPU));
	CHECK(conf->max_mem_per_cpu == 0 && conf->priority_max_age == 2 * 86400);
	CHECK(conf->priority_calc_period == 300 && conf->priority_flags == PRIORITY_FLAGS_MAX_TRES);
	CHECK(conf->conf_flags == (CONF_FLAG_SJS | CONF_FLAG_SJE));
	CHECK(conf->private_data == (PRIVATE_DATA_USAGE | PRIVATE_DATA_EVENTS));
	CHECK(conf->select_type_param == (SELECT_CORE | SELECT_MEMORY));
	CHECK(conf->epilog_cnt == 2 && strcmp(conf->epilog[1], "/usr/bin/true") == 0 &&
	      !conf->prolog);
	CHECK(conf->slurm_user_id == getuid() && conf->control_cnt == 1 && conf->boot_time > 0);
	CHECK(gpu->type == JOB_DEF_MEM_PER_GPU && gpu->value == 64);
	CHECK(strcmp(value_in(conf->cgroup_conf, "MaxRAMPercent"), "90.5") == 0);
	CHECK(conf->next_job_id == job_submit_held());
	FAILS(slurm_load_ctl_conf(time(NULL) + 60, &again), SLURM_NO_CHANGE_IN_DATA);

	slurm_init(NULL);
	CHECK(strcmp(slurm_conf.cluster_name, conf->cluster_name) == 0);
	CHECK(strcmp(slurm_conf.control_machine[0], conf->control_machine[0]) == 0);
	slurm_fini();
	CHECK(!slurm_conf.cluster_name);
	free(gpu);
	slurm_free_ctl_conf(conf);
}

static void settings_print_as_they_stand(void)
{
	slurm_conf_t *conf = conf_load();
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	conf->kill_wait = 77;
	slurm_print_ctl_conf(out, conf);
	fclose(out);
	CHECK(strstr(text, "\nKillWait                = 77 sec\n"));
	CHECK(strstr(text, "\nPriorityFlags           = MAX_TRES,NO_FAIR_TREE\n"));
	CHECK(strstr(text, "\nDefMemPerCPU            = 500\n") && !strstr(text, "DefMemPerNode"));
	free(text);
	slurm_free_ctl_conf(conf);
}

static void tuning_lasts_until_a_reconfiguration(void)
{
	uint64_t logged = DEBUG_FLAG_AUDIT_RPCS | DEBUG_FLAG_TRACE_JOBS;

	SUCCEEDS(slurm_set_debugflags(logged | DEBUG_FLAG_GRES, 0));
	SUCCEEDS(slurm_set_debugflags(0, DEBUG_FLAG_GRES));
	SUCCEEDS(slurm_set_debug_level(4));
	SUCCEEDS(slurm_set_schedlog_level(1));
	SUCCEEDS(slurm_set_fs_dampeningfactor(9));
	FAILS(slurm_set_fs_dampeningfactor(0), EINVAL);
	SUCCEEDS(slurm_ping(0));
	job_start(job_running(SLEEPER));

	slurm_conf_t *conf = conf_load();

	CHECK(conf->debug_flags == logged && conf->slurmctld_debug == 4);
	CHECK(conf->sched_log_level == 1 && conf->fs_dampening_factor == 9);
	SUCCEEDS(slurm_reconfigure());
	AWAIT((slurm_free_ctl_conf(conf), conf = conf_load(), conf->debug_flags == 0));
	CHECK(conf->slurmctld_debug == 3 && conf->fs_dampening_factor == 1);
	slurm_free_ctl_conf(conf);
}

static pid_t pid_in(const char *path)
{
	FILE *file;
	pid_t pid;

	AWAIT(file_size(path) > 0);
	CHECK((file = fopen(path, "r")) && fscanf(file, "%d", &pid) == 1);
	fclose(file);
	return pid;
}

static void the_agent_knows_whose_a_process_is(void)
{
	job_desc_msg_t job = job_running("#!/bin/sh\n(setsid sleep 600 & echo $! >orphan)\n"
					 "srun sh -c 'echo $$ >task; exec sleep 600'\n");
	char *path = NULL, step[32];
	slurmd_status_t *status;
	uint32_t found;

	CHECK(asprintf(&path, "PATH=%s", getenv("PATH")) > 0);
	job.environment = (char *[]){ path, NULL };
	job.env_size = 1;
	job.req_nodes = "n2";

	uint32_t id = job_start(job);

	CHECK(slurm_pid2jobid(pid_in("orphan"), &found) == 0 && found == id);
	CHECK(slurm_pid2jobid(pid_in("task"), &found) == 0 && found == id);
	FAILS(slurm_pid2jobid(getpid(), &found), ESLURM_INVALID_JOB_ID);
	setenv("SLURMD_NODENAME", "n2", 1);
	SUCCEEDS(slurm_load_slurmd_status(&status));
	snprintf(step, sizeof(step), "%u.0", id);
	CHECK(strstr(status->step_list, step) && status->actual_cpus > 0);
	CHECK(kill((pid_t)status->pid, 0) == 0 && strstr(status->slurmd_logfile, "/n2.log"));
	slurm_free_slurmd_status(status);
	free(path);
}

static void a_job_is_ready_while_it_runs(void)
{
	uint32_t id = job_start(job_running(SLEEPER));

	CHECK(slurm_job_node_ready(id) ==
	      (READY_JOB_STATE | READY_NODE_STATE | READY_PROLOG_STATE));
	CHECK(slurm_job_node_ready(job_submit_held()) == READY_JOB_ERROR && errno == EAGAIN);
	CHECK(slurm_job_node_ready(999999) == READY_JOB_FATAL);
	SUCCEEDS(slurm_kill_job(id, SIGKILL, 0));
	CHECK(slurm_job_node_ready(id) == 0);
}

/* As PySlurm reads it. */
static void a_job_has_a_layout_of_cores(void)
{
	job_desc_msg_t job = job_running(SLEEPER);
	job_info_msg_t *msg;
	char cores[32];

	job.min_nodes = job.num_tasks = 2;
	job.cpus_per_task = 4;
	SUCCEEDS(slurm_load_job(&msg, job_start(job), SHOW_DETAIL));

	const char *layout = (const char *)msg->job_array->job_resrcs;

	CHECK(*(uint32_t *)(layout + 92) == 2 && (*(uint16_t **)(layout + 136))[1] == 2);
	CHECK((*(uint64_t **)(layout + 72))[1] == 2000);
	slurm_bit_fmt(cores, sizeof(cores), *(bitstr_t **)layout);
	CHECK(strcmp(cores, "0-1,4-5") == 0 || strcmp(cores, "0,2,4,6") == 0);
	slurm_free_job_info_msg(msg);
}

static void check_is_as_scontrol_has_it(char *text, const char *command)
{
	char shown[4096] = "";
	FILE *pipe = popen(command, "r");

	CHECK(fread(shown, 1, sizeof(shown) - 1, pipe) > 0 && pclose(pipe) == 0);
	CHECK(strcmp(text, shown) == 0);
	free(text);
}

static void records_print_as_in_scontrol(void)
{
	partition_info_msg_t *partitions;
	node_info_msg_t *nodes;

	SUCCEEDS(slurm_load_node(0, &nodes, 0));
	SUCCEEDS(slurm_load_partitions(0, &partitions, 0));
	check_is_as_scontrol_has_it(slurm_sprint_node_table(nodes->node_array, 0),
				    "scontrol show node n1");
	check_is_as_scontrol_has_it(slurm_sprint_partition_info(partitions->partition_array, 1),
				    "scontrol -o show partition");
	CHECK(!slurm_sprint_reservation_info(NULL, 0) && errno == EINVAL);
	slurm_free_partition_info_msg(partitions);
	slurm_free_node_info_msg(nodes);
}

static void a_host_file_gives_as_many_as_are_wanted(void)
{
	CHECK(system("printf 'a[1-2]  # two\\nb*2\\n' >hosts") == 0);

	char *all = slurm_read_hostfile("hosts", NO_VAL), *three = slurm_read_hostfile("hosts", 3);

	CHECK(strcmp(all, "a[1-2],b,b") == 0 && strcmp(three, "a[1-2],b") == 0);
	CHECK(!slurm_read_hostfile("hosts", 5) && errno == EINVAL);
	CHECK(!slurm_read_hostfile("missing", 1) && errno == ENOENT);
	free(all);
	free(three);
}

static void no_call_goes_to_another_cluster(void)
{
	slurmdb_cluster_rec_t other = { .name = "other" };
	job_desc_msg_t job = job_running(SLEEPER);
	submit_response_msg_t *response;
	controller_ping_t *pings = ping_all_controllers();

	CHECK(pings[0].pinged && pings[0].hostname && !pings[1].hostname);
	free(pings);
	CHECK(!slurmdb_get_info_cluster("other") && errno == ESLURM_INVALID_CLUSTER_NAME);
	SUCCEEDS(slurmdb_get_first_avail_cluster(&job, "all", &working_cluster_rec));
	SUCCEEDS(slurm_ping(0));
	slurmdb_destroy_cluster_rec(working_cluster_rec);
	working_cluster_rec = &other;
	FAILS(slurm_submit_batch_job(&job, &response), ESLURM_NOT_SUPPORTED);
}

static void what_is_lacking_says_so(void)
{
	trigger_info_t trigger;
	void *federation = NULL;

	slurm_init_trigger_msg(&trigger);
	FAILS(slurm_set_trigger(&trigger), ESLURM_NOT_SUPPORTED);
	CHECK(strstr(spur_last_error().text,
		     "slurm_set_trigger is not supported: Spur lacks triggers"));
	FAILS(slurm_load_federation(&federation), ESLURM_NOT_SUPPORTED);
	CHECK(!slurmdb_wckeys_get(NULL, NULL) && errno == ESLURM_NOT_SUPPORTED);
	slurm_destroy_federation_rec(federation);
}

const struct test tests[] = {
	TEST(settings_fill_their_members),
	TEST(settings_print_as_they_stand),
	TEST(the_agent_knows_whose_a_process_is),
	TEST(a_job_is_ready_while_it_runs),
	TEST(a_job_has_a_layout_of_cores),
	TEST(records_print_as_in_scontrol),
	TEST(a_host_file_gives_as_many_as_are_wanted),
	TEST(no_call_goes_to_another_cluster),
	TEST(what_is_lacking_says_so),
	TEST(tuning_lasts_until_a_reconfiguration),
	{ 0 },
};
