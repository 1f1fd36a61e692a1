/*
 * For programs that use the installed library as any other program would. With no argument such
 * a program lists its tests, and with a name it runs that one, in a process of its own.
 */
#pragma once
#include <slurm/slurm.h>
#include <slurm/spur.h>
#include <slurm/spur_compat.h>
#include <stdlib.h>
#include <string.h>

struct test {
	const char *name;
	void (*run)(void);
};

/* Each program defines this, and ends it with a row of zeros. */
extern const struct test tests[];
/* clang-format off */
#define TEST(function) { #function, function }
/* clang-format on */

_Noreturn void check_failed(const char *file, int line, const char *what);

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define SUCCEEDS(call) CHECK((call) == 0)
#define FAILS(call, why) CHECK((call) == -1 && errno == (why) && spur_last_error().code == (why))

/* Waits up to half a minute for a condition. */
#define AWAIT(condition)                                                                           \
	for (time_t deadline = time(NULL) + 30; !(condition); usleep(10 * 1000))                   \
	CHECK(time(NULL) < deadline && #condition)

/* A script that runs until it is ended. */
#define SLEEPER "#!/bin/sh\nexec sleep 600\n"

/* A job that writes no output. */
job_desc_msg_t job_running(char *script);
uint32_t job_submit(job_desc_msg_t job);
/* Submits it, and waits until it is running. */
uint32_t job_start(job_desc_msg_t job);
uint32_t job_submit_held(void);

/* A job's record, with its numbers. Its pointers are no longer valid. */
job_info_t job_load(uint32_t id);

/* 0 if there is no such file. */
long file_size(const char *path);
