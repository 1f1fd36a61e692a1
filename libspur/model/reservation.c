#include "model/reservation.h"

#define RECORD struct reservation
static const struct field reservation_fields[] = {
	FIELD(1, name),	       FIELD(2, start_time),
	FIELD(3, end_time),    OPTIONAL(4, duration),
	OPTIONAL(5, flags),    FIELD(6, node_list),
	OPTIONAL(7, node_cnt), OPTIONAL(8, core_cnt),
	FIELD(9, features),    FIELD(10, partition),
	FIELD(11, licenses),   FIELD(12, users),
	FIELD(13, groups),     FIELD(14, accounts),
	FIELD(15, user_ids),   FIELD(16, group_ids),
	FIELD(17, comment),    FIELD(18, tres_str),
	FIELD(19, node_inx),   OPTIONAL(25, purge_comp_time),
};
#undef RECORD
DEFINE_RECORD(reservation);
