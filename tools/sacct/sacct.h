/* sacct, and `spur history`. */
#pragma once
#include <jansson.h>

#include "sacct/stint_row.h"
#include "sacct/wanted.h"

struct sacct {
	struct sheet_of_stints sheet;
	struct wanted wanted;
	struct buffer format;
	const char *delimiter;
	uint32_t limit; /* 0 is none */
	bool all_users, no_steps, every_run, truncates, splits_arrays, as_json, is_verbose;
	bool shows_scripts, shows_environments;
};

/* listing.c: prints what the filter selects. Returns 0 or -1. */
int runs_print(const struct sacct *sacct);

/* texts.c: the same for their scripts or their environments. */
int texts_print(const struct sacct *sacct);

/* run_json.c: in the schema of `sacct --json`. The caller owns the result. */
json_t *json_from_run(const spur_run_t *run);
