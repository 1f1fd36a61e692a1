/* Showing a batch job's output as it is written. */
#pragma once
#include <stdint.h>

/* Copies the file to standard output, from its start until the job ends. Prints any failure. */
int follow_file(const char *path, uint32_t job_id);
