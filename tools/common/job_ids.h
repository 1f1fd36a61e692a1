/* Jobs as a command line names them: "12", "12_3", "12_[3-5,9]" or "12_*". */
#pragma once
#include <slurm/slurm.h>

#include "base/buffer.h"
#include "base/vec.h"

/* Adds each item of a list, empty ones too. A comma inside brackets separates nothing. */
void bracketed_list_split(struct strings *items, const char *list);

bool job_id_is_valid(const char *text);

/* Appends the name that selects this record, and no other tasks of its array. */
void job_id_put(struct buffer *out, const slurm_job_info_t *job);
/* Adds that name to a list. */
void job_ids_add(struct strings *ids, const slurm_job_info_t *job);
