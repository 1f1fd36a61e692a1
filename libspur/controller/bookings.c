#include "controller/bookings.h"

#include "base/text.h"
#include "base/times.h"
#include "controller/history/annals.h"
#include "controller/jobs.h"
#include "controller/life.h"

enum { WEEK_S = 7 * DAY_S };

static void booking_free(struct booking *booking)
{
	reservation_clear(&booking->reservation);
	free(booking->hosts);
	free(booking);
}

void bookings_destroy(struct cluster *cluster)
{
	VEC_FOREACH (booking, &cluster->bookings)
		booking_free(*booking);
	vec_release(&cluster->bookings);
}

struct booking *booking_find(const struct cluster *cluster, const char *name)
{
	VEC_FOREACH (booking, &cluster->bookings)
		if (text_equal((*booking)->reservation.name, name))
			return *booking;
	return NULL;
}

struct booking *booking_restore(struct cluster *cluster, const struct reservation *reservation)
{
	struct booking *booking = booking_find(cluster, reservation->name);
	struct reservation copy = reservation_unset();

	if (!booking) {
		booking = MUST_NEW(struct booking);
		VEC_MUST_ADD(&cluster->bookings, booking);
	}
	must_succeed(record_merge(&reservation_record, &copy, reservation));
	reservation_clear(&booking->reservation);
	booking->reservation = copy;
	free(EXCHANGE(booking->hosts, hosts_parse_known(cluster, copy.node_list)));
	booking->active = copy.start_time <= cluster->now;
	booking->idle_since = MAX(copy.start_time, cluster->now);
	cluster_rearrange(cluster);
	return booking;
}

void booking_put(struct cluster *cluster, const struct reservation *reservation)
{
	batch_put_record(&cluster->effects.batch,
			 key_of_name(TABLE_RESERVATIONS, reservation->name), &reservation_record,
			 reservation);

	/* The reservation may borrow from the booking that this replaces. */
	const struct booking *booking = booking_restore(cluster, reservation);

	annals_note_reservation(cluster, booking->reservation.name, booking);
}

void booking_delete(struct cluster *cluster, struct booking *booking)
{
	annals_note_reservation(cluster, booking->reservation.name, NULL);
	batch_delete(&cluster->effects.batch,
		     key_of_name(TABLE_RESERVATIONS, booking->reservation.name));
	for (size_t i = 0; i < cluster->bookings.count; i++)
		if (cluster->bookings.items[i] == booking)
			VEC_REMOVE(&cluster->bookings, i);
	cluster_rearrange(cluster);
	booking_free(booking);
}

/* Who may use one */

/* A list of "-name" lets in all but those. */
static bool list_admits(const char *list, bool is_named)
{
	return text_is_empty(list) || is_named != (list[0] == '-');
}

bool booking_admits(const struct booking *booking, const struct identity *who, const char *account)
{
	const struct reservation *reservation = &booking->reservation;
	AUTO_FREE char *barred = MUST(text_format("-%s", text_or(account, "")));
	bool account_is_named = account && (text_list_has(reservation->accounts, account) ||
					    text_list_has(reservation->accounts, barred));
	bool group_is_named = false;

	VEC_FOREACH (gid, &reservation->group_ids)
		group_is_named |= identity_in_group(who, *gid);
	return list_admits(reservation->users, numbers_contain(&reservation->user_ids, who->uid)) &&
	       list_admits(reservation->groups, group_is_named) &&
	       list_admits(reservation->accounts, account_is_named);
}

bool booking_is_in_use(const struct cluster *cluster, const char *name)
{
	MAP_FOREACH (struct job, job, &cluster->jobs)
		if (job->phase != PHASE_ENDED && text_equal(job->needs->reservation, name))
			return true;
	return false;
}

/* When they are in force */

static bool is_day_for(uint64_t flags, int weekday)
{
	bool weekend = weekday == 0 || weekday == 6;

	return !(flags & (weekend ? RESERVE_FLAG_WEEKDAY : RESERVE_FLAG_WEEKEND));
}

/* By the calendar, so that it keeps its hour when the clocks change. False if it never repeats. */
static bool move_to_next(struct reservation *reservation)
{
	uint64_t flags = reservation->flags;
	time_t start_time = reservation->start_time + HOUR_S;
	struct tm date;

	if (!(flags & RESERVE_REOCCURRING) || !localtime_r(&reservation->start_time, &date))
		return false;
	while (!(flags & RESERVE_FLAG_HOURLY)) {
		date.tm_mday += flags & RESERVE_FLAG_WEEKLY ? 7 : 1;
		date.tm_isdst = -1;
		start_time = mktime(&date);
		if (is_day_for(flags, date.tm_wday))
			break;
	}
	reservation->end_time += start_time - reservation->start_time;
	reservation->start_time = start_time;
	return true;
}

/* Moves a reservation, which is only borrowed from, to its first time that ends after `time`. */
static bool move_past(struct reservation *reservation, time_t time)
{
	/* Every pattern repeats weekly, so a distant time is reached in one stride. */
	time_t weeks = reservation->flags & RESERVE_REOCCURRING ?
			       (time - reservation->end_time) / WEEK_S :
			       0;

	if (weeks > 1) {
		reservation->start_time += (weeks - 1) * WEEK_S;
		reservation->end_time += (weeks - 1) * WEEK_S;
	}
	while (reservation->end_time <= time)
		if (!move_to_next(reservation))
			return false;
	return true;
}

static bool touches(struct reservation reservation, time_t start_time, time_t end_time)
{
	return move_past(&reservation, start_time) && reservation.start_time < end_time;
}

bool reservations_coincide(const struct reservation *a, const struct reservation *b)
{
	struct reservation each = *a;

	if (!move_past(&each, b->start_time))
		return false;
	for (time_t last = each.start_time + WEEK_S; each.start_time <= last;) {
		if (touches(*b, each.start_time, each.end_time))
			return true;
		if (!move_to_next(&each))
			break;
	}
	return false;
}

bool bookings_restrict(const struct cluster *cluster, const struct demand *demand,
		       const struct window *window, struct bitmap *hosts)
{
	const struct booking *own = demand->booking;
	uint64_t own_flags = own ? own->reservation.flags : 0;

	if (own && !(own_flags & RESERVE_FLAG_FLEX) &&
	    !touches(own->reservation, window->start_time, window->start_time + 1))
		return false;
	VEC_FOREACH (each, &cluster->bookings) {
		const struct booking *other = *each;

		if (other == own ||
		    !touches(other->reservation, window->start_time, window->end_time))
			continue;

		AUTO(bitmap) closed = bitmap_copy(other->hosts);

		/* Where reservations overlap, only maintenance keeps a job off its own nodes. */
		if (own && !(other->reservation.flags & ~own_flags & RESERVE_FLAG_MAINT))
			bitmap_subtract(closed, own->hosts);
		bitmap_subtract(hosts, closed);
	}
	return true;
}

bool bookings_have_maintenance(const struct cluster *cluster)
{
	VEC_FOREACH (booking, &cluster->bookings)
		if ((*booking)->reservation.flags & RESERVE_FLAG_MAINT)
			return true;
	return false;
}

/* Beginning and ending */

static void set_free(struct cluster *cluster, struct job *job)
{
	struct job_needs needs = *job->needs;

	needs.reservation = NULL;
	job_set_line(cluster, job, line_share(cluster, &needs));
	job_changed(cluster, job);
}

static void expire(struct cluster *cluster, struct booking *booking)
{
	struct reservation next = booking->reservation;
	bool repeats = move_past(&next, MAX(cluster->now, next.end_time));
	uint64_t flags = next.flags;

	MAP_FOREACH (struct job, job, &cluster->jobs) {
		if (job->phase == PHASE_ENDED || job->phase == PHASE_ENDING ||
		    !text_equal(job->needs->reservation, next.name))
			continue;
		if (job->phase == PHASE_RUNNING || job->phase == PHASE_SUSPENDED) {
			if (!(flags & RESERVE_FLAG_FLEX))
				job_end(cluster, job,
					&(struct ending){ JOB_TIMEOUT, FAIL_TIMEOUT, NO_VAL,
							  "its reservation ended" });
		} else if (!repeats && (flags & (RESERVE_FLAG_NO_HOLD_JOBS | RESERVE_FLAG_FLEX))) {
			set_free(cluster, job);
		}
	}
	if (repeats)
		booking_put(cluster, &next);
	else
		booking_delete(cluster, booking);
}

void bookings_note_use(struct cluster *cluster, const char *name)
{
	struct booking *booking = booking_find(cluster, name);

	if (booking)
		booking->idle_since = MAX(booking->idle_since, cluster->now);
}

static time_t next_time_of(const struct booking *booking)
{
	const struct reservation *reservation = &booking->reservation;

	if (!booking->active)
		return reservation->start_time;
	if (!(reservation->flags & RESERVE_FLAG_PURGE_COMP))
		return reservation->end_time;
	return MIN(reservation->end_time, booking->idle_since + reservation->purge_comp_time);
}

void bookings_run_timers(struct cluster *cluster)
{
	for (size_t i = cluster->bookings.count; i-- > 0;) {
		struct booking *booking = cluster->bookings.items[i];

		if (next_time_of(booking) > cluster->now)
			continue;
		if (booking->active && booking->reservation.end_time > cluster->now &&
		    booking_is_in_use(cluster, booking->reservation.name)) {
			booking->idle_since = cluster->now;
			continue;
		}
		if (EXCHANGE(booking->active, true))
			expire(cluster, booking);
		cluster_rearrange(cluster);
	}
}

time_t bookings_next_time(const struct cluster *cluster)
{
	time_t first = FOREVER;

	VEC_FOREACH (booking, &cluster->bookings)
		first = MIN(first, next_time_of(*booking));
	return first;
}
