/* A script on sbatch's standard input, then after each NUL a file that an option names. */
#include <setjmp.h>

#include "common/cli.h"
#include "fuzz.h"
#include "sbatch/request.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
_Noreturn void __wrap__exit(int status);
char *__wrap_spur_local_setting(const char *key);
const char *__asan_default_options(void);

static jmp_buf exited;

/* --help and its like end the command, and free nothing. */
_Noreturn void __wrap__exit(int status)
{
	longjmp(exited, 1);
}

const char *__asan_default_options(void)
{
	return "detect_leaks=0";
}

/* For --gres=help. */
char *__wrap_spur_local_setting(const char *key)
{
	return strdup("gpu");
}
/* NOLINTEND(bugprone-reserved-identifier) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct request request;
	char *argv[] = { "sbatch", NULL };

	cli_name = argv[0];
	fuzz_set_files(data, size);
	request = (struct request){ 0 };
	if (setjmp(exited) == 0)
		REQUIRE(request_read(&request, 1, argv) == 0 ? request.job.desc.script != NULL :
							       request.job.exit_status != 0);
	request_clear(&request);
	return 0;
}
