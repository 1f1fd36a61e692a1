/* The PMI server of a node's tasks. Each task says which version it speaks. */
#pragma once
#include "agent/poller.h"
#include "model/step.h"

struct pmi;

struct pmi_events {
	/* All the node's tasks are at a barrier. They have put these keys and values since the
	 * last. */
	void (*fenced)(void *owner, struct span pairs);
	void (*aborted)(void *owner, uint32_t rank, int exit_code);
};

/* It borrows the step. */
struct pmi *pmi_new(const struct step *step, uint32_t part, const struct pmi_events *events,
		    void *owner);
void pmi_free(struct pmi *pmi);

/* Returns the task's end of its socket, and appends the variables that name it. */
int pmi_connect(struct pmi *pmi, uint32_t local_id, struct buffer *environment, struct error *err);

/* Takes in what the tasks of some nodes have put. None at all means that the barrier is over. */
void pmi_learn(struct pmi *pmi, struct span pairs);

void pmi_gather(struct pmi *pmi, struct poller *poller);
