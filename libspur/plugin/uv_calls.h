/* The table of loop/libuv, through which libuv is loaded only by the daemons. */
#pragma once
#include <uv.h>

#include "base/error.h"

/* clang-format off */
#define UV_CALLS(CALL) \
	CALL(buf_init) CALL(close) CALL(cond_broadcast) CALL(cond_destroy) CALL(cond_init) \
	CALL(cond_timedwait) CALL(cond_wait) CALL(hrtime) CALL(idle_init) CALL(idle_start) \
	CALL(idle_stop) CALL(is_active) CALL(is_closing) CALL(loop_close) CALL(loop_init) \
	CALL(mutex_destroy) CALL(mutex_init) CALL(mutex_lock) CALL(mutex_unlock) CALL(now) \
	CALL(pipe_init) CALL(poll_init) CALL(poll_start) CALL(poll_stop) CALL(prepare_init) \
	CALL(prepare_start) CALL(process_kill) CALL(read_start) CALL(run) CALL(sem_destroy) \
	CALL(sem_init) CALL(sem_post) CALL(sem_trywait) CALL(sem_wait) CALL(signal_init) \
	CALL(signal_start) CALL(spawn) CALL(strerror) CALL(thread_create) CALL(thread_join) \
	CALL(timer_get_repeat) CALL(timer_init) CALL(timer_start) CALL(timer_stop)
/* clang-format on */

struct uv_calls {
	size_t size;
#define UV_CALL_MEMBER(name) __typeof__(uv_##name) *name;
	UV_CALLS(UV_CALL_MEMBER)
};

extern const struct uv_calls *uv;

/* Sets `uv`, for good. A daemon calls this before it starts a thread. */
int uv_calls_load(const char *plugin_dir, struct error *err);
