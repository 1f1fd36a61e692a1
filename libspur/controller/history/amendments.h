/* Changing what history says of runs. A job that is still in memory is its own history. */
#pragma once
#include "controller/requests/request.h"
#include "store/store.h"

/* Answers msg_amend_history. */
int amendments_make(struct cluster *cluster, struct store *store, struct request *request,
		    struct error *err);
