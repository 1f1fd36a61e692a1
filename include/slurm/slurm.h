/*
 * The client interface to the controller, compatible in source and binary with Slurm 25.11. Include
 * this file rather than its parts: how they are divided may change.
 *
 * Failure. Unless its comment says otherwise, a call that returns int gives 0, or -1 with errno
 * set; one that returns a pointer gives NULL with errno set. See slurm_errno.h.
 *
 * Memory. Arguments are borrowed for the length of the call. What comes back belongs to the caller,
 * who releases it with the function declared nearby; such functions accept NULL. Strings and plain
 * arrays come from malloc, so free releases them.
 *
 * Polling. A call that takes an update_time may fail with SLURM_NO_CHANGE_IN_DATA if nothing has
 * changed since then. Pass the last_update of the previous answer, or 0 to load regardless.
 *
 * The order and types of members and the values of constants are compiled into clients, and must
 * not change.
 */
#ifndef SLURM_SLURM_H
#define SLURM_SLURM_H

#include <inttypes.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#include <slurm/slurm_errno.h>
#include <slurm/slurm_version.h>

#include <slurm/api/allocation.h>
#include <slurm/api/burst_buffer.h>
#include <slurm/api/cluster.h>
#include <slurm/api/common.h>
#include <slurm/api/config.h>
#include <slurm/api/controller.h>
#include <slurm/api/crontab.h>
#include <slurm/api/debug.h>
#include <slurm/api/hostlist.h>
#include <slurm/api/job.h>
#include <slurm/api/job_control.h>
#include <slurm/api/job_desc.h>
#include <slurm/api/job_reason.h>
#include <slurm/api/job_state.h>
#include <slurm/api/launch.h>
#include <slurm/api/license.h>
#include <slurm/api/list.h>
#include <slurm/api/node.h>
#include <slurm/api/partition.h>
#include <slurm/api/placement.h>
#include <slurm/api/plugin_ids.h>
#include <slurm/api/priority.h>
#include <slurm/api/reservation.h>
#include <slurm/api/stats.h>
#include <slurm/api/step.h>
#include <slurm/api/topology.h>
#include <slurm/api/trigger.h>

#endif /* SLURM_SLURM_H */
