/*
 * Puts a load on a cluster, and prints the microseconds that it took. It builds against any Slurm
 * from 22.05 on, so it uses nothing of Spur's.
 *
 *   drive submit [OPTION...]     until the last job is acknowledged
 *   drive run [OPTION...]        until the last job has run
 *   drive time TRIES COMMAND...  the median of some runs of a command
 *   drive probe                  the slowest of a stream of pings, until standard input ends
 *
 *   -n JOBS  -c CLIENTS  -a TASKS  -p PARTITION  -H (held)
 *   -u USERS   root submits for so many users, from 10000 up
 *   -s SHAPES  so many different time limits
 */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <slurm/slurm.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { FIRST_USER = 10000, PATIENCE_S = 600, MOST_TRIES = 1000 };

struct load {
	long jobs, clients, tasks, users, shapes;
	char *partition;
	bool is_held;
};

static long clock_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void await_children(void)
{
	for (int status; wait(&status) > 0;)
		if (status != 0)
			errx(EXIT_FAILURE, "a child failed");
}

/* Each job adds one byte to the file "ran". */
static void submit_one(const struct load *load, long number, char *folder)
{
	submit_response_msg_t *response;
	job_desc_msg_t job;
	char tasks[32];

	snprintf(tasks, sizeof(tasks), "1-%ld", load->tasks);
	slurm_init_job_desc_msg(&job);
	job.name = "spur-bench";
	job.script = "#!/bin/sh\necho >>ran\n";
	job.work_dir = folder;
	job.std_out = "/dev/null";
	job.partition = load->partition;
	job.array_inx = load->tasks > 1 ? tasks : NULL;
	job.priority = load->is_held ? 0 : NO_VAL;
	job.user_id = load->users ? FIRST_USER + number % load->users : getuid();
	job.group_id = load->users ? job.user_id : getgid();
	job.time_limit = 10 + number / (load->users ?: 1) % load->shapes;
	job.environment = environ;
	for (job.env_size = 0; environ[job.env_size];)
		job.env_size++;
	if (slurm_submit_batch_job(&job, &response) != 0)
		errx(EXIT_FAILURE, "cannot submit: %s", slurm_strerror(errno));
	slurm_free_submit_response_response_msg(response);
}

static void submit_all(const struct load *load)
{
	char folder[PATH_MAX];

	if (!getcwd(folder, sizeof(folder)))
		err(EXIT_FAILURE, "getcwd");
	for (long client = 0; client < load->clients; client++) {
		if (fork() != 0)
			continue;
		for (long number = client; number < load->jobs; number += load->clients)
			submit_one(load, number, folder);
		_exit(EXIT_SUCCESS);
	}
	await_children();
}

static long time_submissions(const struct load *load)
{
	long start_us = clock_us();

	submit_all(load);
	return clock_us() - start_us;
}

static long time_runs(const struct load *load)
{
	int ran = open("ran", O_CREAT | O_TRUNC | O_WRONLY, 0666);
	long count = load->jobs * load->tasks, start_us = clock_us();
	struct stat file = { 0 };

	if (ran < 0 || fchmod(ran, 0666) < 0)
		err(EXIT_FAILURE, "ran");
	submit_all(load);
	for (; fstat(ran, &file) == 0 && file.st_size < count; usleep(count > 1 ? 5000 : 100))
		if (clock_us() - start_us > PATIENCE_S * 1000000L)
			errx(EXIT_FAILURE, "only %ld jobs ran", (long)file.st_size);
	if (file.st_size != count)
		errx(EXIT_FAILURE, "%ld runs of %ld jobs", (long)file.st_size, count);
	return clock_us() - start_us;
}

static int compare_times(const void *a, const void *b)
{
	return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

static long time_command(long tries, char **command)
{
	posix_spawn_file_actions_t silence;
	long times_us[MOST_TRIES];

	if (tries < 1 || tries > MOST_TRIES)
		errx(EXIT_FAILURE, "give 1 to %d tries", MOST_TRIES);
	posix_spawn_file_actions_init(&silence);
	posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	for (long i = 0; i < tries; i++) {
		long start_us = clock_us();

		if ((errno = posix_spawnp(NULL, command[0], &silence, NULL, command, environ)))
			err(EXIT_FAILURE, "%s", command[0]);
		await_children();
		times_us[i] = clock_us() - start_us;
	}
	posix_spawn_file_actions_destroy(&silence);
	qsort(times_us, tries, sizeof(*times_us), compare_times);
	return times_us[tries / 2];
}

static long time_slowest_ping(void)
{
	long worst_us = 0;

	while (poll(&(struct pollfd){ STDIN_FILENO, POLLIN }, 1, 5) == 0) {
		long start_us = clock_us();

		if (slurm_ping(0) != 0)
			errx(EXIT_FAILURE, "cannot ping: %s", slurm_strerror(errno));
		if (clock_us() - start_us > worst_us)
			worst_us = clock_us() - start_us;
	}
	return worst_us;
}

static struct load read_load(int argc, char **argv)
{
	static const char letters[] = "ncaus";
	struct load load = { .jobs = 1, .clients = 1, .tasks = 1, .shapes = 1 };
	long *const counts[] = { &load.jobs, &load.clients, &load.tasks, &load.users,
				 &load.shapes };

	for (int letter; (letter = getopt(argc, argv, "n:c:a:u:s:p:H")) != -1;) {
		const char *counted = strchr(letters, letter);

		if (letter == 'p')
			load.partition = optarg;
		else if (letter == 'H')
			load.is_held = true;
		else if (!counted || (*counts[counted - letters] = strtol(optarg, NULL, 10)) < 1)
			errx(EXIT_FAILURE, "drive.c lists the options");
	}
	return load;
}

static long measure(int argc, char **argv)
{
	if (strcmp(argv[0], "time") == 0 && argc > 2)
		return time_command(strtol(argv[1], NULL, 10), argv + 2);
	slurm_init(NULL);
	if (strcmp(argv[0], "probe") == 0)
		return time_slowest_ping();

	struct load load = read_load(argc, argv);

	return strcmp(argv[0], "run") == 0 ? time_runs(&load) : time_submissions(&load);
}

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(EXIT_FAILURE, "drive.c lists the verbs");
	printf("%ld\n", measure(argc - 1, argv + 1));
	return 0;
}
