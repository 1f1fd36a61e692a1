/* What sinfo was asked for. */
#pragma once
#include "base/hostlist.h"
#include "common/columns_report.h"
#include "sinfo/groups.h"
#include "sinfo/state_filter.h"

struct sinfo {
	struct report report;
	const char *partitions, *nodes, *states;
	bool shows_hidden, shows_future, only_dead, only_responding;
	bool is_exact, by_node, by_reason, is_summary, lists_reservations;

	struct hostlist *hosts; /* `nodes`, sorted; NULL for all */
	struct state_filter state_filter;
};

/* For report_run. */
int nodes_print(void *settings);
int reservations_print(void *settings);

/* The columns, in the syntax of -O, in which the nodes of one JSON record agree. */
extern const char group_json_columns[];
json_t *json_from_group(const struct group *group);
