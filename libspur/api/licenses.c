/* Reading licenses. */
#include "api/call.h"
#include "api/members.h"
#include "api/result.h"
#include "rpc/cluster_messages.h"

#define PUBLIC slurm_license_info_t
#define MODEL struct license
static const struct member license_rows[] = {
	COPIED(name), COPIED(total), COPIED(in_use), COPIED(reserved), HELD(nodes),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(license, slurm_license_info_t);

int slurm_load_licenses(time_t update_time, license_info_msg_t **resp, uint16_t show_flags)
{
	SCOPED(inventory) inventory = inventory_unset();
	struct query query = { .show_flags = show_flags, .changed_since = update_time };
	struct error err;

	if (!resp)
		return FAIL_NULL();
	*resp = NULL;
	if (call_simply(&msg_list_licenses, &query, &inventory, &err) < 0)
		return error_publish(&err);

	AUTO_FREE license_info_msg_t *msg = calloc(1, sizeof(*msg));

	if (!msg ||
	    !(msg->lic_array = calloc(inventory.licenses.count + 1, sizeof(*msg->lic_array))))
		return FAIL(ENOMEM);
	VEC_FOREACH (license, &inventory.licenses) {
		slurm_license_info_t *info = &msg->lic_array[msg->num_lic++];

		members_take(&license_members, info, license);
		info->available = info->total - MIN(info->in_use, info->total);
	}
	msg->last_update = inventory.last_update;
	*resp = TAKE(msg);
	return 0;
}

void slurm_free_license_info_msg(license_info_msg_t *msg)
{
	if (!msg)
		return;
	for (uint32_t i = 0; i < msg->num_lic; i++)
		members_free(&license_members, &msg->lic_array[i]);
	free(msg->lic_array);
	free(msg);
}
