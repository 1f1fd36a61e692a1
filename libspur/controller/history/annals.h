/* The log of nodes out of service, and of reservations. Its reader joins entries into periods. */
#pragma once
#include "controller/bookings.h"
#include "controller/requests/request.h"
#include "store/store.h"

/* Each of these does nothing if history is off. */

void annals_note_host(struct cluster *cluster, const struct host *host,
		      const struct told_host *before);
void annals_note_lost_host(struct cluster *cluster, const struct host *host);
/* The booking is NULL for one that goes. */
void annals_note_reservation(struct cluster *cluster, const char *name,
			     const struct booking *booking);

/* Answers msg_list_annals. */
int annals_list(const struct cluster *cluster, struct store *store, struct request *request,
		struct error *err);
