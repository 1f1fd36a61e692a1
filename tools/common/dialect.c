#include "common/dialect.h"

const struct dialect dialect_of_slurm = { 0 };

const struct dialect dialect_of_spur = {
	.queue_own_letters = true,
	.queue_whole_values = true,
	.nodes_own_columns = true,
	.show_own_values = true,
	.hostlist_sorted = true,
	.history_own_columns = true,
	.history_newest = true,
	.cancel_plain_status = true,
	.submit_awaits_nodes = true,
	.submit_cancels_hopeless = true,
	.attach_opens_terminal = true,
};
