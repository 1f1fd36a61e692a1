/*
 * The standard streams of a node's tasks, carried to and from the step's clients. Output is read
 * only while every client keeps up, and input is asked for only when the tasks have taken the last.
 */
#pragma once
#include "agent/audience.h"

struct relay;

/* It borrows all three. `whole_lines` holds back output until its line has ended. */
struct relay *relay_new(struct audience *audience, const struct task_spec *spec,
			const struct numbers *ranks, bool whole_lines);
void relay_free(struct relay *relay);

/*
 * Makes a task's streams, and sets the task's ends, of which 0 is none. Those may be one
 * descriptor three times. They stay open until relay_let_go.
 */
int relay_connect(struct relay *relay, uint32_t local_id, uid_t owner, int ends[3],
		  struct error *err);
void relay_let_go(int ends[3]);

/* Passes on what a task has written so far, whether the clients keep up or not. */
void relay_drain(struct relay *relay, uint32_t local_id);

/* For msg_task_input, msg_output_closed and msg_resize. */
void relay_feed(struct relay *relay, const struct chunk *input);
void relay_close_output(struct relay *relay, int stream);
void relay_resize(struct relay *relay, const struct window *window);

void relay_gather(struct relay *relay, struct poller *poller);
