/* What a change to the cluster asks of the world. Only the batch may happen before it is synced. */
#pragma once
#include "rpc/node_messages.h"
#include "store/batch.h"

/* A notice for an agent. A launch lacks its script and environment, which are in the store. */
struct notice {
	uint64_t session; /* the agent's connection; the notice lapses with it */
	const struct message *message;
	void *body;
};

struct mail {
	char *recipient, *subject;
	struct strings environment;
};

struct effects {
	struct batch batch;
	VEC(struct notice) notices;
	VEC(struct mail) mails;
};

/* Takes over `body`, a record from the heap. */
void effects_notify(struct effects *effects, uint64_t session, const struct message *message,
		    void *body);
void effects_order(struct effects *effects, uint64_t session, const struct order *order);

void mail_clear(struct mail *mail);
void effects_clear(struct effects *effects);
