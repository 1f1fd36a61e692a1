#include "model/run.h"

#include "model/amounts.h"

#include <inttypes.h>
#include <slurm/slurm.h>

#include "base/indexes.h"
#include "base/text.h"
#include "base/times.h"

#define RECORD struct grant
static const struct field grant_fields[] = {
	FIELD(1, slot), FIELD(2, count), FIELD(3, name), FIELD(4, type), OPTIONAL(5, index),
};
#undef RECORD
DEFINE_RECORD(grant);

#define RECORD struct share
static const struct field share_fields[] = {
	FIELD(1, node),	     FIELD(2, tasks),	  FIELD(3, cpus),
	FIELD(4, cpu_ids),   FIELD(5, memory_mb), LIST(6, grants, grant),
	FIELD(7, exclusive), FIELD(8, released),  FIELD(9, epoch),
};
#undef RECORD
DEFINE_RECORD(share);

#define RECORD struct run
static const struct field run_fields[] = {
	FIELD(1, partition),	    FIELD(2, reservation),    FIELD(3, nodes),
	LIST(4, shares, share),	    FIELD(5, time_limit),     FIELD(6, priority),
	OPTIONAL(7, pn_min_memory), FIELD(8, start_time),     FIELD(9, suspend_time),
	FIELD(10, earlier_s),	    FIELD(11, stop_time),     FIELD(12, status),
	FIELD(13, derived_status),  FIELD(14, warnings),      FIELD(15, shares_cpus),
	FIELD(16, sole_user),	    FIELD(17, awaits_prolog), FIELD(18, lacks_purpose),
	FIELD(19, step_count),	    NESTED(20, usage, usage), NESTED(30, tres, amounts),
	FIELD(21, is_forgiven),	    FIELD(31, billing),	      FIELD(32, is_borrowed),
	FIELD(50, eligible_time),   FIELD(51, assoc_id),      NESTED(52, script_usage, usage),
};
#undef RECORD
DEFINE_RECORD(run);

#define SUM_OF_SHARES(run, member)                                                                 \
	({                                                                                         \
		uint64_t sum = 0;                                                                  \
		VEC_FOREACH (share, &(run)->shares)                                                \
			sum += share->member;                                                      \
		sum;                                                                               \
	})

uint32_t run_cpus(const struct run *run)
{
	return SUM_OF_SHARES(run, cpus);
}

uint32_t run_tasks(const struct run *run)
{
	return SUM_OF_SHARES(run, tasks);
}

uint64_t run_memory_mb(const struct run *run)
{
	return SUM_OF_SHARES(run, memory_mb);
}

static time_t running_since(const struct run *run)
{
	return run->suspend_time ? run->suspend_time : run->start_time;
}

time_t run_used_s(const struct run *run, time_t now)
{
	return run->earlier_s + MAX(0, now - running_since(run));
}

time_t run_limit_time(const struct run *run)
{
	if (run->time_limit == INFINITE)
		return 0;
	return running_since(run) + (time_t)run->time_limit * MINUTE_S - run->earlier_s;
}

static bool same_kind(const struct grant *a, const struct grant *b)
{
	return text_equal(a->name, b->name) && text_equal(a->type, b->type);
}

void share_put_gres(struct buffer *out, const struct share *share)
{
	const struct grant *grants = share->grants.items;

	for (size_t first = 0, next; first < share->grants.count; first = next) {
		SCOPED(indexes) numbers = { 0 };
		uint64_t count = 0;

		for (next = first;
		     next < share->grants.count && same_kind(&grants[first], &grants[next]);
		     next++) {
			count += grants[next].count;
			if (grants[next].index != NO_VAL)
				out->failed |= indexes_append(&numbers, grants[next].index) < 0;
		}
		buffer_printf(out, "%s%s:%s%s%" PRIu64, first ? "," : "",
			      text_or(grants[first].name, ""), text_or(grants[first].type, ""),
			      grants[first].type ? ":" : "", count);
		if (numbers.count) {
			buffer_puts(out, "(IDX:");
			indexes_put(out, &numbers, false);
			buffer_putc(out, ')');
		}
	}
}
