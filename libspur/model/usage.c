#include "model/usage.h"

#define RECORD struct usage
static const struct field usage_fields[] = {
	FIELD(1, user_us),	 FIELD(2, system_us),  FIELD(3, read_bytes),
	FIELD(4, written_bytes), FIELD(5, peak_kb),    FIELD(6, peak_sum_kb),
	FIELD(7, peak_task),	 FIELD(8, peak_share), FIELD(9, tasks),
};
#undef RECORD
DEFINE_RECORD(usage);

void usage_add(struct usage *total, const struct usage *more)
{
	if (more->peak_kb > total->peak_kb) {
		total->peak_kb = more->peak_kb;
		total->peak_task = more->peak_task;
		total->peak_share = more->peak_share;
	}
	total->user_us += more->user_us;
	total->system_us += more->system_us;
	total->read_bytes += more->read_bytes;
	total->written_bytes += more->written_bytes;
	total->peak_sum_kb += more->peak_sum_kb;
	total->tasks += more->tasks;
}

void usage_gather(struct usage **total, const struct usage *more)
{
	if (!more)
		return;
	if (!*total)
		*total = MUST_NEW(struct usage);
	usage_add(*total, more);
}

spur_usage_t usage_as_public(const struct usage *usage)
{
	return (spur_usage_t){ usage->user_us,	     usage->system_us, usage->read_bytes,
			       usage->written_bytes, usage->peak_kb,   usage->peak_sum_kb,
			       usage->peak_task };
}
