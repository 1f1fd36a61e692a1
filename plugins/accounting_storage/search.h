/* Finding runs: an index names some blocks, and each run of those is tested by its heading. */
#pragma once
#include <slurm/spur_plugin.h>

/* As in struct spur_accounting_ops. */
void *search_open(void *state, spur_cursor_t *cursor, const struct spur_run_search *wanted);
int search_next(void *search, spur_cursor_t *cursor, struct spur_stored_run *run);
void search_close(void *search);
