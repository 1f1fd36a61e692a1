/*
 * The HTTP side. Each connection has a thread, and each request a process of its own, which holds
 * the caller's token and nobody else's: see answer.h. The gateway only moves bytes between the two.
 */
#pragma once
#include "base/address.h"

struct gateway_settings {
	struct address address;
	const char *certificate, *key; /* in PEM, and never freed; or NULL for plain HTTP */
};

/* It serves, on other threads, until the process ends. */
int gateway_start(const struct gateway_settings *settings, struct error *err);
