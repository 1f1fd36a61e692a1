/*
 * The process in which an "mpi" plugin serves the tasks of one step on one node. A supervisor
 * forks and must stay without threads, and what tasks say is best parsed as their own user.
 *
 * It sends a refusal, or msg_mpi_variables for each task and then any msg_mpi_mail and
 * msg_tasks_aborted. It hears msg_mpi_mail and msg_tasks_exited, until its socket closes.
 */
#pragma once
#include "agent/task.h"

/* How long it may take to clear up. */
enum { MPI_SERVER_GRACE_S = 5 };

_Noreturn void mpi_server_main(const char *plugin_name, const struct task_setting *setting, int fd);
