#include "rpc/node_messages.h"

DEFINE_MESSAGE(hello, 300, .body = &hello_record, .reply = &mandate_record);
DEFINE_MESSAGE(run_ended, 301, .body = &run_end_record);
DEFINE_MESSAGE(node_load, 302, .body = &node_record);
DEFINE_MESSAGE(launch, 303, .body = &launch_record);
DEFINE_MESSAGE(order, 304, .body = &order_record);
DEFINE_MESSAGE(agent_reconfigure, 305, .body = &mandate_record);
DEFINE_MESSAGE(agent_shutdown, 306, .body = NULL);
DEFINE_MESSAGE(step_ended, 440, .body = &run_end_record);
DEFINE_MESSAGE(script_ended, 441, .body = &run_end_record);
DEFINE_MESSAGE(step_order, 442, .body = &order_record);
DEFINE_MESSAGE(check_health, 443, .body = NULL);

#define RECORD struct run_id
static const struct field run_id_fields[] = {
	FIELD(1, job_id),
	FIELD(2, restart_count),
};
#undef RECORD
DEFINE_RECORD(run_id);

#define RECORD struct hello
static const struct field hello_fields[] = {
	NESTED(1, node, node), FIELD(2, epoch), LIST(3, runs, run_id), FIELD(4, problem),
	FIELD(5, key),	       FIELD(6, port),	FIELD(7, term),
};
#undef RECORD
DEFINE_RECORD(hello);

#define RECORD struct mandate
static const struct field mandate_fields[] = { FIELD(1, term), FIELD(2, reconfiguration) };
#undef RECORD
DEFINE_RECORD(mandate);

#define RECORD struct launch
static const struct field launch_fields[] = {
	NESTED(1, job, job),   NESTED(2, needs, job_needs), NESTED(3, details, job_details),
	FIELD(4, share),       LIST(5, devices, device),    FIELD(6, script),
	FIELD(7, environment),
};
#undef RECORD
DEFINE_RECORD(launch);

#define RECORD struct order
static const struct field order_fields[] = {
	FIELD(1, run.job_id), FIELD(2, run.restart_count),
	FIELD(3, kind),	      FIELD(4, signal),
	FIELD(5, flags),      FIELD(6, cause),
	FIELD(7, text),	      FIELD(8, step_id),
};
#undef RECORD
DEFINE_RECORD(order);

#define RECORD struct run_end
static const struct field run_end_fields[] = {
	FIELD(1, run.job_id),	 FIELD(2, run.restart_count),
	FIELD(3, status),	 FIELD(4, fault),
	FIELD(5, detail),	 NESTED(6, usage, usage),
	FIELD(7, epilog_failed), FIELD(8, step_id),
	FIELD(9, cause),
};
#undef RECORD
DEFINE_RECORD(run_end);
