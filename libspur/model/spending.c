#include "model/spending.h"

#include <math.h>

#include "base/text.h"

#define RECORD struct meter
static const struct field meter_fields[] = { FIELD(1, tres), FIELD(2, spent_s) };
#undef RECORD
DEFINE_RECORD(meter);

#define RECORD struct wall_mark
static const struct field wall_mark_fields[] = { FIELD(1, time), FIELD(2, total_s) };
#undef RECORD
DEFINE_RECORD(wall_mark);

#define RECORD struct spending
static const struct field spending_fields[] = {
	FIELD(1, read_time),
	FIELD(2, half_life_s),
	LIST(3, meters, meter),
	LIST(4, marks, wall_mark),
};
#undef RECORD
DEFINE_RECORD(spending);

/* Marks that are closer than this part of the window are thinned, which bounds their number. */
enum { MARKS_IN_A_WINDOW = 256 };

static struct meter *find_meter(const struct spending *spending, const char *tres)
{
	VEC_FOREACH (meter, &spending->meters)
		if (text_equal(meter->tres, tres))
			return meter;
	return NULL;
}

const struct meter *spending_meter(const struct spending *spending, const char *tres)
{
	static const struct meter unused;
	const struct meter *meter = find_meter(spending, tres);

	return meter ? meter : &unused;
}

struct meter *spending_edit_meter(struct spending *spending, const char *tres)
{
	struct meter *meter = find_meter(spending, tres);

	if (!meter) {
		meter = MUST(VEC_PUSH(&spending->meters));
		meter->tres = must_strdup(tres);
	}
	return meter;
}

/* 1 - e^-x, for x >= 0. Calling expm1 would have every command load libm. */
static double share_faded(double x)
{
	int halvings = 0;

	while (x > 1.0 / 1024) {
		x /= 2;
		halvings++;
	}

	double faded = x * (1 - x / 2 * (1 - x / 3 * (1 - x / 4 * (1 - x / 5))));

	for (; halvings > 0; halvings--)
		faded *= 2 - faded;
	return faded;
}

/* The solution of d(spent)/dt = pace - spent * ln 2 / half-life. */
static double spent_s(const struct spending *spending, const struct meter *meter, time_t now)
{
	double elapsed_s = MAX(now - spending->read_time, 0);

	if (spending->half_life_s == 0)
		return meter->spent_s + meter->pace * elapsed_s;

	double lifetime_s = spending->half_life_s / M_LN2;
	double faded = share_faded(elapsed_s / lifetime_s);

	return meter->spent_s * (1 - faded) + meter->pace * lifetime_s * faded;
}

double spending_spent_s(const struct spending *spending, const char *tres, time_t now)
{
	return spent_s(spending, spending_meter(spending, tres), now);
}

double spending_booked_s(const struct spending *spending, const char *tres, time_t now)
{
	const struct meter *meter = spending_meter(spending, tres);

	return MAX(meter->booked_s - meter->booked_pace * now, 0);
}

static double wall_total_s(const struct spending *spending, time_t when)
{
	const struct wall_mark *marks = spending->marks.items;
	size_t next = spending->marks.count;

	while (next > 0 && marks[next - 1].time > when)
		next--;
	if (next == 0)
		return spending->marks.count ? marks[0].total_s : 0;

	const struct wall_mark *last = &marks[next - 1];
	double pace = next == spending->marks.count ?
			      spending_meter(spending, METER_WALL)->pace :
			      (last[1].total_s - last->total_s) / (last[1].time - last->time);

	return last->total_s + pace * (when - last->time);
}

double spending_wall_within_s(const struct spending *spending, time_t window_s, time_t now)
{
	return wall_total_s(spending, now) - wall_total_s(spending, now - window_s);
}

static void add_mark(struct spending *spending, time_t window_s, time_t now)
{
	struct wall_mark mark = { now, wall_total_s(spending, now) };
	__auto_type marks = &spending->marks;

	while (marks->count > 1 && marks->items[1].time <= now - window_s)
		VEC_REMOVE(marks, 0);
	if (marks->count > 0 && marks->items[marks->count - 1].time >= now)
		return;
	if (marks->count > 1 &&
	    now - marks->items[marks->count - 2].time < window_s / MARKS_IN_A_WINDOW)
		marks->count--;
	VEC_MUST_ADD(marks, mark);
}

void spending_read(struct spending *spending, time_t window_s, time_t now)
{
	if (window_s)
		add_mark(spending, window_s, now);
	else
		vec_release(&spending->marks);
	VEC_FOREACH (meter, &spending->meters)
		meter->spent_s = spent_s(spending, meter, now);
	spending->read_time = MAX(spending->read_time, now);
}

void spending_reset(struct spending *spending)
{
	VEC_FOREACH (meter, &spending->meters)
		meter->spent_s = 0;
	while (spending->marks.count > 1)
		VEC_REMOVE(&spending->marks, 0);
}
