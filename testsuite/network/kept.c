/*
 * A program that lives across calls. For each line of its input it prints the outcome and the
 * inode of its one socket. "ping" calls, "drain" makes a call that cannot be repeated, and "race"
 * forks children that call while threads do too.
 */
#include <pthread.h>
#include <slurm/slurm.h>
#include <slurm/spur.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, CHILDREN = 30, MOST_DESCRIPTORS = 64 };

static atomic_bool racing;
static atomic_int failures;

static unsigned long socket_inode(void)
{
	struct stat status;

	for (int fd = STDERR_FILENO + 1; fd < MOST_DESCRIPTORS; fd++)
		if (fstat(fd, &status) == 0 && S_ISSOCK(status.st_mode))
			return status.st_ino;
	return 0;
}

static int drain(void)
{
	update_node_msg_t update;

	slurm_init_update_node_msg(&update);
	update.node_names = "n2";
	update.node_state = NODE_STATE_DRAIN;
	update.reason = "kept";
	return slurm_update_node(&update);
}

static void *ping_on(void *unused)
{
	while (racing)
		failures += slurm_ping(0) < 0;
	return NULL;
}

static int race(void)
{
	pthread_t threads[THREADS];

	racing = true;
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, ping_on, NULL);
	for (int i = 0, status; i < CHILDREN; i++) {
		pid_t child = fork();

		if (child == 0)
			_exit(slurm_ping(0) < 0);
		failures += waitpid(child, &status, 0) < 0 || status != 0;
	}
	racing = false;
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return failures ? -1 : 0;
}

int main(void)
{
	for (char word[16]; scanf("%15s", word) == 1; fflush(stdout)) {
		int status = strcmp(word, "race") == 0	? race() :
			     strcmp(word, "drain") == 0 ? drain() :
							  slurm_ping(0);

		if (status == 0)
			printf("ok %lu\n", socket_inode());
		else
			printf("failed: %s\n", spur_last_error().text);
	}
	return 0;
}
