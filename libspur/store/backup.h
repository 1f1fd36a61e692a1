/* Copying a store that a controller, which is another process, may be using. */
#pragma once
#include "base/error.h"

/* The copy appears whole and synced, or not at all. It never replaces a file. */
int store_back_up(const char *folder, const char *path, struct error *err);
