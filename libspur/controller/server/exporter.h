/*
 * Serves metrics at MetricsAddr. Until the first scrape it is only a socket: that loads the http
 * plugin, whose thread asks the loop for a copy of the counters and writes the page itself.
 */
#pragma once

struct server;
struct exporter;

/* NULL if none is configured, or if its port cannot be had, which is logged. */
struct exporter *exporter_open(struct server *server);

/* Accepts NULL. The loop must run once more to free it. */
void exporter_close(struct exporter *exporter);
