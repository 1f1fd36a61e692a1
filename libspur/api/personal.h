/* A client's side of the personal cluster. Like all of api/, it is safe in any thread. */
#pragma once
#include <stdbool.h>

#include "base/error.h"
#include "config/config.h"

/*
 * Returns a descriptor (rpc/socket.h) that is connected to the controller of a personal cluster.
 * With `may_start` it starts a cluster that is not running, and replaces one of another release;
 * without, a stopped cluster is ECONNREFUSED.
 *
 * The controller may leave, idle, just after it is reached: call again if the connection is lost.
 */
int personal_connect(const struct config *config, bool may_start, struct error *err);
