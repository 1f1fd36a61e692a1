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

/* A reply or a refusal for a client. */
struct answer {
	uint64_t session;
	const struct message *message;
	struct buffer frames;
	bool is_retriable; /* if the batch fails, the client need only ask again */
};

struct mail {
	char *recipient, *subject;
	struct strings environment;
};

/* PrologSlurmctld or EpilogSlurmctld, for the run that the launch describes. */
struct hook_call {
	struct launch *launch;
	bool before;
};

struct effects {
	struct batch batch;
	VEC(struct answer) answers; /* they go out before the notices */
	VEC(struct notice) notices;
	VEC(struct mail) mails;
	VEC(struct hook_call) hook_calls;
	uint64_t last_event; /* watchers may be told of those up to this one */
};

/* Adds an answer with no frames yet. It is borrowed until the next is added. */
struct answer *effects_answer(struct effects *effects, uint64_t session,
			      const struct message *message);

/* Adds the answer to a request that has no reply. */
void effects_acknowledge(struct effects *effects, uint64_t session, const struct message *message);

/* Takes over `body`, a record from the heap. */
void effects_notify(struct effects *effects, uint64_t session, const struct message *message,
		    void *body);
void effects_order(struct effects *effects, uint64_t session, const struct order *order);

void mail_clear(struct mail *mail);
void effects_clear(struct effects *effects);
