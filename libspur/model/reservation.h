/*
 * Nodes and licenses set aside for some users for some time. A member that has a namesake in
 * resv_desc_msg_t or reserve_info_t has its meaning and its type, but an unset time is 0.
 */
#pragma once
#include <slurm/slurm.h>

#include "base/record.h"

struct reservation {
	char *name;
	time_t start_time, end_time;
	uint32_t duration; /* only in a request */
	uint64_t flags;
	uint32_t purge_comp_time; /* in seconds */
	char *node_list;
	uint32_t node_cnt, core_cnt;
	char *features, *partition, *licenses;
	/* In a request, "+name" adds and "-name" removes. Here, "-name" lets in all but them. */
	char *users, *groups, *accounts;
	struct numbers user_ids, group_ids; /* users and groups, looked up, in the same order */
	char *comment;

	/* Only in a listing. */
	char *tres_str;
	struct numbers node_inx; /* pairs of first and last index into the list of nodes */
};
DECLARE_RECORD(reservation);
