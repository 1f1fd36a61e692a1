/* Checks of what a decoder has accepted. */
#include "fuzz.h"
#include "model/job.h"

/* The controller and the agents trust a job as soon as it is found valid. */
static void use_if_valid(const struct job *job)
{
	SCOPED(buffer) name = { 0 };

	if (!job_is_valid(job))
		return;
	job_put_name(&name, job);
	REQUIRE(name.size > 0 && job_task_count(job) > 0);
}

void fuzz_check_record(const struct record_type *type, const void *record)
{
	SCOPED(buffer) first = { 0 };
	SCOPED(buffer) second = { 0 };
	void *copy = MUST(record_copy(type, record));
	struct error err;

	record_encode(type, copy, &first);
	record_clear(type, copy);

	/* Without the fields that were skipped, the input may be too short for all its records. */
	if (record_decode(type, copy, buffer_span(&first), &err) == 0) {
		record_encode(type, copy, &second);
		REQUIRE(fuzz_same(&first, &second));
	} else {
		REQUIRE(err.code == SLURM_PROTOCOL_INSANE_MSG_LENGTH);
	}
	record_free(type, copy);
	if (type == &job_record)
		use_if_valid(record);
}
