/* How the commands name a controller and its role. */
#pragma once
#include <slurm/spur.h>

#include "base/buffer.h"

/* "primary", "backup1" and so on, as Slurm names them by their order. */
void controller_put_mode(struct buffer *out, const spur_controller_info_t *controller);

/* "leader", "follower", "waiting" or "down". */
const char *controller_role_name(const spur_controller_info_t *controller);

/* The line of `scontrol ping`. Only one of several is given a role. */
void controller_put_ping(struct buffer *out, const spur_controller_info_t *controller);
