/* How a public call ends. Each yields 0, or -1 with errno and spur_last_error() set. */
#pragma once
#include "base/last_error.h"

static inline int result_of(int status, const struct error *err)
{
	return status < 0 ? error_publish(err) : 0;
}

/* Fails with a code, or with a code and a sentence. */
#define FAIL(code) FAIL_SAYING(code, "%s", slurm_strerror(code))
#define FAIL_SAYING(code, ...)                                                                     \
	({                                                                                         \
		struct error failure;                                                              \
		error_set(&failure, code, __VA_ARGS__);                                            \
		error_publish(&failure);                                                           \
	})

#define FAIL_NULL() FAIL_SAYING(EINVAL, "%s was given NULL for something that it needs", __func__)
