#include "base/daemon.h"

#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/text.h"
#include "property.h"

static char path[] = "/tmp/spur-pid.XXXXXX";
static pid_t holder;

static void *linger(void *nothing)
{
	pause();
	return NULL;
}

/* SIGUSR1 ends its first thread alone. */
static _Noreturn void hold_pid_file(void)
{
	struct error err;
	pthread_t thread;
	sigset_t cue;

	sigemptyset(&cue);
	sigaddset(&cue, SIGUSR1);
	sigprocmask(SIG_BLOCK, &cue, NULL);
	pthread_create(&thread, NULL, linger, NULL);
	daemon_claim_pid_file(path, &err);
	sigwaitinfo(&cue, NULL);
	syscall(SYS_exit, 0);
	abort();
}

static void await_text(const char *file, const char *text)
{
	for (int tries = 0; tries < 3000; tries++, usleep(10000)) {
		SCOPED(buffer) content = { 0 };

		if (file_read(file, 1 << 20, &content) == 0 && strstr(buffer_text(&content), text))
			return;
	}
	fail_msg("%s never had \"%s\"", file, text);
}

static void end_holder(int number)
{
	kill(holder, SIGKILL);
}

static void a_live_holder_is_named_and_a_dying_one_is_awaited(void **state)
{
	AUTO_FREE char *status = text_format("/proc/%d/status", holder);
	struct error err;

	await_text(path, "\n");
	assert_int_equal(daemon_claim_pid_file(path, &err), -1);
	assert_int_equal(err.code, EALREADY);

	kill(holder, SIGUSR1);
	await_text(status, "\nState:\tZ");
	signal(SIGALRM, end_holder);
	ualarm(100000, 0);

	AUTO_CLOSE int claimed = daemon_claim_pid_file(path, &err);

	assert_true(claimed >= 0);
}

static int start_holder(void **state)
{
	if (close(mkstemp(path)) < 0 || (holder = fork()) < 0)
		return -1;
	if (holder == 0)
		hold_pid_file();
	return 0;
}

static int remove_holder(void **state)
{
	end_holder(0);
	waitpid(holder, NULL, 0);
	return unlink(path);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_live_holder_is_named_and_a_dying_one_is_awaited),
	};

	return cmocka_run_group_tests(tests, start_holder, remove_holder);
}
