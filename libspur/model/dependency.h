/* What a job waits for, as --dependency writes it: "afterok:12:13_4,singleton". */
#pragma once
#include "base/record.h"

enum { MOST_DEPENDENCIES = 50000 };

/* Stored: add only at the end. */
enum dependency_kind {
	DEPEND_AFTER,
	DEPEND_AFTER_ANY,
	DEPEND_AFTER_OK,
	DEPEND_AFTER_NOT_OK,
	DEPEND_AFTER_CORRESPONDING,
	DEPEND_SINGLETON,
	DEPEND_KIND_COUNT,
};

struct dependency {
	uint8_t kind;
	uint32_t job_id;	/* for a singleton, the job that it is behind at present */
	uint32_t index;		/* one task of an array, or NO_VAL */
	uint32_t delay_minutes; /* of "after:12+5" */
	bool failed;		/* it can never be met */
};
DECLARE_RECORD(dependency);

/* The conditions that are not met yet. */
struct dependencies {
	VEC(struct dependency) terms;
	bool any; /* one is enough: they were joined by "?" */
};
DECLARE_RECORD(dependencies);

/* Fills an unset record. Failure is ESLURM_DEPENDENCY. */
int dependencies_parse(struct dependencies *list, const char *text, struct error *err);

/* Whether they can never be met. */
bool dependencies_failed(const struct dependencies *list);

/* Appends "afterok:12(unfulfilled),afterany:13(failed)". */
void dependencies_put(struct buffer *out, const struct dependencies *list);
