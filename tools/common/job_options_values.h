/* The rows behind job_options.h, and the functions that read their values. */
#pragma once
#include "common/job_options.h"

extern const struct option_row job_option_rows[];
extern const size_t job_option_row_count;

typedef int option_reader(void *settings, const struct option_row *row, const char *value);

/* A word, and the bits that it sets once it has cleared others. NULL stands for no value. */
struct choice {
	const char *word;
	uint64_t set, clear;
};

/* The `data` of job_option_choose, which takes one word, or with `list` several. */
struct choices {
	size_t member_size;
	bool list;
	const struct choice *items;
	size_t count;
};

/* The ends of rows that set a member of struct job_options. */
/* clang-format off */
#define JOB_OPTION_AT(function, member) \
	.apply = (function), .offset = offsetof(struct job_options, member)
#define JOB_OPTION_CHOICES(member, list, ...) \
	JOB_OPTION_AT(job_option_choose, member), \
	.data = &(const struct choices){ SIZEOF_MEMBER(struct job_options, member), list, \
					 (const struct choice[]){ __VA_ARGS__ }, \
					 ARRAY_SIZE(((const struct choice[]){ __VA_ARGS__ })) }
#define JOB_OPTION_ONE_OF(member, ...) JOB_OPTION_CHOICES(member, false, __VA_ARGS__)
#define JOB_OPTION_SETS(member, value) JOB_OPTION_ONE_OF(member, { NULL, value, UINT64_MAX })
/* clang-format on */

/* These set the member at the row's offset. */
option_reader job_option_choose, job_option_count16, job_option_date, job_option_minutes,
	job_option_megabytes;

/* Another name for the option that is the row's `data`. */
option_reader job_option_alias;

/* Each reads the option that it is named for. */
option_reader job_option_container_env, job_option_container_mounts, job_option_delay_boot,
	job_option_distribution, job_option_gid, job_option_gres, job_option_hint,
	job_option_immediate, job_option_nice, job_option_node_info, job_option_nodes,
	job_option_priority, job_option_profile, job_option_propagate, job_option_signal,
	job_option_switches, job_option_tmp, job_option_uid;

/* Reads a number from 1 to max, or complains that the row's value is none. */
int job_option_read_count(struct job_options *options, const struct option_row *row,
			  const char *value, uint64_t max, uint64_t *count);

/* A step of job_options_finish: applies --hint, and reads the files that name nodes. */
int job_options_finish_hosts(struct job_options *options);
/* Another: checks the --container-* options, and puts them into desc. */
int job_options_finish_container(struct job_options *options);
