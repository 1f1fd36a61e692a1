/* Listing, creating, changing and deleting reservations. */
#include "base/text.h"
#include "base/times.h"
#include "base/users.h"
#include "controller/bookings.h"
#include "controller/parts.h"
#include "controller/requests/handlers.h"
#include "controller/requests/reservation_nodes.h"

/* As in Slurm, a reservation without an end lasts a year. */
enum { UNLIMITED_S = 365 * DAY_S };
enum { USUAL_PURGE_S = 5 * MINUTE_S };

/* Each flag that Spur has, and the bit with which an update clears it. */
static const struct {
	uint64_t set, clear;
} flag_pairs[] = {
	{ RESERVE_FLAG_MAINT, RESERVE_FLAG_NO_MAINT },
	{ RESERVE_FLAG_HOURLY, RESERVE_FLAG_NO_HOURLY },
	{ RESERVE_FLAG_DAILY, RESERVE_FLAG_NO_DAILY },
	{ RESERVE_FLAG_WEEKDAY, RESERVE_FLAG_NO_WEEKDAY },
	{ RESERVE_FLAG_WEEKEND, RESERVE_FLAG_NO_WEEKEND },
	{ RESERVE_FLAG_WEEKLY, RESERVE_FLAG_NO_WEEKLY },
	{ RESERVE_FLAG_IGN_JOBS, RESERVE_FLAG_NO_IGN_JOB },
	{ RESERVE_FLAG_STATIC, RESERVE_FLAG_NO_STATIC },
	{ RESERVE_FLAG_PART_NODES, RESERVE_FLAG_NO_PART_NODES },
	{ RESERVE_FLAG_FLEX, RESERVE_FLAG_NO_FLEX },
	{ RESERVE_FLAG_USER_DEL, RESERVE_FLAG_NO_USER_DEL },
	{ RESERVE_FLAG_PURGE_COMP, RESERVE_FLAG_NO_PURGE_COMP },
	{ RESERVE_FLAG_OVERLAP },
	{ RESERVE_FLAG_NO_HOLD_JOBS },
};

static struct reservation describe(const struct cluster *cluster, const struct booking *booking)
{
	struct reservation reservation = reservation_unset();
	uint32_t cpus = 0;

	must_succeed(record_merge(&reservation_record, &reservation, &booking->reservation));
	reservation.node_cnt = bitmap_count(booking->hosts);
	reservation.core_cnt = 0;
	reservation.purge_comp_time = GIVEN_OR(reservation.purge_comp_time, 0);
	BITMAP_FOREACH (i, booking->hosts) {
		cpus += host_cpus(&cluster->hosts[i]);
		reservation.core_cnt += host_cpus(&cluster->hosts[i]) /
					host_cpus_per_core(&cluster->hosts[i]);
	}
	reservation.tres_str = MUST(text_format("cpu=%u", cpus));
	hosts_list_ranges(booking->hosts, &reservation.node_inx);
	return reservation;
}

int handle_list_reservations(struct cluster *cluster, struct request *request, struct error *err)
{
	struct inventory *inventory = request->reply;

	if (inventory_open(cluster, request, err) < 0)
		return -1;
	VEC_FOREACH (booking, &cluster->bookings)
		if (!request_is_barred(cluster, request, PRIVATE_DATA_RESERVATIONS) ||
		    booking_admits(*booking, request->caller, NULL))
			VEC_MUST_ADD(&inventory->reservations, describe(cluster, *booking));
	return 0;
}

/* Who it is for */

static const char *without_sign(const char *name)
{
	return name + (*name == '+' || *name == '-');
}

static int look_up_ids(const char *list,
		       int (*parse)(const char *name, uint32_t *id, struct error *err),
		       struct numbers *ids, struct error *err)
{
	SCOPED(strings) names = { 0 };

	numbers_clear(ids);
	must_succeed(strings_split(&names, list, ","));
	VEC_FOREACH (name, &names)
		if (parse(without_sign(*name), MUST(VEC_PUSH(ids)), err) < 0)
			return -1;
	return 0;
}

int reservation_look_up(void *body, struct error *err)
{
	struct reservation *reservation = body;

	if (look_up_ids(reservation->users, user_parse, &reservation->user_ids, err) < 0)
		return error_recode(err, ESLURM_USER_ID_MISSING);
	if (look_up_ids(reservation->groups, group_parse, &reservation->group_ids, err) < 0)
		return error_recode(err, ESLURM_GROUP_ID_MISSING);
	return 0;
}

/* In a list of those who are barred, "+" lifts a bar and "-" adds one. */
static void amend_member(struct strings *names, struct numbers *ids, const char *item, uint32_t id)
{
	bool bars = names->count ? names->items[0][0] == '-' : *item == '-';

	for (size_t i = names->count; i-- > 0;) {
		if (!text_equal(without_sign(names->items[i]), without_sign(item)))
			continue;
		free(names->items[i]);
		VEC_REMOVE(names, i);
		if (ids)
			VEC_REMOVE(ids, i);
	}
	if (bars != (*item == '-'))
		return;
	must_succeed(strings_add(names, bars ? item : without_sign(item)));
	if (ids)
		VEC_MUST_ADD(ids, id);
}

/* `ids` is NULL for accounts. */
static void amend_members(char **list, struct numbers *ids, const char *changes,
			  const struct numbers *changed_ids)
{
	SCOPED(strings) names = { 0 };
	SCOPED(strings) items = { 0 };

	if (!changes)
		return;
	if (without_sign(changes) != changes)
		must_succeed(strings_split(&names, *list, ","));
	else if (ids)
		numbers_clear(ids);
	must_succeed(strings_split(&items, changes, ","));
	for (size_t i = 0; i < items.count; i++)
		amend_member(&names, ids, items.items[i], ids ? changed_ids->items[i] : 0);
	free(EXCHANGE(*list, names.count ? MUST(strings_join(&names, ",")) : NULL));
}

static int amend_access(struct reservation *reservation, const struct reservation *changes,
			struct error *err)
{
	amend_members(&reservation->users, &reservation->user_ids, changes->users,
		      &changes->user_ids);
	amend_members(&reservation->groups, &reservation->group_ids, changes->groups,
		      &changes->group_ids);
	amend_members(&reservation->accounts, NULL, changes->accounts, NULL);
	if (reservation->users && reservation->groups)
		return error_code(err, ESLURM_RESERVATION_USER_GROUP);
	if (!reservation->users && !reservation->groups && !reservation->accounts)
		return error_code(err, ESLURM_RESERVATION_EMPTY);
	return 0;
}

/* All else */

static int amend_flags(struct reservation *reservation, uint64_t changes, struct error *err)
{
	uint64_t known = RESERVE_FLAG_DUR_PLUS | RESERVE_FLAG_DUR_MINUS | RESERVE_FLAG_SPEC_NODES |
			 RESERVE_FLAG_ALL_NODES | RESERVE_FLAG_NO_ANY_NODES |
			 RESERVE_FLAG_NO_MAGNETIC;

	ARRAY_FOREACH (pair, flag_pairs) {
		known |= pair->set | pair->clear;
		reservation->flags |= changes & pair->set;
		if (changes & pair->clear)
			reservation->flags &= ~pair->set;
	}
	if (changes & ~known)
		return error_set(
			err, ESLURM_NOT_SUPPORTED,
			"the flags ANY_NODES, MAGNETIC, REPLACE, REPLACE_DOWN, SKIP and TIME_FLOAT are not supported");
	if (__builtin_popcountll(reservation->flags & RESERVE_REOCCURRING) > 1)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "a reservation repeats in one way at most");
	return 0;
}

static int amend_times(struct reservation *reservation, const struct reservation *changes,
		       time_t now, struct error *err)
{
	time_t length = reservation->end_time - reservation->start_time;
	time_t given = changes->duration == INFINITE ? UNLIMITED_S :
						       (time_t)changes->duration * MINUTE_S;

	if (changes->start_time > now && reservation->end_time && reservation->start_time <= now)
		return error_code(err, ESLURM_RSV_ALREADY_STARTED);
	if (changes->start_time &&
	    (changes->start_time < now - 10 * MINUTE_S || changes->start_time > FOREVER / 1000000))
		return error_set(err, ESLURM_INVALID_TIME_VALUE,
				 "the start time has passed, or is out of range");
	if (changes->start_time)
		reservation->start_time = changes->start_time;

	if (changes->end_time)
		length = changes->end_time == INFINITE ?
				 UNLIMITED_S :
				 MIN(MAX(changes->end_time, 0), FOREVER) - reservation->start_time;
	else if (changes->duration != NO_VAL &&
		 (changes->flags & (RESERVE_FLAG_DUR_PLUS | RESERVE_FLAG_DUR_MINUS)))
		length += changes->flags & RESERVE_FLAG_DUR_PLUS ? given : -given;
	else if (changes->duration != NO_VAL)
		length = given;
	if (length <= 0)
		return error_set(err, ESLURM_INVALID_TIME_VALUE,
				 "a reservation needs a duration, or an end after its start");
	reservation->end_time = reservation->start_time + length;
	return 0;
}

static void amend_purging(struct reservation *reservation, uint32_t seconds)
{
	if (!(reservation->flags & RESERVE_FLAG_PURGE_COMP))
		reservation->purge_comp_time = NO_VAL;
	else
		reservation->purge_comp_time =
			GIVEN_OR(seconds, GIVEN_OR(reservation->purge_comp_time, USUAL_PURGE_S));
}

static void amend_text(char **text, const char *change)
{
	if (change)
		must_replace(text, text_or(change, NULL));
}

static int put(struct cluster *cluster, struct reservation *reservation,
	       struct reservation *changes, struct error *err)
{
	if (changes->flags == NO_VAL64)
		changes->flags = 0;
	if (!text_is_empty(changes->licenses) || GIVEN(changes->core_cnt))
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "reserving licenses or single cores is not supported");
	amend_text(&reservation->comment, changes->comment);
	amend_text(&reservation->features, changes->features);
	amend_text(&reservation->partition, changes->partition);
	if (reservation->partition && !part_find(cluster, reservation->partition))
		return error_code(err, ESLURM_INVALID_PARTITION_NAME);
	if (amend_flags(reservation, changes->flags, err) < 0 ||
	    amend_times(reservation, changes, cluster->now, err) < 0 ||
	    amend_access(reservation, changes, err) < 0 ||
	    reservation_choose_nodes(cluster, reservation, changes, err) < 0)
		return -1;
	amend_purging(reservation, changes->purge_comp_time);
	booking_put(cluster, reservation);
	return 0;
}

/* The caller frees the result, such as "alice_2". */
static char *invent_name(const struct cluster *cluster, const struct reservation *changes)
{
	const char *stem = without_sign(text_or(
		changes->accounts, text_or(changes->users, text_or(changes->groups, "resv"))));

	for (uint32_t number = 1;; number++) {
		AUTO_FREE char *name =
			MUST(text_format("%.*s_%u", (int)strcspn(stem, ","), stem, number));

		if (!booking_find(cluster, name))
			return TAKE(name);
	}
}

int handle_create_reservation(struct cluster *cluster, struct request *request, struct error *err)
{
	struct reservation *changes = request->body, *reply = request->reply;
	SCOPED(reservation) reservation = reservation_unset();

	reservation.name = text_is_empty(changes->name) ? invent_name(cluster, changes) :
							  TAKE(changes->name);
	reservation.flags = 0;
	if (!changes->start_time)
		changes->start_time = cluster->now;
	if (request_check_name(reservation.name, ESLURM_RESERVATION_INVALID, err) < 0)
		return -1;
	if (booking_find(cluster, reservation.name))
		return error_code(err, ESLURM_RESERVATION_NAME_DUP);
	if (put(cluster, &reservation, changes, err) < 0)
		return -1;
	reply->name = TAKE(reservation.name);
	return 0;
}

int handle_update_reservation(struct cluster *cluster, struct request *request, struct error *err)
{
	struct reservation *changes = request->body;
	const struct booking *booking = booking_find(cluster, changes->name);
	AUTO(reservation) reservation =
		booking ? MUST(record_copy(&reservation_record, &booking->reservation)) : NULL;

	return booking ? put(cluster, reservation, changes, err) :
			 error_code(err, ESLURM_RESERVATION_INVALID);
}

int handle_delete_reservation(struct cluster *cluster, struct request *request, struct error *err)
{
	struct booking *booking =
		booking_find(cluster, ((const struct reservation *)request->body)->name);
	bool is_callers = booking && (booking->reservation.flags & RESERVE_FLAG_USER_DEL) &&
			  booking_admits(booking, request->caller, NULL);

	if (!is_callers && role_check(request->role, ROLE_OPERATOR, err) < 0)
		return -1;
	if (!booking)
		return error_code(err, ESLURM_RESERVATION_INVALID);
	if (booking_is_in_use(cluster, booking->reservation.name))
		return error_code(err, ESLURM_RESERVATION_BUSY);
	booking_delete(cluster, booking);
	return 0;
}
