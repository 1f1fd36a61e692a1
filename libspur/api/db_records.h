/* Releasing the structs of slurmdb.h. */
#pragma once
#include <slurm/slurmdb.h>

#include "base/cleanup.h"
#include "base/macros.h"

#define FREE_ALL(...) RELEASE_ALL(void *, free, __VA_ARGS__)
#define DESTROY_LISTS(...) RELEASE_ALL(list_t *, slurm_list_destroy, __VA_ARGS__)
#define RELEASE_ALL(type, release, ...)                                                            \
	do {                                                                                       \
		type members[] = { __VA_ARGS__ };                                                  \
		ARRAY_FOREACH (member, members)                                                    \
			release(*member);                                                          \
	} while (0)

/* Defines slurmdb_destroy_NAME, which does the rest to `it`, unless that is NULL, and frees it. */
#define DEFINE_DESTROY(name, type, ...)                                                            \
	void slurmdb_destroy_##name(void *object)                                                  \
	{                                                                                          \
		type *it = object;                                                                 \
		if (it) {                                                                          \
			__VA_ARGS__;                                                               \
		}                                                                                  \
		free(it);                                                                          \
	}
