/*
 * Clients that are sent events. One that is level is handed each as it becomes durable. One whose
 * socket is full costs nothing more until it has room, and then reads on in the journal.
 */
#pragma once
#include "controller/server/server.h"

/* Each needs the server's cluster. */
void watchers_start(struct server *server);
/* Tells each how far it has come, so that it can resume from there after a restart. */
void watchers_take_leave(struct server *server);
/* Call when the cluster has been built anew, while the old one is still there. */
void watchers_carry_over(struct server *server, const struct cluster *old);

/* The same when the lead has changed, and what happened meanwhile is not known. */
void watchers_begin_again(struct server *server);

/* Accepts NULL. The clients must have gone. */
void watchers_free(struct watchers *watchers);

/* Sends the events up to that one, which are durable. Call it before the round's answers go. */
void watchers_publish(struct server *server, uint64_t last_event);

/* Handles msg_watch. */
int watcher_add(struct client *client, struct request *request, struct error *err);
/* For when its answer has gone or it has room again, and for when it has gone. Both accept NULL. */
void watcher_resume(struct watcher *watcher);
void watcher_free(struct watcher *watcher);
