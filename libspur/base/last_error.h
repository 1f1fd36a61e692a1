/* How a failure leaves the library: through errno, and spur_last_error() for the sentence. */
#pragma once
#include "base/error.h"

/* Returns -1. */
int error_publish(const struct error *err);
