/* Keeps spurrestd running at RestAddr, and copies what it says into the controller's log. */
#pragma once

struct server;
struct rest_runner;

/* NULL if RestAddr is not set. */
struct rest_runner *rest_runner_start(struct server *server);

/* Accepts NULL. The loop runs on until spurrestd has gone. */
void rest_runner_stop(struct rest_runner *runner);
