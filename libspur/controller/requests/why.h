/* Saying in plain words why a job waits. why.c has the job's own causes, and calls the rest. */
#pragma once
#include "controller/jobs.h"
#include "controller/requests/request.h"
#include "model/explanation.h"
#include "rpc/job_messages.h"

struct inquest {
	struct cluster *cluster;
	const struct request *request;
	struct job *job;
	struct listed_job listed; /* the job's reason and plan */
	struct explanation *answer;
};

/* Each appends to the text, or to the advice. */
void inquest_say(const struct inquest *inquest, const char *format, ...) PRINTF_LIKE(2);
void inquest_advise(const struct inquest *inquest, const char *format, ...) PRINTF_LIKE(2);

/* Counts a job that is in the way, and names it if the caller may see it and there are few. */
void inquest_add_job(const struct inquest *inquest, const struct job *job);
/* Ends a sentence with those, as in "jobs 8, 9 and 3 others.". */
void inquest_say_jobs(const struct inquest *inquest);

/* why_parked.c: a limit or an obstacle keeps its line out of the queue. */
void explain_parked(const struct inquest *inquest);

/* why_queued.c: only other jobs stand between it and a start. */
void explain_queued(const struct inquest *inquest);
