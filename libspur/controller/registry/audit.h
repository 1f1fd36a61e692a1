/* The log of who changed, or tried to change, the registry and the reservations. */
#pragma once
#include "controller/requests/request.h"
#include "rpc/account_messages.h"
#include "store/store.h"

/* `refusal` is NULL for a change that was made. */
void audit_edit(struct cluster *cluster, const struct request *request, const struct edit *edit,
		const struct error *refusal);

/* Call after any request has been handled or refused. It records those about reservations. */
void audit_request(struct cluster *cluster, const struct message *message,
		   const struct request *request, const struct error *refusal);

int audit_list(struct store *store, const struct audit_query *query, struct audit_listing *listing,
	       struct error *err);
