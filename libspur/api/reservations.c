/* Reading, creating and changing reservations. */
#include <slurm/spur_compat.h>

#include "api/call.h"
#include "api/members.h"
#include "api/result.h"
#include "rpc/cluster_messages.h"

#define MODEL struct reservation
#define PUBLIC reserve_info_t
static const struct member reserve_info_rows[] = {
	COPIED(name),	    COPIED(start_time), COPIED(end_time),	 COPIED(flags),
	COPIED(node_list),  COPIED(node_cnt),	COPIED(core_cnt),	 COPIED(features),
	COPIED(partition),  COPIED(licenses),	COPIED(users),		 COPIED(groups),
	COPIED(accounts),   COPIED(comment),	COPIED(tres_str),	 HELD(allowed_parts),
	HELD(burst_buffer), HELD(qos),		COPIED(purge_comp_time),
};
#undef PUBLIC
static DEFINE_MEMBERS(reserve_info, reserve_info_t);

#define PUBLIC resv_desc_msg_t
static const struct member resv_desc_rows[] = {
	COPIED(name),		COPIED(duration),
	COPIED(flags),		COPIED(node_list),
	COPIED(node_cnt),	COPIED(core_cnt),
	COPIED(features),	COPIED(partition),
	COPIED(licenses),	COPIED(users),
	COPIED(groups),		COPIED(accounts),
	COPIED(comment),	COPIED(purge_comp_time),
	REFUSED(allowed_parts), REFUSED(burst_buffer),
	REFUSED(qos),		REFUSED(time_force),
	REFUSED(tres_str),	REFUSED_NO_VAL(max_start_delay),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(resv_desc, resv_desc_msg_t);

/* Loading */

void slurm_free_reserve_info_members(reserve_info_t *reservation)
{
	if (!reservation)
		return;
	members_free(&reserve_info_members, reservation);
	free(TAKE(reservation->node_inx));
}

void slurm_free_reservation_info_msg(reserve_info_msg_t *reservations)
{
	if (!reservations)
		return;
	for (uint32_t i = 0; reservations->reservation_array && i < reservations->record_count; i++)
		slurm_free_reserve_info_members(&reservations->reservation_array[i]);
	free(reservations->reservation_array);
	free(reservations);
}

static int take_reservation(reserve_info_t *info, struct reservation *reservation)
{
	members_take(&reserve_info_members, info, reservation);
	if (info->flags == NO_VAL64)
		info->flags = 0;
	info->node_inx = node_indexes_new(&reservation->node_inx);
	return info->node_inx ? 0 : -1;
}

int slurm_load_reservations(time_t update_time, reserve_info_msg_t **resp)
{
	SCOPED(inventory) inventory = inventory_unset();
	struct query query = { .changed_since = update_time };
	struct error err;

	if (!resp)
		return FAIL_NULL();
	*resp = NULL;
	if (call_simply(&msg_list_reservations, &query, &inventory, &err) < 0)
		return error_publish(&err);

	reserve_info_msg_t *msg = calloc(1, sizeof(*msg));
	bool failed = !msg || !(msg->reservation_array = calloc(inventory.reservations.count + 1,
								sizeof(reserve_info_t)));

	VEC_FOREACH (reservation, &inventory.reservations)
		failed = failed || take_reservation(&msg->reservation_array[msg->record_count++],
						    reservation) < 0;
	if (failed) {
		slurm_free_reservation_info_msg(msg);
		return FAIL(ENOMEM);
	}
	msg->last_update = inventory.last_update;
	*resp = msg;
	return 0;
}

/* Changing */

void slurm_init_resv_desc_msg(resv_desc_msg_t *resv_msg)
{
	struct reservation unset = reservation_unset();

	if (!resv_msg)
		return;
	members_init(&resv_desc_members, resv_msg, &unset);
	resv_msg->start_time = resv_msg->end_time = NO_VAL;
}

void slurm_free_resv_desc_msg(resv_desc_msg_t *desc)
{
	if (desc)
		members_free(&resv_desc_members, desc);
	free(desc);
}

static int send_reservation(const struct message *message, const resv_desc_msg_t *desc,
			    struct reservation *reply, struct error *err)
{
	struct reservation changes = reservation_unset();

	if (members_check(&resv_desc_members, desc, "a reservation", err) < 0)
		return -1;
	members_import(&resv_desc_members, desc, &changes);
	changes.start_time = desc->start_time == NO_VAL ? 0 : desc->start_time;
	changes.end_time = desc->end_time == NO_VAL ? 0 : desc->end_time;
	return call_simply(message, &changes, reply, err);
}

char *slurm_create_reservation(resv_desc_msg_t *resv_msg)
{
	SCOPED(reservation) created = reservation_unset();
	struct error err;

	if (!resv_msg)
		FAIL_NULL();
	else if (send_reservation(&msg_create_reservation, resv_msg, &created, &err) < 0)
		error_publish(&err);
	else if (!created.name)
		FAIL(SLURM_UNEXPECTED_MSG_ERROR);
	else
		return TAKE(created.name);
	return NULL;
}

int slurm_update_reservation(resv_desc_msg_t *resv_msg)
{
	struct error err;

	if (!resv_msg || !resv_msg->name)
		return FAIL_NULL();
	return result_of(send_reservation(&msg_update_reservation, resv_msg, NULL, &err), &err);
}

int slurm_delete_reservation(reservation_name_msg_t *resv_msg)
{
	struct reservation reservation = reservation_unset();

	if (!resv_msg || !resv_msg->name)
		return FAIL_NULL();
	reservation.name = resv_msg->name;
	return call_and_publish(&msg_delete_reservation, &reservation);
}
