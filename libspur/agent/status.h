/* What an agent tells of itself and of its jobs' processes. */
#pragma once
#include "agent/supervisor.h"
#include "plugin/hardware.h"

struct agent_facts {
	struct spur_hardware hardware;
	time_t start_time, heard_time; /* the second is the controller's latest word */
	char *log_path;		       /* the option's, made absolute */
	int verbosity;
};

/* Fills an unset status. `process` may be 0. PrivateData=jobs keeps others' jobs from the asker. */
void status_describe(struct agent_status *status, const struct site *site,
		     const struct agent_facts *facts, uid_t asker, pid_t process);
