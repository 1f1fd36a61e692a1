/* The folders in which a user's images and containers are kept, as the environment names them. */
#pragma once
#include "base/error.h"
#include "base/vec.h"
#include "image/path.h"

enum place_kind { PLACE_OF_IMAGES, PLACE_OF_CONTAINERS };

/* The user's choice, the machine's folder, and the one in their home. */
enum { PLACE_COUNT = 3 };

/* Sets an absolute path, unless the user has no such place. */
bool place_at(enum place_kind kind, int rank, struct path *folder);

/* The first that can be written. Any but the machine's is made if need be. */
int place_choose(enum place_kind kind, struct path *folder, struct error *err);

/* Adds the variables with which another process would find the same places. -1 if out of memory. */
int places_list_variables(struct strings *variables);

/* $HOME, unless that is unset or another user's, and else what the user's account says. */
bool place_of_home(struct path *home);
