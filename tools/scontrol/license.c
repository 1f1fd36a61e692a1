/* scontrol show licenses */
#include "common/json_print.h"
#include "scontrol/listing.h"

#define SHEET_RECORD slurm_license_info_t
static const struct sheet_key license_keys[] = {
	SHEET_KEY("LicenseName", name),
	SHEET_LINE,
	/* Slurm indents this line by one more than those of other records. */
	SHEET_KEY(" Total", total),
	SHEET_KEY("Used", in_use),
	SHEET_KEY("Free", available),
	SHEET_KEY("Reserved", reserved),
	SHEET_FIXED("Remote", "no"),
};
#undef SHEET_RECORD
static const struct sheet_layout license_sheet = { license_keys, ARRAY_SIZE(license_keys) };

static void print_json(const void *const *records, size_t count, time_t last_update)
{
	json_print_licenses((const slurm_license_info_t *const *)records, count, last_update);
}

static const struct listing_kind licenses = {
	"License",
	"No licenses configured in Slurm.",
	LISTING_OF(slurm_license_info_t, license_sheet),
	.print_json = print_json,
};

int scontrol_show_licenses(const struct session *session, const char *name)
{
	license_info_msg_t *msg;

	if (slurm_load_licenses(0, &msg, scontrol_show_flags(session)) < 0)
		return scontrol_fail_to_load(session, "slurm_load_licenses");

	struct listing listing = { &licenses, msg->lic_array, msg->num_lic, msg->last_update };
	int status = listing_show(session, listing, name);

	slurm_free_license_info_msg(msg);
	return status;
}
