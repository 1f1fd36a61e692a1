#include "rpc/job_messages.h"

DEFINE_MESSAGE(submit, 100, .body = &submission_record, .reply = &receipt_record,
	       .repeatable = true);
DEFINE_MESSAGE(list_jobs, 101, .body = &job_filter_record, .reply = &job_page_record,
	       .repeatable = true);
DEFINE_MESSAGE(await_job, 102, .body = &job_question_record, .repeatable = true);
DEFINE_MESSAGE(job_script, 103, .body = &job_question_record, .reply = &job_script_record,
	       .repeatable = true);
DEFINE_MESSAGE(act_on_jobs, 104, .body = &job_action_record, .reply = &job_outcomes_record);
DEFINE_MESSAGE(top_jobs, 105, .body = &job_filter_record, .repeatable = true);

#define RECORD struct submission
static const struct field submission_fields[] = {
	FIELD(1, token),
	FIELD(2, repeat),
	FIELD(3, name),
	NESTED(4, needs, job_needs),
	NESTED(5, details, job_details),
	FIELD(6, batch),
	FIELD(7, script),
	FIELD(8, environment),
	FIELD(9, array),
	FIELD(10, dependency),
	FIELD(11, begin_time),
	FIELD(12, deadline),
	FIELD(13, hold),
	FIELD(14, immediate),
	FIELD(15, test_only),
};
#undef RECORD
DEFINE_RECORD(submission);

#define RECORD struct receipt
static const struct field receipt_fields[] = {
	FIELD(1, job_id), FIELD(2, warning),   FIELD(3, start_time),
	FIELD(4, nodes),  FIELD(5, partition), FIELD(6, cpus),
};
#undef RECORD
DEFINE_RECORD(receipt);

#define RECORD struct priority_terms
static const struct field priority_terms_fields[] = {
	FIELD(1, of.age),  FIELD(2, of.association), FIELD(3, of.fair_share),
	FIELD(4, of.size), FIELD(5, of.partition),   FIELD(6, of.qos),
	FIELD(7, of.tres),
};
#undef RECORD
DEFINE_RECORD(priority_terms);

#define RECORD struct listed_job
static const struct field listed_job_fields[] = {
	NESTED(1, job, job),
	FIELD(2, reason),
	FIELD(3, reason_text),
	FIELD(4, priority),
	FIELD(5, planned_start),
	FIELD(6, planned_nodes),
	NESTED(7, terms, priority_terms),
};
#undef RECORD
DEFINE_RECORD(listed_job);

#define RECORD struct listed_spec
static const struct field listed_spec_fields[] = {
	FIELD(1, id),
	NESTED(2, needs, job_needs),
	NESTED(3, details, job_details),
};
#undef RECORD
DEFINE_RECORD(listed_spec);

#define RECORD struct job_page
static const struct field job_page_fields[] = {
	FIELD(1, fresh),       LIST(2, specs, listed_spec), LIST(3, jobs, listed_job),
	FIELD(4, last_update), FIELD(5, last_scheduled),    FIELD(6, last_backfill),
};
#undef RECORD
DEFINE_RECORD(job_page);

#define RECORD struct job_question
static const struct field job_question_fields[] = { FIELD(1, job_id) };
#undef RECORD
DEFINE_RECORD(job_question);

#define RECORD struct job_script
static const struct field job_script_fields[] = {
	FIELD(1, text),
};
#undef RECORD
DEFINE_RECORD(job_script);

#define RECORD struct job_changes
static const struct field job_changes_fields[] = {
	FIELD(1, name),	     NESTED(2, needs, job_needs), NESTED(3, details, job_details),
	FIELD(4, user_hold), FIELD(5, dependency),	  FIELD(6, begin_time),
	FIELD(7, deadline),  FIELD(8, end_time),
};
#undef RECORD
DEFINE_RECORD(job_changes);

#define RECORD struct job_action
static const struct field job_action_fields[] = {
	FIELD(1, verb),	  NESTED(2, targets, job_filter),  FIELD(3, signal), FIELD(4, flags),
	FIELD(5, status), NESTED(6, changes, job_changes), FIELD(7, text),
};
#undef RECORD
DEFINE_RECORD(job_action);

#define RECORD struct job_outcome
static const struct field job_outcome_fields[] = {
	FIELD(1, job_id),
	LIST(2, tasks, index_range),
	FIELD(3, code),
	FIELD(4, text),
};
#undef RECORD
DEFINE_RECORD(job_outcome);

#define RECORD struct job_outcomes
static const struct field job_outcomes_fields[] = {
	LIST(1, all, job_outcome),
};
#undef RECORD
DEFINE_RECORD(job_outcomes);
