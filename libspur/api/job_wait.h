/* Waiting for a job without polling. */
#pragma once
#include "rpc/job_messages.h"

/* Until the job is no longer pending, a signal is caught, or timeout_s, unless 0, has passed. */
int job_await_start(uint32_t job_id, time_t timeout_s, struct error *err);
