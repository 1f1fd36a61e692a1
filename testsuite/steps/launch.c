/* Launches, measures and ends steps through the library, in the job that it is given. */
#include <signal.h>
#include <slurm/spur.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static uint32_t job_id, started, finished;

static void check(bool good, const char *what)
{
	if (good)
		return;
	printf("%s: %s\n", what, spur_last_error().text);
	exit(EXIT_FAILURE);
}

static void on_start(launch_tasks_response_msg_t *start)
{
	started += start->count_of_pids;
}

static void on_finish(task_exit_msg_t *exits)
{
	finished += exits->num_tasks;
}

static slurm_step_ctx_t *create(uint32_t tasks)
{
	job_desc_msg_t desc;

	slurm_init_job_desc_msg(&desc);
	desc.num_tasks = tasks;

	slurm_step_ctx_t *step =
		spur_step_create(&desc, &(spur_step_options_t){ .job_id = job_id, .wait_s = 30 });

	check(step, "create");
	return step;
}

static int launch(slurm_step_ctx_t *step, char *script, int output)
{
	slurm_step_launch_params_t params;

	slurm_step_launch_params_t_init(&params);
	params.argv = (char *[]){ "python3", "-c", script };
	params.argc = 3;
	params.local_fds.out.fd = output;
	if (slurm_step_launch(step, &params,
			      &(slurm_step_launch_callbacks_t){ .task_start = on_start,
								.task_finish = on_finish }) < 0)
		return -1;
	return slurm_step_launch_wait_start(step);
}

static void print_usage(slurm_step_id_t id)
{
	job_step_stat_response_msg_t *stats;

	check(slurm_job_step_stat(&id, NULL, NO_VAL16, &stats) == 0, "stat");

	list_itr_t *each = slurm_list_iterator_create(stats->stats_list);

	for (const job_step_stat_t *stat; (stat = slurm_list_next(each));) {
		const spur_usage_t *usage = spur_usage_of(stat->jobacct);

		printf("%s: tasks=%u cpu=%d memory=%d written=%d peak_task=%u\n",
		       stat->step_pids->node_name, stat->num_tasks,
		       usage->user_us + usage->system_us >= 150000, usage->peak_kb >= 50000,
		       usage->written_bytes >= 3000000, usage->peak_task);
	}
	slurm_list_iterator_destroy(each);
	slurm_job_step_stat_response_msg_free(stats);
}

/* Of two tasks on each node, only rank 1 does anything. */
static void measure(void)
{
	static char script[] = "import os, time\n"
			       "if os.environ['SLURM_PROCID'] == '1':\n"
			       "    held = b'x' * 60000000\n"
			       "    open('/dev/null', 'wb').write(held[:3000000])\n"
			       "    while time.process_time() < 0.2: pass\n"
			       "    print(flush=True)\n"
			       "time.sleep(600)\n";
	slurm_step_ctx_t *step = create(4);
	slurm_step_id_t id = spur_step_info(step)->step_id;
	int ready[2];

	check(pipe(ready) == 0 && launch(step, script, ready[1]) == 0, "launch");
	check(read(ready[0], &(char){ 0 }, 1) == 1, "read");
	print_usage(id);
	check(slurm_kill_job_step(&id, SIGTERM, 0) == 0, "signal");
	slurm_step_launch_wait_finish(step);
	printf("started=%u finished=%u signal=%d\n", started, finished,
	       WTERMSIG(spur_step_info(step)->status));
	spur_step_free(step);
}

/* Between the making of a step and its launch, the shell command runs. */
static void launch_late(const char *command)
{
	slurm_step_ctx_t *step = create(1);

	check(system(command) == 0, command); /* NOLINT(cert-env33-c) */

	int status = launch(step, "", STDOUT_FILENO);

	spur_step_free(step);
	check(status == 0, "launch");
}

int main(int argc, char **argv)
{
	job_id = strtoul(argv[1], NULL, 10);
	if (strcmp(argv[2], "measure") == 0)
		measure();
	else if (strcmp(argv[2], "unused") == 0)
		spur_step_free(create(1));
	else
		launch_late(argv[2]);
	return 0;
}
