/* What a supervisor knows of the process in which an "mpi" plugin serves a step's tasks. */
#pragma once
#include "agent/audience.h"
#include "agent/task.h"

struct mpi;

/* Returns once the plugin is ready for the tasks, none of which may have started. */
struct mpi *mpi_start(const char *plugin_name, const struct task_setting *setting,
		      struct audience *audience, struct error *err);
void mpi_free(struct mpi *mpi);
DEFINE_CLEANUP(mpi, mpi_free);

/* Appends the variables by which a task finds the server. */
void mpi_put_variables(const struct mpi *mpi, uint32_t local_id, struct buffer *environment);

/* Takes a msg_mpi_mail from the launcher. */
int mpi_deliver(struct mpi *mpi, const struct chunk *mail, struct error *err);
void mpi_note_exit(struct mpi *mpi, uint32_t rank, uint32_t status);

void mpi_gather(struct mpi *mpi, struct poller *poller);

/* Once the tasks have gone: hears the process out, and waits a moment for it to clear up. */
void mpi_stop(struct mpi *mpi);
