/* The watch of spur.h, for the library's own calls. A deadline is on clock_monotonic_us, or 0. */
#pragma once
#include "api/call.h"
#include "rpc/watch_messages.h"

DEFINE_CLEANUP(spur_watch, spur_watch_close);

spur_watch_t *event_watch_open(const spur_watch_options_t *options, enum call_patience patience,
			       uint64_t deadline_us, struct error *err);

/* As spur_watch_next. */
int event_watch_next(spur_watch_t *watch, uint64_t deadline_us, const spur_event_t **event,
		     struct error *err);

/* In order, and each once. */
const struct numbers *event_watch_job_ids(const spur_watch_t *watch);

/* Makes it a watch from now, of these jobs, which it takes over. */
void event_watch_start_over(spur_watch_t *watch, struct numbers *job_ids);
