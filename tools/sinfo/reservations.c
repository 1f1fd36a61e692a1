/* sinfo --reservation. */
#include "base/times.h"
#include "common/json_print.h"
#include "sinfo/sinfo.h"

static void put_state(struct buffer *out, const void *row, const struct column *column)
{
	const reserve_info_t *reservation = row;
	time_t now = time(NULL);
	bool is_active = reservation->start_time <= now && now < reservation->end_time;

	buffer_puts(out, is_active ? "ACTIVE" : "INACTIVE");
}

static void put_duration(struct buffer *out, const void *row, const struct column *column)
{
	const reserve_info_t *reservation = row;

	duration_put(out, reservation->end_time - reservation->start_time);
}

static const struct column columns[] = {
	{ 'n', NULL, "RESV_NAME", COLUMN_TEXT(reserve_info_t, name, ""), .traits = COLUMN_GROWS },
	{ 't', NULL, "STATE", .put = put_state },
	{ 'S', NULL, "START_TIME", COLUMN_DATE(reserve_info_t, start_time, "Unknown") },
	{ 'e', NULL, "END_TIME", COLUMN_DATE(reserve_info_t, end_time, "Unknown") },
	{ 'l', NULL, "DURATION", .put = put_duration },
	{ 'N', NULL, "NODELIST", COLUMN_TEXT(reserve_info_t, node_list, "(null)") },
};

static void print_lines(const reserve_info_msg_t *reservations, bool with_titles)
{
	static const struct column_table table = { "reservation", columns, ARRAY_SIZE(columns),
						   NULL };
	SCOPED(layout) layout = { .never_truncates = true };
	SCOPED(listing) listing = { .layout = &layout, .order = &(struct order){ 0 } };

	must_succeed(layout_parse_letters(&layout, &table, "%9n  %.8t  %.19S  %.19e  %.11l  %N"));
	for (uint32_t i = 0; i < reservations->record_count; i++)
		layout_fit(&layout, COLUMN_GROWS, &reservations->reservation_array[i]);
	for (uint32_t i = 0; i < reservations->record_count; i++)
		listing_add(&listing, &reservations->reservation_array[i]);
	listing_print(&listing, with_titles);
}

static void print_json(const reserve_info_msg_t *reservations)
{
	SCOPED_VEC(const reserve_info_t *) all = { 0 };

	for (uint32_t i = 0; i < reservations->record_count; i++)
		VEC_MUST_ADD(&all, &reservations->reservation_array[i]);
	json_print_reservations(all.items, all.count, reservations->last_update);
}

int reservations_print(void *settings)
{
	const struct report *report = settings;
	reserve_info_msg_t *reservations;

	if (slurm_load_reservations(0, &reservations) != 0)
		return report_failure("slurm_load_reservations");
	if (report->as_json)
		print_json(reservations);
	else if (reservations->record_count)
		print_lines(reservations, !report->no_header);
	else
		puts("No reservations in the system");
	slurm_free_reservation_info_msg(reservations);
	return 0;
}
