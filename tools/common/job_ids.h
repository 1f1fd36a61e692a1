/* Jobs as a command line names them: "12", "12_3", "12_[3-5,9]" or "12_*". */
#pragma once
#include <slurm/slurm.h>

#include "base/buffer.h"
#include "base/vec.h"

/* Adds each item of a list, empty ones too. A comma inside brackets separates nothing. */
void bracketed_list_split(struct strings *items, const char *list);

bool job_id_is_valid(const char *text);

/* Adds the ids in each of some lists. Complains of any that is not a whole job's or array's. */
int job_numbers_read(struct numbers *ids, char *const *lists, int count);

/* Appends the name that selects this record, and no other tasks of its array. */
void job_id_put(struct buffer *out, const slurm_job_info_t *job);
/* Adds that name to a list. */
void job_ids_add(struct strings *ids, const slurm_job_info_t *job);

/* Appends what follows the dot in a step's name: "0", or a word such as "batch". */
void step_number_put(struct buffer *out, uint32_t number);

/*
 * Reads "JOB.STEP", or "JOB" and then *number is NO_VAL. The caller frees the result, which is the
 * job's part. NULL if either part is not valid.
 */
char *step_name_split(const char *name, uint32_t *number);
