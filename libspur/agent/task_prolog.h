/* TaskProlog: a program whose output changes the environment of the task that follows it. */
#pragma once
#include "base/error.h"

/*
 * For the task's own process, before it runs its program. Obeys each line that is
 * "export NAME=VALUE", "unset NAME" or "print TEXT".
 */
int task_prolog_run(const char *path, struct error *err);
